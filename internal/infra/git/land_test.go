package git_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
)

const record = ".ah/approvals/1.yaml"

// beforeMerge returns a repository whose feature branch edits, adds, moves and
// deletes files, with an uncommitted approval and the user's unrelated work.
func beforeMerge(t *testing.T, options ...string) *gittest.Repo {
	g := gittest.New(t, options...)
	g.Diverge(
		files{"spec": "base\n", "old/moved": lines("moved"), "edited": "0\n", "notes": "0\n", "becomes": "file\n", ".gitignore": "*.log\n"},
		files{"spec": "ours\n"},
		files{"spec": "theirs\n", "old": deleted, "new/moved": lines("moved"), "edited": "1\n", "becomes": deleted, "becomes/folder": "x\n"},
	)
	g.Write(files{record: "approved\n", "notes": "mine\n", "untracked": "mine\n"})
	return g
}

var landed = files{
	"spec": "repaired\n", "new/moved": lines("moved"), "edited": "1\n", "becomes/folder": "x\n", "out/added.log": "added\n",
	".gitignore": "*.log\n", record: "approved\n", "notes": "mine\n", "untracked": "mine\n",
}

// plan returns the request that lands a repaired merge of feature, before or during git's own merge.
func plan(ctx context.Context, r *git.Repo) git.LandRequest {
	req := git.LandRequest{Head: must(r.Head(ctx)), Adopt: []string{record}}
	theirs := must(r.Resolve(ctx, "feature"))
	tree := must(r.Merge(ctx, git.MergeRequest{Ours: req.Head.Commit, Theirs: theirs})).Tree
	if len(must(r.MergeHeads(ctx))) > 0 {
		req.Index = must(r.IndexTree(ctx)).Tree
		tree = req.Index
	}
	tree = must(r.WriteTree(ctx, tree, []git.Change{
		{Path: "spec", Text: "repaired\n"}, {Path: record, Text: "approved\n"}, {Path: "out/added.log", Text: "added\n"},
	}))
	req.Commit = must(r.CommitTree(ctx, git.CommitRequest{Tree: tree, Parents: []git.OID{req.Head.Commit, theirs}, Message: "merged"}))
	return req
}

func copyOf(t *testing.T, g *gittest.Repo) *gittest.Repo {
	dir := t.TempDir()
	check(os.CopyFS(dir, os.DirFS(g.Dir)))
	return gittest.At(t, dir)
}

// state returns all that a refusal must leave as it was.
func state(g *gittest.Repo) files {
	all := onDisk(g.Dir)
	maps.Copy(all, files{
		"<index>": g.Read(".git/index"), "<refs>": g.Git("show-ref", "--head"), "<merge>": g.Read(".git/MERGE_HEAD"), "<litter>": litter(g),
	})
	return all
}

// litter returns the locks, drafts and journals in the git directory.
func litter(g *gittest.Repo) (found string) {
	check(filepath.WalkDir(g.Path(".git"), func(path string, _ os.DirEntry, err error) error {
		if name := filepath.Base(path); strings.HasSuffix(name, ".lock") || strings.Contains(name, "draft") || name == "landing.json" {
			found += name + " "
		}
		return err
	}))
	return found
}

func wantLanded(t *testing.T, g *gittest.Repo, status string) {
	t.Helper()
	equal(t, "files", onDisk(g.Dir), landed)
	equal(t, "status", g.Git("status", "--porcelain"), status)
	equal(t, "history", g.Git("log", "--first-parent", "--format=%s"), "merged\nours\nbase")
	merge, _ := g.Try("rev-parse", "--verify", "--quiet", "MERGE_HEAD")
	equal(t, "leftovers", litter(g)+merge, "")
	g.Git("fsck", "--strict")
}

const ownWork = " M notes\n?? untracked"

func TestLand(t *testing.T) {
	for name, c := range map[string]struct {
		setUp  []string
		status string
	}{
		"detached":       {[]string{"switch --detach"}, ownWork},
		"staged work":    {[]string{"add notes untracked .ah"}, "M  notes\nA  untracked"},
		"during a merge": {[]string{"merge feature"}, ownWork},
		"split index":    {[]string{"config core.splitIndex true", "update-index --split-index"}, ownWork},
		"linked worktree": {[]string{
			"switch --detach", "worktree add linked main", "-C linked config merge.ah.driver false",
		}, ownWork},
	} {
		t.Run(name, func(t *testing.T) {
			g := beforeMerge(t, "--object-format=sha256")
			for _, command := range c.setUp {
				_, _ = g.Try(strings.Fields(command)...)
			}
			if name == "linked worktree" {
				g = gittest.At(t, g.Path("linked"))
				g.Write(files{record: "approved\n", "notes": "mine\n", "untracked": "mine\n"})
			}
			r := open(t, g.Path(".ah"))
			check(r.Land(t.Context(), plan(t.Context(), r)))
			check(r.Close())
			wantLanded(t, g, c.status)
		})
	}
}

func TestLandRefusesAndChangesNothing(t *testing.T) {
	original := beforeMerge(t)
	// The filter fails on new content only, so after other files have been written.
	original.Write(files{".git/config": original.Read(".git/config") + "[filter \"broken\"]\nclean = cat\nsmudge = grep -v -e repaired -e added\nrequired\n"})
	write := func(f files) func(*gittest.Repo) { return func(g *gittest.Repo) { g.Write(f) } }
	then := func(f files, args ...string) func(*gittest.Repo) {
		return func(g *gittest.Repo) { g.Write(f); _, _ = g.Try(args...) }
	}
	for name, c := range map[string]struct {
		merging   bool
		meanwhile func(*gittest.Repo)
		names     string
	}{
		"modified":           {false, write(files{"edited": "mine\n", "old/moved": "mine\n"}), "edited, old/moved"},
		"staged":             {false, then(files{"edited": "mine\n"}, "add", "edited"), "edited"},
		"assumed unchanged":  {false, then(files{"edited": "mine\n"}, "update-index", "--assume-unchanged", "edited"), "edited"},
		"untracked":          {false, write(files{"new/moved": "mine\n", "out": "mine\n"}), "new/moved, out"},
		"ignored":            {false, write(files{"out/added.log": "mine\n"}), "out/added.log"},
		"ignored folder":     {false, write(files{"out/added.log/x": "mine\n"}), "out/added.log/x"},
		"symlink":            {false, func(g *gittest.Repo) { check(os.Symlink("old", g.Path("out"))) }, ": out"},
		"another approval":   {false, write(files{record: "mine\n"}), record},
		"branch moved":       {false, then(nil, "commit", "--allow-empty", "--message=later"), "main moved"},
		"branch switched":    {false, then(nil, "switch", "--create", "other"), "main moved"},
		"index lock":         {false, write(files{".git/index.lock": ""}), "index.lock"},
		"ref lock":           {false, write(files{".git/refs/heads/main.lock": ""}), "main.lock"},
		"merge begun":        {false, then(nil, "merge", "feature"), "another merge"},
		"conflict edited":    {true, write(files{"spec": "mine\n"}), "git add -- spec"},
		"conflict resolved":  {true, then(files{"spec": "mine\n"}, "add", "spec"), "merge in progress changed"},
		"merge given up":     {true, then(nil, "merge", "--quit"), "merge in progress changed"},
		"failing filter":     {false, write(files{".git/info/attributes": "spec filter=broken\n"}), "broken"},
		"failing in a merge": {true, write(files{".git/info/attributes": "*.log filter=broken\n"}), "broken"},
	} {
		t.Run(name, func(t *testing.T) {
			g := copyOf(t, original)
			if c.merging {
				_, _ = g.Try("merge", "feature")
			}
			r := open(t, g.Dir)
			req := plan(t.Context(), r)
			c.meanwhile(g)
			before := state(g)
			wantError(t, r.Land(t.Context(), req), aherr.MergeAborted, c.names)
			equal(t, "state", state(g), before)
		})
	}
}

func TestAnInterruptedLandingEndsCleanly(t *testing.T) {
	g := beforeMerge(t)
	r, before := open(t, g.Dir), state(g)
	landUntil := func(step string) error {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		defer git.OnStep(func(done string) {
			if done == step {
				cancel()
			}
		})()
		return r.Land(ctx, plan(ctx, r))
	}
	if err := landUntil("keep objects"); !errors.Is(err, context.Canceled) {
		t.Errorf("interrupted before any file changed: %v", err)
	}
	equal(t, "state", state(g), before)
	check(landUntil("write files"))
	wantLanded(t, g, ownWork)
}

func TestLandConvertsFilesAndStaysSparse(t *testing.T) {
	g := beforeMerge(t)
	g.Write(files{".git/info/attributes": "spec filter=shout\n"})
	g.Git("config", "core.autocrlf", "true")
	g.Git("config", "filter.shout.smudge", "tr a-z A-Z")
	g.Git("config", "filter.shout.clean", "tr A-Z a-z")
	g.Git("sparse-checkout", "set", "--sparse-index", ".ah")
	_, _ = g.Try("merge", "feature")
	r := open(t, g.Dir)
	check(r.Land(t.Context(), plan(t.Context(), r)))
	equal(t, "files", []string{g.Read("spec"), g.Read("new/moved"), g.Git("show", "HEAD:spec")}, []string{"REPAIRED\r\n", deleted, "repaired"})
	equal(t, "status", g.Git("status", "--porcelain"), ownWork)
}

func TestLandLeavesNoReferenceToAScratchObject(t *testing.T) {
	g := beforeMerge(t)
	g.Write(files{"own/folder": "staged\n"})
	g.Git("add", "own")
	r := open(t, g.Dir)
	check(r.Land(t.Context(), plan(t.Context(), r)))
	check(r.Close())
	g.Git("fsck", "--strict") // it checks the trees that the index caches, too
}

func TestLandOnAnUnbornBranch(t *testing.T) {
	g := gittest.New(t)
	ctx, r := t.Context(), open(t, g.Dir)
	commit := must(r.CommitTree(ctx, git.CommitRequest{Tree: must(r.WriteTree(ctx, "", []git.Change{{Path: "a", Text: "a"}})), Message: "first"}))
	check(r.Land(ctx, git.LandRequest{Head: git.Head{Branch: "main"}, Commit: commit}))
	equal(t, "result", []string{g.Git("rev-parse", "main"), g.Read("a"), g.Git("status", "--porcelain")}, []string{commit, "a", ""})
}

// staging turns a plan into one that leaves the merge uncommitted.
func staging(ctx context.Context, r *git.Repo, req git.LandRequest) git.LandRequest {
	c := must(r.Commit(ctx, req.Commit))
	req.Commit, req.Tree, req.MergeHead, req.Message = "", c.Tree, c.Parents[1], c.Message
	return req
}

func TestLandWithoutCommitting(t *testing.T) {
	g := beforeMerge(t)
	ctx, r := t.Context(), open(t, g.Dir)
	req := staging(ctx, r, plan(ctx, r))
	g.Git("add", "notes")
	wantError(t, r.Land(ctx, req), aherr.MergeAborted, "staged", "notes")
	g.Git("restore", "--staged", "notes")
	check(r.Land(ctx, req))
	check(r.Close())
	g.Git("commit", "--no-edit")
	equal(t, "second parent", g.Git("rev-parse", "HEAD^2"), req.MergeHead)
	wantLanded(t, g, ownWork)
}

func TestBeginMergeLeavesWhatGitWould(t *testing.T) {
	g := beforeMerge(t)
	before := onDisk(g.Dir)
	_, _ = g.Try("merge", "feature")
	index := g.Git("ls-files", "--stage")
	g.Git("merge", "--abort")

	ctx, r := t.Context(), open(t, g.Dir)
	req := git.BeginMergeRequest{Head: must(r.Head(ctx)), Theirs: must(r.Resolve(ctx, "feature")), Message: "update"}
	req.Result = must(r.Merge(ctx, git.MergeRequest{Ours: req.Head.Commit, Theirs: req.Theirs, Base: must(r.Resolve(ctx, "HEAD~"))}))
	check(r.BeginMerge(ctx, req))
	equal(t, "index", g.Git("ls-files", "--stage"), index)
	equal(t, "markers", g.Read("spec"), "<<<<<<< ours\nours\n=======\ntheirs\n>>>>>>> theirs\n")
	g.Git("merge", "--abort")
	equal(t, "after an abort", onDisk(g.Dir), before)

	check(r.BeginMerge(ctx, req))
	check(r.Land(ctx, plan(ctx, r)))
	wantLanded(t, g, ownWork)
}
