package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	aherr "ah/errors"
)

// A CommitRequest describes a new commit.
type CommitRequest struct {
	Tree    OID
	Parents []OID
	Message string
	// Sign signs the commit even where commit.gpgSign is off.
	Sign bool
}

// CommitTree makes a scratch commit as the user, and moves no ref. The
// commit-msg hook may change or refuse the message, and commit.gpgSign is
// honoured. A refusal by the hook or the signer is [aherr.MergeAborted].
func (r *Repo) CommitTree(ctx context.Context, req CommitRequest) (OID, error) {
	if err := checkIDs(append([]OID{req.Tree}, req.Parents...)...); err != nil {
		return "", err
	}
	if _, err := r.Identity(ctx); err != nil {
		return "", err
	}
	message, err := r.runCommitMsgHook(ctx, req.Message)
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", req.Tree}
	for _, parent := range req.Parents {
		args = append(args, "-p", parent)
	}
	signed := req.Sign || r.configTrue("commit.gpgSign")
	if signed {
		args = append(args, "-S") // commit-tree ignores the setting
	}
	id, err := r.scratchGit(args...).input(message).line(ctx)
	if signed && exitStatus(err) > 0 {
		return "", aherr.New(aherr.MergeAborted, "cannot sign the commit: %w", errors.Unwrap(err)).
			Hint("git config user.signingKey", "the commit must be signed: make sure that this key is there and unlocked")
	}
	return id, err
}

// CommitChanges is [Repo.CommitTree] for a commit that makes the changes on parent,
// which is "" for a root commit.
func (r *Repo) CommitChanges(ctx context.Context, parent OID, message string, changes ...Change) (OID, error) {
	tree, err := r.WriteTree(ctx, parent, changes)
	if err != nil {
		return "", err
	}
	return r.CommitTree(ctx, CommitRequest{Tree: tree, Parents: withoutEmpty([]OID{parent}), Message: message})
}

// runCommitMsgHook returns the message as the commit-msg hook leaves it.
func (r *Repo) runCommitMsgHook(ctx context.Context, message string) (string, error) {
	file, err := r.tempFile("COMMIT_EDITMSG")
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(file, []byte(strings.TrimSpace(message)+"\n"), 0o600); err != nil {
		return "", fileError(err)
	}
	err = r.userGit("hook", "run", "--ignore-missing", "commit-msg", "--", file).run(ctx)
	if exitStatus(err) > 0 {
		dir, _ := r.HooksDir(ctx) // only for the hint
		return "", aherr.New(aherr.MergeAborted, "the commit-msg hook refused the commit: %w", errors.Unwrap(err)).
			Hint(aherr.Command("cat", filepath.Join(dir, "commit-msg")), "see what the hook requires, and meet that requirement")
	} else if err != nil {
		return "", err
	}
	if message, err = readTrimmed(file); err == nil && message == "" {
		err = aherr.New(aherr.MergeAborted, "the commit message is empty").
			Hint("git rev-parse --git-path hooks/commit-msg", "see whether this hook empties it")
	}
	return message + "\n", err
}

// persist copies the scratch objects that ids need to the real store. Everything
// reachable from the commit known must be there already.
func (r *Repo) persist(ctx context.Context, known OID, ids []OID) error {
	revs := join(ids, "\n")
	if known != "" {
		revs += "^" + known + "\n"
	}
	// --local leaves out what is in the alternate, which here is the real store.
	pack, err := r.scratchGit("pack-objects", "--revs", "--local", "--missing=allow-any", "--window=0", "--stdout", "--quiet").
		input(revs).output(ctx)
	if err != nil {
		return err
	}
	return r.realGit("unpack-objects", "-q").input(pack).run(ctx)
}
