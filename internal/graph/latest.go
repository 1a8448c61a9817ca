package graph

import (
	"slices"
	"sync"
)

const keptLatest = 12

// Latest holds the answers that were asked for last. The zero value is ready,
// and it is safe for concurrent use.
type Latest[K comparable, T any] struct {
	mu sync.Mutex
	// entries has the one that was used last at its end.
	entries []latestEntry[K, T]
}

type latestEntry[K comparable, T any] struct {
	key    K
	answer func() (T, error)
}

// Get returns the answer for a key. Others who ask while it is computed wait for it.
func (l *Latest[K, T]) Get(key K, compute func() (T, error)) (T, error) {
	l.mu.Lock()
	var used latestEntry[K, T]
	if i := slices.IndexFunc(l.entries, func(e latestEntry[K, T]) bool { return e.key == key }); i >= 0 {
		used = l.entries[i]
		l.entries = slices.Delete(l.entries, i, i+1)
	} else {
		used = latestEntry[K, T]{key, sync.OnceValues(compute)}
		l.entries = slices.Delete(l.entries, 0, max(0, len(l.entries)+1-keptLatest))
	}
	l.entries = append(l.entries, used)
	l.mu.Unlock()
	return used.answer()
}
