package numbers

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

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

// phrasesOf returns the pairs of words in an entry that its title lacks. Numbers are
// left out, since a repair changes them.
func phrasesOf(entry specgraph.Ref) map[[2]string]bool {
	wordsOf := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	}
	phrases := map[[2]string]bool{}
	words := wordsOf(entry.Node().Span.In(entry.File.Doc().Text))
	title := wordsOf(entry.Entry().Title)
	for i := 0; i+len(title) <= len(words); i++ {
		if slices.Equal(words[i:i+len(title)], title) {
			words = words[i+len(title):]
			break
		}
	}
	previous := ""
	for _, word := range words {
		phrases[[2]string{previous, word}], previous = true, word
	}
	return phrases
}

// isClaimOf reports whether a claim is an entry's own, made on another branch.
func (a *Allocator) isClaimOf(c Claim, entry specgraph.Ref) bool {
	return hasSameTitle(c.Entry, entry) && !a.holdsBoth(c, entry) && (Same(c.Entry, entry) || a.shareCommit(c.Entry, entry))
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
	if c.Worktree != "" {
		_, err := os.Lstat(filepath.Join(c.Worktree, filepath.FromSlash(other.File.Path)))
		return err == nil
	}
	files, _ := a.versions(other.File.Path, c.tip) // the branch has been read before
	return len(files) > 0
}

func hasEntry(f *specgraph.File, like specgraph.Ref, number int) bool {
	return slices.ContainsFunc(Entries(f), func(n specgraph.Ref) bool { return hasSameTitle(n, like) && n.Entry().Number == number })
}

// shareCommit reports whether two entries with one title are on branches that got it
// from one commit, which shows them to be one even if it has since been rewritten.
func (a *Allocator) shareCommit(x, y specgraph.Ref) bool {
	if x.File.Path != y.File.Path {
		return false
	}
	found, _ := a.foundClaims() // the caller has this error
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
			// Branches whose history cannot be read are not known to share anything.
			bases, _ := a.repo.MergeBases(a.ctx, first, second)
			files, _ := a.versions(x.File.Path, bases...)
			if a.parse(files) == nil && slices.ContainsFunc(files, func(f git.File) bool {
				return hasEntry(a.files[f], x, x.Entry().Number) || hasEntry(a.files[f], y, y.Entry().Number)
			}) {
				return true
			}
		}
	}
	return false
}

// hasLanded reports whether the target has a claim's entry under any number.
func (a *Allocator) hasLanded(c Claim) bool {
	g, entry := a.req.TargetGraph, c.Entry
	candidates := slices.Concat(g.Holders(entry.Entry().Sequence, c.Number), g.Twins(entry), Entries(g.File(entry.File.Path)))
	return slices.ContainsFunc(candidates, func(other specgraph.Ref) bool { return Same(entry, other) && !a.holdsBoth(c, other) })
}
