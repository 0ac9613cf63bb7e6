package format

import (
	"cmp"
	"fmt"
	"slices"

	"ah/internal/feature/check"
	"ah/internal/infra/program"
	"ah/internal/report/phrase"
	"ah/linter"
	"ah/merge"
	"ah/merge/overlap"
	"ah/specgraph"
)

// An item is one entry of a report, at one location.
type item struct {
	section string // the heading that it goes under
	rule    string
	level   level
	title   string // a word or two
	id      string // "" if it is not about one id
	at      specgraph.Location
	opening []string // lines that go before the message
	message string
	details []string
	related []linter.Note
	// identity distinguishes it from the rule's other items in the file, on every run.
	identity []string
}

// A level is an item's severity. Only an error stops a merge.
type level int

const (
	levelError level = iota
	levelWarning
	levelNotice
)

func (l level) String() string { return [...]string{"error", "warning", "notice"}[l] }

// mergeItems returns what stands in the way of a merge, most serious first, and then
// the warnings.
func mergeItems(res *check.Result, findings []merge.Finding) []item {
	var items []item
	for _, c := range res.Collisions {
		items = append(items, collisionItem(res, c))
	}
	for _, c := range res.Conflicts {
		items = append(items, conflictItem(c))
	}
	if err := res.Obstacle(); err != nil {
		it := item{section: "Obstacles", rule: ruleAborted, title: "aborted", message: err.Error()}
		if len(res.Changes) > 0 {
			it.at = changedAt(res.Changes[0]) // SARIF needs a place
		}
		items = append(items, it)
	}
	items = append(items, mergeFindingItems(res, findings, specgraph.Error)...)
	approvers := map[string]string{}
	for _, review := range res.Reviews {
		approvers[review.Digest] = review.ApprovedBy
	}
	var overlaps []item
	for _, o := range res.Overlaps {
		overlaps = append(overlaps, overlapItem(res, o, approvers[o.Digest]))
	}
	if len(res.Pending()) > 0 {
		items = slices.Concat(items, overlaps, repairItems(res))
	} else {
		items = slices.Concat(items, repairItems(res), overlaps)
	}
	return append(items, mergeFindingItems(res, findings, specgraph.Warning)...)
}

// mergeFindingItems returns the findings of one severity, with the merge's own first.
func mergeFindingItems(res *check.Result, findings []merge.Finding, severity specgraph.Severity) []item {
	var brought, inherited []item
	for _, f := range findings {
		if f.Severity != severity {
			continue
		}
		it := findingItem(f.Finding)
		if f.Cause != nil {
			it.details = append(it.details, phrase.Change(res.Names, *f.Cause))
		}
		if f.Inherited {
			it.details = append(it.details, phrase.Inherited)
			inherited = append(inherited, it)
		} else {
			brought = append(brought, it)
		}
	}
	return append(brought, inherited...)
}

func repairItems(res *check.Result) (items []item) {
	clashes := map[specgraph.Location]merge.Clash{}
	for _, c := range res.Clashes {
		clashes[c.Entry.Location] = c
	}
	for _, r := range phrase.ByImportance(res.Repairs) {
		it := item{
			section: sectionRepairs, rule: ruleRepair, title: string(r.Kind), at: r.Location,
			message: phrase.Repair(r), identity: []string{string(r.Kind), r.From},
		}
		if c, ok := clashes[r.Location]; ok && !r.Citation && c.Holder != nil {
			it.related = []linter.Note{{Location: c.Holder.Location, Message: res.Names.Of(c.Side.Other()) + " keeps " + c.Holder.Number}}
		}
		items = append(items, it)
	}
	return items
}

// standalone returns the message for a reader who sees no heading above it.
func (it item) standalone() string {
	if it.section == sectionRepairs {
		return program.Name() + " merge apply will " + it.message
	}
	return it.message
}

func findingItem(f linter.Finding) item {
	it := item{
		section: "Warnings", rule: f.Rule, level: levelWarning, title: f.Rule, id: f.ID, at: f.Location,
		message: f.Message, related: f.Related, identity: []string{f.ID, f.Target},
	}
	if f.Severity == specgraph.Error {
		it.section, it.level = "Errors", levelError
	}
	if f.Cure != "" {
		it.details = []string{program.Prose(f.Cure)}
	}
	return it
}

// collisionItem is located on the incoming side, which is the one to rename.
func collisionItem(res *check.Result, c merge.Collision) item {
	definitions, target := merge.BySide[merge.Definition]{Ours: c.Ours, Theirs: c.Theirs}, res.Merge.Target
	return item{
		section: "Collisions", rule: ruleCollision, title: "collision", id: c.ID, at: definitions.Of(target.Other()).Location,
		message: phrase.Collision(res.Names, c), identity: []string{c.ID},
		related: []linter.Note{{Location: definitions.Of(target).Location, Message: "the definition on " + res.Names.Of(target)}},
	}
}

// conflictItem has no line: the hunks' line numbers refer to text that is in no commit.
func conflictItem(c merge.Conflict) item {
	it := item{section: "Conflicts", rule: ruleConflict, title: "conflict", at: specgraph.Location{Path: c.Path}, message: phrase.Conflict(c)}
	for _, hunk := range first(c.Hunks, maxDetails) {
		if hunk.ID != "" {
			hunk.Reason = hunk.ID + ": " + hunk.Reason
		}
		it.details = append(it.details, hunk.Reason)
	}
	if more := len(c.Hunks) - maxDetails; more > 0 {
		it.details = append(it.details, fmt.Sprintf("and %d more", more))
	}
	return it
}

func overlapItem(res *check.Result, o merge.Overlap, approver string) item {
	it := item{
		section: sectionOverlaps, rule: ruleOverlap, title: string(o.Kind), id: o.ID, at: o.At,
		message: phrase.Why(res.Names, o), identity: []string{o.ID},
	}
	for _, s := range overlap.Sides {
		if cause := o.Causes.Of(s); cause != nil {
			text := phrase.Change(res.Names, cause.Change)
			if path := phrase.Path(o, s); path != "" {
				text += "; " + path
			}
			it.related = append(it.related, linter.Note{Location: *cmp.Or(cause.After, cause.Before, &o.At), Message: text})
		}
	}
	if target := res.Merge.Target; o.Earlier {
		it.details = append(it.details, phrase.Earlier(res.Names.Of(target), res.Names.Of(target.Other())))
	}
	if advice := phrase.Split(o); advice != "" {
		it.details = append(it.details, advice)
	}
	switch {
	case approver != "":
		it.level, it.details = levelNotice, append(it.details, "approved by "+approver)
	case !o.NeedsReview:
		it.level, it.details = levelWarning, append(it.details, "the review setting does not require a review of it")
	}
	return it
}

// causeNotices returns a notice on each incoming change that leads to an overlap
// elsewhere. The overlap's own line is often one that a pull request does not show.
func (r *Report) causeNotices() []item {
	if r.merge == nil {
		return nil
	}
	var causes []*merge.Cause
	reached := map[string][]string{}
	for _, o := range r.merge.Overlaps {
		if cause := o.Causes.Of(r.merge.Merge.Target.Other()); cause != nil && cause.After != nil && cause.Relation != overlap.Touches && !o.Earlier {
			if reached[cause.ID] = append(reached[cause.ID], o.ID); len(reached[cause.ID]) == 1 {
				causes = append(causes, cause)
			}
		}
	}
	items := make([]item, len(causes))
	for i, cause := range causes {
		items[i] = item{
			rule: "change", level: levelNotice, title: "change", at: *cause.After,
			message: phrase.Change(r.merge.Names, cause.Change) + "; both branches' changes affect " + phrase.List(reached[cause.ID], 3),
		}
	}
	return items
}

const (
	sectionOverlaps = "Overlaps"
	sectionRepairs  = "Repairs"
	// maxDetails bounds the hunks or related places listed under one item.
	maxDetails = 10
)
