package git_test

import (
	"fmt"
	"testing"

	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
)

func TestWorkTreeQueries(t *testing.T) {
	g := gittest.New(t)
	head := g.Commit("base", files{".gitignore": "*.log\n", ".gitattributes": "in/* merge=ah eol=crlf\n", "in/a": "a\n", "out/b": "b\n"})
	g.Git("sparse-checkout", "set", "--sparse-index", "in")
	g.Write(files{"in/a": "edited\r\n", "in/run": "#!", "in/x.log": "", "staged": ""})
	g.Git("add", "staged")
	ctx, r := t.Context(), open(t, g.Path("in"))

	var got []string
	for _, f := range must(r.WorkFiles(ctx))[2:] {
		got = append(got, fmt.Sprint(f.Path, " ", f.Mode, f.ID != "", f.SkipWorktree))
	}
	equal(t, "files", got, []string{"in/a 100644 true false", "in/run 100755 false false", "out/b 100644 true true", "staged 100644 true false"})
	equal(t, "status", must(r.Status(ctx)), git.Status{Staged: []string{"staged"}, Modified: []string{"in/a"}, Untracked: []string{"in/run"}})
	equal(t, "ignored", must(r.IgnoredFiles(ctx, "in")), []string{"in/x.log"})
	equal(t, "attributes", must(r.Attribute(ctx, "merge", []string{"in/a", "-b"})), map[string]string{"in/a": "ah", "-b": "unspecified"})

	exported := onDisk(must(r.Export(ctx, head)))
	equal(t, "export", []any{len(exported), exported["in/a"], exported["out/b"]}, []any{4, "a\r\n", "b\n"})
}

func TestCheckedOutInAgreesWithAndWithoutOtherWorktrees(t *testing.T) {
	g := gittest.New(t)
	g.Git("branch", "old", g.Commit("first", files{"a": "a"}))
	g.Git("branch", "twin", g.Commit("second", files{"a": "b"}))
	g.Git("symbolic-ref", "refs/heads/alias", "refs/heads/main")
	answers := func() (all []string) {
		for _, head := range []string{"main", "alias", "old", "unborn"} {
			g.Git("symbolic-ref", "HEAD", "refs/heads/"+head)
			r := open(t, g.Dir)
			for _, branch := range []string{"main", "alias", "old", "twin", "unborn"} {
				all = append(all, fmt.Sprintf("%s with HEAD at %s: %s", branch, head, must(r.CheckedOutIn(t.Context(), branch))))
			}
		}
		return all
	}
	alone := answers()
	g.Git("worktree", "add", "--detach", t.TempDir(), "main")
	equal(t, "the answers", alone, answers())
}
