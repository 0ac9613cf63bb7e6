package git

import (
	"cmp"
	"context"
	"strings"
)

// A Branch is a local or remote-tracking branch. The zero value means no branch.
type Branch struct {
	Name   string // as a user types it: "main" or "origin/main"
	Ref    string // in full: "refs/heads/main"
	Commit OID
}

// A DefaultBranch is the branch that a team merges into. At least one of Local and
// Upstream exists, except in the zero value, which means that there is none.
type DefaultBranch struct {
	Name     string // such as "main"
	Local    Branch
	Upstream Branch // what Local tracks, else origin's branch of that name
}

// Tip returns the upstream copy, else the local one.
func (d DefaultBranch) Tip() Branch { return cmp.Or(d.Upstream, d.Local) }

// IsMergedBy reports whether a commit merged the default branch into another.
// Once the default branch has fast-forwarded to it, only the subject shows that.
func (d DefaultBranch) IsMergedBy(commit Commit) bool {
	from, into, ok := strings.Cut(commit.Subject(), " into ")
	return ok && strings.Trim(into, "'") != d.Name &&
		(from == "Merge branch '"+d.Name+"'" || from == "Merge remote-tracking branch '"+d.Upstream.Name+"'")
}

// DefaultBranch returns the branch that origin/HEAD names, else the first of
// main, master and init.defaultBranch that exists here or on origin.
func (r *Repo) DefaultBranch(ctx context.Context) (DefaultBranch, error) {
	const origin = "refs/remotes/origin/"
	list, err := r.refs(ctx, "refs/heads/", "refs/remotes/")
	if err != nil {
		return DefaultBranch{}, err
	}
	refs := make(map[string]ref, len(list))
	for _, ref := range list {
		refs[ref.Ref] = ref
	}
	initial, _ := r.Config("init.defaultBranch")
	for _, name := range []string{strings.TrimPrefix(refs[origin+"HEAD"].target, origin), "main", "master", initial} {
		local := refs["refs/heads/"+name]
		d := DefaultBranch{name, local.Branch, refs[origin+name].Branch}
		if tracked, ok := refs[local.upstream]; ok && strings.HasPrefix(tracked.Ref, "refs/remotes/") {
			d.Upstream = tracked.Branch
		}
		if d.Tip().Commit != "" {
			return d, nil
		}
	}
	return DefaultBranch{}, nil
}

// Branches returns the branches of a remote, or the local ones for "", sorted
// by name. It leaves out symbolic refs such as origin/HEAD.
func (r *Repo) Branches(ctx context.Context, remote string) ([]Branch, error) {
	prefix := "refs/heads/"
	if remote != "" {
		prefix = "refs/remotes/" + remote + "/"
	}
	return r.branches(ctx, prefix)
}

// AllBranches is [Repo.Branches] for the local branches and those of every remote.
func (r *Repo) AllBranches(ctx context.Context) ([]Branch, error) {
	return r.branches(ctx, "refs/heads/", "refs/remotes/")
}

func (r *Repo) branches(ctx context.Context, prefixes ...string) ([]Branch, error) {
	refs, err := r.refs(ctx, prefixes...)
	var branches []Branch
	for _, ref := range refs {
		if ref.target == "" {
			branches = append(branches, ref.Branch)
		}
	}
	return branches, err
}

type ref struct {
	Branch
	target   string // of a symbolic ref
	upstream string
}

// refs lists the refs under the prefixes, each of which starts with "refs/".
func (r *Repo) refs(ctx context.Context, prefixes ...string) ([]ref, error) {
	const format = "--format=%(refname:lstrip=2) %(refname) %(objectname) %(symref) %(upstream)"
	out, err := r.git(append([]string{"for-each-ref", format}, prefixes...)...).output(ctx)
	if err != nil {
		return nil, err
	}
	var refs []ref
	for _, line := range split(out, "\n") {
		f := strings.Split(line, " ") // a ref's name has no space
		if len(f) != 5 {
			return nil, unreadable("for-each-ref", line)
		}
		refs = append(refs, ref{Branch{f[0], f[1], f[2]}, f[3], f[4]})
	}
	return refs, nil
}
