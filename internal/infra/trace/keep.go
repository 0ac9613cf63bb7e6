package trace

import (
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	aherr "ah/errors"
	"ah/internal/trailer"
	"ah/specgraph"
)

// KeepTrailer records a line whose citations a person chose to leave as they are:
//
//	Ah-Keep: src/sdk.go:12 5b1f0c3e9a7d
//
// The last word is the start of the SHA-256 of the line's words, joined by single
// spaces. It finds the line again after that has moved.
const KeepTrailer = "Ah-Keep: "

// Keep holds the rewrites that a person has declined, by flag or in a trailer.
type Keep struct {
	flags    []keepFlag
	recorded map[string][]keptLine // by the file's base name
}

type keepFlag struct {
	written, path string
	line          int // 0 for every line
}

// A keptLine is what one trailer records.
type keptLine struct {
	path, sum string
	line      int
	fileMoved bool // the tree has nothing at path
}

func sumOf(line string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(line), " ")))
	return fmt.Sprintf("%x", sum[:6])
}

// covers reports whether a place in a file is on the kept line. An equal line passes for that
// only if it is no longer where the trailer says.
func (k keptLine) covers(file *specgraph.File, at specgraph.Location) bool {
	if at.Path != k.path && !k.fileMoved || sumOf(at.Source) != k.sum {
		return false
	}
	lines := strings.SplitN(file.Doc().Text, "\n", k.line+1)
	lineMoved := k.line > len(lines) || sumOf(lines[k.line-1]) != k.sum
	return at.Line == k.line || lineMoved
}

var (
	keepValue   = regexp.MustCompile(`(?s)^(.+?)(?::([1-9]\d{0,8})(?::\d+)?)?$`)
	keepTrailer = regexp.MustCompile(`^(.+):([1-9]\d{0,8}) ([0-9a-f]{12})$`)
)

// NewKeep reads the values of --keep, whose paths start in the folder dir of the
// repository.
func NewKeep(flags []string, dir string) (*Keep, error) {
	k := &Keep{recorded: map[string][]keptLine{}}
	for _, flag := range flags {
		parts := keepValue.FindStringSubmatch(flag)
		if parts == nil {
			return nil, aherr.New(aherr.Usage, "--keep is empty; give PATH or PATH:LINE")
		}
		line, _ := strconv.Atoi(parts[2])
		k.flags = append(k.flags, keepFlag{flag, path.Join(dir, filepath.ToSlash(parts[1])), line})
	}
	return k, nil
}

// Read adds the trailers of a commit message. exists reports whether the tree that
// is to be rewritten has a file.
func (k *Keep) Read(message string, exists func(path string) bool) {
	for _, value := range trailer.Values(message, KeepTrailer) {
		parts := keepTrailer.FindStringSubmatch(value)
		if parts == nil {
			continue
		}
		file, err := strconv.Unquote(parts[1])
		if err != nil {
			file = parts[1]
		}
		line, _ := strconv.Atoi(parts[2])
		name := path.Base(file)
		k.recorded[name] = append(k.recorded[name], keptLine{path: file, line: line, sum: parts[3], fileMoved: !exists(file)})
	}
}

func (f keepFlag) covers(at specgraph.Location) bool {
	if f.line > 0 {
		return at.Path == f.path && at.Line == f.line
	}
	return at.Path == f.path || f.path == "." || strings.HasPrefix(at.Path, f.path+"/")
}

// Any reports whether anything is declined.
func (k *Keep) Any() bool { return k != nil && len(k.flags)+len(k.recorded) > 0 }

// Declined reports whether a flag or a trailer covers a line of a file.
func (k *Keep) Declined(file *specgraph.File, at specgraph.Location) bool {
	return k.inTrailer(file, at) || slices.ContainsFunc(k.flags, func(f keepFlag) bool { return f.covers(at) })
}

func (k *Keep) inTrailer(file *specgraph.File, at specgraph.Location) bool {
	return slices.ContainsFunc(k.recorded[path.Base(at.Path)], func(kept keptLine) bool { return kept.covers(file, at) })
}

// Trailers returns what records the flags, given the rewrites that were declined.
// It fails for a flag that declined none. The hint is then the command that list
// returns, which shows the rewrites, given the flags that did match.
func (k *Keep) Trailers(declined []specgraph.Location, list func(flags ...string) string) (trailers []string, err error) {
	var matched, unmatched []string
	for _, f := range k.flags {
		if slices.ContainsFunc(declined, f.covers) {
			matched = append(matched, "--keep="+f.written)
		} else {
			unmatched = append(unmatched, f.written)
		}
	}
	if len(unmatched) > 0 {
		return nil, aherr.New(aherr.Usage, "--keep %s matches no citation that would be rewritten", unmatched[0]).
			Hint(list(matched...), "see the rewrites, and give the path and line of one as they are printed")
	}
	for _, at := range declined {
		kept := keptLine{path: at.Path, line: at.Line, sum: sumOf(at.Source)}
		if slices.Contains(k.recorded[path.Base(at.Path)], kept) || !slices.ContainsFunc(k.flags, func(f keepFlag) bool { return f.covers(at) }) {
			continue
		}
		file := at.Path
		if quoted := strconv.Quote(file); quoted != `"`+file+`"` || strings.ContainsAny(file[:1], "'`") {
			file = quoted
		}
		trailers = append(trailers, fmt.Sprintf("%s%s:%d %s", KeepTrailer, file, at.Line, kept.sum))
	}
	return slices.Compact(trailers), nil
}
