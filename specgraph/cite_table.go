package specgraph

import "hash/maphash"

// A citeTable finds the files that cite a key. Most runs ask for a few keys only, so it
// is a chained hash table, which is several times quicker to build than a map of slices.
type citeTable struct {
	files   []*File
	buckets []int32 // the first of each chain in cites
	cites   []cite  // counted from 1, so that 0 ends a chain
}

// A cite is one of the [Keys.Cites] of one file.
type cite struct{ file, key, next int32 }

var citeSeed = maphash.MakeSeed()

func newCiteTable(files []*File) citeTable {
	size := 1
	for _, f := range files {
		size += len(f.keys.Cites)
	}
	t := citeTable{files: files, buckets: make([]int32, size), cites: make([]cite, 1, size)}
	for i, f := range files {
		for k, key := range f.keys.Cites {
			first := t.bucket(key)
			t.cites = append(t.cites, cite{int32(i), int32(k), *first})
			*first = int32(len(t.cites) - 1)
		}
	}
	return t
}

func (t citeTable) bucket(key string) *int32 {
	return &t.buckets[maphash.String(citeSeed, key)%uint64(len(t.buckets))]
}

// appendCiters appends the files that cite key.
func (t citeTable) appendCiters(found []*File, key string) []*File {
	for i := *t.bucket(key); i != 0; i = t.cites[i].next {
		if f := t.files[t.cites[i].file]; f.keys.Cites[t.cites[i].key] == key {
			found = append(found, f)
		}
	}
	return found
}
