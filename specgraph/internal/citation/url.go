package citation

import (
	"path"
	"regexp"
	"strings"
	"sync"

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

// asLabel judges a candidate by the Markdown link that it is the text of, if any.
// Where only the graph can tell whether the link leads to the entry, it returns
// the destination too.
func (s *surroundings) asLabel(at spot, end int) (_ class, dest string) {
	dest, ok := s.destination(at, end)
	isURL := strings.Contains(dest, "://")
	switch {
	case !ok, at.Form == Folder && (at.isInPath() || at.Own):
		return sure, ""
	case isPinned(dest):
		return unrelated, ""
	case at.InFile, hasNumber(dest, at.digits):
		return sure, dest
	case isURL:
		return unrelated, ""
	}
	return doubtful, ""
}

func hasNumber(text, digits string) bool {
	for start, end := range prose.Digits(text) {
		if prose.Number(text[start:end]) == prose.Number(digits) {
			return true
		}
	}
	return false
}

// destination returns where the link leads whose text or reference holds a candidate.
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

func (s label) leadsTo(n specgraph.Ref) bool {
	dest := strings.ReplaceAll(s.dest, "%20", " ")
	if e := n.Entry(); e != nil && n.Index == 0 {
		return strings.Contains(dest, e.Title)
	}
	return strings.Contains(dest, path.Base(n.File.Path))
}
