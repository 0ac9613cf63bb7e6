package series

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// An Error is what is wrong with one setting of a series.
type Error struct {
	// Key is the setting, such as "cite[1]". It is empty for the series as a whole.
	Key           string
	Message, Hint string
}

func (e *Error) Error() string { return e.Message + "; " + e.Hint }

// Validate returns an [*Error] if s cannot be used.
func (s Series) Validate() error {
	isPaths, isLines := len(s.Path) > 0, len(s.Line) > 0 || len(s.Files) > 0
	const eitherKind = "give path for entries that are files or folders, or files and line for entries that are lines"
	switch {
	case strings.TrimSpace(s.Name) == "":
		return &Error{"", "a series has no name", `add one, such as "name: RFC"`}
	case strings.ContainsFunc(s.Name, unicode.IsControl):
		return &Error{"name", fmt.Sprintf("the name %q has a control character", s.Name), "retype it"}
	case isPaths && isLines:
		return &Error{"path", fmt.Sprintf("series %q has both path and line or files", s.Name), eitherKind}
	case !isPaths && (len(s.Line) == 0 || len(s.Files) == 0):
		return &Error{"", fmt.Sprintf("series %q does not say where its entries are", s.Name), eitherKind}
	case !slices.Contains([]Scope{"", Repository, Folder, File}, s.Scope) || s.Scope == File && isPaths:
		return &Error{"scope", fmt.Sprintf("series %q cannot have the scope %q", s.Name, s.Scope), "write repository or folder, or file for entries that are lines"}
	case !slices.Contains([]OnClash{"", Renumber, Fail, Warn, Ignore}, s.OnClash):
		return &Error{"on_clash", fmt.Sprintf("unknown on_clash %q", s.OnClash), "write renumber, fail, warn or ignore"}
	}
	for _, setting := range []struct {
		key, example string
		patterns     Patterns
		check        func(string) error
	}{
		{"path", "rfcs/{n}-*.md", s.Path, func(text string) error { _, err := ParsePath(text); return err }},
		{"files", "docs/**/*.md", s.Files, checkGlob},
		{"line", "## D-{n}", s.Line, func(text string) error { _, err := ParseLine(text); return err }},
		{"except", "docs/index.md", s.Except, checkGlob},
		{"cite", "RFC-{n}", s.Cite, checkCite},
	} {
		for i, text := range setting.patterns {
			if err := setting.check(text); err != nil {
				return &Error{
					Key: fmt.Sprintf("%s[%d]", setting.key, i), Message: fmt.Sprintf("%s cannot be %q: %v", setting.key, text, err),
					Hint: fmt.Sprintf("write a pattern such as %q", setting.example),
				}
			}
		}
	}
	return nil
}

func checkGlob(glob string) error {
	switch {
	case glob == "" || !fs.ValidPath(path.Clean(glob)):
		return errors.New("it is not within the repository")
	case !doublestar.ValidatePattern(glob):
		return errors.New("it is not a valid glob")
	}
	return nil
}

func checkCite(text string) error {
	p, err := ParsePattern(text)
	if err == nil && p.Before == "" {
		return errors.New("it has no text before {n}, so it would match every number")
	}
	return err
}
