package merge

import (
	"fmt"
	"slices"

	aherr "ah/errors"
	"ah/specgraph"
)

// A Verdict is the answer to whether a merge may land.
type Verdict string

// The verdicts.
const (
	Merged      Verdict = "merged"
	NeedsApply  Verdict = "needs_apply"
	NeedsReview Verdict = "needs_review"
	Conflicted  Verdict = "conflicted"
	Failed      Verdict = "failed"
)

// A State is a step of the lifecycle.
type State string

// The states.
const (
	StateDiverged             State = "diverged"
	StateCollisionChecked     State = "collision_checked"
	StateNeedsReview          State = "needs_review"
	StateRenameReplayed       State = "rename_replayed"
	StateReverified           State = "ref_integrity_reverified"
	StateMerged               State = "merged"
	StateCollisionFailed      State = "collision_failed"
	StateReverificationFailed State = "reverification_failed"
	StateMergeFailed          State = "merge_failed"
)

// Errors returns the findings that fail the merge.
func (r *Report) Errors() []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Severity != specgraph.Error })
}

// Pending returns the reviews that have no valid approval.
func (r *Report) Pending() []Review {
	return slices.DeleteFunc(slices.Clone(r.Reviews), func(review Review) bool { return review.ApprovedBy != "" })
}

// Obstacle returns why a repair could not be planned, or nil.
func (r *Report) Obstacle() error { return r.obstacle }

// An ObstacleError is a repair that could not be planned, and the files concerned.
type ObstacleError struct {
	Paths []string
	Err   error
}

func (e *ObstacleError) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *ObstacleError) Unwrap() error { return e.Err }

func obstacleIn(path, format string, args ...any) error {
	return &ObstacleError{[]string{path}, fmt.Errorf(format, args...)}
}

// decide gives the first verdict that applies, and the states that lead to it.
func (r *Report) decide() {
	reviewed := []State{StateDiverged, StateCollisionChecked}
	if len(r.Reviews) > 0 {
		reviewed = append(reviewed, StateNeedsReview)
	}
	end := func(verdict Verdict, code aherr.Code, states []State, more ...State) {
		r.Verdict, r.Code, r.States = verdict, code, slices.Concat(states, more)
	}
	switch {
	case len(r.Collisions) > 0:
		end(Failed, aherr.Collision, reviewed[:1], StateCollisionFailed)
	case len(r.Conflicts) > 0:
		end(Conflicted, aherr.TextualConflict, reviewed[:2])
	case r.obstacle != nil:
		end(Failed, aherr.MergeAborted, reviewed, StateMergeFailed)
	case len(r.Errors()) > 0:
		end(Failed, aherr.Reverification, reviewed, StateRenameReplayed, StateReverificationFailed)
	case len(r.Pending()) > 0:
		end(NeedsReview, aherr.ReviewRequired, reviewed)
	case len(r.Repairs) > 0:
		end(NeedsApply, aherr.ApplyRequired, reviewed, StateRenameReplayed, StateReverified)
	default:
		end(Merged, "", reviewed, StateRenameReplayed, StateReverified, StateMerged)
	}
}

// Abort turns the verdict into that of a merge that could not be written.
func (r *Report) Abort(cause error) {
	r.obstacle = cause
	r.decide()
}

// Landed turns the verdict into that of a merge whose plan has been carried out.
// The repairs stay listed, as what was done.
func (r *Report) Landed() {
	if r.Verdict == NeedsApply {
		r.Verdict, r.Code, r.States = Merged, "", append(r.States, StateMerged)
	}
}
