package adr

import (
	"regexp"
	"slices"
	"strings"
	"sync"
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
			if isShown(line) {
				found = append(found, line.Content.In(md.Text))
			}
		}
		break
	}
	for _, line := range header(md) {
		if text := strings.TrimLeft(line.Content.In(md.Text), markup); isShown(line) && prose.HasPrefixFold(text, "status") {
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

func isShown(line markdown.Line) bool {
	return line.Kind == markdown.Prose || line.Kind == markdown.Item || line.Kind == markdown.Quote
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
		rest := strings.TrimLeft(status[end:], markup+"(")
		partly := prose.HasPrefixFold(rest, "part") || saysPartly(withoutLinks().ReplaceAllString(status[end:], ""))
		isEmptyField := prose.HasPrefixFold(rest, "by") && !strings.ContainsAny(rest, "123456789[")
		return prose.IsOneOf(status[start:end], "superseded", "superceded", "deprecated", "obsolete", "retired", "withdrawn") &&
			!partly && (!isEmptyField || !strings.Contains(status[end:], ":"))
	})
}

// maxStub is the size of the longest redirect, in bytes.
const maxStub = 600

// isRedirect reports whether a file only says where a record went.
func isRedirect(md *markdown.Doc) bool {
	if md.Key("redirect_to") != nil || md.Key("redirect") != nil {
		return true
	}
	if len(md.Text) > maxStub || len(md.Headings) > 1 {
		return false
	}
	return saysMoved().MatchString(md.Text) && saysWhere().MatchString(md.Text)
}

// A stub says that it moved itself, which "we moved to vans" and "removed" do not.
var (
	saysMoved = sync.OnceValue(func() *regexp.Regexp {
		const (
			subject = `^|[^\w\s]|\b(this|it|adr|record|decision|document|page|file|status|has|was|is|been|now|\d+)`
			verb    = `(moved|renumbered|renamed|redirect(s|ed|ing)?)\b`
		)
		return regexp.MustCompile(`(?im)http-equiv|(` + subject + `)[\s_]*` + verb + `([\s*_]*([^\w\s]|$)|\s+(to|as|from|here|into|permanently)\b)`)
	})
	saysWhere = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\]\(|\.md|to adr|url=`) })
)
