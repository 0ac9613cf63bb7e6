package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func projectFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../../" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// gitlabRules is a `rules:` list whose conditions use only &&, == and !=.
type gitlabRules []struct{ If, When string }

func (rules gitlabRules) allow(variables map[string]string) bool {
	value := func(word string) string {
		return os.Expand(strings.Trim(word, `"`), func(name string) string { return variables[name] })
	}
	for _, rule := range rules {
		matches := true
		for condition := range strings.SplitSeq(rule.If, "&&") {
			if words := strings.Fields(condition); len(words) == 3 {
				matches = matches && (value(words[0]) == value(words[2])) == (words[1] == "==")
			} else if len(words) == 1 {
				matches = matches && value(words[0]) != ""
			}
		}
		if matches {
			return rule.When != "never"
		}
	}
	return false
}

// GitLab puts a job that has no rules in every pipeline that workflow:rules
// allows. Without workflow:rules, it leaves the job out of merge request pipelines.
func TestGitLabRecipeKeepsTheProjectsOwnJobs(t *testing.T) {
	var recipe map[string]struct{ Rules gitlabRules }
	if err := yaml.Unmarshal(projectFile(t, "gate/gitlab.yml"), &recipe); err != nil {
		t.Fatal(err)
	}
	for _, event := range []struct {
		source, branch, requests string
		ownJobs, gate            bool
	}{
		{source: "merge_request_event", requests: "a/b!1", ownJobs: true, gate: true},
		{source: "push", branch: "topic", requests: "a/b!1"},
		{source: "push", branch: "topic", ownJobs: true},
		{source: "push", branch: "main", ownJobs: true, gate: true},
		{source: "push", branch: "main", requests: "a/b!2", ownJobs: true, gate: true},
		{source: "push", ownJobs: true}, // a tag
		{source: "schedule", branch: "topic", requests: "a/b!1", ownJobs: true},
	} {
		variables := map[string]string{
			"CI_PIPELINE_SOURCE": event.source, "CI_COMMIT_BRANCH": event.branch, "CI_OPEN_MERGE_REQUESTS": event.requests, "CI_DEFAULT_BRANCH": "main",
		}
		ownJobs := recipe["workflow"].Rules.allow(variables)
		if gate := ownJobs && recipe["ah-merge-check"].Rules.allow(variables); ownJobs != event.ownJobs || gate != event.gate {
			t.Errorf("%+v: the project's jobs run: %t, the gate runs: %t", event, ownJobs, gate)
		}
	}
}

// With go-version-file, setup-go would install exactly the patch that go.mod names.
func TestWorkflowsUseTheNewestPatchOfGo(t *testing.T) {
	minor := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindSubmatch(projectFile(t, "go.mod"))[1]
	wanted := regexp.MustCompile(`go-version: ` + regexp.QuoteMeta(string(minor)) + `\.x\s+check-latest: true`)
	for _, name := range []string{"ci.yml", "release.yml"} {
		if !wanted.Match(projectFile(t, ".github/workflows/"+name)) {
			t.Errorf("%s does not ask for the latest Go %s", name, minor)
		}
	}
}

func TestGitLabRecipeRepairsOnlyWithATokenAndNeverForAFork(t *testing.T) {
	var recipe map[string]struct{ Rules gitlabRules }
	if err := yaml.Unmarshal(projectFile(t, "gate/gitlab.yml"), &recipe); err != nil {
		t.Fatal(err)
	}
	for _, event := range []struct {
		source, branch, from, target string
		repairs                      bool
	}{
		{source: "push", branch: "main", repairs: true},
		{source: "schedule", branch: "main", repairs: true},
		{source: "push", branch: "topic"},
		{source: "merge_request_event", from: "1", target: "main", repairs: true},
		{source: "merge_request_event", from: "1", target: "release"},
		{source: "merge_request_event", from: "2", target: "main"},
	} {
		for _, token := range []string{"", "secret"} {
			runs := recipe["ah-merge-update"].Rules.allow(map[string]string{
				"AH_UPDATE_TOKEN": token, "CI_PIPELINE_SOURCE": event.source, "CI_COMMIT_BRANCH": event.branch, "CI_DEFAULT_BRANCH": "main",
				"CI_MERGE_REQUEST_PROJECT_ID": "1", "CI_MERGE_REQUEST_SOURCE_PROJECT_ID": event.from, "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": event.target,
			})
			if runs != (event.repairs && token != "") {
				t.Errorf("%+v, with the token %q: the job runs: %t", event, token, runs)
			}
		}
	}
}
