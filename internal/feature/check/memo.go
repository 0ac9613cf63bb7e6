package check

import "sync"

// remember returns what compute gave for a key before, or else calls it. A failure
// is not kept, since it may be only that one check's time was up.
func remember[V any](memo *sync.Map, key string, compute func() (V, error)) (V, error) {
	if known, ok := memo.Load(key); ok {
		return known.(V), nil
	}
	value, err := compute()
	if err == nil {
		memo.Store(key, value)
	}
	return value, err
}
