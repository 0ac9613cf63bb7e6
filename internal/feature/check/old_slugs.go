package check

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ah/internal/infra/git"
	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/layout"
	"ah/specgraph/markdown"
)

// slugStart matches the first word of a slug.
var slugStart = regexp.MustCompile(`\d[-_]\d*(\pL+)`)

// citedByOldNumbers returns, by path, the lower number under which a rebased side cites a
// record of the target by its slug, if it has no record with that id. A squash that
// drops the trailers leaves no other sign that the record was renumbered.
func (h *history) citedByOldNumbers() map[string]int {
	if len(h.rebased.commits) == 0 {
		return nil
	}
	side := h.merge.Target.Other()
	tip := h.in.Tips[side].Graph
	seen, dead := map[string]bool{}, map[string][]string{} // links that lead nowhere, by slugStart
	for _, written := range h.changes[side]() {
		f := tip.File(written.Path)
		if f == nil || seen[f.Path] {
			continue
		}
		seen[f.Path] = true
		for i, target := range tip.Targets(f) {
			if text := f.Doc().Links[i].Span.In(f.Doc().Text); !target.Valid() {
				for _, parts := range slugStart.FindAllStringSubmatch(text, -1) {
					dead[parts[1]] = append(dead[parts[1]], text)
				}
			}
		}
	}
	if len(dead) == 0 {
		return nil
	}
	cited, holders := map[string]int{}, map[string][]string{} // the latter are paths, by the name that is cited
	for _, f := range h.in.Tips[h.merge.Target].Graph.Files() {
		if f.Guest {
			continue
		}
		for _, parts := range slugStart.FindAllStringSubmatch(f.Path, -1) {
			if name, number := nameCitedAs(f.Root(), dead[parts[1]], tip); name != "" && !slices.Contains(holders[name], f.Path) {
				cited[f.Path], holders[name] = number, append(holders[name], f.Path)
			}
		}
	}
	// Folders of migrations, for one, share their slugs. The name shows nothing if it fits
	// several records, or if a file has it, perhaps one that the graph lacks.
	for name, paths := range holders {
		if len(paths) > 1 || h.hasFileNamed(name) {
			maps.DeleteFunc(cited, func(path string, _ int) bool { return slices.Contains(paths, path) })
		}
	}
	return cited
}

// hasFileNamed reports whether the incoming side has a file or folder of a name, with any extension.
func (h *history) hasFileNamed(name string) (found bool) {
	must[[]git.File](h.Store)(h.Repo.Walk(h.ctx, h.merge.IncomingTip().Commit, "", func(f git.File) bool {
		found = found || f.Name == name || strings.HasPrefix(f.Name, name+".")
		return found || f.Mode != git.ModeTree
	}))
	return found
}

// nameCitedAs returns a record's slug with the lower number that one of some links has
// before it, and that number, if g has no such record. Otherwise the name is empty.
func nameCitedAs(record specgraph.Ref, links []string, g *specgraph.Graph) (string, int) {
	if len(links) == 0 { // which spares parsing the record
		return "", 0
	}
	e := record.Entry()
	member, ok := record.Node().Type.Namer.(series.Member)
	if !ok || e == nil || e.Title == "" {
		return "", 0
	}
	// The number must be padded as the record's is, and the slug must be whole.
	name := regexp.MustCompile(fmt.Sprintf(`(?:^|\D)((\d{%d})[-_]%s)(?:[^\w-]|$)`, len(member.Digits(record)), regexp.QuoteMeta(e.Title)))
	for _, link := range links {
		if parts := name.FindStringSubmatch(link); parts != nil {
			if number, _ := strconv.Atoi(parts[2]); number < e.Number && len(g.Lookup(series.Renumbered(record, number))) == 0 {
				return parts[1], number
			}
		}
	}
	return "", 0
}

// recordInPath matches the part of a path that may name a record.
var recordInPath = regexp.MustCompile(`/\d+[-_]\d*\pL[\pL\pN_-]*(?:\.\w+)?`)

// missingRecords returns the paths with a number and a slug that the incoming side's changed
// files name, where it has only the folder. A series is not detected unless its folder
// differs, and that of a record which was renumbered below a rebased branch does not.
func (r *run) missingRecords(l *layout.Layout) (missing []string, err error) {
	const longestFolder = 256
	tip := r.merge.IncomingTip().Commit
	diff, err := r.Repo.Diff(r.ctx, r.merge.BaseTree, tip)
	if err != nil {
		return nil, err
	}
	diff = slices.DeleteFunc(diff, func(d git.Difference) bool {
		return !d.New.Mode.IsRegular() || l.Class(d.Path) == layout.Ignored
	})
	ids, named := make([]git.OID, len(diff)), map[string]bool{}
	for i, d := range diff {
		ids[i] = d.New.ID
	}
	// The check itself reports a file that cannot be read.
	err = r.Repo.ReadBlobs(r.ctx, ids, markdown.MaxBytes, func(i int, text string, _ error) {
		for _, at := range recordInPath.FindAllStringIndex(text, -1) {
			name := text[max(0, at[0]-longestFolder):at[1]]
			name = name[strings.LastIndexAny(name, " \t\n\"'`([<=:")+1:]
			named[path.Join(".", name)], named[path.Join(path.Dir(diff[i].Path), name)] = true, true
		}
	})
	exists := func(name string) bool { return must[git.Entry](r.Store)(r.Repo.Entry(r.ctx, tip, name)).Exists() }
	for name := range named {
		if fs.ValidPath(name) && path.Dir(name) != "." && exists(path.Dir(name)) && !exists(name) {
			missing = append(missing, name)
		}
	}
	return missing, err
}
