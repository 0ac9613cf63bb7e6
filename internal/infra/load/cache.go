package load

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path"
	"sync"
	"unsafe"

	"ah/internal/infra/disk"
	"ah/internal/infra/git"
	"ah/specgraph"
)

// The cache holds baselines, below the git directory. It is never needed for a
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

func writeCache(gitDir, fingerprint string, b *baseline) {
	if build() == "" {
		return
	}
	name, header := cacheFile(fingerprint)
	data := append(make([]byte, 0, len(header)+usualBytes*len(b.files)), header...)
	putNumber := func(n int) { data = binary.AppendUvarint(data, uint64(n)) }
	putText := func(text string) {
		putNumber(len(text))
		data = append(data, text...)
	}
	putTexts := func(texts []string) {
		putNumber(len(texts))
		for _, text := range texts {
			putText(text)
		}
	}
	putTexts(b.suspects)
	putNumber(len(b.files))
	for _, f := range b.files {
		keys := f.Keys()
		putText(f.Path)
		putText(versionOf(f))
		putTexts(keys.Provides)
		putTexts(keys.Cites)
		putNumber(len(keys.Counts))
		for _, c := range keys.Counts {
			putText(c.Kind)
			putNumber(c.Count)
		}
	}
	data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
	_ = disk.WriteUnsynced(gitDir, name, data) // a read-only repository goes without
}

// readCache returns nil if there is no baseline. Its files are opened with read.
func readCache(gitDir, fingerprint string, read func(git.File) *specgraph.Document) *baseline {
	name, header := cacheFile(fingerprint)
	data, err := disk.ReadFile(gitDir, name)
	end := len(data) - crc32.Size
	if err != nil || end < len(header) || string(data[:len(header)]) != header ||
		binary.BigEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil
	}
	d := decoder{data: data[len(header):end]}
	b := &baseline{suspects: d.texts()}
	b.files = make([]*specgraph.File, d.count())
	for i := range b.files {
		path, version := d.text(), d.text()
		keys := specgraph.Keys{Provides: d.texts(), Cites: d.texts(), Counts: d.counts()}
		b.files[i] = specgraph.LazyFile(path, version, keys, func() *specgraph.Document {
			return read(git.File{Path: path, Entry: git.Entry{Mode: git.ModeFile, ID: version}})
		})
	}
	if d.bad || len(d.data) > 0 {
		return nil
	}
	return b
}

// A decoder reads numbers, strings and lists. The strings share the memory of data,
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
