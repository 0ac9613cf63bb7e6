package specgraph

// A Node is something that a document defines and that links can mean.
type Node struct {
	Type *NodeType
	// Name is the local id, or the whole id if the type has no separator.
	Name string
	// Variant refines the type, as a constraint's `invariant` does.
	Variant string
	// Span is the block that defines the node, in whole lines.
	Span Span
	// NameAt is where the name, or an entry's number, is written.
	NameAt Span
	// Parent is the index of the node that holds this one. The first node is
	// its own parent.
	Parent int32
	// Retired marks what is superseded or deprecated.
	Retired bool
	// Fields are the node's content: all that counts as a change to it. They
	// leave out its own name and number.
	Fields []Field
}

// A Field is one part of a node's content, such as a cell or a frontmatter value.
type Field struct {
	Name string // unique within the node
	Span Span   // without padding or quotes
}

// A NodeType is what a dialect says about all nodes of one kind.
type NodeType struct {
	Kind string // such as "constraint"
	// Separator, one of ". / # :", joins the document's scope and a node's name
	// into its id. Without one, the name is the id, and the document must
	// provide it, or a start of it that ends before a separator, as a key.
	Separator string

	// Minor nodes, such as headings and changelog entries, exist so that links
	// can follow them. They are not listed, and are never touched ids,
	// collisions or repeated ids. An edge to or from one belongs to its parent.
	Minor bool
	// Unreviewed nodes, such as tasks, need no review when both sides change them.
	Unreviewed bool
	// Loose is [Policy.Prose]. In a type that has no policy, it selects [ProsePolicy].
	//
	// Deprecated: Make the type with [Policy.NodeType], and ask [NodeType.Policy].
	Loose bool
	// Rooted nodes must be connected to their document's first node.
	Rooted bool
	// Shadowed nodes may share their id with another node. That is a warning,
	// and the id means the other.
	Shadowed bool

	// Namer is nil if such a node cannot be renamed.
	Namer Namer

	policy *Policy
}

// A Namer knows where a node's own name is written. It never edits a link to
// the node: the rename package does, for every dialect.
type Namer interface {
	// Rename says what gives the node the id, or why the id will not do.
	Rename(g *Graph, node Ref, id string) (Move, error)
}

// A Numberer is the Namer of a type whose nodes are entries of a sequence.
type Numberer interface {
	Namer
	// Renumber says what gives the node the number.
	Renumber(g *Graph, node Ref, number int) (Move, error)
}

// A Move changes what a node is called. Read again afterwards, each file must
// have the same nodes and links as before, in the same order.
type Move struct {
	Edits []Edit            // to the node's own file
	Paths map[string]string // the new path of each file that moves
	// Companions are the new paths of files, such as images, that go along only
	// if they came with the node: in a merge, if the same side added them.
	Companions map[string]string
	// PartEdits change the number in other files, by their old paths. They are
	// made only in the files that move.
	PartEdits map[string][]Edit
}

// FileType is the type of the node that stands for a file that is not a spec.
var FileType = ProsePolicy().NodeType(NodeType{Kind: "file", Minor: true})

// FileNode returns the node of a file that is not a spec. Its id is its path.
func FileNode(path, text string) Node {
	all := At(0, len(text))
	return Node{Type: FileType, Name: path, Span: all, Fields: []Field{{Name: "text", Span: all}}}
}
