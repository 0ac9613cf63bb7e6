// Package yamlfile decodes the YAML files that people edit by hand. It accepts any
// unambiguous input, limits the work that a file can cause, and rejects the rest
// with a position, a cause and a hint.
package yamlfile

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"gopkg.in/yaml.v3"

	aherr "ah/errors"
)

// Limits on one file.
const (
	DefaultMaxBytes = 1 << 20
	maxDepth        = 32      // levels of lists and mappings
	maxAliased      = 100_000 // values reached through aliases
)

// Options say how to read one kind of file. The zero value is strict.
type Options struct {
	// Code labels every error. The default is [aherr.BadConfig].
	Code aherr.Code
	// MaxBytes replaces [DefaultMaxBytes], for a file that grows with the repository.
	MaxBytes int
	// Version, if set, is the newest value of the top-level key `version` that
	// the caller understands. A newer file is refused before its keys are read.
	Version int
	// AllowUnknown skips keys that the target has no field for.
	AllowUnknown bool
	// Misplaced maps each top-level key that belongs in another file to a phrase that
	// says where it belongs.
	Misplaced map[string]string
}

// A File remembers where each decoded value was written, so that the caller's
// own checks can point at it.
type File struct {
	name   string
	text   string
	opts   Options
	values map[string]*yaml.Node
}

// Decode reads data into the struct that target points to, by its yaml tags.
// Fields that the file leaves out or leaves empty keep their values, and a
// single value stands for a list of one. Errors are of type [*aherr.Error] and
// begin with name.
func Decode(name string, data []byte, target any, opts Options) (*File, error) {
	f := &File{name: name, opts: opts, values: map[string]*yaml.Node{}}
	root, err := f.parse(data)
	if err != nil {
		return nil, err
	}
	if root == nil {
		return f, nil
	}
	if err := f.checkVersion(root); err != nil {
		return nil, err
	}
	if err := f.decode("", root, reflect.ValueOf(target).Elem()); err != nil {
		return nil, err
	}
	return f, nil
}

// Has reports whether the file gives a value at path, such as
// "approval.approvers[1]".
func (f *File) Has(path string) bool { return f.values[path] != nil }

// Errorf returns an error about the value at path or, if the file has none
// there, about the nearest one that encloses it. hint says what to write.
func (f *File) Errorf(path, hint, format string, args ...any) error {
	for path != "" && !f.Has(path) {
		path = path[:max(0, strings.LastIndexAny(path, ".["))]
	}
	return f.errorAt(f.values[path], hint, format, args...)
}

// OneOf returns an error that names the nearest valid value, unless the value
// at path is among them.
func (f *File) OneOf(path, value string, valid ...string) error {
	if slices.Contains(valid, value) {
		return nil
	}
	return f.Errorf(path, "use one of: "+strings.Join(valid, ", "),
		"unknown value %s for %s; did you mean %q?", quote(value), path, nearest(value, valid))
}

func (f *File) checkVersion(root *yaml.Node) error {
	if f.opts.Version == 0 || root.Kind != yaml.MappingNode {
		return nil
	}
	for key, value := range pairs(root) {
		if n, err := strconv.Atoi(value.Value); key.Value == "version" && err == nil && n > f.opts.Version {
			return aherr.New(f.code(), "%s:%d:%d: the file has format version %d, and this ah reads up to version %d",
				f.name, value.Line, value.Column, n, f.opts.Version).
				Hint("ah --version", "see which ah this is, and install a newer one")
		}
	}
	return nil
}

func (f *File) code() aherr.Code { return cmp.Or(f.opts.Code, aherr.BadConfig) }

// errorAt returns an error at node. If the line has an invisible character, it
// reports that instead, because the user could not otherwise see what is wrong.
func (f *File) errorAt(node *yaml.Node, hint, format string, args ...any) error {
	if node == nil {
		return f.fail(1, 1, hint, format, args...)
	}
	if err := f.findOddSpace(node.Line, node.Line); err != nil {
		return err
	}
	return f.fail(node.Line, node.Column, hint, format, args...)
}

func (f *File) fail(line, column int, hint, format string, args ...any) error {
	return aherr.New(f.code(), "%s:%d:%d: %s", f.name, line, column, fmt.Sprintf(format, args...)).
		Hint("${EDITOR:-vi} "+aherr.Command(f.name), hint)
}

// nearest returns the valid word that is most similar to word.
func nearest(word string, valid []string) string {
	word = strings.ToLower(clip(word))
	distance := func(candidate string) int {
		if len(word) > 2 && (strings.Contains(candidate, word) || strings.Contains(word, candidate)) {
			return min(2, levenshtein.ComputeDistance(word, candidate))
		}
		return levenshtein.ComputeDistance(word, candidate)
	}
	return slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
}

func quote(text string) string { return strconv.Quote(clip(text)) }

func clip(text string) string {
	if runes := []rune(text); len(runes) > 60 {
		return string(runes[:60]) + "..."
	}
	return text
}
