package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	aherr "ah/errors"
)

var (
	teamSeeds = flag.Int("team.seeds", 12, "how many teams TestTeam simulates")
	teamFirst = flag.Int("team.first", 0, "the seed of the first one")
)

// TestTeam simulates teams against real git. Their parallel and stacked branches add,
// cite and edit entries, move files and wrap lines again, and land by merge, squash or
// rebase. Whoever meets a verdict runs only the commands that it prints.
func TestTeam(t *testing.T) {
	// These teams reach cases that few others do: two entries give up one number, a
	// resolution drops a copy, an entry is renumbered to a number that a stack holds,
	// a branch merges in the renumbering of an entry that it only cites, a repair does or
	// does not sort a stack's items around one that keeps its number, a stack goes on
	// after the renumbering and is then rebased, and a branch wraps a citation of a
	// duplicate that main repairs.
	rare := []int{1798, 1540, 1594, 162, 1370, 839, 178, 402, 364}
	simulateTeams(t, slices.Compact(slices.Sorted(slices.Values(append(firstSeeds(*teamSeeds), rare...)))), false)
}

// TestTeamWithUpdates also has `ah merge update` repair the open branches whenever one lands.
func TestTeamWithUpdates(t *testing.T) { simulateTeams(t, firstSeeds(*teamSeeds/3), true) }

func firstSeeds(n int) (seeds []int) {
	for i := range n {
		seeds = append(seeds, *teamFirst+i)
	}
	return seeds
}

func simulateTeams(t *testing.T, seeds []int, updates bool) {
	for _, seed := range seeds {
		kind := entryKinds[seed%len(entryKinds)]
		t.Run(fmt.Sprintf("%d-%s", seed, kind.name), func(t *testing.T) {
			t.Parallel()
			tm := newTeam(t, kind, rand.New(rand.NewPCG(uint64(seed), 0)))
			tm.updates = updates
			for range 14 {
				tm.act()
			}
			for len(tm.open) > 0 {
				tm.land(tm.pick(tm.landable()))
			}
			tm.verify()
		})
	}
}

// A branch is a pull request.
type branch struct {
	name   string
	parent *branch // the branch that it is stacked on, until that lands
	forkAt string  // the parent's commit that it starts from
	// rebases says that its author rebases on main instead of merging it.
	rebases, stackedOn bool
	// knows are the entries that its author can mean by their numbers, and own are
	// those that it or its stack added.
	knows, own []string
}

func (tm *team) pick(branches []*branch) *branch { return branches[tm.rand.IntN(len(branches))] }

func (tm *team) landable() []*branch {
	return slices.DeleteFunc(slices.Clone(tm.open), func(b *branch) bool { return b.parent != nil })
}

func (tm *team) act() {
	// A branch that another is stacked on waits for its review.
	active := slices.DeleteFunc(slices.Clone(tm.open), func(b *branch) bool { return b.stackedOn })
	switch roll := tm.rand.IntN(10); {
	case len(tm.open) < 2 || roll < 2 && len(tm.open) < 4:
		tm.start()
	case roll < 6:
		tm.work(tm.pick(active))
	case roll < 7:
		b := tm.pick(tm.landable())
		tm.catchUp(b)
		if tm.rand.IntN(2) == 0 {
			tm.work(b)
		}
	case roll < 8:
		tm.repair(tm.pick(tm.landable()))
	default:
		tm.land(tm.pick(tm.landable()))
	}
}

func (tm *team) start() {
	b := &branch{name: tm.newID("b"), rebases: tm.rand.IntN(3) == 0, knows: slices.Clone(tm.landed)}
	from := "main"
	if len(tm.open) > 0 && tm.rand.IntN(3) == 0 {
		b.parent = tm.pick(tm.open)
		b.parent.stackedOn, from = true, b.parent.name
		b.forkAt, b.knows, b.own = tm.git("rev-parse", from), slices.Clone(b.parent.knows), slices.Clone(b.parent.own)
	}
	tm.git("branch", b.name, from)
	tm.open = append(tm.open, b)
	tm.work(b)
}

// work adds a commit to a branch.
func (tm *team) work(b *branch) {
	if b.stackedOn {
		return
	}
	tm.git("switch", "-q", b.name)
	if len(b.own) == 0 || tm.rand.IntN(4) == 0 {
		slug := tm.addEntry()
		b.knows, b.own = append(b.knows, slug), append(b.own, slug)
	}
	for range 1 + tm.rand.IntN(3) {
		switch roll := tm.rand.IntN(10); {
		case roll < 4:
			tm.cite(b, b.own[tm.rand.IntN(len(b.own))])
		case roll < 6:
			tm.cite(b, b.knows[tm.rand.IntN(len(b.knows))])
		case roll < 7:
			tm.editEntry(b.own[tm.rand.IntN(len(b.own))])
		case roll < 8:
			tm.moveFile()
		default:
			tm.wrapAgain()
		}
	}
	tm.git("add", "-A")
	tm.git("commit", "-q", "--allow-empty", "-m", "Work on "+b.name)
}

// catchUp brings main into a branch with git alone.
func (tm *team) catchUp(b *branch) {
	tm.git("switch", "-q", b.name)
	start, next := []string{"merge", "--no-edit", "main"}, []string{"commit", "--no-edit"}
	if b.rebases {
		start, next = []string{"rebase", "main"}, []string{"rebase", "--continue"}
		if b.forkAt != "" {
			start, b.forkAt = []string{"rebase", "--onto", "main", b.forkAt}, ""
		}
	}
	for _, ok := tm.try("git", start...); !ok; _, ok = tm.try("git", next...) {
		if !tm.resolveConflicts() {
			tm.fatalf("git has stopped without a conflict")
		}
		tm.git("add", "-A")
	}
	b.knows = slices.Compact(slices.Sorted(slices.Values(slices.Concat(b.knows, tm.landed))))
}

type teamReport struct {
	Verdict     string
	Remediation []aherr.Step
	Findings    []struct {
		Rule, Path string
		Line       int
	}
}

// repair follows the gate's commands until it passes, and returns its last report.
func (tm *team) repair(b *branch) teamReport {
	if tm.git("switch", "-q", b.name); b.rebases {
		tm.catchUp(b)
	}
	for range 4 {
		out, _ := tm.try("ah", "merge", "check", "HEAD", "--into", "main", "--json")
		var envelope struct{ Data teamReport }
		if err := json.Unmarshal([]byte(out), &envelope); err != nil || envelope.Data.Verdict == "" {
			tm.fatalf("the check did not run: %s", out)
		}
		if envelope.Data.Verdict == "merged" {
			return envelope.Data
		}
		for _, step := range envelope.Data.Remediation {
			if strings.HasPrefix(step.Command, "${EDITOR") {
				if !tm.resolveConflicts(strings.Fields(step.Command)[1:]...) {
					tm.fatalf("%s needs a person, and not for a conflict: %s", b.name, out)
				}
				continue
			}
			command, _, reasoned := strings.Cut(step.Command, " --reason ")
			if reasoned {
				command += " --reason 'Read both changes'"
			}
			if said, ok := tm.try("sh", "-c", command); !ok && !strings.Contains(said, "CONFLICT") {
				tm.fatalf("a printed command failed: %s", said)
			}
		}
		b.knows = slices.Compact(slices.Sorted(slices.Values(slices.Concat(b.knows, tm.landed))))
	}
	tm.fatalf("the printed commands lead in a circle")
	return teamReport{}
}

func (tm *team) land(b *branch) {
	report := tm.repair(b)
	tm.git("switch", "-q", "main")
	switch {
	case b.rebases && tm.rand.IntN(2) == 0:
		tm.git("merge", "-q", "--ff-only", b.name)
	case tm.rand.IntN(2) == 0:
		tm.git("merge", "-q", "--no-ff", "--no-edit", b.name)
	default:
		tm.git("merge", "-q", "--squash", b.name)
		// After `rebase --onto`, only the squashed messages still tell of a renumbering.
		if b.stackedOn && slices.ContainsFunc(tm.open, func(other *branch) bool { return other.rebases }) {
			tm.git("commit", "-q", "--allow-empty", "--no-edit")
		} else {
			tm.git("commit", "-q", "--allow-empty", "-m", "Land "+b.name)
		}
	}
	for _, f := range report.Findings {
		if f.Rule == "doubtful_citation" {
			tm.listed[tm.noteAt(f.Path, f.Line)] = true
		}
	}
	tm.onMain = tm.kind.numbers(tm.files())
	tm.open = slices.DeleteFunc(tm.open, func(other *branch) bool { return other == b })
	for _, other := range tm.open {
		if other.parent == b {
			other.parent = nil
		}
	}
	tm.landed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(tm.landed, b.own))))
	if tm.updates && len(tm.open) > 0 {
		tm.update()
	}
}

// update pushes repairs to the branches that target main, with the repository as its own remote.
func (tm *team) update() {
	tm.git("config", "remote.self.url", ".")
	args := []string{"merge", "update", "--remote", "self", "--push", "--json"}
	for _, b := range tm.landable() {
		args = append(args, b.name)
	}
	out, ok := tm.try("ah", args...)
	var envelope struct {
		Data struct {
			Branches []struct {
				Branch, Action string
				MergesTarget   bool `json:"merges_target"`
			}
		}
	}
	if err := json.Unmarshal([]byte(out), &envelope); err != nil || !ok {
		tm.fatalf("the update failed: %s", out)
	}
	tm.log = append(tm.log, out)
	for _, b := range envelope.Data.Branches {
		report, passes := tm.try("ah", "merge", "check", b.Branch, "--into", "main")
		if leftAlone := b.Action == "needs_person"; passes == leftAlone || strings.HasPrefix(report, "needs_apply") {
			tm.fatalf("%s is %s, but its check says:\n%s", b.Branch, b.Action, report)
		}
		if b.MergesTarget { // a rebase would only bring back the conflict that the merge settled
			tm.open[slices.IndexFunc(tm.open, func(open *branch) bool { return open.name == b.Branch })].rebases = false
		}
	}
}

// verify holds main against the model.
func (tm *team) verify() {
	files := tm.files()
	numbers, holder := tm.kind.numbers(files), map[int]string{}
	for _, slug := range tm.landed {
		if len(numbers[slug]) != 1 || holder[numbers[slug][0]] != "" {
			tm.fatalf("%s has the numbers %v, and all have %v", slug, numbers[slug], numbers)
		}
		holder[numbers[slug][0]] = slug
	}
	seen := map[string]int{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		for _, block := range blocks(files[path]) {
			if !tm.written[masked(block)] {
				tm.fatalf("nobody wrote this, in %s:\n%s", path, block)
			}
			id := noteID.FindString(block)
			if seen[id]++; tm.meant[id] == "" {
				continue
			}
			want := tm.kind.cite(numbers[tm.meant[id]][0], tm.meant[id])
			if !slices.ContainsFunc(want, func(form string) bool { return strings.Contains(oneLine(block), " "+form+" ") }) && !tm.listed[id] {
				tm.fatalf("in %s, this should cite %s:\n%s", path, want[0], block)
			}
		}
	}
	for id := range tm.meant {
		if seen[id] != 1 {
			tm.fatalf("main has %s %d times", id, seen[id])
		}
	}
	if out, ok := tm.try("ah", "lint"); !ok {
		tm.fatalf("%s", out)
	}
	tm.t.Logf("%d entries, %d notes, %d listed", len(tm.landed), len(tm.meant), len(tm.listed))
}
