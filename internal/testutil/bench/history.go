package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ah/internal/testutil/synth"
)

// histories measures audits of generated histories of both shapes.
func (b *bench) histories(ctx context.Context) error {
	for _, squash := range []bool{true, false} {
		shape := map[bool]string{true: "squashes", false: "merge commits"}[squash]
		fmt.Println("histories of", shape)
		var audits []sample
		for _, length := range []int{b.merges / 10, b.merges / 3, b.merges} {
			opts := synth.HistoryOptions{Records: 100, PullRequests: length, Squash: squash}
			repo, err := synth.History(ctx, filepath.Join(b.dir, fmt.Sprint("history", length, squash)), opts)
			if err != nil {
				return err
			}
			audit, err := b.audit(ctx, fmt.Sprint("audit of ", length), repo.Dir)
			if err != nil {
				return err
			}
			audits = append(audits, audit)
		}
		b.ratio(fmt.Sprint("audit of ", b.merges), audits[2], audits[0], 12, fmt.Sprint(b.merges/10))
	}
	return nil
}

// repository measures a repository of the user's. It works in a clone, as it removes the
// cache and `git merge-tree` leaves objects behind.
func (b *bench) repository(ctx context.Context) error {
	dir := filepath.Join(b.dir, "clone")
	if out, err := exec.CommandContext(ctx, "git", "clone", "--quiet", "--bare", "--", b.given, filepath.Join(dir, ".git")).CombinedOutput(); err != nil {
		return fmt.Errorf("git clone: %w: %s", err, out)
	}
	fmt.Println(b.given)
	if err := b.pullRequests(ctx, dir); err != nil {
		return err
	}
	if _, _, err := run(ctx, dir, "git", "rev-parse", "main", "feature", "--"); err == nil {
		if _, err := b.cold(ctx, dir, specBounds); err != nil {
			return err
		}
	}
	_, err := b.audit(ctx, "audit", dir)
	return err
}

// audit compares a cold audit with git's list of what each commit changed.
func (b *bench) audit(ctx context.Context, what, dir string) (sample, error) {
	log, audit, err := b.alternate(func() (sample, error) {
		s, _, err := run(ctx, dir, "git", "log", "--raw", "--first-parent", "-m")
		return s, err
	}, func() (sample, error) {
		if err := removeCache(dir); err != nil {
			return sample{}, err
		}
		s, out, _ := run(ctx, dir, b.binary, "merge", "audit", "--json")
		if a := answerIn(out); a.Commits == 0 || a.Unchecked > 0 {
			return s, fmt.Errorf("the audit did not finish: %.500s", out)
		}
		return s, nil
	})
	if err == nil {
		b.ratio(what, audit, log, 60, "git log")
	}
	return audit, err
}

// maxPullRequests is how many of the newest merges are checked again.
const maxPullRequests = 25

// pullRequests checks each merge's second parent into its first, and prints the median
// ratio to git's own merge of them.
func (b *bench) pullRequests(ctx context.Context, dir string) error {
	_, merges, err := run(ctx, dir, "git", "log", "--first-parent", "--min-parents=2", "--max-parents=2", "--format=%P", fmt.Sprint("-", maxPullRequests))
	if err != nil {
		return fmt.Errorf("git log: %w", err)
	}
	var pairs [][2]sample
	for line := range strings.Lines(merges) {
		parents := strings.Fields(line)
		var texts, checks []sample
		for range b.runs {
			if err := removeCache(dir); err != nil {
				return err
			}
			// Both exit 1 for a merge that has a problem, and neither can merge unrelated histories.
			text, tree, _ := run(ctx, dir, "git", "merge-tree", "--write-tree", parents[0], parents[1])
			check, out, _ := run(ctx, dir, b.binary, "merge", "check", parents[1], "--into", parents[0], "--json")
			if tree == "" {
				break
			}
			if answerIn(out).Verdict == "" {
				return fmt.Errorf("the check of %s gave no verdict: %.500s", parents[1], out)
			}
			texts, checks = append(texts, text), append(checks, check)
		}
		if len(checks) > 0 {
			pairs = append(pairs, [2]sample{median(checks), median(texts)})
		}
	}
	if len(pairs) == 0 {
		fmt.Println("  there is no merge commit to take a pull request from")
		return ctx.Err()
	}
	slices.SortFunc(pairs, func(x, y [2]sample) int { return cmp.Compare(b.times(x[0], x[1]), b.times(y[0], y[1])) })
	mid := pairs[len(pairs)/2]
	b.ratio(fmt.Sprintf("median of %d pull requests, cold", len(pairs)), mid[0], mid[1], 25, "merge-tree")
	return ctx.Err()
}

// An answer is the part of ah's JSON output which shows that a command did its work.
type answer struct {
	Verdict            string
	Commits, Unchecked int
}

// answerIn returns the zero answer for anything but ah's JSON output.
func answerIn(out string) answer {
	var envelope struct{ Data answer }
	_ = json.Unmarshal([]byte(out), &envelope)
	return envelope.Data
}
