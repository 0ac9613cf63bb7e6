package load

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	aherr "ah/errors"
	"ah/internal/infra/crash"
	"ah/internal/infra/git"
	"ah/specgraph"
	"ah/specgraph/layout"
	"ah/specgraph/markdown"
)

// A Folder is the files on disk below a root.
type Folder struct {
	Root string

	ctx   context.Context
	repo  *git.Repo // nil outside a repository
	files []git.File
	dirs  map[string][]git.Entry
}

// onDisk is the ID of an entry that is read from the disk and not from a blob.
const onDisk = "disk"

// WorkTree lists a repository's files: the tracked, and the untracked that are
// not ignored. Those that a sparse checkout leaves out are read from the index.
func WorkTree(ctx context.Context, repo *git.Repo) (*Folder, error) {
	listed, err := repo.WorkFiles(ctx)
	if err != nil {
		return nil, err
	}
	f := &Folder{Root: repo.Root(), ctx: ctx, repo: repo}
	for _, w := range listed {
		if !w.SkipWorktree {
			w.ID = onDisk
		}
		f.add(w.Path, w.Mode, w.ID)
	}
	return f, nil
}

// Walk lists the files of dir, which lies in root, with no regard to git.
func Walk(ctx context.Context, root, dir string) (*Folder, error) {
	f := &Folder{Root: root, ctx: ctx}
	err := fs.WalkDir(os.DirFS(root), dir, func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && name != dir && (d.Name() == ".git" || d.Name() == "node_modules"):
			return fs.SkipDir
		case d.Type().IsRegular():
			f.add(name, git.ModeFile, onDisk)
		case d.Type()&fs.ModeSymlink != 0:
			f.add(name, git.ModeSymlink, onDisk)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, unreadable(err, filepath.Join(root, dir))
	}
	return f, nil
}

func unreadable(err error, name string) error {
	return aherr.New(aherr.FileAccess, "cannot read the specs: %w", err).Hint(aherr.Command("ls", "-ld", "--", name), "make sure that it exists and that you may read it")
}

func (f *Folder) add(name string, mode git.Mode, id git.OID) {
	e := git.Entry{Name: path.Base(name), Mode: mode, ID: id}
	f.files = append(f.files, git.File{Path: name, Entry: e})
	if f.dirs == nil {
		f.dirs = map[string][]git.Entry{}
	}
	for dir := path.Dir(name); ; dir, e = path.Dir(dir), (git.Entry{Name: path.Base(dir), Mode: git.ModeTree, ID: onDisk}) {
		_, known := f.dirs[dir]
		if f.dirs[dir] = append(f.dirs[dir], e); known || dir == "." {
			return
		}
	}
}

// Files returns all that are listed. The caller must not change them.
func (f *Folder) Files() []git.File { return f.files }

// Has reports whether a file, or any file in a folder, is listed.
func (f *Folder) Has(name string) bool {
	return name == "." || slices.ContainsFunc(f.dirs[path.Dir(name)], func(e git.Entry) bool { return e.Name == path.Base(name) })
}

func (f *Folder) listing() listing {
	byName := func(e git.Entry, name string) int { return strings.Compare(e.Name, name) }
	for _, entries := range f.dirs {
		slices.SortFunc(entries, func(a, b git.Entry) int { return byName(a, b.Name) })
	}
	return listing{
		entry: func(name string) (git.Entry, error) {
			if name == "." {
				return git.Entry{Name: ".", Mode: git.ModeTree, ID: onDisk}, nil
			}
			entries := f.dirs[path.Dir(name)]
			if i, ok := slices.BinarySearchFunc(entries, path.Base(name), byName); ok {
				return entries[i], nil
			}
			return git.Entry{}, nil
		},
		list: func(dir string) ([]git.Entry, error) { return f.dirs[dir], nil },
		read: func(file git.File) (string, error) {
			text, err := f.read(file)
			if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errIrregular) {
				return "", nil
			}
			return text, err
		},
	}
}

var errIrregular = errors.New("not a regular file")

func (f *Folder) read(file git.File) (string, error) {
	if !file.Mode.IsRegular() {
		return "", errIrregular
	}
	if file.ID != onDisk {
		return f.repo.ReadBlob(f.ctx, file.ID, markdown.MaxBytes)
	}
	name := filepath.Join(f.Root, filepath.FromSlash(file.Path))
	stat, err := os.Lstat(name)
	switch {
	case err != nil:
		return "", unreadable(err, name)
	case !stat.Mode().IsRegular():
		return "", errIrregular
	case stat.Size() > markdown.MaxBytes:
		return "", &git.TooLargeError{Size: stat.Size(), Limit: markdown.MaxBytes}
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return "", unreadable(err, name)
	}
	return string(data), nil
}

// Layout searches the folder for specs.
func (f *Folder) Layout(opts layout.Options) (*layout.Layout, error) {
	return layout.Detect(opts, []fs.FS{f.listing()}, nil)
}

// Graph reads the folder's specs and, if asked, every other file as a non-spec file.
func (f *Folder) Graph(l *layout.Layout, nonSpecs bool) (g *specgraph.Graph, warnings []string, err error) {
	var wanted []git.File
	for _, file := range f.files {
		if warning := unseen(l, file.Path, file.Mode); warning != "" {
			warnings = append(warnings, warning)
		}
		if class := l.Class(file.Path); class == layout.Spec || nonSpecs && class == layout.Guest {
			wanted = append(wanted, file)
		}
	}
	if err := checkCount(len(wanted)); err != nil {
		return nil, nil, err
	}
	files := make([]*specgraph.File, len(wanted))
	group, ctx := errgroup.WithContext(f.ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range wanted {
		group.Go(crash.Guard(func() (err error) {
			if err = ctx.Err(); err == nil {
				files[i], err = f.file(l, file)
			}
			return err
		}))
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	return specgraph.New(slices.DeleteFunc(files, func(file *specgraph.File) bool { return file == nil })), warnings, nil
}

// file returns nil for a tracked file that was deleted from the disk.
func (f *Folder) file(l *layout.Layout, file git.File) (*specgraph.File, error) {
	nonSpec, doc := l.Class(file.Path) != layout.Spec, blank(file.Path)
	switch text, err := f.read(file); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case errors.Is(err, errIrregular):
		nonSpec = true
	default:
		if doc, err = document(l, file.Path, nonSpec, text, err); err != nil {
			return nil, err
		}
	}
	if nonSpec {
		loaded := specgraph.GuestFile(file.Path, onDisk+" "+file.Path, func() *specgraph.Document { return doc })
		loaded.Fixed = file.Mode == git.ModeSubmodule
		return loaded, nil
	}
	return specgraph.NewFile(doc, onDisk+" "+file.Path), nil
}
