package format

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	aherr "ah/errors"
	"ah/internal/infra/program"
	"ah/specgraph"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	// GitHub rejects a run with more results, and shows no more places of one.
	maxResults = 25000
	maxRelated = 100
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version"`
			Rules   []sarifRule `json:"rules,omitempty"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	ColumnKind  string            `json:"columnKind"`
	// GitHub's upload action demands Results even if the tool could not run. The
	// invocation then tells the empty list from a pass.
	Results    []sarifResult  `json:"results"`
	Properties map[string]any `json:"properties"`
}

type sarifRule struct {
	ID    string    `json:"id"`
	Short sarifText `json:"shortDescription"`
	Full  sarifText `json:"fullDescription"`
	Help  sarifText `json:"help"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	ExitCode      int                 `json:"exitCode"`
	ExitReason    string              `json:"exitCodeDescription,omitempty"`
	Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	RuleIndex    int               `json:"ruleIndex"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Related      []sarifLocation   `json:"relatedLocations,omitempty"`
	Fingerprints map[string]string `json:"partialFingerprints"`
}

type sarifLocation struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
	Message sarifText `json:"message,omitzero"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn,omitempty"`
	EndColumn   int `json:"endColumn,omitempty"`
}

type sarifText struct {
	Text string `json:"text"`
}

// SARIF renders the report as a SARIF 2.1.0 log of one run.
func SARIF(r *Report, opts Options) ([]byte, error) {
	run := sarifRun{
		ColumnKind: "unicodeCodePoints",
		Properties: map[string]any{"verdict": r.verdict, "summary": r.summary, "remediation": append([]aherr.Step{}, r.steps...)},
	}
	run.Tool.Driver.Name, run.Tool.Driver.Version = "ah", opts.Version
	call := sarifInvocation{Successful: !r.couldNotRun, ExitCode: r.exit}
	notify := func(level string, texts ...string) {
		for _, text := range texts {
			call.Notifications = append(call.Notifications, sarifNotification{level, message(text)})
		}
	}
	notify("warning", r.warnings...)
	notify("note", r.notes...)
	items := slices.Clone(r.items)
	// A viewer shows no more than the results, so the first one tells the whole story.
	if i := slices.IndexFunc(items, func(it item) bool { return it.level == levelError }); i >= 0 && r.merge != nil {
		items[i].opening = r.opening()
	}
	slices.SortStableFunc(items, func(a, b item) int { return int(a.level - b.level) })
	if !opts.All && len(items) > maxResults {
		notify("warning", fmt.Sprintf("%d more results are left out; --all keeps them.", len(items)-maxResults))
		items = items[:maxResults]
	}
	run.Results, run.Tool.Driver.Rules = results(items)
	if r.couldNotRun {
		call.ExitReason = plain(r.summary)
		notify("error", r.summary)
	}
	run.Invocations = []sarifInvocation{call}

	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetIndent("", "  ")
	err := enc.Encode(sarifLog{sarifSchema, "2.1.0", []sarifRun{run}})
	return b.Bytes(), err
}

func results(items []item) ([]sarifResult, []sarifRule) {
	var rules []sarifRule
	out, repeats := make([]sarifResult, 0, len(items)), map[string]int{}
	for _, it := range items {
		index := slices.IndexFunc(rules, func(rule sarifRule) bool { return rule.ID == it.rule })
		if index < 0 {
			index = len(rules)
			about, help := describeRule(it.rule)
			rules = append(rules, sarifRule{it.rule, sarifText{about}, sarifText{about}, sarifText{program.Prose(help)}})
		}
		// No line number or wording goes in, so that an alert outlives edits around it.
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", it.rule, it.at.Path, it.identity))
		hash := fmt.Sprintf("%x", sum[:12])
		repeats[hash]++
		hash = fmt.Sprintf("%s:%d", hash, repeats[hash])
		result := sarifResult{
			RuleID: it.rule, RuleIndex: index,
			Level:     [...]string{levelError: "error", levelWarning: "warning", levelNotice: "note"}[it.level],
			Message:   message(slices.Concat(it.opening, []string{it.standalone()}, it.details)...),
			Locations: []sarifLocation{location(it.at)},
			// GitHub's upload action adds primaryLocationLineHash, and warns of any value but its own.
			Fingerprints: map[string]string{"ah/v1": hash},
		}
		for i, note := range first(it.related, maxRelated) {
			related := location(note.Location)
			related.ID, related.Message = i+1, message(note.Message)
			result.Related = append(result.Related, related)
		}
		out = append(out, result)
	}
	return out, rules
}

// location always has a file and a line, as GitHub demands.
func location(at specgraph.Location) (l sarifLocation) {
	if at.Path == "" {
		at.Path = "."
	}
	// A colon in the first segment would read as a scheme.
	l.Physical.Artifact.URI = strings.ReplaceAll((&url.URL{Path: at.Path}).EscapedPath(), ":", "%3A")
	l.Physical.Region = sarifRegion{StartLine: max(at.Line, 1), StartColumn: at.Column}
	if at.Column > 0 && at.Mark.End > at.Mark.Start {
		l.Physical.Region.EndColumn = at.Column + utf8.RuneCountInString(at.Mark.In(at.Source))
	}
	return l
}

var (
	escapeBraces   = strings.NewReplacer("{", "{{", "}", "}}").Replace
	escapeBrackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace
)

// message keeps text from being read as a placeholder or a link (sections 3.11.5
// and 3.11.6 of the standard).
func message(lines ...string) sarifText {
	safe := make([]string, len(lines))
	for i, line := range lines {
		safe[i] = plain(line)
	}
	text := escapeBraces(strings.Join(safe, "\n"))
	if strings.Contains(text, "](") {
		text = escapeBrackets(text)
	}
	return sarifText{text}
}
