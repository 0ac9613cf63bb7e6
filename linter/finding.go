package linter

import "ah/specgraph"

// A Finding is one fault.
type Finding struct {
	Rule     string             `json:"rule"`
	Severity specgraph.Severity `json:"severity"`
	// ID is the node at fault; for a link, the node that holds it.
	ID string `json:"id"`
	// Target is the id that a link at fault names, if a link is at fault.
	Target string `json:"target,omitempty"`
	specgraph.Location
	Message string `json:"message"`
	Cure    string `json:"cure,omitempty"`
	Related []Note `json:"related,omitempty"`

	// Nodes are all the nodes at fault, ID's first: the members of a cycle, the
	// holders of one id or number, the rows that reach no root.
	Nodes []specgraph.Ref `json:"-"`
	// Link is the link at fault, if it has a File.
	Link specgraph.LinkRef `json:"-"`
	// Loose marks a fault that lies wholly in prose. To judge one, ask [Finding.Policy].
	Loose bool `json:"-"`
}

// Policy returns the policy of the link or the node at fault. For a fault that
// lies only partly in prose, that is the policy of the other part.
func (f Finding) Policy() specgraph.Policy {
	if f.Link.File != nil && f.Link.Policy().Prose == f.Loose {
		return f.Link.Policy()
	}
	for _, n := range f.Nodes {
		if n.Valid() && n.Policy().Prose == f.Loose {
			return n.Policy()
		}
	}
	if f.Loose {
		return specgraph.ProsePolicy()
	}
	return specgraph.Policy{}
}

// A Note is another place that explains a finding.
type Note struct {
	specgraph.Location
	Message string `json:"message"`
}
