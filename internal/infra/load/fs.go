package load

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync"
	"time"

	"ah/internal/infra/git"
	"ah/internal/series"
	"ah/specgraph/markdown"
)

// A listing is a tree of files as an [fs.FS], for a layout to be detected in.
type listing struct {
	entry func(name string) (git.Entry, error) // the zero Entry if there is none
	list  func(dir string) ([]git.Entry, error)
	read  func(git.File) (string, error)
	// prefetch gets all at once the blobs that a partial clone lacks.
	prefetch func([]git.OID) error
	answers  *sync.Map
}

var _ series.Store = listing{}

func (s *Store) treeFS(tree git.OID) listing {
	entry := func(name string) (git.Entry, error) { return s.repo.Entry(s.ctx, tree, name) }
	return listing{
		entry: entry, answers: &s.answers,
		list: func(dir string) ([]git.Entry, error) {
			e, err := entry(dir)
			if err != nil {
				return nil, err
			}
			return s.repo.Tree(s.ctx, e.ID)
		},
		read:     func(f git.File) (string, error) { return s.repo.ReadBlob(s.ctx, f.ID, markdown.MaxBytes) },
		prefetch: func(ids []git.OID) error { return s.repo.Prefetch(s.ctx, ids) },
	}
}

// ContentID implements [series.Store].
func (l listing) ContentID(e fs.DirEntry) string {
	if id := e.(info).entry.ID; id != onDisk {
		return id
	}
	return ""
}

// Prefetch implements [series.Store].
func (l listing) Prefetch(ids []string) error {
	if l.prefetch == nil {
		return nil
	}
	return l.prefetch(ids)
}

// Answers implements [series.Store].
func (l listing) Answers() *sync.Map { return l.answers }

// IsMissing implements [series.Store].
func (l listing) IsMissing(err error) bool { return errors.Is(err, git.ErrMissing) }

func (l listing) Stat(name string) (fs.FileInfo, error) {
	e, err := l.entry(name)
	if err == nil && !e.Exists() {
		err = &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
	}
	return info{&e}, err
}

func (l listing) ReadDir(name string) ([]fs.DirEntry, error) {
	stat, err := l.Stat(name)
	if err != nil {
		return nil, err
	}
	if !stat.IsDir() {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: fs.ErrNotExist}
	}
	entries, err := l.list(name)
	out := make([]fs.DirEntry, len(entries))
	for i := range entries {
		out[i] = info{&entries[i]}
	}
	return out, err
}

// Open opens a file. One that is not a regular file, or is too large, reads as empty.
func (l listing) Open(name string) (fs.File, error) {
	stat, text, err := l.open(name)
	if err != nil {
		return nil, err
	}
	return openFile{strings.NewReader(text), stat}, nil
}

// ReadText implements [series.Store].
func (l listing) ReadText(name string) (string, error) {
	_, text, err := l.open(name)
	return text, err
}

func (l listing) open(name string) (stat fs.FileInfo, text string, err error) {
	if stat, err = l.Stat(name); err != nil || !stat.Mode().IsRegular() {
		return stat, "", err
	}
	text, err = l.read(git.File{Path: name, Entry: *stat.(info).entry})
	if _, tooLarge := errors.AsType[*git.TooLargeError](err); tooLarge {
		return stat, "", nil
	}
	return stat, text, err
}

type openFile struct {
	io.Reader
	info fs.FileInfo
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f openFile) Close() error               { return nil }

// info is a tree entry as an [fs.FileInfo] and an [fs.DirEntry].
type info struct{ entry *git.Entry }

func (i info) Name() string               { return cmp.Or(i.entry.Name, ".") }
func (i info) Size() int64                { return 0 }
func (i info) ModTime() time.Time         { return time.Time{} }
func (i info) Sys() any                   { return nil }
func (i info) IsDir() bool                { return i.entry.Mode == git.ModeTree }
func (i info) Type() fs.FileMode          { return i.Mode().Type() }
func (i info) Info() (fs.FileInfo, error) { return i, nil }

func (i info) Mode() fs.FileMode {
	switch i.entry.Mode {
	case git.ModeTree:
		return fs.ModeDir
	case git.ModeSymlink:
		return fs.ModeSymlink
	case git.ModeSubmodule:
		return fs.ModeIrregular
	default:
		return 0
	}
}
