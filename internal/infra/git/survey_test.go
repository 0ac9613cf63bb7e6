package git_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
)

func TestSurveyChangesNoMergeBase(t *testing.T) {
	r := gittest.New(t)
	ids := []string{r.Commit("Start", files{"a": "a\n"})}
	// Forks, a stack, a criss-cross, and a branch older than where the rest forked.
	for n, parents := range [][]int{{0}, {1}, {2}, {2}, {3}, {3, 4}, {4, 3}, {0}, {5, 8}} {
		args := []string{"commit-tree", "-m", fmt.Sprint(n), "HEAD^{tree}"}
		for _, parent := range parents {
			args = append(args, "-p", ids[parent])
		}
		ids = append(ids, r.Git(args...))
	}
	repo := open(t, r.Dir)
	repo.Survey(t.Context(), append(ids[2:8:8], ids[9]))
	ended, end := context.WithCancel(t.Context())
	end() // so that no process can start
	equal(t, "the surveyed base", must(repo.MergeBases(ended, ids[5], ids[6]))[0], ids[3])
	for i, a := range ids[2:] {
		for _, b := range ids[3+i:] {
			equal(t, "the bases", strings.Join(must(repo.MergeBases(t.Context(), a, b)), "\n"), r.Git("merge-base", "--all", a, b))
		}
	}
}

func TestWholeSurveyAnswersAsGitDoes(t *testing.T) {
	r, random := gittest.New(t), rand.New(rand.NewPCG(1, 2))
	ids := []string{r.Commit("Start", files{"a": "a\n"})}
	for n := range 30 {
		args := []string{"commit-tree", "-m", fmt.Sprint(n), "HEAD^{tree}"}
		recent := ids[max(len(ids)-5, 0):]
		for _, i := range random.Perm(len(recent))[:min(1+random.IntN(3), len(recent))] {
			args = append(args, "-p", recent[i])
		}
		// Clocks are not always right, so a parent can be newer than its child.
		t.Setenv("GIT_COMMITTER_DATE", fmt.Sprint(1700000000+n/2+random.IntN(4), " +0000"))
		ids = append(ids, r.Git(args...))
	}
	plain, surveyed := open(t, r.Dir), open(t, r.Dir)
	surveyed.SurveyAll(t.Context(), ids)
	must(surveyed.Log(t.Context(), git.LogRequest{Include: ids}))
	ended, end := context.WithCancel(t.Context())
	end() // so that no process can start
	for range 40 {
		a, b := ids[random.IntN(len(ids))], ids[random.IntN(len(ids))]
		answers := func(ctx context.Context, repo *git.Repo) string {
			all := fmt.Appendln(nil, must(repo.MergeBases(t.Context(), a, b)), must(repo.IsAncestor(ctx, a, b)), must(repo.IsFirstParent(ctx, a, b)))
			for _, req := range []git.LogRequest{{Include: []string{a}, Exclude: []string{b}}, {Include: []string{a}, Limit: 9}} {
				for _, c := range must(repo.Log(ctx, req)) {
					all = fmt.Append(all, c.Subject(), " ")
				}
				all = append(all, '\n')
			}
			return string(all)
		}
		equal(t, "the answers", answers(ended, surveyed), answers(t.Context(), plain))

		// A limit keeps what was merged last, however long ago that was committed.
		limit, got := 1+random.IntN(9), []string{}
		for _, c := range must(plain.Log(t.Context(), git.LogRequest{Include: []string{a}, Limit: limit})) {
			got = append(got, c.ID)
		}
		equal(t, "the first commits", got, strings.Fields(r.Git("rev-list", "--topo-order", fmt.Sprint("--max-count=", limit), a)))
	}
}
