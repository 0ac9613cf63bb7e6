package check

import (
	"ah/internal/infra/git"
	"ah/internal/report/phrase"
)

// Short is [git.Short].
func Short(id git.OID) string { return git.Short(id) }

// Count is [phrase.Count].
func Count(n int, noun string) string { return phrase.Count(n, noun) }
