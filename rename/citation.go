package rename

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"ah/internal/series"
	"ah/linter"
	"ah/specgraph"
)

// RuleDoubtfulCitation is the warning about text that is left as it is, but may
// cite an entry that has moved.
const RuleDoubtfulCitation = "doubtful_citation"

// A Citation is what history says that the writer of a link meant. The zero value
// means no node of this graph, so the link is left alone.
type Citation struct {
	// Targets holds the one node that was meant or, with a Doubt, all that may have been.
	Targets []specgraph.Target
	// Doubt says why that is not certain.
	Doubt string
	// Removed is the id of the node that was meant, if that is gone.
	Removed string
	// Declined says that a person has chosen to leave the link as it is.
	Declined bool
	// Written is the author date of the commit that wrote the link, if it is known.
	Written time.Time
	// Rebased says that this commit may since have been put on other parents.
	Rebased bool
}

func (c Citation) isSure(l specgraph.LinkRef) bool {
	return len(c.Targets) == 1 && c.Doubt == "" && l.Link().Type.Role != specgraph.Doubtful
}

// Rewrite carries out a request in memory, by splicing bytes. It reads what it
// wrote, and fails unless every link then means what it must.
func Rewrite(g *specgraph.Graph, reader specgraph.Reader, req Request) (*Result, error) {
	meanings := make(map[specgraph.LinkRef]specgraph.Target, len(req.Meanings))
	maps.Copy(meanings, req.Meanings)
	for l, c := range req.Citations {
		if delete(meanings, l); c.isSure(l) {
			meanings[l] = c.Targets[0]
		}
	}
	declined := map[specgraph.LinkRef]specgraph.Target{}
	for l, meant := range meanings {
		if req.Citations[l].Declined || req.Declined != nil && req.Declined(l.File, l.Location()) {
			declined[l] = meant
			delete(meanings, l)
		}
	}
	res, err := rewrite(g, reader, req.Moves, meanings)
	if err != nil {
		return nil, err
	}
	for l, meant := range declined {
		if !res.Holds(l, meant) {
			res.Declined = append(res.Declined, l.Location())
		}
	}
	for l, c := range req.Citations {
		if message, target := res.doubt(l, c); message != "" && (req.Declined == nil || !req.Declined(l.File, l.Location())) {
			res.Findings = append(res.Findings, DoubtfulCitation(res.afterLink(l), target, message))
		}
	}
	slices.SortFunc(res.Declined, specgraph.Location.Compare)
	slices.SortFunc(res.Findings, func(a, b linter.Finding) int { return a.Compare(b.Location) })
	return res, nil
}

func (r *Result) afterLink(l specgraph.LinkRef) specgraph.LinkRef {
	l.File = r.file(l.File)
	return l
}

// doubt returns what to tell a person about a link that was left as it is, and the
// id that it may cite. It returns "" if the link is right whichever was meant.
func (r *Result) doubt(l specgraph.LinkRef, c Citation) (message, target string) {
	if c.isSure(l) || c.Declined {
		return "", ""
	}
	if now := r.Graph.Target(r.afterLink(l)); c.Removed != "" && now.Valid() {
		return fmt.Sprintf("%s now leads to %s, but was written of %s, which is gone", l.Text(), now.ID(), c.Removed), c.Removed
	}
	// Of several, the one to name is one that has moved.
	moved := slices.DeleteFunc(slices.Clone(c.Targets), func(t specgraph.Target) bool { return r.After(t.Ref).ID() == t.ID() })
	for _, meant := range slices.Concat(moved, c.Targets) {
		entry := r.After(meant.Ref)
		if onlyMoved := l.Text() == entry.Node().Name; onlyMoved || r.Holds(l, meant) {
			continue
		}
		message = fmt.Sprintf("%s is left as it is, but may cite what is now %s", l.Text(), entry.ID())
		if c.Doubt != "" {
			message += ": " + c.Doubt
		}
		return message, entry.ID()
	}
	return "", ""
}

// DoubtfulCitation returns the warning about a link that may cite the id target.
func DoubtfulCitation(l specgraph.LinkRef, target, message string) linter.Finding {
	return linter.Finding{
		Rule: RuleDoubtfulCitation, Severity: specgraph.Warning, ID: cmp.Or(l.Source().Major(), l.File.Root()).ID(),
		Target: target, Location: l.Location(), Message: message, Cure: "read the line, and correct it by hand if it cites the wrong entry",
	}
}

// Citing returns the links of some files that name one of the entries, or that are
// in doubt between entries with the number of one.
func Citing(g *specgraph.Graph, files []*specgraph.File, entries []specgraph.Ref) (links []specgraph.LinkRef) {
	type number struct {
		kind *specgraph.NodeType
		n    int
	}
	wanted, numbers := map[specgraph.Ref]bool{}, map[number]bool{}
	for _, n := range entries {
		wanted[n], numbers[number{n.Node().Type, n.Entry().Number}] = true, true
	}
	hasWantedNumber := func(t specgraph.Target) bool {
		return t.Entry() != nil && numbers[number{t.Node().Type, t.Entry().Number}]
	}
	for _, f := range files {
		for i, target := range g.Targets(f) {
			l := specgraph.LinkRef{File: f, Index: int32(i)}
			mayName := func(t specgraph.Target) bool {
				return wanted[t.Ref] || target.Status == specgraph.Ambiguous && hasWantedNumber(t)
			}
			if wanted[target.Ref] || slices.ContainsFunc(series.Nearest(l.Link().Type.Syntax, g, f, l.Link()), mayName) {
				links = append(links, l)
			}
		}
	}
	return links
}
