package merge

import (
	"cmp"
	"slices"
	"strings"

	"ah/merge/internal/lines"
	"ah/specgraph"
)

// versions are one file as the ancestor and the tips have it, at whatever paths.
type versions struct {
	base *specgraph.File // nil if both sides added it
	tips [2]*specgraph.File
}

// versionsOf pairs the file at path by its id, whatever git paired it with. It
// reports false unless both tips have it.
func (c *comparison) versionsOf(path string) (versions, bool) {
	var base specgraph.Ref
	v := versions{tips: [2]*specgraph.File{c.tips[0].To.File(path), c.tips[1].To.File(path)}}
	for s, f := range v.tips {
		if f != nil {
			base = cmp.Or(base, c.tips[s].Back(f.Root()))
		}
	}
	if base.Valid() {
		v.base = base.File
		for s, f := range v.tips {
			if v.tips[s] = c.tips[s].Forward(base).File; f != nil && f != v.tips[s] {
				return v, false // the path now holds another file
			}
		}
	} else if c.base.File(path) != nil {
		return v, false
	}
	return v, v.tips[0] != nil && v.tips[1] != nil
}

// path returns where the merged file belongs, or "" if each side moved it elsewhere.
func (v versions) path() string {
	ours, theirs := v.tips[0].Path, v.tips[1].Path
	switch {
	case ours == theirs || v.base != nil && theirs == v.base.Path:
		return ours
	case v.base != nil && ours == v.base.Path:
		return theirs
	}
	return ""
}

// combinable reports whether a file is one that ah understands: a spec, a file
// of numbered entries, or an index of them.
func (v versions) combinable() bool {
	return v.path() != "" && slices.ContainsFunc(v.tips[:], func(f *specgraph.File) bool {
		return !f.Guest || slices.ContainsFunc(f.Doc().Links, func(l specgraph.Link) bool { return l.Type.Index })
	})
}

func (v versions) mergeLines() (text string, clean bool) {
	base := ""
	if v.base != nil {
		base = v.base.Doc().Text
	}
	return mergeLines(base, v.tips[0].Doc().Text, v.tips[1].Doc().Text)
}

// mergeLines merges as git does. Where that is not clean, it takes ours.
func mergeLines(base, ours, theirs string) (text string, clean bool) {
	a, b := lines.Split(ours), lines.Split(theirs)
	var merged []string
	clean = true
	for _, region := range lines.Merge(lines.Split(base), a, b) {
		merged, clean = append(merged, region.Take(a, b)...), clean && region.Outcome != lines.Conflict
	}
	return strings.Join(merged, ""), clean
}
