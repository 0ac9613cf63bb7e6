package specgraph

// A Link is a place where a document names a node.
type Link struct {
	Type *LinkType
	// Span is the target as it is written, without brackets or padding.
	Span Span
	// Whole is all that a rewrite may change: Span, and with it the text of a
	// Markdown link. It is zero where that is Span alone.
	Whole Span
	// From is the index of the innermost node that holds the link.
	From int32
}

// Extent returns all the bytes that a rewrite of the link may change.
func (l *Link) Extent() Span {
	if l.Whole == (Span{}) {
		return l.Span
	}
	return l.Whole
}

// A Role is what a link says about its target.
type Role uint8

// The roles. Only Depends, Cites and Changes are edges.
const (
	// Mentions only follows its target through renames.
	Mentions Role = iota
	// Doubtful might be a citation, as a bare number might. It is never
	// rewritten; where it would have been, the user is told.
	Doubtful
	// Depends carries a radius: a change to either end can break the other.
	Depends
	// Cites carries no radius. A new one needs review if the other side retired
	// its target.
	Cites
	// Changes replaces or amends its target, so writing it touches the target,
	// even one that is not defined yet.
	Changes
)

// IsEdge reports whether a resolved link with this role is an edge.
func (r Role) IsEdge() bool { return r >= Depends }

// A LinkType is what a dialect says about all links of one kind.
type LinkType struct {
	Field  string // the column or relation, such as "guard" or "supersedes"
	Role   Role
	Syntax Syntax
	// Missing is the severity of such a link that dangles.
	Missing Severity
	// Loose is [Policy.Prose]. In a type that has no policy, it selects [ProsePolicy].
	//
	// Deprecated: Make the type with [Policy.LinkType], and ask [LinkType.Policy].
	Loose bool
	// Index marks the link that makes its line a row of an index. A run of such
	// lines that is in number order is kept so.
	Index bool
	// Navigation marks a link that only leads to a place, as one between two pages
	// of a manual does. Sites have their own rules for those, so it counts against a
	// merge only if it worked on its own side. Replaying it needs no review unless
	// one of its ends is in a spec.
	Navigation bool

	// Rejects, if set, returns what the link must point at instead, such as
	// "an invariant constraint or a state", or "" if the target will do.
	Rejects func(from, to *Node) string
	// NoSelf forbids a link to its own node, Acyclic a cycle of such links, and
	// Supersedes a cycle of those, a link to its own node included.
	NoSelf, Acyclic, Supersedes bool
	// InPart says that a link which supersedes leaves some of its target in force.
	InPart bool

	// Digested is set where the first format of approval digest takes the text for
	// a sure link that is now judged more strictly. It resolves the link as that
	// format does, so that stored approvals stay valid.
	Digested Syntax

	policy *Policy
}

// A Syntax is one way of writing a link.
type Syntax interface {
	// Resolve finds what the link, which is in the file from, means in g.
	Resolve(g *Graph, from *File, l *Link) Target
	// Wants returns the id that the link names, taken at its word and without
	// any graph, such as the qualified form of a local id. It identifies a link
	// that dangles.
	Wants(from *Document, l *Link) string
	// Spell returns the edits, within the link's extent, that make it mean to,
	// keeping as much of the writer's spelling as it can. It returns none if
	// the link cannot be made to mean that.
	Spell(g *Graph, from *File, l *Link, to Target) []Edit
}

// A Placer is a Syntax whose links are spelt by where their file lies.
type Placer interface {
	Syntax
	// Place returns the path that from must have for such a link to mean to.
	Place(from *File, to Target) string
}

// An Applier is a Syntax whose links name what a pending change will be applied to.
type Applier interface {
	Syntax
	// Obstacle says why the change could not be applied in g, and how to fix that.
	// The cause is "" if it could.
	Obstacle(g *Graph, l LinkRef) (cause, fix string)
}

// A Target is what a link means in one graph.
type Target struct {
	Ref    // the zero Ref if there is no such node
	Status Status
	// Rest counts the bytes at the end of the link's Span that go beyond the
	// node, such as a member's name or an unknown #fragment. Spell keeps them.
	Rest int32
}

// Status says how far a link resolved.
type Status uint8

// The statuses.
const (
	// Dangling names nothing. If its file exists and only a part of it does
	// not, Ref is that file's node.
	Dangling Status = iota
	// Resolved means Ref.
	Resolved
	// Section names a part of Ref that is not a node. It is valid, and no edge.
	Section
	// Placeholder names nothing and is taken not to be meant as a link.
	Placeholder
	// Ambiguous names a number that Ref and another entry both hold.
	Ambiguous
)

// A Ref is a node of a file.
type Ref struct {
	File  *File
	Index int32
}

// Valid reports whether r is not the zero Ref.
func (r Ref) Valid() bool { return r.File != nil }

// Node returns the node itself.
func (r Ref) Node() *Node { return &r.File.Doc().Nodes[r.Index] }

// ID returns the node's id.
func (r Ref) ID() string {
	if r.File.Guest && r.Index == 0 {
		return r.File.Path // without opening it
	}
	return r.File.Doc().ID(r.Index)
}

// Location returns where the node's name is written.
func (r Ref) Location() Location { return r.File.Doc().Locate(r.Node().NameAt) }

// Major returns the node, or its nearest ancestor, that is not minor. It
// returns the zero Ref if there is none.
func (r Ref) Major() Ref {
	for r.Valid() && r.Node().Type.Minor {
		if r.Index == 0 {
			return Ref{}
		}
		r.Index = r.Node().Parent
	}
	return r
}

// A LinkRef is a link of a file.
type LinkRef struct {
	File  *File
	Index int32
}

// Link returns the link itself.
func (r LinkRef) Link() *Link { return &r.File.Doc().Links[r.Index] }

// Text returns the target as it is written.
func (r LinkRef) Text() string { return r.Link().Span.In(r.File.Doc().Text) }

// Wants returns the id that the link names. See [Syntax].
func (r LinkRef) Wants() string { return r.Link().Type.Syntax.Wants(r.File.Doc(), r.Link()) }

// Source returns the node that holds the link.
func (r LinkRef) Source() Ref { return Ref{r.File, r.Link().From} }

// Location returns where the link is written.
func (r LinkRef) Location() Location { return r.File.Doc().Locate(r.Link().Span) }
