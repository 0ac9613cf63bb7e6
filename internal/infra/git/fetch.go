package git

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	aherr "ah/errors"
)

// Fetch brings ref, with its history, from url into the scratch store, and
// returns its commit. The ref is a branch, a tag, a full commit id, or "" for
// the remote's HEAD. A relative path starts at the root of the work tree.
//
// It uses the user's credentials and URL rewrites, and refuses a URL that
// names a command to run. It leaves no ref and no FETCH_HEAD.
func (r *Repo) Fetch(ctx context.Context, url, ref string) (OID, error) {
	const fetched = "refs/fetched"
	ref = cmp.Or(ref, "HEAD")
	if err := CheckFetch(url, ref); err != nil {
		return "", err
	}
	env, cleanup, err := r.sandbox(ctx, nil)
	if err != nil {
		return "", err
	}
	defer cleanup()
	err = r.scratchGit("-c", "protocol.ext.allow=never", "fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head",
		"--no-auto-maintenance", "--no-write-commit-graph", "--recurse-submodules=no", "--update-shallow", "--refmap=",
		"--", url, "+"+ref+":"+fetched).with(env...).run(ctx)
	var id OID
	if err == nil {
		id, err = r.scratchGit("rev-parse", "--verify", fetched+"^{commit}").with(env...).line(ctx)
	}
	if exitStatus(err) <= 0 {
		return id, err
	}
	said, code := withoutCredentials(errors.Unwrap(err).Error()), aherr.GitFailed
	if strings.Contains(said, "couldn't find remote ref") || strings.Contains(said, "not our ref") {
		code = aherr.UnknownRevision
	}
	url = withoutCredentials(url)
	return "", aherr.New(code, "cannot fetch %s from %s: %s", ref, url, said).
		Hint(aherr.Command("git", "ls-remote", "--", url), "see whether git can reach it, and which refs it has")
}

// CheckFetch returns the error that [Repo.Fetch] gives for a URL or ref that git
// could interpret as an option, a refspec or a command.
func CheckFetch(url, ref string) error {
	transport, _, _ := strings.Cut(strings.ToLower(url), ":")
	if unsafeTransport := transport == "ext" || transport == "fd"; url == "" || url[0] == '-' || unsafeTransport || strings.ContainsAny(url, "\x00\r\n") {
		return aherr.New(aherr.Usage, "%q is not the URL or path of a repository", withoutCredentials(url)).
			Hint("git help fetch", "use one of the forms under GIT URLS")
	}
	if strings.HasPrefix(ref, "-") || strings.HasPrefix(ref, "+") || strings.ContainsAny(ref, ":*^~ \x00\r\n") {
		return aherr.New(aherr.UnknownRevision, "%q is not the name of a branch, a tag or a commit", ref).
			Hint(aherr.Command("git", "ls-remote", "--", withoutCredentials(url)), "list the refs")
	}
	return nil
}

func withoutCredentials(text string) string {
	return regexp.MustCompile(`(https?://)[^/\s]*@`).ReplaceAllString(text, "$1")
}

// RemoteHead asks a remote, given by name or URL, for its default branch. It
// returns the zero Branch if there is none, as in an empty repository.
func (r *Repo) RemoteHead(ctx context.Context, remote string) (Branch, error) {
	if err := CheckFetch(remote, "HEAD"); err != nil {
		return Branch{}, err
	}
	out, err := r.git("ls-remote", "--symref", "--", remote, "HEAD").output(ctx)
	if exitStatus(err) > 0 {
		remote = withoutCredentials(remote)
		return Branch{}, aherr.New(aherr.GitFailed, "cannot ask %s for its default branch: %s", remote, withoutCredentials(errors.Unwrap(err).Error())).
			Hint(aherr.Command("git", "ls-remote", "--", remote), "see whether git can reach it")
	}
	var head Branch
	for _, line := range split(out, "\n") {
		value, isHead := strings.CutSuffix(line, "\tHEAD")
		if ref, isName := strings.CutPrefix(value, "ref: "); isHead && isName {
			head.Name, head.Ref = strings.TrimPrefix(ref, "refs/heads/"), ref
		} else if isHead {
			head.Commit = value
		}
	}
	return head, err
}
