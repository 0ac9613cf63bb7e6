package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ah/internal/testutil/gittest"
)

// A team is a repository and the model of it. Every file is made of paragraphs. A
// note is a paragraph with an id, and most notes cite an entry.
type team struct {
	t     *testing.T
	kind  entryKind
	rand  *rand.Rand
	repo  *gittest.Repo
	home  string
	clock int
	log   []string
	// updates says that repairs are pushed to the open branches.
	updates bool

	open   []*branch
	landed []string         // the slugs of main's entries
	onMain map[string][]int // their numbers there
	ids    int
	// meant holds the slug that each note cites, or "".
	meant  map[string]string
	listed map[string]bool // the notes that the gate called doubtful
	// written holds every paragraph that anyone wrote, without its numbers.
	written map[string]bool
	// once holds what may be done only once, so that git's own conflicts stay simple.
	once map[string]bool
}

const sourceFiles, linesPerFile = 3, 8

var (
	noteID = regexp.MustCompile(`\bnote[a-z]{2}\b`)
	slugID = regexp.MustCompile(`\b(note|boat|line)[a-z]{2}\b`)
	digits = regexp.MustCompile(`\d+`)
)

func masked(block string) string  { return digits.ReplaceAllString(block, "N") }
func oneLine(block string) string { return strings.Join(strings.Fields(block), " ") }

func blocks(text string) []string {
	return slices.DeleteFunc(strings.Split(strings.TrimSuffix(text, "\n"), "\n\n"), func(block string) bool { return block == "" })
}

func newTeam(t *testing.T, kind entryKind, r *rand.Rand) *team {
	tm := &team{
		t: t, kind: kind, rand: r, repo: gittest.At(t, t.TempDir()), home: t.TempDir(), clock: 1_700_000_000,
		meant: map[string]string{}, listed: map[string]bool{}, written: map[string]bool{}, once: map[string]bool{},
	}
	tm.git("init", "-q", "--template=", "-b", "main")
	for range sourceFiles {
		var lines []string
		for range linesPerFile {
			lines = append(lines, fmt.Sprintf("The step %[1]s runs after the others, and then %[1]s is logged.", tm.newID("line")))
		}
		tm.write("src/"+tm.newID("part")+".txt", lines)
	}
	for range 3 {
		tm.landed = append(tm.landed, tm.addEntry())
	}
	tm.git("add", "-A")
	tm.git("commit", "-q", "-m", "Start")
	return tm
}

func (tm *team) newID(prefix string) string {
	tm.ids++
	return fmt.Sprintf("%s%c%c", prefix, 'a'+tm.ids/26, 'a'+tm.ids%26)
}

func (tm *team) fatalf(format string, args ...any) {
	tm.t.Helper()
	tm.t.Fatalf("%s\n\n%s", strings.Join(tm.log, "\n"), fmt.Sprintf(format, args...))
}

// try runs a program a minute after the last, and returns all that it printed.
func (tm *team) try(program string, args ...string) (string, bool) {
	tm.clock += 60
	cmd := exec.CommandContext(tm.t.Context(), program, args...)
	date := fmt.Sprintf("_DATE=%d +0000", tm.clock)
	cmd.Dir, cmd.Env = tm.repo.Dir, append(gittest.Env(tm.home), "PATH="+os.Getenv("PATH"), "GIT_AUTHOR"+date, "GIT_COMMITTER"+date)
	out, err := cmd.CombinedOutput()
	tm.log = append(tm.log, fmt.Sprint("$ ", program, " ", strings.Join(args, " "), " # ", err))
	return strings.TrimSuffix(string(out), "\n"), err == nil
}

func (tm *team) git(args ...string) string {
	tm.t.Helper()
	out, ok := tm.try("git", args...)
	if !ok {
		tm.fatalf("%s", out)
	}
	return out
}

// files returns the work tree, less what git and ah keep there.
func (tm *team) files() map[string]string {
	files := map[string]string{}
	if err := fs.WalkDir(os.DirFS(tm.repo.Dir), ".", func(path string, d fs.DirEntry, err error) error {
		if path == ".git" || path == ".ah" {
			return fs.SkipDir
		}
		if err == nil && !d.IsDir() {
			files[path] = tm.repo.Read(path)
		}
		return err
	}); err != nil {
		tm.t.Fatal(err)
	}
	return files
}

func (tm *team) write(path string, paragraphs []string) {
	for _, block := range paragraphs {
		tm.written[masked(block)] = true
	}
	tm.repo.Write(gittest.Files{path: strings.Join(paragraphs, "\n\n") + "\n"})
}

func (tm *team) appendTo(path, text string) {
	tm.write(path, append(blocks(tm.files()[path]), blocks(text)...))
}

// addEntry takes the number after the highest in the work tree.
func (tm *team) addEntry() (slug string) {
	slug, n := tm.newID("boat"), 1
	for _, numbers := range tm.kind.numbers(tm.files()) {
		n = max(n, slices.Max(numbers)+1)
	}
	tm.appendTo(tm.kind.add(n, slug))
	if tm.kind.index != "" {
		tm.appendTo(tm.kind.index, tm.kind.row(n, slug))
	}
	return slug
}

// A spot is a paragraph of a file.
type spot struct {
	path  string
	index int
	block string
}

// anySpot returns a random paragraph that matches, and has not been taken for a purpose.
func (tm *team) anySpot(purpose string, pattern *regexp.Regexp) (spot, bool) {
	var spots []spot
	files := tm.files()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		for i, block := range blocks(files[path]) {
			if pattern.MatchString(block) && !tm.once[purpose+slugID.FindString(block)] {
				spots = append(spots, spot{path, i, block})
			}
		}
	}
	if len(spots) == 0 {
		return spot{}, false
	}
	s := spots[tm.rand.IntN(len(spots))]
	tm.once[purpose+slugID.FindString(s.block)] = true
	return s, true
}

func (tm *team) replace(s spot, with ...string) {
	tm.write(s.path, slices.Replace(blocks(tm.repo.Read(s.path)), s.index, s.index+1, with...))
}

// cite writes a note that cites an entry, in a new file or an old one.
func (tm *team) cite(b *branch, slug string) {
	numbers := tm.kind.numbers(tm.files())
	if len(numbers[slug]) != 1 {
		return
	}
	// While two entries share a number, a bare number is the branch's own.
	for other, held := range numbers {
		if other != slug && slices.Contains(held, numbers[slug][0]) && (!slices.Contains(b.own, slug) || slices.Contains(tm.landed, slug)) {
			return
		}
	}
	id, forms := tm.newID("note"), tm.kind.cite(numbers[slug][0], slug)
	// Once a rebase has dropped a stack's old base, nothing tells what a plain number
	// meant that was written after main had given it up.
	if now, landed := tm.onMain[slug]; landed && b.forkAt != "" && now[0] != numbers[slug][0] {
		if forms = slices.DeleteFunc(forms, func(form string) bool { return !strings.Contains(form, slug) }); len(forms) == 0 {
			return
		}
	}
	note := fmt.Sprintf("As %s explains, we follow %s here and keep %[1]s in mind.", id, forms[tm.rand.IntN(len(forms))])
	tm.meant[id], tm.log = slug, append(tm.log, "# "+note+" ("+slug+")")
	if s, ok := tm.anySpot("follow", regexp.MustCompile(`^The step`)); ok && tm.rand.IntN(3) > 0 {
		tm.replace(s, s.block, note)
	} else {
		tm.write("src/"+id+".txt", []string{note})
	}
}

func (tm *team) editEntry(slug string) {
	if len(tm.kind.numbers(tm.files())[slug]) != 1 {
		return
	}
	if s, ok := tm.anySpot("edit", regexp.MustCompile(`^We have chosen `+slug)); ok {
		id := tm.newID("note")
		tm.meant[id] = ""
		tm.replace(s, s.block, "We added "+id+" after a review.")
	}
}

func (tm *team) moveFile() {
	old := slices.DeleteFunc(slices.Sorted(maps.Keys(tm.files())), func(path string) bool { return !strings.HasPrefix(path, "src/part") || tm.once[path] })
	if len(old) > 1 { // one stays, or git would take the whole folder to have moved
		tm.once[old[0]] = true
		tm.repo.Write(gittest.Files{old[0]: gittest.Deleted, "lib/" + filepath.Base(old[0]): tm.repo.Read(old[0])})
	}
}

func wrapped(note string) string {
	return "  " + strings.NewReplacer(" we follow ", " we\n  follow ", " here and ", "\n  here and ").Replace(oneLine(note))
}

func (tm *team) wrapAgain() {
	if s, ok := tm.anySpot("wrap", regexp.MustCompile(`^As note`)); ok {
		tm.replace(s, wrapped(s.block))
	}
}

// noteAt returns the id of the note that holds a line of the work tree.
func (tm *team) noteAt(path string, line int) string {
	for _, block := range blocks(tm.repo.Read(path)) {
		if line -= strings.Count(block, "\n") + 2; line <= 0 {
			return noteID.FindString(block)
		}
	}
	return ""
}

// resolveConflicts does what a careful person would: it keeps each paragraph of either
// side once, with main's numbers. It reports whether there was a conflict.
func (tm *team) resolveConflicts(only ...string) bool {
	paths := strings.Fields(tm.git(append([]string{"diff", "--name-only", "--diff-filter=U", "--"}, only...)...))
	mains, others := ":3:", ":2:"
	if _, merging := tm.try("git", "rev-parse", "-q", "--verify", "MERGE_HEAD"); !merging {
		mains, others = others, mains
	}
	key := func(block string) string {
		return cmp.Or(noteID.FindString(block), masked(block))
	}
	tm.log = append(tm.log, fmt.Sprint("# resolve ", paths))
	for _, path := range paths {
		stage := func(stage string) []string {
			if text, ok := tm.try("git", "show", stage+path); ok {
				return blocks(text)
			}
			return nil
		}
		merged, base, at := stage(mains), stage(":1:"), 0
		for _, block := range stage(others) {
			i := slices.IndexFunc(merged, func(other string) bool { return key(other) == key(block) })
			switch {
			case i < 0:
				i, merged = at, slices.Insert(merged, at, block)
			case slices.Contains(base, merged[i]):
				merged[i] = block
			case strings.HasPrefix(block, "  As note"):
				merged[i] = wrapped(merged[i])
			}
			at = i + 1
		}
		tm.repo.Write(gittest.Files{path: strings.Join(merged, "\n\n") + "\n"})
	}
	return len(paths) > 0
}
