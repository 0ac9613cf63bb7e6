//go:build unix

package git_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
)

// killAfter makes the test binary land a merge in its working folder, and die after the step that it names.
const killAfter = "AH_TEST_KILL_AFTER"

func TestMain(m *testing.M) {
	step, ok := os.LookupEnv(killAfter)
	if !ok {
		os.Exit(m.Run())
	}
	git.OnStep(func(done string) {
		if done == step {
			check(syscall.Kill(0, syscall.SIGKILL)) // this process and its gits, which have a group to themselves
			select {}
		}
	})
	if err := apply(context.Background(), must(git.Open(context.Background(), "."))); err != nil {
		fmt.Println(aherr.From(err).Code, err)
	}
}

// apply does as a command would: it recovers, and merges if that is still to do.
func apply(ctx context.Context, r *git.Repo) error {
	must(r.Recover(ctx))
	if req := plan(ctx, r); must(r.Commit(ctx, req.Head.Commit)).Subject() != "merged" {
		return r.Land(ctx, req)
	}
	return nil
}

func applyProcess(t *testing.T, g *gittest.Repo, step string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()))
	cmd.Dir, cmd.Env = g.Dir, append(os.Environ(), killAfter+"="+step, "TMPDIR="+t.TempDir())
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

func kill(t *testing.T, g *gittest.Repo, step string) {
	t.Helper()
	if out, err := applyProcess(t, g, step).CombinedOutput(); err == nil || err.Error() != "signal: killed" {
		t.Fatalf("the process ended with %v:\n%s", err, out)
	}
}

func TestAKillAfterAnyStepLosesNothing(t *testing.T) {
	for _, start := range []string{"before a merge", "during a merge"} {
		original := beforeMerge(t)
		if start == "during a merge" {
			_, _ = original.Try("merge", "feature")
		}
		before := state(original)
		var steps []string
		undo := git.OnStep(func(step string) { steps = append(steps, step) })
		check(apply(t.Context(), open(t, copyOf(t, original).Dir)))
		undo()
		if start == "during a merge" { // until files change, the start makes no difference
			steps = steps[slices.Index(steps, "write files"):]
		}

		want := git.RolledBack
		for _, step := range steps {
			if step == "install index" {
				want = git.Finished
			}
			t.Run(start+"/"+step, func(t *testing.T) {
				g := copyOf(t, original)
				kill(t, g, step)
				r := open(t, g.Dir)
				equal(t, "recovery", must(r.Recover(t.Context())), want)
				if want == git.RolledBack {
					equal(t, "state", state(g), before)
					check(apply(t.Context(), r))
				}
				wantLanded(t, g, ownWork)
			})
		}
		equal(t, "last outcome", want, git.Finished)
	}
}

func TestRecoverFinishesAMergeThatIsOnlyStaged(t *testing.T) {
	g := beforeMerge(t)
	ctx, r := t.Context(), open(t, g.Dir)
	g.Write(files{".git/MERGE_MSG/in the way": ""})
	wantError(t, r.Land(ctx, staging(ctx, r, plan(ctx, r))), aherr.MergeAborted, "MERGE_MSG")
	g.Write(files{".git/MERGE_MSG": deleted})
	equal(t, "recovery", must(r.Recover(ctx)), git.Finished)
	g.Git("commit", "--no-edit")
	equal(t, "second parent", g.Git("rev-parse", "HEAD^2"), g.Git("rev-parse", "feature"))
	wantLanded(t, g, ownWork)
}

func TestRecoverBreaksItsOwnReftableLock(t *testing.T) {
	needReftable(t)
	g := beforeMerge(t, "--ref-format=reftable")
	kill(t, g, "write files")
	check(apply(t.Context(), open(t, g.Dir)))
	wantLanded(t, g, ownWork)
}

func TestRecoverKeepsWhatIsNotItsOwn(t *testing.T) {
	g := beforeMerge(t)
	want := onDisk(g.Dir)
	kill(t, g, "write files")
	since := files{"edited": "mine\n", "out/added.log": "mine\n"}
	g.Write(since)
	g.Write(files{"new/moved": "moved 0\nmov", ".git/index.lock": "another git's", ".git/HEAD.lock": deleted, ".git/refs/heads/main.lock": "another"})
	equal(t, "recovery", must(open(t, g.Dir).Recover(t.Context())), git.RolledBack)
	want["edited"], want["out/added.log"] = "mine\n", "mine\n"
	equal(t, "files", onDisk(g.Dir), want)
	equal(t, "locks", litter(g), "index.lock main.lock ")
}

func TestRecoverDoesNotCommitWhatTheUserGaveUp(t *testing.T) {
	g := beforeMerge(t)
	kill(t, g, "install index")
	g.Write(files{".git/index.lock": deleted, ".git/HEAD.lock": deleted, ".git/refs/heads/main.lock": deleted})
	g.Git("reset", "--hard")
	before := state(g)
	before["<litter>"] = ""
	equal(t, "recovery", must(open(t, g.Dir).Recover(t.Context())), git.RolledBack)
	equal(t, "state", state(g), before)
}

func TestJournalOfVersion1IsStillRead(t *testing.T) {
	g := beforeMerge(t)
	kill(t, g, "install index")
	g.Write(files{".git/HEAD.lock": deleted, ".git/refs/heads/main.lock": deleted, ".git/index.lock": "ah TOKEN"})
	golden, r := string(must(os.ReadFile("testdata/journal-v1.json"))), open(t, g.Dir)

	g.Write(files{".git/ah/landing.json": strings.Replace(golden, `"version": 1`, `"version": 2`, 1)})
	_, err := r.Recover(t.Context())
	wantError(t, err, aherr.MergeAborted, "another version", "landing.json")

	g.Write(files{".git/ah/landing.json": golden})
	equal(t, "recovery", must(r.Recover(t.Context())), git.Finished)
	wantLanded(t, g, ownWork)
}

func TestTwoLandingsAtOnceMakeOneCommit(t *testing.T) {
	g := beforeMerge(t)
	r, other := open(t, g.Dir), applyProcess(t, g, "")
	var said strings.Builder
	other.Stdout, other.Stderr = &said, &said
	// A second planner that is already past Recover, and a whole second process.
	req, late := plan(t.Context(), r), make(chan error, 1)
	undo := git.OnStep(func(step string) {
		if step == "lock refs" {
			check(other.Start())
			go func() { late <- r.Land(t.Context(), req) }()
		}
	})
	defer undo()
	check(r.Land(t.Context(), req))
	wantError(t, <-late, aherr.MergeAborted, "main moved")
	if err := other.Wait(); err != nil || said.Len() > 0 {
		t.Errorf("the second process: %v\n%s", err, &said)
	}
	wantLanded(t, g, ownWork)
}
