package check

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/infra/disk"
	"ah/internal/infra/git"
	"ah/internal/infra/yamlfile"
	"ah/merge"
	"ah/merge/approval"
)

// SignersPath is the file of the keys that may sign an approval.
const SignersPath = ".ah/allowed_signers"

// A stored record is one copy of an approval.
type stored struct {
	text string
	// commit holds it, unless it is only in the index or the work tree.
	commit git.OID
	// landed means that the merge includes it without a repair.
	landed bool
}

// decision finds the first record of a review that counts.
func (r *run) decision(review merge.Review) merge.Decision {
	var d merge.Decision
	path := approval.Path(review.Digest)
	copies, err := r.copiesOf(path)
	for _, c := range copies {
		var record approval.Record
		var refusal error
		if record, refusal, err = r.admit(path, c); err != nil {
			break
		}
		if refusal != nil {
			d.Refusals = append(d.Refusals, refusal.Error())
			continue
		}
		d = merge.Decision{By: record.Approver}
		// Only the commit that apply makes can show the signature of a staged record.
		if awaitsSignature := c.commit == "" && r.config.Approval.RequireSignature; !c.landed || awaitsSignature {
			d.Unlanded = c.text
		}
		return d
	}
	if err != nil {
		r.Store.Fail(err)
	}
	d.Refusals = slices.Compact(d.Refusals)
	return d
}

func (r *run) copiesOf(path string) ([]stored, error) {
	m := r.merge
	var copies []stored
	add := func(c stored) {
		// An uncommitted copy adds nothing to a committed one.
		if c.commit != "" || !slices.ContainsFunc(copies, func(known stored) bool {
			return known.text == strings.ReplaceAll(c.text, "\r\n", "\n") || known.text == c.text
		}) {
			copies = append(copies, c)
		}
	}
	for _, place := range [][2]git.OID{
		{m.IncomingTip().Commit, m.IncomingTip().Commit}, {m.TargetTip().Commit, m.TargetTip().Commit}, {m.Result.Tree, m.ResultCommit},
	} {
		text, found, err := readFile(r.ctx, r.Repo, place[0], path, approval.MaxBytes)
		if err != nil && !aherr.Has(err, aherr.LimitExceeded) && !aherr.Has(err, aherr.FileAccess) {
			return nil, err
		}
		if found {
			add(stored{text: text, commit: place[1], landed: true})
		}
	}
	if r.Repo.Root() == "" || r.req.Committed {
		return copies, nil
	}
	data, err := disk.ReadFile(r.Repo.Root(), path)
	if err == nil {
		add(stored{text: string(data)})
	} else if !errors.Is(err, fs.ErrNotExist) {
		r.warnings = append(r.warnings, err.Error())
	}
	return copies, nil
}

// admit parses a record and says why it does not count, if it does not. An error
// means that this could not be determined.
func (r *run) admit(path string, c stored) (record approval.Record, refusal, err error) {
	if record, refusal = approval.Parse(path, c.text); refusal != nil {
		return record, refusal, nil
	}
	policy, err := r.policy()
	if err != nil {
		return record, nil, err
	}
	checkSignature := r.config.Approval.RequireSignature && c.commit != ""
	if refusal = policy.Admit(record.Approver); refusal != nil || !checkSignature {
		return record, refusal, nil
	}
	added, _, err := r.Repo.AddedBy(r.ctx, path, []git.OID{c.commit}, nil)
	if err != nil {
		return record, nil, err
	}
	refusal, err = r.signedBy(added.ID, record.Approver)
	return record, refusal, err
}

func (r *run) signedBy(commit git.OID, approver string) (refusal, err error) {
	target := r.merge.TargetTip()
	signers, found, err := readFile(r.ctx, r.Repo, target.Commit, SignersPath, yamlfile.DefaultMaxBytes)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", SignersPath, err)
	}
	if !found {
		return fmt.Errorf("approval.require_signature is set, but %s has no %s", target.Name, SignersPath), nil
	}
	address := approval.Address(approver)
	names, err := r.Repo.VerifySignature(r.ctx, commit, signers, address)
	if err != nil || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, address) }) {
		return nil, err
	}
	return fmt.Errorf("the commit that adds the approval is not signed with a key that %s on %s lists for %s", SignersPath, target.Name, address), nil
}

// ApprovedAt reports whether a commit, such as a later one, holds a record of the
// review that counts for this merge.
func (r *Result) ApprovedAt(commit git.OID, digest string) (bool, error) {
	path := approval.Path(digest)
	text, found, err := readFile(r.run.ctx, r.run.Repo, commit, path, approval.MaxBytes)
	if aherr.Has(err, aherr.LimitExceeded) || aherr.Has(err, aherr.FileAccess) {
		return false, nil
	}
	if !found || err != nil {
		return false, err
	}
	_, refusal, err := r.run.admit(path, stored{text: text, commit: commit})
	return refusal == nil && err == nil, err
}

// SignedBy returns why a commit's signature is not the approver's, or nil.
func (r *Result) SignedBy(commit git.OID, approver string) (refusal, err error) {
	return r.run.signedBy(commit, approver)
}
