package git_test

import (
	"testing"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
)

// The lease that guards a push would also let it rewrite the branch.
func TestMirrorPushesOnlyForward(t *testing.T) {
	forge := gittest.New(t)
	forge.Git("commit", "--allow-empty", "-m", "First")
	first := forge.Git("rev-parse", "HEAD")
	forge.Git("commit", "--allow-empty", "-m", "Second")
	forge.Git("branch", "topic")
	topic := git.Branch{Name: "topic", Ref: "refs/heads/topic", Commit: forge.Git("rev-parse", "topic")}

	repo, err := git.Open(t.Context(), forge.Clone().Dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = repo.Close() })
	mirror, err := repo.Mirror(t.Context(), git.MirrorRequest{Remote: "origin"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = mirror.Close() })

	for _, parent := range []git.OID{first, topic.Commit} {
		commit, err := mirror.CommitChanges(t.Context(), parent, "Repair")
		if err != nil {
			t.Fatal(err)
		}
		err = mirror.Push(t.Context(), topic, commit)
		pushed := forge.Git("rev-parse", "topic") == commit
		if forward := parent == topic.Commit; pushed != forward || aherr.Has(err, aherr.PushRefused) == forward {
			t.Errorf("a commit on %s: pushed: %t, error: %v", parent, pushed, err)
		}
	}
}
