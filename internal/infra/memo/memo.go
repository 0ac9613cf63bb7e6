// Package memo caches the answers to questions whose answer never changes.
package memo

import "sync"

// Get returns the cached value for a key, or else calls compute. An error is not
// cached, since it may only mean that one caller timed out.
func Get[V any](cache *sync.Map, key string, compute func() (V, error)) (V, error) {
	if known, ok := cache.Load(key); ok {
		return known.(V), nil
	}
	value, err := compute()
	if err == nil {
		cache.Store(key, value)
	}
	return value, err
}
