package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	aherr "ah/errors"
	"ah/internal/infra/disk"
)

// A Mirror is a throwaway repository whose local branches are those of a remote.
//
// It borrows the clone's objects, credentials, identity and signing key, and none of
// its refs, hooks, merge drivers or filters. So its answers are those of any fresh
// clone, and nothing that a branch names can run in it. Without an identity, it
// commits as ah.
type Mirror struct {
	*Repo
	remote string
	// origin is the clone's folder, where a relative URL starts.
	origin string
}

// A MirrorRequest names the remote to mirror.
type MirrorRequest struct {
	Remote string
	// Unsigned turns commit.gpgSign off, for commits that will not be pushed.
	Unsigned bool
}

// Mirror fetches the branches of a remote with their whole history, even if r is
// shallow. It changes nothing in r. The caller must close the mirror before r.
func (r *Repo) Mirror(ctx context.Context, req MirrorRequest) (*Mirror, error) {
	if _, ok := r.Config("remote." + req.Remote + ".url"); !ok {
		return nil, aherr.New(aherr.Usage, "unknown remote %q", withoutCredentials(req.Remote)).Hint("git remote --verbose", "list the remotes")
	}
	head, err := r.RemoteHead(ctx, req.Remote)
	if err != nil {
		return nil, err
	}
	repo, err := r.emptyMirror(ctx, req)
	if err != nil {
		return nil, err
	}
	m := &Mirror{Repo: repo, remote: req.Remote, origin: r.userGit().dir}
	if err := m.fetch(ctx, head.Name); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

func (r *Repo) emptyMirror(ctx context.Context, req MirrorRequest) (*Repo, error) {
	dir, err := r.tempDir()
	if err != nil {
		return nil, err
	}
	files := map[string]string{"objects/info/alternates": quote(filepath.ToSlash(r.objectDir))}
	if files["shallow"], err = readTrimmed(r.shallowFile()); err != nil {
		return nil, err
	}
	if err := r.writeGitDir(dir, false, files); err != nil {
		return nil, err
	}
	work, err := r.tempDir()
	if err != nil {
		return nil, err
	}
	fallback := []setting{{"user.name", "ah"}, {"user.email", "ah@invalid"}}
	settings := slices.Concat(fallback, slices.DeleteFunc(r.portableSettings(), excludedFromMirror))
	if req.Unsigned {
		settings = append(settings, setting{"commit.gpgsign", "false"})
	}
	location := []string{"GIT_WORK_TREE=" + work, "GIT_OBJECT_DIRECTORY=" + filepath.Join(dir, "objects")}
	return open(ctx, work, slices.Concat(r.env, throwawayEnv(dir, settings), location))
}

// excludedFromMirror reports whether a setting could run a program for a file, change
// the result of a merge, or make a fetch or a push touch other refs.
func excludedFromMirror(s setting) bool {
	section, _, _ := strings.Cut(s.key, ".")
	name := s.key[strings.LastIndex(s.key, ".")+1:]
	return slices.Contains([]string{"merge", "filter", "diff"}, section) || s.key == "core.attributesfile" ||
		section == "remote" && slices.Contains([]string{"fetch", "push", "mirror"}, name)
}

// fetch gets every branch, and records the default one where [Repo.DefaultBranch] looks.
func (m *Mirror) fetch(ctx context.Context, defaultBranch string) error {
	options, refspecs := []string{"--update-shallow"}, []string{"+refs/heads/*:refs/heads/*"}
	if m.IsShallow() {
		options = append(options, "--unshallow")
	}
	if defaultBranch != "" {
		tracking := "refs/remotes/origin/" + defaultBranch
		refspecs = append(refspecs, "+refs/heads/"+defaultBranch+":"+tracking)
		if err := disk.WriteUnsynced(m.gitDir, "refs/remotes/origin/HEAD", []byte("ref: "+tracking+"\n")); err != nil {
			return err
		}
	}
	fetch := m.realGit(slices.Concat([]string{
		"fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-maintenance",
		"--no-write-commit-graph", "--recurse-submodules=no", "--update-head-ok",
	}, options, []string{"--", m.remote}, refspecs)...)
	fetch.dir = m.origin
	err := fetch.run(ctx)
	if exitStatus(err) > 0 {
		return aherr.New(aherr.GitFailed, "cannot fetch from %s: %s", m.remote, withoutCredentials(errors.Unwrap(err).Error())).
			Hint(aherr.Command("git", "ls-remote", "--", m.remote), "see whether git can reach it")
	}
	return err
}

// UseAttributes makes merges follow the .gitattributes files of a commit, as if it
// were checked out. They are all that the mirror's work tree ever holds.
func (m *Mirror) UseAttributes(ctx context.Context, commit OID) error {
	const maxBytes = 1 << 20
	files, err := m.Walk(ctx, commit, "", func(f File) bool {
		return f.Mode != ModeTree && (f.Name != ".gitattributes" || !f.Mode.IsRegular())
	})
	if err != nil {
		return err
	}
	old, err := os.ReadDir(m.root)
	for _, entry := range old {
		err = errors.Join(err, os.RemoveAll(m.workPath(entry.Name())))
	}
	if err != nil {
		return fileError(err)
	}
	for _, f := range files {
		text, err := m.ReadBlob(ctx, f.ID, maxBytes)
		if err != nil {
			return err
		}
		if err := disk.WriteUnsynced(m.root, f.Path, []byte(text)); err != nil {
			return err
		}
	}
	return nil
}

// Push moves a branch of the remote forward to a commit, if it is still where the
// mirror found it. Otherwise, or if the remote declines, it fails with [aherr.PushRefused].
func (m *Mirror) Push(ctx context.Context, branch Branch, to OID) error {
	if forward, err := m.IsAncestor(ctx, branch.Commit, to); err != nil {
		return err
	} else if !forward {
		return aherr.New(aherr.PushRefused, "%s does not contain %s, and ah never rewrites a branch", Short(to), branch.Name)
	}
	// The lease forces nothing here. Without it, git would bring back a branch that
	// was deleted meanwhile, or the commits that its author has just taken off it.
	push := m.git("push", "--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no",
		"--force-with-lease="+branch.Ref+":"+branch.Commit, "--", m.remote, to+":"+branch.Ref)
	push.dir = m.origin
	out, err := push.output(ctx)
	if exitStatus(err) <= 0 {
		return err
	}
	return aherr.New(aherr.PushRefused, "%s", withoutCredentials(refusal(out, errors.Unwrap(err).Error())))
}

// refusal says on one line why a push failed, given its porcelain output and its messages.
func refusal(out, stderr string) string {
	var words []string
	for line := range strings.Lines(out) {
		if fields := strings.Split(line, "\t"); len(fields) == 3 && fields[0] == "!" {
			if strings.Contains(fields[2], "(stale info)") {
				return "the branch was moved or deleted after it was checked"
			}
			words = append(words, strings.Fields(fields[2])...)
		}
	}
	for line := range strings.Lines(stderr) {
		if !strings.HasPrefix(line, "error: failed to push some refs") && !strings.HasPrefix(line, "hint:") {
			words = append(words, strings.Fields(strings.TrimPrefix(line, "remote:"))...)
		}
	}
	return "the push failed: " + strings.Join(words, " ")
}
