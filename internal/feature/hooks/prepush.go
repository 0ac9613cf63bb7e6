package hooks

import (
	"cmp"
	"context"
	"strings"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/infra/shell"
)

// A Push is what the pre-commit framework tells a pre-push hook. Every field is
// empty if the hook is run by hand.
type Push struct {
	// Remote is a remote's name, or a URL.
	Remote              string
	LocalRef, RemoteRef string
	// Commit is empty if the push includes a root commit.
	Commit git.OID
}

// PushFromEnv reads a push from pre-commit's environment variables.
func PushFromEnv(getenv func(string) string) Push {
	return Push{
		Remote: getenv("PRE_COMMIT_REMOTE_NAME"), Commit: getenv("PRE_COMMIT_TO_REF"),
		LocalRef: getenv("PRE_COMMIT_LOCAL_BRANCH"), RemoteRef: getenv("PRE_COMMIT_REMOTE_BRANCH"),
	}
}

// A PushedMerge is the merge that would later land a push.
type PushedMerge struct {
	Theirs, Into string
	// Skipped says why there is no such merge, or is empty.
	Skipped string
}

// Merge returns the merge to check before the push. into is the configured
// target, or "" for the remote's default branch.
func (p Push) Merge(ctx context.Context, repo *git.Repo, into string) (PushedMerge, error) {
	if strings.HasPrefix(p.RemoteRef, "refs/tags/") {
		return PushedMerge{Skipped: p.RemoteRef + " is a tag"}, nil
	}
	m, err := p.target(ctx, repo, into)
	if err != nil || m.Skipped != "" {
		return m, err
	}
	m.Theirs = p.source(ctx, repo)
	theirs, err := repo.Resolve(ctx, m.Theirs)
	if err != nil {
		return m, err
	}
	ours, err := repo.Resolve(ctx, m.Into)
	if err != nil {
		return m, err
	}
	if _, err = repo.MergeBases(ctx, ours, theirs); aherr.Has(err, aherr.NoAncestor) {
		return PushedMerge{Skipped: m.Theirs + " shares no history with " + m.Into}, nil
	}
	return m, err
}

// source names what is pushed, by its branch where it can, so that the commands
// in a report still work after the next commit.
func (p Push) source(ctx context.Context, repo *git.Repo) string {
	if branch, ok := strings.CutPrefix(p.LocalRef, "refs/heads/"); ok {
		if ref, err := repo.RefName(ctx, branch); err == nil && ref == p.LocalRef { // a tag may have the same name
			return branch
		}
	}
	return cmp.Or(p.Commit, p.LocalRef, "HEAD")
}

func (p Push) target(ctx context.Context, repo *git.Repo, into string) (PushedMerge, error) {
	if into != "" {
		if _, err := repo.Resolve(ctx, into); !aherr.Has(err, aherr.UnknownRevision) {
			return PushedMerge{Into: into}, err
		}
	}
	if into == "origin/HEAD" { // only a clone has one, but it means the default branch
		into = ""
	}
	if into == p.Remote+"/"+strings.TrimPrefix(p.RemoteRef, "refs/heads/") {
		return PushedMerge{Skipped: "this push creates " + into}, nil
	}
	known, err := repo.DefaultBranch(ctx)
	switch {
	case err != nil:
		return PushedMerge{}, err
	case known.Upstream.Name != "" || p.Remote == "":
		return PushedMerge{Into: cmp.Or(into, known.Tip().Name, "origin/HEAD")}, nil
	}
	head, err := repo.RemoteHead(ctx, p.Remote)
	if err != nil || head.Commit == "" {
		return PushedMerge{Skipped: shell.Redact(p.Remote) + " has no default branch yet"}, err
	}
	name := p.Remote + "/" + head.Name
	if _, err := repo.Resolve(ctx, name); err != nil { // a URL has no remote-tracking branches
		name = head.Commit
	}
	return PushedMerge{Into: cmp.Or(into, name)}, nil
}
