package git

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	aherr "ah/errors"
)

// MergeBases returns the best common ancestors of two commits, at least one.
// It fails with [aherr.NoAncestor] for unrelated histories, and with
// [aherr.ShallowClone] if commits that the clone lacks could change the answer.
func (r *Repo) MergeBases(ctx context.Context, a, b OID) ([]OID, error) {
	bases, err := r.visibleBases(ctx, a, b)
	if err != nil {
		return nil, err
	}
	// If one tip is the base, no commit hidden by a shallow clone can be a better one.
	if !slices.Contains(bases, a) && !slices.Contains(bases, b) {
		if err := r.needHistory(ctx, []OID{a, b}, bases, "the common ancestor of "+Short(a)+" and "+Short(b)); err != nil {
			return nil, err
		}
	}
	if len(bases) == 0 {
		return nil, aherr.New(aherr.NoAncestor, "%s and %s have no common ancestor: their histories are unrelated", Short(a), Short(b)).
			Hint(aherr.Command("git", "log", "--oneline", "--max-parents=0", a, b), "see where each starts, and name two branches of one project")
	}
	return bases, nil
}

func (r *Repo) visibleBases(ctx context.Context, a, b OID) ([]OID, error) {
	if err := checkIDs(a, b); err != nil {
		return nil, err
	}
	if base, ok := r.surveyed.Load().base(a, b); ok {
		return []OID{base}, nil
	}
	if base, ok := r.linearBase(ctx, a, b); ok {
		return []OID{base}, nil
	}
	out, err := r.git("merge-base", "--all", a, b).output(ctx)
	if exitStatus(err) == 1 {
		return nil, nil
	}
	return strings.Fields(out), r.explainMissing(ctx, err, a, b)
}

// linearBase finds the merge base without starting git, if both branches have
// only a few commits since then and no merges.
func (r *Repo) linearBase(ctx context.Context, a, b OID) (OID, bool) {
	if !r.parentsAsStored() {
		return "", false
	}
	tips, seen := [2]OID{a, b}, map[OID]bool{}
	for step := range 2 * maxLinear {
		id := tips[step%2]
		if id == "" {
			continue
		}
		c, err := r.Commit(ctx, id)
		if err != nil || seen[id] {
			return id, err == nil
		}
		if seen[id], tips[step%2] = true, ""; len(c.Parents) == 1 {
			tips[step%2] = c.Parents[0]
		}
	}
	return "", false
}

// parentsAsStored reports whether git uses the parents stored in commits, with no overrides.
func (r *Repo) parentsAsStored() bool {
	return !r.IsShallow() && !exists(filepath.Join(r.commonDir, "info", "grafts"))
}

// explainMissing replaces git's failure with a clearer one if a commit cannot be read.
func (r *Repo) explainMissing(ctx context.Context, err error, commits ...OID) error {
	if exitStatus(err) > 0 {
		for _, id := range commits {
			if _, err := r.Commit(ctx, id); err != nil {
				return err
			}
		}
	}
	return err
}

// IsAncestor reports whether descendant is, or contains, ancestor. In a shallow
// clone it uses the available history: true is always right, and [Repo.MergeBases]
// shows whether false can be trusted.
func (r *Repo) IsAncestor(ctx context.Context, ancestor, descendant OID) (bool, error) {
	if err := checkIDs(ancestor, descendant); err != nil || ancestor == descendant {
		return err == nil, err
	}
	if is, ok := r.surveyed.Load().isAncestor(ancestor, descendant); ok {
		return is, nil
	}
	err := r.git("merge-base", "--is-ancestor", ancestor, descendant).run(ctx)
	if exitStatus(err) == 1 {
		return false, nil
	}
	return err == nil, r.explainMissing(ctx, err, ancestor, descendant)
}

// IsFirstParent reports whether commit is tip, or on its chain of first parents.
func (r *Repo) IsFirstParent(ctx context.Context, commit, tip OID) (bool, error) {
	if is, ok := r.surveyed.Load().isFirstParent(commit, tip); ok || commit == tip {
		return is || commit == tip, nil
	}
	since, err := r.revList(ctx, LogRequest{Include: []OID{tip}, Exclude: []OID{commit}, FirstParent: true})
	if err != nil || len(since) == 0 {
		return false, err
	}
	oldest, err := r.Commit(ctx, since[len(since)-1])
	return len(oldest.Parents) > 0 && oldest.Parents[0] == commit, err
}

// IsShallow reports whether the clone lacks some of its history.
func (r *Repo) IsShallow() bool { return exists(r.shallowFile()) }

func (r *Repo) shallowFile() string { return filepath.Join(r.commonDir, "shallow") }

// shallowBoundary returns the commits whose parents a shallow clone hides.
func (r *Repo) shallowBoundary() (map[OID]bool, error) {
	text, err := readTrimmed(r.shallowFile())
	return setOf(strings.Fields(text)), err
}

// needHistory fails if the walk from tips down to bases meets the edge of a shallow clone.
func (r *Repo) needHistory(ctx context.Context, tips, bases []OID, what string) error {
	edge, err := r.shallowBoundary()
	if err != nil || len(edge) == 0 {
		return err
	}
	ids, err := r.revList(ctx, LogRequest{Include: tips, Exclude: bases})
	if err != nil {
		return err
	}
	for _, id := range ids {
		if !edge[id] {
			continue
		}
		// A root commit at exactly the clone's depth is listed too, and hides nothing.
		if c, err := r.Commit(ctx, id); err != nil {
			return err
		} else if len(c.Parents) > 0 {
			return shallowError(what)
		}
	}
	return nil
}

// explainShallow reports a missing object as a shallow-clone error, if the clone is shallow.
func (r *Repo) explainShallow(err error, what string) error {
	if errors.Is(err, ErrMissing) && r.IsShallow() {
		return shallowError(what)
	}
	return err
}

func shallowError(what string) error {
	return aherr.New(aherr.ShallowClone, "this shallow clone lacks the history to find %s", what).
		Hint("git fetch --unshallow", "fetch the whole history; in CI, set fetch-depth: 0 (GitHub) or GIT_DEPTH: 0 (GitLab)")
}
