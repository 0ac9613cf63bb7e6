package config

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"ah/internal/series"

	"github.com/bmatcuk/doublestar/v4"

	"ah/internal/format/registry"
	"ah/internal/infra/yamlfile"
)

// settle brings each value to its one spelling, and returns the first fault.
func (c *Config) settle(f *yamlfile.File) error {
	return cmp.Or(
		c.checkNumbers(f),
		settlePaths(f, "specs", c.Specs),
		settlePaths(f, "exclude", c.Exclude),
		c.settleDialects(f),
		settleChoice(f, "review", &c.Review, "any", "dependents", "direct"),
		settleChoice(f, "identical_ids", &c.IdenticalIDs, "collide", "allow"),
		settleChoice(f, "inherited_errors", &c.InheritedErrors, "fail", "warn"),
		c.Approval.settle(f),
		c.settleSequences(f),
		c.settleSeries(f),
	)
}

func (c *Config) checkNumbers(f *yamlfile.File) error {
	switch {
	case c.Version != formatVersion:
		return f.Errorf("version", "write version: 1, or leave it out", "there is no format version %d", c.Version)
	case c.SplitAdvice < 0:
		return f.Errorf("split_advice", "write a number of dependents, or 0 for no advice", "split_advice is negative")
	}
	return nil
}

func settleChoice(f *yamlfile.File, key string, value *string, valid ...string) error {
	*value = strings.ToLower(strings.TrimSpace(*value))
	return f.OneOf(key, *value, valid...)
}

func item(key string, i int) string { return fmt.Sprintf("%s[%d]", key, i) }

func settlePaths(f *yamlfile.File, key string, paths []string) error {
	for i := range paths {
		if err := settlePath(f, item(key, i), &paths[i]); err != nil {
			return err
		}
	}
	return nil
}

var (
	absolute = regexp.MustCompile(`^(/|~/|~$|[A-Za-z]:[/\\])`)
	// In a glob, a backslash has a use only before a special character.
	windowsSeparator = regexp.MustCompile(`\\([^][{}]|$)`)
)

func settlePath(f *yamlfile.File, key string, value *string) error {
	const fromRoot = "write a path from the root of the repository, such as docs/specs"
	written := *value
	switch {
	case strings.TrimSpace(written) == "":
		return f.Errorf(key, fromRoot, "%s is empty", key)
	case absolute.MatchString(written):
		return f.Errorf(key, fromRoot, "%q is an absolute path", written)
	case slices.Contains(strings.Split(written, "/"), ".."):
		return f.Errorf(key, fromRoot, "%q has a .. in it, which could leave the repository", written)
	case windowsSeparator.MatchString(written):
		return f.Errorf(key, "separate folders with /, on Windows too", "%q has a backslash", written)
	case strings.HasPrefix(written, "!"):
		return f.Errorf(key, "list what to leave out under exclude, without the !", "%q: a pattern cannot be negated", written)
	case !doublestar.ValidatePattern(written):
		return f.Errorf(key, `close each [ and {, or put \ before it`, "%q is not a valid glob", written)
	}
	*value = path.Clean(written)
	return nil
}

func (c *Config) settleDialects(f *yamlfile.File) error {
	for i := range c.Dialects {
		if err := settleChoice(f, item("dialects", i), &c.Dialects[i], registry.Names()...); err != nil {
			return err
		}
	}
	return nil
}

func (a *Approval) settle(f *yamlfile.File) error {
	for i, who := range a.Approvers {
		if a.Approvers[i] = strings.TrimSpace(who); a.Approvers[i] == "" {
			return f.Errorf(item("approval.approvers", i), "write an email address, or remove it", "an approver is empty")
		}
	}
	return nil
}

func (c *Config) settleSequences(f *yamlfile.File) error {
	for i := range c.Sequences {
		s, key := &c.Sequences[i], item("sequences", i)
		if err := settlePath(f, key+".files", &s.Files); err != nil {
			return err
		}
		if s.Order != "" {
			if err := settleChoice(f, key+".order", &s.Order, "ascending", "descending", "unsorted"); err != nil {
				return err
			}
		}
		if err := s.Validate(); err != nil {
			return f.Errorf(key, "fix the sequence", "%v", err)
		}
	}
	if _, err := registry.Formats(registry.Settings{Sequences: c.Sequences}); err != nil {
		return f.Errorf("sequences", "give each sequence a name of its own", "%v", err)
	}
	return nil
}

func (c *Config) settleSeries(f *yamlfile.File) error {
	names := map[string]bool{}
	for _, s := range c.Sequences {
		names[s.Name] = true
	}
	for i := range c.Series {
		s, key := &c.Series[i], item("series", i)
		s.Scope, s.OnClash = lower(s.Scope), lower(s.OnClash)
		for j, pattern := range s.Path {
			if err := settlePath(f, item(key+".path", j), &s.Path[j]); err != nil {
				return err
			}
			if strings.HasSuffix(pattern, "/") {
				s.Path[j] += "/"
			}
		}
		if err := cmp.Or(settlePaths(f, key+".files", s.Files), settlePaths(f, key+".except", s.Except)); err != nil {
			return err
		}
		if bad, ok := errors.AsType[*series.Error](s.Validate()); ok {
			return f.Errorf(strings.TrimSuffix(key+"."+bad.Key, "."), bad.Hint, "%s", bad.Message)
		}
		if names[s.Name] {
			return f.Errorf(key+".name", "give each series a name of its own", "another series is named %q", s.Name)
		}
		names[s.Name] = true
	}
	return nil
}

func lower[T ~string](value T) T { return T(strings.ToLower(strings.TrimSpace(string(value)))) }
