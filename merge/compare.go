package merge

import (
	"cmp"
	"maps"
	"slices"

	"ah/internal/parallel"
	"ah/merge/approval"
	"ah/merge/internal/align"
	"ah/merge/overlap"
	"ah/rename"
	"ah/specgraph"
)

// A comparison is what each side did to the ancestor. It depends on the tips
// alone, so no repair of the result changes it.
type comparison struct {
	base     *specgraph.Graph
	reader   specgraph.Reader
	names    [2]string
	history  History
	declined func(*specgraph.File, specgraph.Location) bool
	isUnion  func(path string) bool
	// target is the side whose numbers stay.
	target                    overlap.Side
	targetIsDefault, forkless bool
	// tracedLater says that a later check traces the citations in non-spec files.
	tracedLater bool
	errorsOnly  bool

	tips [2]*rename.Match // from the ancestor to each tip
	fork *overlap.Fork    // each side's changes and their radius
	// linked are the paths of the non-spec files that changed specs and pages link into.
	linked, linkedBySpecs map[string]bool
	// known are the links of each tip that do not resolve to what their writer meant.
	known   [2]meanings
	prefork preforkRenames
	copies  []copied
	settled []specgraph.Entry // see settledDuplicates
	// belongs maps the path of a side's new file to where the other side's moves put
	// it, and folders holds those moves of the target's.
	belongs, folders map[string]string
	origins          [2]map[*specgraph.File]*align.File // a cache for origin
}

// compare finds each side's renames and changes, and records both radii.
func compare(in Input) *comparison {
	c := &comparison{
		base: in.Base, reader: in.Reader, history: cmp.Or[History](in.History, noHistory{}), declined: in.Declined,
		target: in.Keeper, targetIsDefault: in.KeeperIsDefault, forkless: in.Forkless, isUnion: in.IsUnion, errorsOnly: in.ErrorsOnly,
	}
	readAhead(in)
	c.linked, c.linkedBySpecs = linkedFiles(in)
	for s, tip := range in.Tips {
		c.names[s], c.tips[s] = tip.Name, rename.Infer(in.Base, tip.Graph, rename.Options{Hints: tip.Hints, Guests: c.linked})
		if moves := movedFiles(c.tips[s], in.Tips[1-s].Graph); len(moves) > 0 {
			c.tips[s] = rename.Infer(in.Base, tip.Graph, rename.Options{Hints: slices.Concat(tip.Hints, moves), Guests: c.linked})
		}
		c.known[s], c.origins[s] = meanings{}, map[*specgraph.File]*align.File{}
	}
	c.known[c.incoming()] = linksLeftStale(in.Earlier, c.tips[c.incoming()].To)
	c.prefork = c.findPreforkRenames(in.Past, in.LooseSpecs)
	maps.Copy(c.known[c.incoming()], c.prefork.meanings)
	c.findCopies(in.Result)
	c.settled = c.settledDuplicates(in.Earlier)
	c.belongs, c.folders = c.findPlaces(in.Earlier)
	c.fork = overlap.Record(c.tips[overlap.Ours], c.tips[overlap.Theirs], c.meaning)
	return c
}

// linkedFiles returns the non-spec files that a changed spec or page links into, and
// the pages that one side may have moved while the other edited their relative links.
// No other non-spec file is opened unless something was renamed. bySpecs leaves out
// those that only pages outside the spec folders link into.
func linkedFiles(in Input) (linked, bySpecs map[string]bool) {
	linked, bySpecs = map[string]bool{}, map[string]bool{}
	for _, s := range overlap.Sides {
		tip, other := in.Tips[s].Graph, in.Tips[s.Other()].Graph
		for _, path := range in.Base.Changed(tip) {
			f := tip.File(path)
			if f == nil || f.Guest && !specgraph.IsPage(path) {
				continue
			}
			for _, target := range tip.Targets(f) {
				if target.Valid() && target.File.Guest {
					linked[target.File.Path] = true
					bySpecs[target.File.Path] = bySpecs[target.File.Path] || !f.Guest
				}
			}
			if f.Guest && in.Base.File(path) != nil && other.File(path) == nil {
				linked[path], bySpecs[path] = true, true
			}
		}
	}
	return linked, bySpecs
}

// readAhead reads on all cores the files that the stages would open one by one: what the
// incoming side changed, the target's changed pages, and each version of the former's pages.
func readAhead(in Input) {
	var files []*specgraph.File
	for s, tip := range in.Tips {
		isIncoming := overlap.Side(s) != in.Keeper
		for _, path := range in.Base.Changed(tip.Graph) {
			isPage := specgraph.IsPage(path)
			if isPage || isIncoming && in.LooseSpecs {
				files = append(files, tip.Graph.File(path))
			}
			if isPage && isIncoming && tip.Graph.File(path) != nil {
				files = append(files, in.Base.File(path))
				if in.Result != nil {
					files = append(files, in.Result.File(path))
				}
			}
		}
	}
	seen := map[*specgraph.File]bool{nil: true}
	files = slices.DeleteFunc(files, func(f *specgraph.File) (drop bool) {
		drop, seen[f] = seen[f] || !f.Guest, true
		return drop
	})
	parallel.Each(len(files), func(_, i int) { files[i].Doc() })
}

// incoming returns the side that is not the target.
func (c *comparison) incoming() overlap.Side { return c.target.Other() }

func (c *comparison) radii() approval.Radii {
	return approval.Radii{Ours: c.fork.Radius(overlap.Ours), Theirs: c.fork.Radius(overlap.Theirs)}
}
