package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unsafe"

	aherr "ah/errors"
)

// An OID is an object's id in lower-case hex: 40 digits, or 64 with SHA-256.
type OID = string

// Short abbreviates an object id, as a report shows it.
func Short(id OID) string { return id[:min(len(id), 10)] }

// NoLimit is the maxBytes argument that allows a blob of any size.
const NoLimit = math.MaxInt64

// A TooLargeError is the cause of the [aherr.LimitExceeded] error for a blob
// that was not read because of its size.
type TooLargeError struct {
	ID          OID
	Size, Limit int64 // in bytes
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("blob %s has %d bytes, over the limit of %d", e.ID, e.Size, e.Limit)
}

func tooLarge(id OID, size, limit int64) error {
	return aherr.New(aherr.LimitExceeded, "%w", &TooLargeError{id, size, limit})
}

// ErrMissing is the cause of the error for an object that is not in the store.
var ErrMissing = errors.New("is missing from the repository")

func missing(id OID) error {
	return aherr.New(aherr.GitFailed, "object %s %w", id, ErrMissing).
		Hint("git fsck", "look for damage, then fetch what is missing")
}

type object struct {
	kind string // "blob", "tree", "commit" or "tag"
	data string
}

// An objectReader reads one object at a time.
type objectReader interface {
	// read fails with ErrMissing for an unknown id, and with a TooLargeError
	// for an object of more than maxBytes.
	read(ctx context.Context, id OID, maxBytes int64) (object, error)
}

// read returns an object from the fastest reader that has it.
func (r *Repo) read(ctx context.Context, id OID, maxBytes int64) (object, error) {
	if err := checkIDs(id); err != nil {
		return object{}, err
	}
	// To enforce a limit go-git opens the object twice, and is then no longer faster.
	if fast := r.inProcess(); fast != nil && maxBytes == NoLimit {
		if o, err := fast.read(ctx, id, maxBytes); err == nil {
			return o, nil
		}
	}
	return r.batch.read(ctx, id, maxBytes)
}

// as returns the object's data if it is of the given kind.
func (o object) as(kind string, id OID) (string, error) {
	if o.kind != kind {
		return "", aherr.New(aherr.GitFailed, "object %s is a %s, not a %s", id, o.kind, kind)
	}
	return o.data, nil
}

// ReadBlob returns a blob's bytes as stored, with no filter applied. One of
// more than maxBytes is not loaded, and gives a [TooLargeError].
func (r *Repo) ReadBlob(ctx context.Context, id OID, maxBytes int64) (string, error) {
	o, err := r.read(ctx, id, maxBytes)
	if err != nil {
		return "", err
	}
	return o.as("blob", id)
}

// ReadBlobs calls yield for each of ids in order, on the calling goroutine,
// with what [Repo.ReadBlob] would return. Git keeps reading ahead meanwhile, and
// yield may keep text and call other methods. Several calls at once on parts of
// a list use several cores. A partial clone fetches all that it lacks at once.
//
// It returns an error only if reading stopped altogether.
func (r *Repo) ReadBlobs(ctx context.Context, ids []OID, maxBytes int64, yield func(i int, text string, err error)) error {
	if err := checkIDs(ids...); err != nil {
		return err
	}
	if err := r.Prefetch(ctx, ids); err != nil {
		return err
	}
	// Below this, starting a process costs more than the round trips it saves.
	const worthAProcess = 32
	if len(ids) < worthAProcess {
		for i, id := range ids {
			text, err := r.ReadBlob(ctx, id, maxBytes)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			yield(i, text, err)
		}
		return nil
	}
	return r.stream(ctx, ids, maxBytes, func(i int, o object, err error) {
		text := ""
		if err == nil {
			text, err = o.as("blob", ids[i])
		}
		yield(i, text, err)
	})
}

// readString reads exactly size bytes, with one allocation.
func readString(from io.Reader, size int64) (string, error) {
	data := make([]byte, size)
	if _, err := io.ReadFull(from, data); err != nil {
		return "", err
	}
	return unsafe.String(unsafe.SliceData(data), len(data)), nil // nothing else refers to data
}

// IsID reports whether s is a full object id.
func IsID(s string) bool {
	return (len(s) == 40 || len(s) == 64) &&
		!strings.ContainsFunc(s, func(c rune) bool { return (c < '0' || c > '9') && (c < 'a' || c > 'f') })
}

// checkIDs keeps anything but full object ids out of git's arguments and input.
func checkIDs(ids ...OID) error {
	for _, id := range ids {
		if !IsID(id) {
			return aherr.New(aherr.UnknownRevision, "%q is not a full object id", id)
		}
	}
	return nil
}
