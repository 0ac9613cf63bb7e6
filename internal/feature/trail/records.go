package trail

import (
	"context"
	"fmt"
	"path"
	"slices"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/merge/approval"
)

// readRecords returns each version of each record, under the commit that first had it.
func readRecords(ctx context.Context, repo *git.Repo, span git.LogRequest) (map[git.OID][]Entry, error) {
	span.Paths, span.FullHistory = []string{approval.Dir}, true
	commits, err := repo.Log(ctx, span)
	if err != nil {
		return nil, err
	}
	records := map[git.OID][]Entry{}
	seen := map[git.File]bool{}
	for _, commit := range slices.Backward(commits) {
		added, err := addedBy(ctx, repo, commit)
		if err != nil {
			return nil, err
		}
		for _, file := range added {
			if seen[file] {
				continue
			}
			e, err := readRecord(ctx, repo, commit, file)
			if err != nil {
				return nil, err
			}
			held, err := repo.Holds(ctx, span.Include, file.Path, file.ID)
			if err != nil {
				return nil, err
			}
			e.Removed, seen[file] = !held, true
			records[commit.ID] = append(records[commit.ID], e)
		}
	}
	return records, nil
}

// addedBy returns the records that a commit has and none of its parents has.
func addedBy(ctx context.Context, repo *git.Repo, commit git.Commit) ([]git.File, error) {
	var parents []git.OID
	for _, parent := range commit.Parents {
		if _, err := repo.Commit(ctx, parent); err == nil {
			parents = append(parents, parent)
		} else if !aherr.Has(err, aherr.ShallowClone) {
			return nil, err
		}
	}
	files, err := repo.Walk(ctx, commit.ID, approval.Dir, nil)
	if err != nil {
		return nil, err
	}
	var added []git.File
	for _, file := range files {
		if ext := path.Ext(file.Path); ext != ".yaml" && ext != ".yml" {
			continue
		}
		if held, err := repo.Holds(ctx, parents, file.Path, file.ID); err != nil {
			return nil, err
		} else if !held {
			added = append(added, file)
		}
	}
	return added, nil
}

func readRecord(ctx context.Context, repo *git.Repo, commit git.Commit, file git.File) (Entry, error) {
	e := entryOf(commit, Damaged)
	e.Path = file.Path
	if !file.Mode.IsRegular() {
		e.Detail = file.Path + " is not a regular file"
		return e, nil
	}
	text, err := repo.ReadBlob(ctx, file.ID, approval.MaxBytes)
	if aherr.Has(err, aherr.LimitExceeded) {
		e.Detail = fmt.Sprintf("%s: %v", file.Path, err)
		return e, nil
	} else if err != nil {
		return e, err
	}
	record, damage := approval.Parse(file.Path, text)
	if damage != nil {
		e.Detail = damage.Error()
	} else {
		e.Kind, e.Who, e.When, e.Reason, e.Digest = Approval, record.Approver, record.Time, record.Reason, record.Digest
	}
	for _, o := range record.Overlaps {
		e.IDs = append(e.IDs, o.ID)
	}
	e.related = slices.Concat(record.Radii.Ours.Touched, record.Radii.Theirs.Touched)
	for _, r := range record.Renames {
		e.related = append(e.related, r.From, r.To)
	}
	return e, nil
}
