package hooks

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A block's version goes up with any change to how it is written, so that an
// older ah does not undo a newer one's work in a tracked file.
const (
	scriptVersion     = 1 // of the hooks and the driver's command
	attributesVersion = 2
)

// createdNote marks a file that did not exist before, so that uninstalling can
// tell it from one that was empty.
const createdNote = "# Created by \"ah merge install\".\n"

var (
	opening = regexp.MustCompile(`(?m)(?:^|\x{feff})(# >>> ah \(format (\d+)\).*\n)`)
	closing = regexp.MustCompile(`(?m)^# <<< ah\r?(?:\n|\z)`)
)

// fence returns body as a block.
func fence(version int, body string) string {
	return fmt.Sprintf("# >>> ah (format %d): \"ah merge install\" rewrites this block\n%s# <<< ah\n", version, body)
}

// A fenced is a file's text, split around ah's block. With no block, all of it
// is in after.
type fenced struct {
	before, block, after string
	version              int
}

func splitFenced(text string) (fenced, error) {
	open := opening.FindStringSubmatchIndex(text)
	if open == nil {
		return fenced{after: text}, nil
	}
	start := open[2]
	end := closing.FindStringIndex(text[start:])
	if end == nil || opening.MatchString(text[open[1]:]) {
		return fenced{}, errors.New(`ah's block is damaged: there must be one "# >>> ah" line, and then one "# <<< ah"`)
	}
	version, _ := strconv.Atoi(text[open[4]:open[5]])
	return fenced{text[:start], text[start : start+end[1]], text[start+end[1]:], version}, nil
}

// with returns the text with block in place of the old one or, if it has none,
// at the byte offset given. The block uses the file's line endings.
func (f fenced) with(block string, offset int) string {
	if f.block == "" {
		f.before, f.after = f.after[:offset], f.after[offset:]
	}
	if first, _, _ := strings.Cut(f.before+f.block+f.after, "\n"); strings.HasSuffix(first, "\r") {
		block = strings.ReplaceAll(block, "\n", "\r\n")
	}
	return f.before + block + f.after
}

// without returns the text with everything that ah wrote removed, and whether to
// delete the file because ah created it and nobody added to it.
func (f fenced) without() (text string, remove bool) {
	for _, note := range []string{createdNote, strings.ReplaceAll(createdNote, "\n", "\r\n")} {
		if before, created := strings.CutSuffix(f.before, note); created {
			rest := strings.TrimSpace(before + f.after)
			return before + f.after, rest == "" || rest == strings.TrimSpace(shebang)
		}
	}
	return f.before + f.after, false
}
