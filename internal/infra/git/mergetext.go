package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
)

// A TextMergeRequest is three versions of one file.
type TextMergeRequest struct {
	Base, Ours, Theirs string

	// The labels of the conflict markers: "ours" and "theirs" unless set.
	OursLabel, TheirsLabel string

	MarkerSize int  // 7 unless set
	Diff3      bool // show the base in each conflict
	ZDiff3     bool // likewise, with the lines that both sides share moved out of it
}

// MergeText merges lines with `git merge-file`, and returns the text with the
// number of conflicts marked in it (127 at most). It needs no repository, and
// no config affects it. Binary input is an error.
func MergeText(ctx context.Context, req TextMergeRequest) (text string, conflicts int, err error) {
	dir, err := os.MkdirTemp("", "ah-merge-")
	if err != nil {
		return "", 0, fileError(err)
	}
	defer func() { err = cmp.Or(err, fileError(os.RemoveAll(dir))) }()
	for name, text := range map[string]string{"base": req.Base, "ours": req.Ours, "theirs": req.Theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return "", 0, fileError(err)
		}
	}
	args := []string{
		"-c", "merge.conflictStyle=merge", "merge-file", "--stdout", "--marker-size=" + strconv.Itoa(cmp.Or(req.MarkerSize, 7)),
		"-L", cmp.Or(req.OursLabel, "ours"), "-L", "base", "-L", cmp.Or(req.TheirsLabel, "theirs"),
	}
	if req.Diff3 {
		args = append(args, "--diff3")
	}
	if req.ZDiff3 {
		args = append(args, "--zdiff3")
	}
	git := &command{dir: dir, env: os.Environ(), args: append(args, "ours", "base", "theirs")}
	text, err = git.with(plumbing...).with("GIT_DIR=none").output(ctx)
	if status := exitStatus(err); status >= 0 && status <= 127 {
		return text, status, nil
	}
	return "", 0, err
}
