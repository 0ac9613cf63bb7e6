package git_test

import (
	"strings"
	"testing"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
)

func TestFetch(t *testing.T) {
	upstream := gittest.New(t)
	first := upstream.Commit("first", files{"a": "1"})
	upstream.Git("tag", "--annotate", "--message=v1", "v1")
	second := upstream.Commit("second", files{"a": "2"})
	g := gittest.New(t)
	head := g.Commit("own", files{"own": "own"})
	g.Git("config", "url."+upstream.URL()+".insteadOf", "short:")
	g.Git("config", "protocol.ext.allow", "always")
	g.Git("config", "url.ext::touch ran.insteadOf", "rewritten:")
	ctx, r, before := t.Context(), open(t, g.Dir), onDisk(g.Path(".git"))

	equal(t, "by id", must(r.Fetch(ctx, upstream.Dir, first)), first)
	equal(t, "by tag", must(r.Fetch(ctx, upstream.URL(), "v1")), first)
	equal(t, "HEAD", must(r.Fetch(ctx, "short:", "")), second)
	equal(t, "files", inTree(t, r, second), files{"a": "2"})
	for _, c := range []struct {
		url, ref string
		code     aherr.Code
	}{
		{upstream.Dir, "nope", aherr.UnknownRevision},
		{upstream.Dir, "main:refs/heads/main", aherr.UnknownRevision},
		{g.Path("nowhere"), "", aherr.GitFailed},
		{"--upload-pack=touch ran", "", aherr.Usage},
		{"ext::touch ran", "", aherr.Usage},
		{"rewritten:", "", aherr.GitFailed},
	} {
		_, err := r.Fetch(ctx, c.url, c.ref)
		wantError(t, err, c.code)
	}
	equal(t, "work tree", onDisk(g.Dir), files{"own": "own"})
	equal(t, "git directory", onDisk(g.Path(".git")), before)

	tree := must(r.WriteTree(ctx, head, []git.Change{{Path: "copy", Mode: git.ModeTree, ID: second}}))
	commit := must(r.CommitTree(ctx, git.CommitRequest{Tree: tree, Parents: []git.OID{head}, Message: "copy"}))
	check(r.Land(ctx, git.LandRequest{Head: must(r.Head(ctx)), Commit: commit}))
	equal(t, "landed copy", g.Git("show", "HEAD:copy/a"), "2")
	if objects := g.Git("cat-file", "--batch-all-objects", "--batch-check"); strings.Contains(objects, second) {
		t.Error("upstream's commit was kept, though only its files are needed")
	}
}
