package merge

import (
	"slices"
	"strings"

	"ah/merge/combine"
	"ah/merge/internal/union"
	"ah/merge/overlap"
	"ah/specgraph"
)

// A badUnion is a file that `merge=union` got wrong.
type badUnion struct {
	path string
	// merged is what git made of it, and right is "" unless the right text is known.
	merged, right string
	faults        []union.Fault
	losses        []loss // one for each fault
}

// findBadUnions looks at the Markdown files that both sides changed.
func (r *result) findBadUnions() (found []badUnion) {
	if r.isUnion == nil {
		return nil
	}
	for v, f := range r.changedByBoth() {
		base, sides, merged := v.baseText(), [2]string{v.tips[0].Doc().Text, v.tips[1].Doc().Text}, f.Doc().Text
		risks := union.Risks(base, sides)
		bad := badUnion{path: f.Path, merged: merged, faults: union.Found(risks, merged)}
		if len(bad.faults) == 0 || !r.isUnion(f.Path) {
			continue
		}
		if !v.holdsReviewedNodes() && union.Unedited(base, sides, merged) {
			if res, err := r.combineRows(v, 0); err == nil && len(res.Conflicts) == 0 && len(union.Remaining(bad.faults, res.Text)) == 0 {
				bad.right = res.Text
			}
		}
		for _, fault := range bad.faults {
			l := loss{why: UnionDropped, side: overlap.Side(fault.Side), action: Added, path: f.Path, key: strings.Join(fault.Lines, "\n")}
			in := v.tips[fault.Side]
			if fault.Deleted {
				l.why, l.action, in = UnionRestored, Removed, v.base
			}
			l.at = in.Doc().Locate(fault.At)
			bad.losses = append(bad.losses, l)
		}
		found = append(found, bad)
	}
	return found
}

// undoUnions returns g with the right text in each file where it is known. The faults
// that are left need a review.
func (out *repaired) undoUnions(g *specgraph.Graph, reader specgraph.Reader, unions []badUnion) (_ *specgraph.Graph, left []loss) {
	for _, bad := range unions {
		f := g.File(bad.path)
		if f == nil {
			continue
		}
		faults := union.Remaining(bad.faults, f.Doc().Text)
		if len(faults) == 0 {
			continue
		}
		if text, ok := bad.undo(reader, f.Doc()); ok {
			out.repairs = append(out.repairs, Repair{Kind: Restore, Location: f.Doc().Locate(firstChangedLine(f.Doc().Text, text))})
			g = g.With([]*specgraph.File{f.Rewritten(reader, f.Path, text)}, nil)
			continue
		}
		for i, fault := range bad.faults {
			if slices.ContainsFunc(faults, func(f union.Fault) bool { return f.Side == fault.Side && f.At == fault.At }) {
				left = append(left, bad.losses[i])
			}
		}
	}
	return g, left
}

// undo returns the right text, with whatever was done to the file since the union.
func (bad badUnion) undo(reader specgraph.Reader, now *specgraph.Document) (string, bool) {
	if bad.right == "" {
		return "", false
	}
	res, err := combine.Merge(combine.Request{Base: reader.Read(bad.path, bad.merged), Ours: now, Theirs: reader.Read(bad.path, bad.right)})
	return res.Text, err == nil && len(res.Conflicts) == 0 && len(union.Remaining(bad.faults, res.Text)) == 0
}

// firstChangedLine returns the first line of before that after does not have in its place.
func firstChangedLine(before, after string) specgraph.Span {
	start := 0
	for line := range strings.Lines(before) {
		if !strings.HasPrefix(after[start:], line) {
			return specgraph.At(start, start+len(strings.TrimRight(line, "\r\n")))
		}
		start += len(line)
	}
	return specgraph.At(start, start)
}
