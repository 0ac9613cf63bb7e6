package resolver

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"ah/internal/infra/disk"
)

const (
	// storeDir holds the resolutions that have landed, below the git directory.
	storeDir     = "ah/resolutions"
	storeVersion = 1
)

// A stored resolution has no path, since the three sides alone decide it.
type stored struct {
	Version int    `json:"version"`
	Action  string `json:"action"`
	Mode    string `json:"mode,omitempty"`
	Content []byte `json:"content,omitzero"`
	Origin  string `json:"origin"`
}

// storeName returns where a conflict's resolution is kept. It is the same with
// the sides swapped, as when the merge is later made the other way round.
func storeName(f File) string {
	id := func(s *Side) string {
		if s == nil {
			return "none"
		}
		return s.Mode + " " + s.OID
	}
	ours, theirs := id(f.Ours), id(f.Theirs)
	return fmt.Sprintf("%s/%x.json", storeDir, sha256.Sum256([]byte(id(f.Base)+"\n"+min(ours, theirs)+"\n"+max(ours, theirs)+"\n")))
}

// Remember stores the answer to a conflict for reuse, unless it is a model's.
func Remember(commonDir string, f File, r Resolution) error {
	if !r.reusable() {
		return nil
	}
	data, err := json.MarshalIndent(stored{storeVersion, r.Action, r.Mode, r.Content, r.Origin}, "", "  ")
	if err != nil {
		return err
	}
	return disk.WriteFile(commonDir, storeName(f), append(data, '\n'), 0o666)
}

func (r Resolution) reusable() bool { return r.Origin == ByRule || r.Origin == ByPerson }

// loadStored returns the stored answer to a conflict, or nil if there is none.
func loadStored(commonDir string, f File) (*Resolution, error) {
	name := storeName(f)
	data, err := disk.ReadFile(commonDir, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var s stored
	err = json.Unmarshal(data, &s)
	r := &Resolution{Path: f.Path, Action: s.Action, Mode: s.Mode, Content: s.Content, Origin: s.Origin}
	if err != nil || s.Version != storeVersion || !r.reusable() {
		return nil, fmt.Errorf("%s in the git directory is damaged, or from a newer ah", name)
	}
	return r, nil
}
