package detect_test

import "testing"

const (
	plain   = "# About @\n"
	rfcCite = "; cite RFC-{n}, RFC {n}"
)

func TestFilesAndFoldersThatAreIDs(t *testing.T) {
	run(t, []test{
		{name: "title", target: numbered("docs/<nnnn>-@.md", "# RFC-<nnnn>: @\n", 1, 2), want: want("renumber docs/{n}-*.md" + rfcCite)},
		{name: "field", target: numbered("text/<nnnn>-@.md", "# @\n\n* Proposal: [SE-<nnnn>](x)\n", 1, 2), want: want("renumber text/{n}-*.md; cite SE-{n}")},
		{name: "header", target: numbered("x/xep-<nnnn>.rst", "XEP: <n>\n", 1, 2), want: want("renumber x/xep-{n}.rst; cite XEP {n}, XEP-{n}, xep-{n}")},
		{name: "prefix", target: numbered("docs/DR<nnn>-@.md", plain, 1, 2), want: want("renumber docs/DR{n}-*.md; cite DR{n}, DR-{n}")},
		{name: "task", target: numbered("todo/task-<n> - @.md", plain, 1, 2), want: want("renumber todo/task-{n} *.md; cite task-{n}")},
		{name: "record folder", target: numbered("decisions/<nn>_@.adoc", "= @\n", 1, 2), want: want("renumber decisions/{n}_*.adoc; cite ADR-{n}, ADR {n}")},
		{name: "design folder", target: numbered("design/<nnn>-@.md", plain, 1, 2), want: want("renumber design/{n}-*.md")},
		{
			name: "folders by status", target: numbered("accepted/<nnnn>-@.md", "# @\n\n## Motivation\n", 1, 9).and(numbered("done/<nnnn>-@.md", "Motivation\n", 3, 5, 7)),
			want: want("renumber accepted/{n}-*.md, done/{n}-*.md"),
		},
		{name: "status", target: numbered("log/<nnn>-@.md", "# @\n\n**Status:** open\n", 1, 2), want: want("renumber log/{n}-*.md")},
		{
			name: "cited by the index", target: numbered("log/<nnn>-@.md", plain, 1, 2).and(files{"log/README.md": "[HD-001](001-boatb.md)\n"}),
			want: want("renumber log/{n}-*.md; cite HD-{n}"),
		},
		{
			name:   "several shapes",
			target: files{"rfcs/0001-a.md": "", "rfcs/0002-b.mdx": "", "rfcs/0003-c/0003-c.md": "", "rfcs/0004/index.adoc": "", "rfcs/0001-a.png": ""},
			want:   want("renumber rfcs/{n}-*.md, rfcs/{n}-*.mdx, rfcs/{n}-*/, rfcs/{n}/" + rfcCite),
		},
		{name: "folders of assets", target: numbered("rfcs/<nnnn>-@.md", "", 1, 2).and(files{"rfcs/0002-images/a.png": ""}), want: want("renumber rfcs/{n}-*.md" + rfcCite)},
		{name: "glob characters", target: numbered("[a]/rfcs/<nnnn>-@.md", "", 1, 2), want: want(`renumber \[a\]/rfcs/{n}-*.md` + rfcCite)},
		{
			name: "a series for each prefix", target: numbered("spec/FR-<nnn>-@.md", "", 1, 2).and(numbered("spec/US-<nnn>-@.md", "", 1, 2)),
			want: want("renumber spec/FR-{n}-*.md; cite FR-{n}", "renumber spec/US-{n}-*.md; cite US-{n}"),
		},
		{name: "both sides add the first", ours: files{"rfcs/0001-a.md": ""}, theirs: files{"rfcs/0001-b.md": ""}, want: want("renumber rfcs/{n}-*.md" + rfcCite)},
	})
}

func TestNumbersThatOnlyWarn(t *testing.T) {
	run(t, []test{
		{name: "sparse", target: numbered("rfcs/<nnnn>-@.md", "", 3, 40, 41, 97), want: want("warn rfcs/{n}-*.md" + rfcCite)},
		{name: "a few withdrawn", target: numbered("rfcs/<nnnn>-@.md", "", 1, 2, 4, 5, 9), want: want("renumber rfcs/{n}-*.md" + rfcCite)},
		{name: "a second block", target: numbered("rfcs/<nnnn>-@.md", "", 1, 2, 3, 1001, 1002), want: want("renumber rfcs/{n}-*.md" + rfcCite)},
		{name: "pull requests", target: numbered("rfcs/<nnnn>-@.md", "PR: https://example.com/a/pull/<n>\n", 1, 2), want: want("warn rfcs/{n}-*.md" + rfcCite)},
		{name: "long numbers and nothing else", target: numbered("text/<nnnn>-@.md", plain, 1, 2, 3), want: want("warn text/{n}-*.md")},
		{name: "migrations", target: numbered("db/migrations/<n>_@.py", "", 1, 2), want: want("warn db/migrations/{n}_*.py")},
		{name: "flyway", target: numbered("db/V<n>__@.sql", "", 1, 2), want: want("warn db/V{n}_*.sql")},
		{
			name: "up and down", target: numbered("db/<nnn>_@.up.sql", "", 1, 2, 3).and(numbered("db/<nnn>_@.down.sql", "", 1, 2, 3)),
			want: want("warn db/{n}_*.up.sql"),
		},
	})
}

func TestNumbersThatAreNoSeries(t *testing.T) {
	run(t, []test{
		{name: "ordering", target: numbered("docs/<nn>-@.md", "# <n>. @\n", 1, 2, 3)},
		{name: "chapters of a design", target: numbered("design/<nn>-@.md", "# @\n\nStatus: draft\n", 1, 2, 3)},
		{name: "chapters of a proposal", target: numbered("rfcs/0001-a/<nn>-@.md", plain, 1, 2, 3)},
		{name: "lessons", target: numbered("tasks/<nnn>-@.md", "# LESSON <n>: @\n", 1, 2, 3)},
		{name: "steps", target: numbered("rfcs/STEP-<n>-@.md", plain, 1, 2, 3)},
		{name: "room to insert", target: numbered("design/<nnn>-@.md", plain, 10, 20, 30)},
		{name: "a number in a sentence", target: numbered("docs/<nn>-@.md", "We use HTML <n> here.\n", 4, 5)},
		{name: "a position in the frontmatter", target: numbered("docs/<nn>-@.md", "---\nsidebar_position: <n>\norder: <n>\n---\n", 1, 2)},
		{name: "dates", target: numbered("decisions/2026-01-<nn>-@.md", plain, 1, 2).and(numbered("proposals/202601<nn>-@.md", plain, 1, 2))},
		{name: "years", target: numbered("proposals/<nnnn>-@.md", plain, 2023, 2024, 2025)},
		{name: "versions", target: numbered("specs/v<n>.md", plain, 1, 2, 3).and(numbered("proposals/1.<n>.md", plain, 1, 2, 3))},
		{name: "stories of epics", target: numbered("proposals/<n>-1-@.md", plain, 1, 2, 3)},
		{name: "placeholders", target: files{"rfcs/0000-a.md": "", "rfcs/0000-b.md": "", "rfcs/NNNN-c.md": ""}},
		{name: "too large to count", target: files{"rfcs/099999999999-a.md": "", "rfcs/099999999998-b.md": ""}},
		{name: "a word with a digit", target: files{"docs/mp3-names.md": "# MP3 names\n", "docs/mp3-tags.md": "# MP3 tags\n", "docs/mp4.md": "# MP4\n"}},
		{name: "one number for a topic", target: files{"docs/ISA-95-a.md": "", "docs/ISA-95-b.md": ""}},
		{name: "images", target: numbered("rfcs/<nnnn>-@.png", "", 1, 2, 3)},
		{name: "scripts in order", target: numbered("setup/<nn>-@.sh", "", 1, 2, 3)},
		{name: "several files a number", target: numbered("tasks/<nnn>-@.md", "", 1, 2, 3).and(numbered("tasks/<nnn>-brief.md", "", 1, 2, 3))},
		{name: "vendored", target: numbered("vendor/rfcs/<nnnn>-@.md", "", 1, 2)},
		{name: "vendored and changed", theirs: numbered("vendor/rfcs/<nnnn>-@.md", "", 1, 2)},
		{name: "examples", theirs: numbered("examples/rfcs/<nnnn>-@.md", "", 1, 2)},
	})
}

func TestCompanions(t *testing.T) {
	rfcs := numbered("rfcs/<nnnn>-@.md", "", 1, 2)
	const series = "renumber rfcs/{n}-*.md"
	run(t, []test{
		{name: "extends the name", target: rfcs, theirs: files{"rfcs/0002-boatc-costs.md": ""}, want: want(series + "; except rfcs/0002-boatc-costs.md" + rfcCite)},
		{name: "translation", target: rfcs, theirs: files{"rfcs/0002-boatc.fr.md": ""}, want: want(series + "; except rfcs/0002-boatc.fr.md" + rfcCite)},
		{name: "appendix", target: rfcs, theirs: files{"rfcs/0002-appendix-a.md": ""}, want: want(series + "; except rfcs/0002-appendix-a.md" + rfcCite)},
		{name: "a folder beside its page", target: rfcs, theirs: files{"rfcs/0002/README.md": ""}, want: want(series + "; except rfcs/0002" + rfcCite)},
		{name: "a rival", target: rfcs, theirs: files{"rfcs/0002-tides.md": ""}, want: want(series + rfcCite)},
		{name: "a rival from the other side", target: rfcs, ours: files{"rfcs/0003-a.md": ""}, theirs: files{"rfcs/0003-test-plan.md": ""}, want: want(series + rfcCite)},
	})
}

func TestScopeOfFolders(t *testing.T) {
	in := func(folder string, numbers ...int) files {
		return numbered("rfcs/"+folder+"/<nnn>-"+folder+"@.md", "", numbers...)
	}
	const a, b = "rfcs/a/{n}-*.md", "rfcs/b/{n}-*.md"
	shared, apart := want("renumber "+a+", "+b+rfcCite), want("renumber "+a+rfcCite, "renumber "+b+rfcCite)
	run(t, []test{
		{name: "interleaved", target: in("a", 1, 4).and(in("b", 2, 3)), want: shared},
		{name: "a few repeats", target: in("a", 1, 4, 5).and(in("b", 2, 3, 5)), want: shared},
		{name: "each starts at 1", target: in("a", 1, 2).and(in("b", 1, 2)), want: apart},
		{name: "one lost its first", target: in("a", 1, 2, 3, 4).and(in("b", 2, 3)), want: apart},
		{name: "new duplicates do not divide", target: in("a", 1).and(in("b", 2)), ours: in("a", 3, 4, 5), theirs: in("b", 3, 4, 5), want: shared},
		{name: "a new folder goes on", target: in("a", 1, 2), ours: in("a", 3), theirs: in("b", 3), want: shared},
		{name: "a new folder starts at 1", target: in("a", 1, 2), theirs: in("b", 1, 2), want: apart},
		{
			name: "a translation", target: in("a", 1, 2), ours: in("a", 3), theirs: in("fr", 2, 3),
			want: want("renumber "+a+rfcCite, "renumber rfcs/fr/{n}-*.md"+rfcCite),
		},
	})
}
