package main

import (
	"fmt"
	"regexp"
	"strconv"
)

// An entryKind is how one team writes and cites its numbered entries.
type entryKind struct {
	name string
	// add returns the file of an entry, and the paragraphs to append to it.
	add func(n int, slug string) (path, text string)
	// holder matches an entry's number and slug, in a path or else in a file's text.
	holder *regexp.Regexp
	inText bool
	// cite returns the ways to cite an entry from any file.
	cite func(n int, slug string) []string
	// index, if set, is the file that lists the entries, and row a line of it.
	index string
	row   func(n int, slug string) string
}

func body(slug string) string {
	return fmt.Sprintf("We have chosen %[1]s, since %[1]s is cheap and the crew knows %[1]s well.\n\nNobody may replace %[1]s before the spring.\n\nThat is all on %[1]s.\n", slug)
}

var entryKinds = []entryKind{
	{
		name: "records", holder: regexp.MustCompile(`^doc/adr/(\d+)-(\w+)\.md$`),
		add: func(n int, slug string) (string, string) {
			return fmt.Sprintf("doc/adr/%04d-%s.md", n, slug), fmt.Sprintf("# %d. Use %s\n\n## Status\n\nAccepted\n\n## Decision\n\n%s", n, slug, body(slug))
		},
		cite: func(n int, slug string) []string {
			return []string{fmt.Sprintf("ADR-%04d", n), fmt.Sprintf("ADR %d", n), fmt.Sprintf("doc/adr/%04d-%s.md", n, slug)}
		},
		index: "doc/adr/README.md",
		row:   func(n int, slug string) string { return fmt.Sprintf("* [%[1]d. Use %[2]s](%04[1]d-%[2]s.md)", n, slug) },
	},
	{
		name: "features", holder: regexp.MustCompile(`^specs/(\d+)-(\w+)/spec\.md$`),
		add: func(n int, slug string) (string, string) {
			return fmt.Sprintf("specs/%03d-%s/spec.md", n, slug),
				fmt.Sprintf("# Feature Specification: %[2]s\n\n**Feature Branch**: `%03[1]d-%[2]s`\n\n%[3]s", n, slug, body(slug))
		},
		cite: func(n int, slug string) []string { return []string{fmt.Sprintf("specs/%03d-%s/spec.md", n, slug)} },
	},
	{
		name: "files", holder: regexp.MustCompile(`^proposals/(\d+)-(\w+)\.adoc$`),
		add: func(n int, slug string) (string, string) {
			return fmt.Sprintf("proposals/%04d-%s.adoc", n, slug), fmt.Sprintf("= SE-%04d: Use %s\n\n%s", n, slug, body(slug))
		},
		cite: func(n int, slug string) []string {
			return []string{fmt.Sprintf("SE-%04d", n), fmt.Sprintf("proposals/%04d-%s.adoc", n, slug)}
		},
	},
	{
		name: "folders", holder: regexp.MustCompile(`^rfcs/(\d+)-(\w+)/README\.md$`),
		add: func(n int, slug string) (string, string) {
			return fmt.Sprintf("rfcs/%04d-%s/README.md", n, slug), fmt.Sprintf("# RFC %d: Use %s\n\n%s", n, slug, body(slug))
		},
		cite: func(n int, slug string) []string {
			return []string{fmt.Sprintf("RFC %d", n), fmt.Sprintf("rfcs/%04d-%s/README.md", n, slug)}
		},
		index: "rfcs/README.md",
		row: func(n int, slug string) string {
			return fmt.Sprintf("* [RFC %[1]d: %[2]s](%04[1]d-%[2]s/README.md)", n, slug)
		},
	},
	{
		name: "headings", holder: regexp.MustCompile(`(?m)^## D-(\d+): Use (\w+)$`), inText: true,
		add: func(n int, slug string) (string, string) {
			return "DECISIONS.md", fmt.Sprintf("## D-%03d: Use %s\n\n%s", n, slug, body(slug))
		},
		cite: func(n int, _ string) []string { return []string{fmt.Sprintf("D-%03d", n)} },
	},
	{
		name: "items", holder: regexp.MustCompile(`(?m)^- \*\*BR-(\d+)\*\*: The fleet has (\w+)`), inText: true,
		add: func(n int, slug string) (string, string) {
			return "spec/fleet.md", fmt.Sprintf("- **BR-%03d**: The fleet has %s, and keeps %[2]s afloat.\n", n, slug)
		},
		cite: func(n int, _ string) []string { return []string{fmt.Sprintf("BR-%03d", n)} },
	},
}

// numbers returns the numbers that each slug has among some files.
func (k entryKind) numbers(files map[string]string) map[string][]int {
	numbers := map[string][]int{}
	for path, text := range files {
		if !k.inText {
			text = path
		}
		for _, found := range k.holder.FindAllStringSubmatch(text, -1) {
			n, _ := strconv.Atoi(found[1])
			numbers[found[2]] = append(numbers[found[2]], n)
		}
	}
	return numbers
}
