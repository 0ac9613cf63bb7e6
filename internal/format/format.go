// Package format says what a kind of spec must supply to be found, read, cited
// and renumbered. Each format is one [Format] value, made by its own package and
// listed in the registry.
package format

import (
	"io/fs"

	"ah/internal/series"

	"ah/specgraph"
	"ah/specgraph/markdown"
)

// A Format is one kind of spec. Its nodes are renamed and renumbered by their
// types' [specgraph.Namer], and its links respelled by their [specgraph.Syntax].
// Commands know an entry by its number if its namer is a [series.Member].
type Format struct {
	// Name is what documents and the dialects setting call it. A format with no
	// name cannot be turned off.
	Name string
	// Policy is the one that its node and link types are made with.
	Policy specgraph.Policy
	// Prefix stands before the number in a citation, so no detected series may take it.
	Prefix string
	// Markers are the files and folders that show the root of a project.
	Markers []string
	// Usual are the folders, from the root, that are searched even if no path in
	// them differs. UsualNearby are searched from every folder above one that does.
	Usual, UsualNearby []string
	Reader
}

// A Reader finds and reads the files of one format, for one layout. Once the
// search is over it must not change, as files are read concurrently. Embed [Base]
// for the methods that have nothing to do.
type Reader interface {
	// Probe looks at a folder of a tree, and ProbeFile at a path that differs
	// between the trees, which this one may lack. Neither sees vendored code or test data.
	Probe(l Layout, tree fs.FS, dir string, entries []fs.DirEntry) error
	ProbeFile(l Layout, tree fs.FS, file string) error
	// Finish ends the search of the trees, the first of which is the one that is merged into.
	Finish(trees []fs.FS) error
	// Guess takes the place of the search when there is only a path.
	Guess(l Layout, file string)
	// State returns, without pointers, all that the search found. It is part of the cache key.
	State() any

	// Series returns the series that the format leaves to the engine, once it is found.
	Series() []series.Series

	// Folders returns the folders that were found, in a fixed order.
	Folders() []Pattern
	// Enter reports whether a folder at or below those may hold a file to claim.
	Enter(dir string) bool
	// Loads reports whether a file is wanted even outside the folders.
	Loads(dir, name string) bool
	// Is reports whether a path has a trait.
	Is(trait Trait, path string) bool
	// Claim says whether a file is to be loaded and linted, and given to Define.
	Claim(l Layout, file string) Claim
	// Declares reports whether a text says that it is such a spec, wherever it lies.
	Declares(file, text string) bool

	// Define adds the nodes of a claimed file, and sets doc.Dialect if it takes the
	// file. A format with a stronger claim may already have. Here and below, md is
	// nil unless the file is Markdown. Unless the format is prose, it reports md.Problems.
	Define(doc *specgraph.Document, md *markdown.Doc)
	// LinkTo returns the type of a Markdown link to a path, with ok if the format
	// has a say. With ok and no type, it leaves the link's text to Cite.
	LinkTo(l Layout, target string, asOnSite bool) (t *specgraph.LinkType, ok bool)
	// Cite adds to any file the citations that can only be of this format. It may
	// return a function that adds the less sure ones, once all formats have cited.
	Cite(doc *specgraph.Document, md *markdown.Doc) (later func())
	// Overlay adds to any file, even a template, what the text left over holds.
	Overlay(doc *specgraph.Document, md *markdown.Doc)
}

// A Layout answers for all formats together, so that none has to know another.
type Layout interface {
	Is(trait Trait, path string) bool
	Declares(file, text string) bool
}

// A Trait is something that one format knows about a path and others must respect.
type Trait uint8

// The traits. The first two hold even for a format that is turned off.
const (
	Reserved  Trait = iota // no other format is looked for there
	OwnFolder              // the name of a hidden folder that is searched all the same
	Ignored                // never read or rewritten
	InEntry                // a folder that is one entry as a whole, or a path in it
	Template               // a file of the format whose links and citations are examples
	Shared                 // one of the format's folders, whose specs are all in another format too
	Topic                  // one of the format's folders, whose numbers may go on in the folders beside it
)

// A Claim is how strongly a path suggests a format. Of equal claims, the first in
// the registry is the stronger.
type Claim uint8

// The claims, weakest first.
const (
	None      Claim = iota
	Partial         // it may hold entries, but that makes it no spec
	Enclosed        // it lies somewhere within an entry
	ByFolder        // it lies in one of the format's folders
	ByContent       // it is a spec if its text says so
	ByName          // its name makes it an entry
)

// If returns c if ok, and otherwise None.
func (c Claim) If(ok bool) Claim {
	if ok {
		return c
	}
	return None
}

// AddProblems gives a file of prose the faults of its Markdown. Prose still reads
// well in Latin-1, so that is only a warning. So is UTF-16, unless the file defines
// numbers or names that a merge could then get wrong unseen.
func AddProblems(doc *specgraph.Document, md *markdown.Doc, defines func() bool) {
	for _, p := range md.Problems {
		if p.Rule == specgraph.ParseError && (!markdown.IsUTF16(doc.Text) || !defines()) {
			p.Severity = specgraph.Warning
		}
		doc.Problems = append(doc.Problems, p)
	}
	if front := md.Front; front != nil && front.Problem != nil && front.Problem.Rule == specgraph.LimitExceeded {
		doc.Problems = append(doc.Problems, *front.Problem)
	}
}

// A TreeChecker is a [Reader] that knows of faults which no single file shows.
type TreeChecker interface {
	// Faults returns a tree's faults, by the file or folder at fault.
	Faults(tree fs.FS) (map[string]specgraph.Problem, error)
}

// A FileNamer is a [specgraph.Namer] whose files are named after their ids.
type FileNamer interface {
	// IDOf returns the id for a file's name, which has no folder or extension.
	IDOf(name string) string
}
