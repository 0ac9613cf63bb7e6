package specgraph

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
)

// A Reader turns files into documents.
type Reader interface {
	// Read returns a sealed document. It never fails: what is wrong with the
	// file is among the document's problems. It is called concurrently.
	Read(path, text string) *Document
}

// A File is one version of one path. Graphs that hold the same version share
// the File, and so its one Document.
type File struct {
	Path string
	// Version identifies the content, as a blob id does. It is empty for text
	// that is stored nowhere yet.
	Version string
	// Guest marks a file outside the spec folders, which is in the graph only
	// so that its links can follow a rename. It has no keys: only its path
	// finds it.
	Guest bool
	// Fixed marks what never moves along with a node or a folder: a submodule.
	Fixed bool

	keys Keys
	once sync.Once
	load func() *Document
	doc  *Document
}

// NewFile returns the file of a document that is at hand.
func NewFile(doc *Document, version string) *File {
	return &File{Path: doc.Path, Version: version, keys: doc.Keys, doc: doc}
}

// LazyFile returns a file whose keys are known, and whose document is loaded
// only if a query comes to need it.
func LazyFile(path, version string, keys Keys, load func() *Document) *File {
	return &File{Path: path, Version: version, keys: keys, load: load}
}

// GuestFile returns a non-spec file whose document is loaded when it is first needed.
func GuestFile(path, version string, load func() *Document) *File {
	return &File{Path: path, Version: version, Guest: true, load: load}
}

// Keys returns the keys that index the file.
func (f *File) Keys() Keys { return f.keys }

// Doc returns the file's document.
func (f *File) Doc() *Document {
	if f.load != nil {
		f.once.Do(func() { f.doc = f.load() })
	}
	return f.doc
}

// IsSpec reports whether a format took the file for one of its specs.
func (f *File) IsSpec() bool { return !f.Guest && f.Doc().Dialect != "" }

// Root returns the node that stands for the file as a whole.
func (f *File) Root() Ref { return Ref{File: f} }

// Rewritten returns what the file becomes with another path or text.
func (f *File) Rewritten(r Reader, path, text string) *File {
	if f.Guest {
		return GuestFile(path, "", func() *Document { return r.Read(path, text) })
	}
	if mover, ok := r.(movedReader); ok {
		if from := cmp.Or(f.movedFrom(), f.Path); from != path && from != "" {
			return NewFile(mover.ReadMoved(from, path, text), "")
		}
	}
	return NewFile(r.Read(path, text), "")
}

// A movedReader is a [Reader] that knows some files by their paths, and must be told when one moves.
type movedReader interface {
	ReadMoved(from, path, text string) *Document
}

func (f *File) movedFrom() string {
	if f.load != nil || f.doc == nil { // it is stored, or only a stand-in
		return ""
	}
	return f.doc.MovedFrom
}

// IsPage reports whether a path has one of Markdown's extensions. No other file
// has a node besides its own.
func IsPage(file string) bool {
	ext := path.Ext(file)
	return slices.ContainsFunc([]string{".md", ".markdown", ".mdx"}, func(known string) bool { return strings.EqualFold(ext, known) })
}
