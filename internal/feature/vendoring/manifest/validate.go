package manifest

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	aherr "ah/errors"
	"ah/internal/infra/git"
)

// A fault is what is wrong with one key of a copy.
type fault struct{ key, message, hint string }

func faultAt(key, hint, format string, args ...any) *fault {
	return &fault{key, fmt.Sprintf(format, args...), hint}
}

// Admit returns an error if c cannot be added to the manifest. c need not be pinned yet.
func (m *Manifest) Admit(c Copy) error {
	if f := c.validate(m.Copies); f != nil {
		return aherr.New(aherr.VendorRefused, "%s", f.message).Hint("ah vendor add --help", f.hint)
	}
	return nil
}

var validName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_][\pL\pN_.+@-]*$`) })

func (c Copy) validate(others []Copy) *fault {
	switch {
	case !isFolder(c.Destination) || strings.EqualFold(strings.Split(c.Destination, "/")[0], ".ah"):
		return faultAt("destination", "use a folder below the root, outside .git and .ah",
			"the destination %q is not a folder in the repository that a copy can have to itself", c.Destination)
	case !validName().MatchString(c.Name):
		return faultAt("name", "set a name of letters, digits, - and _ with --name", "%q cannot be the name of a copy", c.Name)
	case c.Subfolder != "" && !isFolder(c.Subfolder):
		return faultAt("subfolder", "give its path from upstream's root", "%q is not a subfolder of a repository", c.Subfolder)
	case WithoutCredentials(c.URL) != c.URL:
		return faultAt("url", "take them out, and give them to a git credential helper", "the URL of %s holds credentials", c.Name)
	case !isText(c.URL) || git.CheckFetch(c.URL, "") != nil:
		return faultAt("url", "use a URL or path that git clone takes", "%q is not the URL or path of a repository", c.URL)
	case !isText(c.Ref) || git.CheckFetch(c.URL, c.Ref) != nil:
		return faultAt("ref", "use a branch, a tag or a full commit id", "%q is not the name of a branch, a tag or a commit", c.Ref)
	}
	for _, other := range others {
		// Some file systems ignore case.
		a, b := strings.ToLower(c.Destination)+"/", strings.ToLower(other.Destination)+"/"
		if strings.HasPrefix(a, b) || strings.HasPrefix(b, a) {
			return faultAt("destination", "give each copy a folder of its own",
				"the destination %s is taken: the copy %s is in %s", c.Destination, other.Name, other.Destination)
		}
		if other.Name == c.Name {
			return faultAt("name", "choose another name with --name", "the name %s is taken by the copy in %s", c.Name, other.Destination)
		}
	}
	return nil
}

func (c Copy) validatePin() *fault {
	for _, pin := range [][2]string{{"commit", c.Commit}, {"tree", c.Tree}} {
		if !git.IsID(pin[1]) {
			return faultAt(pin[0], "restore it from the file's history", "%q is not the full id of a %s", pin[1], pin[0])
		}
	}
	return nil
}

func isText(s string) bool { return utf8.ValidString(s) && !strings.ContainsFunc(s, unicode.IsControl) }

// isFolder reports whether a path stays below the root and out of .git on every system.
func isFolder(path string) bool {
	return fs.ValidPath(path) && isText(path) && path[0] != '-' && !strings.ContainsAny(path, `\:`) &&
		!slices.ContainsFunc(strings.Split(path, "/"), IsReserved)
}

// IsReserved reports whether any file system treats a name as ".", ".." or ".git".
func IsReserved(name string) bool {
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) { // HFS+ skips these
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	return slices.Contains([]string{"", ".git", "git~1"}, strings.TrimRight(name, ". ")) // NTFS drops these
}

var userInfo = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([A-Za-z][A-Za-z0-9+.-]*)://([^/:]*)(?::[^/]*)?@`) })

// WithoutCredentials returns a URL without its password or token. It keeps the
// user name only for SSH, where that is part of the address and not a secret.
func WithoutCredentials(url string) string {
	at := userInfo().FindStringSubmatchIndex(url)
	if at == nil {
		return url
	}
	user := ""
	if strings.Contains(strings.ToLower(url[at[2]:at[3]]), "ssh") {
		user = url[at[4]:at[5]] + "@"
	}
	return url[:at[4]] + user + url[at[1]:]
}
