package numbers

import (
	"cmp"
	"errors"
	"slices"

	"ah/internal/infra/git"
	"ah/specgraph"
	"ah/specgraph/markdown"
)

// parse reads specs into a.files. One that the clone lacks is read by its name alone.
func (a *Allocator) parse(files []git.File) error {
	slices.SortFunc(files, func(x, y git.File) int { return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(x.ID, y.ID)) })
	return a.read(slices.Compact(files), markdown.MaxBytes, func(f git.File, text string) {
		a.files[f] = specgraph.NewFile(a.req.Layout.Read(f.Path, text), f.ID)
	})
}

// read yields the text of each file, or "" if it is too large or would have to be fetched.
// One that cannot be read is "" too, with a warning.
func (a *Allocator) read(files []git.File, maxBytes int64, yield func(git.File, string)) error {
	ids := make([]git.OID, len(files))
	for i, f := range files {
		ids[i] = f.ID
	}
	unfetched, err := a.repo.Unfetched(a.ctx, ids)
	if err != nil {
		return err
	}
	var present []git.File
	ids = ids[:0]
	for _, f := range files {
		if unfetched[f.ID] {
			yield(f, "")
		} else {
			present, ids = append(present, f), append(ids, f.ID)
		}
	}
	return a.repo.ReadBlobs(a.ctx, ids, maxBytes, func(i int, text string, err error) {
		if _, tooLarge := errors.AsType[*git.TooLargeError](err); err != nil && !tooLarge {
			a.warnUnread("in "+present[i].Path, err)
		}
		yield(present[i], text)
	})
}
