package load

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path"
	"strconv"
	"sync"

	"ah/internal/infra/disk"
	"ah/specgraph"
)

// The cache holds baselines, below the git directory. It is never needed for a
// right answer: a file that cannot be read, or is not whole, is ignored.
const (
	cacheDir = "ah/cache"
	// cacheSlots bounds the cache to so many baselines, of about 150 bytes a file.
	// Layouts that share a slot take turns.
	cacheSlots = 4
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
	return path.Join(cacheDir, fmt.Sprint("baseline-", slot)), fmt.Sprintf("ah cache 1 %x\n", sha256.Sum256([]byte(build()+"\x00"+fingerprint)))
}

func writeCache(gitDir, fingerprint string, b *baseline) {
	if build() == "" {
		return
	}
	name, header := cacheFile(fingerprint)
	data := []byte(header)
	put := func(texts ...string) {
		data = binary.AppendUvarint(data, uint64(len(texts)))
		for _, text := range texts {
			data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
		}
	}
	for _, f := range b.files {
		if f.suspect {
			put(f.path, f.version, "")
		} else {
			put(f.path, f.version)
		}
		put(f.keys.Provides...)
		put(f.keys.Cites...)
		data = binary.AppendUvarint(data, uint64(len(f.keys.Counts)))
		for _, c := range f.keys.Counts {
			put(c.Kind, strconv.Itoa(c.Count))
		}
	}
	data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
	_ = disk.WriteUnsynced(gitDir, name, data) // a read-only repository goes without
}

func readCache(gitDir, fingerprint string) *baseline {
	name, header := cacheFile(fingerprint)
	data, err := disk.ReadFile(gitDir, name)
	end := len(data) - crc32.Size
	if err != nil || end < len(header) || string(data[:len(header)]) != header ||
		binary.BigEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil
	}
	d := decoder{data: data[:end], text: string(data[:end]), at: len(header)}
	b := &baseline{}
	for d.at < end {
		head := d.texts()
		if len(head) < 2 {
			return nil
		}
		f := baselineFile{path: head[0], version: head[1], suspect: len(head) > 2}
		f.keys.Provides, f.keys.Cites, f.keys.Counts = d.texts(), d.texts(), d.counts()
		b.files = append(b.files, f)
	}
	if d.bad {
		return nil
	}
	return b
}

// A decoder reads lists of strings. They share the memory of one string and of
// a few slices.
type decoder struct {
	data []byte
	text string
	at   int
	free []string
	bad  bool
}

// count reads a number of things, each of which takes at least a byte.
func (d *decoder) count() int {
	n, size := binary.Uvarint(d.data[d.at:])
	if size <= 0 || n > uint64(len(d.data)-d.at-size) {
		d.at, d.bad = len(d.data), true
		return 0
	}
	d.at += size
	return int(n)
}

func (d *decoder) texts() []string {
	n := d.count()
	if n > len(d.free) {
		d.free = make([]string, max(n, 4096))
	}
	texts := d.free[:n:n]
	d.free = d.free[n:]
	for i := range texts {
		size := d.count()
		texts[i], d.at = d.text[d.at:d.at+size], d.at+size
	}
	return texts
}

func (d *decoder) counts() (counts []specgraph.Count) {
	for range d.count() {
		pair := d.texts()
		if len(pair) != 2 {
			d.bad = true
			return nil
		}
		n, err := strconv.Atoi(pair[1])
		d.bad = d.bad || err != nil
		counts = append(counts, specgraph.Count{Kind: pair[0], Count: n})
	}
	return counts
}
