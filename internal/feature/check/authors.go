package check

import (
	"maps"
	"slices"
	"strings"

	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/internal/infra/memo"
	"ah/internal/trailer"
	"ah/merge/approval"
	"ah/specgraph"
	"ah/specgraph/layout"
	"ah/specgraph/markdown"
)

// Policy returns whose approval counts for the merge.
func (r *Result) Policy() (approval.Policy, error) { return r.run.policy() }

func (r *run) policy() (approval.Policy, error) {
	policy := approval.Policy{Approvers: r.config.Approval.Approvers}
	if r.config.Approval.AllowSelf {
		return policy, nil
	}
	m := r.merge
	commits, err := r.Repo.Log(r.ctx, git.LogRequest{Include: []git.OID{m.IncomingTip().Commit}, Exclude: []git.OID{m.TargetTip().Commit}, Changes: true})
	if err != nil {
		return policy, err
	}
	for _, commit := range commits {
		wrote, err := memo.Get(r.wrote, commit.ID+r.set.Layout.Fingerprint(), func() (bool, error) { return r.wroteSpecs(commit) })
		if err != nil {
			return policy, err
		}
		if wrote {
			policy.Barred = append(policy.Barred, authors(commit)...)
		}
	}
	return policy, nil
}

func authors(commit git.Commit) []string {
	people := []string{commit.Author.Email}
	for line := range strings.Lines(strings.ToLower(commit.Message)) {
		if person, ok := strings.CutPrefix(strings.TrimSpace(line), "co-authored-by:"); ok {
			people = append(people, person)
		}
	}
	return people
}

// wroteSpecs reports whether a commit's author changed specs in it. Merging and
// repairing do not count, so that a reviewer can apply what they approved. Anyone
// can write a trailer, so this looks at the content.
func (r *run) wroteSpecs(commit git.Commit) (bool, error) {
	changes := r.specsOnly(commit.Changes)
	switch {
	case len(commit.Parents) == 2:
		return r.wroteInMerge(commit)
	case len(changes) == 0:
		return false, nil
	case len(commit.Parents) == 1 && len(trailer.OwnValues(commit.Message, selection.RepairTrailer)) > 0:
		return r.changesWording(changes)
	}
	return true, nil
}

// wroteInMerge reports whether a merge commit rewords a spec that git merged without help.
func (r *run) wroteInMerge(commit git.Commit) (bool, error) {
	bases, err := r.BasesOf(commit.Parents[0], commit.Parents[1])
	if err != nil {
		return false, err
	}
	req := git.MergeRequest{Ours: commit.Parents[0], Theirs: commit.Parents[1]}
	if len(bases) == 0 {
		req.Base = r.Repo.EmptyTree()
	}
	plain, err := r.Repo.Merge(r.ctx, req)
	if err != nil {
		return false, err
	}
	changes, err := r.Repo.Diff(r.ctx, plain.Tree, commit.Tree)
	if err != nil {
		return false, err
	}
	return r.changesWording(slices.DeleteFunc(r.specsOnly(changes), func(d git.Difference) bool {
		return slices.ContainsFunc(plain.Conflicts, func(c git.Conflict) bool { return c.Path == d.Path })
	}))
}

func (r *run) specsOnly(changes []git.Difference) []git.Difference {
	return slices.DeleteFunc(slices.Clone(changes), func(d git.Difference) bool { return r.set.Layout.Class(d.Path) != layout.Spec })
}

// changesWording reports whether changes do more than a repair can, which is to
// rewrite links, renumber and move text.
func (r *run) changesWording(changes []git.Difference) (bool, error) {
	var words [2]map[string]int // before and after
	for i := range words {
		words[i] = map[string]int{}
		for _, d := range changes {
			e := [2]git.Entry{d.Old, d.New}[i]
			if !e.Mode.IsRegular() {
				continue
			}
			text, err := r.Repo.ReadBlob(r.ctx, e.ID, markdown.MaxBytes)
			if err != nil {
				return false, err
			}
			countWords(r.set.Layout.Read(d.Path, text), words[i])
		}
	}
	return !maps.Equal(words[0], words[1]), nil
}

// countWords counts the words of a document's content, taking all links for one word.
func countWords(doc *specgraph.Document, count map[string]int) {
	for _, node := range doc.Nodes {
		for _, field := range node.Fields {
			var text strings.Builder
			at := field.Span.Start
			first, end := doc.LinksIn(field.Span)
			for _, link := range doc.Links[first:end] {
				extent := link.Extent()
				text.WriteString(doc.Text[at:max(at, extent.Start)] + "\x00")
				at = min(extent.End, field.Span.End)
			}
			text.WriteString(doc.Text[at:field.Span.End])
			for word := range strings.FieldsSeq(text.String()) {
				count[word]++
			}
		}
	}
}
