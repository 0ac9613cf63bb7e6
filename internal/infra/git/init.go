package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Init makes a repository in dir, an empty folder, and opens it. Neither the
// user's config nor their GIT_ variables reach the Repo. The repository's own
// config gives it an identity, and shields it from the user's hooks and signing
// for when they run git there. The caller must call [Repo.Close].
func Init(ctx context.Context, dir, branch string, user Signature) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fileError(err)
	}
	env := append(slices.DeleteFunc(os.Environ(), affectsGit),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+filepath.Join(dir, ".git", "none"))
	git := func(args ...string) *command { return (&command{dir: dir, env: env, args: args}).with(plumbing...) }
	if _, err := checkVersion(ctx, git("--version")); err != nil {
		return nil, err
	}
	if err := git("init", "--quiet", "--template=", "--initial-branch="+branch).run(ctx); err != nil {
		return nil, err
	}
	for _, s := range []setting{
		{"user.name", user.Name}, {"user.email", user.Email}, {"commit.gpgSign", "false"}, {"core.autocrlf", "false"},
		{"core.hooksPath", ".git/hooks"}, {"core.excludesFile", ".git/info/exclude"}, {"core.attributesFile", ".git/info/attributes"},
	} {
		if err := git("config", "--", s.key, s.value).run(ctx); err != nil {
			return nil, err
		}
	}
	return open(ctx, dir, env)
}

// affectsGit reports whether an environment variable could change git's behaviour,
// not counting those for its install location and the date.
func affectsGit(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return strings.HasPrefix(name, "GIT_") && name != "GIT_EXEC_PATH" && !strings.HasSuffix(name, "_DATE")
}

// Checkout points a branch, which need not exist, at a commit, which may be a
// scratch one, and switches to it. It is for a repository that [Init] made: the
// branch's own commits are abandoned.
func (r *Repo) Checkout(ctx context.Context, branch string, commit OID) error {
	if err := checkIDs(commit); err != nil {
		return err
	}
	if err := r.persist(ctx, "", []OID{commit}); err != nil {
		return err
	}
	return r.realGit("switch", "--quiet", "--force-create="+branch, commit).run(ctx)
}
