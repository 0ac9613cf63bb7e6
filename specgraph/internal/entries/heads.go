package entries

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"ah/specgraph/internal/citation"
	"ah/specgraph/internal/prose"
)

// heads name the file that stands for an entry that is a folder. That is its README,
// its index or the document named after it, so heads has only the folders with none
// or several of those. Neither its keys nor its values depend on the folder's number,
// which a merge may change, unless the name has nothing else.
type heads map[string]string

func headKey(folder string, n prose.Name) string {
	if n.Rest == "" {
		return folder
	}
	return path.Join(path.Dir(folder), n.Prefix+n.Rest)
}

// ownName stands for the folder's name in the name of a file in it.
const ownName = "*"

func headName(folder, file string) string {
	if Stem(file) == path.Base(folder) {
		return ownName + path.Ext(file)
	}
	return file
}

// headRank orders the files of a folder, with the likeliest head first.
func headRank(name string) int {
	usual := slices.IndexFunc([]string{"readme", "index", "_index", ownName}, func(stem string) bool { return strings.EqualFold(stem, Stem(name)) })
	switch {
	case !citation.IsProse(name):
		return unusual + 1
	case usual < 0:
		return unusual
	}
	return usual
}

// Head returns the name of the file, among a folder's, that is named as its head
// usually is, or "". [IsHead] knows that name also after a renumbering.
func Head(folder string, files []string) (head string) {
	for _, file := range files {
		if name := headName(folder, file); headRank(name) < min(unusual, headRank(head)) {
			head = name
		}
	}
	return head
}

// IsHead reports whether a file is the head that [Head] named.
func IsHead(file, head string) bool { return headName(path.Dir(file), path.Base(file)) == head }

// unusual is the rank of a document whose name is not that of a head.
const unusual = 4

// isHead reports whether a file stands for its folder, which has the name n.
func (h heads) isHead(file string, n prose.Name) bool {
	name := headName(path.Dir(file), path.Base(file))
	if head, ok := h[headKey(path.Dir(file), n)]; ok {
		return name == head
	}
	return headRank(name) < unusual
}

// find adds the heads of a series' folders. Of several files, it picks one that most trees have.
func (h *heads) find(s *compiled, trees []fs.FS) error {
	seen := FileCounts{}
	for _, p := range s.paths {
		if !p.IsFolder {
			continue
		}
		err := seen.Add(trees, path.Join(p.Dir, p.Before+"[0-9]*"), func(file string) (key, name string, ok bool) {
			n, ok := s.match(path.Dir(file), true)
			return headKey(path.Dir(file), n), headName(path.Dir(file), path.Base(file)), ok
		})
		if err != nil {
			return err
		}
	}
	for key, counts := range seen {
		names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
			return cmp.Or(cmp.Compare(max(headRank(a), unusual-1), max(headRank(b), unusual-1)), counts[b]-counts[a], headRank(a)-headRank(b), cmp.Compare(a, b))
		})
		if hasOneUsual := headRank(names[0]) < unusual && (len(names) == 1 || headRank(names[1]) >= unusual); !hasOneUsual {
			if *h == nil {
				*h = heads{}
			}
			(*h)[key] = names[0]
		}
	}
	return nil
}
