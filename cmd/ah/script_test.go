package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ah/internal/testutil/gittest"
)

var updateScripts = flag.Bool("update", false, "rewrite the expected output in the scenario files")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ah": main, "git-ah": main})
}

// TestScenarios runs each txtar file below fixtures/scenarios against real git.
func TestScenarios(t *testing.T) {
	const root = "../../fixtures/scenarios"
	groups, err := os.ReadDir(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, group := range groups {
		t.Run(group.Name(), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir: filepath.Join(root, group.Name()), Cmds: scriptCommands, UpdateScripts: *updateScripts,
				Condition: func(name string) (bool, error) { return gitCan(t, name) },
				Setup: func(env *testscript.Env) error {
					env.Vars = append(env.Vars, gittest.Env(env.WorkDir)...)
					return nil
				},
			})
		})
	}
}

// gitCan answers a scenario's condition [reftable].
func gitCan(t *testing.T, feature string) (bool, error) {
	t.Helper()
	if feature != "reftable" {
		return false, fmt.Errorf("unknown condition %q", feature)
	}
	_, err := gittest.At(t, t.TempDir()).Try("init", "--ref-format=reftable")
	return err == nil, nil
}
