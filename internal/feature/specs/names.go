package specs

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"ah/specgraph"
)

// asIDs returns the ids of a rename whose two names may instead be files' paths,
// the last parts of ids, or the numbers of records. Names that fit no spec, or
// several, are returned as they are.
func asIDs(g *specgraph.Graph, from, to string) (fromID, toID string) {
	if len(g.Lookup(from)) > 0 && g.File(from) == nil {
		return from, to
	}
	var found []specgraph.Ref
	number, numbered := citedNumber(from)
	for _, f := range g.Files() {
		if f.Guest || f.Root().Node().Type.Namer == nil {
			continue
		}
		root := f.Root()
		if f.Path == from || strings.HasSuffix(root.ID(), "/"+stem(from)) || numbered && root.Entry() != nil && root.Entry().Number == number {
			found = append(found, root)
		}
	}
	if len(found) != 1 {
		return from, to
	}
	id := found[0].ID()
	dir, name := path.Split(id)
	if number, ok := citedNumber(to); ok && found[0].Entry() != nil {
		digits := regexp.MustCompile(`\d+`).FindString(name)
		return id, dir + strings.Replace(name, digits, fmt.Sprintf("%0*d", len(digits), number), 1)
	}
	switch {
	case dir == "" && stem(to) != to: // the id is no path, and the file is named after it
		return id, strings.ReplaceAll(stem(path.Base(to)), "-", ".")
	case strings.Contains(to, "/"):
		return id, stem(to)
	}
	return id, dir + stem(to)
}

func stem(name string) string { return strings.TrimSuffix(name, ".md") }

// citedNumber reads "7", "0007" or "ADR-0007".
func citedNumber(name string) (int, bool) {
	n, err := strconv.ParseUint(strings.TrimLeft(strings.TrimPrefix(strings.ToUpper(name), "ADR"), "- "), 10, 31)
	return int(n), err == nil
}
