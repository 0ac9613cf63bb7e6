package adr

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"ah/specgraph/internal/entries"

	"ah/internal/series"
	"ah/specgraph"
	"ah/specgraph/internal/prose"
	"ah/specgraph/markdown"
)

// A Reach says which files of a folder are records.
type Reach uint8

// The reaches, narrowest first.
const (
	None     Reach = iota
	Prefixed       // those named like "ADR-027-ferry.md"
	Numbered       // all numbered files
	Deep           // those in its subfolders too, where numbers start again
)

// Folders are the record folders of a tree.
type Folders map[string]Reach

// reach returns the reach that applies to the files directly in dir, and whether
// dir lies in a folder that only shares a record's number.
func (f Folders) reach(dir string) (reach Reach, assets bool) {
	for at := dir; len(f) > 0; at = path.Dir(at) {
		if f[at] == Deep {
			for below := dir; below != at && !assets; below = path.Dir(below) {
				assets = isNamedAsRecord(path.Base(below))
			}
			return Deep, assets
		}
		if at == "." || at == "/" {
			break
		}
	}
	return f[dir], false
}

// isNamedAsRecord is false for a folder that groups records, such as "phase-1",
// "2024" or "2024-q1".
func isNamedAsRecord(folder string) bool {
	n, ok := prose.ParseName(folder)
	if !ok || n.Prefix != "" {
		return ok && prose.IsRecordPrefix(n.Prefix)
	}
	isYear := len(n.Digits) == 4 && n.Digits[:2] == "20"
	return len(n.Digits) > 2 && !isYear && (n.Rest != "" || n.Digits[0] == '0')
}

// isTopic reports whether only its files show that a folder holds records. One that
// is numbered as a record is holds the parts of that record.
func (f Folders) isTopic(dir string) bool {
	if f[dir] == None {
		return false
	}
	reach, _ := f.reach(dir)
	return dir != "." && (reach == Prefixed || reach == Numbered) && !isNamedAsRecord(path.Base(dir))
}

// Covers reports whether the files directly in dir are in a record folder.
func (f Folders) Covers(dir string) bool {
	reach, _ := f.reach(dir)
	return reach != None
}

// Holds reports whether a file is Markdown in a record folder: a record, an
// index or a note.
func (f Folders) Holds(file string) bool {
	return len(f) > 0 && specgraph.IsPage(file) && f.Covers(path.Dir(file))
}

// IsRecord reports whether a path is that of a record.
func (f Folders) IsRecord(file string) bool {
	n, ok := parseName(file)
	if !ok {
		return false
	}
	reach, assets := f.reach(path.Dir(file))
	return reach != None && !assets && (reach != Prefixed || n.Prefix != "") && !entries.IsTranslation(n.Name) && !IsTemplate(file)
}

// ByName returns the reach that a folder's name alone gives it.
func ByName(dir string) Reach {
	w := prose.Words(path.Base(dir))
	has := func(these ...string) bool {
		return slices.ContainsFunc(w, func(word string) bool { return slices.Contains(these, word) })
	}
	switch {
	case has("tools", "tool", "cli", "plugin", "viewer"):
		return None
	case has("adr", "adrs", "madr", "decisionrecords", "architecturedecisions"),
		has("decision", "decisions") && (len(w) == 1 && !prose.IsDigit(path.Base(dir)[0]) ||
			has("record", "records", "log", "architecture", "architectural", "design", "technical", "tech")):
		return Deep
	}
	return None
}

// ByFile returns the folder that a file's path alone shows to hold records.
func ByFile(file string) (string, Reach) {
	for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if ByName(dir) == Deep {
			return dir, Deep
		}
	}
	if n, ok := parseName(file); ok && slices.Contains(prose.Words(n.Prefix), "adr") {
		return path.Dir(file), Prefixed
	}
	return "", None
}

// samples is how many numbered files are opened to judge a folder by its content.
const samples = 3

// Probe returns the reach of a folder, given its entries. One that is not named
// for records must have files that are named or written as records, which
// migrations, posts and chapters are not.
func Probe(tree fs.FS, dir string, listed []fs.DirEntry) (Reach, error) {
	if ByName(dir) == Deep {
		return probeNamed(tree, dir, listed)
	}
	reach, opened, records := None, 0, 0
	for _, e := range listed {
		if !e.Type().IsRegular() || !specgraph.IsPage(e.Name()) {
			continue
		}
		switch n, ok := parseName(e.Name()); {
		case !ok || !entries.HoldsNumber(n.Name):
		case slices.Contains(prose.Words(n.Prefix), "adr"):
			reach = Prefixed
		case len(n.Digits) > 2 && opened < samples:
			file := path.Join(dir, e.Name())
			isRecord, err := series.Remember(tree, "is written as a record", file, e, func() (bool, error) {
				text, err := fs.ReadFile(tree, file)
				return isWrittenAsRecord(markdown.Parse(string(text))), err
			})
			if err != nil {
				return None, err
			}
			if opened++; isRecord {
				records++
			}
		}
	}
	if 2*records > opened {
		reach = Numbered
	}
	return reach, nil
}

// probeNamed looks for one numbered file, since source code has folders named
// "decisions" too.
func probeNamed(tree fs.FS, dir string, listed []fs.DirEntry) (Reach, error) {
	for _, e := range listed {
		if _, ok := parseName(e.Name()); ok && e.Type().IsRegular() {
			return Deep, nil
		}
	}
	for _, e := range listed {
		if !e.IsDir() {
			continue
		}
		sub := path.Join(dir, e.Name())
		inner, err := fs.ReadDir(tree, sub)
		if err != nil {
			return None, err
		}
		if reach, err := probeNamed(tree, sub, inner); reach != None || err != nil {
			return reach, err
		}
	}
	return None, nil
}

func isWrittenAsRecord(md *markdown.Doc) bool {
	has := func(title string) bool {
		return slices.ContainsFunc(md.Headings, func(h markdown.Heading) bool {
			return prose.IsOneOf(strings.Trim(h.Title.In(md.Text), markup+"0123456789."), title)
		})
	}
	return has("decision outcome") || has("decision") && len(statuses(md)) > 0 // MADR's status is optional
}
