package resolver

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"ah/specgraph"
)

// Validate returns why an answer to some files is not valid, or nil. It must
// name each path once and no other, and each of its files must be valid.
func Validate(files []File, answer []Resolution, maxFileBytes int64) error {
	open := byPath(files)
	seen := map[string]bool{}
	for _, r := range answer {
		f, asked := open[r.Path]
		switch {
		case !asked:
			return fmt.Errorf("it names %q, which is not among the conflicts", r.Path)
		case seen[r.Path]:
			return fmt.Errorf("it names %s twice", r.Path)
		}
		seen[r.Path] = true
		if err := r.validate(f, maxFileBytes); err != nil {
			return fmt.Errorf("%s: %w", r.Path, err)
		}
	}
	for _, f := range files {
		if !seen[f.Path] {
			return fmt.Errorf("it has no answer for %s", f.Path)
		}
	}
	return nil
}

func byPath(files []File) map[string]File {
	index := make(map[string]File, len(files))
	for _, f := range files {
		index[f.Path] = f
	}
	return index
}

// validate checks a resolution that deletes a file or writes a regular one.
func (r Resolution) validate(f File, maxFileBytes int64) error {
	if r.Action == Write && r.Content != nil && !isRegular(r.Mode) {
		return fmt.Errorf("the mode %q is not a regular file's", r.Mode)
	}
	return r.validateEntry(f, maxFileBytes)
}

const symlinkMode = "120000"

// validateSymlink checks a resolution that writes a symbolic link. ah never writes
// one itself, but a server may ask it to check one.
func (r Resolution) validateSymlink(f File, maxFileBytes int64) error {
	readByGit := []string{".gitmodules", ".gitattributes", ".gitignore", ".mailmap"}
	switch {
	case r.Action != Write:
	case slices.Contains(readByGit, strings.ToLower(path.Base(r.Path))):
		return errors.New("git does not allow a symbolic link with this name")
	case len(r.Content) == 0 || bytes.IndexByte(r.Content, 0) >= 0:
		return errors.New("the target of the symbolic link is empty, or has a NUL byte")
	}
	return r.validateEntry(f, maxFileBytes)
}

func (r Resolution) validateEntry(f File, maxFileBytes int64) error {
	switch {
	case r.Action == Delete && len(r.Content) > 0:
		return errors.New("it is deleted, and has content too")
	case r.Action == Delete:
		return nil
	case r.Action != Write:
		return fmt.Errorf("the action is %q, not %q or %q", r.Action, Write, Delete)
	case r.Content == nil:
		return errors.New("it is written, and has no content")
	case len(f.Sides()) > 0 && !slices.ContainsFunc(f.Sides(), func(s *Side) bool { return s.Mode == r.Mode }):
		return fmt.Errorf("no side has the mode %s", r.Mode)
	case int64(len(r.Content)) > maxFileBytes:
		return fmt.Errorf("it has %d bytes, over the limit of %d", len(r.Content), maxFileBytes)
	}
	if line := markerLine(r.Content); line > 0 {
		return fmt.Errorf("line %d is a conflict marker", line)
	}
	return nil
}

func isRegular(mode string) bool { return mode == "100644" || mode == "100755" }

// markerLine returns the number of the first conflict marker's line, or 0.
func markerLine(content []byte) int {
	n := 0
	for line := range bytes.Lines(bytes.TrimPrefix(content, []byte("\ufeff"))) {
		n++
		if bytes.HasPrefix(line, []byte("<<<<<<< ")) || bytes.HasPrefix(line, []byte(">>>>>>> ")) ||
			string(bytes.TrimRight(line, " \t\r\n")) == "=======" {
			return n
		}
	}
	return 0
}

// IsBinary reports whether git would refuse to merge a text by lines.
func IsBinary(text string) bool {
	const sniffed = 8000 // as many bytes as git looks at
	return strings.Contains(text[:min(len(text), sniffed)], "\x00")
}

// isKnown reports whether a file shows by itself that it is a spec or a changelog.
func isKnown(doc *specgraph.Document) bool {
	return doc.Dialect != "" || doc.Changelog ||
		slices.ContainsFunc(doc.Problems, func(p specgraph.Problem) bool { return p.Severity == specgraph.Error })
}

// checkSyntax parses a written file. It reports false if neither that nor a
// side is of a kind that the reader knows.
func checkSyntax(reader specgraph.Reader, f File, r Resolution) (checked bool, err error) {
	known := func(content []byte) bool { return reader.Read(f.Path, string(content)).Dialect != "" }
	doc := reader.Read(f.Path, string(r.Content))
	if !isKnown(doc) {
		if f.Ours != nil && f.Theirs != nil && known(f.Ours.Content) && known(f.Theirs.Content) {
			return true, errors.New("it is a spec on both sides, and no longer reads as one")
		}
		return false, nil
	}
	for _, problem := range doc.Problems {
		if problem.Severity == specgraph.Error {
			return true, fmt.Errorf("it does not parse: %s", problem.Message)
		}
	}
	return true, nil
}
