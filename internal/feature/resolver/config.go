package resolver

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	aherr "ah/errors"
	"ah/internal/infra/config"
	"ah/internal/infra/yamlfile"
)

const (
	configVersion  = 1
	defaultTimeout = time.Minute
)

// settings are local to a clone. They name commands, so they are only ever read
// from its git directory, which no commit can write to.
type settings struct {
	Version   int     `yaml:"version"`
	Resolvers []entry `yaml:"resolvers"`
	// PathsDeny are the files, folders and globs that are never sent.
	PathsDeny    []string `yaml:"paths_deny"`
	MaxFileBytes int      `yaml:"max_file_bytes"`
}

// An entry is one resolver. It has exactly one of the first four fields.
type entry struct {
	Reuse   bool   `yaml:"reuse"`
	Tool    string `yaml:"tool"`
	Command string `yaml:"command"`
	URL     string `yaml:"url"`

	// Name stands for the resolver in reports and trailers, where a command or a
	// URL might give away a credential.
	Name      string `yaml:"name"`
	Timeout   string `yaml:"timeout"`
	TokenFile string `yaml:"token_file"`
	RulesOnly bool   `yaml:"rules_only"`
	// Origin is that of a tool's answers, since a tool cannot say.
	Origin string `yaml:"origin"`

	timeout time.Duration
}

func loadSettings(commonDir string) (settings, error) {
	s := settings{Version: configVersion, MaxFileBytes: DefaultMaxFileBytes}
	name := filepath.Join(commonDir, filepath.FromSlash(config.ClonePath))
	data, err := readBounded(name, yamlfile.DefaultMaxBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return s, aherr.New(aherr.BadConfig, "cannot read %s: %w", name, err).Hint(aherr.Command("ls", "-l", name), "make it a file that can be read")
	}
	file, err := yamlfile.Decode(name, data, &s, yamlfile.Options{Version: configVersion})
	if err != nil {
		return s, err
	}
	if !file.Has("resolvers") {
		s.Resolvers = []entry{{Reuse: true}}
	}
	if s.MaxFileBytes < 1 || s.MaxFileBytes > MaxRequestBytes {
		return s, file.Errorf("max_file_bytes", fmt.Sprintf("give from 1 to %d", MaxRequestBytes), "max_file_bytes is out of range")
	}
	for i, pattern := range s.PathsDeny {
		if s.PathsDeny[i] = strings.TrimPrefix(path.Clean(pattern), "/"); !doublestar.ValidatePattern(pattern) {
			return s, file.Errorf(fmt.Sprintf("paths_deny[%d]", i), "close its brackets and braces", "invalid glob %q", pattern)
		}
	}
	for i := range s.Resolvers {
		e := &s.Resolvers[i]
		if err := e.normalize(file, fmt.Sprintf("resolvers[%d]", i)); err != nil {
			return s, err
		}
		if e.TokenFile != "" && !filepath.IsAbs(e.TokenFile) {
			e.TokenFile = filepath.Join(filepath.Dir(name), e.TokenFile)
		}
	}
	return s, nil
}

// normalize validates the entry at the given key of the file, and fills in its defaults.
func (e *entry) normalize(file *yamlfile.File, at string) (err error) {
	given := slices.DeleteFunc([]bool{e.Reuse, e.Tool != "", e.Command != "", e.URL != ""}, func(has bool) bool { return !has })
	switch {
	case len(given) != 1:
		return file.Errorf(at, "give it one of `reuse: true`, tool, command and url", "a resolver must be of exactly one kind")
	case e.Tool != "" && !strings.Contains(e.Tool, "{out}"):
		return file.Errorf(at+".tool", "pass it {base} {ours} {theirs} {out}", "the tool is not told where to write")
	case e.TokenFile != "" && e.URL == "":
		return file.Errorf(at+".token_file", "remove it", "only a url takes a token")
	case e.Origin != "" && e.Tool == "":
		return file.Errorf(at+".origin", "remove it", "only a tool needs its origin stated")
	}
	e.Origin = cmp.Or(e.Origin, ByRule)
	if err := file.OneOf(at+".origin", e.Origin, ByRule, ByModel); err != nil {
		return err
	}
	if e.timeout, err = time.ParseDuration(cmp.Or(e.Timeout, defaultTimeout.String())); err != nil || e.timeout <= 0 {
		return file.Errorf(at+".timeout", "write it as 30s or 2m", "invalid duration %q", e.Timeout)
	}
	switch {
	case e.Reuse:
		e.Name = cmp.Or(e.Name, "reuse")
	case e.Tool != "":
		e.Name = cmp.Or(e.Name, "tool "+program(e.Tool))
	case e.Command != "":
		e.Name = cmp.Or(e.Name, "command "+program(e.Command))
	default:
		return e.normalizeURL(file, at+".url")
	}
	return nil
}

func (e *entry) normalizeURL(file *yamlfile.File, at string) error {
	u, err := url.Parse(e.URL)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return file.Errorf(at, "begin it with https:// and a host", "invalid resolver URL")
	}
	if u.Scheme == "http" && !isLoopback(u.Hostname()) && (e.TokenFile != "" || u.User != nil) {
		return file.Errorf(at, "use https", "the credentials would cross the network in the clear")
	}
	e.Name = cmp.Or(e.Name, u.Scheme+"://"+u.Host)
	return nil
}

// program returns the name of what a command line runs.
func program(line string) string {
	words := strings.Fields(line)
	if len(words) == 0 || strings.Contains(words[0], "=") { // the value of a variable may be a secret
		return "sh"
	}
	return path.Base(strings.Trim(words[0], `'";`))
}

// denies reports whether a pattern matches the file or a folder above it. As in
// .gitignore, one without a slash matches at any depth.
func (s settings) denies(file string) bool {
	return slices.ContainsFunc(s.PathsDeny, func(pattern string) bool {
		if pattern == "." || pattern == "" {
			return true
		}
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
	})
}
