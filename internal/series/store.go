package series

import "io/fs"

// A Store is a tree of a [Search] whose files are git's blobs.
type Store interface {
	fs.FS
	// ContentID returns the id of the blob of a file that the tree listed, or ""
	// if it has none. It spares reading a file again in each tree that has it.
	ContentID(fs.DirEntry) string
	// Prefetch says that blobs are about to be read.
	Prefetch(ids []string) error
	// IsMissing reports whether a read failed because the repository lacks the blob.
	IsMissing(error) bool
}
