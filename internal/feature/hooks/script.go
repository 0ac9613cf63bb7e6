package hooks

import (
	"regexp"
	"strings"

	aherr "ah/errors"
)

// binaryKey holds the path of ah in the clone's own git config. No hook has the
// path in it, so a tracked or shared hook is the same on every machine, and
// does nothing in a clone that was not set up.
const binaryKey = "ah.binary"

const shebang = "#!/bin/sh\n"

// movedSuffix names the folder, beside the hooks folder, for the hooks that
// no block can be added to. There they keep their names and directory depth.
const movedSuffix = ".before-ah"

// The block runs before the rest of a script, which may exit at any point. It
// must be safe under sh -eu, and leave the arguments and stdin as it found them.
// AH_HOOK_RAN_IN stops a second report when a script runs itself or another hook.
const reportScript = `if [ "${AH_HOOK_RAN_IN-}" != "$PWD" ] &&@ONLY@
	ah_binary=$(git config --local --get ` + binaryKey + `); then
	export AH_HOOK_RAN_IN="$PWD"
	if [ ! -x "$ah_binary" ]; then
		printf 'ah: %s is gone, so nothing was checked; run "ah merge install" again\n' "$ah_binary" >&2
	else
@CALL@
	fi
fi
`

const (
	onlyMerges = "\n\tgit rev-parse -q --verify 'HEAD^2' >/dev/null &&"

	callPlain = `		"$ah_binary" merge hook @NAME@ "$@" </dev/null || :`

	callWithInput = `		ah_input=$(cat)
		printf '%s\n' "$ah_input" | "$ah_binary" merge hook @NAME@ "$@" || :
		[ -z "$ah_input" ] || exec <<AH_INPUT
$ah_input
AH_INPUT`

	findMoved = `ah_kept=$(CDPATH='' cd -P -- "$(dirname -- "$0")" && pwd)` + movedSuffix + "/@NAME@\n"

	runMoved      = `[ ! -x "$ah_kept" ] || "$ah_kept" "$@" || exit` + "\n"
	runMovedHusky = `[ ! -f "$ah_kept" ] || sh -e "$ah_kept" "$@" || exit` + "\n"
)

// A hook is a git hook that runs ah.
type hook struct{ name, only, call string }

var allHooks = []hook{
	{name: "post-merge", call: callPlain},
	{name: "post-commit", call: callPlain, only: onlyMerges},
	{name: "post-rewrite", call: callWithInput},
}

// block returns the hook's block. run is how it then runs the hook that was
// moved to make room for it, or "" if none was.
func (h hook) block(run string) string {
	text := strings.NewReplacer("@ONLY@", h.only, "@CALL@", h.call).Replace(reportScript)
	if run != "" {
		text += findMoved + run
	}
	return fence(scriptVersion, strings.ReplaceAll(text, "@NAME@", h.name))
}

var (
	shellShebang = regexp.MustCompile(`\A#![ \t]*(?:\S*/env[ \t]+(?:-S[ \t]+)?)?(?:\S*/)?(?:ba|da|a|k|z)?sh(?:[ \t][^\r\n]*)?\n`)
	// A script that execs an interpreter on itself is in that language too.
	polyglot = regexp.MustCompile(`exec[^\n(]*\$\{?0\b`)
)

// blockOffset returns where a block can go in a script, if a shell runs it. Git
// gives a script with no #! line to sh.
func blockOffset(script string) (offset int, ok bool) {
	offset = len(shellShebang.FindString(script))
	isShell := offset > 0 || !strings.HasPrefix(script, "#!")
	return offset, isShell && !strings.ContainsAny(script, "\x00\r") && !polyglot.MatchString(script)
}

// driverLine returns the shell command that git runs as the merge driver.
//
// Git treats any failure as a conflict, and whatever is in %A as the result.
// If that were our side, with no markers, `git add` would lose the other. So
// unless ah succeeded, or reported a conflict and wrote it, our side is put back
// and git's own text merge runs. Git quotes %P itself; the other names need no quotes.
func driverLine(binary string) string {
	ah := strings.ReplaceAll(aherr.Command(binary), "%", "%%")
	return strings.Join([]string{
		`trap 'rm -f %A.ours' EXIT`,
		`if cp %A %A.ours && [ -s ` + ah + ` ]`,
		`then ` + ah + ` merge driver --marker-size %L -- %O %A %B %P`,
		`case $? in 0) exit 0;; 1) cmp -s %A %A.ours || exit 1;; esac`,
		`mv -f %A.ours %A || exit 1`,
		`fi`,
		`git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1`,
	}, "; ")
}
