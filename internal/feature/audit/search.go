package audit

import (
	"path"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/infra/trace"
	"ah/linter"
	"ah/merge"
	"ah/specgraph"
)

// A search looks for the faults of one merge in another commit. It follows each
// fault's node or link there, through whatever has moved or renamed it since.
type search struct {
	*state
	then trace.Past
}

// repeatedID lists the linter rules that report a collision.
var repeatedID = []string{linter.UniqueAcrossRepo.Name, linter.UniqueWithinFile.Name}

func (s search) hasCollision(c merge.Collision) (bool, error) {
	holders := s.follow(slices.Concat(s.then.Graph().Lookup(c.ID), s.then.Graph().Lookup(c.Ours.ID), s.then.Graph().Lookup(c.Theirs.ID)))
	return slices.ContainsFunc(holders, func(n specgraph.Ref) bool { return len(s.graph.Lookup(n.ID())) > 1 }) ||
		s.reports(holders, 2, append(repeatedID, linter.UniqueNumber.Name)...), nil
}

// hasAny reports whether any of the findings is present. Given no findings it
// reports true, because nothing shows that the fault was fixed.
func (s search) hasAny(findings []merge.Finding) (bool, error) {
	for _, f := range findings {
		if there, err := s.hasFinding(f.Finding); there || err != nil {
			return there, err
		}
	}
	return len(findings) == 0, nil
}

func (s search) hasFinding(f linter.Finding) (bool, error) {
	isLinted := slices.ContainsFunc(linter.Rules, func(r *linter.Rule) bool { return r.Name == f.Rule })
	switch {
	case f.Rule == check.RuleInvalidConfig:
		_, err := check.ConfigAt(s.ctx, s.repo, s.commit)
		if aherr.Has(err, aherr.BadConfig) {
			return true, nil
		}
		return false, err
	case f.Rule == merge.RuleHiddenSpec:
		file, err := s.repo.Entry(s.ctx, s.commit, f.Path)
		return file.Exists() && len(s.graph.Lookup(f.ID)) == 0, err
	case f.Rule == linter.RefResolves.Name:
		return s.hasWrongLink(f.Location)
	case f.Rule == linter.UniqueNumber.Name || slices.Contains(repeatedID, f.Rule):
		return s.reports(s.follow(s.locate(f.Nodes)), 2, f.Rule), nil
	case isLinted && f.Link.File != nil:
		link := s.then.Link(s.linkAt(f.Location))
		if link.File != nil && slices.ContainsFunc(s.findings, func(now linter.Finding) bool { return now.Rule == f.Rule && now.Link == link }) {
			return true, nil
		}
		return len(f.Nodes) > 1 && s.reports(s.follow(s.locate(f.Nodes)), len(f.Nodes), f.Rule), nil
	case isLinted:
		return s.reports(s.follow(s.locate(f.Nodes)), 1, f.Rule), nil
	}
	file := s.then.File(f.Path)
	return file != nil && slices.ContainsFunc(s.findings, func(now linter.Finding) bool { return now.Rule == f.Rule && now.Path == file.Path }), nil
}

// lacksRepair reports whether a repair that the merge needed is still missing.
func (s search) lacksRepair(r merge.Repair) (bool, error) {
	if r.Citation {
		return s.hasWrongLink(r.Location)
	}
	file := s.then.File(r.Path)
	entries := slices.DeleteFunc(s.then.Graph().Lookup(r.From), func(n specgraph.Ref) bool { return n.Entry() == nil })
	heading, hasLine := headingAbove(file, r.Source)
	switch {
	case file == nil:
		return false, nil
	case r.Kind == merge.Renumber && len(entries) > 0:
		e := entries[0].Entry()
		return s.reports(s.follow(s.then.Graph().Holders(e.Sequence, e.Number)), 2, linter.UniqueNumber.Name), nil
	case r.Kind == merge.Unrelease:
		was, _ := headingAbove(s.then.Graph().File(r.Path), r.Source)
		return hasLine && heading == was, nil
	case r.Kind == merge.Regroup:
		return keepsNeighbour(s.then.Graph().File(r.Path), file, r.Line, +1), nil
	case r.Kind == merge.Restore:
		return keepsNeighbour(s.then.Graph().File(r.Path), file, r.Line, -1), nil
	case r.Kind == merge.Replay: // a file that stayed behind when its folder moved
		return path.Dir(file.Path) == path.Dir(r.Path), nil
	case r.Kind == merge.Combine && r.From != "": // a second copy
		other := s.then.File(r.From)
		return other != nil && other != file, nil
	}
	return hasLine, nil
}

// hasWrongLink reports whether the link at a place of the merge is still there, and
// leads nowhere or to the wrong node that it led to then. An edit that leaves it
// broken has not fixed it.
func (s search) hasWrongLink(at specgraph.Location) (bool, error) {
	was := s.linkAt(at)
	if was.File == nil { // today's settings do not read it as a link
		_, hasLine := headingAbove(s.then.File(at.Path), at.Source)
		return hasLine, nil
	}
	link := s.then.Link(was)
	isEdited := link.File == nil
	if isEdited {
		link = s.then.Replacement(was)
	}
	if link.File == nil {
		return false, nil
	}
	then, now := s.then.Graph().Target(was), s.graph.Target(link)
	if !leadsNowhere(now) {
		return !isEdited && !leadsNowhere(then) && s.then.Node(then.Ref) == now.Ref, nil
	}
	if now.Valid() {
		return true, nil
	}
	unread, err := s.repo.Entry(s.ctx, s.commit, link.Wants()) // a folder, or an excluded file
	return !unread.Exists(), err
}

func leadsNowhere(t specgraph.Target) bool {
	return t.Status == specgraph.Dangling || t.Status == specgraph.Placeholder
}

// linkAt returns the link at a place of the merge, or the zero LinkRef. It goes by the
// line's text where the check's own repairs have shifted the lines.
func (s search) linkAt(at specgraph.Location) (found specgraph.LinkRef) {
	f := s.then.Graph().File(at.Path)
	for i := 0; f != nil && i < len(f.Doc().Links); i++ {
		link := specgraph.LinkRef{File: f, Index: int32(i)}
		if there := link.Location(); there.Column == at.Column && there.Source == at.Source && (found.File == nil || there.Line == at.Line) {
			found = link
		}
	}
	return found
}

// locate returns the check's nodes as the merge's graph has them.
func (s search) locate(nodes []specgraph.Ref) (found []specgraph.Ref) {
	for _, n := range nodes {
		for _, same := range s.then.Graph().Lookup(n.ID()) {
			if same.File.Path == n.File.Path && !slices.Contains(found, same) {
				found = append(found, same)
			}
		}
	}
	return found
}

// follow returns what has become of some nodes of the merge, each once.
func (s search) follow(nodes []specgraph.Ref) (found []specgraph.Ref) {
	for _, n := range nodes {
		if now := s.then.Node(n); now.Valid() && !slices.Contains(found, now) {
			found = append(found, now)
		}
	}
	return found
}

// reports reports whether a finding of one of the rules involves at least some of the nodes.
func (s search) reports(nodes []specgraph.Ref, atLeast int, rules ...string) bool {
	return slices.ContainsFunc(s.findings, func(f linter.Finding) bool {
		involved := slices.DeleteFunc(slices.Clone(nodes), func(n specgraph.Ref) bool { return !slices.Contains(f.Nodes, n) })
		return slices.Contains(rules, f.Rule) && len(involved) >= atLeast
	})
}

// headingAbove finds a line in a file, which may be nil, and returns the nearest
// second-level heading above it.
func headingAbove(f *specgraph.File, source string) (heading string, found bool) {
	if f == nil || source == "" {
		return "", false
	}
	for line := range strings.Lines(f.Doc().Text) {
		if line = strings.TrimRight(line, "\r\n"); line == source {
			return heading, true
		} else if strings.HasPrefix(line, "## ") {
			heading = line
		}
	}
	return "", false
}

// keepsNeighbour reports whether a line that may occur elsewhere too, such as a heading,
// still has the line that was above it (step -1) or below it (+1) in an earlier version.
func keepsNeighbour(was, now *specgraph.File, line, step int) bool {
	if was == nil {
		return false
	}
	lines, i := slices.Collect(strings.Lines(was.Doc().Text)), line-1
	if i < 0 || i >= len(lines) {
		return false
	}
	j := i
	for j+step >= 0 && j+step < len(lines) && (j == i || strings.TrimSpace(lines[j]) == "") {
		j += step
	}
	return strings.Contains(now.Doc().Text, strings.Join(lines[min(i, j):max(i, j)+1], ""))
}
