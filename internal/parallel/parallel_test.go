package parallel_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ah/internal/parallel"
)

func TestEachDoesEveryJobOnce(t *testing.T) {
	for _, n := range []int{0, 1, 100} {
		done := make([][]int, parallel.Workers(n))
		parallel.Each(n, func(worker, i int) { done[worker] = append(done[worker], i) })
		all := slices.Sorted(slices.Values(slices.Concat(done...)))
		if len(all) != n || len(slices.Compact(all)) != n {
			t.Errorf("the workers did %v of %d jobs", done, n)
		}
	}
}

func TestEachPassesOnAPanic(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.HasPrefix(cause, "out of range") {
			t.Errorf("recovered %q", cause)
		}
	}()
	parallel.Each(8, func(_, _ int) { panic("out of range") })
}
