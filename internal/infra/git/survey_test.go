package git_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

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
