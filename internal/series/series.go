// Package series describes a numbered series: a set of entries that each take
// the next free number. A built-in format, a detected series and one that the
// config declares are all values of [Series].
package series

import "io/fs"

// A Series says where the entries of one series are, how they are cited, and
// what follows when two take one number. It has either Path, or Files and Line.
type Series struct {
	// Name is the citation prefix, or else the folder or file.
	Name string `yaml:"name"`
	// Path matches the entries that are files, such as "rfcs/{n}-*.md", or
	// folders, such as "rfcs/{n}-*/". Each is a glob from the root of the
	// repository with {n} in its last element.
	Path Patterns `yaml:"path,omitempty"`
	// Files are globs for the files whose lines are entries.
	Files Patterns `yaml:"files,omitempty"`
	// Line matches the start of each line that defines an entry, such as
	// "## D-{n}" or "| BR-{n} |". It is plain text, but for {n} and for {*},
	// which stands for any text.
	Line Patterns `yaml:"line,omitempty"`
	// Except are globs for the files that Path or Files match, but that only cite.
	Except Patterns `yaml:"except,omitempty"`
	// ExceptUnder are the titles of the Markdown sections whose lines only cite.
	ExceptUnder Patterns `yaml:"except_under,omitempty"`
	// Cite lists the ways in which text cites an entry, such as "RFC-{n}". The
	// first is how a number is printed.
	Cite Patterns `yaml:"cite,omitempty"`
	// Scope is where the numbers start again. It is Repository if empty.
	Scope Scope `yaml:"scope,omitempty"`
	// OnClash is what follows when two entries take one number. It is Renumber if empty.
	OnClash OnClash `yaml:"on_clash,omitempty"`
	// Review asks for review when both sides of a merge change one entry.
	Review bool `yaml:"review,omitempty"`
	// Consecutive makes all of a side's new entries move up with one that must,
	// as the sections of a file do.
	Consecutive bool `yaml:"consecutive,omitempty"`

	Origin Origin `yaml:"-"`
}

// Patterns are one or more patterns. The config may give a single one without a list.
type Patterns []string

// A Scope says which entries must have different numbers.
type Scope string

// The scopes.
const (
	Repository Scope = "repository"
	Folder     Scope = "folder"
	File       Scope = "file"
)

// OnClash says what follows when two entries have one number.
type OnClash string

// The responses to a clash.
const (
	Renumber OnClash = "renumber" // the incoming entry takes the next free number
	Fail     OnClash = "fail"     // the merge fails with a collision
	Warn     OnClash = "warn"
	Ignore   OnClash = "ignore"
)

// An Origin says how a series came to be read.
type Origin uint8

// The origins.
const (
	Declared Origin = iota
	Detected
	BuiltIn
)

// A Search is what series are detected from.
type Search struct {
	// Trees are the trees that are compared, or the one that is linted. The first
	// is their ancestor, and a merge's result comes after its two sides.
	Trees []fs.FS
	// Target is the index of the tree that is merged into.
	Target int
	// Cites are the spellings of the built-in and declared series that were found.
	Cites []string
	// Near are the paths that differ between the trees. If it is nil, the whole
	// of each tree is searched.
	Near []string
	// Skips reports whether a file or folder is excluded, vendored or test data.
	Skips func(path string) bool
	// Claimed reports whether a file or folder is already an entry of a built-in
	// or declared series, or a file whose lines a declared series reads.
	Claimed func(path string) bool
	// Dialect returns the name of the built-in format that reads a file, or "".
	Dialect func(file string) string
}
