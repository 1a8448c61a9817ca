package graph

import (
	"context"
	"sync"
)

// A Memo holds an answer that is computed once, by whoever needs it first. The
// zero value is ready, and it is safe for concurrent use.
type Memo[T any] struct {
	once  sync.Once
	lock  chan struct{}
	done  bool
	value T
}

// Get returns the answer, computing it if need be. It fails only if ctx ends
// first. What compute returns after that may have been cut short, and is not kept.
func (m *Memo[T]) Get(ctx context.Context, compute func() T) (none T, err error) {
	m.once.Do(func() { m.lock = make(chan struct{}, 1) })
	select {
	case m.lock <- struct{}{}:
		defer func() { <-m.lock }()
	case <-ctx.Done():
		return none, Stopped(ctx)
	}
	if !m.done {
		value := compute()
		if err := Stopped(ctx); err != nil {
			return none, err
		}
		m.value, m.done = value, true
	}
	return m.value, nil
}
