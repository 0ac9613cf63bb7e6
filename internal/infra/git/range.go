package git

import (
	"cmp"
	"context"
	"strings"
)

// ResolveRange returns the commits that REV, A..B or A...B selects, as `git log`
// reads them. An empty range means the default branch, both local and upstream, or
// HEAD if there is no default branch.
func (r *Repo) ResolveRange(ctx context.Context, text string) (LogRequest, error) {
	if text == "" {
		return r.defaultRange(ctx)
	}
	from, to, isRange := strings.Cut(text, "..")
	if !isRange {
		id, err := r.Resolve(ctx, text)
		return LogRequest{Include: []OID{id}}, err
	}
	to, symmetric := strings.CutPrefix(to, ".")
	a, err := r.Resolve(ctx, cmp.Or(from, "HEAD"))
	if err != nil {
		return LogRequest{}, err
	}
	b, err := r.Resolve(ctx, cmp.Or(to, "HEAD"))
	if err != nil || !symmetric {
		return LogRequest{Include: []OID{b}, Exclude: []OID{a}}, err
	}
	bases, err := r.visibleBases(ctx, a, b)
	return LogRequest{Include: []OID{b, a}, Exclude: bases}, err
}

func (r *Repo) defaultRange(ctx context.Context) (LogRequest, error) {
	def, err := r.DefaultBranch(ctx)
	if err != nil {
		return LogRequest{}, err
	}
	if def.Name == "" {
		return r.ResolveRange(ctx, "HEAD")
	}
	req := LogRequest{Include: []OID{def.Tip().Commit}}
	if local := def.Local.Commit; local != "" && local != req.Include[0] {
		req.Include = append(req.Include, local)
	}
	return req, nil
}
