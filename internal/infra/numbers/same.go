package numbers

import (
	"cmp"
	"slices"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/similar"
	"ah/specgraph"
)

// Same reports whether two entries, of any trees, are one record under any numbers.
// Two people can choose one title, so their texts must be alike too.
func Same(a, b specgraph.Ref) bool {
	x, y := a.Entry(), b.Entry()
	switch {
	case !hasSameTitle(a, b):
		return false
	case x.Title == "":
		return x.Number == y.Number && a.Node().Span.In(a.File.Doc().Text) == b.Node().Span.In(b.File.Doc().Text)
	case a.Index != 0:
		return sharesPhrases(a, b)
	case a.File == b.File:
		return true
	}
	return len(specgraph.New([]*specgraph.File{b.File}).Twins(a)) > 0
}

func hasSameTitle(a, b specgraph.Ref) bool {
	return a.Entry().Sequence == b.Entry().Sequence && a.Entry().Title == b.Entry().Title
}

// sharesPhrases reports whether two entries within files have, beyond their titles,
// either no text or half of it in common.
func sharesPhrases(a, b specgraph.Ref) bool {
	const half = 0.5
	x, y := phrasesOf(a), phrasesOf(b)
	return len(x)+len(y) == 0 || similar.Score(x, y, half) >= half
}

// phrasesOf returns the phrases of an entry that follow its title.
func phrasesOf(entry specgraph.Ref) similar.PhraseSet {
	words, title := similar.Words(entry.Node().Span.In(entry.File.Doc().Text)), similar.Words(entry.Entry().Title)
	for i := 0; i+len(title) <= len(words); i++ {
		if slices.Equal(words[i:i+len(title)], title) {
			words = words[i+len(title):]
			break
		}
	}
	return similar.Phrases(words)
}

// isClaimOf reports whether a claim is an entry's own, made on another branch.
func (a *Allocator) isClaimOf(c Claim, entry specgraph.Ref) bool {
	if !hasSameTitle(c.Entry, entry) || a.holdsBoth(c, entry) {
		return false
	}
	if Same(c.Entry, entry) {
		return true
	}
	shared, err := a.shareCommit(c.Entry, entry)
	a.warnIfNotCompared(c, entry, err)
	return shared
}

// warnIfNotCompared is for an error that hides whether a claim is an entry's own. They
// count as two records then, which at worst leaves a number unused.
func (a *Allocator) warnIfNotCompared(c Claim, entry specgraph.Ref, err error) {
	if err != nil {
		a.warn("%s is taken for another record than the one on %s, as they could not be compared: %v", entry.ID(), cmp.Or(c.Branch, "another branch"), err)
	}
}

// holdsBoth reports whether a claim's branch also has another entry with its title. They
// are then two records, however alike, as when one was started from the other.
func (a *Allocator) holdsBoth(c Claim, other specgraph.Ref) bool {
	number := other.Entry().Number
	if c.tip == "" || c.Entry.Entry().Number == number {
		return false
	}
	if other.Index != 0 {
		return hasEntry(c.Entry.File, other, number)
	}
	has, err := a.hasFile(c, other.File.Path)
	a.warnIfNotCompared(c, other, err)
	return has || err != nil
}

// hasFile reports whether the worktree or else the branch of a claim has a file.
func (a *Allocator) hasFile(c Claim, path string) (bool, error) {
	if c.Worktree != "" {
		stat, err := lstat(c.Worktree, path)
		return stat != nil, err
	}
	files, err := a.versions(path, c.tip)
	return len(files) > 0, err
}

func hasEntry(f *specgraph.File, like specgraph.Ref, number int) bool {
	return slices.ContainsFunc(Entries(f), func(n specgraph.Ref) bool { return hasSameTitle(n, like) && n.Entry().Number == number })
}

// shareCommit reports whether two entries with one title are on branches that got it
// from one commit, which shows them to be one even if it has since been rewritten.
func (a *Allocator) shareCommit(x, y specgraph.Ref) (bool, error) {
	if x.File.Path != y.File.Path {
		return false, nil
	}
	found, err := a.foundClaims()
	tipsWith := func(entry specgraph.Ref) (tips []git.OID) {
		for _, c := range found {
			if c.tip != "" && Same(c.Entry, entry) && !slices.Contains(tips, c.tip) {
				tips = append(tips, c.tip)
			}
		}
		return tips
	}
	for _, first := range tipsWith(x) {
		for _, second := range tipsWith(y) {
			files, failure := a.sharedVersions(x.File.Path, first, second)
			if slices.ContainsFunc(files, func(f git.File) bool {
				return hasEntry(a.files[f], x, x.Entry().Number) || hasEntry(a.files[f], y, y.Entry().Number)
			}) {
				return true, nil
			}
			err = cmp.Or(err, failure)
		}
	}
	return false, err
}

// sharedVersions returns, parsed, the file at a path in the merge bases of two commits.
func (a *Allocator) sharedVersions(path string, x, y git.OID) ([]git.File, error) {
	bases, err := a.repo.MergeBases(a.ctx, x, y)
	if err != nil && !aherr.Has(err, aherr.NoAncestor) {
		return nil, err
	}
	files, err := a.versions(path, bases...)
	if err != nil {
		return nil, err
	}
	if err := a.parse(slices.Clone(files)); err != nil {
		return nil, err
	}
	return files, nil
}

// hasLanded reports whether the target has a claim's entry under any number.
func (a *Allocator) hasLanded(c Claim) bool {
	g, entry := a.req.TargetGraph, c.Entry
	candidates := slices.Concat(g.Holders(entry.Entry().Sequence, c.Number), g.Twins(entry), Entries(g.File(entry.File.Path)))
	return slices.ContainsFunc(candidates, func(other specgraph.Ref) bool { return Same(entry, other) && !a.holdsBoth(c, other) })
}
