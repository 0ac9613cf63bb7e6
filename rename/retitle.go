package rename

import (
	"strings"

	aherr "ah/errors"
	"ah/specgraph"
	"ah/specgraph/page"
)

// Retitle plans giving a heading another title, with every link to its anchor. A
// title that starts with # gives only the anchor that the heading is to have.
func (req Request) Retitle(g *specgraph.Graph, reader specgraph.Reader, heading specgraph.Ref, title string) (*Result, error) {
	refuse := func(format string, args ...any) *aherr.Error {
		return aherr.New(aherr.RenameInvalid, "cannot rename %s to %s: "+format, append([]any{heading.ID(), title}, args...)...)
	}
	again := aherr.Command("ah", "rename", heading.File.Path+"#"+heading.Node().Name, "NEW TITLE")
	edit, err := page.Retitle(heading, title)
	if err != nil {
		return nil, refuse("%w", err).Hint(again, "choose another title")
	}
	if edit.In(heading.File.Doc().Text) == edit.Text {
		return &Result{Graph: g}, nil
	}
	req.Moves = []Move{{heading, specgraph.Move{Edits: []specgraph.Edit{edit}}}}
	res, err := Rewrite(g, reader, req.ForAll(g))
	if err != nil {
		return nil, refuse("%w", err).Hint(again, "choose another title")
	}
	after := res.After(heading)
	if anchor, ok := strings.CutPrefix(title, "#"); ok && after.Node().Name != anchor {
		return nil, refuse("its anchor would be #%s", after.Node().Name).Hint(again, "give the new title instead")
	}
	if written := after.Node().NameAt.In(after.File.Doc().Text); !strings.Contains(written, edit.Text) {
		return nil, refuse("the title would be read as %q", written).Hint(again, "choose another title")
	}
	for _, n := range nodesOf(nil, heading.File) {
		if !page.IsAnchor(n) && n.ID() != res.After(n).ID() {
			return nil, refuse("the heading defines %s, which would become %s", n.ID(), res.After(n).ID()).
				Hint(aherr.Command("ah", "rename", n.ID(), res.After(n).ID()), "rename that, with all that cites it")
		}
	}
	if f := newError(g, res); f != nil {
		return nil, refuse("it would bring an error at %s:%d: %s", f.Path, f.Line, f.Message).Hint(again, "choose another title")
	}
	res.Findings = append(res.Findings, res.anchorMentions(heading.File, req.Declined)...)
	return res, nil
}
