package specs

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/infra/trace"
	"ah/rename"
	"ah/specgraph"
)

// noHistory is why nothing can be traced outside a repository, or before its first commit.
const noHistory = "there is no git history"

// A history answers questions about how the files on disk came to be. It reads
// nothing until it is asked, and after a failure its answers mean nothing.
type history struct {
	tree *Tree
	// line returns nil if there is no history.
	line func() *trace.Line
	err  func() error
}

func (t *Tree) history(ctx context.Context) *history {
	h := &history{tree: t, err: func() error { return nil }}
	h.line = sync.OnceValue(func() *trace.Line {
		if t.repo == nil {
			return nil
		}
		store := load.NewStore(ctx, t.repo, load.Options{NoCache: true})
		line, err := t.line(ctx, store)
		if h.err = func() error { return err }; line != nil {
			h.err = func() error { return cmp.Or(line.Err(), store.Err()) }
		}
		return line
	})
	return h
}

// line returns the history of the work tree, whose parent is HEAD.
func (t *Tree) line(ctx context.Context, store *load.Store) (*trace.Line, error) {
	head, err := t.repo.Head(ctx)
	if err != nil || head.Commit == "" {
		return nil, err
	}
	status, err := t.repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	parent := trace.Parent{Commit: head.Commit, Changed: slices.Concat(status.Staged, status.Modified)}
	def, err := t.repo.DefaultBranch(ctx)
	if err != nil {
		return nil, err
	}
	landed := slices.DeleteFunc([]git.OID{def.Local.Commit, def.Upstream.Commit}, func(id git.OID) bool { return id == "" })
	if len(landed) > 0 {
		if parent.Own, err = t.repo.Log(ctx, git.LogRequest{Include: []git.OID{head.Commit}, Exclude: landed}); err != nil {
			return nil, err
		}
	}
	req := trace.Request{Graph: t.Graph, Parents: []trace.Parent{parent}}
	return trace.NewLine(ctx, t.repo, store.AllFiles(t.Layout, head.Commit), req, def), nil
}

// citations says what the links to some entries mean, where two of them share a
// number. Without a history nothing tells, so each such link is doubtful.
func (h *history) citations(contested []specgraph.Ref) map[specgraph.LinkRef]rename.Citation {
	g := h.tree.Graph
	links := slices.DeleteFunc(rename.Citing(g, g.Files(), contested), func(l specgraph.LinkRef) bool {
		return g.Target(l).Status != specgraph.Ambiguous
	})
	req := trace.Request{Graph: g, Links: links, Contested: contested}
	if len(links) == 0 || h.line() == nil {
		return trace.Untraced(req, noHistory+" to show which entry it means")
	}
	found := h.line().Citations(links, contested)
	for l, c := range found {
		// A person is watching, and the entry may then have been in a folder that is not read today.
		if len(c.Targets) == 0 && c.Removed == "" {
			req.Links = []specgraph.LinkRef{l}
			found[l] = trace.Untraced(req, "no entry had that number when it was written")[l]
		}
	}
	return found
}

// earliest is [trace.Line.Earliest].
func (h *history) earliest(holders []specgraph.Ref) (earliest []specgraph.Ref, doubt string) {
	if h.line() == nil {
		return holders, noHistory
	}
	return h.line().Earliest(holders)
}

// broken is [trace.Line.Broken].
func (h *history) broken(links []specgraph.LinkRef) map[specgraph.LinkRef]rename.Citation {
	if len(links) == 0 || h.line() == nil {
		return nil
	}
	return h.line().Broken(links)
}

// keep reads the values of --keep, and the choices that earlier commits record.
func (t *Tree) keep(ctx context.Context, flags []string) (*trace.Keep, error) {
	keep, err := trace.NewKeep(flags, t.here())
	if err != nil || t.repo == nil {
		return keep, err
	}
	head, err := t.repo.Head(ctx)
	if err != nil || head.Commit == "" {
		return keep, err
	}
	commits, err := t.repo.Log(ctx, git.LogRequest{Include: []git.OID{head.Commit}, Grep: trace.KeepTrailer})
	for _, c := range commits {
		keep.Read(c.Message, func(path string) bool { return t.Graph.File(path) != nil })
	}
	return keep, err
}
