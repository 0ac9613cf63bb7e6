package load

import (
	"encoding/binary"
	"math"
	"unsafe"

	"ah/internal/infra/git"
	"ah/specgraph"
)

// An encoder writes numbers, strings and lists. A string or a list starts with its length.
type encoder struct{ data []byte }

func (e *encoder) number(n int) { e.data = binary.AppendUvarint(e.data, uint64(n)) }

func (e *encoder) text(text string) {
	e.number(len(text))
	e.data = append(e.data, text...)
}

func (e *encoder) texts(texts []string) {
	e.number(len(texts))
	for _, text := range texts {
		e.text(text)
	}
}

func (e *encoder) files(files []*specgraph.File) {
	e.number(len(files))
	for _, f := range files {
		keys := f.Keys()
		e.text(f.Path)
		e.text(versionOf(f))
		e.texts(keys.Provides)
		e.texts(keys.Cites)
		e.number(len(keys.Counts))
		for _, c := range keys.Counts {
			e.text(c.Kind)
			e.number(c.Count)
		}
	}
}

// A decoder reads what an encoder wrote. The strings share the memory of data,
// which must never change, and their lists that of a few slices.
type decoder struct {
	data []byte // what is left
	free []string
	bad  bool
}

func (d *decoder) number() int {
	n, size := binary.Uvarint(d.data)
	if size <= 0 || n > math.MaxInt32 {
		d.data, d.bad = nil, true
		return 0
	}
	d.data = d.data[size:]
	return int(n)
}

// count reads a number of things, each of which takes at least a byte.
func (d *decoder) count() int {
	n := d.number()
	if n > len(d.data) {
		d.data, d.bad = nil, true
		return 0
	}
	return n
}

func (d *decoder) text() string {
	size := d.count()
	text := unsafe.String(unsafe.SliceData(d.data), size)
	d.data = d.data[size:]
	return text
}

func (d *decoder) texts() []string {
	n := d.count()
	if n > len(d.free) {
		d.free = make([]string, max(n, 4096))
	}
	texts := d.free[:n:n]
	d.free = d.free[n:]
	for i := range texts {
		texts[i] = d.text()
	}
	return texts
}

func (d *decoder) counts() (counts []specgraph.Count) {
	for range d.count() {
		counts = append(counts, specgraph.Count{Kind: d.text(), Count: d.number()})
	}
	return counts
}

// files returns files that are opened with read.
func (d *decoder) files(read func(git.File) *specgraph.Document) []*specgraph.File {
	files := make([]*specgraph.File, d.count())
	for i := range files {
		path, version := d.text(), d.text()
		keys := specgraph.Keys{Provides: d.texts(), Cites: d.texts(), Counts: d.counts()}
		files[i] = specgraph.LazyFile(path, version, keys, func() *specgraph.Document {
			return read(git.File{Path: path, Entry: git.Entry{Mode: git.ModeFile, ID: version}})
		})
	}
	return files
}
