package main

import (
	"encoding/json"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"ah/internal/testutil/gittest"
)

// The tokens that the forge accepts: a job's own, and one that a user made.
const (
	jobToken    = "job-token"
	accessToken = "access-token"
)

// A forge stands in for GitHub and GitLab on loopback. It serves a bare repository
// by git's own HTTP backend, and the few API calls that the recipes make.
type forge struct {
	mu       sync.Mutex
	requests []forgeRequest
	statuses []forgeStatus
}

type forgeKey struct{}

type forgeRequest struct {
	branch, target string
	fork, closed   bool
}

type forgeStatus struct {
	Commit  string `json:"-"`
	Context string `json:"context"`
	State   string `json:"state"`
}

func forgeOf(ts *testscript.TestScript) *forge { return ts.Value(forgeKey{}).(*forge) }

// forge publishes the current repository as $FORGE, which becomes its origin, and
// sets the variables by which a job of either service finds it.
func gateForge(ts *testscript.TestScript, _ bool, _ []string) {
	f, work := forgeOf(ts), ts.Getenv("WORK")
	bare := filepath.Join(work, "team", "specs.git")
	mustGit(ts, "clone", "-q", "--bare", ".", bare)
	mustGit(ts, "-C", bare, "config", "http.receivePack", "true")
	mustGit(ts, "remote", "add", "origin", bare)
	git, err := exec.LookPath("git")
	ts.Check(err)

	mux := http.NewServeMux()
	mux.Handle("/team/specs.git/", &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Env: append(gittest.Env(work), "GIT_PROJECT_ROOT="+work, "GIT_HTTP_EXPORT_ALL=1"),
	})
	mux.HandleFunc("GET /api/repos/team/specs/pulls", f.list("open", forgeRequest.asPull))
	mux.HandleFunc("GET /api/projects/1/merge_requests", f.list("opened", forgeRequest.asMergeRequest))
	mux.HandleFunc("GET /api/repos/team/specs/commits/{commit}/status", f.getStatus)
	mux.HandleFunc("POST /api/repos/team/specs/statuses/{commit}", f.postStatus)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, token, isBasic := r.BasicAuth()
		if !isBasic {
			token = strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		}
		if token != jobToken && token != accessToken {
			w.Header().Set("WWW-Authenticate", `Basic realm="forge"`)
			http.Error(w, "bad credentials", http.StatusUnauthorized)
			return
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		mux.ServeHTTP(w, r)
	}))
	ts.Defer(server.Close)
	for name, value := range map[string]string{
		"FORGE": bare, "GITHUB_SERVER_URL": server.URL, "GITHUB_API_URL": server.URL + "/api", "GITHUB_REPOSITORY": "team/specs",
		"CI_PROJECT_URL": server.URL + "/team/specs", "CI_API_V4_URL": server.URL + "/api", "CI_PROJECT_ID": "1",
		"CI_DEFAULT_BRANCH": "main", "CI_JOB_TOKEN": jobToken,
	} {
		ts.Setenv(name, value)
	}
}

type jsonObject = map[string]any

func (r forgeRequest) source() int {
	if r.fork {
		return 2
	}
	return 1
}

func (r forgeRequest) asPull() jsonObject {
	return jsonObject{
		"head": jsonObject{"ref": r.branch, "repo": jsonObject{"id": r.source()}},
		"base": jsonObject{"ref": r.target, "repo": jsonObject{"id": 1}},
	}
}

func (r forgeRequest) asMergeRequest() jsonObject {
	return jsonObject{"source_branch": r.branch, "target_branch": r.target, "source_project_id": r.source(), "target_project_id": 1}
}

// list serves the requests in pages that are smaller than any client asks for.
func (f *forge) list(open string, encode func(forgeRequest) jsonObject) http.HandlerFunc {
	const pageSize = 3
	return func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		matching := slices.DeleteFunc(slices.Clone(f.requests), func(req forgeRequest) bool { return req.closed && r.FormValue("state") == open })
		items := []jsonObject{}
		for i, req := range matching {
			if i/pageSize+1 == max(page, 1) {
				items = append(items, encode(req))
			}
		}
		_ = json.NewEncoder(w).Encode(items) // the client reports a broken answer
	}
}

// getStatus serves the latest status of each context.
func (f *forge) getStatus(w http.ResponseWriter, r *http.Request) {
	latest := []forgeStatus{}
	for _, s := range slices.Backward(f.statuses) {
		if s.Commit == r.PathValue("commit") && !slices.ContainsFunc(latest, func(later forgeStatus) bool { return later.Context == s.Context }) {
			latest = append(latest, s)
		}
	}
	_ = json.NewEncoder(w).Encode(jsonObject{"statuses": latest}) // the client reports a broken answer
}

func (f *forge) postStatus(w http.ResponseWriter, r *http.Request) {
	s := forgeStatus{Commit: r.PathValue("commit")}
	if err := json.NewDecoder(r.Body).Decode(&s); err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	f.statuses = append(f.statuses, s)
}

// request TARGET open|closed|fork BRANCH... adds a request for each branch.
func gateRequest(ts *testscript.TestScript, _ bool, args []string) {
	f := forgeOf(ts)
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, branch := range args[2:] {
		f.requests = append(f.requests, forgeRequest{branch: branch, target: args[0], fork: args[1] == "fork", closed: args[1] == "closed"})
	}
}

// statuses BRANCH [CONTEXT=STATE...] wants exactly these reports on a branch's tip, in order.
func gateStatuses(ts *testscript.TestScript, _ bool, args []string) {
	mustGit(ts, "-C", ts.Getenv("FORGE"), "rev-parse", "refs/heads/"+args[0])
	f, tip := forgeOf(ts), strings.TrimSpace(ts.ReadFile("stdout"))
	f.mu.Lock()
	defer f.mu.Unlock()
	var got []string
	for _, s := range f.statuses {
		if s.Commit == tip {
			got = append(got, s.Context+"="+s.State)
		}
	}
	if !slices.Equal(got, args[1:]) {
		ts.Fatalf("%s has the statuses %q, want %q", args[0], got, args[1:])
	}
}

// land BRANCH squashes a request into main, as the forge does once its check has passed.
func gateLand(ts *testscript.TestScript, _ bool, args []string) {
	mustGit(ts, "fetch", "-q", "origin")
	scriptExit(ts, false, []string{"0", "ah", "merge", "check", "origin/" + args[0], "--into", "origin/main"})
	mustGit(ts, "merge", "-q", "--squash", "origin/"+args[0])
	scriptCommit(ts, false, []string{"Land " + args[0]})
	mustGit(ts, "push", "-q", "origin", "main")
	f := forgeOf(ts)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.requests[slices.IndexFunc(f.requests, func(r forgeRequest) bool { return r.branch == args[0] })].closed = true
}
