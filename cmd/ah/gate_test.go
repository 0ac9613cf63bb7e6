package main

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"

	"ah/internal/testutil/gittest"
)

// TestGate runs the commands of action.yml, gate/gitlab.yml and
// .pre-commit-hooks.yaml, on clones shaped as those services make them. The ah
// that they check with is the one under test, on PATH.
func TestGate(t *testing.T) {
	t.Parallel()
	project, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	verbs := map[string]func(*testscript.TestScript, bool, []string){
		"runner": gateRunner, "precommit": gatePreCommit,
		"job": jobVerb("ah-merge-check"), "updatejob": jobVerb("ah-merge-update"),
		"install": actionVerb("Install ah"), "action": actionVerb("Check the merge"), "updateaction": actionVerb("Repair the open pull requests"),
		"forge": gateForge, "request": gateRequest, "statuses": gateStatuses, "land": gateLand,
	}
	maps.Copy(verbs, scriptCommands)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(project, "fixtures", "gate"), Cmds: verbs,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, gittest.Env(env.WorkDir)...)
			env.Vars = append(env.Vars, "PROJECT="+project, "GITHUB_ACTION_PATH="+project, "AH_HOME="+project,
				"RUNNER_TEMP="+env.WorkDir, "GITHUB_STEP_SUMMARY="+filepath.Join(env.WorkDir, "summary"))
			env.Values[forgeKey{}] = new(forge)
			return nil
		},
	})
}

// runner REPO REF enters a new clone as a CI runner makes it: one commit deep,
// detached, with no branch and no origin/HEAD.
func gateRunner(ts *testscript.TestScript, _ bool, args []string) {
	dir, err := os.MkdirTemp(ts.Getenv("WORK"), "runner")
	ts.Check(err)
	ts.Check(ts.Chdir(dir))
	ts.Check(ts.Exec("sh", "-ec", `git init -q; git remote add origin "file://$1"
		git fetch -q --no-tags --depth=1 origin "+$2:refs/remotes/job"; git checkout -q --detach job`, "sh", args[0], args[1]))
	ts.Check(os.WriteFile(ts.Getenv("GITHUB_STEP_SUMMARY"), nil, 0o644))
}

func readRecipe(ts *testscript.TestScript, name string, into any) {
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(filepath.Join(ts.Getenv("PROJECT"), name))), into))
}

var expression = regexp.MustCompile(`^\$\{\{ (?:github\.(?:event\.)?)?(\S+) \}\}$`)

type actionStep struct {
	Name, Run string
	Env       map[string]string
}

// actionVerb returns the verb VERB CODE FIELD=VALUE..., which runs the action's
// step of this name with these fields of the context. It must exit with CODE. The
// default branch is main, and the action comes from the folder owner/ah.
func actionVerb(stepName string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		var action struct {
			Inputs map[string]struct{ Default string }
			Runs   struct{ Steps []actionStep }
		}
		readRecipe(ts, "action.yml", &action)
		values := map[string]string{"repository.default_branch": "main", "server_url": "file://" + ts.Getenv("WORK"), "action_repository": "owner/ah"}
		values["token"] = jobToken
		for name, input := range action.Inputs {
			values["inputs."+name] = cmp.Or(values[expression.ReplaceAllString(input.Default, "$1")], input.Default)
		}
		for _, arg := range args[1:] {
			field, value, _ := strings.Cut(arg, "=")
			values[field] = value
		}
		if slices.ContainsFunc(action.Runs.Steps, func(s actionStep) bool { return s.Run == "" }) {
			ts.Fatalf("a step uses another action, which may change the job that calls this one")
		}
		step := action.Runs.Steps[slices.IndexFunc(action.Runs.Steps, func(s actionStep) bool { return s.Name == stepName })]
		for name, value := range step.Env {
			ts.Setenv(name, values[expression.ReplaceAllString(value, "$1")])
		}
		scriptExit(ts, false, []string{args[0], "bash", "-eo", "pipefail", "-c", step.Run})
	}
}

// jobVerb returns the verb VERB CODE, which runs a GitLab job's script. It must exit with CODE.
func jobVerb(name string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		var jobs map[string]struct{ Script []string }
		readRecipe(ts, "gate/gitlab.yml", &jobs)
		scriptExit(ts, false, []string{args[0], "bash", "-eo", "pipefail", "-c", strings.Join(jobs[name].Script, "\n")})
	}
}

// precommit CODE ID [ARG...] runs a hook of .pre-commit-hooks.yaml, which must exit with CODE.
func gatePreCommit(ts *testscript.TestScript, _ bool, args []string) {
	var hooks []struct{ ID, Entry string }
	readRecipe(ts, ".pre-commit-hooks.yaml", &hooks)
	for _, hook := range hooks {
		if hook.ID == args[1] {
			scriptExit(ts, false, append([]string{args[0], "sh", "-c", hook.Entry + ` "$@"`, "sh"}, args[2:]...))
			return
		}
	}
	ts.Fatalf("no hook %s", args[1])
}
