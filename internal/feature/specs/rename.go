package specs

import (
	"context"
	"maps"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/infra/trace"
	"ah/linter"
	"ah/rename"
	"ah/specgraph"
)

// A Renaming is a rename that is planned and not yet made.
type Renaming struct {
	From  string        `json:"from"`
	To    string        `json:"to"`
	Edits []rename.Edit `json:"edits"`
	Moves []Move        `json:"moves"`
	// Findings are the doubtful citations, and Kept the links that --keep left as they are.
	Findings []linter.Finding     `json:"findings"`
	Kept     []specgraph.Location `json:"kept"`
	// Commit is the commit that was made, if one was.
	Commit string `json:"commit,omitempty"`
	// Warnings name what the rename leaves for the user to change.
	Warnings []string `json:"-"`

	rewrite
	// again plans the same rename in another tree.
	again func(*Tree) (*Renaming, error)
}

// A Move is a file that goes along with an id.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Rename plans a rename. The tree must have been opened with its non-spec files.
func (t *Tree) Rename(ctx context.Context, from, to string, keep []string) (*Renaming, error) {
	r := &Renaming{rewrite: rewrite{tree: t, failed: "nothing was renamed", args: []string{"rename", from, to}}}
	r.again = func(other *Tree) (*Renaming, error) { return other.Rename(ctx, from, to, keep) }
	declined, err := trace.NewKeep(keep, t.here())
	if err != nil {
		return nil, err
	}
	heading, err := t.heading(from)
	if err != nil {
		return nil, err
	}
	if req := (rename.Request{Declined: declined.Declined}); heading.Valid() {
		err = r.planTitle(req, heading, to)
	} else {
		err = r.planID(ctx, req, from, to)
	}
	if err != nil {
		return nil, err
	}
	res := r.result
	r.Edits, r.Moves = append([]rename.Edit{}, res.Edits...), movesOf(res)
	r.Findings, r.Kept = append([]linter.Finding{}, res.Findings...), append([]specgraph.Location{}, res.Declined...)
	if r.trailers, err = declined.Trailers(res.Declined, r.dryRun); err != nil {
		return nil, err
	}
	hint := rename.Hint{From: r.From, To: r.To}
	r.subject, r.trailers = "Rename "+strings.Replace(hint.String(), " -> ", " to ", 1), slices.Insert(r.trailers, 0, hint.Trailer())
	if r.Warnings, err = r.leftBehind(ctx, hint); err != nil {
		return nil, err
	}
	return r, r.warnIfClaimed(ctx)
}

func (r *Renaming) planTitle(req rename.Request, heading specgraph.Ref, to string) error {
	t := r.tree
	title, err := t.asTitle(heading, to)
	if err != nil {
		return err
	}
	if r.result, err = req.Retitle(t.Graph, t.Layout, heading, title); err == nil {
		r.From, r.To = heading.ID(), r.result.After(heading).ID()
	}
	return err
}

func (r *Renaming) planID(ctx context.Context, req rename.Request, from, to string) (err error) {
	t := r.tree
	if found := t.named(from); len(found) > 1 && found[0].ID() != from {
		return aherr.New(aherr.RenameInvalid, "cannot rename %s: it may mean %s or %s", from, found[0].ID(), found[1].ID()).
			Hint(aherr.Command("ah", "rename", found[0].ID(), to), "give the whole id of the one that you mean")
	}
	r.From, r.To = t.asIDs(from, to)
	for _, f := range t.Graph.Files() {
		if doc := f.Doc(); !f.Guest && doc.Unreadable() && strings.Contains(doc.Text, r.From) {
			return aherr.New(aherr.RenameInvalid, "cannot rename %s: %s names it and cannot be read in full, so a link might be missed", r.From, f.Path).
				Hint("ah lint", "fix that file first")
		}
	}
	if nodes := t.Graph.Lookup(r.From); len(nodes) == 1 && nodes[0].Entry() != nil {
		e, past := nodes[0].Entry(), t.history(ctx)
		if req.Citations = past.citations(t.Graph.Holders(e.Sequence, e.Number)); past.err() != nil {
			return past.err()
		}
	}
	if r.result, err = req.Prepare(t.Graph, t.Layout, r.From, r.To); err != nil {
		return t.suggestNumber(ctx, err, r.From, r.To)
	}
	return nil
}

func movesOf(res *rename.Result) []Move {
	moves := []Move{}
	for _, path := range slices.Sorted(maps.Keys(res.Paths)) {
		moves = append(moves, Move{path, res.Paths[path]})
	}
	return moves
}

// Land makes the rename as one commit, with the trailer that records it.
func (r *Renaming) Land(ctx context.Context) (err error) {
	r.Commit, err = r.land(ctx, func(committed *Tree) (*rewrite, error) {
		again, err := r.again(committed)
		if err != nil {
			return nil, err
		}
		return &again.rewrite, nil
	})
	return err
}
