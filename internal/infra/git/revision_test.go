package git_test

import (
	"testing"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
)

func TestResolve(t *testing.T) {
	g := diverged(t)
	g.Git("tag", "--annotate", "--message=v1", "v1", "feature")
	ctx, r, feature := t.Context(), open(t, g.Dir), g.Git("rev-parse", "feature")
	for _, rev := range []string{"^main", "main..feature", "nope", "", "--all", "-h", "main\nmain", "main:specs", "main@{upstream}", "main@{99}", "HEAD~9"} {
		_, err := r.Resolve(ctx, rev)
		wantError(t, err, aherr.UnknownRevision, "git branch --all")
	}
	for rev, ref := range map[string]string{"feature": "refs/heads/feature", "v1": "refs/tags/v1", "feature~0": "", ":/theirs": "", feature[:9]: ""} {
		equal(t, rev, must(r.Resolve(ctx, rev)), feature)
		equal(t, "ref of "+rev, must(r.RefName(ctx, rev)), ref)
	}
	equal(t, "folder", must(r.ResolveTree(ctx, "main:specs")), g.Git("rev-parse", "main:specs"))
	equal(t, "ref of an option", must(r.RefName(ctx, "--all")), "")

	g.Git("pack-refs", "--all")
	later := g.Commit("later", nil)
	equal(t, "a branch that moved", must(r.Resolve(ctx, "main")), later)
}

func TestHeadAndOperationsInProgress(t *testing.T) {
	g := gittest.New(t)
	ctx, r := t.Context(), open(t, g.Dir)
	equal(t, "unborn", must(r.Head(ctx)), git.Head{Branch: "main"})
	_, ours, theirs := g.Diverge(files{"a": "0\n"}, files{"a": "1\n"}, files{"a": "2\n"})
	equal(t, "no merge", len(must(r.MergeHeads(ctx))), 0)

	_, _ = g.Try("merge", "feature")
	equal(t, "merge heads", must(r.MergeHeads(ctx)), []git.OID{theirs})
	equal(t, "message", must(r.MergeMessage(ctx)), "Merge branch 'feature'\n")
	g.Git("merge", "--abort")

	_, _ = g.Try("rebase", "feature")
	equal(t, "detached", must(r.Head(ctx)), git.Head{Commit: theirs})
	rebase, _, err := r.Rebase()
	check(err)
	equal(t, "rebase", rebase, git.Rebase{Onto: theirs, OrigHead: ours})
}

func TestDefaultBranch(t *testing.T) {
	origin := diverged(t)
	origin.Git("branch", "--move", "trunk")
	g := origin.Clone()
	describe := func() []string {
		d := must(open(t, g.Dir).DefaultBranch(t.Context()))
		return []string{d.Name, d.Local.Name, d.Upstream.Name}
	}
	g.Git("branch", "--no-track", "master")
	equal(t, "origin/HEAD", describe(), []string{"trunk", "trunk", "origin/trunk"})
	branches := must(open(t, g.Dir).Branches(t.Context(), "origin"))
	equal(t, "branches", []any{len(branches), branches[0].Name}, []any{2, "origin/feature"})

	g.Git("remote", "set-head", "origin", "--delete")
	equal(t, "master", describe(), []string{"master", "master", ""})
	g.Git("update-ref", "refs/remotes/origin/main", "HEAD")
	equal(t, "a CI clone", describe(), []string{"main", "", "origin/main"})
	g.Git("update-ref", "-d", "refs/remotes/origin/main")
	g.Git("branch", "-D", "master")
	equal(t, "none", describe(), []string{"", "", ""})
	g.Git("config", "init.defaultBranch", "trunk")
	g.Git("remote", "rename", "origin", "upstream")
	equal(t, "init.defaultBranch", describe(), []string{"trunk", "trunk", "upstream/trunk"})
}
