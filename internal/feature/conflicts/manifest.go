package conflicts

import (
	"cmp"
	"encoding/json"

	"ah/internal/feature/resolver"
	"ah/merge"
)

const (
	manifestName    = "manifest.json"
	manifestVersion = 1
)

// A manifest describes a package. File names in it are slash-separated and
// relative to the package's folder.
type manifest struct {
	Version int `json:"version"`
	// Base, Ours and Theirs are commits.
	Base   string               `json:"base"`
	Ours   string               `json:"ours"`
	Theirs string               `json:"theirs"`
	Names  merge.BySide[string] `json:"names"`
	Files  []item               `json:"files"`
	// Notes say why a vendored copy has local edits, if the merge updates one.
	Notes []string `json:"notes,omitempty"`
}

// An item is one conflict. A side that lacks the file is nil.
type item struct {
	Status
	Kind   string       `json:"kind"`
	Base   *side        `json:"base"`
	Ours   *side        `json:"ours"`
	Theirs *side        `json:"theirs"`
	Hunks  []merge.Hunk `json:"hunks"`
	// Result is nil if a package cannot resolve the conflict.
	Result *result `json:"result"`
}

type side struct {
	OID  string `json:"oid"`
	Mode string `json:"mode"`
	File string `json:"file,omitempty"`
}

// A result is the part of an item that the user may edit.
type result struct {
	Action string `json:"action"`
	Mode   string `json:"mode"`
	File   string `json:"file"`
	// EditedBy is the origin to record if the result matches none of the item's answers.
	EditedBy string `json:"edited_by"`
}

func resultName(path string) string { return "result/" + path }

// contents are the files of a package, by name.
type contents map[string][]byte

func (s *Settlement) pack() (contents, error) {
	res, files := s.unresolved, contents{}
	m := manifest{Version: manifestVersion, Base: res.Base, Ours: res.Ours, Theirs: res.Theirs, Names: res.Names, Notes: res.Notes}
	for _, f := range s.files {
		it := item{
			Status: s.status(f), Kind: f.Kind, Hunks: f.hunks, Result: files.addResult(f),
			Base: files.addSide("base/"+f.Path, f.Base), Ours: files.addSide("ours/"+f.Path, f.Ours), Theirs: files.addSide("theirs/"+f.Path, f.Theirs),
		}
		if it.Proposal != nil && it.Proposal.Action == resolver.Write {
			it.Proposal.File = "proposal/" + f.Path
			files[it.Proposal.File] = f.Proposal.Content
		}
		m.Files = append(m.Files, it)
	}
	data, err := json.MarshalIndent(m, "", "  ")
	files[manifestName] = append(data, '\n')
	return files, err
}

func (c contents) addSide(name string, from *resolver.Side) *side {
	if from == nil {
		return nil
	}
	s := &side{OID: from.OID, Mode: from.Mode}
	if from.Content != nil {
		s.File, c[name] = name, from.Content
	}
	return s
}

// addResult initialises the result with the best answer so far. If markers cannot show
// the conflict it writes no file, so that an unedited package chooses neither side.
func (c contents) addResult(f *file) *result {
	if !f.resolvable() {
		return nil
	}
	r := &result{Action: resolver.Write, Mode: f.MergedMode(), File: resultName(f.Path), EditedBy: resolver.ByPerson}
	a := f.offered()
	if a == nil {
		if f.marked != "" {
			c[r.File] = []byte(f.marked)
		}
		return r
	}
	if r.Action, r.Mode = a.Action, cmp.Or(a.Mode, r.Mode); a.Action == resolver.Write {
		c[r.File] = a.Content
	}
	if a.Origin == resolver.ByModel {
		r.EditedBy = resolver.ByModel
	}
	return r
}
