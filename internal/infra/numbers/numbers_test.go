package numbers

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/testutil/gittest"
	"ah/specgraph"
	"ah/specgraph/layout"
)

func record(number int, slug string) gittest.Files {
	return gittest.Files{fmt.Sprintf("adr/%04d-%s.md", number, slug): fmt.Sprintf("# %d. %s\n\nAll about %s.\n", number, slug, slug)}
}

// allocator returns one for the tree of a revision, with main as the target.
func allocator(t *testing.T, r *gittest.Repo, rev string, req Request) (*Allocator, *specgraph.Graph) {
	t.Helper()
	repo, err := git.Open(t.Context(), r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = repo.Close() })
	tip := r.Git("rev-parse", rev)
	set, err := load.NewStore(t.Context(), repo, load.Options{NoCache: true}).Whole(layout.Options{}, tip)
	if err != nil {
		t.Fatal(err)
	}
	if req.Graph, err = set.Graph(tip); err != nil {
		t.Fatal(err)
	}
	req.Layout, req.Target, req.Trees = set.Layout, r.Git("rev-parse", "main"), []git.OID{tip}
	return New(t.Context(), repo, req), req.Graph
}

func removeObject(t *testing.T, r *gittest.Repo, id string) {
	t.Helper()
	if err := os.Remove(r.Path(".git/objects/" + id[:2] + "/" + id[2:])); err != nil {
		t.Fatal(err)
	}
}

func TestNoHistoryBeforeTheForkPointsIsRead(t *testing.T) {
	r := gittest.New(t)
	var old []string
	for n := 1; n <= 3; n++ {
		id := r.Commit("Old", record(n, fmt.Sprint("old", n)))
		old = append(old, id, r.Git("rev-parse", id+"^{tree}"))
	}
	r.Diverge(record(4, "fork"), record(5, "ferry"), record(6, "tides"))
	r.Git("switch", "-q", "-c", "merged-main", "feature")
	r.Git("merge", "-q", "--no-edit", "main")
	r.Commit("Fog", record(7, "fog"))
	r.Git("switch", "-q", "main")
	for _, id := range old {
		removeObject(t, r, id)
	}

	a, g := allocator(t, r, "main", Request{Worktrees: true})
	got, err := a.Next(g.File("adr/0005-ferry.md").Root())
	if got != 8 || err != nil || len(a.Warnings()) > 0 {
		t.Errorf("got %d, %v and the warnings %q, want 8", got, err, a.Warnings())
	}
}

func TestABrokenBranchIsNamedAndSkipped(t *testing.T) {
	r := gittest.New(t)
	r.Diverge(record(1, "harbour"), record(2, "ferry"), record(3, "tides"))
	removeObject(t, r, r.Git("rev-parse", "feature^{tree}"))

	a, g := allocator(t, r, "main", Request{})
	got, err := a.Next(g.File("adr/0002-ferry.md").Root())
	if got != 3 || err != nil || !strings.Contains(fmt.Sprint(a.Warnings()), "the numbers on feature were not counted") {
		t.Errorf("got %d, %v and the warnings %q", got, err, a.Warnings())
	}
}

func TestACallersClaimsKeepRecordsApartAndStacksTogether(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start", record(1, "harbour"))
	for _, slug := range []string{"fog", "tides", "ice"} {
		r.Git("switch", "-q", "-c", slug, "main")
		r.Commit(slug, record(2, slug))
	}
	var claims []Claim
	var got []int
	for _, slug := range []string{"fog", "tides", "fog", "ice"} {
		a, g := allocator(t, r, slug, Request{Claims: claims})
		numbers, err := a.Assign([]specgraph.Ref{g.File("adr/0002-" + slug + ".md").Root()})
		if err != nil {
			t.Fatal(err)
		}
		got, claims = append(got, numbers...), append(claims, a.Assigned()...)
	}
	if want := []int{3, 4, 3, 5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAChosenNumberIsNotGivenOutAgain(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Fog", record(1, "fog"))
	r.Commit("Tides", record(2, "tides"))

	a, g := allocator(t, r, "main", Request{Overrides: []Override{{"0002-tides", 3}}})
	if got, err := a.Assign(Entries(g.Files()...)); !slices.Equal(got, []int{4, 3}) || err != nil {
		t.Errorf("got %v, %v, want [4 3]", got, err)
	}
	a, g = allocator(t, r, "main", Request{Overrides: []Override{{"0001-fog", 3}, {"0002-tides", 3}}})
	if _, err := a.Assign(Entries(g.Files()...)); !strings.Contains(fmt.Sprint(err), "3 is taken by adr/0001-fog") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start", record(1, "harbour"))
	r.Git("switch", "-q", "-c", "fog")
	shared := r.Commit("Fog", record(2, "fog"))
	r.Commit("Reword", gittest.Files{"adr/0002-fog.md": "# 2. fog\n\nStay in port.\n"})
	r.Git("switch", "-q", "-c", "stacked", shared)
	r.Commit("Reword", gittest.Files{"adr/0002-fog.md": "# 2. fog\n\nSound the horn.\n"})

	// The commit that the two share shows that the number which fog took is the stack's too.
	assign := func() string {
		first, g := allocator(t, r, "fog", Request{})
		if _, err := first.Assign([]specgraph.Ref{g.File("adr/0002-fog.md").Root()}); err != nil {
			t.Fatal(err)
		}
		a, g := allocator(t, r, "stacked", Request{Claims: first.Assigned()})
		got, err := a.Assign([]specgraph.Ref{g.File("adr/0002-fog.md").Root()})
		return fmt.Sprint(got, err, a.Warnings())
	}
	if got := assign(); got != "[3] <nil> []" {
		t.Errorf("got %s, want 3", got)
	}
	removeObject(t, r, r.Git("rev-parse", shared+":adr"))
	if got := assign(); !strings.HasPrefix(got, "[4] <nil> [adr/0002-fog is taken for another record than the one on ") {
		t.Errorf("got %s, want 4 and a warning", got)
	}
	removeObject(t, r, r.Git("rev-parse", "fog:adr/0002-fog.md"))
	a, g := allocator(t, r, "main", Request{})
	if _, err := a.Next(g.File("adr/0001-harbour.md").Root()); err != nil || !strings.Contains(fmt.Sprint(a.Warnings()), "the numbers in adr/0002-fog.md were not counted") {
		t.Errorf("got %v and the warnings %q", err, a.Warnings())
	}
}
