// Package driver is the git merge driver. It gives git's own text merge
// wherever that is clean, and combines by rows only where it is not.
package driver

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	aherr "ah/errors"
	"ah/internal/feature/resolver"
	"ah/internal/format/registry"
	"ah/internal/infra/config"
	"ah/internal/infra/disk"
	"ah/internal/infra/git"
	"ah/internal/infra/yamlfile"
	"ah/merge"
	"ah/specgraph/layout"
)

// A Request is what git hands a merge driver, which it runs at the root of the
// work tree.
type Request struct {
	// Base, Ours and Theirs name temporary files. Ours receives the result.
	Base, Ours, Theirs string
	// Path is the merged file's place in the repository.
	Path       string
	MarkerSize int
}

// Run merges one file. A conflict is an [aherr.TextualConflict] error, and
// leaves both sides in the result unless they are binary. After any other error
// the file is as it was.
func Run(ctx context.Context, req Request) error {
	text := git.TextMergeRequest{MarkerSize: req.MarkerSize}
	for name, into := range map[*string]*string{&req.Base: &text.Base, &req.Ours: &text.Ours, &req.Theirs: &text.Theirs} {
		data, err := os.ReadFile(*name)
		if err != nil {
			return aherr.New(aherr.FileAccess, "cannot read a side of %s: %w", req.Path, err).
				Hint("ah merge driver --help", "see how git calls the driver")
		}
		*into = string(data)
	}
	if resolver.IsBinary(text.Base) || resolver.IsBinary(text.Ours) || resolver.IsBinary(text.Theirs) {
		return aherr.New(aherr.TextualConflict, "%s is binary, so our side is left in place", req.Path).
			Hint(aherr.Command("git", "checkout", "--theirs", "--", req.Path), "take the other side instead")
	}
	merged, conflicts, err := git.MergeText(ctx, text)
	if err != nil {
		return err
	}
	var unresolved error
	if conflicts > 0 {
		merged, unresolved = resolveConflicts(ctx, req.Path, text, merged)
	}
	if err := disk.WriteFile(filepath.Dir(req.Ours), filepath.Base(req.Ours), []byte(merged), 0o666); err != nil {
		return err
	}
	if unresolved != nil {
		return aherr.New(aherr.TextualConflict, "%s is left with conflict markers: %v", req.Path, unresolved).
			Hint("ah merge check", "see the remaining conflicts and the next steps")
	}
	return nil
}

// resolveConflicts combines a file that git's text merge left with conflicts. If
// the result still has markers, the error says why.
func resolveConflicts(ctx context.Context, path string, text git.TextMergeRequest, marked string) (string, error) {
	combined, open, err := combine(path, text)
	switch {
	case err != nil:
		return withConflictStyle(ctx, text, marked), err
	case len(open) > 0:
		return combined, errors.New(resolver.Describe(open))
	}
	return combined, nil
}

func combine(path string, text git.TextMergeRequest) (string, []merge.Hunk, error) {
	opts, err := workTreeOptions(".")
	if err != nil {
		return "", nil, err
	}
	// A file is combined only if a check would combine it, or the driver would change a verdict.
	reader, err := layout.Detect(opts, []fs.FS{os.DirFS(".")}, []string{path})
	if err != nil {
		return "", nil, err
	}
	class := reader.Class(path)
	if class == layout.Ignored {
		return "", nil, errors.New("it is excluded or archived")
	}
	req := merge.FileRequest{Reader: reader, Path: path, Guest: class == layout.Guest, Ours: text.Ours, Theirs: text.Theirs, MarkerSize: text.MarkerSize}
	if text.Base != "" { // git gives an empty ancestor for a file that both sides added
		req.Base = &text.Base
	}
	return resolver.CombineFile(req)
}

// workTreeOptions reads only the settings that say how a file is read. Errors
// in other settings are left for the check to report.
func workTreeOptions(root string) (layout.Options, error) {
	data, err := disk.ReadFile(root, config.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return layout.Options{}, nil
	} else if err != nil {
		return layout.Options{}, err
	}
	if whole, err := config.Parse(config.Path, data); err == nil {
		return whole.Layout(), nil
	}
	var part struct {
		Specs     []string            `yaml:"specs"`
		Exclude   []string            `yaml:"exclude"`
		Dialects  []string            `yaml:"dialects"`
		Sequences []registry.Sequence `yaml:"sequences"`
	}
	_, err = yamlfile.Decode(config.Path, data, &part, yamlfile.Options{AllowUnknown: true})
	return layout.Options{Specs: part.Specs, Exclude: part.Exclude, Dialects: part.Dialects, Sequences: part.Sequences}, err
}

// withConflictStyle marks git's conflicts as merge.conflictStyle asks. If that
// cannot be done, the plain markers hold both sides just as well.
func withConflictStyle(ctx context.Context, text git.TextMergeRequest, plain string) string {
	repo, err := git.Open(ctx, ".")
	if err != nil {
		return plain
	}
	defer func() { _ = repo.Close() }() // it only removes scratch files
	style, _ := repo.Config("merge.conflictstyle")
	if text.Diff3, text.ZDiff3 = style == "diff3", style == "zdiff3"; !text.Diff3 && !text.ZDiff3 {
		return plain
	}
	styled, _, err := git.MergeText(ctx, text)
	if err != nil {
		return plain
	}
	return styled
}
