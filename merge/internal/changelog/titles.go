package changelog

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// A style is how a changelog heads its sections.
type style struct {
	level int
	// unreleased is the title of what is not yet released, if its words do not say so.
	unreleased string
}

var (
	// upcomingPattern fits the words of a title such as "Next version" or "2.1.0 (in development)".
	upcomingPattern = sync.OnceValue(func() *regexp.Regexp {
		const filler = `(?:v?\d+|x|v|the|in|for|changelog|changes|version|release|branch|minor|major|patch)`
		const upcoming = `(?:v?next|upcoming|pending|main|master|trunk|head|develop|development|dev|snapshot|tbd|tba|wip|not (?:yet )?released|to be released|unpublished)`
		return regexp.MustCompile(`^(?:` + filler + ` )*` + upcoming + `(?: ` + filler + `)*$`)
	})
	versionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d\.\d|\d{4}-\d\d-\d\d`) })
	// prereleasePattern fits a release such as "2.0.0-next.1" or "1.0.0-dev - 2026-01-05".
	prereleasePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d[-.]\pL+\.?\d|\d{4}[-/]\d\d[-/]\d\d`) })
	linkTargetPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\]\([^)]*\)`) })
)

var otherNames = []string{"changes", "history", "news", "releases", "release notes", "releasenotes", "change log"}

// IsChangelog reports whether a document is a CHANGELOG.md, or a page that has another
// of the usual names and lists releases.
func IsChangelog(doc *specgraph.Document) bool {
	name := strings.Join(wordsOf(strings.TrimSuffix(path.Base(doc.Path), path.Ext(doc.Path))), " ")
	return doc.Changelog || specgraph.IsPage(doc.Path) && slices.Contains(otherNames, name) && findHeading(markdown.Parse(doc.Text), isRelease) != nil
}

// saysUnreleased takes "[Unreleased]" and "1.3.0 (unreleased)", but not the
// numbered entry "#114 (unreleased)".
func saysUnreleased(title string) bool {
	return !strings.HasPrefix(title, "#") && slices.Contains(wordsOf(title), "unreleased")
}

// saysUpcoming takes the other usual titles, which mean the same only in a changelog.
func saysUpcoming(title string) bool {
	title = linkTargetPattern().ReplaceAllString(title, "]")
	return !strings.HasPrefix(title, "#") && !prereleasePattern().MatchString(title) &&
		upcomingPattern().MatchString(strings.Join(wordsOf(title), " "))
}

func isRelease(title string) bool {
	return !strings.HasPrefix(title, "#") && versionPattern().MatchString(title) && !saysUnreleased(title) && !saysUpcoming(title)
}

// styleOf finds the style of a changelog in the first of its versions that shows it.
func styleOf(versions ...*markdown.Doc) style {
	s := style{level: 2}
	hasReleases := false
	for _, md := range slices.Backward(versions) {
		if h := findHeading(md, isRelease); h != nil {
			s.level, hasReleases = h.Level, true
		}
	}
	for _, md := range versions {
		if h := findHeading(md, saysUnreleased); h != nil {
			return style{level: h.Level}
		}
		for _, h := range md.Headings {
			if title := h.Title.In(md.Text); hasReleases && h.Level == s.level && saysUpcoming(title) {
				return style{s.level, title}
			}
		}
	}
	return s
}

func findHeading(md *markdown.Doc, fits func(title string) bool) *markdown.Heading {
	if i := slices.IndexFunc(md.Headings, func(h markdown.Heading) bool { return fits(h.Title.In(md.Text)) }); i >= 0 {
		return &md.Headings[i]
	}
	return nil
}

func (s style) isUnreleased(title string) bool {
	return saysUnreleased(title) || s.unreleased != "" && (title == s.unreleased || saysUpcoming(title))
}

// releasedTitle returns the title, in any words, of the ancestor's section whose
// bullets a side moved into a new release.
func releasedTitle(base, releaser *file) string {
	shipped := bulletsOf(slices.DeleteFunc(releaser.releasesSince(base), func(s *section) bool { return !isRelease(s.title) })...)
	for _, s := range base.sections {
		bullets := bulletsOf(s)
		if !strings.ContainsAny(s.title, "0123456789") && 2*len(without(bullets, shipped)) < len(bullets) {
			return s.title
		}
	}
	return ""
}
