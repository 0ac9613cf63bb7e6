package numbers

import (
	"maps"
	"path"
	"slices"
	"strings"

	"ah/internal/infra/git"
	"ah/specgraph"
)

// A place is a file or folder of a fork point.
type place struct {
	fork git.OID
	path string
}

// PathOnTarget returns the path that a merge would give to a file of a commit, if the
// target has moved it or its folder since that commit left it. Otherwise it returns "".
func (a *Allocator) PathOnTarget(commit git.OID, file string) (string, error) {
	return a.movedSince(func() git.OID { return a.forkOf(commit) }, file)
}

// forkOf returns where a commit left the target. If that is not known, the target's tip stands in.
func (a *Allocator) forkOf(commit git.OID) git.OID {
	if commit != "" && commit != a.req.Target {
		if bases, err := a.repo.MergeBases(a.ctx, commit, a.req.Target); err == nil {
			return bases[0]
		}
	}
	return a.req.Target
}

// movedSince is [Allocator.PathOnTarget] given the fork point, which it asks for only if needed.
func (a *Allocator) movedSince(forkPoint func() git.OID, file string) (string, error) {
	mayHaveNumbers := specgraph.IsPage(file) || strings.ContainsAny(file, "0123456789")
	if !mayHaveNumbers || a.req.TargetGraph.File(file) != nil {
		return "", nil
	}
	fork := forkPoint()
	for at := file; at != "."; at = path.Dir(at) {
		was, err := a.repo.Entry(a.ctx, fork, at)
		if err != nil {
			return "", err
		}
		if !was.Exists() {
			continue
		}
		from := place{fork, at}
		to, known := a.moves[from]
		if !known {
			if to, err = a.destination(from, was); err != nil {
				return "", err
			}
			a.moves[from] = to
		}
		if to == "" {
			break
		}
		return to + file[len(at):], nil
	}
	return "", nil
}

// destination returns where the target has most of what was in a place, or "".
func (a *Allocator) destination(from place, was git.Entry) (string, error) {
	if left, err := a.isVacated(from.path, was); !left || err != nil {
		return "", err
	}
	diff, err := a.repo.Diff(a.ctx, from.fork, a.req.Target)
	added := map[string][]git.Difference{} // by name
	for _, d := range diff {
		if !d.Old.Exists() {
			added[path.Base(d.Path)] = append(added[path.Base(d.Path)], d)
		}
	}
	votes := map[string]int{}
	for _, gone := range diff {
		if gone.New.Exists() || !strings.HasPrefix(gone.Path+"/", from.path+"/") {
			continue
		}
		for _, d := range added[path.Base(gone.Path)] {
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

// isVacated reports whether the target lacks a file, or at least half of what a folder held.
func (a *Allocator) isVacated(at string, was git.Entry) (bool, error) {
	now, err := a.repo.Entry(a.ctx, a.req.Target, at)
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
