package format

import (
	"bytes"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	gmhtml "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"ah/internal/testutil/gittest"
)

// asGitHub renders Markdown with GitHub's extensions, and lets raw HTML through.
func asGitHub(source string) string {
	var b bytes.Buffer
	_ = goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(gmhtml.WithUnsafe())).Convert([]byte(source), &b)
	return b.String()
}

var (
	tagPattern  = regexp.MustCompile(`</?(\w+)[^>]*>`)
	codePattern = regexp.MustCompile(`(?s)<code.*?</code>`)
)

func TestProseAndCodeRenderAsThemselves(t *testing.T) {
	pieces := append(strings.Split("\\`*_[]<>&|~$#!-+=.():@1a ", ""), "www.example.com", "https://example.com", "a@example.com", "&amp;", "<b>", "__", "a_b", "1. ")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.TrimSpace(strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "") + "z")
		for source, want := range map[string]string{prose(text): "<p>%s</p>\n", "x " + code(text): "<p>x <code>%s</code></p>\n"} {
			got := strings.ReplaceAll(asGitHub(source), wordJoiner, "")
			if want = fmt.Sprintf(want, html.EscapeString(text)); got != want {
				t.Fatalf("%q renders as %q, want %q", source, got, want)
			}
		}
	})
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	page := asGitHub(render(t, Markdown, overlapping(t, 3, hostilePath(), hostileBranch, hostile)))
	for _, tag := range tagPattern.FindAllStringSubmatch(page, -1) {
		if !slices.Contains([]string{"h2", "h3", "p", "ul", "li", "strong", "pre", "code", "sub"}, tag[1]) {
			t.Errorf("the user's text made the element %s", tag[0])
		}
	}
	if live := regexp.MustCompile(`@\w|#\d`).FindString(codePattern.ReplaceAllString(page, "")); live != "" {
		t.Errorf("GitHub would link %q", live)
	}
	contains(t, html.UnescapeString(page), "<code>"+hostileBranch+"</code>", "+| card | invariant | "+plain(hostile)+" | [[loan]] |\n</code>", "ah merge approve")
}

func TestMarkdownFitsInAComment(t *testing.T) {
	specs := func(stock, card string) gittest.Files {
		files := gittest.Files{}
		for i := range 60 {
			files[fmt.Sprintf("specs/loan%d.md", i)] = strings.ReplaceAll(loanSpec(stock, card, 4), "loan", fmt.Sprint("loan", i))
		}
		return files
	}
	long := strings.Repeat("é ", 1500)
	source := render(t, Markdown, checked(t, "topic", specs(long, long), specs("a"+long, long), specs(long, "b"+long)))
	if len(source) > maxMarkdown {
		t.Errorf("it has %d bytes", len(source))
	}
	if edges := strings.Count(source, " --> "); edges == 0 || edges > 500 {
		t.Errorf("the picture has %d edges", edges)
	}
	contains(t, asGitHub(source), "<h3>Overlaps (300)</h3>", "more, which <code>--json</code> lists", "shows 8 of the 300", "ah merge approve topic")
}
