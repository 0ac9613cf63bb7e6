package changelog_test

import (
	"strings"
	"testing"

	"ah/merge/internal/changelog"
)

const (
	top     = "# Changelog\n\n"
	open    = "## [Unreleased]\n\n"
	release = "## [1.1.0] - 2026-02-01\n\n"
	added   = "### Added\n\n- Holds\n- Renewals by phone\n"
	old     = "\n## [1.0.0] - 2026-01-01\n\n### Added\n\n- Loans\n"

	base    = top + open + added + old
	shipped = top + open + release + added + old
	renamed = top + release + added + old // released, leaving no Unreleased

	long = "- Fines, which\n  take two lines\n\n  ```\n  ## and a fence\n  ```\n  - and a child\n"
)

type changelogCase struct{ base, releaser, other, want string }

// variants returns the case as it is, with CRLF, and with no final line end.
func (c changelogCase) variants() []changelogCase {
	each := func(f func(string) string) changelogCase {
		return changelogCase{f(c.base), f(c.releaser), f(c.other), f(c.want)}
	}
	return []changelogCase{
		c,
		each(func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }),
		each(func(s string) string { return strings.TrimSuffix(s, "\n") }),
	}
}

var cleanMerges = map[string]changelogCase{
	"a bullet": {base, shipped, top + open + added + "- Fines\n" + old,
		top + open + "### Added\n\n- Fines\n\n" + release + added + old},
	"no heading left": {base, renamed, top + open + added + "- Fines\n" + old,
		top + open + "### Added\n\n- Fines\n\n" + release + added + old},
	"many lines": {base, shipped, top + open + added + long + old,
		top + open + "### Added\n\n" + long + "\n" + release + added + old},
	"a new group": {base, shipped, top + open + added + "- Fines\n\n### Fixed\n- Due dates\n- Totals\n" + old,
		top + open + "### Added\n\n- Fines\n\n### Fixed\n- Due dates\n- Totals\n\n" + release + added + old},
	"a group that is there": {base, top + open + "### Added\n\n- Maps\n\n" + release + added + old, top + open + added + "- Fines\n" + old,
		top + open + "### Added\n\n- Maps\n- Fines\n\n" + release + added + old},
	"no groups": {"## Unreleased\n\n* a\n* b\n", "## v2\n\n* a\n* b\n", "## Unreleased\n\n* a\n* c\n* b\n",
		"## Unreleased\n\n* c\n\n## v2\n\n* a\n* b\n"},
	"a version that was announced": {"## 2.0 (unreleased)\n\n- a\n- b\n", "## 2.0\n\n- a\n- b\n", "## 2.0 (unreleased)\n\n- a\n- c\n- b\n",
		"## Unreleased\n\n- c\n\n## 2.0\n\n- a\n- b\n"},
	"oldest first": {"## 1\n\n- a\n\n## Unreleased\n\n- b\n- d\n", "## 1\n\n- a\n\n## 2\n\n- b\n- d\n", "## 1\n\n- a\n\n## Unreleased\n\n- b\n- c\n- d\n",
		"## 1\n\n- a\n\n## 2\n\n- b\n- d\n\n## Unreleased\n\n- c\n"},
	"the words of a shipped bullet again": {base, shipped, top + open + added + "- Holds\n" + old,
		top + open + "### Added\n\n- Holds\n\n" + release + added + old},

	"a bullet that the release has too": {base, top + open + release + added + "- Fines\n" + old, top + open + added + "- Fines\n" + old,
		top + open + release + added + "- Fines\n" + old},
	"a bullet for an old release": {base, shipped, strings.Replace(base, "- Loans", "- Cards\n- Loans", 1),
		strings.Replace(shipped, "- Loans", "- Cards\n- Loans", 1)},
	"a rewording": {base, shipped, strings.Replace(base, "by phone", "by telephone", 1),
		strings.Replace(shipped, "by phone", "by telephone", 1)},
	"the same release on both sides": {base, shipped, top + open + release + added + "- Fines\n" + old,
		top + open + release + added + "- Fines\n" + old},
	"no release, only a date mended": {base, strings.Replace(base, "01-01", "01-02", 1), top + open + "### Added\n\n- Fines\n- Holds\n- Renewals by phone\n" + old,
		top + open + "### Added\n\n- Fines\n- Holds\n- Renewals by phone\n" + strings.Replace(old, "01-01", "01-02", 1)},
}

func TestUnreleased(t *testing.T) {
	for name, c := range cleanMerges {
		t.Run(name, func(t *testing.T) {
			for _, c := range c.variants() {
				result, clean := gitMerge(t, c.base, c.releaser, c.other)
				if !clean {
					t.Fatalf("git found a conflict:\n%s", result)
				}
				for _, sides := range [][2]string{{c.releaser, c.other}, {c.other, c.releaser}} {
					texts := changelog.Texts{Base: c.base, Target: sides[0], Incoming: sides[1], Result: result}
					if got := mended(t, changelog.Unreleased, texts); got != c.want {
						t.Errorf("got\n%q\nwant\n%q", got, c.want)
					}
				}
			}
		})
	}
}

func TestUnreleasedReport(t *testing.T) {
	texts := changelog.Texts{Base: base, Target: shipped, Incoming: top + open + added + "- Fines\n" + old}
	texts.Result, _ = gitMerge(t, texts.Base, texts.Target, texts.Incoming)
	if r, _ := changelog.Unreleased(texts); r.From != "[1.1.0] - 2026-02-01" || r.To != "Unreleased" || r.At.In(texts.Result) != "Fines" {
		t.Errorf("got %+v", r)
	}
	for name, result := range map[string]string{
		"moved and reworded": top + open + "- Late fees\n\n" + release + added + old,
		"dropped":            shipped,
		"still in conflict":  texts.Result + "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n",
	} {
		texts.Result = result
		if r, ok := changelog.Unreleased(texts); ok {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

func TestLift(t *testing.T) {
	for name, c := range map[string]changelogCase{
		"a group at the top": {base, shipped, top + open + "### Fixed\n\n- Totals\n\n" + added + old,
			top + open + "### Fixed\n\n- Totals\n\n" + release + added + old},
		"both appended": {base, top + release + added + "- Maps\n" + old, top + open + added + long + old,
			top + open + "### Added\n\n" + long + "\n" + release + added + "- Maps\n" + old},
		"nothing was unreleased": {top + open + old[1:], shipped, top + open + "- Fines\n" + old,
			top + open + "- Fines\n\n" + release + added + old},
		"no heading before": {top + old[1:], renamed, top + open + "### Fixed\n\n- Totals\n" + old,
			top + open + "### Fixed\n\n- Totals\n\n" + release + added + old},
		"at the end of the file": {top + open + added, top + release + added + "- Maps\n", top + open + added + "\n### Fixed\n\n- Totals\n",
			top + open + "### Fixed\n\n- Totals\n\n" + release + added + "- Maps\n"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, c := range c.variants() {
				if _, clean := gitMerge(t, c.base, c.releaser, c.other); clean {
					t.Fatal("git found no conflict")
				}
				if text, bullets := changelog.Lift(c.base, c.other, c.releaser); text != c.releaser || bullets != nil {
					t.Error("lifted from the side that released")
				}
				rest, bullets := changelog.Lift(c.base, c.releaser, c.other)
				if rest != c.base {
					t.Fatalf("left\n%q\nwant\n%q", rest, c.base)
				}
				result, _ := gitMerge(t, c.base, c.releaser, rest)
				repair, _ := bullets.Put(result)
				got := spliced(t, result, repair)
				if got != c.want {
					t.Errorf("got\n%q\nwant\n%q", got, c.want)
				}
				if again, ok := bullets.Put(got); ok {
					t.Errorf("put again: %+v", again)
				}
			}
		})
	}
}

// FuzzUnreleased holds that edits apply and lose no bullet, whatever the texts.
func FuzzUnreleased(f *testing.F) {
	for _, c := range cleanMerges {
		f.Add(c.base, c.releaser, c.other, c.releaser+"- Fines\n")
	}
	f.Fuzz(func(t *testing.T, base, releaser, other, result string) {
		repair, _ := changelog.Unreleased(changelog.Texts{Base: base, Target: releaser, Incoming: other, Result: result})
		got := spliced(t, result, repair)
		if strings.Contains(result, "\n- Fines\n") && !strings.Contains(got, "Fines") {
			t.Errorf("lost a bullet:\n%s", got)
		}
		if rest, bullets := changelog.Lift(base, releaser, other); bullets != nil {
			repair, _ = bullets.Put(rest)
			if got := spliced(t, rest, repair); strings.Contains(other, "\n- Fines\n") && !strings.Contains(got, "Fines") {
				t.Errorf("lost a lifted bullet:\n%s", got)
			}
		}
	})
}
