// Package apply acts on a checked merge: it records a person's approval, and
// lands the repaired result.
package apply

import (
	"context"
	"fmt"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/feature/check/advice"
	"ah/internal/infra/disk"
	"ah/internal/infra/git"
	"ah/merge/approval"
)

// ValidateReason refuses a blank reason, and the placeholders that ah prints for one.
func ValidateReason(reason string) error {
	problem := "an approval needs a reason, which is recorded for later readers"
	switch words := strings.Join(strings.Fields(strings.Trim(reason, `"'“”. `)), " "); {
	case strings.EqualFold(words, advice.ReasonPlaceholder) || words == "TEXT":
		problem = fmt.Sprintf("%q is only a placeholder; say in your own words why the two changes are right together", words)
	case words != "":
		return nil
	}
	return aherr.New(aherr.Usage, "%s", problem).Hint("ah merge approve --help", "see an example of --reason")
}

// Approve records the user's approval of every pending review in the work tree, and
// returns the records' paths. The caller has validated the reason, and made sure
// that the merge has not failed or conflicted.
func Approve(ctx context.Context, repo *git.Repo, res *check.Result, reason string) ([]string, error) {
	pending := res.Pending()
	if len(pending) == 0 {
		return nil, nil
	}
	if err := repo.NeedWorkTree(); err != nil {
		return nil, err
	}
	person, err := repo.Identity(ctx)
	if err != nil {
		return nil, err
	}
	policy, err := res.Policy()
	if err != nil {
		return nil, err
	}
	if err := policy.Admit(person.String()); err != nil {
		refusal := aherr.New(aherr.ApprovalRefused, "your approval would not count: %w", err)
		refusal.Remediation = advice.Failure(res).Remediation
		for i, step := range refusal.Remediation {
			if step.Human {
				refusal.Remediation[i].Description = "a person's decision: ask somebody who may approve to run this"
			}
		}
		return nil, refusal
	}
	var paths []string
	for _, review := range pending {
		text, err := review.Record.Sign(person.String(), reason, person.When).Marshal()
		if err != nil {
			return nil, err
		}
		path := approval.Path(review.Digest)
		if err := disk.WriteFile(repo.Root(), path, []byte(text), 0o666); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}
