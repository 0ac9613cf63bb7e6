package git_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"ah/internal/infra/git"
	"ah/internal/testutil/gittest"
)

// All of this happens within one second, so only its content shows an edit that keeps a file's size.
func TestQuickStatusAgreesWithStatus(t *testing.T) {
	second := time.Now().Add(-time.Hour).Truncate(time.Second)
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			defer git.AlwaysCopyIndex(int(seed))()
			repo, random := gittest.New(t), rand.New(rand.NewPCG(seed, 0))
			repo.Git("config", "core.trustctime", "false") // which cannot be set back
			repo.Git("config", "core.untrackedCache", fmt.Sprint(seed%2 == 0))
			date := func(path string, ms time.Duration) {
				check(os.Chtimes(repo.Path(path), time.Time{}, second.Add(ms*time.Millisecond)))
			}
			write := func(path, text string, ms time.Duration) {
				check(os.WriteFile(repo.Path(path), []byte(text), 0o644))
				date(path, ms)
			}
			check(os.Mkdir(repo.Path("specs"), 0o755))
			var paths, edited []string
			for i := range 12 {
				paths = append(paths, fmt.Sprintf("specs/[%02d] a.md", i))
				write(paths[i], "cap is 3\n", 100)
			}
			repo.Git("add", ".")
			repo.Git("commit", "-m", "Start")
			date("specs", 100)
			repo.Git("status")
			date(".git/index", 200)

			for i, path := range paths {
				switch random.IntN(7) {
				case 0:
					write(path, "cap is 4\n", 200+time.Duration(i%2)*100)
				case 1:
					write(path, "cap is 30\n", 300)
				case 2:
					check(os.Remove(repo.Path(path)))
				case 3:
					write(path, "cap is 3\n", 300)
					continue
				default:
					continue
				}
				edited = append(edited, path)
			}
			write("specs/new.md", "new\n", 300)
			date("specs", 300)

			r, index := open(t, repo.Dir), repo.Read(".git/index")
			plain := must(r.Status(t.Context()))
			equal(t, "status", plain, git.Status{Modified: slices.Clip(edited), Untracked: []string{"specs/new.md"}})
			equal(t, "quick status", must(r.QuickStatus(t.Context())), plain)
			equal(t, "index", repo.Read(".git/index"), index)
		})
	}
}
