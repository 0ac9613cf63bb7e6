// Package specs reads the specs of one tree, outside any merge, and renames an
// id in them.
package specs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/check"
	"ah/internal/format"
	"ah/internal/format/registry"
	"ah/internal/infra/config"
	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/internal/report/phrase"
	"ah/linter"
	"ah/specgraph"
	"ah/specgraph/layout"
)

// A Request says which specs to read.
type Request struct {
	// Dir is the folder of interest, or "" for the whole repository.
	Dir string
	// Rev, if set, is read in place of the files on disk.
	Rev string
	// ConfigFile replaces the repository's settings.
	ConfigFile string
	// NonSpecs reads every other file too, for the links in it.
	NonSpecs bool
}

// A Tree is the specs of one state of a repository, or of a plain folder. Paths
// run from its root. The caller must Close it.
type Tree struct {
	Graph    *specgraph.Graph
	Layout   *layout.Layout
	Warnings []string

	repo *git.Repo // nil outside a repository
	root string
	dir  string // from root
	req  Request

	declared []layout.Series
	options  layout.Options // the settings that the layout was detected with
	folder   *load.Folder   // nil if a revision was read
}

// Open reads the specs. Links always resolve against the whole repository, even
// if only a folder of it is of interest.
func Open(ctx context.Context, req Request) (t *Tree, err error) {
	t = &Tree{req: req, dir: "."}
	if err = t.locate(ctx); err == nil {
		if req.Rev != "" || t.repo != nil && t.repo.Root() == "" {
			err = t.readRevision(ctx)
		} else {
			err = t.readFiles(ctx)
		}
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	t.Warnings = append(t.Warnings, t.Layout.Unmatched(t.Graph)...)
	if !load.HasSpecs(t.Graph) {
		t.Warnings = append(t.Warnings, phrase.NoSpecs(t.Layout, t.Graph))
	}
	return t, nil
}

// Close releases the repository.
func (t *Tree) Close() {
	if t.repo != nil {
		_ = t.repo.Close() // it only removes scratch files
	}
}

// Covers reports whether a path lies in the folder of interest.
func (t *Tree) Covers(file string) bool {
	return t.dir == "." || file == t.dir || strings.HasPrefix(file, t.dir+"/")
}

// Lint returns the findings in the folder of interest.
func (t *Tree) Lint() []linter.Finding {
	return slices.DeleteFunc(append([]linter.Finding{}, linter.Lint(t.Graph, linter.Options{Advice: true})...), func(f linter.Finding) bool {
		return !t.Covers(f.Path) && !slices.ContainsFunc(f.Nodes, func(n specgraph.Ref) bool { return t.Covers(n.File.Path) })
	})
}

// locate finds the repository, if there is one, and the folder within it.
func (t *Tree) locate(ctx context.Context) error {
	start, err := filepath.Abs(t.req.Dir)
	if err != nil {
		return err
	}
	rest := "" // a file, or a folder that only the revision has
	for {
		stat, err := os.Stat(start)
		if err == nil && stat.IsDir() {
			break
		}
		if err != nil && (t.req.Rev == "" || !errors.Is(err, fs.ErrNotExist)) {
			return aherr.New(aherr.FileAccess, "cannot read the specs: %w", err).Hint("ls", "name a folder that exists")
		}
		start, rest = filepath.Dir(start), path.Join(filepath.Base(start), rest)
	}
	t.repo, err = git.Open(ctx, start)
	switch {
	case err == nil:
		if t.root = t.repo.Root(); t.req.Dir != "" {
			t.dir = path.Clean("./" + t.repo.Prefix() + rest)
		}
	case t.req.Rev == "" && (aherr.Has(err, aherr.NoRepository) || aherr.Has(err, aherr.GitUnusable)):
		t.root, t.dir = plainRoot(start, rest)
	default:
		return err
	}
	return nil
}

// plainRoot returns the root for a folder outside git, and the folder from there:
// the current folder if that holds it and it has no settings or specs folder of
// its own, so that paths read as they do in a repository.
func plainRoot(dir, rest string) (root, within string) {
	markers := registry.Collect(func(f format.Format) []string { return f.Markers })
	own := slices.ContainsFunc(append(markers, ".ah"), func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
	if cwd, err := os.Getwd(); err == nil && !own {
		if rel, err := filepath.Rel(cwd, dir); err == nil && filepath.IsLocal(rel) {
			return cwd, path.Join(filepath.ToSlash(rel), rest)
		}
	}
	return dir, path.Clean("./" + rest)
}

// detect returns the layout, with the folder of interest added if it is none of
// the usual ones.
func (t *Tree) detect(cfg config.Config, find func(layout.Options) error) error {
	opts := cfg.Layout()
	t.declared, t.options = cfg.Series, opts
	if err := find(opts); err != nil || t.Layout.Enter(t.dir) || t.Layout.Class(t.dir) != layout.Guest {
		return err
	}
	opts.MoreSpecs = []string{t.dir}
	return find(opts)
}

func (t *Tree) readRevision(ctx context.Context) error {
	rev := t.req.Rev
	if rev == "" {
		rev = "HEAD"
	}
	tree, err := t.repo.ResolveTree(ctx, rev)
	if err != nil {
		return err
	}
	if e, err := t.repo.Entry(ctx, tree, t.dir); err != nil {
		return err
	} else if !e.Exists() {
		return aherr.New(aherr.Usage, "%s has no %s", rev, t.dir).Hint(aherr.Command("git", "ls-tree", "--end-of-options", rev), "see what it has")
	}
	cfg, err := check.ConfigAt(ctx, t.repo, tree)
	if t.req.ConfigFile != "" {
		cfg, err = config.Load(t.req.ConfigFile)
	}
	if err != nil {
		return err
	}
	var set *load.Set
	store := load.NewStore(ctx, t.repo, load.Options{NoCache: true})
	if err := t.detect(cfg, func(opts layout.Options) (err error) {
		if set, err = store.Whole(opts, tree); err == nil {
			t.Layout = set.Layout
		}
		return err
	}); err != nil {
		return err
	}
	t.Graph, err = set.Graph(tree)
	t.Warnings = set.Warnings()
	return err
}

func (t *Tree) readFiles(ctx context.Context) (err error) {
	var folder *load.Folder
	if t.repo != nil {
		if folder, err = load.WorkTree(ctx, t.repo); err != nil {
			return err
		}
	}
	if folder == nil || !folder.Has(t.dir) { // git may ignore the folder
		walked := t.dir
		if t.repo == nil && strings.HasPrefix(walked+"/", "specs/") {
			walked = "specs"
		}
		if folder, err = load.Walk(ctx, t.root, walked); err != nil {
			return err
		}
	}
	cfg, err := t.configOnDisk(ctx)
	if err != nil {
		return err
	}
	if err := t.detect(cfg, func(opts layout.Options) (err error) {
		t.Layout, err = folder.Layout(opts)
		return err
	}); err != nil {
		return err
	}
	t.folder = folder
	t.Graph, t.Warnings, err = folder.Graph(t.Layout, t.req.NonSpecs)
	return err
}

func (t *Tree) configOnDisk(ctx context.Context) (config.Config, error) {
	if t.req.ConfigFile != "" {
		return config.Load(t.req.ConfigFile)
	}
	cfg, err := config.Load(filepath.Join(t.root, config.Path))
	if !errors.Is(err, fs.ErrNotExist) {
		return cfg, err
	}
	if t.repo == nil {
		return config.Default(), nil
	}
	if sparse, _ := t.repo.Config("core.sparseCheckout"); sparse != "true" {
		return config.Default(), nil
	}
	head, err := t.repo.Head(ctx)
	if err != nil {
		return cfg, err
	}
	return check.ConfigAt(ctx, t.repo, head.Commit)
}
