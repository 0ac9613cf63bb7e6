package load

import (
	"ah/specgraph"
	"ah/specgraph/layout"
)

// graph returns the graph of the files. Where they are nearly those of the last
// one that was built whole, it derives from that and shares its index, so that
// checks of many merges do not each index every file.
func (s *Store) graph(l *layout.Layout, files []*specgraph.File) *specgraph.Graph {
	cached := s.layoutCache(l)
	s.mu.Lock()
	whole := cached.whole
	s.mu.Unlock()
	if whole != nil {
		if put, remove := difference(whole, files); len(put)+len(remove) <= staleFiles {
			return whole.With(put, remove)
		}
	}
	whole = specgraph.New(files)
	s.mu.Lock()
	defer s.mu.Unlock()
	cached.whole = whole
	return whole
}

// difference returns what turns g into the graph of files.
func difference(g *specgraph.Graph, files []*specgraph.File) (put []*specgraph.File, remove []string) {
	wanted := make(map[string]bool, len(files))
	for _, f := range files {
		if wanted[f.Path] = true; g.File(f.Path) != f {
			put = append(put, f)
		}
	}
	for _, f := range g.Files() {
		if !wanted[f.Path] {
			remove = append(remove, f.Path)
		}
	}
	return put, remove
}
