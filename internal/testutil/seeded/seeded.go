// Package seeded makes a package's property tests repeatable.
package seeded

import (
	"flag"
	"strconv"

	_ "pgregory.net/rapid" // for its flags
)

// Cases makes each property test run the same n cases every time. Call it from
// TestMain. The flags -rapid.checks and -rapid.seed (0 is random) override it.
func Cases(n int) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(n), "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
