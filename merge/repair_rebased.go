package merge

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"ah/internal/series"
	"ah/merge/sequence"
	"ah/rename"
	"ah/specgraph"
)

// restoreRebased gives each rebased citation the meaning that it had before a renumbering,
// if its writer may not have seen that.
func (r *result) restoreRebased(found, before citations, renumberings []Renumbering) {
	stackedOn := sync.OnceValue(func() map[specgraph.Ref]bool { return r.citedByOldName(renumberings) })
	for l, was := range before {
		c := found[l]
		if isOwn := slices.ContainsFunc(c.Targets, func(t specgraph.Target) bool { return !r.from[r.target].Back(t.Ref).Valid() }); !c.Rebased || isOwn {
			continue
		}
		// A stack can be older than any of its own commits, so a slug counts whatever the dates.
		entry := was.Targets[0].File.Root().Entry()
		named := was.Doubt == "" && entry != nil && entry.Title != "" && strings.Contains(l.Text(), entry.Title)
		switch {
		case named || c.Written.Before(was.Written):
		case was.Doubt != "" && stackedOn()[was.Targets[0].Ref]:
			was.Doubt = "it has been rebased, and its branch also named that entry by this number"
		default:
			continue
		}
		was.Declined, found[l] = c.Declined, was
	}
}

// citedByOldName returns the renumbered records that a commit of the incoming side adds a
// mention of by their old number and slug. That side may have gone on from their old base.
func (r *result) citedByOldName(renumberings []Renumbering) map[specgraph.Ref]bool {
	cited := map[specgraph.Ref]bool{}
	versions := r.history.Versions(r.incoming(), func(string, bool) bool { return true })
	for _, renumbering := range renumberings {
		name := path.Base(renumbering.FromID)
		adds := func(f *specgraph.File) bool {
			was := r.base.File(f.Path)
			return strings.Contains(f.Doc().Text, name) && (was == nil || !strings.Contains(was.Doc().Text, name))
		}
		if renumbering.Entry.Index == 0 && renumbering.Entry.Entry().Title != "" && slices.ContainsFunc(versions, adds) {
			cited[r.from[renumbering.Side].Forward(renumbering.Entry)] = true
		}
	}
	return cited
}

// undo gives an entry of the result the number back that it gave up, and rewrites no link.
func (r *result) undo(renumbering Renumbering, entry specgraph.Ref) (*rename.Result, error) {
	if !entry.Valid() || entry.Entry() == nil {
		return nil, fmt.Errorf("%s is gone", renumbering.Entry.ID())
	}
	moves, err := r.renumberings([]sequence.Shift{{Node: entry, To: renumbering.From}})
	if err != nil {
		return nil, err
	}
	return rename.Rewrite(r.graph, r.reader, rename.Request{Moves: moves})
}

// doubtOldNumber adds to found each link with the number that an entry gave up, when
// cause prevents reading the links as they were before that.
func (r *result) doubtOldNumber(renumbering Renumbering, entry specgraph.Ref, files []*specgraph.File, found citations, cause error) {
	holders := r.graph.Holders(renumbering.Entry.Entry().Sequence, renumbering.From)
	doubt := fmt.Sprintf("it was written before %s renumbered that entry, and cannot be traced since %v", r.names[renumbering.Side], cause)
	for _, f := range files {
		for i, now := range r.graph.Targets(f) {
			l := specgraph.LinkRef{File: f, Index: int32(i)}
			c := rename.Citation{Written: renumbering.When, Doubt: doubt}
			citesHolder := slices.Contains(holders, now.Ref)
			switch {
			case entry.Valid() && (citesHolder || !now.Valid() && series.HasNumber(l.Text(), renumbering.From)):
				c.Targets = []specgraph.Target{{Ref: entry, Status: specgraph.Resolved}}
			case citesHolder:
				c.Targets, c.Removed = []specgraph.Target{now}, renumbering.Entry.ID()
			default:
				continue
			}
			offer(found, l, c)
		}
	}
}

// offer records what a link meant before a renumbering, whose time is c.Written. Of several
// entries that gave up one number, the last one to do so leaves the most in doubt.
func offer(found citations, l specgraph.LinkRef, c rename.Citation) {
	if !found[l].Written.After(c.Written) {
		found[l] = c
	}
}
