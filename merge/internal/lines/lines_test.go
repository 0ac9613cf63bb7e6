package lines

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ah/internal/testutil/gittest"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string][]string{"": {}, "a": {"a"}, "a\r\n\nb\rc": {"a\r\n", "\n", "b\rc"}} {
		if got := Split(text); !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestMatch(t *testing.T) {
	for _, tt := range []struct {
		name, a, b string // a character is a line
		want       []int
	}{
		{"nothing shared", "ab", "cd", []int{-1, -1}},
		{"a paragraph added", "a c", "a b c", []int{0, 1, 4}},
		{"a repeat goes last", "xaay", "zaaay", []int{-1, 2, 3, 4}},
		{"a line moved", "abcd", "bcda", []int{-1, 0, 1, 2}},
		{"only repeats", "xababy", "zababw", []int{-1, 1, 2, 3, 4, -1}},
		{"a blank line does not outweigh text", " aa", "aa ", []int{-1, 0, 1}},
	} {
		if got := Match(strings.Split(tt.a, ""), strings.Split(tt.b, "")); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %v, want %v", tt.name, got, tt.want)
		}
	}
}

func TestRegionsCoverEachText(t *testing.T) {
	text := rapid.SliceOfN(rapid.SampledFrom(strings.Split("abcdefg  ", "")), 0, 300)
	rapid.Check(t, func(t *rapid.T) {
		base, ours, theirs := text.Draw(t, "base"), text.Draw(t, "ours"), text.Draw(t, "theirs")
		last := -1
		for i, j := range Match(base, ours) {
			if j >= 0 && (j <= last || base[i] != ours[j]) {
				t.Fatalf("line %d is matched with %d", i, j)
			}
			last = max(last, j)
		}
		var b, o, th []string
		for _, r := range Merge(base, ours, theirs) {
			b, o, th = append(b, r.Base.In(base)...), append(o, r.Ours.In(ours)...), append(th, r.Theirs.In(theirs)...)
		}
		if !slices.Equal(b, base) || !slices.Equal(o, ours) || !slices.Equal(th, theirs) {
			t.Fatalf("the regions hold %q, %q and %q", b, o, th)
		}
	})
}

// paragraphs returns n distinct lines with a blank one after every third.
func paragraphs(n int) (text []string) {
	for i := range n {
		if text = append(text, fmt.Sprintf("line %d\n", i)); i%3 == 2 {
			text = append(text, "\n")
		}
	}
	return text
}

func edited(r *rand.Rand, text []string, edits int) []string {
	text = slices.Clone(text)
	for range edits {
		at, fresh := r.IntN(len(text)), fmt.Sprintf("new %d\n", r.IntN(4*edits))
		text = slices.Replace(text, at, at+r.IntN(2), [][]string{nil, {fresh}, {fresh, "\n"}}[r.IntN(3)]...)
	}
	return text
}

func TestMergeAgreesWithGit(t *testing.T) {
	r, dir, conflicts := rand.New(rand.NewPCG(1, 2)), t.TempDir(), 0
	const cases = 200
	for range cases {
		base := paragraphs(12)
		ours, theirs := edited(r, base, 2), edited(r, base, 2)
		got, clean := "", true
		for _, region := range Merge(base, ours, theirs) {
			got += strings.Join(region.Take(ours, theirs), "")
			clean = clean && region.Outcome != Conflict
		}
		want, wantClean := mergeFile(t, dir, ours, base, theirs)
		if clean != wantClean || clean && got != want {
			t.Errorf("base %q\nours %q\ntheirs %q\ngot %q, clean %t\ngit %q", base, ours, theirs, got, clean, want)
		}
		if !clean {
			conflicts++
		}
	}
	if conflicts == 0 || conflicts == cases {
		t.Errorf("%d of %d cases conflict, so one outcome is untested", conflicts, cases)
	}
}

func mergeFile(t *testing.T, dir string, texts ...[]string) (merged string, clean bool) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", "merge-file", "-p")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), gittest.Env(dir)...)
	for i, text := range texts {
		path := filepath.Join(dir, fmt.Sprint(i))
		if err := os.WriteFile(path, []byte(strings.Join(text, "")), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd.Args = append(cmd.Args, path)
	}
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() > 127) {
		t.Fatal(err)
	}
	return string(out), err == nil
}

func BenchmarkMatch(b *testing.B) {
	for _, n := range []int{5_000, 50_000} {
		r := rand.New(rand.NewPCG(1, 2))
		prose, repeats := paragraphs(n), make([]string, n)
		for i := range repeats {
			repeats[i] = fmt.Sprint(r.IntN(8))
		}
		for name, text := range map[string][]string{"prose": prose, "repeats": repeats} {
			other := edited(r, text, n/100)
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					Match(text, other)
				}
			})
		}
	}
}
