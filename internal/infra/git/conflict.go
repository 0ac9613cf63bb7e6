package git

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A ConflictKind says what git could not merge.
type ConflictKind string

// The kinds of conflict. Only the first two are about lines of text alone.
const (
	ConflictContent      ConflictKind = "content"       // both sides changed the same lines
	ConflictAddAdd       ConflictKind = "add-add"       // both sides added the file
	ConflictModifyDelete ConflictKind = "modify-delete" // one side changed what the other deleted
	ConflictBinary       ConflictKind = "binary"        // both sides changed a file that has no lines to merge
	ConflictMode         ConflictKind = "mode"          // the sides disagree on the file's type or executable bit
	ConflictRename       ConflictKind = "rename"        // a move clashes with another move, a deletion or an addition
	ConflictDirectory    ConflictKind = "directory"     // a folder clashes with a file, or one side moved or split it
	ConflictSubmodule    ConflictKind = "submodule"     // the sides point a submodule at different commits
	ConflictOther        ConflictKind = "other"
)

// A Conflict is a path that a merge could not resolve.
type Conflict struct {
	// Path is the unmerged file. Where git lists none, as for a folder that was
	// split, it is the path that git's message names, and all three entries are zero.
	Path    string
	Kind    ConflictKind
	Message string // git's message, if any

	Base, Ours, Theirs Entry // stages 1 to 3; zero where that side has no such file
}

func (c Conflict) stages() [3]Entry { return [3]Entry{c.Base, c.Ours, c.Theirs} }

// kindByStages classifies a conflict by its index entries alone.
func (c Conflict) kindByStages() ConflictKind {
	ours, theirs := c.Ours.Mode, c.Theirs.Mode
	switch {
	case ours == ModeSubmodule && theirs == ModeSubmodule:
		return ConflictSubmodule
	case c.Base.Exists() && c.Ours.Exists() != c.Theirs.Exists():
		return ConflictModifyDelete
	case !c.Ours.Exists() || !c.Theirs.Exists():
		return ConflictRename
	case ours == ModeSymlink && theirs == ModeSymlink:
		return ConflictBinary
	case !ours.IsRegular() || !theirs.IsRegular() || !c.Base.Exists() && ours != theirs:
		return ConflictMode
	case !c.Base.Exists():
		return ConflictAddAdd
	}
	return ConflictContent
}

// kindByLabel classifies a conflict by the stable label of a merge-tree message.
// It returns "" if the index entries give a more specific kind.
func kindByLabel(label string) ConflictKind {
	has := func(word string) bool { return strings.Contains(label, word) }
	switch {
	case has("(contents)"), has("modify/delete"):
		return ""
	case has("binary"):
		return ConflictBinary
	case has("submodule"):
		return ConflictSubmodule
	case has("distinct"):
		return ConflictMode
	case has("dir"):
		return ConflictDirectory
	case has("rename"):
		return ConflictRename
	}
	return ConflictOther
}

// parseStage reads "MODE ID STAGE\tPATH", as ls-files and merge-tree print it.
func parseStage(record string) (file File, stage int, err error) {
	info, name, _ := strings.Cut(record, "\t")
	if f := strings.Fields(info); len(f) == 3 && name != "" {
		mode, ok := parseMode(f[0])
		if stage := strings.Index("0123", f[2]); ok && stage >= 0 {
			return File{name, Entry{path.Base(name), mode, f[1]}}, stage, nil
		}
	}
	return File{}, 0, unreadable("ls-files", record)
}

// parseUnmerged gathers entries at stages 1 to 3, which come sorted by path.
func parseUnmerged(records []string) ([]Conflict, error) {
	var conflicts []Conflict
	for _, record := range records {
		file, stage, err := parseStage(record)
		if err != nil || stage == 0 {
			return nil, unreadable("ls-files", record)
		}
		if len(conflicts) == 0 || conflicts[len(conflicts)-1].Path != file.Path {
			conflicts = append(conflicts, Conflict{Path: file.Path})
		}
		c := &conflicts[len(conflicts)-1]
		*[]*Entry{&c.Base, &c.Ours, &c.Theirs}[stage-1] = file.Entry
		c.Kind = c.kindByStages()
	}
	return conflicts, nil
}

// parseConflicts reads what follows the tree in the output of a conflicted merge:
// unmerged entries, an empty record, then messages. It returns at least one conflict.
func parseConflicts(records []string) ([]Conflict, error) {
	end := slices.Index(records, "")
	if end < 0 {
		end, records = len(records), append(records, "")
	}
	conflicts, err := parseUnmerged(records[:end])
	if err != nil {
		return nil, err
	}
	unmerged := make(map[string]int, len(conflicts))
	for i, c := range conflicts {
		unmerged[c.Path] = i
	}
	// A message is a count, that many paths, a label and the text. Advice may follow the last one.
	for rest := records[end+1:]; len(rest) > 0; {
		n, err := strconv.Atoi(rest[0])
		if err != nil || n < 1 || len(rest) < n+3 {
			break
		}
		if label := rest[n+1]; strings.HasPrefix(label, "CONFLICT") {
			conflicts = explain(conflicts, unmerged, rest[1:n+1], kindByLabel(label), strings.TrimSpace(rest[n+2]))
		}
		rest = rest[n+3:]
	}
	if len(conflicts) == 0 {
		conflicts = []Conflict{{Path: ".", Kind: ConflictOther, Message: "git reports a conflict and names no file"}}
	}
	slices.SortStableFunc(conflicts, func(a, b Conflict) int { return cmp.Compare(a.Path, b.Path) })
	return conflicts, nil
}

// explain attaches a message to the unmerged files among paths, or makes it a
// conflict of its own if there are none.
func explain(conflicts []Conflict, unmerged map[string]int, paths []string, kind ConflictKind, message string) []Conflict {
	attached := false
	for _, p := range paths {
		if i, ok := unmerged[p]; ok {
			c := &conflicts[i]
			c.Kind, attached = cmp.Or(kind, c.Kind), true
			if !strings.Contains(c.Message, message) {
				c.Message = strings.TrimSpace(c.Message + "\n" + message)
			}
		}
	}
	if attached {
		return conflicts
	}
	return append(conflicts, Conflict{Path: paths[0], Kind: cmp.Or(kind, ConflictOther), Message: message})
}
