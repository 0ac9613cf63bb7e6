package format

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"testing"

	aherr "ah/errors"
	"ah/internal/testutil/gittest"
)

// A scan is what GitHub's code scanning reads of a run.
type scan struct {
	Tool struct {
		Driver struct {
			Name  string
			Rules []struct {
				ID                                      string
				ShortDescription, FullDescription, Help struct{ Text string }
			}
		}
	}
	Invocations []struct {
		ExecutionSuccessful bool
		ExitCodeDescription string
	}
	Results []struct {
		RuleID, Level string
		RuleIndex     int
		Message       struct{ Text string }
		Locations     []struct {
			PhysicalLocation struct {
				ArtifactLocation struct{ URI string }
				Region           struct{ StartLine int }
			}
		}
		PartialFingerprints map[string]string
	}
}

func scanOf(t *testing.T, r *Report) scan {
	t.Helper()
	var log struct {
		Version string
		Runs    []scan
	}
	if err := json.Unmarshal([]byte(render(t, SARIF, r)), &log); err != nil || log.Version != "2.1.0" || len(log.Runs) != 1 {
		t.Fatalf("version %q, %d runs, error %v", log.Version, len(log.Runs), err)
	}
	return log.Runs[0]
}

func TestSARIFHasWhatCodeScanningNeeds(t *testing.T) {
	run := scanOf(t, overlapping(t, 3, hostilePath(), hostileBranch, hostile))
	if run.Tool.Driver.Name != "ah" || !run.Invocations[0].ExecutionSuccessful || len(run.Results) != 3 {
		t.Fatalf("the run is %+v", run)
	}
	for _, result := range run.Results {
		rule, at := run.Tool.Driver.Rules[result.RuleIndex], result.Locations[0].PhysicalLocation
		if rule.ID != result.RuleID || slices.Contains([]string{rule.ShortDescription.Text, rule.FullDescription.Text, rule.Help.Text, result.Message.Text}, "") {
			t.Errorf("%+v has the rule %+v", result, rule)
		}
		if hash, ok := result.PartialFingerprints["primaryLocationLineHash"]; ok {
			t.Errorf("the upload would warn that %s is not the hash of the line", hash)
		}
		if uri, err := url.Parse(at.ArtifactLocation.URI); err != nil || uri.Path != hostilePath() || at.Region.StartLine < 1 || result.Level != "error" {
			t.Errorf("%+v is not an error on a line of %q: %v", result, hostilePath(), err)
		}
	}
}

func TestSARIFMessageIsNeitherPlaceholderNorLink(t *testing.T) {
	for text, want := range map[string]string{"[[a.b]] {0}": "[[a.b]] {{0}}", `\[a](1)`: `\\\[a\](1)`, "a\x1b": `a\x1b`} {
		if got := message(text).Text; got != want {
			t.Errorf("%q becomes %q, want %q", text, got, want)
		}
	}
}

// Alerts are stored under these values, so a change would reopen every one.
func TestFingerprintsOutliveMovedLines(t *testing.T) {
	want := []string{"5943c1cf34419216d9348471:1", "3afdffc2a6319a32a696ba54:1"}
	var lines []int
	for _, prose := range []string{"", "Two more\nlines.\n\n"} {
		spec := func(stock, card string) gittest.Files {
			return gittest.Files{"specs/loan.md": strings.Replace(loanSpec(stock, card, 1), "## Constraints", prose+"## Constraints", 1)}
		}
		run := scanOf(t, checked(t, "topic", spec("a", "b"), spec("c", "b"), spec("a", "d")))
		var got []string
		for _, result := range run.Results {
			got = append(got, result.PartialFingerprints["ah/v1"])
		}
		if !slices.Equal(got, want) {
			t.Fatalf("the fingerprints are %q, want %q", got, want)
		}
		lines = append(lines, run.Results[0].Locations[0].PhysicalLocation.Region.StartLine)
	}
	if lines[0] == lines[1] {
		t.Errorf("the line did not move from %d", lines[0])
	}
}

func TestSARIFOfAFailedRunUploadsAndIsNotAPass(t *testing.T) {
	run := scanOf(t, Failure(aherr.New(aherr.Usage, "no such revision")))
	if run.Results == nil {
		t.Error("the upload would reject a run without a results array")
	}
	if call := run.Invocations[0]; call.ExecutionSuccessful || call.ExitCodeDescription != "no such revision" {
		t.Errorf("the run does not say that it failed, and why: %+v", call)
	}
}
