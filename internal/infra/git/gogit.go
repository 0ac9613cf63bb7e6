package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	gogit "github.com/go-git/go-git/v5/plumbing"
)

// A goGitReader reads objects in process. It knows only the SHA-1 objects of
// the repository's own store, as they were when it first looked.
type goGitReader struct {
	mu      sync.Mutex // go-git's storage is not safe for concurrent use
	storage *filesystem.ObjectStorage
}

func newGoGitReader(commonDir string) *goGitReader {
	const cacheSize = 8 * cache.MiByte
	return &goGitReader{storage: filesystem.NewObjectStorage(dotgit.New(osfs.New(commonDir)), cache.NewObjectLRU(cacheSize))}
}

// chooseInProcess returns go-git where it is correct and faster, else nil. It is
// faster for loose objects, where it saves a round trip, and slower for packed
// ones, where it first loads each pack's whole index. BenchmarkRead compares them.
func (r *Repo) chooseInProcess() objectReader {
	if r.objectFormat != "sha1" || r.replaced || os.Getenv("GIT_REPLACE_REF_BASE") != "" ||
		r.objectDir != filepath.Join(r.commonDir, "objects") {
		return nil
	}
	if packs, _ := os.ReadDir(filepath.Join(r.objectDir, "pack")); len(packs) > 0 {
		return nil
	}
	return newGoGitReader(r.commonDir)
}

func (g *goGitReader) read(ctx context.Context, id OID, maxBytes int64) (object, error) {
	if err := ctx.Err(); err != nil {
		return object{}, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	hash := gogit.NewHash(id)
	if maxBytes != NoLimit {
		if size, err := g.storage.EncodedObjectSize(hash); err == nil && size > maxBytes {
			return object{}, tooLarge(id, size, maxBytes)
		}
	}
	encoded, err := g.storage.EncodedObject(gogit.AnyObject, hash)
	if errors.Is(err, gogit.ErrObjectNotFound) {
		return object{}, missing(id)
	} else if err != nil {
		return object{}, err
	}
	content, err := encoded.Reader()
	if err != nil {
		return object{}, err
	}
	data, err := readString(content, encoded.Size())
	return object{encoded.Type().String(), data}, errors.Join(err, content.Close())
}
