package merge_test

import (
	"strings"
	"testing"

	"ah/merge"
	"ah/rename"
	"ah/specgraph"
)

func TestWhatIsInherited(t *testing.T) {
	dangling := twoSpecs.with("specs/fine.md", "cents", "cents after [[loan.gone]]")
	moved := tree{
		"specs/lending.md": strings.ReplaceAll(dangling["specs/loan.md"], "loan", "lending"),
		"specs/fine.md":    strings.ReplaceAll(dangling["specs/fine.md"], "loan", "lending"),
	}
	const markers = "\n<<<<<<< a\nOne.\n=======\nTwo.\n>>>>>>> b\n"
	marked := twoSpecs.plus("specs/fine.md", twoSpecs["specs/fine.md"]+markers)
	for name, c := range map[string]struct {
		base, theirs tree
		want         merge.Verdict
	}{
		"a dangling link into a spec that is renamed": {dangling, moved, merge.Merged},
		"a link that dangles in another way":          {dangling, moved.with("specs/fine.md", "gone", "lost"), merge.Failed},
		"conflict markers in a file left alone":       {marked, marked.with("specs/loan.md", "21", "28"), merge.Merged},
		"more conflict markers in that file":          {marked, marked.plus("specs/fine.md", marked["specs/fine.md"]+markers), merge.Failed},
	} {
		in := inputOf(c.base, c.base, c.theirs)
		in.Settings.WarnInherited = true
		if report := merge.Check(in); report.Verdict != c.want {
			t.Errorf("%s: the verdict is %s, with %+v", name, report.Verdict, report.Findings)
		}
	}
}

func TestAMentionOfARemovedRowWarnsThoughItsNameLivesOn(t *testing.T) {
	base := twoSpecs.with("specs/loan.md", "| term ", "| limit | invariant | 5 books | [[loan]] |\n| term ")
	in := inputOf(base, twoSpecs.with("specs/loan.md", "term", "limit"), base.plus("specs/fine.md", base["specs/fine.md"]+"\nSee [[loan.limit]].\n"))
	in.Tips[0].Hints = []rename.Hint{{From: "loan.term", To: "loan.limit"}}
	if found := merge.Check(in).Findings; len(found) != 1 || found[0].Severity != specgraph.Warning || found[0].Target != "loan.limit" {
		t.Errorf("the findings are %+v", found)
	}
}

func TestAnUnknownReviewLevelIsTheStrictest(t *testing.T) {
	in := inputOf(twoSpecs, twoSpecs.with("specs/loan.md", "21", "28"), twoSpecs.with("specs/fine.md", "cents", "cents after [[loan.term]]"))
	in.Settings.Weakest = "any"
	if report := merge.Check(in); report.Verdict != merge.NeedsReview {
		t.Errorf("the verdict is %s", report.Verdict)
	}
}
