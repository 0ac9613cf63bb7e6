package load

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path"
	"slices"
	"sync"

	"ah/internal/infra/disk"
	"ah/internal/infra/git"
	"ah/specgraph"
)

// The cache holds baselines and snapshots, below the git directory. It is never needed for a
// right answer: a file that cannot be read, or is not whole, is ignored.
const (
	cacheDir = "ah/cache"
	// cacheSlots bounds the cache to so many baselines. Layouts that share a slot take turns.
	cacheSlots = 4
	// usualBytes is about the room that one file takes in a baseline.
	usualBytes = 200
)

// build identifies this very program, and so its readers and its rules.
var build = sync.OnceValue(func() string {
	name, err := os.Executable()
	if err != nil {
		return ""
	}
	info, err := os.Stat(name)
	if err != nil {
		return ""
	}
	return fmt.Sprint(name, info.Size(), info.ModTime().UnixNano())
})

// cacheFile returns where the baseline of a layout is kept, and what it opens with.
func cacheFile(fingerprint string) (name, header string) {
	slot := sha256.Sum256([]byte(fingerprint))[0] % cacheSlots
	return path.Join(cacheDir, fmt.Sprint("baseline-", slot)), fmt.Sprintf("ah cache 2 %x\n", sha256.Sum256([]byte(build()+"\x00"+fingerprint)))
}

// stored is what the cache holds of one layout. Either part may be nil.
type stored struct {
	specs    *snapshot
	baseline *baseline // on disk, only as far as it differs from specs
}

// file returns the stored file that has a key, or nil.
func (c stored) file(key fileKey) *specgraph.File {
	in := func(g *specgraph.Graph) *specgraph.File {
		if f := g.File(key.path); f != nil && !key.nonSpec && f.Version == key.version {
			return f
		}
		return nil
	}
	switch {
	case c.baseline == nil:
		return nil
	case c.specs == nil:
		return in(c.baseline.graph)
	}
	return cmp.Or(in(c.specs.graph), in(c.baseline.graph))
}

// isStorable reports whether a snapshot, which may be nil, came upon regular files only.
func (s *snapshot) isStorable() bool {
	return s != nil && len(s.warnings) == 0 && !slices.ContainsFunc(s.graph.Files(), func(f *specgraph.File) bool { return f.Guest })
}

func writeCache(gitDir, fingerprint string, c stored) {
	if build() == "" {
		return
	}
	linted := c.baseline.graph
	if !c.specs.isStorable() {
		c.specs = &snapshot{graph: linted}
	}
	var differing []string
	changes(c.specs.graph, linted, func(path string, _ specgraph.Keys) { differing = append(differing, path) })
	differing = slices.Compact(differing)
	var put []*specgraph.File
	for _, path := range differing {
		if f := linted.File(path); f != nil {
			put = append(put, f)
		}
	}

	name, header := cacheFile(fingerprint)
	e := encoder{append(make([]byte, 0, len(header)+usualBytes*len(linted.Files())), header...)}
	e.text(c.specs.tree)
	e.files(c.specs.graph.Files())
	e.files(put)
	e.texts(differing)
	e.texts(c.baseline.suspects)
	data := binary.BigEndian.AppendUint32(e.data, crc32.ChecksumIEEE(e.data))
	_ = disk.WriteUnsynced(gitDir, name, data) // a read-only repository goes without
}

// readCache returns what was stored, if anything. Its files are opened with read.
func readCache(gitDir, fingerprint string, read func(git.File) *specgraph.Document) (c stored) {
	name, header := cacheFile(fingerprint)
	data, err := disk.ReadFile(gitDir, name)
	end := len(data) - crc32.Size
	if err != nil || end < len(header) || string(data[:len(header)]) != header ||
		binary.BigEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return c
	}
	d := decoder{data: data[len(header):end]}
	tree, files, put, differing, suspects := d.text(), d.files(read), d.files(read), d.texts(), d.texts()
	if d.bad || len(d.data) > 0 {
		return c
	}
	g := specgraph.New(files)
	if tree != "" {
		c.specs = &snapshot{tree: tree, graph: g, isStored: true}
	}
	c.baseline = &baseline{graph: g.With(put, differing), suspects: suspects}
	return c
}
