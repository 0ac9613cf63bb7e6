package check

import (
	"path"
	"path/filepath"
	"strings"
)

// FromHere returns a path of the repository as the user's shell finds it.
func (r *Result) FromHere(p string) string {
	if rel, err := filepath.Rel(path.Clean("/"+r.run.Repo.Prefix()), "/"+p); err == nil {
		p = filepath.ToSlash(rel)
	}
	if strings.HasPrefix(p, "-") || strings.HasPrefix(p, ":") || strings.HasPrefix(p, "+") {
		return "./" + p
	}
	return p
}
