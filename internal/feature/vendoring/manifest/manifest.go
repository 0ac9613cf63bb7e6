// Package manifest reads and writes a repository's record of its vendored copies:
// the file that pins them, and the trailers of their pristine commits. Anybody who
// can push a branch can write both, so neither is trusted.
package manifest

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/internal/infra/yamlfile"
)

// Path is where the manifest is, from the root of the repository.
const Path = ".ah/vendor.yaml"

const formatVersion = 1

// A Manifest lists the copies, in the order in which they were added.
type Manifest struct {
	Version int    `yaml:"version"`
	Copies  []Copy `yaml:"copies"`

	text string // as it was read, for its comments
}

// A Copy is one folder of another repository.
//
// An update changes Commit and Tree alone. They are stored between two lines that
// nobody edits, so that git merges them cleanly with a new note, URL or copy.
type Copy struct {
	Name string `json:"name" yaml:"name"`
	// Commit is the upstream commit, and Tree is the copy's tree before any local edit.
	Commit git.OID `json:"commit" yaml:"commit"`
	Tree   git.OID `json:"tree"   yaml:"tree"`
	// Destination, and a URL that is a relative path, start at the root of the repository.
	Destination string `json:"destination" yaml:"destination"`
	URL         string `json:"url"         yaml:"url"`
	// Ref is "" for upstream's default branch, and Subfolder for its whole tree.
	Ref       string   `json:"ref"       yaml:"ref"`
	Subfolder string   `json:"subfolder" yaml:"subfolder"`
	Notes     []string `json:"notes"     yaml:"notes"`
}

// Holds reports whether a path is the copy's destination or lies in it.
func (c Copy) Holds(path string) bool { return strings.HasPrefix(path+"/", c.Destination+"/") }

// Read returns the manifest of a commit or a tree, which is empty if there is none.
func Read(ctx context.Context, repo *git.Repo, tree git.OID) (*Manifest, error) {
	e, err := repo.Entry(ctx, tree, Path)
	if err != nil || !e.Exists() {
		return &Manifest{Version: formatVersion}, err
	}
	if !e.Mode.IsRegular() {
		return nil, aherr.New(aherr.BadConfig, "%s is not a regular file", Path).
			Hint("git log -- "+Path, "find the commit that replaced it, and revert that")
	}
	text, err := repo.ReadBlob(ctx, e.ID, yamlfile.DefaultMaxBytes)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", Path, err)
	}
	return Parse(text)
}

// Parse reads a manifest and validates all of its copies.
func Parse(text string) (*Manifest, error) {
	m := &Manifest{Version: formatVersion, text: text}
	file, err := yamlfile.Decode(Path, []byte(text), m, yamlfile.Options{Version: formatVersion})
	if err != nil {
		return nil, err
	}
	for i, c := range m.Copies {
		fault := c.validate(m.Copies[:i])
		if fault == nil {
			fault = c.validatePin()
		}
		if fault != nil {
			return nil, file.Errorf(fmt.Sprintf("copies[%d].%s", i, fault.key), fault.hint, "%s", fault.message)
		}
		m.Copies[i].Notes = append([]string{}, c.Notes...)
	}
	return m, nil
}

// Find returns the copy of that name, for reading or changing, or nil.
func (m *Manifest) Find(name string) *Copy {
	if i := slices.IndexFunc(m.Copies, func(c Copy) bool { return c.Name == name }); i >= 0 {
		return &m.Copies[i]
	}
	return nil
}

// Pin gives the copy of c's name the commit and tree of c, or adds c if there is none.
func (m *Manifest) Pin(c Copy) {
	if old := m.Find(c.Name); old != nil {
		old.Commit, old.Tree = c.Commit, c.Tree
		return
	}
	m.Copies = append(m.Copies, c)
}

// Marshal returns the manifest as it is stored, with the comments that it was read with.
func (m *Manifest) Marshal() (string, error) {
	var old, root yaml.Node
	if err := root.Encode(m); err != nil {
		return "", fmt.Errorf("encode %s: %w", Path, err)
	}
	doc := &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{&root}}
	if yaml.Unmarshal([]byte(strings.ReplaceAll(m.text, "\r\n", "\n")), &old) == nil {
		keepComments(&old, doc)
	}
	var b bytes.Buffer
	enc := yaml.NewEncoder(&b)
	enc.SetIndent(2)
	if err := enc.Encode(doc); err != nil {
		return "", fmt.Errorf("encode %s: %w", Path, err)
	}
	return b.String(), nil
}

// keepComments pairs the items of lists by position, since those only grow at the end.
func keepComments(from, to *yaml.Node) {
	to.HeadComment, to.LineComment, to.FootComment = from.HeadComment, from.LineComment, from.FootComment
	if from.Kind != to.Kind {
		return
	}
	if from.Kind != yaml.MappingNode {
		for i := range min(len(from.Content), len(to.Content)) {
			keepComments(from.Content[i], to.Content[i])
		}
		return
	}
	for was := range slices.Chunk(from.Content, 2) {
		for now := range slices.Chunk(to.Content, 2) {
			if was[0].Value == now[0].Value {
				keepComments(was[0], now[0])
				keepComments(was[1], now[1])
				if len(now[1].Content) > 0 && now[1].LineComment != "" { // a list that has left its key's line
					now[0].LineComment, now[1].LineComment = now[1].LineComment, ""
				}
			}
		}
	}
}
