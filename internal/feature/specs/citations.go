package specs

import (
	"context"
	"slices"
	"strings"
	"sync"

	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/infra/trace"
	"ah/rename"
	"ah/specgraph"
)

// citations says what the links to some entries mean, where two of them share a
// number. Outside a repository nothing tells, so each such link is doubtful.
func (t *Tree) citations(ctx context.Context, contested []specgraph.Ref) (map[specgraph.LinkRef]rename.Citation, error) {
	links := slices.DeleteFunc(rename.Citing(t.Graph, t.Graph.Files(), contested), func(l specgraph.LinkRef) bool {
		return t.Graph.Target(l).Status != specgraph.Ambiguous
	})
	if len(links) == 0 {
		return nil, nil
	}
	req := trace.Request{Graph: t.Graph, Links: links, Contested: contested, Whole: true}
	var head git.Head
	if t.repo != nil {
		var err error
		if head, err = t.repo.Head(ctx); err != nil {
			return nil, err
		}
	}
	if head.Commit == "" {
		return trace.Untraced(req, "there is no git history to show which entry it means"), nil
	}

	store := load.NewStore(ctx, t.repo, load.Options{NoCache: true})
	set := store.WithLayout(t.Layout, head.Commit)
	parent, err := t.asParent(ctx, set, head.Commit)
	if err != nil {
		return nil, err
	}
	req.Parents = []trace.Parent{parent}
	found, err := trace.Citations(ctx, t.repo, set, req)
	if err != nil {
		return nil, err
	}
	for l, c := range found {
		// A person is watching, and the entry may then have been in a folder that is not read today.
		if len(c.Targets) == 0 && c.Removed == "" {
			req.Links = []specgraph.LinkRef{l}
			found[l] = trace.Untraced(req, "no entry had that number when it was written")[l]
		}
	}
	return found, store.Err()
}

// asParent describes HEAD as the parent of the work tree.
func (t *Tree) asParent(ctx context.Context, set *load.Set, head git.OID) (trace.Parent, error) {
	parent := trace.Parent{Commit: head}
	status, err := t.repo.Status(ctx)
	if err != nil {
		return parent, err
	}
	parent.Changed = slices.Concat(status.Staged, status.Modified)
	for _, f := range t.Graph.Files() {
		if slices.ContainsFunc(status.Untracked, func(path string) bool {
			return f.Path == path || strings.HasSuffix(path, "/") && strings.HasPrefix(f.Path, path)
		}) {
			parent.Changed = append(parent.Changed, f.Path)
		}
	}
	def, err := t.repo.DefaultBranch(ctx)
	if err != nil {
		return parent, err
	}
	landed := slices.DeleteFunc([]git.OID{def.Local.Commit, def.Upstream.Commit}, func(id git.OID) bool { return id == "" })
	if len(landed) > 0 {
		if parent.Own, err = t.repo.Log(ctx, git.LogRequest{Include: []git.OID{head}, Exclude: landed}); err != nil {
			return parent, err
		}
	}
	committed, err := set.Graph(head)
	if err != nil {
		return parent, err
	}
	match := sync.OnceValue(func() *rename.Match { return rename.Infer(committed, t.Graph, rename.Options{}) })
	parent.Forward = func(n specgraph.Ref) specgraph.Ref {
		if f := t.Graph.File(n.File.Path); f != nil && f.Doc().Text == n.File.Doc().Text {
			return specgraph.Ref{File: f, Index: n.Index}
		}
		return match().Forward(n)
	}
	return parent, nil
}
