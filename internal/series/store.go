package series

import (
	"io/fs"
	"sync"
)

// A Store is a tree of a [Search] whose files are git's blobs.
type Store interface {
	fs.FS
	// ContentID returns git's id for a file or folder that the tree listed, or ""
	// if it has none. It spares reading that again in each tree that has it.
	ContentID(fs.DirEntry) string
	// ReadText is [fs.ReadFile] without a copy.
	ReadText(file string) (string, error)
	// Prefetch says that blobs are about to be read.
	Prefetch(ids []string) error
	// IsMissing reports whether a read failed because the repository lacks the blob.
	IsMissing(error) bool
	// Answers returns where [Remember] keeps what searches have learnt of blobs, or nil.
	Answers() *sync.Map
}

// Remember returns the answer to a question about a file that a tree listed. The answer
// must depend only on the file's path and content, and must not be changed: a search
// through many commits asks once for each version of the file.
func Remember[T any](tree fs.FS, question, file string, e fs.DirEntry, ask func() (T, error)) (T, error) {
	store, ok := tree.(Store)
	if !ok || store.Answers() == nil || e == nil || store.ContentID(e) == "" {
		return ask()
	}
	key := [3]string{question, file, store.ContentID(e)}
	if known, ok := store.Answers().Load(key); ok {
		return known.(T), nil
	}
	answer, err := ask()
	if err == nil {
		store.Answers().Store(key, answer)
	}
	return answer, err
}
