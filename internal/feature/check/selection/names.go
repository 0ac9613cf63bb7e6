package selection

import (
	"cmp"
	"regexp"
	"strings"

	aherr "ah/errors"
	"ah/internal/infra/git"
	"ah/merge/overlap"
)

// A Tip is one side's commit.
type Tip struct {
	Commit git.OID
	// Name is what a person would call it, and Ref the full name of its ref, if any.
	Name, Ref string
}

// TipOf returns the tip of a branch.
func TipOf(b git.Branch) Tip { return Tip{b.Commit, b.Name, b.Ref} }

// tip resolves a revision that the user gave.
func (s call) tip(rev string) (Tip, error) {
	id, err := s.Repo.Resolve(s.ctx, rev)
	if err != nil {
		return Tip{}, err
	}
	if rev == "HEAD" {
		if s.head.Branch == "" {
			return Tip{Commit: id, Name: rev}, nil
		}
		return Tip{id, s.head.Branch, localRefs + s.head.Branch}, nil
	}
	if rev == id {
		return Tip{Commit: id, Name: git.Short(id)}, nil
	}
	ref, err := s.Repo.RefName(s.ctx, rev)
	if err == nil && ref != "" {
		err = s.refuseShadow(rev, ref, id)
	}
	return Tip{id, rev, ref}, err
}

// refuseShadow refuses a name that looks like the default branch or a remote branch,
// but that git resolves to a tag or a local branch. Anyone who can push a tag called
// origin/main could otherwise choose what CI compares with.
func (s call) refuseShadow(rev, ref string, id git.OID) error {
	def, err := s.DefaultBranch()
	meant := remoteRefs + rev
	if rev == def.Name {
		meant = localRefs + rev
	} else if !strings.Contains(rev, "/") {
		return err
	}
	if err != nil || ref == meant || ref == rev {
		return err
	}
	if hidden, _ := s.Repo.Resolve(s.ctx, meant); hidden == "" || hidden == id {
		return nil
	}
	return aherr.New(aherr.UnknownRevision, "%s is ambiguous: git reads it as %s, not as %s", rev, ref, meant).
		Hint(aherr.Command("git", "show-ref", "--", rev), "see both; then give the full name, or delete the one that is there by mistake")
}

const (
	localRefs  = "refs/heads/"
	remoteRefs = "refs/remotes/"
)

// named returns a commit under the name of a branch that points at it, if one does.
func (s call) named(id git.OID) Tip {
	def, _ := s.DefaultBranch() // without a name, the id will do
	local, _ := s.Repo.Branches(s.ctx, "")
	remote, _ := s.Repo.Branches(s.ctx, "origin")
	for _, branches := range [][]git.Branch{{def.Upstream, def.Local}, local, remote} {
		for _, b := range branches {
			if b.Commit == id && b.Ref != localRefs+s.head.Branch {
				return TipOf(b)
			}
		}
	}
	return Tip{Commit: id, Name: git.Short(id)}
}

var mergeSubject = regexp.MustCompile(`^Merge (?:(?:remote-tracking )?branch '(.+?)'|pull request #\d+ from (\S+))(?:.* into '?([^' ]+))?`)

// nameParents calls the sides of a committed merge what they were called then.
func (s call) nameParents(m *Merge, commit git.Commit) {
	names := [2]string{}
	if found := mergeSubject.FindStringSubmatch(commit.Subject()); found != nil && len(commit.Parents) == 2 {
		names = [2]string{found[3], cmp.Or(found[1], found[2])}
	}
	if def, _ := s.DefaultBranch(); m.TargetIsDefault {
		names[m.Target] = cmp.Or(names[m.Target], def.Name)
	}
	for _, side := range overlap.Sides {
		if names[side] == "" || side != m.Target && names[side] == names[m.Target] {
			names[side] = git.Short(m.Tips[side].Commit)
		}
		m.Tips[side].Name = names[side]
	}
}

// Branch returns the name that `git switch` takes for the tip, or "".
func (t Tip) Branch() string {
	if rest, ok := strings.CutPrefix(t.Ref, remoteRefs); ok {
		_, name, _ := strings.Cut(rest, "/")
		return name
	}
	if name, ok := strings.CutPrefix(t.Ref, localRefs); ok {
		return name
	}
	return ""
}

// SwitchCommand returns the command that checks the tip out.
func (t Tip) SwitchCommand() string {
	switch branch := t.Branch(); {
	case branch == "":
		return aherr.Command("git", "switch", "--detach", t.Rev())
	case strings.HasPrefix(branch, "-"):
		return aherr.Command("git", "switch", "--", branch)
	default:
		return aherr.Command("git", "switch", branch)
	}
}

// Is reports whether the tip is the local branch of that name.
func (t Tip) Is(branch string) bool { return t.Ref == localRefs+branch }

// Remote returns the remote that the tip is a branch of, or "".
func (t Tip) Remote() string {
	rest, ok := strings.CutPrefix(t.Ref, remoteRefs)
	if !ok {
		return ""
	}
	remote, _, _ := strings.Cut(rest, "/")
	return remote
}

// Rev returns a revision that names the tip on a command line.
func (t Tip) Rev() string {
	switch {
	case t.Ref == "":
		return git.Short(t.Commit)
	case strings.HasPrefix(t.Name, "-"):
		return t.Ref
	}
	return t.Name
}
