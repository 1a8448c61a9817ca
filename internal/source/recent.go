package source

import (
	"sync"
	"weak"
)

// recentValues is more than the files that neighbouring processes share.
const recentValues = 1000

// Recent remembers what has been made of the files read last, so that memory
// does not grow with a repository. A key has one value for as long as anybody
// holds that. Its zero value is ready, and it is safe for concurrent use.
type Recent[T any] struct {
	entries sync.Map // of *recentEntry[T]

	mu    sync.Mutex
	held  [recentValues]*T
	count int
}

type recentEntry[T any] struct {
	mu    sync.Mutex
	value weak.Pointer[T]
}

// Get returns the value of a key. Others who ask while it is computed wait for it.
func (r *Recent[T]) Get(key string, compute func() *T) *T {
	stored, _ := r.entries.LoadOrStore(key, new(recentEntry[T]))
	entry := stored.(*recentEntry[T]) //nolint:forcetypeassert // nothing else is stored
	entry.mu.Lock()
	defer entry.mu.Unlock()
	if value := entry.value.Value(); value != nil {
		return value
	}
	value := compute()
	entry.value = weak.Make(value)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.held[r.count%recentValues] = value
	r.count++
	return value
}
