package merge

import (
	"slices"
	"strings"
	"testing"

	"ah/merge/approval"
	"ah/merge/overlap"
	"ah/specgraph"
	"ah/specgraph/layout"
)

const loanPath = "specs/loan.md"

// loanMerge returns a merge of one spec. Each argument lists a version's rows as
// "id=expr", with commas between them.
func loanMerge(t *testing.T, base, ours, theirs, result string) Input {
	t.Helper()
	reader, err := layout.ForFile(layout.Options{}, loanPath)
	if err != nil {
		t.Fatal(err)
	}
	graph := func(rows string) *specgraph.Graph {
		var text strings.Builder
		text.WriteString("---\nid: loan\nkind: intent\nstatement: THE loan SHALL be fair.\n---\n\n## Constraints\n\n| id | kind | expr | traces_to |\n|---|---|---|---|\n")
		for row := range strings.SplitSeq(rows, ",") {
			text.WriteString("| " + strings.Replace(row, "=", " | invariant | ", 1) + " | [[loan]] |\n")
		}
		return specgraph.New([]*specgraph.File{specgraph.NewFile(reader.Read(loanPath, text.String()), rows)})
	}
	return Input{
		Base: graph(base), Tips: [2]Tip{{Graph: graph(ours), Name: "main"}, {Graph: graph(theirs), Name: "feature"}},
		Result: graph(result), Reader: reader, KeeperIsDefault: true,
	}
}

// renameAndCite is a merge in which main renames a row that the branch begins to cite.
func renameAndCite(t *testing.T) Input {
	t.Helper()
	return loanMerge(t, "term=21 days", "period=21 days", "term=21 days,fine=after [[loan.term]]", "period=21 days,fine=after [[loan.term]]")
}

func unrepaired(in Input) *result { return resultOf(compare(in), in.Result, nil, nil) }

func TestCompareFindsRenamesAndRadii(t *testing.T) {
	sides := compare(renameAndCite(t))
	if got := sides.renames(nil); len(got) != 1 || got[0].From != "loan.term" || got[0].To != "loan.period" {
		t.Errorf("the renames are %+v", got)
	}
	if got := sides.radii().Theirs; !slices.Equal(got.Touched, []string{"loan.fine"}) || !slices.Contains(got.Radius, "loan.term") {
		t.Errorf("theirs reaches %+v", got)
	}
}

func TestFindCollisionsExcusesOnlyWhatIsAllowed(t *testing.T) {
	in := loanMerge(t, "term=1", "term=1,fine=2,cap=3", "term=1,fine=2,cap=4", "term=1")
	if got := findCollisions(compare(in), in); len(got.found) != 2 || got.waived != nil {
		t.Errorf("by default: %+v", got)
	}
	in.Settings.AllowIdentical = true
	if got := findCollisions(compare(in), in); len(got.found) != 1 || got.found[0].ID != "loan.cap" || len(got.waived) != 1 {
		t.Errorf("with equal definitions allowed: %+v", got)
	}
}

func TestCombineTextSettlesOnlyDifferentRows(t *testing.T) {
	conflicts := []TextConflict{{Path: loanPath, Textual: true}}
	in := loanMerge(t, "term=1", "term=1,fine=2", "term=1,cap=3", "term=1")
	if got := combineText(compare(in), in.Result, conflicts); len(got.conflicts) > 0 || len(got.graph.Lookup("loan.fine")) != 1 || len(got.graph.Lookup("loan.cap")) != 1 {
		t.Errorf("two new rows left %+v in\n%s", got.conflicts, got.graph.File(loanPath).Doc().Text)
	}
	in = loanMerge(t, "term=1", "term=2", "term=3", "term=1")
	if got := combineText(compare(in), in.Result, conflicts); !got.conflicts.has(loanPath) || len(got.repairs) > 0 {
		t.Errorf("two edits of one cell gave %+v", got)
	}
}

func TestRepairReplaysARename(t *testing.T) {
	in := renameAndCite(t)
	fixed := repair(compare(in), combined{graph: in.Result}, nil)
	if text := fixed.graph.File(loanPath).Doc().Text; fixed.obstacle != nil || len(fixed.repairs) != 1 || !strings.Contains(text, "[[loan.period]]") {
		t.Errorf("got %v, %+v and\n%s", fixed.obstacle, fixed.repairs, text)
	}
}

func TestReviewFindsALostChange(t *testing.T) {
	r := unrepaired(loanMerge(t, "term=1", "term=1", "term=2", "term=1"))
	if got := review(r, Settings{}, true); len(got.needed) != 1 || len(got.overlaps) != 1 || got.overlaps[0].Why != Lost || got.overlaps[0].Kind != overlap.Direct {
		t.Errorf("got %+v", got)
	}
	if got := review(r, Settings{}, false); len(got.needed) > 0 {
		t.Errorf("without looking for lost changes: %+v", got)
	}
}

func TestVerifyTellsOldFaultsFromNew(t *testing.T) {
	const old, added = "term=[[loan.gone]]", "term=[[loan.gone]],fine=[[loan.missing]]"
	in := loanMerge(t, old, old, added, added)
	in.Settings.WarnInherited = true
	got := verify(repaired{result: unrepaired(in)}, in)
	if f := got.findings; len(f) != 2 || !f[0].Inherited || f[0].Severity != specgraph.Warning || f[1].Inherited || f[1].Severity != specgraph.Error {
		t.Errorf("got %+v", f)
	}
	if !slices.Equal(got.waived, []string{"inherited_errors"}) {
		t.Errorf("waived %v", got.waived)
	}
}

func TestAnApprovalLeadsFromReviewToApply(t *testing.T) {
	r := &Report{Reviews: []Review{{Digest: "abc"}}}
	if r.decide(); r.Verdict != NeedsReview {
		t.Errorf("without an approval, the verdict is %s", r.Verdict)
	}
	r.addApprovals(func(Review) Decision { return Decision{By: "Reviewer <reviewer@example.com>", Unlanded: "record"} })
	if r.decide(); r.Verdict != NeedsApply || len(r.Repairs) != 1 || r.Repairs[0].Path != approval.Path("abc") {
		t.Errorf("with one, the verdict is %s, with %+v", r.Verdict, r.Repairs)
	}
}
