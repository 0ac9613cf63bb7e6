package specs

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/infra/numbers"
	"ah/internal/infra/trace"
	"ah/internal/report/phrase"
	"ah/linter"
	"ah/merge"
	"ah/merge/sequence"
	"ah/rename"
	"ah/specgraph"
)

// FixOptions are a person's choices for [Tree.Fix].
type FixOptions struct {
	Keep    []string // the values of --keep
	Numbers []numbers.Override

	// assigned are the numbers that an earlier plan of the same repairs gave out.
	assigned []int
}

// A Fix is the repairs that the files on disk need, planned and not yet made.
type Fix struct {
	Repairs []merge.Repair `json:"repairs"`
	Moves   []Move         `json:"moves"`
	// Findings are what lint finds afterwards, and the doubtful citations.
	Findings []linter.Finding `json:"findings"`
	// Kept are the links that --keep left as they are.
	Kept []specgraph.Location `json:"kept"`
	// Commit is the commit that was made, if one was.
	Commit string `json:"commit,omitempty"`
	// Diff is set for a dry run.
	Diff string `json:"diff,omitempty"`

	// After is the tree with the repairs made.
	After *Tree `json:"-"`
	// Undecided are the duplicates that are left, since history does not show which came later.
	Undecided []Undecided `json:"-"`
	// ToRecord are the steps that record the repairs in git, if they are only written to disk.
	ToRecord []aherr.Step `json:"-"`

	rewrite
	// opts lead to the same repairs again.
	opts FixOptions
}

// Fix plans the repairs that have one right answer. The tree must have been opened
// from disk, with its non-spec files.
func (t *Tree) Fix(ctx context.Context, opts FixOptions) (*Fix, error) {
	if err := t.needNothingInProgress(ctx); err != nil {
		return nil, err
	}
	keep, err := t.keep(ctx, opts.Keep)
	if err != nil {
		return nil, err
	}
	past, after := t.history(ctx), *t
	f := &Fix{Repairs: []merge.Repair{}, After: &after, opts: opts, rewrite: rewrite{tree: t, failed: "nothing was repaired", args: []string{"lint", "--fix"}}}
	for _, number := range opts.Numbers {
		f.args = append(f.args, "--number="+number.String())
	}
	var later, contested []specgraph.Ref
	later, contested, f.Undecided = t.settleDuplicates(past, opts.Numbers)
	broken := t.spellable(past.broken(t.brokenLinks()))
	citations := past.citations(contested)
	if err := past.err(); err != nil {
		return nil, err
	}
	req := rename.Request{Citations: citations, Declined: keep.Declined}
	if req.Moves, err = f.renumber(ctx, later, opts.Numbers); err != nil {
		return nil, err
	}
	for l, c := range broken {
		if c.Removed == "" { // the linter reports the others
			req.Citations[l] = c
		}
	}
	if f.result, err = rename.Rewrite(t.Graph, t.Layout, req.ForAll(t.Graph)); err != nil {
		return nil, aherr.New(aherr.RenameInvalid, "%s: %w", f.failed, err).Hint(f.command("--keep", "PATH:LINE"), "leave that line as it is, and change it by hand")
	}
	if f.trailers, err = keep.Trailers(f.result.Declined, f.dryRun); err != nil {
		return nil, err
	}
	warnings, err := f.leftBehind(ctx, f.list(later, broken)...)
	if err != nil {
		return nil, err
	}
	after.Warnings = slices.Concat(after.Warnings, warnings)
	if err := f.sort(later); err != nil {
		return nil, aherr.New(aherr.RenameInvalid, "%s: %w", f.failed, err)
	}
	if f.ToRecord, err = f.recordMoves(ctx); err != nil {
		return nil, err
	}
	after.Graph = f.result.Graph
	f.Findings = append([]linter.Finding{}, slices.Concat(f.explained(after.Lint(), broken), f.result.Findings)...)
	slices.SortStableFunc(f.Findings, func(a, b linter.Finding) int { return a.Compare(b.Location) })
	if t.lacksHistory() && slices.ContainsFunc(f.Findings, func(left linter.Finding) bool { return left.Rule == linter.RefResolves.Name }) {
		after.Warnings = append(after.Warnings, "git's history is missing or shallow here, so --fix could not tell whether the broken links' targets have moved")
	}
	return f, nil
}

// Command returns the line that makes these repairs, with the person's choices.
func (f *Fix) Command() string {
	var flags []string
	for _, place := range f.opts.Keep {
		flags = append(flags, "--keep="+place)
	}
	return f.command(flags...)
}

func (t *Tree) lacksHistory() bool { return t.repo == nil || t.repo.IsShallow() }

// needNothingInProgress fails while git is combining two lines of work, since what is
// not committed may then be the default branch's.
func (t *Tree) needNothingInProgress(ctx context.Context) error {
	if t.repo == nil {
		return nil
	}
	if heads, err := t.repo.MergeHeads(ctx); err != nil {
		return err
	} else if len(heads) > 0 {
		return aherr.New(aherr.Usage, "a merge is in progress, and --fix repairs only what has landed").
			Hint("ah merge apply", "repair this merge")
	}
	status, err := t.repo.Status(ctx)
	if err != nil || len(status.Staged) == 0 { // a rebase that has only paused is between commits
		return err
	}
	again := t.Command("lint", "--fix")
	if command, err := t.repo.StoppedCommand(ctx); err != nil {
		return err
	} else if command != "" {
		return aherr.New(aherr.Usage, "git %s has stopped part way through a commit, and --fix cannot tell which side wrote what", command).
			Hint("git "+command+" --continue", "resolve and stage any conflicts, then finish it").
			Hint(again, "repair the result")
	}
	index, err := t.repo.IndexTree(ctx)
	if err != nil || len(index.Conflicts) == 0 {
		return err
	}
	return aherr.New(aherr.Usage, "%s has an unresolved conflict, and --fix cannot tell which side wrote what", index.Conflicts[0].Path).
		Hint("git status", "resolve and stage the conflicts").
		Hint(again, "repair the result")
}

// brokenLinks returns the links in the folder of interest that lead nowhere.
func (t *Tree) brokenLinks() (links []specgraph.LinkRef) {
	for _, f := range t.Graph.Files() {
		for i, target := range t.Graph.Targets(f) {
			l := specgraph.LinkRef{File: f, Index: int32(i)}
			_, movesFile := l.Link().Type.Syntax.(specgraph.Placer)
			leadsNowhere := target.Status == specgraph.Dangling || target.Status == specgraph.Placeholder
			if leadsNowhere && !movesFile && l.Link().Type.Role != specgraph.Doubtful && t.Covers(f.Path) && (target.Valid() || !t.isOnDisk(l.Wants())) {
				links = append(links, l)
			}
		}
	}
	return links
}

// isOnDisk reports whether a link leads to what the graph leaves out, such as a
// folder or an ignored file.
func (t *Tree) isOnDisk(wants string) bool {
	path, _, _ := strings.Cut(wants, "#")
	_, err := os.Lstat(filepath.Join(t.root, filepath.FromSlash(path)))
	return err == nil && strings.Contains(path, "/")
}

// spellable returns the citations without those that cannot be written so that they
// mean their targets. One such link must not hold up the other repairs.
func (t *Tree) spellable(citations map[specgraph.LinkRef]rename.Citation) map[specgraph.LinkRef]rename.Citation {
	if _, err := rename.Rewrite(t.Graph, t.Layout, rename.Request{Citations: citations}); err != nil {
		maps.DeleteFunc(citations, func(l specgraph.LinkRef, c rename.Citation) bool {
			_, err := rename.Rewrite(t.Graph, t.Layout, rename.Request{Citations: map[specgraph.LinkRef]rename.Citation{l: c}})
			return err != nil
		})
	}
	return citations
}

// list fills in what the rewrite does, and returns the ids that it changes.
func (f *Fix) list(later []specgraph.Ref, broken map[specgraph.LinkRef]rename.Citation) (renumbered []rename.Hint) {
	res := f.result
	var trailers []string
	for _, n := range later {
		hint := rename.Hint{From: n.ID(), To: res.After(n).ID()}
		renumbered, trailers = append(renumbered, hint), append(trailers, hint.Renumbered())
		f.Repairs = append(f.Repairs, merge.Repair{Kind: merge.Renumber, Location: n.Location(), From: hint.From, To: hint.To})
	}
	for _, e := range res.Edits {
		if e.Link.File == nil {
			continue
		}
		repair := merge.Repair{Kind: merge.Renumber, Location: e.Location, From: e.From, To: e.To, Citation: true}
		if _, wasBroken := broken[e.Link]; wasBroken {
			repair.Kind = merge.Replay
		}
		f.Repairs = append(f.Repairs, repair)
	}
	f.Moves, f.Kept = movesOf(res), append([]specgraph.Location{}, res.Declined...)
	f.subject, f.trailers = subjectOf(f.Repairs), append(trailers, f.trailers...)
	return renumbered
}

// subjectOf returns the subject of the commit that makes some repairs.
func subjectOf(repairs []merge.Repair) string {
	var duplicates, links int
	for _, r := range repairs {
		if r.Kind == merge.Replay {
			links++
		} else if !r.Citation {
			duplicates++
		}
	}
	var done []string
	if duplicates > 0 {
		done = append(done, phrase.Count(duplicates, "duplicate number"))
	}
	if links > 0 {
		done = append(done, phrase.Count(links, "broken link"))
	}
	return "Fix " + strings.Join(done, " and ")
}

// sort puts the entries that have moved, and their index rows, back in order.
func (f *Fix) sort(later []specgraph.Ref) (err error) {
	moved := map[specgraph.Ref]bool{}
	for _, n := range later {
		moved[f.result.After(n)] = true
	}
	sorted, _, err := sequence.Sorted(f.tree.Graph, f.result.Graph, f.tree.Layout, moved)
	if err == nil {
		f.result.Graph = sorted
	}
	return err
}

// explained adds to the findings that are left why they were not repaired.
func (f *Fix) explained(findings []linter.Finding, broken map[specgraph.LinkRef]rename.Citation) []linter.Finding {
	type link struct{ path, wants string }
	removed := map[link]bool{}
	for l, c := range broken {
		removed[link{f.result.After(l.File.Root()).File.Path, l.Wants()}] = c.Removed != ""
	}
	for i := range findings {
		finding := &findings[i]
		switch finding.Rule {
		case linter.UniqueNumber.Name:
			for _, u := range f.Undecided {
				if a, b := u.Entries[0].Entry(), finding.Nodes[0].Entry(); a.Sequence == b.Sequence && a.Number == b.Number {
					finding.Cure = "nothing shows which came later, as " + u.Reason + "; choose the one that moves with --number"
				}
			}
		case linter.RefResolves.Name:
			if removed[link{finding.Path, finding.Target}] {
				finding.Cure = "what it led to was removed or rewritten; correct or remove the link"
			}
			if likely := trace.Likely(f.After.Graph, finding.Link); likely != nil {
				finding.Related = append(finding.Related, linter.Note{Location: specgraph.Location{Path: likely.Path}, Message: "the likely target"})
				finding.Cure = fmt.Sprintf("it may mean %s, but history does not show that; correct or remove the link", likely.Path)
			}
		}
	}
	return findings
}

// Land makes the repairs as one commit. Its trailers let open branches follow them.
func (f *Fix) Land(ctx context.Context) (err error) {
	f.Commit, err = f.land(ctx, func(committed *Tree) (*rewrite, error) {
		again, err := committed.Fix(ctx, f.opts)
		if err != nil {
			return nil, err
		}
		return &again.rewrite, nil
	})
	return err
}

// MayFix reports whether [Tree.Fix] may be able to repair a finding. Only the history
// can tell for certain.
func (t *Tree) MayFix(f linter.Finding) bool {
	isBroken := f.Rule == linter.RefResolves.Name
	return t.repo != nil && t.repo.Root() != "" && (isBroken || len(t.duplicates(f)) > 1)
}
