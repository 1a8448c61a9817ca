package graph

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
)

// Limits bound the resources of one question.
type Limits struct {
	// MaxStates is the most states that may be stored. Zero sets no limit.
	MaxStates int
	// MaxBytes is the most memory that one search may hold. Zero stands for
	// DefaultMaxBytes.
	MaxBytes int
	// Work pays for the searches.
	Work *Account
	// Progress, unless nil, is told the number of states now and then.
	Progress func(states int)
}

// DefaultMaxBytes leaves room under 2 GB for the garbage of growing tables.
const DefaultMaxBytes = 800 << 20

// A LimitError says why a search stopped before it had an answer.
type LimitError struct {
	Reason string // such as "the limit of 1000 states was reached"
	// Remedy, unless empty, says which option would let the search go on.
	Remedy string
}

func (e *LimitError) Error() string { return e.Reason }

// IsLimit reports whether err is or wraps a LimitError.
func IsLimit(err error) bool {
	var limit *LimitError
	return errors.As(err, &limit)
}

// Searches above largeBytes take turns. So the memory of a whole program is
// bounded however many questions it asks at once, and yet no verdict depends on
// what else is running.
const largeBytes = 48 << 20

// SmallBytes is the limit for a search within another, which must not wait for its turn.
const SmallBytes = largeBytes / 2

var largeTurn = make(chan struct{}, 1)

// pollWork is the work between looks at the context and the account.
const pollWork = Second / 1000

// A Budget holds the searches for one question to its limits. It belongs to
// one goroutine, which has to Close it before it uses another.
type Budget struct {
	// States counts the states stored so far. A caller that abandons a search
	// may set it back.
	States int

	ctx    context.Context
	limits Limits
	work   int
	large  bool
}

// NewBudget returns a budget that also ends with the context.
func NewBudget(ctx context.Context, limits Limits) *Budget {
	if limits.MaxBytes == 0 {
		limits.MaxBytes = DefaultMaxBytes
	}
	return &Budget{ctx: ctx, limits: limits}
}

// Close lets other large searches run.
func (b *Budget) Close() {
	if b.large {
		b.large = false
		debug.FreeOSMemory()
		<-largeTurn
	}
}

// Room returns the most states that one more search may store, if each takes
// so many bytes.
func (b *Budget) Room(stateBytes int) int {
	room := b.limits.MaxBytes / stateBytes
	if b.limits.MaxStates > 0 {
		room = min(room, b.limits.MaxStates)
	}
	return room
}

// Store counts one more state of a search that now holds so many bytes.
// Its error, like all of a Budget's, is a *LimitError.
func (b *Budget) Store(held int) error {
	if b.limits.MaxStates > 0 && b.States >= b.limits.MaxStates {
		return &LimitError{Reason: fmt.Sprintf("the limit of %d states was reached", b.limits.MaxStates)}
	}
	b.States++
	b.limits.Work.spend(stateWork)
	return b.Hold(held)
}

// Hold asks for a search to hold so many bytes.
func (b *Budget) Hold(held int) error {
	if held > b.limits.MaxBytes {
		return &LimitError{Reason: fmt.Sprintf("the memory limit of %d MB was reached", b.limits.MaxBytes>>20)}
	}
	if held < largeBytes || b.large {
		return nil
	}
	select {
	case largeTurn <- struct{}{}:
		b.large = true
		return nil
	case <-b.ctx.Done():
		return b.Err()
	}
}

// Work counts a step to a state of so many bytes.
func (b *Budget) Work(size int) error { return b.Spend(moveWork + byteWork*size) }

// Spend counts work, in the units of [Second].
func (b *Budget) Spend(work int) error {
	b.limits.Work.spend(work)
	b.work += work
	if b.work < pollWork {
		return nil
	}
	return b.poll()
}

// Within returns a budget of so many states for a search that the verdict can do
// without. Its work counts as that of b.
func (b *Budget) Within(states int) *Budget {
	return NewBudget(b.ctx, Limits{MaxStates: states, MaxBytes: SmallBytes, Work: b.limits.Work})
}

func (b *Budget) poll() error {
	b.work = 0
	if b.limits.Progress != nil {
		b.limits.Progress(b.States)
	}
	return b.Err()
}

// Err says whether the context has ended, or the work is used up.
func (b *Budget) Err() error {
	if b.limits.Work.Overdrawn() {
		return &LimitError{Reason: "the default budget of work was spent", Remedy: "--timeout 5m, which lifts the budget"}
	}
	return Stopped(b.ctx)
}

// Stopped returns the *LimitError of a context that has ended, and else nil.
func Stopped(ctx context.Context) error {
	switch err := ctx.Err(); {
	case err == nil:
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return &LimitError{Reason: "the time limit was reached"}
	default:
		return &LimitError{Reason: "the search was interrupted"}
	}
}

// Limits returns the limits in force.
func (b *Budget) Limits() Limits { return b.limits }
