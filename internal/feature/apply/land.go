package apply

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	aherr "ah/errors"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/merge/approval"
)

// Commit lands the draft, all or nothing, and returns the commits that it made,
// oldest first.
func (d *Draft) Commit(ctx context.Context) ([]git.OID, error) {
	if d.Empty() {
		return nil, nil
	}
	tip, made, err := d.MakeCommits(ctx)
	if err != nil {
		return nil, err
	}
	req := d.request()
	req.Commit = tip
	return made, d.repo.Land(ctx, req)
}

// MakeCommits writes the draft as scratch commits, and moves no branch. It returns
// the branch's new tip and the commits, oldest first.
//
// On the default branch a merge is one commit. On any other, the repairs follow
// the merge as a commit of their own, which survives a forge's rebase.
func (d *Draft) MakeCommits(ctx context.Context) (tip git.OID, made []git.OID, err error) {
	tip = d.head.Commit
	commit := func(tree git.OID, message string, parents ...git.OID) error {
		sign := d.res.Config.Approval.RequireSignature && len(d.records) > 0 && tree == d.Tree
		tip, err = d.repo.CommitTree(ctx, git.CommitRequest{Tree: tree, Parents: parents, Message: message, Sign: sign})
		made = append(made, tip)
		return err
	}
	repaired := d.Tree != d.combined
	switch {
	case d.other.Commit == "":
		repaired = true
	case d.fastForward:
		tip, repaired = d.other.Commit, d.Tree != d.res.Merge.Result.Tree || len(d.res.KeepTrailers) > 0
	default:
		message, err := d.mergeMessage(ctx)
		if err != nil {
			return "", nil, err
		}
		tree := d.combined
		for _, trailer := range d.Trailers { // --no-commit has put them there
			message = strings.Replace(message, "\n"+oneLine(trailer)+"\n", "\n", 1)
		}
		message = strings.TrimRight(message, "\n") + "\n"
		if !repaired || d.head.Branch == d.res.Clone.Default.Name {
			tree, message, repaired = d.Tree, withTrailers(message, d.Trailers), false
		}
		if err := commit(tree, message, d.head.Commit, d.other.Commit); err != nil {
			return "", nil, err
		}
	}
	if repaired {
		if err := commit(d.Tree, d.repairMessage(tip), tip); err != nil {
			return "", nil, err
		}
	}
	return tip, made, d.checkSignature(tip)
}

// Stage puts the draft into the index and the work tree, ready for `git commit`.
func (d *Draft) Stage(ctx context.Context) error {
	if d.Empty() {
		return nil
	}
	// What is staged can still change, so the message must not claim that it was verified.
	d.Trailers = slices.DeleteFunc(d.Trailers, func(trailer string) bool { return strings.HasPrefix(trailer, checkedTrailer) })
	req := d.request()
	req.Tree, req.MergeHead, req.Message = d.Tree, d.other.Commit, d.repairMessage(d.head.Commit)
	if d.other.Commit != "" {
		message, err := d.mergeMessage(ctx)
		if err != nil {
			return err
		}
		req.Message = withTrailers(message, d.Trailers)
	}
	return d.repo.Land(ctx, req)
}

func (d *Draft) request() git.LandRequest {
	req := git.LandRequest{Head: d.head, Adopt: d.records}
	if d.res.Merge.Stage == selection.InProgress {
		req.Index = d.res.Merge.Index
	}
	return req
}

// checkSignature refuses to land an approval that would then not count.
func (d *Draft) checkSignature(commit git.OID) error {
	if !d.res.Config.Approval.RequireSignature {
		return nil
	}
	for _, review := range d.res.Reviews {
		if !slices.Contains(d.records, approval.Path(review.Digest)) {
			continue
		}
		refusal, err := d.res.SignedBy(commit, review.ApprovedBy)
		if err != nil {
			return err
		}
		if refusal != nil {
			return aherr.New(aherr.MergeAborted, "%w", refusal).
				Hint("git config gpg.format ssh && git config user.signingKey KEY", "as the approver, sign with a listed key, and run the command again")
		}
	}
	return nil
}

// mergeMessage returns the message that git has prepared, or would.
func (d *Draft) mergeMessage(ctx context.Context) (string, error) {
	if d.res.Merge.Stage == selection.InProgress {
		if message, err := d.repo.MergeMessage(ctx); strings.TrimSpace(message) != "" || err != nil {
			return message, err
		}
	}
	kind := "commit"
	if d.other.Remote() != "" {
		kind = "remote-tracking branch"
	} else if d.other.Branch() != "" {
		kind = "branch"
	}
	message := fmt.Sprintf("Merge %s '%s'", kind, oneLine(d.other.Name))
	if d.head.Branch != "" && d.head.Branch != d.res.Clone.Default.Name {
		message += " into " + d.head.Branch
	}
	return message, nil
}

const repairSubject = "Repair the merged specs"

func (d *Draft) repairMessage(parent git.OID) string {
	subject := repairSubject
	if len(d.records) == d.repairs {
		subject = "Record the approval of the merged specs"
	}
	trailers := append(slices.Clone(d.Trailers), selection.RepairTrailer+parent)
	if m := d.res.Merge; m.Stage == selection.Committed {
		trailers = append(trailers, selection.RepairTrailer+m.Commit)
	}
	return withTrailers(subject, trailers)
}

// withTrailers appends the trailers that a message lacks, to its own if it has any.
func withTrailers(message string, trailers []string) string {
	message = strings.TrimRight(message, "\n") + "\n"
	paragraphs := strings.Split(message, "\n\n")
	isTrailers := len(paragraphs) > 1
	for line := range strings.Lines(strings.TrimLeft(paragraphs[len(paragraphs)-1], "\n")) {
		key, _, ok := strings.Cut(line, ": ")
		isTrailers = isTrailers && ok && !strings.ContainsAny(key, " \t")
	}
	for _, trailer := range trailers {
		if trailer = oneLine(trailer) + "\n"; strings.Contains(message, "\n"+trailer) {
			continue
		}
		if !isTrailers {
			message, isTrailers = message+"\n", true
		}
		message += trailer
	}
	return message
}

// oneLine keeps a user's text from starting a trailer of its own.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
