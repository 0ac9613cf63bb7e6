package check

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"ah/internal/infra/git"
	"ah/internal/series"
	"ah/merge"
	"ah/rename"
	"ah/specgraph"
)

// weighRivals corrects the citations that may mean an entry which the check has not
// read, since the merge changes nothing near it. It traces them again in graphs that
// have such entries. The check's own graphs stay as they are, and so do its digests.
func (h *history) weighRivals(found map[specgraph.LinkRef]rename.Citation) error {
	var links []specgraph.LinkRef
	var paths []string
	numbers := map[int]bool{}
	for l, c := range found {
		if len(c.Targets) == 1 && c.Doubt == "" && c.Targets[0].Index == 0 && isNumber(l) {
			links, paths = append(links, l), append(paths, l.File.Path, c.Targets[0].File.Path)
			numbers[firstNumber(l.Text())] = true
		}
	}
	if len(links) == 0 {
		return nil
	}
	trees, err := h.trees(h.merge)
	if err != nil {
		return err
	}
	unread, err := h.unreadWith(numbers, trees[3])
	if len(unread) == 0 || err != nil {
		return err
	}
	set, err := h.Store.Set(h.options(h.merge), trees, slices.AppendSeq(paths, maps.Keys(unread))...)
	if err != nil || set.Layout.Fingerprint() == h.set.Layout.Fingerprint() {
		return err
	}
	var graphs [3]*specgraph.Graph // the tips and the result
	for i := range graphs {
		if graphs[i], err = set.Graph(trees[1+i]); err != nil {
			return err
		}
	}
	g, again := readAgain(graphs[2], set.Layout, links)
	query := merge.CitationQuery{Graph: g, Links: slices.Collect(maps.Keys(again))}
	for l, wider := range h.trace(set, [2]*specgraph.Graph(graphs[:2]), query) {
		if slices.ContainsFunc(wider.Targets, func(t specgraph.Target) bool { return unread[t.File.Path] }) {
			c := found[again[l]]
			if c.Doubt = wider.Doubt; c.Doubt == "" {
				c.Targets = nil
			}
			found[again[l]] = c
		}
	}
	return nil
}

// isNumber reports whether a link is a sure citation that may fit entries of several series.
func isNumber(l specgraph.LinkRef) bool {
	_, isShared := l.Link().Type.Syntax.(series.Shared)
	return isShared && l.Link().Type.Role != specgraph.Doubtful
}

// unreadWith returns the documents that are not read as entries, and that have one of
// some numbers in their name or their folder's.
func (h *history) unreadWith(numbers map[int]bool, tree git.OID) (map[string]bool, error) {
	files, err := h.Repo.Walk(h.ctx, tree, ".", func(f git.File) bool {
		if f.Mode == git.ModeTree {
			return false
		}
		isDocument := specgraph.IsPage(f.Path) || slices.Contains([]string{".rst", ".adoc", ".asciidoc"}, path.Ext(f.Path))
		return !isDocument || !numbers[cmp.Or(firstNumber(path.Base(f.Path)), firstNumber(path.Base(path.Dir(f.Path))))]
	})
	unread := map[string]bool{}
	for _, f := range files {
		if read := h.in.Result.File(f.Path); read == nil || read.Root().Entry() == nil {
			unread[f.Path] = true
		}
	}
	return unread, err
}

// readAgain puts the files of some links into g, as reader reads them. It maps what
// each link is there to what it was.
func readAgain(g *specgraph.Graph, reader specgraph.Reader, links []specgraph.LinkRef) (*specgraph.Graph, map[specgraph.LinkRef]specgraph.LinkRef) {
	files, again := map[*specgraph.File]*specgraph.File{}, map[specgraph.LinkRef]specgraph.LinkRef{}
	for _, l := range links {
		if files[l.File] == nil {
			files[l.File] = l.File.Rewritten(reader, l.File.Path, l.File.Doc().Text)
			files[l.File].Version = l.File.Version
		}
		if first, end := files[l.File].Doc().LinksIn(l.Link().Span); first < end {
			again[specgraph.LinkRef{File: files[l.File], Index: int32(first)}] = l
		}
	}
	return g.With(slices.Collect(maps.Values(files)), nil), again
}

func firstNumber(text string) int {
	for n := range series.NumbersIn(text) {
		return n
	}
	return 0
}
