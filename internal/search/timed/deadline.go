package timed

import (
	"slices"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
)

// A Deadline says that within each segment every P has a Q at most Limit later.
type Deadline struct {
	// The steps of each event are sorted.
	P, Q, Open, Close []system.StepID
	// Ends are the outcomes that count as a Q.
	Ends  []system.Outcome
	Scope patterns.Scope
	// Limit is what is measured against. It may be less than the rule has Allowed.
	Limit, Allowed time.Duration
	// Unmeasured gives the wait no clock, so that states differ only as the model's own
	// clocks do. The step Late can then happen at any point of a wait if Limit is 0, and else never.
	Unmeasured bool
}

func (d *Deadline) steps() []system.StepID {
	if d == nil {
		return nil
	}
	return slices.Concat(d.P, d.Q, d.Open, d.Close)
}

// A stage says where a run stands with the deadline. One Q answers every P before
// it, so only the oldest P that waits needs a clock.
type stage uint8

const (
	outside stage = iota // no segment is open
	idle
	pending
	unmeasured // pending, without a clock
	over       // nothing more is measured
)

func (d *Deadline) first() stage {
	switch {
	case d == nil:
		return over
	case d.Scope == patterns.Globally, d.Scope == patterns.Before:
		return idle
	default:
		return outside
	}
}

// next returns the stage after a step, and whether a wait has just begun.
func (d *Deadline) next(now stage, s system.StepID) (_ stage, begins bool) {
	if now == over {
		return over, false
	}
	if now == unmeasured {
		now = pending
	}
	if now != outside && has(d.Close, s) {
		now = outside
	}
	switch {
	case now == outside && has(d.Open, s):
		return idle, false
	case now == outside, now == pending && !has(d.Q, s):
		return now, false
	case has(d.P, s):
		return pending, true
	default:
		return idle, false
	}
}

// Ended reports whether a step ends the wait that is going on.
func (d *Deadline) Ended(s system.StepID) bool { return has(d.Q, s) || has(d.Close, s) }

func has(sorted []system.StepID, s system.StepID) bool {
	_, ok := slices.BinarySearch(sorted, s)
	return ok
}
