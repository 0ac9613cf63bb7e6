package merge

import (
	"errors"
	"fmt"
	"slices"

	"ah/merge/overlap"
	"ah/specgraph"
)

// A FileRequest is one file's three versions, with no repository around them.
type FileRequest struct {
	Reader specgraph.Reader
	Path   string
	// Base is nil if both sides added the file.
	Base         *string
	Ours, Theirs string
	// Guest says that the file is none of the specs, so it is combined only if it
	// is an index of them.
	Guest bool

	// Renumber settles the numbers that are taken twice within the file, in favour
	// of ours. Without it both entries are kept as they are.
	Renumber bool
	// MarkerSize is the length of a conflict marker, if not 7.
	MarkerSize int
}

// CombineFile merges one file as a check would, following the renames that the
// file itself shows. Where hunks are left open, the text has markers around them.
// It fails for a file that does not parse, or is not a spec, changelog or index.
func CombineFile(req FileRequest) (text string, open []Hunk, err error) {
	graph := func(text *string) *specgraph.Graph {
		if text == nil {
			return specgraph.New(nil)
		}
		file := &specgraph.File{Guest: req.Guest}
		return specgraph.New([]*specgraph.File{file.Rewritten(req.Reader, req.Path, *text)})
	}
	ours := graph(&req.Ours)
	sides := compare(Input{Base: graph(req.Base), Tips: [2]Tip{{Graph: ours, Name: "ours"}, {Graph: graph(&req.Theirs), Name: "theirs"}}, Reader: req.Reader})
	collisions := sides.fork.Collisions()
	if i := slices.IndexFunc(collisions, func(found overlap.Collision) bool { return found.Cause != overlap.Minted }); i >= 0 {
		return "", nil, fmt.Errorf("the two sides' renames collide at %s", collisions[i].ID)
	}
	v, ok := sides.versionsOf(req.Path)
	if ok = ok && v.combinable(); ok {
		open, text, ok = sides.settle(v, sides.finalNames([]versions{v}), req.MarkerSize)
	}
	switch {
	case !ok:
		return "", nil, errors.New("ah cannot read it as a spec, a changelog or an index")
	case len(open) > 0:
		return text, open, nil
	case !req.Renumber:
		return text, nil, nil
	}
	fixed := repair(sides, combined{graph: graph(&text)}, nil)
	if fixed.obstacle != nil {
		return "", nil, fixed.obstacle
	}
	if f := fixed.graph.File(req.Path); f != nil {
		return f.Doc().Text, nil, nil
	}
	return "", nil, errors.New("its number is taken, so the file would have to move")
}
