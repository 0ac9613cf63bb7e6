package specodelic

import "ah/specgraph"

// The kinds of node.
const (
	intent     = "intent"
	constraint = "constraint"
	state      = "state"
	transition = "transition"
	property   = "property"
)

var policy = specgraph.Policy{DeclaresID: true, Marker: "its frontmatter's id and kind"}

var (
	intentType     = policy.NodeType(specgraph.NodeType{Kind: intent, Namer: intentNamer{}})
	constraintType = rowType(constraint)
	stateType      = rowType(state)
	transitionType = rowType(transition)
	propertyType   = rowType(property)
)

func rowType(kind string) *specgraph.NodeType {
	return policy.NodeType(specgraph.NodeType{Kind: kind, Separator: ".", Rooted: true, Shadowed: kind == transition, Namer: rowNamer{}})
}

func isRow(n *specgraph.Node) bool {
	return n.Type == constraintType || n.Type == stateType || n.Type == transitionType || n.Type == propertyType
}

// The links that are not edges.
var (
	frontmatterLink = policy.LinkType(specgraph.LinkType{Field: "frontmatter", Syntax: idSyntax{}, Missing: specgraph.Error})
	mappedID        = policy.LinkType(specgraph.LinkType{Field: "mapped_ids", Syntax: idSyntax{}, Missing: specgraph.Error})
	mention         = policy.LinkType(specgraph.LinkType{Field: "prose", Syntax: idSyntax{}, Missing: specgraph.Warning})
	outsideMention  = policy.LinkType(specgraph.LinkType{Field: "prose", Syntax: idSyntax{}})
)

// targets says, by column, what a link must point at if it does not.
var targets = map[string]func(from, to *specgraph.Node) string{
	"traces_to": only(intentType, "", "an intent"),
	"uses":      only(intentType, "profile", "the intent of a profile"),
	"emits":     only(constraintType, "effect", "an effect constraint"),
	"observes":  only(constraintType, "effect", "an effect constraint"),
	"satisfies": only(constraintType, "extension_point", "an extension_point constraint"),
	"guard": func(_, to *specgraph.Node) string {
		return unless(to.Type == stateType || to.Type == constraintType && to.Variant == "invariant",
			"an invariant constraint or a state")
	},
	"derives_from": func(from, to *specgraph.Node) string {
		switch {
		case from.Type != propertyType:
			return "nothing, as only a property has this column"
		case from.Variant == "law":
			return unless(to.Type == constraintType || to.Type == propertyType, "a constraint or a property")
		}
		return unless(to.Type == constraintType, "a constraint")
	},
	"supersedes": func(from, to *specgraph.Node) string {
		if from.Type != constraintType && from.Type != propertyType {
			return "nothing, as only a constraint or a property has this column"
		}
		return unless(to.Type == from.Type, "a "+from.Type.Kind)
	},
}

// only accepts one type of node, and one variant of it unless that is empty.
func only(t *specgraph.NodeType, variant, wanted string) func(_, to *specgraph.Node) string {
	return func(_, to *specgraph.Node) string {
		return unless(to.Type == t && (variant == "" || to.Variant == variant), wanted)
	}
}

func unless(ok bool, wanted string) string {
	if ok {
		return ""
	}
	return wanted
}

// newColumn returns the type of the links in one column of a kind of row.
func newColumn(kind, name string) *specgraph.LinkType {
	t := policy.LinkType(specgraph.LinkType{
		Field: name, Role: specgraph.Depends, Syntax: idSyntax{}, Missing: specgraph.Error,
		Rejects: targets[name], Supersedes: name == "supersedes",
		NoSelf: kind == constraint && name == "traces_to" || kind == property && name == "derives_from",
	})
	t.Acyclic = t.NoSelf || kind == transition && name == "guard"
	if kind == transition && (name == "from" || name == "to") {
		t.Syntax = stateSyntax{}
	}
	return t
}

// formatColumns holds, by kind of row and by name, the columns that the format
// knows. All documents share them.
var formatColumns = func() map[string]map[string]*specgraph.LinkType {
	all := map[string]map[string]*specgraph.LinkType{}
	for _, kind := range []string{constraint, state, transition, property} {
		all[kind] = map[string]*specgraph.LinkType{}
		for _, name := range []string{"id", "kind", "expr", "generator", "predicate", "from", "to"} {
			all[kind][name] = newColumn(kind, name)
		}
		for name := range targets {
			all[kind][name] = newColumn(kind, name)
		}
	}
	return all
}()

var emitsLink = formatColumns[state]["emits"]
