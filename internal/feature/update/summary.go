package update

import (
	"fmt"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/report/phrase"
)

// Summary counts the branches by what became of them.
func (r *Result) Summary() string {
	if len(r.Branches) == 0 {
		return fmt.Sprintf("%s has no live branch besides %s", r.Remote, r.Target)
	}
	var counts []string
	for _, kind := range []struct {
		action Action
		words  string
	}{
		{Refused, "refused"}, {Repaired, "repaired"}, {WouldRepair, "to repair"}, {NeedsPerson, "left to a person"}, {Unchanged, "unchanged"},
	} {
		if n := len(r.named(kind.action)); n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", kind.words))
		}
	}
	return fmt.Sprintf("checked %s of %s against %s: %s", phrase.Count(len(r.Branches), "branch"), r.Remote, r.Target, strings.Join(counts, ", "))
}

// Failure returns an error if a push was refused, and otherwise nil.
func (r *Result) Failure() *aherr.Error {
	refused := r.named(Refused)
	if len(refused) == 0 {
		return nil
	}
	failure := aherr.New(aherr.PushRefused, "the repair could not be pushed to %s", phrase.List(refused, 3)).
		Hint(r.request.command(true, refused), "try again, if the branch moved or you may now push to it")
	failure.Remediation = append(failure.Remediation, r.Steps()...)
	return failure
}

// Steps returns what to run next for the branches that are not repaired.
func (r *Result) Steps() (steps []aherr.Step) {
	if pending := r.named(WouldRepair); len(pending) > 0 {
		step := aherr.Step{Command: r.request.command(true, pending), Description: "push the repairs"}
		if step.Human = len(r.request.Branches) == 0; step.Human {
			step.Description += ", leaving out each branch that is not meant to be merged into " + r.Target
		}
		steps = append(steps, step)
	}
	if left := r.named(NeedsPerson); len(left) > 0 {
		check := []string{"ah", "merge", "check", r.Remote + "/" + left[0], "--into", r.Remote + "/" + r.Target}
		steps = append(steps,
			aherr.Step{Command: aherr.Command("git", "fetch", r.Remote), Description: "get the branches"},
			aherr.Step{Command: aherr.Command(r.request.withConfig(check)...), Description: "see what a person must do about a branch"})
	}
	return steps
}

// With returns the branches that had an action.
func (r *Result) With(action Action) []Branch {
	return slices.DeleteFunc(slices.Clone(r.Branches), func(b Branch) bool { return b.Action != action })
}

func (r *Result) named(action Action) (names []string) {
	for _, b := range r.With(action) {
		names = append(names, b.Name)
	}
	return names
}

// command returns the command line that updates some branches as req does.
func (req Request) command(push bool, branches []string) string {
	words := req.withConfig([]string{"ah", "merge", "update", "--remote", req.Remote})
	if push {
		words = append(words, "--push")
	}
	if slices.ContainsFunc(branches, func(name string) bool { return strings.HasPrefix(name, "-") }) {
		words = append(words, "--")
	}
	return aherr.Command(append(words, branches...)...)
}

func (req Request) withConfig(words []string) []string {
	if req.ConfigFile == "" {
		return words
	}
	return append(words, "--config", req.ConfigFile)
}
