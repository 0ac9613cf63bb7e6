// Package trail lists the decisions that history records: approvals, and what
// was renamed, replayed, renumbered and resolved.
package trail

import (
	"context"
	"fmt"
	"slices"
	"time"

	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/internal/report/phrase"
)

// A Request says what to list.
type Request struct {
	// Range is REV, A..B or A...B, or "" for the default branch.
	Range string
	// ID, if set, keeps only the entries about that id.
	ID string
}

// A Trail lists the decisions in a range, newest first.
type Trail struct {
	ID       string   `json:"id,omitempty"`
	Entries  []Entry  `json:"entries"`
	Warnings []string `json:"-"`
}

// An Entry is one decision, as it was recorded. Whether the decision was valid for
// its merge is for an audit to check.
type Entry struct {
	Kind    Kind    `json:"kind"`
	Commit  git.OID `json:"commit"`
	Subject string  `json:"subject"`
	// Who and When come from the record, or else from the commit's author.
	Who  string `json:"who"`
	When string `json:"when"` // RFC 3339
	// IDs are those that the decision is about.
	IDs []string `json:"ids"`

	// Reason is why an approval was given.
	Reason string `json:"reason,omitempty"`
	Digest string `json:"digest,omitempty"`
	// Path is the path of an approval record. Removed is set if the record has been
	// changed or deleted by the end of the range.
	Path    string `json:"path,omitempty"`
	Removed bool   `json:"removed,omitempty"`

	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Detail is the value of any other trailer, or what is wrong with a record.
	Detail string `json:"detail,omitempty"`

	// related are further ids by which the entry is found.
	related []string
}

// A Kind is a kind of entry.
type Kind string

// The kinds.
const (
	Approval     Kind = "approval"     // a record
	Damaged      Kind = "damaged"      // a record or a trailer that cannot be read
	Landing      Kind = "landing"      // Ah-Approved-By, where another commit has the record
	Rename       Kind = "rename"       // Ah-Rename
	Replay       Kind = "replay"       // Ah-Replayed
	Renumber     Kind = "renumber"     // Ah-Renumbered
	Resolution   Kind = "resolution"   // Ah-Resolved-By
	Verification Kind = "verification" // Ah-Checked-By
)

// Read returns the trail of a range.
func Read(ctx context.Context, repo *git.Repo, req Request) (*Trail, error) {
	span, err := repo.ResolveRange(ctx, req.Range)
	if err != nil {
		return nil, err
	}
	commits, err := repo.Log(ctx, span)
	if err != nil {
		return nil, err
	}
	records, err := readRecords(ctx, repo, span)
	if err != nil {
		return nil, err
	}
	t := &Trail{ID: req.ID, Entries: []Entry{}}
	if t.Warnings, err = selection.WarnOfScope(ctx, repo, "report", req.Range); err != nil {
		return nil, err
	}
	for _, commit := range commits {
		own := records[commit.ID]
		t.Entries = append(append(t.Entries, own...), slices.DeleteFunc(readTrailers(commit), func(e Entry) bool {
			return e.Kind == Landing && slices.ContainsFunc(own, func(record Entry) bool { return record.Kind == Approval && record.Who == e.Detail })
		})...)
	}
	if req.ID != "" {
		t.Entries = narrow(t.Entries, req.ID)
	}
	if n := t.Count(Damaged); n > 0 {
		t.Warnings = append(t.Warnings, fmt.Sprintf("the trail has %s, so some decisions may be missing", phrase.Count(n, "damaged item")))
	}
	if repo.IsShallow() {
		t.Warnings = append(t.Warnings, "this clone is shallow, so older decisions may be missing; `git fetch --unshallow` gets them")
	}
	return t, nil
}

// Count returns how many entries are of a kind.
func (t *Trail) Count(kind Kind) (n int) {
	for _, e := range t.Entries {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

func entryOf(commit git.Commit, kind Kind) Entry {
	return Entry{
		Kind: kind, Commit: commit.ID, Subject: commit.Subject(),
		Who: commit.Author.String(), When: commit.Author.When.Format(time.RFC3339), IDs: []string{},
	}
}
