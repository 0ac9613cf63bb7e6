// Command bench builds large repositories and long histories, and compares ah's time on
// them with git's. The "floor" is the time git takes to read every blob once.
//
//	go run ./internal/testutil/bench [-only PART] [-repo DIR] [-cpu] [-scale]
//
// It exits 1 if a figure misses its bound.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"time"

	"ah/internal/testutil/synth"
)

func main() {
	b := &bench{}
	flag.IntVar(&b.specs, "specs", 10_000, "the number of specs")
	flag.IntVar(&b.runs, "runs", 5, "the minimum number of runs of each command; the median is reported")
	flag.BoolVar(&b.scale, "scale", false, "also measure ten times as many specs")
	flag.StringVar(&b.given, "repo", "", "measure the audit and the pull requests of this `repository`, and nothing else")
	flag.StringVar(&b.only, "only", "", "measure one `part`: history, branch or specs")
	flag.IntVar(&b.merges, "merges", 3000, "the length of the longest history")
	flag.BoolVar(&b.cpu, "cpu", false, "apply the bounds to CPU time, which varies less on a busy machine")
	flag.StringVar(&b.binary, "ah", "", "measure this `binary` instead of building one")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.main(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	if b.missed {
		os.Exit(1)
	}
}

type bench struct {
	specs, merges, runs int
	scale, cpu          bool
	given, only         string

	dir, binary string
	missed      bool
}

func (b *bench) main(ctx context.Context) (err error) {
	if !slices.Contains([]string{"", "history", "branch", "specs"}, b.only) {
		return fmt.Errorf("unknown part %q; use history, branch or specs", b.only)
	}
	if b.runs < 1 || b.merges < 10 || b.specs < 100 {
		return errors.New("-runs must be at least 1, -merges at least 10, and -specs at least 100")
	}
	if b.dir, err = os.MkdirTemp("", "ah-bench-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.dir) }()
	if b.binary == "" {
		b.binary = filepath.Join(b.dir, "ah")
		build := exec.CommandContext(ctx, "go", "build", "-o", b.binary, "ah/cmd/ah")
		build.Env = append(os.Environ(), "CGO_ENABLED=0") // as for a release
		if out, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("go build: %w: %s", err, out)
		}
	}
	if b.binary, err = filepath.Abs(b.binary); err != nil {
		return err
	}
	if b.given != "" {
		return b.repository(ctx)
	}
	for _, part := range []struct {
		name    string
		measure func(context.Context) error
	}{{"history", b.histories}, {"branch", b.longBranch}, {"specs", b.dialects}} {
		if b.only == "" || b.only == part.name {
			if err := part.measure(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) dialects(ctx context.Context) error {
	for _, records := range []bool{false, true} {
		fmt.Printf("%d %s\n", b.specs, map[bool]string{false: "specodelic specs", true: "decision records"}[records])
		if err := b.dialect(ctx, records); err != nil {
			return err
		}
	}
	return nil
}

// row prints a figure, and notes if it is above its bound.
func (b *bench) row(what, measured string, figure, bound float64, unit string) {
	verdict := fmt.Sprintf("at most %g", bound)
	if figure > bound {
		verdict, b.missed = verdict+"  MISSED", true
	} else if math.IsInf(bound, 1) {
		verdict = "no bound"
	}
	fmt.Printf("  %-36s %8.2f %-12s %-19s %s\n", what, figure, unit, verdict, measured)
}

// ratio prints how a sample compares with a yardstick, by both clocks.
func (b *bench) ratio(what string, s, yardstick sample, bound float64, of string) {
	measured := fmt.Sprintf("%v (%.2fx), CPU %v (%.2fx)", s.took.Round(time.Millisecond), float64(s.took)/float64(yardstick.took),
		s.cpu.Round(time.Millisecond), float64(s.cpu)/float64(yardstick.cpu))
	b.row(what, measured, b.times(s, yardstick), bound, "x "+of)
}

// times returns the ratio that the bounds apply to.
func (b *bench) times(s, yardstick sample) float64 {
	if b.cpu {
		return float64(s.cpu) / float64(yardstick.cpu)
	}
	return float64(s.took) / float64(yardstick.took)
}

// bounds are those of a check of a large repository: two ratios to the floor, and megabytes.
type bounds struct{ cold, warm, memory float64 }

var (
	specBounds   = bounds{cold: 1.6, warm: 0.15, memory: 250}
	recordBounds = bounds{cold: 2.5, warm: 0.5, memory: 250}
)

func (b *bench) build(ctx context.Context, opts synth.Options) (*synth.Repo, error) {
	dir, err := os.MkdirTemp(b.dir, "repo")
	if err != nil {
		return nil, err
	}
	repo, err := synth.Build(ctx, dir, opts)
	if err != nil {
		return nil, err
	}
	return repo, checkOut(ctx, dir)
}

// checkOut makes the work tree that of main, since a check looks there for uncommitted specs.
func checkOut(ctx context.Context, dir string) error {
	if _, _, err := run(ctx, dir, "git", "reset", "--quiet", "--hard"); err != nil {
		return fmt.Errorf("git reset: %w", err)
	}
	return nil
}

func (b *bench) cold(ctx context.Context, dir string, most bounds) (sample, error) {
	floor, cold, err := b.pair(ctx, dir, func() error { return removeCache(dir) })
	if err == nil {
		fmt.Printf("  %-36s %8s\n", "floor", floor.took.Round(time.Millisecond))
		b.ratio("cold", cold, floor, most.cold, "floor")
		if cold.peak > 0 {
			b.row("peak memory, cold", "", float64(cold.peak)/1e6, most.memory, "MB")
		}
	}
	return cold, err
}

// removeCache removes the cache, which a fresh clone does not have.
func removeCache(dir string) error { return os.RemoveAll(filepath.Join(dir, ".git", "ah", "cache")) }

func (b *bench) dialect(ctx context.Context, records bool) error {
	repo, err := b.build(ctx, synth.Options{Specs: b.specs, Records: records, History: 200})
	if err != nil {
		return err
	}
	most := specBounds
	if records {
		most = recordBounds
	}
	cold, err := b.cold(ctx, repo.Dir, most)
	if err != nil {
		return err
	}
	floor, warm, err := b.pair(ctx, repo.Dir, func() error { return errors.Join(repo.Advance(ctx), checkOut(ctx, repo.Dir)) })
	if err != nil {
		return err
	}
	b.ratio("warm", warm, floor, most.warm, "floor")

	var small sample
	for i, c := range []struct {
		what  string
		opts  synth.Options
		bound float64
	}{
		{"100 specs, cold", synth.Options{Specs: 100}, 5},
		{"100 specs, after 20,000 commits", synth.Options{Specs: 100, History: 20_000}, 1.5},
		// Any of them might be an uncommitted spec, or cite the number that a repair would take.
		{"100 specs, among 100,000 other files", synth.Options{Specs: 100, Others: 100_000}, math.Inf(1)},
	} {
		c.opts.Records = records
		floor, check, err := b.measure(ctx, c.opts)
		if err != nil {
			return err
		}
		if i == 0 {
			small = check
			b.ratio(c.what, check, floor, c.bound, "its floor")
		} else {
			b.ratio(c.what, check, small, c.bound, "100 specs")
		}
	}
	if !b.scale {
		return nil
	}
	_, large, err := b.measure(ctx, synth.Options{Specs: 10 * b.specs, Records: records, History: 200})
	if err == nil {
		b.ratio(fmt.Sprintf("%d specs, cold", 10*b.specs), large, cold, 12, "cold")
	}
	return err
}

// longBranch compares a branch that has merged main 200 times with one that has 20 times.
func (b *bench) longBranch(ctx context.Context) error {
	fmt.Println("a branch with 1,000 files that cite a record which must move")
	var checks []sample
	for _, merges := range []int{20, 200} {
		repo, err := synth.LongBranch(ctx, filepath.Join(b.dir, fmt.Sprint("merges", merges)), 1000, merges)
		if err != nil {
			return err
		}
		_, check, err := b.pair(ctx, repo.Dir, func() error { return removeCache(repo.Dir) })
		if err != nil {
			return err
		}
		checks = append(checks, check)
	}
	b.ratio("200 merges of main, cold", checks[1], checks[0], 12, "20 merges")
	if peak := checks[1].peak; peak > 0 {
		b.row("peak memory", "", float64(peak)/1e6, 400, "MB")
	}
	return nil
}

// measure times a cold check of a new repository.
func (b *bench) measure(ctx context.Context, opts synth.Options) (floor, check sample, err error) {
	repo, err := b.build(ctx, opts)
	if err != nil {
		return floor, check, err
	}
	defer func() { _ = os.RemoveAll(repo.Dir) }()
	return b.pair(ctx, repo.Dir, func() error { return removeCache(repo.Dir) })
}
