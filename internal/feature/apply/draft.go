package apply

import (
	"cmp"
	"context"
	"slices"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/feature/check/selection"
	"ah/internal/infra/git"
	"ah/internal/trailer"
	"ah/merge"
	"ah/merge/overlap"
)

// A Draft is a landing that is worked out and not yet made. Its trees are
// scratch objects, so drafting changes nothing.
type Draft struct {
	// Tree is what HEAD will have.
	Tree git.OID
	// Trailers go into the last commit. A caller may add to them.
	Trailers []string

	repo     *git.Repo
	res      *check.Result
	head     git.Head
	headTree git.OID
	// other is the tip that HEAD is merged with, unless HEAD has it already.
	other selection.Tip
	// fastForward means that HEAD has nothing that other lacks.
	fastForward bool
	combined    git.OID // the merged tree, with only its text conflicts resolved
	records     []string
	repairs     int // counting the records
}

// Prepare drafts the landing of a merge whose verdict allows one.
func Prepare(ctx context.Context, repo *git.Repo, res *check.Result) (*Draft, error) {
	steps, err := res.Plan().Steps()
	if err != nil {
		return nil, err
	}
	if err := repo.NeedWorkTree(); err != nil {
		return nil, err
	}
	m := res.Merge
	if m.Stage == selection.InProgress && res.Request.Result != "" && m.Result.Tree != m.Index {
		return nil, aherr.New(aherr.Usage, "a merge is in progress, and --result would replace what is staged for it").
			Hint("git status", "run the command without --result, or first run git merge --abort")
	}
	d := &Draft{repo: repo, res: res, head: m.Head, Trailers: append(steps.Trailers, res.KeepTrailers...), repairs: len(res.Repairs)}
	if d.headTree, err = repo.ResolveTree(ctx, cmp.Or(m.Head.Commit, "HEAD")); err != nil {
		return nil, err
	}
	if d.combined, d.Tree, err = writeSteps(ctx, repo, m.Result.Tree, steps); err != nil {
		return nil, err
	}
	for _, record := range steps.Records {
		d.records = append(d.records, record.Path)
	}
	if m.Stage == selection.Committed {
		return d, d.ontoHead(ctx)
	}
	return d, d.findOther()
}

// splitStaged separates the repairs from the merge again, if the index has both just
// as --no-commit left them. The repairs can then be a commit of their own.
func (d *Draft) splitStaged(ctx context.Context, checker *check.Checker) error {
	m := d.res.Merge
	if m.Stage != selection.InProgress || m.Index != d.Tree {
		return nil
	}
	if message, err := d.repo.MergeMessage(ctx); err != nil || !trailer.HasOwn(message) {
		return err
	}
	plain, err := checker.Propose(m.Tips[overlap.Ours], m.Tips[overlap.Theirs])
	if err != nil {
		return err
	}
	plain.Head = m.Head
	res, err := checker.Judge(d.res.Request, plain)
	if err != nil || res.Verdict != merge.NeedsApply {
		return err
	}
	first, err := Prepare(ctx, d.repo, res)
	if err == nil && first.Tree == d.Tree {
		d.combined, d.Trailers, d.repairs, d.records = first.combined, first.Trailers, first.repairs, first.records
	}
	return err
}

// writeSteps returns the merged tree with its conflicts resolved, and then with all repairs made.
func writeSteps(ctx context.Context, repo *git.Repo, merged git.OID, steps merge.Steps) (combined, repaired git.OID, err error) {
	if combined, err = write(ctx, repo, merged, steps.Combined); err != nil {
		return "", "", err
	}
	repaired, err = write(ctx, repo, combined, slices.Concat(steps.Repairs, steps.Records))
	return combined, repaired, err
}

// write returns tree with the writes made. A file that moves keeps its mode.
func write(ctx context.Context, repo *git.Repo, tree git.OID, writes []merge.Write) (git.OID, error) {
	var changes []git.Change
	for _, w := range writes {
		if w.Remove {
			changes = append(changes, git.Change{Path: w.Path, Delete: true})
			continue
		}
		change := git.Change{Path: w.Path, Text: w.Text}
		if w.From != "" && w.From != w.Path {
			was, err := repo.Entry(ctx, tree, w.From)
			if err != nil {
				return "", err
			}
			if change.Mode = was.Mode; !w.Edited && w.Text == "" {
				change.ID = was.ID
			}
			changes = append(changes, git.Change{Path: w.From, Delete: true})
		}
		changes = append(changes, change)
	}
	return repo.WriteTree(ctx, tree, changes)
}

// findOther finds the side that is not checked out.
func (d *Draft) findOther() error {
	m := d.res.Merge
	here := slices.IndexFunc(m.Tips[:], func(tip selection.Tip) bool { return tip.Commit == d.head.Commit })
	if here < 0 {
		ours := m.Tips[overlap.Ours]
		refusal := aherr.New(aherr.Usage, "apply merges into the current branch, which is neither %s nor %s", ours.Name, m.Tips[overlap.Theirs].Name)
		for _, tip := range m.Tips {
			if tip.Branch() != "" {
				return refusal.Hint(tip.SwitchCommand(), "switch to it, bring it up to date, and run the command again")
			}
		}
		return refusal.Hint(ours.SwitchCommand(), "switch to it and run the command again")
	}
	if side := overlap.Side(here); !m.Contains(side) {
		d.other = m.Tips[side.Other()]
		d.fastForward = m.Contains(side.Other()) && m.Target != side && m.Stage == selection.Proposed
		if m.Base == d.other.Commit && d.res.Request.Result == "" && m.Stage == selection.Proposed {
			return aherr.New(aherr.Usage, "--base names %s itself, so the merge would drop all of its changes", d.other.Name).
				Hint(aherr.Command("git", "merge-base", "HEAD", d.other.Rev()), "see the merge base that applies without --base")
		}
	}
	return nil
}

// ontoHead carries the repairs of a committed merge over the commits that have
// followed it, since history is never rewritten.
func (d *Draft) ontoHead(ctx context.Context) error {
	m := d.res.Merge
	if d.Tree == m.Result.Tree {
		d.Tree = d.headTree
		return nil
	}
	has, err := d.repo.IsAncestor(ctx, m.Commit, d.head.Commit)
	if err != nil {
		return err
	}
	if !has {
		return aherr.New(aherr.Usage, "the current branch does not contain the merge %s, so the repairs cannot be committed here", git.Short(m.Commit)).
			Hint(aherr.Command("git", "branch", "--contains", git.Short(m.Commit)), "switch to a branch that does, and run the command again")
	}
	if m.Result.Tree == d.headTree {
		return nil
	}
	carried, err := d.repo.Merge(ctx, git.MergeRequest{Base: m.Result.Tree, Ours: d.headTree, Theirs: d.Tree})
	if err != nil {
		return err
	}
	if len(carried.Conflicts) > 0 {
		return aherr.New(aherr.MergeAborted, "%s needs a repair in lines that have changed since the merge", carried.Conflicts[0].Path).
			Hint(aherr.Command("ah", "merge", "check", "--commit", git.Short(m.Commit), "--result", "HEAD"), "plan the repairs on the files as they are now")
	}
	d.Tree = carried.Tree
	return nil
}

// Empty reports whether there is nothing to land.
func (d *Draft) Empty() bool {
	return d.other.Commit == "" && d.Tree == d.headTree && len(d.res.KeepTrailers) == 0 && d.res.Merge.Stage != selection.InProgress
}

// Diff returns what the landing does beyond git's own merge.
func (d *Draft) Diff(ctx context.Context) (string, error) {
	from := d.res.Merge.Result.Tree
	if d.other.Commit == "" {
		from = d.headTree
	}
	return d.repo.Patch(ctx, from, d.Tree)
}
