package git_test

import (
	"os/exec"
	"testing"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
)

func TestCommitTreeRunsTheHook(t *testing.T) {
	g := gittest.New(t)
	g.Write(files{".git/hooks/commit-msg": "#!/bin/sh\ngrep -q ticket \"$1\" || { echo name a ticket; exit 1; }\necho 'Change-Id: 1' >>\"$1\"\n"})
	ctx, r := t.Context(), open(t, g.Dir)
	_, err := r.CommitTree(ctx, git.CommitRequest{Tree: r.EmptyTree(), Message: "none"})
	wantError(t, err, aherr.MergeAborted, "commit-msg", "name a ticket")
	id := must(r.CommitTree(ctx, git.CommitRequest{Tree: r.EmptyTree(), Message: "ticket\n\n# 1 stays"}))
	equal(t, "message", must(r.Commit(ctx, id)).Message, "ticket\n\n# 1 stays\nChange-Id: 1\n")
}

func TestSigningWithSSH(t *testing.T) {
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip(err)
	}
	for _, format := range []string{"sha1", "sha256"} {
		g := gittest.New(t, "--object-format="+format)
		unsigned := g.Commit("unsigned", nil)
		key := func(name string) string {
			check(exec.CommandContext(t.Context(), "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", g.Path(name)).Run())
			return g.Read(name + ".pub")
		}
		own, other := key("own"), key("other")
		g.Git("config", "commit.gpgSign", "true")
		g.Git("config", "gpg.format", "ssh")
		g.Git("config", "user.signingKey", g.Path("own"))
		ctx, r := t.Context(), open(t, g.Dir)
		req := git.CommitRequest{Tree: r.EmptyTree(), Message: "signed\n\ngpgsig in the body"}
		signed := must(r.CommitTree(ctx, req))

		signers := "author@example.com " + other + "maintainer@example.com,reviewer@example.com " + own +
			"expired@example.com valid-before=\"20200101\" " + own + "*@example.org " + own
		equal(t, "principals", must(r.VerifySignature(ctx, signed, signers, "author@example.com", "any@example.org")),
			[]string{"any@example.org", "maintainer@example.com", "reviewer@example.com"})
		equal(t, "unsigned", len(must(r.VerifySignature(ctx, unsigned, signers))), 0)

		g.Write(files{"altered": g.Git("cat-file", "commit", g.Git("commit-tree", "-S", "-m", "signed", r.EmptyTree())) + " and altered\n"})
		equal(t, "altered", len(must(r.VerifySignature(ctx, g.Git("hash-object", "-w", "-t", "commit", "altered"), signers))), 0)

		g.Git("config", "user.signingKey", g.Path("lost"))
		_, err := r.CommitTree(ctx, req)
		wantError(t, err, aherr.MergeAborted, "cannot sign")
	}
}
