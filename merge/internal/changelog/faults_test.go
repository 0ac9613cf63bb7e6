package changelog_test

import (
	"slices"
	"strings"
	"testing"

	"ah/merge/internal/changelog"
	"ah/specgraph"
)

// repaired returns the result with a repair made, in LF and again in CRLF.
func repaired(t *testing.T, find func(changelog.Texts) (changelog.Repair, bool), texts changelog.Texts) string {
	t.Helper()
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	var got [2]string
	for i, in := range []changelog.Texts{texts, {Base: crlf(texts.Base), Target: crlf(texts.Target), Incoming: crlf(texts.Incoming), Result: crlf(texts.Result)}} {
		fix, _ := find(in)
		var err error
		if got[i], err = specgraph.Splice(in.Result, fix.Edits); err != nil {
			t.Fatal(err)
		}
	}
	if got[1] != crlf(got[0]) {
		t.Errorf("with CRLF:\n%q\nwith LF:\n%q", got[1], got[0])
	}
	return got[0]
}

func TestGroups(t *testing.T) {
	const (
		top, added, old = "## Unreleased\n", "\n### Added\n\n- a\n", "\n## 1.0\n\n### Fixed\n\n- z\n"
		ours, theirs    = "\n### Fixed\n\n- o\n", "\n### Fixed\n\n- t\n"
		links           = "\n[1.0]: /1.0\n"
	)
	for name, c := range map[string]struct{ target, incoming, result, want string }{
		"the target's above":  {ours + added + old, added + theirs + old, ours + added + theirs + old, ours + "- t\n" + added + old},
		"the target's below":  {added + ours + old, theirs + added + old, theirs + added + ours + old, added + ours + "- t\n" + old},
		"above link targets":  {ours + added + links, added + theirs + links, ours + added + theirs + links, ours + "- t\n" + added + links},
		"a bullet in both":    {ours + added, added + ours + "- t\n", ours + added + ours + "- t\n", ours + "- t\n" + added},
		"with prose":          {ours + added, added + "\n### Fixed\n\nMuch.\n", ours + added + "\n### Fixed\n\nMuch.\n", ours + "\nMuch.\n" + added},
		"with groups below":   {ours + added, added + theirs + "\n#### UI\n\n- u\n", ours + added + theirs + "\n#### UI\n\n- u\n", ours + "- t\n\n#### UI\n\n- u\n" + added},
		"twice on one side":   {added, ours + added + theirs, ours + added + theirs, ours + added + theirs},
		"in another release":  {ours + added + old, added + old + "- t\n", ours + added + old + "- t\n", ours + added + old + "- t\n"},
		"under other parents": {ours + "\n#### UI\n- o\n" + added, added + "\n#### UI\n- t\n", ours + "\n#### UI\n- o\n" + added + "\n#### UI\n- t\n", ours + "\n#### UI\n- o\n" + added + "\n#### UI\n- t\n"},
	} {
		if got := repaired(t, changelog.Groups, changelog.Texts{Target: top + c.target, Incoming: top + c.incoming, Result: top + c.result}); got != top+c.want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, top+c.want)
		}
	}
}

func TestGroupsKeepEveryLine(t *testing.T) {
	const top, added, ours = "## Unreleased\n", "\n### Added\n\n- a\n", "\n### Fixed\n\n- o\n"
	for name, c := range map[string]struct{ theirs, want string }{
		"a link definition above a subgroup": {"- [t]\n\n[t]: /t\n\n#### UI\n\n- u\n", "- [t]\n\n[t]: /t\n\n#### UI\n\n- u\n"},
		"a repeat that is also nested":       {"- p:\n  - o\n- t\n- o\n", "- p:\n  - o\n- t\n"},
		"a repeat that ends another bullet":  {"- x - o\n- o\n", "- x - o\n"},
		"a repeat in a loose list":           {"- s\n\n- o\n\n- t\n", "- s\n\n- t\n"},
		"prose after a repeat":               {"- o\n\nMuch.\n", "\nMuch.\n"},
	} {
		theirs := "\n### Fixed\n\n" + c.theirs
		texts := changelog.Texts{Target: top + ours + added, Incoming: top + added + theirs, Result: top + ours + added + theirs}
		if got, want := repaired(t, changelog.Groups, texts), top+ours+c.want+added; got != want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
}

func TestOtherTitlesOfTheUnreleasedSection(t *testing.T) {
	for title, isUnreleased := range map[string]bool{
		"Next version": true, "[vNext](https://example.com/compare/v1.0...HEAD)": true, "Master": true, "1.1.x (in development)": true,
		"Noch nicht veröffentlicht": true, "1.1.0-next.1": false, "1.0.1": false,
	} {
		top, rest := "## "+title+"\n\n", "\n## 1.0.0\n\n- Hull.\n"
		texts := changelog.Texts{
			Base: top + "- Oars.\n" + rest, Incoming: top + "- Oars.\n- Sails.\n" + rest,
			Target: top + "## 1.1.0\n\n- Oars.\n" + rest, Result: top + "## 1.1.0\n\n- Oars.\n- Sails.\n" + rest,
		}
		want := texts.Result
		if isUnreleased {
			want = top + "- Sails.\n\n## 1.1.0\n\n- Oars.\n" + rest
		}
		if got := repaired(t, changelog.Unreleased, texts); got != want {
			t.Errorf("%s:\n got %q\nwant %q", title, got, want)
		}
	}
}

func TestLost(t *testing.T) {
	const oars, rope, sails = "- Fix the oars.\n", "- Add support for rope.\n", "- Add support for sails.\n"
	for name, c := range map[string]struct {
		own, other, result string
		want               []string
	}{
		"beside a similar entry": {oars + rope, oars + sails, oars + sails, []string{"Add support for rope."}},
		"one that both kept":     {oars + rope, oars + sails, rope + sails, []string{"Fix the oars."}},
		"a nested item":          {oars + "  - Both.\n", oars + sails, oars + sails, []string{"Both."}},
		"a release":              {"## 1.1.0\n" + oars, oars + sails, oars + sails, []string{"1.1.0"}},
		"a release renumbered":   {"## 1.1.0\n" + oars, oars + sails, "## 1.2.0\n" + oars + sails, nil},
		"deleted by the other":   {oars + rope, sails, rope + sails, nil},
		"rewrapped":              {oars + rope, oars, oars + "* Add support\n  for rope\n", nil},
		"reworded":               {oars + rope, oars + sails, oars + sails + "- Support hemp rope.\n", nil},
		"the other reworded":     {oars + rope, oars + sails, oars + "- Add support for big sails.\n", []string{"Add support for rope."}},
		"extended by the other":  {oars + rope, oars + "- Add support for rope (#7).\n", oars + "- Add support for rope (#7).\n", nil},
		"a rewording dropped":    {"- Fix the ash oars.\n", oars + sails, oars + sails, nil},
		"a placeholder":          {oars + "- Your contribution here.\n", oars + sails, oars + sails, nil},
	} {
		var got []string
		for _, e := range changelog.Lost(oars, c.own, c.other, c.result) {
			got = append(got, e.At.In(c.own))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: lost %q, want %q", name, got, c.want)
		}
	}
}

func TestCounts(t *testing.T) {
	rows := func(states ...string) string {
		return "\n\n| ADR | State |\n|---|---|\n| [A](a.md) | " + strings.Join(states, " |\n| [A](a.md) | ") + " |\n"
	}
	const yes, no = "Accepted", "Rejected"
	for _, c := range []struct{ base, sides, result, want string }{
		{"2 records", "3 records", "3 records", "4 records"},
		{"## Index (2)", "## Index (3)", "## Index (3)", "## Index (4)"},
		{"**Total:** 2", "**Total:** 3", "**Total:** 3", "**Total:** 4"},
		{"2 records, 1 accepted", "3 records, 2 accepted", "3 records, 2 accepted", "4 records, 3 accepted"},
		{"2 records", "3 records", "7 records", "7 records"},
		{"3 records", "4 records", "4 records", "4 records"},
		{"Version: 2", "Version: 3", "Version: 3", "Version: 3"},
		{"`2 records`", "`3 records`", "`3 records`", "`3 records`"},
	} {
		side := c.sides + rows(no, yes, yes)
		got := repaired(t, changelog.Counts, changelog.Texts{Base: c.base + rows(no, yes), Target: side, Incoming: side, Result: c.result + rows(no, yes, yes, yes)})
		if got, _, _ = strings.Cut(got, "\n"); got != c.want {
			t.Errorf("%q becomes %q, want %q", c.result, got, c.want)
		}
	}
}
