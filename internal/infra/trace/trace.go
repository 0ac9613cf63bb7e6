// Package trace finds the commit that wrote a citation, and which entry its
// number stood for there.
//
// It works as `git blame` does, but on citations instead of lines. Each one is
// handed from a commit to a parent that has it too, until no parent does. It is
// recognised by the words around it, so it keeps its origin when its file moves
// or is split, when its paragraph is indented or wrapped again, and when one commit
// of a branch cuts it and another pastes it.
package trace

import (
	"context"
	"slices"

	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/rename"
	"ah/specgraph"
)

// A Request asks what some links mean in a tree that need not be committed, such
// as the result of a merge or the work tree.
type Request struct {
	Graph *specgraph.Graph
	Links []specgraph.LinkRef
	// Contested are the entries of Graph whose numbers the links may be about.
	Contested []specgraph.Ref
	// Parents are what the tree was made from. Where two fit a link equally well,
	// the first is taken.
	Parents []Parent
	// Whole follows citations into the default branch's history. Otherwise one that
	// is older than a parent's own commits means what it does at the fork point, if that is clear.
	Whole bool
	// Keep holds the lines that a person chose to leave as they are. It may be nil.
	Keep *Keep
}

// A Parent is a commit that the tree of a [Request] was made from.
type Parent struct {
	Commit git.OID
	// Own are the commits of its branch that the default branch lacks.
	Own []git.Commit
	// Changed are the paths at which the tree may differ from the commit's.
	Changed []string
	// Forward returns what a node of the commit's graph is in the tree. If it is nil,
	// that is inferred, as it is between two commits.
	Forward func(specgraph.Ref) specgraph.Ref
}

// A tracer answers one request. After a failure it answers nothing more.
type tracer struct {
	Request
	matcher
	ctx   context.Context
	repo  *git.Repo
	set   *load.Set
	found map[specgraph.LinkRef]rename.Citation
	// written holds each link as it stood in the commit that wrote it.
	written map[specgraph.LinkRef]place
	shapes  map[string]bool  // of the traced links
	cuts    map[git.OID]cuts // by the tip of a branch
	err     error
}

// A cursor is one citation on its way back through history.
type cursor struct {
	link     specgraph.LinkRef // in the request's graph
	at       specgraph.LinkRef // in the commit that it has got to
	rewrites []rewrite
	declined bool
	// deep is set once it must go on into the default branch's history, as all do with Whole.
	deep bool
}

// A rewrite is a commit that a cursor has passed, but that may as well have written
// the citation anew.
type rewrite struct {
	place
	did string // "reworded" or "pasted"
}

// A place is a link in one commit.
type place struct {
	step *step
	link specgraph.LinkRef
}

// Citations returns what the writer of each link of a request meant. The graphs of set must
// be read as the request's is.
func Citations(ctx context.Context, repo *git.Repo, set *load.Set, req Request) (map[specgraph.LinkRef]rename.Citation, error) {
	t := &tracer{Request: req, ctx: ctx, repo: repo, set: set}
	t.trace(req.Links)
	return t.found, t.err
}

// trace fills in found and written.
func (t *tracer) trace(links []specgraph.LinkRef) {
	t.found, t.written = map[specgraph.LinkRef]rename.Citation{}, map[specgraph.LinkRef]place{}
	cursors := make([]cursor, len(links))
	t.shapes, t.cuts = map[string]bool{}, map[git.OID]cuts{}
	for i, l := range links {
		t.shapes[shapeOf(l.Text())] = true
		cursors[i] = cursor{link: l, at: l, deep: t.Whole}
	}
	type work struct {
		step    *step
		cursors []cursor
	}
	for stack := []work{{t.start(), cursors}}; len(stack) > 0 && t.err == nil; {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for parent, cursors := range t.pass(next.step, next.cursors) {
			stack = append(stack, work{parent, cursors})
		}
		t.fail(t.ctx.Err())
	}
}

// Untraced returns, for each link of a request, a doubt with the given cause.
func Untraced(req Request, cause string) map[specgraph.LinkRef]rename.Citation {
	t, found := &tracer{Request: req}, map[specgraph.LinkRef]rename.Citation{}
	for _, l := range req.Links {
		found[l] = t.doubt(l, cause)
	}
	return found
}

func (t *tracer) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// settleAtFork settles the citations that are older than the branch, and returns those that
// must go on: their number was a duplicate there, which has been repaired since.
func (t *tracer) settleAtFork(s *step, cursors []cursor) (open []cursor) {
	for _, c := range cursors {
		if c.deep = c.deep || t.isRepairedDuplicate(s, c.at); c.deep {
			open = append(open, c)
		} else {
			t.settle(s, c)
		}
	}
	return open
}

func (t *tracer) isRepairedDuplicate(s *step, l specgraph.LinkRef) bool {
	then := t.candidatesAt(s, l)
	if len(then) < 2 || !inOneSeries(then[0].Ref, then[1].Ref) {
		return false
	}
	now := t.followAll(s, then)
	return slices.ContainsFunc(now, func(n specgraph.Target) bool { return !hasSameNumber(n.Ref, now[0].Ref) })
}

// pass hands each cursor to the parent of s that has its citation, and settles
// those that no parent has.
func (t *tracer) pass(s *step, cursors []cursor) map[*step][]cursor {
	if !s.isOwn() {
		if cursors = t.settleAtFork(s, cursors); len(cursors) == 0 {
			return nil
		}
	}
	parents, complete := t.parents(s)
	passed, byFile := map[*step][]cursor{}, map[*specgraph.File][]cursor{}
	for _, c := range cursors {
		byFile[c.at.File] = append(byFile[c.at.File], c)
	}
	var appeared []cursor
	for f := range byFile {
		if parent, same := t.unchangedIn(parents, f); parent != nil {
			for _, c := range byFile[f] {
				c.at.File = same
				passed[parent.step] = append(passed[parent.step], c)
			}
			continue
		}
		origins := t.originsOf(parents, f, byFile[f])
		for _, c := range byFile[f] {
			best := origins[c.at]
			parent := best.parent
			c.declined = c.declined || t.Keep.Any() && t.Keep.inTrailer(c.at.File, c.at.Location())
			switch {
			case parent != nil:
				if !best.isSure() && len(parents) == 1 {
					c.rewrites = append(slices.Clip(c.rewrites), rewrite{place{s, c.at}, "reworded"})
				}
				c.at = best.link
				passed[parent.step] = append(passed[parent.step], c)
			case complete:
				appeared = append(appeared, c)
			default:
				t.found[c.link] = t.doubt(c.link, "this shallow clone lacks the commit that wrote it")
			}
		}
	}
	sources := t.pasted(s, appeared)
	for _, c := range appeared {
		if from, ok := sources[c.at]; ok {
			c.at, c.rewrites = from.link, append(slices.Clip(c.rewrites), rewrite{place{s, c.at}, "pasted"})
			passed[from.step] = append(passed[from.step], c)
		} else {
			t.settle(s, c)
		}
	}
	return passed
}
