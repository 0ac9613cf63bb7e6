package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// A LogRequest selects commits.
type LogRequest struct {
	Include []OID // these and their ancestors,
	Exclude []OID // less these and their ancestors

	// Paths keeps the commits that change one of these files or folders. They are
	// literal. Git skips a side of a merge that did not affect them, unless
	// FullHistory is set.
	Paths       []string
	FullHistory bool

	FirstParent bool   // follow only the first parent of a merge
	Merges      bool   // keep only merges
	NoMerges    bool   // keep no merges
	Grep        string // keep those whose message holds this literal text
	Limit       int    // keep only the first so many; 0 for all
	Changes     bool   // fill in each commit's Changes
}

// Log returns the selected commits, newest first and never a parent before its
// child. In a shallow clone it stops at the edge, whose commits change every file.
func (r *Repo) Log(ctx context.Context, req LogRequest) ([]Commit, error) {
	ids, err := r.revList(ctx, req)
	if err != nil {
		return nil, err
	}
	edge, err := r.shallowBoundary()
	if err != nil {
		return nil, err
	}
	if err := r.readCommitsAhead(ctx, ids); err != nil {
		return nil, err
	}
	commits := make([]Commit, len(ids))
	for i, id := range ids {
		c, err := r.Commit(ctx, id)
		if err == nil && req.Changes {
			parent := ""
			if len(c.Parents) > 0 && !edge[id] {
				parent = c.Parents[0]
			}
			c.Changes, err = r.Diff(ctx, parent, c.Tree)
		}
		if err != nil {
			return nil, err
		}
		commits[i] = c
	}
	return commits, nil
}

// readCommitsAhead memoises the commits. One that cannot be read is left for
// [Repo.Commit] to report.
func (r *Repo) readCommitsAhead(ctx context.Context, ids []OID) error {
	unread := slices.DeleteFunc(slices.Clone(ids), func(id OID) bool {
		_, known := r.commits.Load(id)
		return known
	})
	if len(unread) < worthABatch {
		return nil
	}
	return r.batch.readMany(ctx, unread, func(id OID, o object) { _, _ = r.rememberCommit(id, o) })
}

// Reflog returns the commits that a ref, given in full, has pointed at in this clone.
func (r *Repo) Reflog(ctx context.Context, ref string) ([]OID, error) {
	out, err := r.git("rev-list", "--walk-reflogs", "--end-of-options", ref, "--").output(ctx)
	return strings.Fields(out), err
}

func (r *Repo) revList(ctx context.Context, req LogRequest) ([]OID, error) {
	named := slices.Concat(req.Include, req.Exclude)
	if err := checkIDs(named...); err != nil || len(req.Include) == 0 {
		return nil, err
	}
	if ids, ok := r.linearLog(ctx, req); ok {
		return ids, nil
	}
	if ids, ok := r.surveyed.Load().log(req); ok {
		return ids, nil
	}
	beyond, err := r.beyondLimit(ctx, req)
	if err != nil {
		return nil, err
	}
	revs := slices.Clone(req.Include)
	for _, id := range slices.Concat(req.Exclude, beyond) {
		revs = append(revs, "^"+id)
	}
	out, err := r.git(req.args()...).input(join(revs, "\n")).output(ctx)
	return strings.Fields(out), r.explainMissing(ctx, err, named...)
}

// maxLinear is the longest run of commits that is faster to read directly than through `git log`.
const maxLinear = 24

// linearLog lists commits without starting git, if the branch is only a few
// non-merge commits on top of the single excluded commit.
func (r *Repo) linearLog(ctx context.Context, req LogRequest) (ids []OID, ok bool) {
	filtered := len(req.Paths) > 0 || req.Merges || req.Grep != "" || req.Limit > 0
	if filtered || len(req.Include) != 1 || len(req.Exclude) != 1 || !r.parentsAsStored() {
		return nil, false
	}
	for id := req.Include[0]; len(ids) < maxLinear; {
		c, err := r.Commit(ctx, id)
		if err == nil && id == req.Exclude[0] {
			return ids, true
		}
		if err != nil || len(c.Parents) != 1 {
			break
		}
		ids, id = append(ids, id), c.Parents[0]
	}
	return nil, false
}

// beyondLimit returns a commit that can be excluded without changing a log, or nothing.
// That spares git sorting all of a history: the ancestor as many first parents back as
// the limit comes after that many commits, and its own ancestors after it.
func (r *Repo) beyondLimit(ctx context.Context, req LogRequest) ([]OID, error) {
	if req.Limit == 0 || len(req.Exclude) > 0 || !req.isPlain() {
		return nil, nil
	}
	id, err := r.find(ctx, req.Include[0]+"~"+strconv.Itoa(req.Limit), "commit")
	if id == "" {
		return nil, err
	}
	return []OID{id}, err
}

// isPlain reports whether a request follows all parents from one commit, and filters out none.
func (req LogRequest) isPlain() bool {
	return len(req.Include) == 1 && len(req.Paths) == 0 && req.Grep == "" && !req.FirstParent && !req.Merges && !req.NoMerges
}

func (req LogRequest) args() []string {
	args := []string{"rev-list", "--stdin"}
	for _, option := range []struct {
		on   bool
		flag string
	}{
		// A linear history is already in order, and sorting would walk all of it despite a limit.
		{!req.FirstParent || len(req.Include) > 1, "--topo-order"},
		{req.FullHistory, "--full-history"},
		{req.FirstParent, "--first-parent"},
		{req.Merges, "--merges"},
		{req.NoMerges, "--no-merges"},
		{req.Grep != "", "--fixed-strings"},
		{req.Grep != "", "--grep=" + req.Grep},
		{req.Limit > 0, "--max-count=" + strconv.Itoa(req.Limit)},
	} {
		if option.on {
			args = append(args, option.flag)
		}
	}
	return append(append(args, "--"), req.Paths...)
}

// RemovedPaths returns the paths that a commit and its ancestors, other than merges,
// have removed or moved a file from.
func (r *Repo) RemovedPaths(ctx context.Context, commit OID) ([]string, error) {
	if err := checkIDs(commit); err != nil {
		return nil, err
	}
	return r.git("log", "--format=", "--name-only", "-z", "--no-renames", "--diff-filter=D", "--no-show-signature", "--no-relative", commit, "--").records(ctx)
}

// AddedBy returns the commit, reachable from include but not from exclude, that
// introduced the file at path as the first of include has it. That is the newest
// commit that has this content while none of its parents does. So a commit that
// rewrites the file counts, and a merge that only carries it along does not.
func (r *Repo) AddedBy(ctx context.Context, path string, include, exclude []OID) (commit Commit, ok bool, err error) {
	if len(include) == 0 {
		return Commit{}, false, nil
	}
	want, err := r.Entry(ctx, include[0], path)
	if err != nil || !want.Exists() {
		return Commit{}, false, err
	}
	commits, err := r.Log(ctx, LogRequest{Include: include, Exclude: exclude, Paths: []string{path}})
	if err != nil {
		return Commit{}, false, err
	}
	for _, c := range commits {
		if ok, err := r.introduces(ctx, c, path, want.ID); ok || err != nil {
			return c, ok, err
		}
	}
	return Commit{}, false, nil
}

// Holds reports whether one of the commits has the given blob at path.
func (r *Repo) Holds(ctx context.Context, commits []OID, path string, blob OID) (bool, error) {
	for _, commit := range commits {
		if e, err := r.Entry(ctx, commit, path); err != nil || e.ID == blob {
			return err == nil, err
		}
	}
	return false, nil
}

func (r *Repo) introduces(ctx context.Context, c Commit, path string, blob OID) (bool, error) {
	if has, err := r.Holds(ctx, []OID{c.Tree}, path, blob); !has {
		return false, err
	}
	inherited, err := r.Holds(ctx, c.Parents, path, blob)
	return err == nil && !inherited, r.explainShallow(err, "the commit that added "+path)
}
