package vendoring

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"ah/internal/infra/disk"
	"ah/internal/infra/git"
)

// A source is where a copy comes from.
type source struct{ url, ref, subfolder string }

// parseSource splits URL[@REF][#SUBDIR] at the last @ and the last # after the
// host. To use a path that contains one of them, append another. If the ref is
// given separately, every @ belongs to the URL.
func parseSource(text, ref string) source {
	start := pathStart(text)
	s := source{url: text, ref: ref}
	if i := strings.LastIndex(s.url, "#"); i >= start {
		s.url, s.subfolder = s.url[:i], path.Clean(strings.Trim(s.url[i+1:], "/"))
	}
	if s.subfolder == "." {
		s.subfolder = ""
	}
	if i := strings.LastIndex(s.url, "@"); i >= start && ref == "" {
		s.url, s.ref = s.url[:i], s.url[i+1:]
	}
	return s
}

// pathStart returns the offset at which a URL's path begins, which is 0 for a local one.
func pathStart(url string) int {
	if scheme, rest, ok := strings.Cut(url, "://"); ok {
		host, _, _ := strings.Cut(rest, "/")
		return len(scheme+"://") + len(host)
	}
	if host, _, ok := strings.Cut(url, ":"); ok && !strings.Contains(host, "/") {
		return len(host) + 1
	}
	return 0
}

// urlFromRoot makes a relative path relative to the repository root, where fetching
// runs. A plain word that names no file is kept, because it may be a remote's name.
func urlFromRoot(repo *git.Repo, url string) string {
	if url == "" || pathStart(url) > 0 || filepath.IsAbs(url) || strings.HasPrefix(url, "~") {
		return url
	}
	fromRoot := path.Join(repo.Prefix(), filepath.ToSlash(url))
	if _, err := os.Stat(filepath.Join(repo.Root(), fromRoot)); err != nil && !strings.ContainsAny(url, "./") {
		return url
	}
	if strings.HasPrefix(fromRoot+"/", "../") {
		return fromRoot
	}
	return "./" + fromRoot
}

// pathFromRoot makes a path that the user typed relative to the root. It may point outside the root.
func pathFromRoot(repo *git.Repo, name string) string {
	if !filepath.IsAbs(name) {
		return path.Join(repo.Prefix(), filepath.ToSlash(name))
	}
	// The user may reach the root by way of a symlink.
	rest := ""
	for dir := filepath.Clean(name); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if disk.SameFile(dir, repo.Root()) {
			return path.Clean(rest)
		}
		rest = path.Join(filepath.Base(dir), rest)
	}
	return name
}
