package specs

import (
	"os"
	"path/filepath"
	"strings"

	aherr "ah/errors"
)

// Rev returns the revision that was read, or "" for the files on disk.
func (t *Tree) Rev() string { return t.req.Rev }

// Command returns the line that runs a command of ah on this same tree.
func (t *Tree) Command(words ...string) string {
	words = append([]string{"ah"}, words...)
	if t.req.Rev != "" {
		words = append(words, "--rev="+t.req.Rev)
	}
	if t.req.ConfigFile != "" {
		words = append(words, "--config="+t.req.ConfigFile)
	}
	if strings.HasPrefix(t.req.Dir, "-") {
		words = append(words, "--")
	}
	if t.req.Dir != "" {
		words = append(words, t.req.Dir)
	}
	return aherr.Command(words...)
}

// FromHere returns a path of the tree as the user's shell finds it.
func (t *Tree) FromHere(path string) string {
	cwd, err := os.Getwd()
	if err != nil || t.root == "" {
		return path
	}
	cwd, root := resolved(cwd), resolved(t.root)
	path = filepath.Join(root, filepath.FromSlash(path))
	if rel, err := filepath.Rel(cwd, path); err == nil && (filepath.IsLocal(rel) || within(root, cwd)) {
		path = rel
	}
	if strings.IndexAny(path, "-+:") == 0 { // a command would take it for an option
		path = "./" + path
	}
	return filepath.ToSlash(path)
}

// here returns the current folder, from the root of the tree.
func (t *Tree) here() string {
	cwd, _ := os.Getwd()
	dir, err := filepath.Rel(resolved(t.root), resolved(cwd))
	if err != nil {
		return "."
	}
	return filepath.ToSlash(dir)
}

// resolved returns dir without symbolic links, as far as it can.
func resolved(dir string) string {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return dir
}

func within(root, dir string) bool {
	rel, err := filepath.Rel(root, dir)
	return err == nil && filepath.IsLocal(rel)
}

// FromHere is [Tree.FromHere] for the tree that is rewritten.
func (r *rewrite) FromHere(path string) string { return r.tree.FromHere(path) }
