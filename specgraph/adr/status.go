package adr

import (
	"slices"
	"strings"
	"unicode"

	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// markup is what may stand around a label or a status.
const markup = " \t*_`>|:-\"'"

// statuses returns each line in which a record gives its status.
func statuses(md *markdown.Doc) []string {
	var found []string
	if k := md.Key("status"); k != nil {
		found = append(found, k.Span.In(md.Text))
	}
	for i, h := range md.Headings {
		title := strings.Trim(h.Title.In(md.Text), markup)
		if !prose.HasPrefixFold(title, "status") {
			continue
		}
		found = append(found, title[len("status"):])
		end := len(md.Lines)
		if i+1 < len(md.Headings) {
			end = md.Headings[i+1].Line
		}
		for _, line := range md.Lines[min(h.Line+1, end):end] {
			if prose.IsShown(line) {
				found = append(found, line.Content.In(md.Text))
			}
		}
		break
	}
	for _, line := range header(md) {
		if text := strings.TrimLeft(line.Content.In(md.Text), markup); prose.IsShown(line) && prose.HasPrefixFold(text, "status") {
			found = append(found, text[len("status"):])
		}
	}
	return found
}

// header returns the lines before the first section.
func header(md *markdown.Doc) []markdown.Line {
	if len(md.Headings) > 1 {
		return md.Lines[:md.Headings[1].Line]
	}
	return md.Lines
}

// isRetired is false for a record that is superseded only in part.
func isRetired(md *markdown.Doc) bool {
	for _, name := range []string{"superseded_by", "superseded-by"} {
		if k := md.Key(name); k != nil && strings.ContainsAny(k.Span.In(md.Text), "123456789") {
			return true
		}
	}
	return slices.ContainsFunc(statuses(md), func(status string) bool {
		if _, struck, ok := strings.Cut(status, "~~"); ok && !strings.ContainsFunc(strings.TrimSuffix(status, struck), unicode.IsLetter) {
			_, status, _ = strings.Cut(struck, "~~")
		}
		start := prose.Skip(status, 0, func(c byte) bool { return !prose.IsLetter(c) })
		end := prose.Skip(status, start, prose.IsLetter)
		if !prose.IsOneOf(status[start:end], "superseded", "superceded", "deprecated", "obsolete", "retired", "withdrawn") {
			return false
		}
		rest := strings.TrimLeft(status[end:], markup+"(")
		partly := prose.HasPrefixFold(rest, "part") || saysPartly(withoutLinks().ReplaceAllString(status[end:], ""))
		isEmptyField := prose.HasPrefixFold(rest, "by") && !strings.ContainsAny(rest, "123456789[")
		return !partly && (!isEmptyField || !strings.Contains(status[end:], ":"))
	})
}
