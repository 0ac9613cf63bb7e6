package driver

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"ah/internal/infra/git"
	"ah/internal/infra/load"
	"ah/specgraph"
	"ah/specgraph/layout"
)

// Attributes returns the lines of .gitattributes that give the driver the work
// tree's specs and changelogs, and no other files.
//
// Git does not tell a driver about options such as -X ours, so claiming a file
// turns them off for it. Missing a file is harmless: git reports a conflict, and
// apply combines it. The lines name folders where they can, to cover new files.
func Attributes(ctx context.Context, repo *git.Repo) ([]string, error) {
	opts, err := workTreeOptions(repo.Root())
	if err != nil {
		return nil, err
	}
	tree, err := load.WorkTree(ctx, repo)
	if err != nil {
		return nil, err
	}
	l, err := tree.Layout(opts)
	if err != nil {
		return nil, err
	}
	graph, _, err := tree.Graph(l, false)
	if err != nil {
		return nil, err
	}
	files, err := repo.WorkFiles(ctx)
	if err != nil {
		return nil, err
	}
	var specs []*specgraph.Document
	var others []string
	for _, file := range files {
		if f := graph.File(file.Path); f != nil && canCombine(f.Doc()) {
			specs = append(specs, f.Doc())
		} else if specgraph.IsPage(file.Path) {
			others = append(others, file.Path)
		}
	}
	claimed := claimedGlobs(l, specs, others)
	return slices.Concat(lines(claimed, "merge=ah"), lines(releasedGlobs(l, claimed, others), "!merge")), nil
}

func canCombine(doc *specgraph.Document) bool {
	return specgraph.IsPage(doc.Path) && (doc.Dialect != "" || doc.Changelog || len(doc.Entries) > 0)
}

// claimedGlobs returns globs that match all the specs. others are the remaining Markdown files.
func claimedGlobs(l *layout.Layout, specs []*specgraph.Document, others []string) map[string]bool {
	mixed := map[string]bool{".": true} // the folders where a new file need not be a spec
	for _, file := range others {
		mixed[path.Dir(file)] = true
	}
	globs, folders := map[string]bool{}, l.Folders()
	for _, doc := range specs {
		dir, pages := path.Dir(doc.Path), "*"+path.Ext(doc.Path)
		i := slices.IndexFunc(folders, func(folder string) bool { return strings.HasPrefix(doc.Path, folder+"/") })
		switch {
		case doc.Changelog:
			globs["**/"+literal(path.Base(doc.Path))] = true
		case i >= 0 && folders[i] != dir:
			globs[literal(folders[i])+"/**/"+pages] = true
		case i >= 0 || doc.Dialect != "" && !mixed[dir]:
			globs[literal(dir)+"/"+pages] = true
		default:
			globs[literal(doc.Path)] = true
		}
	}
	for glob := range globs {
		if folder, pages, deep := strings.Cut(glob, "/**/"); deep {
			delete(globs, folder+"/"+pages) // the deep glob covers it
		}
	}
	return globs
}

// releasedGlobs returns globs for the files that the claimed ones match although ah does
// not read them, such as an archive within a folder of specs.
func releasedGlobs(l *layout.Layout, claimed map[string]bool, others []string) map[string]bool {
	globs, patterns := map[string]bool{}, slices.Collect(maps.Keys(claimed))
	for _, file := range others {
		if l.Class(file) == layout.Spec || !slices.ContainsFunc(patterns, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) }) {
			continue
		}
		glob := literal(file)
		for dir := path.Dir(file); dir != "." && l.Class(dir) == layout.Ignored; dir = path.Dir(dir) {
			glob = literal(dir) + "/**"
		}
		globs[glob] = true
	}
	return globs
}

// literal returns a glob that matches only the given path.
var literal = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace

// lines gives each glob, which starts at the root, an attribute.
func lines(globs map[string]bool, attribute string) (out []string) {
	for _, glob := range slices.Sorted(maps.Keys(globs)) {
		if !strings.HasPrefix(glob, "**/") {
			glob = "/" + glob
		}
		if strings.ContainsFunc(glob, unicode.IsSpace) {
			glob = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(glob) + `"`
		}
		out = append(out, glob+" "+attribute)
	}
	return out
}
