package merge

import (
	"cmp"

	"ah/merge/approval"
	"ah/merge/overlap"
	"ah/specgraph"
)

// draftRecord returns what an approval of the open overlaps would store.
func (r *result) draftRecord(open []overlap.Overlap, all []forced, renames []Rename) approval.Record {
	record := approval.Record{Renames: []approval.Rename{}}
	for _, renamed := range renames {
		record.Renames = append(record.Renames, approval.Rename{Side: renamed.Side.String(), From: renamed.From, To: renamed.To})
	}
	var subject approval.Subject
	ids := make([]overlap.Identity, len(open))
	for i, o := range open {
		ids[i] = o.Identity
		record.Overlaps = append(record.Overlaps, approval.Overlap{ID: o.ID, Kind: o.Kind})
		subject.Overlaps = append(subject.Overlaps, approval.Item{ID: o.ID, Kind: string(o.Kind), Merged: r.content(r.mergedNode(o.Identity))})
	}
	for s, changes := range r.fork.Reaching(ids) {
		for _, change := range changes {
			subject.Sides[s] = append(subject.Sides[s], approval.Item{
				ID: change.ID, Before: change.Before, After: change.After, Merged: r.content(r.merged(change)),
			})
		}
	}
	for _, f := range all {
		if f.link.File != nil { // a citation is a change that reaches its target, even in prose
			citer := r.fork.Identity(f.side, cmp.Or(f.link.Source().Major(), f.link.File.Root()))
			subject.Sides[f.side] = append(subject.Sides[f.side], approval.Item{ID: citer.ID, Kind: "cites " + f.identity().ID})
		} else if c := f.change; f.why == SameName || c.New.Valid() && c.New.Node().Type.Minor { // no radius leads to it
			subject.Sides[f.side] = append(subject.Sides[f.side], approval.Item{ID: c.ID, After: c.After})
		}
	}
	record.Digest = subject.Digest()
	return record
}

// addApprovals looks up the decision on each review.
func (r *Report) addApprovals(lookUp func(Review) Decision) {
	if lookUp == nil {
		return
	}
	for i, review := range r.Reviews {
		decision := lookUp(review)
		r.Reviews[i].ApprovedBy, r.Reviews[i].Refusals = decision.By, decision.Refusals
		if decision.By == "" {
			continue
		}
		r.plan.approvers = append(r.plan.approvers, decision.By)
		if path := approval.Path(review.Digest); decision.Unlanded != "" {
			r.plan.records = append(r.plan.records, Write{Path: path, Text: decision.Unlanded})
			r.Repairs = append(r.Repairs, Repair{Kind: Record, Location: specgraph.Location{Path: path}, To: review.Digest})
		}
	}
}
