package layout

import (
	"slices"
	"strings"

	"ah/internal/format"
	"ah/specgraph"
	"ah/specgraph/page"
)

// pageLinks are the types of the Markdown links for which no format has its own.
// Only a target that is always loaded can be known to be missing.
type pageLinks struct {
	toSpec, toLoaded, toOther *specgraph.LinkType
}

var (
	besideProse = pageLinks{page.ToSpec, page.Navigation(specgraph.ProsePolicy(), specgraph.Warning), page.ToFile}
	// Where no format is prose, a Markdown link is plain text to a stored approval.
	withoutProse = func() pageLinks {
		policy := specgraph.ProsePolicy()
		policy.SeparateReview = true
		toLoaded := page.Navigation(policy, specgraph.Warning)
		return pageLinks{toLoaded, toLoaded, page.Navigation(policy, specgraph.Silent)}
	}()
)

// linkType returns the type of a Markdown link from doc to a path, or nil to leave
// its text to a format.
func (l *Layout) linkType(doc *specgraph.Document, target string, asOnSite bool) *specgraph.LinkType {
	types := withoutProse
	if l.links {
		types = besideProse
	}
	switch leavesTree := strings.HasPrefix(target, "../"); {
	case leavesTree && l.links && strings.ContainsAny(target, "0123456789"):
		return nil // a format may cite by the number
	case leavesTree:
		return withoutProse.toOther
	case l.ignores(target):
		return types.toOther
	}
	leftToFormat := false
	for _, f := range l.formats.on {
		t, ok := f.LinkTo(&l.formats, target, asOnSite)
		if ok && t != nil {
			return t
		}
		leftToFormat = leftToFormat || ok
	}
	loads := func(f format.Format) bool {
		return specgraph.IsPage(target) && f.Claim(&l.formats, target) > format.Partial
	}
	// Only specs are held to their links to a format that is not prose.
	checks := func(f format.Format) bool { return (f.Policy.Prose || doc.Dialect != "") && loads(f) }
	switch {
	case slices.ContainsFunc(l.formats.on, checks):
		return types.toSpec
	case leftToFormat:
		return nil
	case !asOnSite && slices.ContainsFunc(l.formats.on, loads):
		return types.toLoaded
	}
	return types.toOther
}
