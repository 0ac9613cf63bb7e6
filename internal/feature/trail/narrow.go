package trail

import (
	"slices"
	"strings"

	"ah/internal/infra/git"
)

// narrow keeps the entries about an id or its rows, under any name that it has
// had. A trailer that names no id is kept if the rest of its commit is. Damaged
// entries are always kept, because they could be about any id.
func narrow(entries []Entry, id string) []Entry {
	names := namesOf(id, entries)
	about := func(e Entry) bool {
		mentioned := slices.Concat(e.IDs, e.related, strings.FieldsFunc(e.Detail, func(r rune) bool { return strings.ContainsRune(" \t,;()", r) }))
		return slices.ContainsFunc(names, func(name string) bool {
			renamed := e.Kind == Rename && (within(name, e.From) || within(name, e.To))
			return renamed || slices.ContainsFunc(mentioned, func(other string) bool { return within(other, name) })
		})
	}
	commits := map[git.OID]bool{}
	for _, e := range entries {
		commits[e.Commit] = commits[e.Commit] || about(e)
	}
	return slices.DeleteFunc(entries, func(e Entry) bool {
		keptWithCommit := len(e.IDs) == 0 && commits[e.Commit]
		return e.Kind != Damaged && !about(e) && !keptWithCommit
	})
}

// namesOf follows an id through the renames, forwards and backwards. It does not
// follow renumberings, because the old number belongs to another entry.
func namesOf(id string, entries []Entry) []string {
	names := []string{id}
	follow := func(name, from, to string) string {
		if !within(name, from) {
			return name
		}
		if name = to + name[len(from):]; !slices.Contains(names, name) {
			names = append(names, name)
		}
		return name
	}
	renames := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Kind != Rename && e.Kind != Replay })
	earlier, later := id, id
	for i := range renames {
		newest, oldest := renames[i], renames[len(renames)-1-i]
		earlier, later = follow(earlier, newest.To, newest.From), follow(later, oldest.From, oldest.To)
	}
	return names
}

// within reports whether id is outer, or a part of it.
func within(id, outer string) bool {
	rest, ok := strings.CutPrefix(id, outer)
	return ok && (rest == "" || strings.ContainsAny(rest[:1], "./#:"))
}
