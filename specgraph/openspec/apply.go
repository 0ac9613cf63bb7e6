package openspec

import (
	"fmt"
	"slices"
	"strings"

	"ah/specgraph"
)

// deltasKey is the key of all open deltas of a place's capability.
func (p place) deltasKey() string { return p.folder() + " deltas" }

// A step is one requirement that a delta names.
type step struct {
	specgraph.LinkRef
	operation string // the field of the link's type
	name      string
}

func stepsOf(delta *specgraph.File) (steps []step) {
	for i, link := range delta.Doc().Links {
		if link.Type.Syntax == (syntax{}) {
			steps = append(steps, stepOf(specgraph.LinkRef{File: delta, Index: int32(i)}))
		}
	}
	return steps
}

func stepOf(l specgraph.LinkRef) step {
	return step{l, l.Link().Type.Field, nameIn(l.File.Doc().Text, l.Link().Span)}
}

func (s step) change() string    { return locate(s.File.Path).change }
func (s step) givesName() bool   { return s.operation == "adds" || s.operation == "renames_to" }
func (s step) freesName() bool   { return s.operation == "removes" || s.operation == "renames" }
func (s step) meets(t step) bool { return strings.EqualFold(s.name, t.name) }

// Obstacle implements [specgraph.Applier], by the rules of `openspec archive`. A
// requirement that is missing altogether is a dangling link instead.
func (syntax) Obstacle(g *specgraph.Graph, l specgraph.LinkRef) (cause, fix string) {
	s, own := stepOf(l), stepsOf(l.File)
	switch cause, fix = s.contradiction(own); {
	case cause != "":
	case s.givesName():
		cause, fix = s.nameTaken(g, own)
	default:
		if cause, fix = s.mismatch(g, own); cause == "" {
			cause, fix = s.nameFreed(g)
		}
	}
	if cause == "" {
		return "", ""
	}
	return fmt.Sprintf("the change %s would not archive: %s", s.change(), cause), fix
}

// contradiction finds an earlier step of the same delta that rules this one out.
func (s step) contradiction(own []step) (cause, fix string) {
	allowed := func(a, b step) bool {
		switch a.operation {
		case "renames_to": // it may then be modified or renamed again
			return b.operation != "adds" && b.operation != "renames_to"
		case "renames": // its old name is free
			return b.operation == "adds"
		}
		return false
	}
	for _, t := range own {
		clashes := t.name == s.name || t.meets(s) && t.givesName() && s.givesName()
		if t.Index < s.Index && clashes && !allowed(s, t) && !allowed(t, s) {
			return fmt.Sprintf("it also names %q on line %d", t.name, t.Location().Line), "keep one of the two"
		}
	}
	return "", ""
}

// nameTaken finds a requirement, in the spec or in another open change, that has
// the name which this step gives out. One that the step has already made does not count.
func (s step) nameTaken(g *specgraph.Graph, own []step) (cause, fix string) {
	const rename = "choose another name, or change that requirement under MODIFIED"
	p := locate(s.File.Path)
	if spec, ok := p.spec(g); ok && !slices.ContainsFunc(own, func(t step) bool { return t.freesName() && t.meets(s) }) {
		for i := range spec.Doc().Nodes {
			n := specgraph.Ref{File: spec, Index: int32(i)}
			if isRequirement(n) && strings.EqualFold(nameOf(n), s.name) && !s.isDone(g, n) {
				return fmt.Sprintf("%s already has the requirement %q", p.capability, nameOf(n)), rename
			}
		}
	}
	if t, ok := s.inOtherChange(g, step.givesName); ok {
		return fmt.Sprintf("the name %q is taken once %s is archived", t.name, t.change()), rename
	}
	return "", ""
}

// nameFreed finds another open change that removes or renames what this step needs.
func (s step) nameFreed(g *specgraph.Graph) (cause, fix string) {
	if t, ok := s.inOtherChange(g, step.freesName); ok && s.operation != "removes" { // removing twice is allowed
		return fmt.Sprintf("%q is gone once %s is archived", s.name, t.change()), "archive this change first, or rewrite it for what the other leaves"
	}
	return "", ""
}

// inOtherChange returns a step of another open change that has this one's name, is of
// the given kind, and is not the very same.
func (s step) inOtherChange(g *specgraph.Graph, kind func(step) bool) (step, bool) {
	for _, other := range g.Providers(locate(s.File.Path).deltasKey()) {
		if other == s.File {
			continue
		}
		for _, t := range stepsOf(other) {
			if kind(t) && t.meets(s) && !s.isCopyOf(t) {
				return t, true
			}
		}
	}
	return step{}, false
}

// isDone reports whether a requirement is what the step would make.
func (s step) isDone(g *specgraph.Graph, n specgraph.Ref) bool {
	if s.operation == "renames_to" {
		return nameOf(n) == s.name && !s.renamed(g).Valid()
	}
	return nameOf(n) == s.name && sameText(n, s.Source())
}

func (s step) isCopyOf(t step) bool {
	return s.Source().Node().Variant == t.Source().Node().Variant && s.name == t.name &&
		nameOf(s.Source()) == nameOf(t.Source()) && sameText(s.Source(), t.Source())
}

// renamed returns the requirement that the FROM line above a TO line names.
func (s step) renamed(g *specgraph.Graph) specgraph.Ref {
	return g.Target(specgraph.LinkRef{File: s.File, Index: max(s.Index-1, 0)}).Ref
}

// mismatch finds what keeps the step from replacing the requirement that it names.
func (s step) mismatch(g *specgraph.Graph, own []step) (cause, fix string) {
	current := g.Target(s.LinkRef).Ref
	if current.Valid() {
		if heading := current.Node().NameAt.In(current.File.Doc().Text); heading != s.Text() {
			return fmt.Sprintf("the spec writes %q, with other spacing", heading), "write the name exactly as the spec does"
		}
	}
	if s.operation != "modifies" {
		return "", ""
	}
	if i := slices.IndexFunc(own, func(t step) bool { return t.operation == "renames_to" && t.name == s.name }); i >= 0 && own[i].renamed(g).Valid() {
		current = own[i].renamed(g)
	}
	kept := scenarios(s.Source())
	for _, name := range scenarios(current) {
		if !slices.Contains(kept, name) {
			return fmt.Sprintf("it would drop the scenario %q of %s", name, s.name), "copy the scenario from the spec into this block"
		}
	}
	return "", ""
}

// scenarios returns the names of the scenarios in a block, which may be the zero Ref.
func scenarios(block specgraph.Ref) (names []string) {
	if !block.Valid() {
		return nil
	}
	for i, n := range block.File.Doc().Nodes {
		if n.Parent == block.Index && n.Type.Kind == scenarioType.Kind {
			names = append(names, nameOf(specgraph.Ref{File: block.File, Index: int32(i)}))
		}
	}
	return names
}

func sameText(a, b specgraph.Ref) bool {
	return slices.Equal(a.Content(specgraph.LinkRef.Text), b.Content(specgraph.LinkRef.Text))
}
