package conflicts

import (
	"cmp"

	"ah/internal/feature/resolver"
	"ah/merge/combine"
	"ah/specgraph"
)

// A Summary describes, for a report, the conflicts that merging by rows left.
type Summary struct {
	Resolutions []Status `json:"resolutions"`
	// Dir is the package that was written, if one was.
	Dir string `json:"conflicts_dir,omitempty"`
}

// Proposed is the outcome of a file for which there is only a model's answer.
const Proposed = "proposed"

// A Status is the outcome of one conflict.
type Status struct {
	Path string `json:"path"`
	// Outcome is an outcome of the resolver protocol, or [Proposed].
	Outcome  string             `json:"outcome"`
	Reason   string             `json:"reason"`
	Attempts []resolver.Attempt `json:"attempts"`
	// Answer is set if a rule or a person resolved the conflict.
	Answer   *Answer   `json:"answer,omitempty"`
	Proposal *Proposal `json:"proposal,omitempty"`
}

// An Answer says who resolved a conflict, and identifies what they wrote.
type Answer struct {
	Resolver string `json:"resolver"`
	Origin   string `json:"origin"`
	Action   string `json:"action"`
	OID      string `json:"oid,omitempty"`
}

// A Proposal is a model's answer, with what it did to each side's rows.
type Proposal struct {
	Answer
	Hold        string `json:"hold,omitempty"`
	Explanation string `json:"explanation,omitempty"`
	// File is its text in a package.
	File string `json:"file,omitempty"`
	combine.Tally
}

// Summary describes the conflicts that went to resolvers or into a package. It
// lists none if no package was named and no resolver replied.
func (s *Settlement) Summary() Summary {
	summary := Summary{Resolutions: []Status{}, Dir: s.written}
	for _, f := range s.files {
		if s.written != "" || f.Answer != nil || f.Proposal != nil || len(f.Attempts) > 0 {
			summary.Resolutions = append(summary.Resolutions, s.status(f))
		}
	}
	return summary
}

func (s *Settlement) status(f *file) Status {
	status := Status{Path: f.Path, Outcome: resolver.Rejected, Attempts: append([]resolver.Attempt{}, f.Attempts...)}
	if p := f.Proposal; p != nil {
		status.Proposal = &Proposal{Answer: s.identify(p), Hold: string(p.Hold), Explanation: p.Explanation, Tally: s.account(f, p)}
	}
	switch a := f.offered(); {
	case a != nil && a.Origin == resolver.ByModel:
		status.Outcome, status.Reason = Proposed, "a model's answer lands only once --verify passes"
	case a != nil:
		status.Outcome, status.Reason, status.Answer = resolver.Resolved, "by "+a.Resolver+" ("+a.Origin+")", new(s.identify(a))
	case !f.resolvable():
		status.Reason = "editing one file cannot resolve a conflict of kind " + f.Kind + ", so it needs git merge"
	case len(f.hunks) > 0:
		status.Reason = resolver.Describe(f.hunks)
	case f.Kind == "modify-delete":
		status.Reason = "one side deleted it, and the other changed it"
	default:
		status.Reason = cmp.Or(map[string]string{"binary": "it is binary", "mode": "the sides give it different modes"}[f.Kind], "it cannot be combined by rows")
	}
	return status
}

func (s *Settlement) identify(a *resolver.Answer) Answer {
	id := Answer{Resolver: a.Resolver, Origin: a.Origin, Action: a.Action}
	if a.Action == resolver.Write {
		id.OID = s.checker.Repo.BlobID(string(a.Content))
	}
	return id
}

func (s *Settlement) account(f *file, a *resolver.Answer) combine.Tally {
	read := func(side *resolver.Side) *specgraph.Document {
		if side == nil || side.Content == nil {
			return nil
		}
		return s.unresolved.Reader.Read(f.Path, string(side.Content))
	}
	var answer *resolver.Side
	if a.Action == resolver.Write {
		answer = &resolver.Side{Content: a.Content}
	}
	return combine.Account(read(f.Base), read(f.Ours), read(f.Theirs), read(answer))
}
