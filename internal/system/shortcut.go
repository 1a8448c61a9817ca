package system

import "context"

// A Shortcutter is a Model that can try to answer a question without storing states.
// A search asks it when it has grown large, and again with more work as it grows on.
type Shortcutter interface {
	// Shortcut looks into q.Aspect, with so much work for each of its few methods. A unit
	// of work is a look at an arc or a number. Without an aspect it finds out which of
	// the watched steps occur.
	Shortcut(ctx context.Context, q Query, work int) Evidence
}

// Evidence is what a [Shortcutter] has found out. The zero value says nothing.
type Evidence struct {
	// Clean is a proof that no state has anything to show in the aspect, and
	// that no bound is met.
	Clean bool
	// Paths lead from the start of the query's System to states that may have
	// something to show. They count only once they have been replayed.
	Paths [][]Move
	// Some are steps that certainly occur in some run, and None certainly in none.
	Some, None []StepID
	// Work is what the attempt has cost.
	Work int
}
