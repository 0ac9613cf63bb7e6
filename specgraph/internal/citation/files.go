package citation

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"ah/specgraph/internal/prose"
)

// An Owner says whose text a file is, and so whether it may be rewritten.
type Owner uint8

// The owners.
const (
	// Team is for a file that the repository's people write.
	Team Owner = iota
	// Generator is for a generated file. Its citations are listed, and not changed.
	Generator
	// Others is for vendored files, lock files, patches, snapshots and test data,
	// whose numbers are not this repository's.
	Others
)

// The attributes with which GitHub's Linguist is told whose a file is.
const (
	vendored  = "linguist-vendored"
	generated = "linguist-generated"
)

// Attributes are the lines of one tree's .gitattributes files that say whose
// files are, with the weakest first.
type Attributes []attribute

type attribute struct {
	dir, glob, name string
	set             bool
}

// Add returns a with the lines of the .gitattributes file in dir, which override
// those before them.
func (a Attributes) Add(dir, text string) Attributes {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		written := strings.Fields(line)[0]
		glob := written
		if quoted, err := strconv.QuotedPrefix(line); err == nil {
			written = quoted
			glob, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
		}
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		for word := range strings.FieldsSeq(line[len(written):]) {
			name, value, _ := strings.Cut(strings.TrimLeft(word, "-!"), "=")
			if name == vendored || name == generated {
				a = append(a, attribute{dir, strings.TrimPrefix(glob, "/"), name, word[0] == name[0] && value != "false"})
			}
		}
	}
	return a
}

// lookup returns whether an attribute is set for a file, and whether any line says.
func (a Attributes) lookup(file, name string) (set, found bool) {
	for _, line := range slices.Backward(a) {
		rest, within := strings.CutPrefix(file, line.dir+"/")
		if line.name == name && (within || line.dir == ".") && doublestar.MatchUnvalidated(line.glob, rest) {
			return line.set, true
		}
	}
	return false, false
}

// OwnerOf returns whose a file is. An attribute counts if any of the trees sets
// it. One that is unset overrides the file's name and header.
func OwnerOf(file, text string, trees []Attributes) Owner {
	has := func(name string, usual bool) bool {
		for _, attributes := range trees {
			set, found := attributes.lookup(file, name)
			if set {
				return true
			}
			usual = usual && !found
		}
		return usual
	}
	switch {
	case has(vendored, isOthers(file)):
		return Others
	case has(generated, isGenerated(file, text)):
		return Generator
	}
	return Team
}

// IsOthersFolder reports whether a folder of that name holds vendored files or test data.
func IsOthersFolder(name string) bool {
	return prose.IsOneOf(name, "vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "node_modules", "bower_components",
		"site-packages", ".yarn", "testdata", "test-data", "test_data", "fixtures", "__fixtures__", "snapshots", "__snapshots__", "cassettes")
}

func isOthers(file string) bool {
	dir, name := path.Split(file)
	return slices.ContainsFunc(strings.Split(dir, "/"), IsOthersFolder) ||
		prose.IsOneOf(path.Ext(name), ".lock", ".lockfile", ".patch", ".diff", ".snap", ".ambr", ".golden", ".map") ||
		prose.IsOneOf(name, "go.sum", "go.work.sum", "npm-shrinkwrap.json", "Package.resolved") ||
		strings.Contains(name, "-lock.") && prose.IsOneOf(path.Ext(name), ".json", ".yaml", ".yml") ||
		strings.Contains(name, ".lock.") || strings.Contains(name, ".min.") || strings.Contains(name, ".approved.") || strings.Contains(name, ".verified.")
}

// headerSize is how far into a file its generator's notice may be, in bytes.
const headerSize = 2048

var generatedNotice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\x{feff}?[ \t]*(//|#|/?\*|--|<!--|;|%|\.\.|""")[^\w\n]*(@generated\b|(?i:(this (file|code) (is|was) |code )?(auto-?|automatically )?generated\b.*\bdo not (edit|modify)))`)
})

func isGenerated(file, text string) bool {
	header := text[:min(len(text), headerSize)]
	maySaySo := strings.Contains(header, "enerated") || strings.Contains(header, "ENERATED")
	return maySaySo && generatedNotice().MatchString(header) || strings.Contains(path.Base(file), ".pb.")
}
