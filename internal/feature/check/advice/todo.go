package advice

import (
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/infra/program"
	"ah/merge"
	"ah/merge/overlap"
)

// maxOneLiner is the length, in bytes, beyond which steps are not joined into one command.
const maxOneLiner = 200

// An Action is the gist of the next steps, for the first lines of a report. Its
// commands are already under the name that the user ran ah by.
type Action struct {
	// Text is a sentence. If there is a Command, it leads up to that.
	Text string
	// Command does all of the steps. It is "" if one of them needs a person.
	Command string
}

func (a Action) String() string { return strings.TrimSpace(a.Text + " " + a.Command) }

// ToDo returns what to do about a merge that has not passed.
func ToDo(r *check.Result) Action { return nextSteps(r).toDo() }

func (s *script) toDo() Action {
	needsPerson := slices.ContainsFunc(s.steps, func(step step) bool { return step.Human })
	applies := slices.ContainsFunc(s.steps, func(step step) bool { return step.purpose == toApply })
	var commands []string
	for _, step := range s.steps {
		commands = append(commands, program.Command(step.Command))
	}
	line := strings.Join(commands, " && ")
	if runsNow := !needsPerson && !s.Clone.Queued && len(line) <= maxOneLiner; runsNow && applies {
		return Action{"To repair it, run" + s.where() + ":", line}
	}
	differs := func(c merge.Collision) bool { return !s.isSame(c) }
	what := "Run ah merge apply"
	switch {
	case s.repaired && s.Code != aherr.Collision:
		what = "Check it together with its later repair"
	case s.Code == aherr.Collision && !slices.ContainsFunc(s.Collisions, differs):
		what = "Keep one of the two, since they are the same"
	case s.Code == aherr.Collision && needsPerson:
		what = "Rename one of the two by hand"
	case s.Code == aherr.Collision:
		what = "Rename one of the two with ah rename"
	case s.Code == aherr.TextualConflict && len(s.rivals()) > 0:
		what = "Give one of the two entries another number with ah rename"
	case s.Code == aherr.TextualConflict:
		what = "Resolve the conflicts by hand, then run ah merge apply"
	case s.Code == aherr.Reverification:
		what = "Fix the errors by hand, then run ah merge apply"
	case s.Code == aherr.MergeAborted:
		what = "Make that repair by hand, then run ah merge apply"
	case s.Code == aherr.ReviewRequired:
		what = "A person must review that, then run ah merge approve and ah merge apply"
	}
	return Action{Text: program.Prose(what) + "; the next steps have the details."}
}

// where names the branch to run the steps on, if none of them switches to it. A
// reader of a CI log may have another one checked out.
func (s *script) where() string {
	switch theirs := s.tips[overlap.Theirs]; {
	case s.remote == "":
		return ""
	case theirs.Branch() == "":
		return " on the branch that is to be merged"
	case theirs.Is(s.Merge.Head.Branch):
		return " on " + theirs.Name
	}
	return ""
}
