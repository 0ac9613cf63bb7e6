package audit

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/report/phrase"
	"ah/linter"
	"ah/merge"
	"ah/specgraph"
)

// A Fault is one reason why a merge should not have landed as it did.
type Fault struct {
	Kind Kind `json:"kind"`
	// Rule is the linter's rule for an [Error], and the kind of a [Repair].
	Rule string `json:"rule,omitempty"`
	ID   string `json:"id"`
	// Location refers to the files as they were in that merge.
	specgraph.Location
	Message string `json:"message"`
	// Digest identifies the missing approval of a [Review].
	Digest     string `json:"digest,omitempty"`
	StillThere bool   `json:"still_there"`
	// BeforeAdoption marks a [Review] from when the repository did not use ah, so that
	// nobody could have approved it.
	BeforeAdoption bool `json:"before_adoption,omitempty"`
}

// IsOpen reports whether the fault is still there, and is anybody's to fix.
func (f Fault) IsOpen() bool { return f.StillThere && !f.BeforeAdoption }

// mayBeFixable reports whether the fault is of a kind that `ah lint --fix` repairs.
func (f Fault) mayBeFixable() bool {
	return slices.Contains([]string{linter.RefResolves.Name, linter.UniqueNumber.Name, string(merge.Replay), string(merge.Renumber)}, f.Rule)
}

// A Kind is a kind of fault.
type Kind string

// The kinds, most serious first.
const (
	Collision Kind = "collision" // both sides defined one id
	Obstacle  Kind = "obstacle"  // a repair could not be planned
	Error     Kind = "error"     // a linter rejects the result
	Review    Kind = "review"    // nobody approved an overlap
	Repair    Kind = "repair"    // a repair was not made
)

// A tracked fault keeps the result of its check, so that it can be looked for in another commit.
type tracked struct {
	Fault
	verdict merge.Verdict
	code    aherr.Code
	isIn    func(search) (bool, error)
}

// A linkError is an obstacle that lies in one link, which could not be rewritten.
type linkError interface {
	error
	Location() specgraph.Location
}

// faultsOf returns the faults of a committed merge, most serious first.
func faultsOf(res *check.Result) []tracked {
	var faults []tracked
	for _, c := range res.Collisions {
		if c.Within == "" {
			faults = append(faults, tracked{
				Fault{Kind: Collision, ID: c.ID, Location: c.Theirs.Location, Message: phrase.Collision(res.Names, c)},
				merge.Failed, aherr.Collision, func(s search) (bool, error) { return s.hasCollision(c) },
			})
		}
	}
	if obstacle := res.Obstacle(); obstacle != nil {
		faults = append(faults, tracked{
			Fault{Kind: Obstacle, Message: obstacle.Error()},
			merge.Failed, aherr.MergeAborted, func(s search) (bool, error) {
				if link, ok := errors.AsType[linkError](obstacle); ok {
					return s.hasWrongLink(link.Location())
				}
				return s.hasAny(toRepair(res))
			},
		})
	}
	for _, f := range res.Errors() {
		if !repeatsCollision(f.Finding, res.Collisions) {
			faults = append(faults, tracked{
				Fault{Kind: Error, Rule: f.Rule, ID: f.ID, Location: f.Location, Message: f.Message},
				merge.Failed, aherr.Reverification, func(s search) (bool, error) { return s.hasFinding(f.Finding) },
			})
		}
	}
	return slices.Concat(faults, unreviewed(res), unrepaired(res))
}

// toRepair returns the findings that a repair could have been for.
func toRepair(res *check.Result) []merge.Finding {
	return slices.DeleteFunc(slices.Clone(res.Findings), func(f merge.Finding) bool {
		return f.Severity != specgraph.Error && (f.Inherited || f.Rule != linter.UniqueNumber.Name)
	})
}

// repeatsCollision reports whether a finding only repeats a reported collision.
func repeatsCollision(f linter.Finding, collisions []merge.Collision) bool {
	return slices.Contains(repeatedID, f.Rule) && slices.ContainsFunc(collisions, func(c merge.Collision) bool { return c.ID == f.ID })
}

func unreviewed(res *check.Result) []tracked {
	var faults []tracked
	for _, review := range res.Pending() {
		fault := Fault{Kind: Review, Digest: review.Digest}
		var ids, losses []string
		for _, o := range res.Overlaps {
			if o.Digest != review.Digest {
				continue
			}
			if o.Why == merge.Lost || o.Why.IsAboutLine() {
				losses = append(losses, phrase.Why(res.Names, o))
			}
			if ids = append(ids, o.ID); len(ids) == 1 {
				fault.ID, fault.Location = o.ID, o.At
			}
		}
		fault.Message = "nobody approved the overlapping changes to " + phrase.List(slices.Compact(ids), 3)
		if reasons := slices.Concat(losses[:min(len(losses), 1)], review.Refusals); len(reasons) > 0 {
			fault.Message += ": " + strings.Join(reasons, "; ")
		}
		faults = append(faults, tracked{fault, merge.NeedsReview, aherr.ReviewRequired, func(s search) (bool, error) {
			approved, err := res.ApprovedAt(s.commit, review.Digest)
			return !approved, err
		}})
	}
	return faults
}

func unrepaired(res *check.Result) []tracked {
	var faults []tracked
	renumbers := slices.ContainsFunc(res.Repairs, func(r merge.Repair) bool { return r.Kind == merge.Renumber && !r.Citation })
	for _, r := range res.Repairs {
		// A citation stays correct as long as the entry that it cites keeps its number.
		if r.Kind == merge.Renumber && r.Citation && renumbers {
			continue
		}
		message := "not done: " + phrase.Repair(r)
		if movesEntry := r.Kind == merge.Renumber && !r.Citation && strings.ContainsFunc(r.From, unicode.IsLetter); movesEntry {
			message = "not done: renumber " + r.From + ", whose number was taken" // the one that was free then may not be today
		}
		faults = append(faults, tracked{
			Fault{Kind: Repair, Rule: string(r.Kind), ID: r.From, Location: r.Location, Message: message},
			merge.NeedsApply, aherr.ApplyRequired, func(s search) (bool, error) { return s.lacksRepair(r) },
		})
	}
	return faults
}
