package git

import (
	"context"
	"slices"
	"strings"

	aherr "ah/errors"
)

// promisors returns the remotes from which a partial clone gets what it lacks.
func (r *Repo) promisors() []string {
	var remotes []string
	for _, s := range r.settings() {
		if s.key == "extensions.partialclone" {
			remotes = append(remotes, s.value)
		} else if name, ok := strings.CutSuffix(s.key, ".promisor"); ok && strings.HasPrefix(name, "remote.") && r.configTrue(s.key) {
			remotes = append(remotes, strings.TrimPrefix(name, "remote."))
		}
	}
	return slices.Compact(remotes)
}

// IsPartial reports whether asking for an object that is missing may start a fetch.
func (r *Repo) IsPartial() bool { return len(r.promisors()) > 0 }

// Prefetch fetches all the blobs that a partial clone lacks at once. Git by itself
// would fetch them one at a time.
func (r *Repo) Prefetch(ctx context.Context, ids []OID) error {
	var failure error
	for _, remote := range r.promisors() {
		absent, err := r.absent(ctx, ids)
		if err != nil || len(absent) == 0 {
			return err
		}
		args := []string{
			"-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head",
			"--recurse-submodules=no", "--no-auto-maintenance", "--filter=blob:none", "--stdin", "--", remote,
		}
		// The clone keeps them, as after git's own lazy fetch, unless it is read-only.
		if err = r.realGit(args...).input(join(absent, "\n")).run(ctx); exitStatus(err) > 0 {
			err = r.scratchGit(args...).input(join(absent, "\n")).run(ctx)
		}
		if exitStatus(err) <= 0 {
			return err
		}
		failure = aherr.New(aherr.GitFailed, "this partial clone lacks %d files, and cannot fetch them: %w", len(absent), err).
			Hint(aherr.Command("git", "fetch", "--refetch", "--no-filter", "--", remote), "make the remote reachable, or fetch everything once")
	}
	return failure
}

// Unfetched returns the blobs that a partial clone would have to fetch.
func (r *Repo) Unfetched(ctx context.Context, ids []OID) (map[OID]bool, error) {
	if len(ids) == 0 || len(r.promisors()) == 0 {
		return nil, nil
	}
	absent, err := r.absent(ctx, ids)
	return setOf(absent), err
}

// absent returns the blobs that are in no store, without fetching any.
func (r *Repo) absent(ctx context.Context, ids []OID) ([]OID, error) {
	out, err := r.git("rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin").
		input(join(ids, "\n")).output(ctx)
	present := setOf(strings.Fields(out))
	return slices.DeleteFunc(slices.Clone(ids), func(id OID) bool { return present[id] }), err
}

func setOf(members []string) map[string]bool {
	set := make(map[string]bool, len(members))
	for _, member := range members {
		set[member] = true
	}
	return set
}
