package specs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/infra/numbers"
	"ah/internal/report/phrase"
	"ah/internal/series"
	"ah/specgraph"
)

// Next is the next free number of a series, and the numbers that branches have taken.
type Next struct {
	Series string `json:"series"`
	Number int    `json:"number"`
	// Text is the number as the series pads it.
	Text   string  `json:"text"`
	Claims []Claim `json:"claims"`
	// Reserved are the numbers that were skipped because something already cites them.
	Reserved []Reservation `json:"reserved"`
	Warnings []string      `json:"-"`

	tree *Tree
}

// A Claim is a number that a branch or a worktree has taken.
type Claim struct {
	numbers.Claim
	Text string `json:"text"`
	// Clash says that the default branch or another claim has a different entry there.
	Clash bool `json:"clash"`
}

// A Reservation is a number that an index row or a citation has reserved.
type Reservation struct {
	numbers.Reservation
	Text string `json:"text"`
}

// FromHere is [Tree.FromHere] for the tree that was asked.
func (n *Next) FromHere(path string) string { return n.tree.FromHere(path) }

// Next returns the next free number of the series that a person named, if they did.
// The tree must have been opened with its non-spec files.
func (t *Tree) Next(ctx context.Context, name string) (*Next, error) {
	req, err := t.numbersRequest(ctx)
	if err != nil {
		return nil, err
	}
	allocator := numbers.New(ctx, t.repo, req)
	all := t.Layout.Sequences(t.Graph)
	isUnknown := func() bool { return len(all) == 0 || name != "" && len(t.sequencesNamed(all, name)) == 0 }
	if isUnknown() {
		if all, err = sequencesAnywhere(allocator, req); err != nil {
			return nil, err
		}
	}
	if unused, ok := t.unusedSeries(all, name); ok {
		return &Next{Series: unused, Number: 1, Text: "1", Claims: []Claim{}, Reserved: []Reservation{}, Warnings: t.Warnings, tree: t}, nil
	}
	warnings := t.Warnings
	if isUnknown() && req.Target != "" { // only other branches may show that a folder holds a series
		tips, err := allocator.LiveTips()
		if err != nil {
			return nil, err
		}
		if req, err = t.detectedIn(ctx, req, tips...); err != nil {
			return nil, err
		}
		allocator = numbers.New(ctx, t.repo, req)
		if all, err = sequencesAnywhere(allocator, req); err != nil {
			return nil, err
		}
		warnings = slices.DeleteFunc(slices.Clone(warnings), func(w string) bool { return w == phrase.NoSpecs(t.Layout, t.Graph) })
	}
	sequence, err := t.chooseSequence(all, name)
	if err != nil {
		return nil, err
	}
	if wider, moved, err := t.followMove(ctx, allocator, req, sequence); err != nil {
		return nil, err
	} else if moved != nil {
		warnings = append(warnings, fmt.Sprintf("the default branch has moved %s to %s, so its numbers there count", sequence.Where, moved.Where))
		req, sequence, allocator = wider, *moved, numbers.New(ctx, t.repo, wider)
	}
	last := sequence.Entries[len(sequence.Entries)-1]
	number, err := allocator.Next(last)
	if err != nil {
		return nil, err
	}
	claims, err := allocator.Claims(last)
	if err != nil {
		return nil, err
	}
	next := &Next{
		Series: sequence.Name, Number: number, Text: sequence.Digits(number), Claims: []Claim{}, Reserved: []Reservation{},
		Warnings: slices.Concat(warnings, allocator.Warnings()), tree: t,
	}
	for _, r := range allocator.Skipped() {
		next.Reserved = append(next.Reserved, Reservation{r, sequence.Digits(r.Number)})
	}
	holders := map[int][]specgraph.Ref{}
	for _, c := range claims {
		holders[c.Number] = append(holders[c.Number], c.Entry)
	}
	for _, c := range claims {
		others := slices.Concat(req.TargetGraph.Holders(sequence.Name, c.Number), holders[c.Number])
		clash := slices.ContainsFunc(others, func(other specgraph.Ref) bool { return !numbers.Same(c.Entry, other) })
		next.Claims = append(next.Claims, Claim{c, sequence.Digits(c.Number), clash})
	}
	slices.SortStableFunc(next.Claims, func(a, b Claim) int {
		return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.Branch, b.Branch), cmp.Compare(a.Path, b.Path))
	})
	return next, nil
}

// suggestNumber adds the next free number to the refusal of a rename onto one that is taken.
func (t *Tree) suggestNumber(ctx context.Context, refusal error, from, to string) error {
	var holder specgraph.Ref
	if taken, ok := errors.AsType[*series.TakenError](refusal); ok {
		holder = taken.Holder
	} else if found := t.Graph.Lookup(to); len(found) > 0 && len(t.Graph.Lookup(from)) == 1 {
		holder = found[0]
	}
	if !holder.Valid() || holder.Entry() == nil {
		return refusal
	}
	req, err := t.numbersRequest(ctx)
	if err != nil {
		return err
	}
	number, err := numbers.New(ctx, t.repo, req).Next(holder)
	if err != nil {
		return err
	}
	failure := aherr.From(refusal)
	failure.Message += fmt.Sprintf(": the next free one is %d", number)
	return failure
}

// warnIfClaimed warns of a rename onto a number that another entry has outside this tree.
func (r *Renaming) warnIfClaimed(ctx context.Context) error {
	before := r.tree.Graph.Lookup(r.From)
	if len(before) != 1 || before[0].Entry() == nil {
		return nil
	}
	entry := r.result.After(before[0])
	e := entry.Entry()
	if e == nil || e.Number == before[0].Entry().Number {
		return nil
	}
	req, err := r.tree.numbersRequest(ctx)
	if err != nil {
		return err
	}
	claims, err := numbers.New(ctx, r.tree.repo, req).Claims(entry)
	for _, holder := range req.TargetGraph.Holders(e.Sequence, e.Number) {
		claims = append(claims, numbers.Claim{Number: e.Number, Branch: "the default branch", Path: holder.File.Path, Entry: holder})
	}
	for _, c := range claims {
		// A record that this tree has renumbered is no rival.
		isRival := c.Number == e.Number && !numbers.Same(c.Entry, before[0]) && len(r.tree.Graph.Twins(c.Entry)) == 0
		if isRival {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s has the number %d on %s, so the two may clash; ah next gives a free number", c.Path, c.Number, c.Branch))
			break
		}
	}
	return err
}

// numbersRequest describes the tree to the allocator. Its branches are compared with
// the default branch, which may be ahead of what is checked out.
func (t *Tree) numbersRequest(ctx context.Context) (numbers.Request, error) {
	req := numbers.Request{Graph: t.Graph, TargetGraph: t.Graph, Layout: t.Layout, Worktrees: true}
	if t.repo == nil {
		return req, nil
	}
	def, err := t.repo.DefaultBranch(ctx)
	if err != nil {
		return req, err
	}
	head, err := t.repo.Head(ctx)
	if req.Target = cmp.Or(def.Tip().Commit, head.Commit); req.Target == "" || err != nil {
		return req, err
	}
	req.Head, req.Trees = head.Commit, []git.OID{cmp.Or(head.Commit, req.Target), req.Target}
	req.TargetGraph, err = load.NewStore(ctx, t.repo, load.Options{NoCache: true}).WithLayout(t.Layout, req.Target).Graph(req.Target)
	req.Sides = []*specgraph.Graph{req.TargetGraph}
	return req, err
}
