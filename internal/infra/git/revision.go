package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	aherr "ah/errors"
)

// Resolve returns the commit that rev names, in any of git's spellings. If
// there is none it fails with [aherr.UnknownRevision], or with
// [aherr.ShallowClone] for an ancestor that the clone has cut off.
func (r *Repo) Resolve(ctx context.Context, rev string) (OID, error) {
	return r.resolve(ctx, rev, "commit")
}

// ResolveTree returns the tree that rev names, or the tree of the commit that it names.
func (r *Repo) ResolveTree(ctx context.Context, rev string) (OID, error) {
	return r.resolve(ctx, rev, "tree")
}

func (r *Repo) resolve(ctx context.Context, rev, kind string) (OID, error) {
	id, err := r.find(ctx, rev, kind)
	if id != "" || exitStatus(err) < 0 {
		return id, err
	}
	if err != nil { // git dies of some spellings, such as @{upstream} on a branch with none
		return "", aherr.New(aherr.UnknownRevision, "unknown revision %q: %w", rev, errors.Unwrap(err)).
			Hint("git branch --all", "list the branches")
	}
	if i := strings.IndexAny(rev, "~^"); i > 0 && r.IsShallow() {
		if start, _ := r.find(ctx, rev[:i], "commit"); start != "" {
			return "", shallowError(rev)
		}
	}
	return "", aherr.New(aherr.UnknownRevision, "unknown revision %q: no such %s in this repository", rev, kind).
		Hint("git branch --all", "list the branches").
		Hint("git fetch", "fetch it, if it is only on the remote")
}

// find returns the object of the given kind that rev leads to, or "".
func (r *Repo) find(ctx context.Context, rev, kind string) (OID, error) {
	// In two steps, since a suffix would become part of ":/text" or "rev:path".
	h, err := r.batch.lookup(ctx, rev)
	if err == nil && h.id != "" && h.kind != kind {
		h, err = r.batch.lookup(ctx, h.id+"^{"+kind+"}")
	}
	return h.id, err
}

// RefName returns the full name of the ref that rev names, such as
// "refs/remotes/origin/main", following symbolic refs. It returns "" for an id, an
// expression such as "main~1", a detached HEAD or an unknown name.
func (r *Repo) RefName(ctx context.Context, rev string) (string, error) {
	if IsID(rev) || strings.HasPrefix(rev, "-") || strings.Contains(rev, "\x00") {
		return "", nil
	}
	// If a branch of that name points at the same commit, rev means that branch. This saves a process.
	if !notRefName.MatchString(rev) && !strings.HasSuffix(rev, "HEAD") {
		id, _ := r.find(ctx, rev, "commit") // git reports a failure below
		tag, _ := r.find(ctx, "refs/tags/"+rev, "commit")
		for _, ref := range []string{"refs/heads/" + rev, "refs/remotes/" + rev} {
			if at, _ := r.find(ctx, ref, "commit"); at == id && id != "" && tag == "" {
				return ref, nil
			}
		}
	}
	// Without the warning, git picks among equal short names as Resolve does.
	name, err := r.git("-c", "core.warnAmbiguousRefs=false", "rev-parse", "--verify", "--quiet", "--symbolic-full-name", rev).line(ctx)
	if exitStatus(err) < 0 {
		return "", err
	}
	if !strings.HasPrefix(name, "refs/") {
		name = ""
	}
	return name, nil
}

// Head is where HEAD points.
type Head struct {
	Commit OID    // "" on a branch with no commit yet
	Branch string // without "refs/heads/"; "" if detached
}

// Head returns where HEAD points now.
func (r *Repo) Head(ctx context.Context) (Head, error) {
	commit, err := r.find(ctx, "HEAD", "commit")
	if err != nil {
		return Head{}, err
	}
	// Reading the file saves a process. With reftable it holds only a placeholder.
	text, _ := r.stateFile("HEAD")
	if IsID(text) {
		return Head{Commit: commit}, nil
	}
	branch, ok := strings.CutPrefix(text, "ref: refs/heads/")
	if ok && branch != ".invalid" {
		return Head{commit, branch}, nil
	}
	ref, err := r.git("symbolic-ref", "--quiet", "HEAD").line(ctx)
	if err != nil && exitStatus(err) != 1 {
		return Head{}, err
	}
	return Head{commit, strings.TrimPrefix(ref, "refs/heads/")}, nil
}

// MergeHeads returns the commits in MERGE_HEAD: none outside a merge, and
// several in an octopus merge.
func (r *Repo) MergeHeads(ctx context.Context) ([]OID, error) {
	text, err := r.stateFile("MERGE_HEAD")
	if err != nil {
		return nil, err
	}
	heads := strings.Fields(text)
	for i, head := range heads {
		if heads[i], err = r.Resolve(ctx, head); err != nil { // it may be a tag
			return nil, err
		}
	}
	return heads, nil
}

// MergeMessage returns the message that git has prepared for the merge in
// progress, without its comments, or "".
func (r *Repo) MergeMessage(ctx context.Context) (string, error) {
	text, err := r.stateFile("MERGE_MSG")
	if err != nil || text == "" {
		return "", err
	}
	return r.git("stripspace", "--strip-comments").input(text).output(ctx)
}

// A Rebase is a rebase in progress, as the post-rewrite hook still sees it.
type Rebase struct {
	Onto     OID // the new base
	OrigHead OID // the branch's tip before the rebase
}

// Rebase returns the rebase in progress, if there is one.
func (r *Repo) Rebase() (rebase Rebase, ok bool, err error) {
	for _, dir := range []string{"rebase-merge", "rebase-apply"} {
		onto, ontoErr := r.stateFile(dir + "/onto")
		orig, origErr := r.stateFile(dir + "/orig-head")
		if err := errors.Join(ontoErr, origErr); err != nil {
			return Rebase{}, false, err
		}
		if IsID(onto) && IsID(orig) {
			return Rebase{onto, orig}, true, nil
		}
	}
	return Rebase{}, false, nil
}

// stateFile returns the trimmed text of a file in the git directory, or "" if there is none.
func (r *Repo) stateFile(name string) (string, error) {
	return readTrimmed(filepath.Join(r.gitDir, filepath.FromSlash(name)))
}

func readTrimmed(path string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(data)), fileError(err)
}
