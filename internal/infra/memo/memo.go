// Package memo caches the answers to questions whose answer never changes.
package memo

import "sync"

// Get returns the cached value for a key, or else calls compute. An error is not
// cached, since it may only mean that one caller timed out.
func Get[K comparable, V any](cache *sync.Map, key K, compute func() (V, error)) (V, error) {
	if known, ok := cache.Load(key); ok {
		return known.(V), nil
	}
	value, err := compute()
	if err == nil {
		cache.Store(key, value)
	}
	return value, err
}

// Of is [Get] for a function of the key that cannot fail.
func Of[K comparable, V any](cache *sync.Map, key K, compute func(K) V) V {
	value, _ := Get(cache, key, func() (V, error) { return compute(key), nil })
	return value
}
