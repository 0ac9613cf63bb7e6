package check

import (
	"io/fs"
	"slices"
	"sync"

	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/infra/trace"
	"ah/merge"
	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
	"ah/specgraph/layout"
)

// A history is the [merge.History] of one check. It reports a failure to the store,
// which makes the check fail.
type history struct {
	*run
	merge        *selection.Merge // the one that is checked, or a prior one
	set          *load.Set
	own          [2]func() ([]git.Commit, error)
	in           merge.Input
	changes      [2]func() []git.File
	renumberings func() []merge.Renumbering
}

func (r *run) historyOf(m *selection.Merge, set *load.Set, own [2]func() ([]git.Commit, error), in merge.Input) merge.History {
	if m.Update != nil { // the graphs of a vendored copy's update are not those of its commits
		return nil
	}
	h := &history{run: r, merge: m, set: set, own: own, in: in}
	for _, s := range overlap.Sides {
		h.changes[s] = sync.OnceValue(func() []git.File { return h.filesWritten(s) })
	}
	h.renumberings = sync.OnceValue(h.findRenumberings)
	return h
}

// must returns a value, and records the error that came with it, if any.
func must[T any](store *load.Store) func(T, error) T {
	return func(value T, err error) T {
		if err != nil {
			store.Fail(err)
		}
		return value
	}
}

func (h *history) ownCommits(s overlap.Side) []git.Commit {
	return must[[]git.Commit](h.Store)(h.own[s]())
}

func (h *history) diff(commit git.Commit) []git.Difference {
	if len(commit.Parents) != 1 {
		return nil
	}
	if _, err := h.Repo.Commit(h.ctx, commit.Parents[0]); err != nil && h.Repo.IsShallow() {
		return nil
	}
	return must[[]git.Difference](h.Store)(h.Repo.Diff(h.ctx, commit.Parents[0], commit.Tree))
}

// filesWritten lists what a side's own commits, other than merges, wrote, oldest first.
func (h *history) filesWritten(s overlap.Side) (files []git.File) {
	for _, commit := range slices.Backward(h.ownCommits(s)) {
		for _, d := range h.diff(commit) {
			if d.New.Mode.IsRegular() {
				files = append(files, git.File{Path: d.Path, Entry: d.New})
			}
		}
	}
	return files
}

func (h *history) Versions(s overlap.Side, keep func(string, bool) bool) (versions []*specgraph.File) {
	for _, written := range h.changes[s]() {
		if keep(written.Path, h.set.Layout.Class(written.Path) == layout.Spec) {
			if f := must[*specgraph.File](h.Store)(h.set.File(written)); f != nil {
				versions = append(versions, f)
			}
		}
	}
	return versions
}

func (h *history) Citations(q merge.CitationQuery) map[specgraph.LinkRef]rename.Citation {
	found := h.trace(h.set, [2]*specgraph.Graph{h.in.Tips[0].Graph, h.in.Tips[1].Graph}, q)
	if err := h.weighRivals(found); err != nil {
		h.Store.Fail(err)
	}
	return found
}

// trace answers a query whose graph, like those of the tips, is read as set reads.
func (h *history) trace(set *load.Set, tips [2]*specgraph.Graph, q merge.CitationQuery) map[specgraph.LinkRef]rename.Citation {
	m := h.merge
	req := trace.Request{Graph: q.Graph, Links: q.Links, Contested: q.Contested, Keep: h.keep}
	for _, s := range []overlap.Side{m.Target, m.Target.Other()} {
		parent := trace.Parent{Commit: m.Tips[s].Commit, Changed: tips[s].Changed(q.Graph)}
		if q.Forward != nil {
			parent.Forward = func(n specgraph.Ref) specgraph.Ref { return q.Forward(s, n) }
		}
		if s != m.Target || !m.TargetIsDefault {
			parent.Own = h.ownCommits(s)
		}
		req.Parents = append(req.Parents, parent)
	}
	return must[map[specgraph.LinkRef]rename.Citation](h.Store)(trace.Citations(h.ctx, h.Repo, set, req))
}

func (h *history) Renumberings() []merge.Renumbering { return h.renumberings() }

func (h *history) OnDefault(entry specgraph.Ref) bool {
	def := must[git.DefaultBranch](h.Store)(h.DefaultBranch())
	e := entry.Entry()
	return slices.ContainsFunc([]git.OID{def.Upstream.Commit, def.Local.Commit}, func(commit git.OID) bool {
		return commit != "" && slices.ContainsFunc(h.graphAt(commit).Holders(e.Sequence, e.Number), func(n specgraph.Ref) bool { return n.Entry().Title == e.Title })
	})
}

func (h *history) IsExecutable(s overlap.Side, path string) bool {
	return must[git.Entry](h.Store)(h.Repo.Entry(h.ctx, h.merge.Tips[s].Commit, path)).Mode == git.ModeExecutable
}

func (h *history) graphAt(commit git.OID) *specgraph.Graph {
	if g := must[*specgraph.Graph](h.Store)(h.set.Graph(commit)); g != nil {
		return g
	}
	return specgraph.New(nil)
}

// readKeep gathers the rewrites that are declined, by flag and in the trailers of
// the commits that the merge combines or that repair it.
func (r *run) readKeep(own [2]func() ([]git.Commit, error)) (*trace.Keep, error) {
	m := r.merge
	var commits []git.Commit
	for _, s := range overlap.Sides {
		more, err := own[s]()
		if err != nil {
			return nil, err
		}
		commits = append(commits, more...)
	}
	var messages []string
	for _, commit := range commits {
		messages = append(messages, commit.Message)
	}
	for id := m.ResultCommit; id != "" && id != m.Tips[overlap.Ours].Commit && id != m.Tips[overlap.Theirs].Commit; {
		commit, err := r.Repo.Commit(r.ctx, id)
		if err != nil {
			return nil, err
		}
		if messages, id = append(messages, commit.Message), ""; len(commit.Parents) == 1 && m.Stage == selection.Committed && len(messages) < len(commits)+maxPast {
			id = commit.Parents[0]
		}
	}
	if m.Stage == selection.InProgress {
		message, err := r.Repo.MergeMessage(r.ctx)
		if err != nil {
			return nil, err
		}
		messages = append(messages, message)
	}
	keep, err := trace.NewKeep(r.req.Keep, r.Repo.Prefix())
	if err != nil {
		return nil, err
	}
	for _, message := range messages {
		keep.Read(message, func(path string) bool {
			return fs.ValidPath(path) && must[git.Entry](r.Store)(r.Repo.Entry(r.ctx, m.Result.Tree, path)).Exists()
		})
	}
	return keep, nil
}
