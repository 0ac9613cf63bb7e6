package git

import (
	"bytes"
	"compress/zlib"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"ah/internal/infra/disk"
)

// makeScratch creates the scratch store. It must exist before any reader
// starts, since git drops an alternate that is missing.
func (r *Repo) makeScratch() error {
	temp, err := filepath.Abs(os.TempDir())
	if err == nil {
		r.scratch, err = os.MkdirTemp(temp, "ah-git-")
	}
	if err != nil {
		return fileError(err)
	}
	if err := os.Mkdir(r.scratchObjects(), 0o700); err != nil {
		return fileError(errors.Join(err, os.Remove(r.scratch)))
	}
	return nil
}

func (r *Repo) scratchObjects() string { return filepath.Join(r.scratch, "objects") }

// tempDir returns a new folder that Close removes.
func (r *Repo) tempDir() (string, error) {
	dir, err := os.MkdirTemp(r.scratch, "tmp-")
	return dir, fileError(err)
}

// tempFile returns the path of a file that does not exist yet, and that Close removes.
func (r *Repo) tempFile(name string) (string, error) {
	dir, err := r.tempDir()
	return filepath.Join(dir, name), err
}

func objectHeader(kind, data string) string { return fmt.Sprintf("%s %d\x00", kind, len(data)) }

// hash returns the id that an object has in this repository.
func (r *Repo) hash(kind, data string) OID {
	h := sha1.New()
	if r.objectFormat == "sha256" {
		h = sha256.New()
	}
	_, _ = io.WriteString(h, objectHeader(kind, data)) // a hash never fails
	_, _ = io.WriteString(h, data)
	return hex.EncodeToString(h.Sum(nil))
}

// BlobID returns the id that a blob of text has, and stores nothing.
func (r *Repo) BlobID(text string) OID { return r.hash("blob", text) }

// EmptyTree returns the id of the tree with no entries.
func (r *Repo) EmptyTree() OID { return r.hash("tree", "") }

// nullID returns the id that stands for no object.
func (r *Repo) nullID() OID { return strings.Repeat("0", len(r.EmptyTree())) }

// deflaters reuses compressors, whose tables are costly to allocate for each small object.
var deflaters = sync.Pool{New: func() any {
	z, _ := zlib.NewWriterLevel(nil, zlib.NoCompression) // the level is valid
	return z
}}

// store writes a loose object to the scratch store, which costs no process.
// Git hashes it again if it is ever copied to the real store.
func (r *Repo) store(kind, data string) (OID, error) {
	id := r.hash(kind, data)
	name := id[:2] + "/" + id[2:]
	if exists(filepath.Join(r.scratchObjects(), name)) {
		return id, nil
	}
	var loose bytes.Buffer
	z := deflaters.Get().(*zlib.Writer)
	defer deflaters.Put(z)
	z.Reset(&loose)
	if _, err := io.WriteString(z, objectHeader(kind, data)+data); err != nil {
		return "", err
	}
	if err := z.Close(); err != nil {
		return "", err
	}
	return id, disk.WriteUnsynced(r.scratchObjects(), name, loose.Bytes())
}

// storeCommit writes a commit that is only used as input to a merge. Its id
// depends only on the arguments, and it needs no user identity.
func (r *Repo) storeCommit(tree OID, message string, parents ...OID) (OID, error) {
	const nobody = "ah <ah@invalid> 1 +0000"
	var text strings.Builder
	fmt.Fprintf(&text, "tree %s\n", tree)
	for _, parent := range parents {
		fmt.Fprintf(&text, "parent %s\n", parent)
	}
	fmt.Fprintf(&text, "author %s\ncommitter %s\n\n%s\n", nobody, nobody, message)
	return r.store("commit", text.String())
}

// exists reports whether anything is at path, a dangling symlink included.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Clean stores, as a scratch blob, what `git add` would for a file at path with
// this text: after its filters and its conversion of line ends.
func (r *Repo) Clean(ctx context.Context, path, text string) (OID, error) {
	return r.scratchGit("hash-object", "-w", "--stdin", "--path="+path).input(text).line(ctx)
}
