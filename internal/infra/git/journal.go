package git

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	aherr "ah/errors"
	"ah/internal/infra/disk"
)

const (
	journalName    = "ah/landing.json" // in the worktree's git directory
	journalVersion = 1
)

// A journal is what a later run needs to finish or undo a landing that was killed.
type journal struct {
	Version int    `json:"version"`
	Token   string `json:"token"` // the content of our index lock

	Branch string `json:"branch,omitempty"` // "" on a detached HEAD
	Old    OID    `json:"old,omitempty"`
	New    OID    `json:"new,omitempty"` // "" if the tree is only staged

	From OID `json:"from,omitempty"` // set once files may have changed
	To   OID `json:"to"`

	Merging    bool   `json:"merging,omitempty"` // a merge was in progress at the start
	MergeHead  OID    `json:"merge_head,omitempty"`
	Message    string `json:"message,omitempty"`
	Conflicted bool   `json:"conflicted,omitempty"`

	// Locks has the stamp of each ref lock that we hold, by its key in [Repo.refLocks].
	Locks map[string]string `json:"locks,omitempty"`
}

func newJournal(req LandRequest, to OID, conflicted bool) journal {
	return journal{
		Version: journalVersion, Token: "ah " + rand.Text(),
		Branch: req.Head.Branch, Old: req.Head.Commit, New: req.Commit, To: to,
		Merging: req.Index != "", MergeHead: req.MergeHead, Message: req.Message, Conflicted: conflicted,
	}
}

func (r *Repo) journalFile() string { return filepath.Join(r.gitDir, filepath.FromSlash(journalName)) }

func (r *Repo) saveJournal(j journal) error {
	data, err := json.MarshalIndent(j, "", "  ")
	if err != nil {
		return err
	}
	return disk.WriteFile(r.gitDir, journalName, append(data, '\n'), 0o666)
}

func (r *Repo) loadJournal() (j journal, ok bool, err error) {
	data, err := os.ReadFile(r.journalFile())
	if errors.Is(err, fs.ErrNotExist) {
		return j, false, nil
	} else if err != nil {
		return j, false, fileError(err)
	}
	if json.Unmarshal(data, &j) != nil || j.Version != journalVersion || !j.valid() {
		return j, false, aherr.New(aherr.MergeAborted, "an interrupted run left %s, which is damaged or from another version of ah", r.journalFile()).
			Hint("git status", "run the version of ah that wrote it, or see what it left half done").
			Hint(aherr.Command("rm", r.journalFile()), "then remove the file")
	}
	return j, true, nil
}

func (j journal) valid() bool {
	return j.Token != "" && IsID(j.To) && checkIDs(withoutEmpty([]OID{j.Old, j.New, j.From, j.MergeHead})...) == nil
}

// endLanding ends a landing. The draft is removed last: a journal with no draft means it was installed.
func (r *Repo) endLanding(j journal) error {
	if err := r.unlockIndex(j.Token); err != nil {
		return err
	}
	afterStep("unlock index")
	return removeFiles(r.journalFile(), r.draftIndex())
}

// removeFiles removes those of the files that exist, in order.
func removeFiles(paths ...string) error {
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fileError(err)
		}
	}
	return nil
}
