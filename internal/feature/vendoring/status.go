package vendoring

import (
	"context"
	"fmt"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/feature/vendoring/manifest"
	"ah/internal/infra/git"
)

// A State describes a copy at HEAD.
type State struct {
	manifest.Copy
	// Base is its pristine commit, or "" if none is left.
	Base git.OID `json:"base"`
	// Edited is set if HEAD's copy differs from the pristine one. Edits lists the
	// differences only if there is a Base.
	Edited bool   `json:"edited"`
	Edits  []Edit `json:"edits"`
	// Uncommitted are the paths in it that differ from HEAD.
	Uncommitted []string `json:"uncommitted"`
	// Upstream is set only if it was fetched.
	Upstream *Upstream `json:"upstream,omitempty"`
}

// An Edit is a file that was "added", "changed" or "removed" locally.
type Edit struct {
	Path   string `json:"path"`
	Action string `json:"action"`
}

// Upstream is where the tracked ref is now.
type Upstream struct {
	Commit git.OID `json:"commit"`
	// Moved says that this is not the pinned commit, and Changed that the copy's
	// files are not the pinned ones.
	Moved   bool `json:"moved"`
	Changed bool `json:"changed"`
}

// A Listing is the state of every copy.
type Listing struct {
	Copies []State `json:"copies"`
	// Failure says why an upstream could not be fetched. The others are still fetched.
	Failure *aherr.Error `json:"-"`
}

// Status lists the named copies, or all, by name and, if asked, fetches their
// upstreams. It changes nothing.
func Status(ctx context.Context, repo *git.Repo, names []string, askUpstream bool) (*Listing, error) {
	b, err := readHead(ctx, repo)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if _, err := b.find(name); err != nil {
			return nil, err
		}
	}
	status, err := repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	l := &Listing{Copies: []State{}}
	for _, c := range b.manifest.Copies {
		if len(names) > 0 && !slices.Contains(names, c.Name) {
			continue
		}
		s, err := b.state(ctx, c, uncommitted(status))
		if err != nil {
			return nil, err
		}
		if askUpstream {
			s.Upstream = l.ask(ctx, repo, c)
		}
		l.Copies = append(l.Copies, s)
	}
	slices.SortFunc(l.Copies, func(a, b State) int { return strings.Compare(a.Name, b.Name) })
	return l, ctx.Err()
}

func (l *Listing) ask(ctx context.Context, repo *git.Repo, c manifest.Copy) *Upstream {
	v, err := fetch(ctx, repo, c.URL, c)
	if err == nil {
		return &Upstream{Commit: v.Commit, Moved: v.Commit != c.Commit, Changed: v.Tree != c.Tree}
	}
	failure := aherr.From(fmt.Errorf("%s: %w", c.Name, err))
	if earlier := l.Failure; earlier != nil {
		failure.Message, failure.Remediation = earlier.Message+"; "+failure.Message, slices.Compact(append(earlier.Remediation, failure.Remediation...))
	}
	l.Failure = failure
	return nil
}

func (b *branch) state(ctx context.Context, c manifest.Copy, dirty []string) (State, error) {
	s := State{Copy: c, Edits: []Edit{}, Uncommitted: []string{}}
	for _, path := range dirty {
		if c.Holds(path) {
			s.Uncommitted = append(s.Uncommitted, path)
		}
	}
	now, err := b.copyIn(ctx, b.head.Commit, c)
	if err != nil {
		return s, err
	}
	s.Edited = now != c.Tree
	if s.Base, err = b.base(ctx, c); err != nil || s.Base == "" || !s.Edited {
		return s, err
	}
	diff, err := b.repo.Diff(ctx, s.Base, b.head.Commit)
	for _, d := range diff {
		switch {
		case !c.Holds(d.Path):
		case !d.Old.Exists():
			s.Edits = append(s.Edits, Edit{d.Path, "added"})
		case !d.New.Exists():
			s.Edits = append(s.Edits, Edit{d.Path, "removed"})
		default:
			s.Edits = append(s.Edits, Edit{d.Path, "changed"})
		}
	}
	return s, err
}
