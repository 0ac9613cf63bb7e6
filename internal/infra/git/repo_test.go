package git_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
)

func diverged(t *testing.T, options ...string) *gittest.Repo {
	g := gittest.New(t, options...)
	g.Diverge(files{"specs/a.md": "1\n2\n3\n", "other/b.md": "b\n"}, files{"specs/a.md": "one\n2\n3\n"}, files{"specs/a.md": "1\n2\nthree\n", "new.md": "new\n"})
	return g
}

func TestEveryKindOfCloneMergesAlike(t *testing.T) {
	clone := func(options ...string) func(*testing.T) string {
		return func(t *testing.T) string {
			g := diverged(t)
			g.Git("config", "uploadpack.allowFilter", "true")
			c := g.Clone(options...)
			if _, err := c.Try("rev-parse", "--verify", "feature"); err != nil {
				c.Git("branch", "feature", "origin/feature")
			}
			return c.Dir
		}
	}
	for name, setUp := range map[string]func(*testing.T) string{
		"subfolder": func(t *testing.T) string { return diverged(t).Path("specs") },
		"sha256":    func(t *testing.T) string { return diverged(t, "--object-format=sha256").Dir },
		"reftable":  func(t *testing.T) string { needReftable(t); return diverged(t, "--ref-format=reftable").Dir },
		"bare":      clone("--bare"),
		"sparse":    clone("--sparse"),
		"blobless":  clone("--filter=blob:none", "--no-checkout"),
		"treeless":  clone("--filter=tree:0", "--no-checkout"),
		"alternates": func(t *testing.T) string {
			g := diverged(t)
			return g.Clone("--bare", "--reference", g.Dir).Dir
		},
		"linked worktree": func(t *testing.T) string {
			g, dir := diverged(t), filepath.Join(t.TempDir(), `odd: "name"`)
			g.Git("worktree", "add", "--force", dir, "main")
			return dir
		},
		"hook": func(t *testing.T) string {
			g := diverged(t)
			t.Setenv("GIT_DIR", ".git")
			t.Setenv("GIT_INDEX_FILE", ".git/index")
			return g.Dir
		},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, r := t.Context(), open(t, setUp(t))
			head, theirs := must(r.Head(ctx)), must(r.Resolve(ctx, "feature"))
			equal(t, "branch", head.Branch, "main")
			equal(t, "default branch", must(r.DefaultBranch(ctx)).Tip().Commit, head.Commit)
			equal(t, "bases", must(r.MergeBases(ctx, head.Commit, theirs)), []git.OID{must(r.Resolve(ctx, "HEAD~"))})
			want := files{"specs/a.md": "one\n2\nthree\n", "other/b.md": "b\n", "new.md": "new\n"}
			for _, base := range []git.OID{must(r.Resolve(ctx, "HEAD~")), ""} {
				result := must(r.Merge(ctx, git.MergeRequest{Ours: head.Commit, Theirs: theirs, Base: base}))
				equal(t, "merged files", inTree(t, r, result.Tree), want)
			}
		})
	}
}

func TestLocations(t *testing.T) {
	g := diverged(t)
	g.Git("config", "core.hooksPath", ".husky")
	r := open(t, g.Path("specs"))
	equal(t, "locations", []string{r.Root(), r.GitDir(), r.CommonDir(), r.Prefix(), must(r.HooksDir(t.Context()))},
		[]string{g.Dir, g.Path(".git"), g.Path(".git"), "specs/", g.Path(".husky")})
	bare := open(t, g.Clone("--bare").Dir)
	equal(t, "root of a bare repository", bare.Root(), "")
	_, err := bare.IndexTree(t.Context())
	wantError(t, err, aherr.NoRepository, "needs a work tree")
}

func TestReadingAndMergingWriteNothing(t *testing.T) {
	g, temp := diverged(t), t.TempDir()
	g.Git("config", "merge.ah.driver", "false")
	g.Write(files{"other/b.md": "b\n"}) // a stale index entry, which `git diff` would refresh
	t.Setenv("TMPDIR", temp)
	before := onDisk(g.Path(".git"))
	setModes := func(mode fs.FileMode) {
		check(filepath.WalkDir(g.Path(".git"), func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, mode) }))
	}
	setModes(0o555)
	defer setModes(0o755)

	ctx, cancel := context.WithCancel(t.Context())
	r := open(t, g.Dir)
	result := must(r.Merge(ctx, git.MergeRequest{Ours: must(r.Resolve(ctx, "main")), Theirs: must(r.Resolve(ctx, "feature"))}))
	must(r.Patch(ctx, must(r.IndexTree(ctx)).Tree, must(r.WriteTree(ctx, result.Tree, []git.Change{{Path: "x", Text: "x"}}))))
	must(r.Export(ctx, result.Tree))
	equal(t, "dirty", must(r.IsDirty(ctx)), false)
	equal(t, "recovery", must(r.Recover(ctx)), git.NothingToRecover)
	cancel()
	if _, err := r.Resolve(ctx, "main"); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancellation: %v", err)
	}
	check(r.Close())
	equal(t, "git directory", onDisk(g.Path(".git")), before)
	equal(t, "temporary files", len(must(os.ReadDir(temp))), 0)
}

func TestOpenNamesTheCauseAndTheFix(t *testing.T) {
	g := gittest.New(t)
	_, err := git.Open(t.Context(), t.TempDir())
	wantError(t, err, aherr.NoRepository, "not in a git repository")

	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	_, err = git.Open(t.Context(), g.Dir)
	wantError(t, err, aherr.NoRepository, "safe.directory "+g.Dir)

	t.Setenv("PATH", g.Path("bin"))
	_, err = git.Open(t.Context(), g.Dir)
	wantError(t, err, aherr.GitUnusable, "install git 2.38")

	g.Write(files{"bin/git": "#!/bin/sh\necho git version 2.9.5\n"})
	_, err = git.Open(t.Context(), g.Dir)
	wantError(t, err, aherr.GitUnusable, "2.38", "2.9.5")
}

func TestConfigAndIdentity(t *testing.T) {
	ctx, r := t.Context(), open(t, gittest.New(t).Dir)
	check(r.SetConfig(ctx, "merge.Ah.Driver", "--two\nlines"))
	value, _ := r.Config("MERGE.Ah.driver")
	local, _, err := r.LocalConfig(ctx, "merge.Ah.driver")
	check(err)
	equal(t, "values", []string{value, local}, []string{"--two\nlines", "--two\nlines"})
	check(r.UnsetConfig(ctx, "merge.Ah.driver"))
	check(r.UnsetConfig(ctx, "merge.Ah.driver"))
	_, set := r.Config("merge.Ah.driver")
	equal(t, "still set", set, false)
	equal(t, "identity", must(r.Identity(ctx)).String(), "Maintainer <maintainer@example.com>")

	t.Setenv("GIT_CONFIG_COUNT", "0")
	_, err = open(t, r.Root()).Identity(ctx)
	wantError(t, err, aherr.NoIdentity, "git config user.name")
}
