package specs

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"ah/internal/format"
	"ah/internal/format/registry"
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
	switch namer, ok := found[0].Node().Type.Namer.(format.FileNamer); {
	case ok && dir == "" && stem(to) != to:
		return id, namer.IDOf(stem(path.Base(to)))
	case strings.Contains(to, "/"):
		return id, stem(to)
	}
	return id, dir + stem(to)
}

func stem(name string) string { return strings.TrimSuffix(name, ".md") }

// citedNumber reads "7" or "0007", with or without a format's prefix.
func citedNumber(name string) (int, bool) {
	for _, prefix := range registry.Collect(func(f format.Format) []string { return []string{f.Prefix} }) {
		if n, err := strconv.ParseUint(strings.TrimLeft(strings.TrimPrefix(strings.ToUpper(name), prefix), "- "), 10, 31); err == nil {
			return int(n), true
		}
	}
	return 0, false
}
