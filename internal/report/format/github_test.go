package format

import (
	"net/url"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"ah/internal/report"
	"ah/specgraph"
)

func TestAnnotationsKeepTextAsText(t *testing.T) {
	command := regexp.MustCompile(`^::(?:error|notice) (?:file=([^:,]+),line=\d+,col=\d+,)?title=[^:,]+::(.+)\n$`)
	lines := 0
	for line := range strings.Lines(render(t, GitHub, overlapping(t, 3, hostilePath(), hostileBranch, hostile))) {
		lines++
		parts := command.FindStringSubmatch(line)
		if parts == nil || strings.ContainsFunc(parts[2], unicode.IsControl) {
			t.Fatalf("%q is not one command", line)
		}
		if path, _ := url.PathUnescape(parts[1]); lines > 1 && path != report.Escape(hostilePath()) {
			t.Errorf("the file is %q", path)
		}
		message, _ := url.PathUnescape(parts[2])
		contains(t, message, hostileBranch)
	}
	if lines != 5 {
		t.Errorf("%d annotations, want the verdict, three overlaps and the change", lines)
	}
}

func TestManyOverlapsDoNotCrowdOutARepair(t *testing.T) {
	r := &Report{}
	for range 300 {
		r.items = append(r.items, item{rule: ruleOverlap, title: "direct"})
	}
	r.items = append(r.items, item{rule: ruleRepair, title: "replay", at: specgraph.Location{Path: "a.md", Line: 7}})
	text := render(t, GitHub, r)
	if got := strings.Count(text, "::error "); got != annotationsPerLevel {
		t.Errorf("%d errors, want %d", got, annotationsPerLevel)
	}
	contains(t, text, "::error file=a.md,line=7,", "291 more are not annotated")
	if all, _ := GitHub(r, Options{All: true}); strings.Count(string(all), "::error ") != 301 {
		t.Errorf("--all leaves some out:\n%s", all)
	}
}
