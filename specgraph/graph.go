package specgraph

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A Graph is the files of one tree, and what their links mean there. It is
// immutable, and safe for concurrent use.
type Graph struct {
	shared *index          // the files of the graph that this one derives from
	own    *index          // the files that differ from those
	hidden map[string]bool // the paths of shared that are replaced or removed

	files    func() []*File
	targets  sync.Map // *File -> []Target
	edges    sync.Map // *File -> *fileEdges
	incoming sync.Map // *File -> [][]Edge, by the cited node
}

// New returns the graph of files, whose paths must differ.
func New(files []*File) *Graph {
	return newGraph(newIndex(files), newIndex(nil), nil)
}

func newGraph(shared, own *index, hidden map[string]bool) *Graph {
	g := &Graph{shared: shared, own: own, hidden: hidden}
	g.files = sync.OnceValue(func() []*File { return g.overlay(shared.files, own.files) })
	return g
}

// With returns the graph that lacks the paths in remove and then has the files
// in put. Its cost depends on those alone.
func (g *Graph) With(put []*File, remove []string) *Graph {
	hidden, own := map[string]bool{}, maps.Clone(g.own.byPath)
	maps.Copy(hidden, g.hidden)
	for _, path := range remove {
		hidden[path] = true
		delete(own, path)
	}
	for _, f := range put {
		hidden[f.Path], own[f.Path] = true, f
	}
	return newGraph(g.shared, newIndex(slices.Collect(maps.Values(own))), hidden)
}

// Files returns every file, sorted by path. The caller must not change the slice.
func (g *Graph) Files() []*File { return g.files() }

// File returns the file at path, or nil.
func (g *Graph) File(path string) *File {
	if g.hidden[path] {
		return g.own.byPath[path]
	}
	return g.shared.byPath[path]
}

// Providers returns the files that provide a key, sorted by path. The caller
// must not change the slice.
func (g *Graph) Providers(key string) []*File {
	return g.overlay(g.shared.providers[key], g.own.providers[key])
}

// Citers returns the files, other than non-spec files, whose links might mean something
// else if a file with this path and these keys came, went or changed.
func (g *Graph) Citers(path string, keys Keys) []*File {
	found := g.citing(path)
	for _, key := range keys.Provides {
		found = append(found, g.citing(key)...)
		if !strings.HasSuffix(key, Family) {
			found = append(found, g.Providers(key)...)
		}
	}
	slices.SortFunc(found, byPath)
	return slices.Compact(found)
}

// citing returns the files that cite a key or path, in no order.
func (g *Graph) citing(key string) []*File {
	shared := slices.DeleteFunc(g.shared.cites().appendCiters(nil, key), g.hides)
	return g.own.cites().appendCiters(shared, key)
}

func (g *Graph) hides(shared *File) bool { return g.hidden[shared.Path] }

// Family ends a key that many unrelated documents provide, such as the
// namespace of their ids. Sharing it does not make them depend on each other.
const Family = "*"

func (g *Graph) overlay(shared, own []*File) []*File {
	if len(own) == 0 && (len(g.hidden) == 0 || !slices.ContainsFunc(shared, g.hides)) {
		return shared
	}
	shared = slices.DeleteFunc(slices.Clone(shared), g.hides)
	files := make([]*File, 0, len(shared)+len(own))
	for _, f := range own {
		n, _ := slices.BinarySearchFunc(shared, f, byPath)
		files, shared = append(append(files, shared[:n]...), f), shared[n:]
	}
	return append(files, shared...)
}

// Changed returns the paths at which g and other hold different files, sorted.
func (g *Graph) Changed(other *Graph) []string {
	var paths []string
	if g.shared == other.shared {
		paths = slices.AppendSeq(slices.Collect(maps.Keys(g.hidden)), maps.Keys(other.hidden))
	} else {
		for _, f := range slices.Concat(g.Files(), other.Files()) {
			paths = append(paths, f.Path)
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		a, b := g.File(path), other.File(path)
		return a == b || a != nil && b != nil && a.Version != "" && a.Version == b.Version
	})
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Cuts yields the length of an id, and then of each start of it that ends before
// a separator, longest first.
func Cuts(id string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for cut := len(id); cut > 0; cut = strings.LastIndexAny(id[:cut], "./#:") {
			if !yield(cut) {
				return
			}
		}
	}
}

// Lookup returns the nodes that have the id. There is one at most unless the
// specs are at fault; a shadowed node comes after the others.
func (g *Graph) Lookup(id string) []Ref {
	var files []*File
	var cuts []int
	for cut := range Cuts(id) {
		before := len(files)
		files = append(files, g.Providers(id[:cut])...)
		if f := g.File(id[:cut]); f != nil {
			files = append(files, f)
		}
		if cut < len(id) && len(files) > before {
			cuts = append(cuts, cut)
		}
	}
	slices.SortFunc(files, byPath)
	var found, shadowed []Ref
	for _, f := range slices.Compact(files) {
		doc := f.Doc()
		names := []string{id}
		if slices.Contains(cuts, len(doc.Scope)) {
			names = append(names, id[len(doc.Scope)+1:])
		}
		for _, name := range names {
			for i := range doc.Named(name) {
				switch {
				case doc.ID(i) != id:
				case doc.Nodes[i].Type.Shadowed:
					shadowed = append(shadowed, Ref{f, i})
				default:
					found = append(found, Ref{f, i})
				}
			}
		}
	}
	return append(found, shadowed...)
}

// Targets returns what each link of f means, by the link's index. The caller
// must not change the slice.
func (g *Graph) Targets(f *File) []Target {
	if known, ok := g.targets.Load(f); ok {
		return known.([]Target)
	}
	links := f.Doc().Links
	targets := make([]Target, len(links))
	for i := range links {
		targets[i] = links[i].Type.Syntax.Resolve(g, f, &links[i])
	}
	g.targets.Store(f, targets)
	return targets
}

// Target returns what one link means.
func (g *Graph) Target(l LinkRef) Target { return g.Targets(l.File)[l.Index] }
