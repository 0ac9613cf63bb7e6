// Package load turns git trees, and folders on disk, into graphs. It parses each
// distinct blob once, and only if something needs it.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	aherr "ah/errors"
	"ah/internal/infra/crash"
	"ah/internal/infra/git"
	"ah/specgraph"
	"ah/specgraph/layout"
	"ah/specgraph/markdown"
)

// MaxFiles is the most files that the spec folders of one tree may hold.
const MaxFiles = 500_000

// A Store reads one repository's files, and shares them among all the graphs
// that it makes. It is safe for concurrent use.
type Store struct {
	ctx  context.Context // for the files that are loaded later, on demand
	repo *git.Repo
	opts Options
	// answers are what the detection of layouts has learnt of blobs.
	answers sync.Map

	mu      sync.Mutex
	caches  map[string]*layoutCache // by the layout's fingerprint
	missing []string                // the paths of the non-spec files whose blobs the repository lacks
	err     error
}

// Options are how a [Store] works, and never what it finds.
type Options struct {
	// NoCache keeps the store from reading or writing the cache on disk.
	NoCache bool
	// Progress, if set, is told how many of a batch of files have been read. It
	// is called concurrently.
	Progress func(done, total int)
	// Shared, if set, spares parsing the specs that another store has.
	Shared *Documents
}

// A layoutCache holds the files that one layout has read.
type layoutCache struct {
	earlier       func() stored               // what an earlier run left on disk
	files         map[fileKey]*specgraph.File // those that it lacks
	linted, saved *baseline                   // the last that this store made and wrote, if any
	fullyLinted   *baseline                   // the last that left out no link, if any

	specs, allFiles *snapshot // the last of each kind, if any
}

type fileKey struct {
	path, version string
	nonSpec       bool
}

// NewStore returns a store that works for as long as ctx and repo do.
func NewStore(ctx context.Context, repo *git.Repo, opts Options) *Store {
	return &Store{ctx: ctx, repo: repo, opts: opts, caches: map[string]*layoutCache{}}
}

// Err returns the first failure to load a file on demand. After one, whatever was
// computed from the store's graphs must be thrown away.
func (s *Store) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// Fail records a failure for [Store.Err].
func (s *Store) Fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = err
	}
}

func (s *Store) layoutCache(l *layout.Layout) *layoutCache {
	s.mu.Lock()
	defer s.mu.Unlock()
	cached := s.caches[l.Fingerprint()]
	if cached == nil {
		cached = &layoutCache{files: map[fileKey]*specgraph.File{}}
		cached.earlier = sync.OnceValue(func() stored {
			if s.opts.NoCache {
				return stored{}
			}
			return readCache(s.repo.CommonDir(), l.Fingerprint(), func(e git.File) *specgraph.Document { return s.read(l, e, false) })
		})
		s.caches[l.Fingerprint()] = cached
	}
	return cached
}

// files returns the file of each entry. It parses the specs whose keys are not
// known yet, and leaves the rest until they are needed.
func (s *Store) files(l *layout.Layout, entries []git.File) ([]*specgraph.File, error) {
	cached := s.layoutCache(l)
	files := make([]*specgraph.File, len(entries))
	var unread []int
	// Non-spec files are opened one or two at a time, or else all in turn.
	var nonSpecs []git.OID
	var opened atomic.Int32
	earlier := cached.earlier()
	s.mu.Lock()
	for i, e := range entries {
		key := keyOf(l, e)
		if files[i] = cmp.Or(earlier.file(key), cached.files[key]); files[i] != nil {
			continue
		}
		if key.nonSpec {
			if e.Mode.IsRegular() {
				nonSpecs = append(nonSpecs, e.ID)
			}
			files[i] = specgraph.GuestFile(e.Path, key.version, func() *specgraph.Document {
				if opened.Add(1) == fewNonSpecs {
					_ = s.repo.Prefetch(s.ctx, nonSpecs) // reading each one reports its own failure
				}
				return s.read(l, e, true)
			})
			files[i].Fixed = e.Mode == git.ModeSubmodule
		} else if doc := s.opts.Shared.get(l, key); doc != nil {
			files[i] = specgraph.NewFile(doc, key.version)
		} else {
			unread = append(unread, i)
			continue
		}
		cached.files[key] = files[i]
	}
	s.mu.Unlock()
	if err := s.parse(l, entries, unread, files); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(cached.files) == 0 {
		cached.files = make(map[fileKey]*specgraph.File, len(unread))
	}
	for _, i := range unread {
		cached.files[fileKey{path: files[i].Path, version: files[i].Version}] = files[i]
	}
	return files, nil
}

// fewNonSpecs is how many non-spec files a partial clone fetches singly before it fetches the rest at once.
const fewNonSpecs = 4

// keyOf says how an entry is read. A symlink or a submodule is a non-spec file without
// text, wherever it is.
func keyOf(l *layout.Layout, e git.File) fileKey {
	if !e.Mode.IsRegular() {
		return fileKey{e.Path, e.Mode.String() + " " + e.ID, true}
	}
	return fileKey{e.Path, e.ID, l.Class(e.Path) != layout.Spec}
}

func (s *Store) read(l *layout.Layout, e git.File, nonSpec bool) *specgraph.Document {
	if !e.Mode.IsRegular() {
		return blank(e.Path)
	}
	text, err := s.repo.ReadBlob(s.ctx, e.ID, markdown.MaxBytes)
	if nonSpec && errors.Is(err, git.ErrMissing) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.missing = append(s.missing, e.Path)
		return blank(e.Path)
	}
	doc, err := document(l, e.Path, nonSpec, text, err)
	if err != nil {
		s.Fail(err)
		return blank(e.Path)
	}
	return doc
}

// minBatch is the fewest blobs that are worth a git process of their own.
const minBatch = 48

// parse reads some of the entries into files, on every core.
func (s *Store) parse(l *layout.Layout, entries []git.File, which []int, files []*specgraph.File) error {
	var done atomic.Int64
	failures := make([]error, len(which))
	read := func(n int, text string, err error) {
		e := entries[which[n]]
		doc, err := document(l, e.Path, false, text, err)
		if failures[n] = err; err == nil {
			files[which[n]] = specgraph.NewFile(doc, e.ID)
			s.opts.Shared.put(l, fileKey{path: e.Path, version: e.ID}, doc)
		}
		if s.opts.Progress != nil {
			s.opts.Progress(int(done.Add(1)), len(which))
		}
	}
	group, ctx := errgroup.WithContext(s.ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	size := max(len(which)/runtime.GOMAXPROCS(0)+1, minBatch)
	for start := 0; start < len(which); start += size {
		ids := make([]git.OID, min(size, len(which)-start))
		for n := range ids {
			ids[n] = entries[which[start+n]].ID
		}
		group.Go(crash.Guard(func() error {
			return s.repo.ReadBlobs(ctx, ids, markdown.MaxBytes, func(n int, text string, err error) {
				// A core whose batch is done helps with the others.
				if !group.TryGo(crash.Guard(func() error { read(start+n, text, err); return nil })) {
					read(start+n, text, err)
				}
			})
		}))
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return cmp.Or(failures...)
}

// document returns the document of a file, given the outcome of reading it.
func document(l *layout.Layout, path string, nonSpec bool, text string, err error) (*specgraph.Document, error) {
	tooLarge, ok := errors.AsType[*git.TooLargeError](err)
	switch {
	case err == nil:
		return l.Read(path, text), nil
	case !ok:
		return nil, fmt.Errorf("read %s: %w", path, err)
	case nonSpec:
		return blank(path), nil
	}
	if doc := l.Read(path, ""); !specgraph.IsPage(path) && len(doc.Entries) == 0 && !l.ReadsLines(path) {
		return doc, nil // only its name counts, as that of a video beside the records does
	}
	doc := &specgraph.Document{Path: path, Problems: []specgraph.Problem{{
		Rule: specgraph.LimitExceeded, Severity: specgraph.Error,
		Message: fmt.Sprintf("the file has %d bytes, and the limit is %d MiB", tooLarge.Size, markdown.MaxBytes>>20),
		Cure:    "split it or, if it is not a spec, list it under exclude in .ah/config.yaml",
	}}}
	return doc.Seal(), nil
}

// blank returns the document of a file whose text is not read.
func blank(path string) *specgraph.Document { return (&specgraph.Document{Path: path}).Seal() }

func checkCount(n int) error {
	if n <= MaxFiles {
		return nil
	}
	return aherr.New(aherr.LimitExceeded, "the spec folders hold %d files, and the limit is %d", n, MaxFiles).
		Hint("${EDITOR:-vi} .ah/config.yaml", "narrow specs, or list what is not a spec under exclude")
}
