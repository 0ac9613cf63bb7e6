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
	"ah/specgraph"
)

// KeepTrailer records a line whose citations a person chose to leave as they are:
//
//	Ah-Keep: src/sdk.go:12 5b1f0c3e9a7d
//
// The last word is the start of the SHA-256 of the line's words, joined by single
// spaces. With the file's name it finds the line again after a rebase has moved it.
const KeepTrailer = "Ah-Keep: "

// Keep holds the rewrites that a person has declined, by flag or in a trailer.
type Keep struct {
	flags    []keepFlag
	recorded map[keptLine]bool
	files    map[string]bool // the names in recorded
}

type keepFlag struct {
	written, path string
	line          int // 0 for every line
}

type keptLine struct{ name, sum string }

func keptLineAt(at specgraph.Location) keptLine {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(at.Source), " ")))
	return keptLine{path.Base(at.Path), fmt.Sprintf("%x", sum[:6])}
}

var (
	keepValue   = regexp.MustCompile(`(?s)^(.+?)(?::([1-9]\d{0,8})(?::\d+)?)?$`)
	keepTrailer = regexp.MustCompile(`(?m)^[ \t*>-]*` + KeepTrailer + `(.+):\d+ ([0-9a-f]{12})\s*$`)
)

// NewKeep reads the values of --keep, whose paths start in the folder dir of the
// repository, and the trailers of some commit messages.
func NewKeep(flags []string, dir string, messages []string) (*Keep, error) {
	k := &Keep{recorded: map[keptLine]bool{}, files: map[string]bool{}}
	for _, flag := range flags {
		parts := keepValue.FindStringSubmatch(flag)
		if parts == nil {
			return nil, aherr.New(aherr.Usage, "--keep is empty; give PATH or PATH:LINE")
		}
		line, _ := strconv.Atoi(parts[2])
		k.flags = append(k.flags, keepFlag{flag, path.Join(dir, filepath.ToSlash(parts[1])), line})
	}
	for _, message := range messages {
		for _, parts := range keepTrailer.FindAllStringSubmatch(message, -1) {
			file, err := strconv.Unquote(parts[1])
			if err != nil {
				file = parts[1]
			}
			k.recorded[keptLine{path.Base(file), parts[2]}], k.files[path.Base(file)] = true, true
		}
	}
	return k, nil
}

func (f keepFlag) covers(at specgraph.Location) bool {
	if f.line > 0 {
		return at.Path == f.path && at.Line == f.line
	}
	return at.Path == f.path || f.path == "." || strings.HasPrefix(at.Path, f.path+"/")
}

// Any reports whether anything is declined.
func (k *Keep) Any() bool { return k != nil && len(k.flags)+len(k.recorded) > 0 }

// Declined reports whether a flag or a trailer covers a line.
func (k *Keep) Declined(at specgraph.Location) bool {
	return k.inTrailer(at) || slices.ContainsFunc(k.flags, func(f keepFlag) bool { return f.covers(at) })
}

func (k *Keep) inTrailer(at specgraph.Location) bool {
	return k.files[path.Base(at.Path)] && k.recorded[keptLineAt(at)]
}

// Trailers returns what records the flags, given the rewrites that were declined.
// It fails for a flag that declined none; list is a command that shows them all.
func (k *Keep) Trailers(declined []specgraph.Location, list string) (trailers []string, err error) {
	for _, f := range k.flags {
		if !slices.ContainsFunc(declined, f.covers) {
			return nil, aherr.New(aherr.Usage, "--keep %s matches no citation that would be rewritten", f.written).
				Hint(list, "see the rewrites, and give the path and line of one as they are printed")
		}
	}
	for _, at := range declined {
		if k.inTrailer(at) || !slices.ContainsFunc(k.flags, func(f keepFlag) bool { return f.covers(at) }) {
			continue
		}
		file := at.Path
		if quoted := strconv.Quote(file); quoted != `"`+file+`"` || strings.ContainsAny(file[:1], "'`") {
			file = quoted
		}
		trailers = append(trailers, fmt.Sprintf("%s%s:%d %s", KeepTrailer, file, at.Line, keptLineAt(at).sum))
	}
	return slices.Compact(trailers), nil
}
