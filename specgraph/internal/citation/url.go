package citation

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/internal/prose"
)

// urlBefore returns the part of a URL that stands before the candidate, from its "://", or "".
func (at spot) urlBefore() string {
	token := prose.Token(at.before, `[]"'<>`)
	if i := strings.LastIndex(token, "://"); i >= 0 {
		return token[i:]
	}
	return ""
}

func (at spot) isInHostName() bool {
	url := at.urlBefore()
	return url != "" && !strings.Contains(url[len("://"):], "/")
}

var pinnedURL = sync.OnceValue(func() *regexp.Regexp {
	const (
		view     = `(/(blob|tree|raw|blame|commit|src)|://raw\.githubusercontent\.com/[^/]+/[^/]+)`
		revision = `([0-9a-f]{7,64}|(\w+-)?v?\d+(\.\d+)+([-+][\w.]+)?|v\d+|(refs/)?tags?/[^/]+)`
	)
	return regexp.MustCompile(view + "/" + revision + "/")
})

// isPinned reports whether a URL names a file at one commit or tag, which no later move changes.
func isPinned(url string) bool { return strings.Contains(url, "://") && pinnedURL().MatchString(url) }

// asLabel judges a candidate by the link that it is the text of, if any.
// Where only the graph can tell whether the link leads to the entry, it returns
// the destination too.
func (s *surroundings) asLabel(at spot, end int) (_ class, dest string) {
	dest, ok := s.destination(at, end)
	if !ok {
		dest, ok = s.markupDestination(at)
	}
	isURL, numberEnd := strings.Contains(dest, "://"), endOfNumber(dest, at.digits)
	switch {
	case !ok, at.Form == Folder && (at.isInPath() || at.Own):
		return sure, ""
	case isPinned(dest):
		return unrelated, ""
	case at.InFile:
		return sure, dest
	case numberEnd >= 0:
		isNamed := prose.SlugEnd(dest, numberEnd) > numberEnd
		isPublished := prose.Extension(dest[prose.SlugEnd(dest, numberEnd):]) == ".html" // no entry has that name
		if isURL && (!isNamed || isPublished) || !isURL && s.leadsElsewhere(dest[:numberEnd]) {
			return doubtful, dest
		}
		return sure, dest
	case isURL:
		return unrelated, ""
	}
	return doubtful, ""
}

// numberInDestination returns the offset of the last digit of a label's number in its link's destination.
func (s *surroundings) numberInDestination(c Candidate, dest string) (int, bool) {
	end := endOfNumber(dest, c.Digits.In(s.text))
	if c.InFile || end < 0 {
		return 0, false
	}
	if after := strings.Index(s.text[c.Start:], dest); after >= 0 {
		return c.Start + after + end - 1, true
	}
	before := strings.LastIndex(s.text[:c.Start], dest)
	return before + end - 1, before >= 0
}

// endOfNumber returns where a number ends in a text, however it is padded, or -1. Of
// several it takes the first that a slug follows, or else the last.
func endOfNumber(text, digits string) int {
	last := -1
	for start, end := range prose.Digits(text) {
		isNamed := last >= 0 && prose.SlugEnd(text, last) > last
		if prose.Number(text[start:end]) == prose.Number(digits) && !isNamed {
			last = end
		}
	}
	return last
}

// A markupLink fits the text before and after the label of a link. One of the two has
// a group for the destination.
type markupLink struct {
	// mayFit is true wherever both patterns fit, and is much quicker.
	mayFit        func(before, after string) bool
	before, after func() *regexp.Regexp
}

func newMarkupLink(before, after string, mayFit func(before, after string) bool) markupLink {
	lazily := func(pattern string) func() *regexp.Regexp {
		return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	}
	return markupLink{mayFit, lazily(before + "$"), lazily("^" + after)}
}

var markupLinks = []markupLink{
	// reStructuredText
	newMarkupLink("`[^`]*", "[^`<]*<([^<>`]+)>`", func(_, after string) bool { return strings.Contains(after, ">`") }),
	// AsciiDoc
	newMarkupLink(`(?:\b(?:link|xref):([^\s\[]+)|(\w+://[^\s\[]+))\[[^\[\]]*`, `[^\[]*\]`, func(before, _ string) bool {
		return strings.LastIndexByte(before, '[') > strings.LastIndexByte(before, ']') && strings.Contains(before, ":")
	}),
	// Org
	newMarkupLink(`\[\[([^\[\]]+)\]\[[^\[\]]*`, `[^\[]*\]\]`, func(before, _ string) bool {
		return strings.Contains(before, "][") && strings.Contains(before, "[[")
	}),
	// HTML
	newMarkupLink(`<a\s[^<>]*?\bhref=\\?["']?([^\s"'<>\\]+)[^<>]*>(?:[^<]|</?[b-z][^<>]*>)*`, "", func(before, _ string) bool {
		return strings.Contains(before, "href")
	}),
}

// markupDestination is like destination, for the languages other than Markdown. It leaves
// out a link to a label within the project, which the graph does not know.
func (s *surroundings) markupDestination(at spot) (string, bool) {
	for _, link := range markupLinks {
		if !link.mayFit(at.before, at.after) {
			continue
		}
		if after := link.after().FindStringSubmatch(at.after); after != nil {
			if before := link.before().FindStringSubmatch(at.before); before != nil {
				dest := strings.Join(append(before[1:], after[1:]...), "")
				return dest, strings.Contains(dest, "/") || IsProse(dest)
			}
		}
	}
	return s.namedTarget(at)
}

var targetLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)^[ \t]*\\.\\. _`?([^:`\\n]+)`?:\\s+(\\w+://\\S+)")
})

// namedTarget returns the URL of the reStructuredText target whose name holds a candidate,
// where it is defined or where it is used: ".. _ADR-0003: URL" and "`ADR-0003`_".
func (s *surroundings) namedTarget(at spot) (string, bool) {
	if path.Ext(s.path) != ".rst" {
		return "", false
	}
	if s.definitions == nil {
		s.definitions = map[string]string{}
		// The pattern is slow, and targets are mostly at the end.
		if first := strings.Index(s.text, ".. _"); first >= 0 {
			for _, found := range targetLine().FindAllStringSubmatch(s.text[strings.LastIndexByte(s.text[:first], '\n')+1:], -1) {
				s.definitions[strings.ToLower(found[1])] = found[2]
			}
		}
	}
	name, end := at.prefix+at.digits+at.slug, strings.IndexAny(at.after, "`:")
	if start := strings.LastIndexAny(at.before, "`_"); !strings.HasPrefix(at.after, "_") {
		if start < 0 || end < 0 {
			return "", false
		}
		name = at.before[start+1:] + name + at.after[:end]
	}
	dest, ok := s.definitions[strings.ToLower(strings.Join(strings.Fields(name), " "))]
	return dest, ok
}

// destination returns where the Markdown link leads whose text or reference holds a candidate.
func (s *surroundings) destination(at spot, end int) (string, bool) {
	open, closed := strings.LastIndexAny(at.before, "[]"), strings.IndexAny(at.after, "[]")
	if open < 0 || closed < 0 || at.before[open] != '[' || at.after[closed] != ']' {
		return "", false
	}
	reference, rest := s.text[at.Start-len(at.before)+open+1:end+closed], at.after[closed+1:]
	if inline, ok := strings.CutPrefix(rest, "("); ok {
		dest, _, _ := strings.Cut(inline, ")")
		return dest, s.isProse || strings.Contains(dest, "/")
	}
	if named, _, ok := strings.Cut(rest, "]"); ok && len(named) > 1 && named[0] == '[' {
		reference = named[1:]
	}
	dest, ok := s.defined()[strings.ToLower(reference)]
	return dest, ok
}

// defined returns the destinations of the file's link references.
func (s *surroundings) defined() map[string]string {
	if s.definitions != nil || s.md == nil {
		return s.definitions
	}
	s.definitions = map[string]string{}
	for _, line := range s.md.Lines {
		if rest, ok := strings.CutPrefix(line.Content.In(s.text), "["); ok && !strings.HasPrefix(rest, "^") {
			reference, dest, _ := strings.Cut(rest, "]:")
			if words := strings.Fields(dest); len(words) > 0 && strings.ContainsAny(words[0], "./#") {
				s.definitions[strings.ToLower(reference)] = words[0]
			}
		}
	}
	return s.definitions
}

// label is the syntax of a citation that is the text of a link. It names an entry
// only if the link's destination does.
type label struct {
	Syntax
	dest string
}

func (s label) Resolve(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) specgraph.Target {
	target := s.Syntax.Resolve(g, from, l)
	candidates := []specgraph.Ref{target.Ref}
	if !target.Valid() {
		return target
	}
	if e := target.Entry(); e != nil && target.Status == specgraph.Ambiguous {
		candidates = g.Holders(e.Sequence, e.Number)
	}
	for _, n := range candidates {
		if s.leadsTo(n) {
			target.Ref, target.Status = n, specgraph.Resolved
			return target
		}
	}
	return specgraph.Target{Status: specgraph.Placeholder}
}

// Nearest implements [series.Shared]. Unlike Resolve, whose answer digests hold, it
// looks in every sequence that is as near.
func (s label) Nearest(g *specgraph.Graph, from *specgraph.File, l *specgraph.Link) (named []specgraph.Target) {
	tied := series.Nearest(s.Syntax, g, from, l)
	if len(tied) < 2 {
		if target := s.Resolve(g, from, l); target.Valid() {
			named = append(named, target)
		}
		return named
	}
	for _, target := range tied {
		holders := []specgraph.Ref{target.Ref}
		if e := target.Entry(); e != nil {
			holders = g.Holders(e.Sequence, e.Number)
		}
		if i := slices.IndexFunc(holders, s.leadsTo); i >= 0 {
			named = append(named, specgraph.Target{Ref: holders[i], Status: specgraph.Resolved, Rest: target.Rest})
		}
	}
	// Entries in two folders may have one title.
	file := path.Join(path.Dir(from.Path), s.dest)
	if i := slices.IndexFunc(named, func(t specgraph.Target) bool { return strings.Contains("/"+file, "/"+t.ID()) }); i >= 0 {
		return named[i : i+1]
	}
	return named
}

func (s label) leadsTo(n specgraph.Ref) bool {
	dest := strings.ReplaceAll(s.dest, "%20", " ")
	if e := n.Entry(); e != nil && n.Index == 0 {
		return strings.Contains(dest, e.Title)
	}
	return strings.Contains(dest, path.Base(n.File.Path))
}
