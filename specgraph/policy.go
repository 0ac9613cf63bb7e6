package specgraph

// A Policy is how a format wants its nodes and links to be judged. The zero
// value is the strictest.
type Policy struct {
	// Prose says that content is running text rather than cells. Similar text
	// then shows a rename and a changed link does not, a node is compared as a
	// whole, and a resolution may reword it.
	Prose      bool
	OnClash    OnClash
	OnDangling OnDangling
	OnBothEdit OnBothEdit
	// OldFaultsWarn keeps a fault that was there before a merge from failing it.
	OldFaultsWarn bool
	// IgnoreCase says that two names within a file clash even if they differ in case.
	IgnoreCase bool
	// SeparateReview marks nodes and links that came after the first format of
	// approval digest. So that stored approvals stay valid, such a link counts in
	// a node's content as the text that it is, and the overlaps that such nodes
	// and links cause get a review of their own.
	SeparateReview bool
	// DeclaresID says that a file writes its own id, at its first node's NameAt,
	// instead of taking it from its path. It is then an error for a merge to
	// leave the file where, or so that, it is not read as a spec.
	DeclaresID bool
	// Marker is what makes a file a spec, in words that can follow "restore". It
	// may be empty.
	Marker string
}

// OnClash says what follows when two nodes have one id. Two entries that both
// sides gave one number are renumbered in either case.
type OnClash uint8

const (
	// FailOnClash fails the merge.
	FailOnClash OnClash = iota
	// AllowCopies fails it too, unless both sides added the same text or one
	// side alone repeated the id.
	AllowCopies
)

// OnDangling says when a link that leads nowhere counts against a merge. How
// much it counts is [LinkType.Missing].
type OnDangling uint8

const (
	// FailAlways counts every such link.
	FailAlways OnDangling = iota
	// FailIfBroken counts only a link that worked before the merge.
	FailIfBroken
)

// OnBothEdit says which changes by both sides need review. A type opts out of
// all review with [NodeType.Unreviewed].
type OnBothEdit uint8

const (
	// ReviewRadius reviews changes whose blast radii overlap.
	ReviewRadius OnBothEdit = iota
	// ReviewNode reviews only changes to one node, which has no blast radius,
	// and not if both sides only added named parts to it.
	ReviewNode
)

// ProsePolicy returns the usual policy of a format that is written as prose.
func ProsePolicy() Policy {
	return Policy{Prose: true, OnClash: AllowCopies, OnDangling: FailIfBroken, OnBothEdit: ReviewNode, OldFaultsWarn: true}
}

// NodeType returns t with this policy.
func (p Policy) NodeType(t NodeType) *NodeType {
	t.policy, t.Loose = &p, p.Prose
	return &t
}

// LinkType returns t with this policy.
func (p Policy) LinkType(t LinkType) *LinkType {
	t.policy, t.Loose = &p, p.Prose
	return &t
}

// Policy returns how such nodes are judged.
func (t *NodeType) Policy() Policy { return policyOr(t.policy, t.Loose) }

// Policy returns how such links are judged.
func (t *LinkType) Policy() Policy { return policyOr(t.policy, t.Loose) }

// Policy returns how the node is judged.
func (r Ref) Policy() Policy { return r.Node().Type.Policy() }

// Policy returns how the link is judged.
func (r LinkRef) Policy() Policy { return r.Link().Type.Policy() }

// policyOr returns p, or the policy that Loose selects if a program set only that.
func policyOr(p *Policy, loose bool) Policy {
	switch {
	case p != nil && p.Prose == loose:
		return *p
	case loose:
		return ProsePolicy()
	}
	return Policy{DeclaresID: true}
}
