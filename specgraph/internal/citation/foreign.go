package citation

import (
	"path"
	"slices"
	"strings"

	"ah/specgraph/internal/prose"
)

// Folders are the folders that hold entries, by their last element.
type Folders map[string][]string

// Add adds the path of a folder.
func (f Folders) Add(dir string) {
	if name := path.Base(dir); dir != "." && !slices.Contains(f[name], dir) {
		f[name] = append(f[name], dir)
	}
}

func (f Folders) hasName(name string) bool { return len(f[name]) > 0 }

// asForeign judges a candidate by the signs that it is another project's. None of
// them is proof, since a repository does not know its own name or address.
func (s *surroundings) asForeign(at spot) class {
	var isForeign bool
	if at.urlBefore() != "" {
		isForeign = at.slug == "" // any project may have that number
	} else {
		isForeign = at.followsRepository() || at.followsPublisher() || s.leadsElsewhere(s.text[max(0, int(at.Digits.Start)-reach):at.Digits.Start])
	}
	if isForeign {
		return doubtful
	}
	return sure
}

// followsRepository reports whether a candidate is written as in "owner/name#ADR-0003".
func (at spot) followsRepository() bool {
	lead, ok := strings.CutSuffix(at.before, "#")
	name := prose.Trailing(lead, isPathByte)
	isEntry := at.InFile && (strings.ContainsAny(name, "0123456789") || !strings.Contains(name, "/"))
	isPage := IsProse(name) || path.Ext(name) == ".html" || strings.HasSuffix(name, "/")
	return ok && name != "" && !isEntry && !isPage
}

// followsPublisher reports whether a candidate follows the name of whoever else issues
// such numbers, as in "IETF RFC 4".
func (at spot) followsPublisher() bool {
	lead := strings.TrimRight(at.before, " \u00a0\r\n*_[")
	if at.Form != Prefixed || lead == at.before || strings.Count(at.before[len(lead):], "\n") > 1 {
		return false
	}
	word := prose.Trailing(strings.TrimSuffix(strings.TrimSuffix(lead, "'s"), "’s"), prose.IsAlnum)
	if prose.IsOneOf(word, "ietf", "irtf", "iab", "iana", "internet", "ieee", "iso", "w3c", "upstream") {
		return true
	}
	// Any other acronym counts only where the number is written as such bodies write theirs.
	isAcronym := len(word) > 2 && word == strings.ToUpper(word) && prose.Skip(word, 0, prose.IsLetter) == len(word) &&
		!prose.IsOneOf(word, "see", "per", "and", "the", "for", "not", "new", "note", "todo", "fixme", "xxx", "hack")
	return isAcronym && at.before[len(lead):] == " " && strings.HasSuffix(at.prefix, " ") && at.digits[0] != '0' && !at.InFile
}

// leadsElsewhere reports whether the path at the end of a text goes through folders
// that this repository's entries are not in, as "../other/doc/adr/" does.
func (s *surroundings) leadsElsewhere(text string) bool {
	written := prose.Trailing(text, isPathByte)
	mark := prose.At(text, len(text)-len(written)-1)
	written, _ = path.Split(written)
	names := strings.FieldsFunc(written, func(r rune) bool { return r == '/' })
	switch {
	case len(names) == 0 || written[0] == '/':
	case mark == '$' || mark == '@':
		names = names[1:] // a variable for the root
	case mark == '\\':
		names[0] = names[0][1:] // an escape such as \n
	}
	names = slices.DeleteFunc(names, func(name string) bool { return strings.Trim(name, ".") == "" })
	leavesTree := strings.HasPrefix(path.Join(path.Dir(s.path), written), "../")
	isElsewhere := len(names) > 0 && (leavesTree || isHostName(names[0]))
	for i, name := range names {
		lead := "/" + strings.Join(names[:i+1], "/")
		for _, dir := range s.folders[name] {
			if strings.HasSuffix("/"+dir, lead) {
				return false
			}
			isElsewhere = true
		}
	}
	return isElsewhere
}

func isHostName(name string) bool {
	return prose.IsOneOf(path.Ext(name), ".com", ".org", ".net", ".io", ".dev", ".edu", ".gov")
}

func isPathByte(c byte) bool { return isNameByte(c) || c == '/' }
