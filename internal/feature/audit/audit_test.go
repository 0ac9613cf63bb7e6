package audit_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	aherr "ah/errors"
	"ah/internal/feature/audit"
	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
	"ah/internal/testutil/synth"
)

func history(t *testing.T, opts synth.HistoryOptions) *gittest.Repo {
	t.Helper()
	gittest.Isolate(t)
	built, err := synth.History(t.Context(), t.TempDir(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return gittest.At(t, built.Dir)
}

func run(ctx context.Context, t *testing.T, dir string, req audit.Request) *audit.Result {
	t.Helper()
	repo, err := git.Open(ctx, dir)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = repo.Close() }()
	res, err := audit.Run(ctx, repo, req)
	if err != nil {
		t.Fatal(err)
	}
	return res
}

var byFields = cmpopts.IgnoreUnexported(audit.Merge{})

// An audit of one merge asks git about ancestry, and has no graph to carry forward.
func TestWholeAuditAgreesWithAuditsOfEachMerge(t *testing.T) {
	for _, opts := range []synth.HistoryOptions{{PullRequests: 18}, {PullRequests: 23, Squash: true}} {
		t.Run(fmt.Sprint("squash=", opts.Squash), func(t *testing.T) {
			opts.Records, opts.Careless = 5, true
			r := history(t, opts)
			var want []audit.Merge
			for id := range strings.FieldsSeq(r.Git("rev-list", "--first-parent", "--min-parents=1", "main")) {
				want = append(want, run(t.Context(), t, r.Dir, audit.Request{Range: id + "^.." + id, NoCache: true}).Merges...)
			}
			whole := run(t.Context(), t, r.Dir, audit.Request{})
			if diff := cmp.Diff(want, whole.Merges, byFields); diff != "" {
				t.Errorf("the audits differ (-each +whole):\n%s", diff)
			}
			if !aherr.Has(whole.Failure(), aherr.AuditFailed) {
				t.Error("the audit found none of the faults")
			}
		})
	}
}

func TestInterruptedAuditReportsWhatItCovered(t *testing.T) {
	r := history(t, synth.HistoryOptions{Records: 5, PullRequests: 13})
	whole := run(t.Context(), t, r.Dir, audit.Request{})
	if failure := whole.Failure(); failure != nil {
		t.Fatal(failure)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	res := run(ctx, t, r.Dir, audit.Request{Progress: func(done, _ int) {
		if done == 10 {
			interrupt()
		}
	}})
	if diff := cmp.Diff(whole.Merges[:2], res.Merges, byFields); diff != "" {
		t.Errorf("the merges differ (-whole +interrupted):\n%s", diff)
	}
	const want = "interrupted after the newest 10 of 27 commits; so far, 2 of 2 merges passed"
	if failure := res.Failure(); failure == nil || failure.Code != aherr.Interrupted || failure.Message != want {
		t.Errorf("got the failure %#v, want %q", failure, want)
	}
}
