package trace

import (
	"cmp"
	"context"
	"iter"
	"path"
	"slices"
	"strings"

	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/specgraph"
)

// A Line is the states that led to a tree, newest first: those of the tree's own
// branch, and then those that the default branch has been in. It is read as far as
// it is needed. After a failure, which [Line.Err] returns, its answers mean nothing.
type Line struct {
	t   *tracer
	def git.DefaultBranch
	// unlanded are the commits that the default branch lacks, as its remote has it.
	unlanded map[git.OID]bool

	steps []*step
	// shallow is set once the line has run into the edge of a shallow clone.
	shallow bool
}

// NewLine returns the line below a request's tree, which has one parent. With the
// zero def, it is the chain of first parents.
func NewLine(ctx context.Context, repo *git.Repo, set *load.Set, req Request, def git.DefaultBranch) *Line {
	req.Whole = true
	l := &Line{t: &tracer{Request: req, ctx: ctx, repo: repo, set: set}, def: def}
	if tip := def.Tip().Commit; tip != "" {
		commits, err := repo.Log(ctx, git.LogRequest{Include: []git.OID{req.Parents[0].Commit}, Exclude: []git.OID{tip}})
		l.t.fail(err)
		l.unlanded = idsOf(commits)
	}
	parents, _ := l.t.parents(l.t.start())
	l.steps = []*step{parents[0].step}
	return l
}

// Err returns the first failure to read the history.
func (l *Line) Err() error { return l.t.err }

// all yields the commits of the line.
func (l *Line) all() iter.Seq[*step] {
	return func(yield func(*step) bool) {
		for i := 0; l.t.err == nil && (i < len(l.steps) || l.extend()) && yield(l.steps[i]); i++ {
			l.t.fail(l.t.ctx.Err())
		}
	}
}

func (l *Line) extend() bool {
	last := l.steps[len(l.steps)-1]
	if len(last.Parents) == 0 {
		return false
	}
	commit, err := l.t.repo.Commit(l.t.ctx, l.before(last.Commit))
	if err != nil {
		if l.shallow = l.t.repo.IsShallow(); !l.shallow {
			l.t.fail(err)
		}
		return false
	}
	l.steps = append(l.steps, &step{Commit: commit, child: last})
	return true
}

// before returns the parent of a commit that was on the default branch. That is the
// second if the default branch was merged into other work, as `git pull` does.
func (l *Line) before(c git.Commit) git.OID {
	if len(c.Parents) != 2 || l.def.Name == "" {
		return c.Parents[0]
	}
	pulled := strings.HasPrefix(c.Subject(), "Merge branch '"+l.def.Name+"' of ") ||
		strings.HasPrefix(c.Subject(), "Merge remote-tracking branch 'origin/"+l.def.Name+"'")
	if pulled || l.def.IsMergedBy(c) || l.unlanded[c.Parents[0]] && !l.unlanded[c.Parents[1]] {
		return c.Parents[1]
	}
	return c.Parents[0]
}

// Earliest returns, of some entries with one number, the one that reached the default
// branch under it first. If that cannot be told, it returns all that may have, and why.
func (l *Line) Earliest(holders []specgraph.Ref) (earliest []specgraph.Ref, doubt string) {
	type holder struct{ now, then specgraph.Ref }
	var left []holder
	for _, n := range l.landed(holders) {
		left = append(left, holder{n, n})
	}
	var together *step // where those that are left all came
	for s := range l.all() {
		var older []holder
		for _, h := range left {
			if was := l.t.heldBefore(s, h.then); was.Valid() {
				older = append(older, holder{h.now, was})
			}
		}
		if len(older) == 0 {
			together = s.child
			break
		}
		if left = older; len(left) == 1 {
			break
		}
	}
	for _, h := range left {
		earliest = append(earliest, h.now)
	}
	switch {
	case len(earliest) == 1:
		return earliest, ""
	case together == nil && l.shallow:
		return earliest, "this shallow clone lacks the commits that added them"
	}
	return earliest, "they came together, in " + cmp.Or(together, l.steps[len(l.steps)-1]).String()
}

// landed returns the holder that the default branch has, if the others are only on
// the tree's own branch, and else all of them.
func (l *Line) landed(holders []specgraph.Ref) []specgraph.Ref {
	if len(l.unlanded) == 0 {
		return holders
	}
	there := slices.DeleteFunc(slices.Clone(holders), func(n specgraph.Ref) bool { return l.t.lacks(l.def.Tip().Commit, n) })
	if len(there) != 1 {
		return holders
	}
	return there
}

// heldBefore returns what an entry of the child of s was in s, if it had its number there.
func (t *tracer) heldBefore(s *step, n specgraph.Ref) specgraph.Ref {
	if !s.child.isStart() && t.entry(s, n.File.Path).ID == n.File.Version {
		return n
	}
	m := t.matchToChild(s, n.File)
	was := m.Back(n)
	if !was.Valid() && n.Index == 0 { // it may have been in a folder that is not read today
		if i := slices.IndexFunc(m.Old, func(f *specgraph.File) bool {
			return m.To.File(f.Path) == nil && !f.IsSpec() && movedTo(m, f) == n.File
		}); i >= 0 {
			return m.Old[i].Root()
		}
	}
	if !was.Valid() || !hasSameNumber(was, n) {
		return specgraph.Ref{}
	}
	return was
}

// hasSameNumber compares an entry with itself in another commit. One that is not
// read as an entry there has its number in its file's name.
func hasSameNumber(a, b specgraph.Ref) bool {
	if a.Entry() == nil || b.Entry() == nil {
		return a.Index == 0 && b.Index == 0 && numberIn(path.Base(a.File.Path)) == numberIn(path.Base(b.File.Path))
	}
	return a.Entry().Number == b.Entry().Number
}
