// Package speckit reads Spec Kit features: numbered folders whose spec.md and
// tasks.md define requirements and tasks. A feature's id is its folder, and a
// requirement's is like "specs/001-login:FR-001".
package speckit

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"ah/specgraph/internal/entries"

	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// Name is what the config and documents call the dialect.
const Name = "spec-kit"

// The files of a feature that define ids.
const (
	specFile  = "spec.md"
	tasksFile = "tasks.md"
)

var policy = specgraph.ProsePolicy()

var (
	featureType     = policy.NodeType(specgraph.NodeType{Kind: "feature", Unreviewed: true, Namer: entries.PathNamer{Place: features{}}})
	requirementType = policy.NodeType(specgraph.NodeType{Kind: "requirement", Separator: ":", Namer: ids})
	taskType        = policy.NodeType(specgraph.NodeType{Kind: "task", Separator: ":", Unreviewed: true, Namer: ids})
)

// Roots are the folders whose subfolders are features.
type Roots map[string]bool

func parseName(folder string) (prose.Name, bool) {
	n, ok := prose.ParseName(folder)
	return n, ok && n.Prefix == "" && len(n.Digits) > 2 && len(n.Rest) > 1 && n.Rest[0] == '-'
}

// Feature returns the folder of the feature that a path is, or is in, or "".
func (r Roots) Feature(file string) string {
	if len(r) == 0 {
		return ""
	}
	if feature := featureOf(file + "/"); feature != "" && r[path.Dir(feature)] {
		return feature
	}
	return ""
}

// featureOf returns the outermost folder of a path that is named as a feature is.
func featureOf(file string) string {
	for start := 0; ; {
		n := strings.IndexByte(file[start:], '/')
		if n < 0 {
			return ""
		}
		if _, ok := parseName(file[start : start+n]); ok {
			return file[:start+n]
		}
		start += n + 1
	}
}

// ByFile returns the root that a file's path alone suggests, or "".
func ByFile(file string) string {
	feature := featureOf(file)
	if root, below := path.Dir(feature), file[len(feature):]; feature != "" && (path.Base(root) == "specs" || below == "/"+specFile || below == "/"+tasksFile) {
		return root
	}
	return ""
}

// samples is how many numbered subfolders are opened to judge a folder.
const samples = 16

// Probe reports whether a folder with these entries holds features. foreign tells
// the text of a spec.md that another dialect takes.
func Probe(tree fs.FS, dir string, entries []fs.DirEntry, foreign func(text string) bool) (bool, error) {
	opened := 0
	for _, e := range entries {
		if !e.IsDir() {
			continue
		}
		if _, ok := parseName(e.Name()); !ok {
			continue
		}
		if is, err := IsFeature(tree, path.Join(dir, e.Name()), foreign); is || err != nil {
			return is, err
		}
		if opened++; opened == samples {
			break
		}
	}
	return false, nil
}

// IsFeature reports whether a folder is numbered and has a spec.md that its place
// or its text shows to be Spec Kit's.
func IsFeature(tree fs.FS, dir string, foreign func(text string) bool) (bool, error) {
	if featureOf(dir+"/") != dir {
		return false, nil
	}
	text, err := prose.ReadRegular(tree, path.Join(dir, specFile))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil || foreign(text) {
		return false, err
	}
	root := path.Dir(dir)
	return path.Base(root) == "specs" && path.Base(path.Dir(root)) != "openspec" && !strings.Contains(text, "### Requirement:") ||
		strings.Contains(text, "Feature Branch") || strings.Contains(text, "Feature Specification") || strings.Contains(text, "**FR-0"), nil
}

// Read begins the document of a Markdown file in the feature's folder.
func Read(doc *specgraph.Document, md *markdown.Doc, feature string, heads Heads) {
	doc.Dialect = Name
	doc.Nodes = append(doc.Nodes, specgraph.FileNode(doc.Path, doc.Text))
	file := doc.Path[len(feature)+1:]
	switch file {
	case specFile:
		doc.Scope = feature
		define(doc, md, feature, requirementType)
	case tasksFile:
		doc.Scope = doc.Path
		define(doc, md, feature, taskType)
		doc.Provides = append(doc.Provides, fileKey(path.Base(feature), tasksFile))
	}
	if file == specFile || file == heads[unnumbered(feature)] {
		standFor(doc, feature)
	}
}

// standFor makes the document's first node the feature.
func standFor(doc *specgraph.Document, feature string) {
	root := &doc.Nodes[0]
	root.Type, root.Name = featureType, feature
	if len(doc.Nodes) > 1 {
		root.Fields[0].Span.End = doc.Nodes[1].Span.Start
	}
	doc.Provides = append(doc.Provides, fileKey(path.Base(feature), specFile))
	if n, _ := parseName(path.Base(feature)); !n.IsDate() && n.Number() > 0 {
		doc.Entries = append(doc.Entries, specgraph.Entry{Sequence: path.Dir(feature), Number: n.Number(), Title: n.Rest[1:]})
		doc.Provides = append(doc.Provides, keys.Of(n.Number()))
	}
}
