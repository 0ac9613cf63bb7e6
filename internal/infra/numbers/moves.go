package numbers

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/specgraph"
)

// A span is two commits or trees, between which files may have moved.
type span struct{ from, to git.OID }

// A place is a file or folder at the start of a span.
type place struct {
	span
	path string
}

// PathOnTarget returns the path that a merge would give to a file of a commit, if the
// target has moved it or its folder since that commit left it. Otherwise it returns "".
func (a *Allocator) PathOnTarget(commit git.OID, file string) (string, error) {
	return a.movedIn(a.req.TargetGraph, func() (git.OID, error) { return a.forkOf(commit) }, a.req.Target, file)
}

// forkOf returns where a commit left the target. The target's tip stands in if they are
// unrelated, or a shallow clone lacks that commit.
func (a *Allocator) forkOf(commit git.OID) (git.OID, error) {
	if commit == "" || commit == a.req.Target {
		return a.req.Target, nil
	}
	bases, err := a.repo.MergeBases(a.ctx, commit, a.req.Target)
	switch {
	case err == nil:
		return bases[0], nil
	case aherr.Has(err, aherr.NoAncestor) || aherr.Has(err, aherr.ShallowClone):
		return a.req.Target, nil
	}
	return "", err
}

// pathsOf returns the path that a file had at a fork point, and those that the target
// and then the request's tree have moved it to. It asks for the fork point only if needed.
func (a *Allocator) pathsOf(file string, fork func() (git.OID, error)) ([]string, error) {
	onTarget, err := a.movedIn(a.req.TargetGraph, fork, a.req.Target, file)
	if err != nil {
		return nil, err
	}
	here, err := a.movedHere(cmp.Or(onTarget, file))
	return slices.DeleteFunc([]string{file, onTarget, here}, func(path string) bool { return path == "" }), err
}

// movedHere returns where the request's tree has moved a file of the target's, or "".
func (a *Allocator) movedHere(file string) (string, error) {
	if len(a.req.Trees) == 0 {
		return "", nil
	}
	return a.movedIn(a.req.Graph, a.ownFork, a.req.Trees[0], file)
}

// movedIn is [Allocator.moved] up to a tree whose graph is g, which often spares reading the fork point.
func (a *Allocator) movedIn(g *specgraph.Graph, fork func() (git.OID, error), tree git.OID, file string) (string, error) {
	if !mayHaveNumbers(file) || g.File(file) != nil {
		return "", nil
	}
	from, err := fork()
	if err != nil {
		return "", err
	}
	return a.moved(span{from, tree}, file)
}

func mayHaveNumbers(file string) bool {
	return specgraph.IsPage(file) || strings.ContainsAny(file, "0123456789")
}

// moved returns the path that a file comes to if it or a folder above it moves in a span, or "".
func (a *Allocator) moved(s span, file string) (string, error) {
	for at := file; at != "." && s.from != s.to; at = path.Dir(at) {
		from := place{s, at}
		to, known := a.moves[from]
		if !known {
			var err error
			if to, err = a.destination(from); err != nil {
				return "", err
			}
			a.moves[from] = to
		}
		switch to {
		case at:
			return "", nil
		case "":
		default:
			return to + file[len(at):], nil
		}
	}
	return "", nil
}

// destination returns where most of what was in a place is at the end of its span. It
// returns "" if nothing was there, or that is gone.
func (a *Allocator) destination(from place) (string, error) {
	was, err := a.repo.Entry(a.ctx, from.from, from.path)
	if err != nil || !was.Exists() {
		return "", err
	}
	if left, err := a.isVacated(from, was); !left || err != nil {
		return from.path, err
	}
	diff, err := a.turnoverIn(from.span)
	votes := map[string]int{}
	for _, gone := range diff.removed[from.path] {
		for _, d := range diff.added[path.Base(gone.Path)] {
			if to, ok := strings.CutSuffix(d.Path, gone.Path[len(from.path):]); ok {
				if votes[to]++; d.New.ID == gone.Old.ID {
					votes[to]++
				}
			}
		}
	}
	best := ""
	for _, to := range slices.Sorted(maps.Keys(votes)) {
		if votes[to] > votes[best] {
			best = to
		}
	}
	return best, err
}

// A turnover is the files that a span adds, by name, and those that it removes, by their
// paths and those of all folders above them.
type turnover struct{ added, removed map[string][]git.Difference }

func (a *Allocator) turnoverIn(s span) (turnover, error) {
	if known, ok := a.turnovers[s]; ok {
		return known, nil
	}
	diff, err := a.repo.Diff(a.ctx, s.from, s.to)
	if err != nil {
		return turnover{}, err
	}
	t := turnover{map[string][]git.Difference{}, map[string][]git.Difference{}}
	for _, d := range diff {
		if !d.Old.Exists() {
			t.added[path.Base(d.Path)] = append(t.added[path.Base(d.Path)], d)
		}
		for at := d.Path; !d.New.Exists() && at != "."; at = path.Dir(at) {
			t.removed[at] = append(t.removed[at], d)
		}
	}
	a.turnovers[s] = t
	return t, nil
}

// isVacated reports whether a span removes a file, or at least half of what a folder held.
func (a *Allocator) isVacated(at place, was git.Entry) (bool, error) {
	now, err := a.repo.Entry(a.ctx, at.to, at.path)
	if err != nil || now == was || was.Mode != git.ModeTree || now.Mode != git.ModeTree {
		return !now.Exists(), err
	}
	before, err := a.repo.Tree(a.ctx, was.ID)
	if err != nil {
		return false, err
	}
	after, err := a.repo.Tree(a.ctx, now.ID)
	names, kept := make(map[string]bool, len(after)), 0
	for _, e := range after {
		names[e.Name] = true
	}
	for _, e := range before {
		if names[e.Name] {
			kept++
		}
	}
	return 2*kept <= len(before), err
}
