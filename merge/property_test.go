package merge_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ah/linter"
	"ah/merge"
	"ah/merge/overlap"
	"ah/specgraph"
	"ah/specgraph/page"
)

// TestGeneratedMerges holds the lifecycle against a model that knows which node
// each link means. Run more cases with -rapid.checks=100000.
func TestGeneratedMerges(t *testing.T) {
	verdicts := map[merge.Verdict]int{}
	rapid.Check(t, func(t *rapid.T) {
		base := drawAncestor(t)
		ours, theirs := drawTip(t, base, 1000), drawTip(t, base, 2000)
		declared := rapid.Bool().Draw(t, "declared")
		if !declared && (!inferable(base, ours) || !inferable(base, theirs)) {
			declared = true
		}
		trees := [3]tree{base.render(), ours.render(), theirs.render()}
		w := newWorkspace(trees[:]...)
		input := func(swapped bool, result tree) merge.Input {
			var conflicts []merge.TextConflict
			if result == nil {
				result, conflicts = mergeByLines(trees[0], trees[1], trees[2])
			}
			in := w.input(trees[0], trees[1], trees[2], result, conflicts)
			if in.Approval = approveAll; declared {
				in.Tips[0].Hints, in.Tips[1].Hints = renames(base, ours), renames(base, theirs)
			}
			if swapped {
				in.Tips[0], in.Tips[1], in.Keeper = in.Tips[1], in.Tips[0], overlap.Theirs
			}
			return in
		}
		check := func(swapped bool, result tree) *merge.Report { return merge.Check(input(swapped, result)) }
		report := check(false, nil)
		verdicts[report.Verdict]++
		t.Logf("BASE\n%s\nOURS\n%s\nTHEIRS\n%s\n%s: %+v %+v %+v %v", trees[0], trees[1], trees[2], report.Verdict, report.Renames, report.Collisions, report.Conflicts, report.Obstacle())
		for _, f := range report.Findings {
			t.Log(f.Path, f.Line, f.Message)
		}
		swapped := check(true, nil)
		if swapped.Verdict != report.Verdict {
			t.Fatalf("with the sides swapped the verdict is %s", swapped.Verdict)
		}
		want, sound := expect(base, ours, theirs)
		if report.Verdict == merge.Failed || report.Verdict == merge.Conflicted {
			if sound && (report.Verdict == merge.Failed || !plainProseMeets(base, ours, theirs)) {
				t.Fatal("a sound merge does not pass")
			}
			return
		}
		if digests(swapped) != digests(report) {
			t.Fatal("with the sides swapped the approval does not hold")
		}
		for _, r := range []*merge.Report{report, swapped} {
			steps, err := r.Plan().Steps()
			if err != nil {
				t.Fatal(err)
			}
			merged, _ := mergeByLines(trees[0], trees[1], trees[2])
			landed := written(merged, steps.Combined, steps.Repairs)
			t.Logf("LANDED\n%s", landed)
			verify(t, w.graph(landed), want)
			if again := check(r == swapped, landed); again.Verdict != merge.Merged || digests(again) != digests(r) {
				t.Fatalf("after apply the verdict is %s, with %+v and %+v", again.Verdict, again.Repairs, again.Overlaps)
			}
		}
		// Merging main into the branch first changes neither the review nor what lands.
		merged, _ := mergeByLines(trees[0], trees[1], trees[2])
		combined := written(merged, report.Preview().Combined)
		earlier := merge.Recall(input(false, combined))
		for _, tip := range []tree{combined, written(combined, report.Preview().Repairs)} {
			in := w.input(trees[1], trees[1], tip, tip, nil)
			in.Earlier, in.Forkless, in.Approval = []*merge.Report{earlier}, true, approveAll
			if declared {
				in.Tips[1].Hints = renames(ours, want)
			}
			later := merge.Check(in)
			t.Logf("MERGED IN\n%s\n%s: %+v %+v", tip, later.Verdict, later.Repairs, later.Overlaps)
			if _, err := later.Plan().Steps(); err != nil || digests(later) != digests(report) {
				t.Fatalf("with main merged in, the approval does not hold: %v", err)
			}
			verify(t, w.graph(landed(later, tip)), want)
		}
	})
	if !t.Failed() { // shrinking a failure skews the counts
		checkSpread(t, verdicts)
	}
}

// checkSpread fails if the generator has stopped exercising one of the verdicts.
// Each minimum is about half of the usual share. No merge needs review, because
// the test approves them all.
func checkSpread(t *testing.T, verdicts map[merge.Verdict]int) {
	total := 0
	for _, n := range verdicts {
		total += n
	}
	if total < 100 {
		return // too few to tell, as when -rapid.checks=1 replays one case
	}
	minPercent := map[merge.Verdict]int{merge.Merged: 20, merge.NeedsApply: 18, merge.Conflicted: 8, merge.Failed: 3}
	for verdict, percent := range minPercent {
		if 100*verdicts[verdict] < percent*total {
			t.Errorf("%d of %d generated merges are %s, want at least %d%%", verdicts[verdict], total, verdict, percent)
		}
	}
	if n := verdicts[merge.NeedsReview]; n > 0 {
		t.Errorf("%d generated merges need review, although all are approved", n)
	}
}

func digests(r *merge.Report) string {
	var all []string
	for _, review := range r.Reviews {
		all = append(all, review.Digest)
	}
	return strings.Join(all, " ")
}

// inferable reports whether each of a tip's renames leaves the evidence that
// inference asks for: equal content, and a name that nothing else takes over.
func inferable(base, tip model) bool {
	names := func(m model) (ids []string) {
		for _, key := range keys(m.specs) {
			ids = append(ids, m.id(key))
		}
		for _, key := range keys(m.rows) {
			ids = append(ids, fmt.Sprint(m.rows[key].spec, m.rows[key].name))
		}
		return ids
	}
	for key, was := range base.specs {
		if now := tip.specs[key]; was != now && (slices.Contains(names(tip), was.name) || slices.Contains(names(base), now.name)) {
			return false
		}
	}
	for key, was := range base.rows {
		now, kept := tip.rows[key]
		if kept && was.name != now.name && (was.text != now.text || was.verdict != now.verdict || !slices.Equal(was.cites, now.cites) ||
			slices.ContainsFunc(now.cites, func(cited int) bool { return base.id(cited) != tip.id(cited) }) ||
			slices.Contains(names(tip), fmt.Sprint(was.spec, was.name)) || slices.Contains(names(base), fmt.Sprint(now.spec, now.name))) {
			return false
		}
	}
	return true
}

// expect merges the models by key. It reports whether that leaves nothing for a
// person to settle.
func expect(base, ours, theirs model) (want model, sound bool) {
	sound = true
	pick := func(b, o, t any) any {
		if fmt.Sprint(o) == fmt.Sprint(b) {
			return t
		}
		sound = sound && (fmt.Sprint(t) == fmt.Sprint(b) || fmt.Sprint(t) == fmt.Sprint(o))
		return o
	}
	want = model{
		specs: mergeThings(base.specs, ours.specs, theirs.specs, &sound, func(b, o, t spec) spec { return pick(b, o, t).(spec) }),
		notes: mergeThings(base.notes, ours.notes, theirs.notes, &sound, func(b, _, _ note) note { return b }),
		rows: mergeThings(base.rows, ours.rows, theirs.rows, &sound, func(b, o, t row) row {
			cell := pick(row{text: b.text, cites: b.cites}, row{text: o.text, cites: o.cites}, row{text: t.text, cites: t.cites}).(row)
			return row{b.spec, pick(b.name, o.name, t.name).(string), cell.text, pick(b.verdict, o.verdict, t.verdict).(int), cell.cites}
		}),
		entries: mergeThings(base.entries, ours.entries, theirs.entries, &sound, func(b, _, _ entry) entry { return b }),
		records: mergeThings(base.records, ours.records, theirs.records, &sound, func(b, o, t entry) entry { return pick(b, o, t).(entry) }),
	}
	// A text merge pairs files by path, so it mixes up a spec and one that took its name.
	for key, was := range base.specs {
		for _, tips := range [][2]model{{ours, theirs}, {theirs, ours}} {
			path := "specs/" + was.name + ".md"
			sound = sound && (tips[0].specs[key] == was || tips[0].render()[path] == "" || tips[1].render()[path] == base.render()[path])
			// It also has no ancestor for a spec to which both sides gave one new name.
			now := "specs/" + tips[0].specs[key].name + ".md"
			sound = sound && (tips[0].specs[key] == was || tips[0].specs[key] != tips[1].specs[key] || tips[0].render()[now] == tips[1].render()[now])
		}
	}
	for _, n := range want.notes { // a mention of a deleted row may be taken for one of its heir
		_, wasRow := base.rows[n.cites]
		sound = sound && (!wasRow || want.id(n.cites) != "")
	}
	ids := map[string]bool{}
	for _, key := range slices.Concat(keys(want.specs), keys(want.rows)) {
		sound, ids[want.id(key)] = sound && !ids[want.id(key)], true
		for _, cited := range want.rows[key].cites {
			sound = sound && want.id(cited) != ""
		}
	}
	// Prose that cites a deleted row would come to mean the row that took its name.
	for _, n := range want.notes {
		if was, isRow := base.rows[n.cites]; isRow && want.id(n.cites) == "" {
			sound = sound && !ids[want.id(was.spec)+"."+was.name]
		}
	}
	return want, sound
}

func mergeThings[V any](base, ours, theirs map[int]V, sound *bool, both func(b, o, t V) V) map[int]V {
	merged := map[int]V{}
	for _, tips := range [][2]map[int]V{{ours, theirs}, {theirs, ours}} {
		for key, thing := range tips[0] {
			was, old := base[key]
			_, kept := tips[1][key]
			switch {
			case !old:
				merged[key] = thing
			case kept:
				merged[key] = both(was, ours[key], theirs[key])
			default:
				*sound = *sound && fmt.Sprint(was) == fmt.Sprint(thing)
			}
		}
	}
	return merged
}

// plainProseMeets reports whether both sides changed the guide, which is no spec,
// so that a conflict in it is git's alone; or wrote two different list items for
// one record, which read as two rows of an index; or deleted a line where one of
// them wrote another, which reads as an edit of it.
func plainProseMeets(base, ours, theirs model) bool {
	both := maps.Clone(ours.notes)
	maps.Copy(both, theirs.notes)
	for gone, was := range base.notes {
		for key, n := range both {
			if both[gone].cites == 0 && base.notes[key].cites == 0 && n.in == was.in && n.slot == was.slot {
				return true
			}
		}
	}
	for a, n := range ours.notes {
		for b, m := range theirs.notes {
			if a != b && n.byPath && m.byPath && n.in == m.in && n.cites == m.cites && base.records[n.cites].number > 0 {
				return true
			}
		}
	}
	was := base.render()["guide.md"]
	return ours.render()["guide.md"] != was && theirs.render()["guide.md"] != was
}

var keyPattern = regexp.MustCompile(`<(\d+)>`)

func keyIn(text string) int {
	found := keyPattern.FindStringSubmatch(text)
	if found == nil {
		return 0
	}
	key, _ := strconv.Atoi(found[1])
	return key
}

// citations returns the keys of what the links mean, by the key of their line.
func citations(g *specgraph.Graph) map[int][]int {
	cites := map[int][]int{}
	for _, f := range g.Files() {
		doc := f.Doc()
		for i, target := range g.Targets(f) {
			meant := 0
			if target.Status == specgraph.Resolved {
				meant = keyOf(target.Ref)
			}
			if doc.Links[i].Type.Field != "traces_to" {
				from := keyIn(doc.Locate(doc.Links[i].Span).Source)
				cites[from] = append(cites[from], meant)
			}
		}
	}
	return cites
}

// verify holds the landed files against the merged model.
func verify(t *rapid.T, g *specgraph.Graph, want model) {
	for _, f := range linter.Lint(g, linter.Options{}) {
		if f.Severity == specgraph.Error {
			t.Fatalf("the linter rejects what landed: %s: %s", f.Path, f.Message)
		}
	}
	lines, cites := map[int]string{}, citations(g)
	for _, f := range g.Files() {
		for line := range strings.Lines(f.Doc().Text) {
			if key := keyIn(line); key != 0 && lines[key] != "" {
				t.Fatalf("%d stands twice", key)
			}
			lines[keyIn(line)] = line
		}
	}
	delete(lines, 0)
	all := slices.Concat(keys(want.specs), keys(want.rows), keys(want.entries), keys(want.records), keys(want.notes))
	if slices.Sort(all); !slices.Equal(keys(lines), all) {
		t.Fatalf("landed %v, want %v", keys(lines), all)
	}
	for key, r := range want.rows {
		start := fmt.Sprintf("| %s | %s | <%d> v%d ", r.name, [...]string{"invariant", "advisory"}[r.verdict], key, r.text)
		if !strings.HasPrefix(lines[key], start) || !slices.Equal(cites[key], r.cites) {
			t.Fatalf("row %d is %q and means %v; want %q and %v", key, lines[key], cites[key], start, r.cites)
		}
	}
	for key, n := range want.notes {
		if lines[n.cites] != "" && !slices.Equal(cites[key], []int{n.cites}) {
			t.Fatalf("note %d means %v, want %d", key, cites[key], n.cites)
		}
	}
	verifyRecords(t, g, want)
}

// verifyRecords requires that the records have different numbers, that each writes its
// number alike in every place, and that they are listed in that order.
func verifyRecords(t *rapid.T, g *specgraph.Graph, want model) {
	want = want.clone()
	var numbers []int
	for _, f := range g.Files() {
		for _, e := range f.Doc().Entries {
			key := keyOf(specgraph.Ref{File: f, Index: e.Node})
			if record, ok := want.records[key]; ok {
				want.records[key], numbers = entry{record.kind, e.Number, record.slug}, append(numbers, e.Number)
			}
		}
	}
	if slices.Sort(numbers); len(slices.Compact(numbers)) != len(want.records) {
		t.Fatalf("%d records have the numbers %v", len(want.records), numbers)
	}
	rendered := want.render()
	for key, record := range want.records {
		for _, path := range []string{kinds[record.kind].list, want.filler(key)(kinds[record.kind].file)} {
			if f := g.File(path); path != "" && (f == nil || f.Doc().Text != rendered[path]) {
				t.Fatalf("%s is not\n%s", path, rendered[path])
			}
		}
	}
}

// keyOf returns the key of a node, which for an anchor is the next one in its file.
func keyOf(n specgraph.Ref) int {
	doc := n.File.Doc()
	if page.IsAnchor(n) {
		return keyIn(doc.Text[strings.LastIndexByte(doc.Text[:n.Node().Span.Start], '\n')+1:])
	}
	return keyIn(n.Node().Span.In(doc.Text))
}
