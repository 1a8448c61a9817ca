// Package system is the seam between an input language and a search.
//
// A reader gives a [Model]: what is written in a file, and a way to make a
// [System] of it for one question. A search sees only a [State] that it can
// move, pack and load again. Nothing here knows BPEL, BPMN or nets.
package system

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// A Model is a process, diagram, net or composition as it was read.
// It is safe for concurrent use.
type Model interface {
	// Info describes what is written. It is the same value on every call.
	Info() *Info
	// System gives the model's behaviour, reduced as far as q allows. It fails if
	// it cannot honour q, and with a limit if ctx ends first.
	System(ctx context.Context, q Query) (System, error)
}

// A Query says which question a System has to answer.
type Query struct {
	// Faults says which faults can happen.
	Faults Faults
	Preserve
	// Reduce lists the reductions that are allowed.
	Reduce Reductions
	// Precision says how closely data is followed.
	Precision Precision
	// Given, unless empty, is a condition on the values received. It has data
	// followed whatever the precision.
	Given string
	// Timed asks for states that are [Clocked], with the start and the end of a call apart.
	Timed bool
	// Local leaves out the runs in which a callee from another file never ends. That is
	// held against the callee, when its own file is asked the same.
	Local bool
	// Bounds limit what would otherwise be unbounded.
	Bounds Bounds
}

// Precision says what a System makes of the values that steer a process.
type Precision uint8

// The precisions.
const (
	// NoData takes every condition that is not constant as a free choice.
	NoData Precision = iota
	// Approximate follows data where that is cheap. Otherwise the System may have
	// paths that data rules out, and says so with [Lifter.OverApproximates].
	Approximate
	// Exact follows all the data that the model can.
	Exact
)

// FollowsData reports whether the query asks for any data.
func (q Query) FollowsData() bool { return q.Precision != NoData }

// Check fails for what a model cannot honour: an aspect that it cannot show, or a
// condition on values if it has no data.
func (q Query) Check(info *Info, hasData bool) error {
	switch {
	case q.Given != "" && !hasData:
		return errors.New("this model has no data, so given: cannot be judged")
	case q.Aspect != NoAspect && !slices.Contains(info.Aspects, q.Aspect):
		return fmt.Errorf("%s cannot show the aspect %d of its states", info.Name, q.Aspect)
	}
	return nil
}

// Preserve says what a reduced System has to have in common with the whole one.
type Preserve struct {
	// Watch lists the steps that the question is about. A reduced System has
	// the same runs as the whole one when both are cut down to these steps and
	// the outcome, endless runs included. Steps marked OnDemand occur only when
	// they are watched.
	Watch []StepID
	// Unordered says that the question is only whether each watched step can
	// occur, so that their order need not be kept.
	Unordered bool
	// Branching says that the question is also about what is still possible along a run.
	Branching bool
	// Aspect, unless it is NoAspect, is what the System has to show of its states,
	// and its reductions have to keep. Part selects one of the parts counted by [Prover.Parts].
	Aspect Aspect
	Part   int
}

// Bounds are the modelling bounds. A zero field stands for its default.
type Bounds struct {
	Instances     int // concurrent instances of an event handler, a loop body or a process
	Compensations int // completed instances of one scope that are remembered one by one
	Buffer        int // messages in transit on one wire
}

// OrDefault fills the zero fields.
func (b Bounds) OrDefault() Bounds {
	if b.Instances == 0 {
		b.Instances = 2
	}
	if b.Compensations == 0 {
		b.Compensations = 3
	}
	if b.Buffer == 0 {
		b.Buffer = 2
	}
	return b
}

// Reductions is a set of optimisations. Each can be switched on alone, so that
// tests can hold it against the unreduced search.
type Reductions uint16

// The reductions.
const (
	Slice    Reductions = 1 << iota // replace what is not watched by a summary of how it can end
	Twins                           // merge equal unwatched parallel branches
	Links                           // shrink link graphs
	Stubborn                        // explore one order of independent steps
	Split                           // decide the parts of a top-level And one by one
	Simplify                        // forget the parts of a rule that are decided
	Prove                           // spare the searches that a [Prover] can
	Count                           // decide an [Abstractable] system by its counter abstraction
	Refine                          // try the abstractions of a [Refiner] on a search that grows large

	AllReductions = 1<<iota - 1
)

// Has reports whether any reduction of x is in r.
func (r Reductions) Has(x Reductions) bool { return r&x != 0 }

// A System is the behaviour of a model. It and its states belong to one goroutine.
type System interface {
	// Start returns a new cursor at the initial state. Packed states can be
	// passed between the cursors of one System.
	Start() State
}

// A Move is one way to leave a state. Who and Arg mean something only to the
// System that made the move.
type Move struct {
	Step     StepID
	Who, Arg int32
}

// A State is a cursor that stands on one state of a System and moves in place.
// Methods that take a buffer append to it and return it.
type State interface {
	// Moves lists the ways to leave the state, in the same order every time.
	// A state without moves is where a run ends.
	Moves(buf []Move) []Move
	// Apply takes one of the state's moves.
	Apply(m Move)
	// Pack encodes the state. Equal states give equal bytes.
	Pack(buf []byte) []byte
	// Load goes to a packed state. It does not keep the slice.
	Load(packed []byte)
	// Revert goes back to the state last loaded.
	Revert()
	// Outcome says how a run that ends here has ended. It is asked only of a
	// state without moves, and is Stuck if that state is no proper end.
	Outcome() Outcome
	// Bounded reports whether a modelling bound has cut or blurred this
	// state's moves. It is asked just after Moves.
	Bounded() bool
	// Waits lists who is blocked in this state. An idle event handler, a wait
	// for the environment and a participant that was never started are not.
	Waits(buf []Wait) []Wait
	// Alerts lists what is wrong with this state in the aspect of the Query.
	Alerts(buf []Alert) []Alert
}

// A Wait is an activity that cannot go on until another does something.
type Wait struct {
	At  *Activity
	For string // completes "waits for ...", such as `the link "paid"`
}

// An Alert is a defect that shows in a single state.
type Alert struct {
	At      *Activity // the offending activity, or nil
	Other   *Activity // a second activity involved, or nil
	Message string    // a sentence for the user, without a position
	Mild    bool      // at most a warning
	Part    string    // tells the breaches at one activity apart, or is empty
}
