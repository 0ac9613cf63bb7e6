package git_test

import (
	"strings"
	"testing"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
)

func TestLog(t *testing.T) {
	g := gittest.New(t)
	base, ours, theirs := g.Diverge(files{"a": "a"}, files{"-*": "odd"}, files{"record": "r"})
	g.Git("merge", "--quiet", "--message=merge\n\n    Ah-Rename: a.* -> b", "feature")
	ctx, r, merge := t.Context(), open(t, g.Dir), g.Git("rev-parse", "HEAD")
	for want, req := range map[string]git.LogRequest{
		"merge theirs ours base ": {},
		"merge ours base ":        {FirstParent: true},
		"merge theirs ":           {Exclude: []git.OID{ours}},
		"theirs ours ":            {NoMerges: true, Limit: 2},
		"ours ":                   {Paths: []string{"-*"}},
		"merge ":                  {Merges: true, Grep: "a.* ->"},
		"":                        {Grep: "t.*s"},
	} {
		req.Include = []git.OID{merge}
		var got strings.Builder
		for _, c := range must(r.Log(ctx, req)) {
			got.WriteString(c.Subject() + " ")
		}
		equal(t, "subjects", got.String(), want)
	}
	c := must(r.Log(ctx, git.LogRequest{Include: []git.OID{merge}, Limit: 1, Changes: true}))[0]
	equal(t, "merge", []any{c.Parents, len(c.Changes), c.Changes[0].Path, c.Author.When.Unix()}, []any{[]git.OID{ours, theirs}, 1, "record", int64(1700000000)})
	equal(t, "ancestry", []bool{must(r.IsAncestor(ctx, base, theirs)), must(r.IsAncestor(ctx, ours, theirs))}, []bool{true, false})
	_, err := r.Log(ctx, git.LogRequest{Include: []git.OID{"--all"}})
	wantError(t, err, aherr.UnknownRevision)

	addedBy := func(tip git.OID, exclude ...git.OID) git.OID {
		c, _, err := r.AddedBy(ctx, "record", []git.OID{tip}, exclude)
		check(err)
		return c.ID
	}
	rewritten := g.Commit("rewrite", files{"record": "other"})
	equal(t, "added by", []git.OID{addedBy(merge), addedBy(merge, theirs), addedBy(rewritten)}, []git.OID{theirs, "", rewritten})
}

func TestUnrelatedHistories(t *testing.T) {
	g := gittest.New(t)
	one := g.Commit("one", nil)
	g.Git("switch", "--orphan", "other")
	_, err := open(t, g.Dir).MergeBases(t.Context(), one, g.Commit("other", nil))
	wantError(t, err, aherr.NoAncestor, "unrelated")
}

func TestShallowCloneNeverGivesAWrongBase(t *testing.T) {
	origin := gittest.New(t)
	root := origin.Commit("root", nil)
	commit := func(message string, parents ...string) string {
		args := []string{"commit-tree", "-m", message, "HEAD^{tree}"}
		for _, parent := range parents {
			args = append(args, "-p", parent)
		}
		return origin.Git(args...)
	}
	// The root is one step from each tip, and the true base is three from ours.
	base := commit("base", root)
	ours, theirs := commit("ours", commit("2", commit("1", base)), root), commit("theirs", base, root)
	origin.Git("update-ref", "refs/heads/main", ours)
	origin.Git("update-ref", "refs/heads/feature", theirs)
	ctx := t.Context()

	g := origin.Clone("--depth=1", "--no-single-branch")
	r := open(t, g.Dir)
	equal(t, "parents at depth 1", must(r.Commit(ctx, theirs)).Parents, []git.OID{base, root})
	_, err := r.MergeBases(ctx, ours, theirs)
	wantError(t, err, aherr.ShallowClone, "git fetch --unshallow")
	_, err = r.MergeBases(ctx, base, root)
	wantError(t, err, aherr.ShallowClone)
	_, err = r.Resolve(ctx, "HEAD^2")
	wantError(t, err, aherr.ShallowClone)

	g.Git("fetch", "--depth=2")
	equal(t, "git's own answer", g.Git("merge-base", "--all", ours, theirs), root)
	_, err = r.MergeBases(ctx, ours, theirs)
	wantError(t, err, aherr.ShallowClone)

	g.Git("fetch", "--depth=4")
	equal(t, "deep enough", must(r.MergeBases(ctx, ours, theirs)), []git.OID{base})
}
