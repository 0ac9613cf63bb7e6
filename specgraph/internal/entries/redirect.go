package entries

import (
	"regexp"
	"sync"

	"ah/specgraph/markdown"
)

// maxStub is the size of the longest redirect, in bytes.
const maxStub = 600

// IsRedirect reports whether a file only says where an entry went.
func IsRedirect(md *markdown.Doc) bool {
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
