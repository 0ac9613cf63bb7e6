package hooks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	aherr "ah/errors"
	"ah/internal/infra/config"
	"ah/internal/infra/git"
	"ah/internal/infra/program"
)

// A Problem is one thing that keeps ah from working in a clone.
type Problem struct {
	// Check is "setup", "binary", "path", "config" or "history".
	Check   string     `json:"check"`
	Message string     `json:"message"`
	Hint    aherr.Step `json:"cure"`
}

// A Diagnosis is what is wrong with a clone.
type Diagnosis struct {
	Problems []Problem `json:"problems"`
	Warnings []string  `json:"-"`
}

// Diagnose examines a clone for the ah at the absolute path binary. It changes nothing.
func Diagnose(ctx context.Context, repo *git.Repo, binary string) (*Diagnosis, error) {
	d := &Diagnosis{Problems: []Problem{}}
	ah := d.checkPath(binary)
	if err := d.checkSetup(ctx, repo, binary, ah); err != nil {
		return nil, err
	}
	if repo.Root() != "" {
		if _, err := config.Load(filepath.Join(repo.Root(), config.Path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			d.addError("config", aherr.From(err))
		}
	}
	if repo.IsShallow() {
		d.add("history", "git fetch --unshallow", "fetch the whole history",
			"the clone is shallow, so the common ancestor of two branches may be missing")
	}
	return d, nil
}

// Hints returns the steps that fix the problems, without duplicates.
func (d *Diagnosis) Hints() []aherr.Step {
	var steps []aherr.Step
	for _, problem := range d.Problems {
		if !slices.Contains(steps, problem.Hint) {
			steps = append(steps, problem.Hint)
		}
	}
	return steps
}

func (d *Diagnosis) add(check, command, why, format string, args ...any) {
	d.Problems = append(d.Problems, Problem{check, fmt.Sprintf(format, args...), aherr.Step{Command: program.Command(command), Description: why}})
}

func (d *Diagnosis) addError(check string, err *aherr.Error) {
	d.add(check, err.Remediation[0].Command, err.Remediation[0].Description, "%s", err.Message)
}

// checkPath returns the command that runs this ah in the user's shell.
func (d *Diagnosis) checkPath(binary string) string {
	if program.ViaGit() { // git found it, whichever ah is on PATH
		return "ah"
	}
	found, err := exec.LookPath("ah")
	if err != nil && !errors.Is(err, exec.ErrDot) {
		d.Warnings = append(d.Warnings, "no ah is on PATH, so the commands that it prints will not run as written")
		return binary
	}
	what := describeMismatch(binary, found)
	if what == "" {
		return "ah"
	}
	d.add("path", "export PATH="+aherr.Command(filepath.Dir(binary))+`:"$PATH"`, "put this ah first, in your shell's profile too; or install git-ah, and type git ah",
		"the ah on PATH, %s, is %s; this one is %s", found, what, binary)
	return binary
}

func (d *Diagnosis) checkSetup(ctx context.Context, repo *git.Repo, binary, ah string) error {
	install, why := aherr.Command(ah, "merge", "install"), "set up what is missing or stale"
	recorded, isSet, err := repo.LocalConfig(ctx, binaryKey)
	if err != nil {
		return err
	}
	if isSet {
		if _, err := os.Stat(recorded); err != nil {
			d.add("binary", install, why, "the hooks and the merge driver run %s, which is gone", recorded)
		} else if _, err := exec.LookPath(recorded); err != nil {
			d.add("binary", install, why, "the hooks and the merge driver run %s, which is not executable", recorded)
		} else if what := describeMismatch(binary, recorded); what != "" {
			d.add("binary", install, why, "the hooks and the merge driver run %s, which is %s", recorded, what)
		}
		binary = recorded // so that the settings are not each reported for the same problem
	}
	plan, err := planInstall(ctx, repo, binary)
	if err != nil {
		return err
	}
	for _, blocker := range plan.blockers {
		if blocker.Code != aherr.BadConfig { // the config has a check of its own
			d.addError("setup", blocker)
		}
	}
	for _, step := range plan.Steps {
		d.add("setup", install, why, "%s: %s", step.Subject, step.Reason)
	}
	if plan.inactive != nil {
		d.addError("setup", plan.inactive)
	}
	d.Warnings = append(d.Warnings, plan.Warnings...)
	return nil
}
