package merge

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"sync"

	"ah/linter"
	"ah/merge/overlap"
	"ah/specgraph"
)

// hiddenSpecs finds the specs of the ancestor and the tips that the result has
// turned into other files, or moved to where nothing checks them.
func (r *result) hiddenSpecs() []linter.Finding {
	var found []linter.Finding
	seen, added := map[*specgraph.File]bool{}, sync.OnceValue(r.addedNonSpecs)
	for _, s := range overlap.Sides {
		for _, spec := range slices.Concat(r.tips[s].Old, r.from[s].Old) {
			if spec.Guest || spec.Doc().Dialect == "" || spec.Root().Node().Type.Minor || r.survives(s, spec) {
				continue
			}
			if now := r.remainsOf(spec, added); now != nil && !seen[now] {
				seen[now], found = true, append(found, hidden(spec, now))
			}
		}
	}
	return found
}

// survives reports whether a spec of the ancestor or of a tip is in the result.
func (r *result) survives(s overlap.Side, spec *specgraph.File) bool {
	if r.base.File(spec.Path) == spec {
		return r.mergedNode(overlap.Of(spec.Root())).Valid()
	}
	return r.from[s].Forward(spec.Root()).Valid()
}

// nonSpecs are the files that the result adds and does not read as specs.
type nonSpecs struct {
	files     []*specgraph.File
	byVersion map[string]*specgraph.File
	byName    map[string]*specgraph.File // only those within the spec folders
	// byID is by the id that each would declare as a spec. It costs reading them
	// all, and is nil until then.
	byID map[string]*specgraph.File
}

func (r *result) addedNonSpecs() *nonSpecs {
	added := &nonSpecs{byVersion: map[string]*specgraph.File{}, byName: map[string]*specgraph.File{}}
	for _, p := range slices.Backward(r.base.Changed(r.graph)) { // so that the first of equals counts
		f := r.graph.File(p)
		if f == nil || r.base.File(p) != nil || !f.Guest && f.Doc().Dialect != "" {
			continue
		}
		if added.files = append(added.files, f); f.Version != "" {
			added.byVersion[f.Version] = f
		}
		if !f.Guest {
			added.byName[path.Base(p)] = f
		}
	}
	return added
}

// remainsOf returns the file of the result that was this spec, and is not read as one.
func (r *result) remainsOf(spec *specgraph.File, nonSpecs func() *nonSpecs) *specgraph.File {
	if f := r.graph.File(spec.Path); f != nil {
		if f.Doc().Dialect == "" {
			return f
		}
		return nil
	}
	added := nonSpecs()
	if f := added.byVersion[spec.Version]; f != nil || !spec.Root().Policy().DeclaresID {
		return f
	}
	declared := func(doc *specgraph.Document) string { return doc.Nodes[0].NameAt.In(doc.Text) }
	if added.byID == nil {
		added.byID = map[string]*specgraph.File{}
		for _, f := range added.files {
			if doc := r.reader.Read(spec.Path, f.Doc().Text); doc.Dialect != "" {
				added.byID[declared(doc)] = f
			}
		}
	}
	return cmp.Or(added.byID[declared(spec.Doc())], added.byName[path.Base(spec.Path)])
}

func hidden(spec, now *specgraph.File) linter.Finding {
	f := linter.Finding{
		Rule: RuleHiddenSpec, Severity: specgraph.Error, ID: spec.Root().ID(), Location: now.Doc().Locate(specgraph.Span{}),
		Message: fmt.Sprintf("%s was a spec, and no longer reads as one", spec.Path),
		Cure:    "restore " + cmp.Or(spec.Root().Policy().Marker, "what made it a spec") + "; to retire a spec, delete it or list it under exclude on the target branch",
	}
	if now.Guest && now.Path != spec.Path {
		f.Message = fmt.Sprintf("the spec %s was moved here, where it is not checked", spec.Path)
		f.Cure = "move it back, or add its new place to specs or exclude in .ah/config.yaml"
	}
	if !spec.Root().Policy().DeclaresID {
		f.Severity = specgraph.Warning
	}
	return f
}
