// Package machine is the meaning of BPEL: it runs a core tree, whole or
// sliced, one small step at a time.
//
// The tree is compiled to units, with one copy of a subtree for each instance
// that can run at once. A state is a vector of integers. Each thread of control
// has one slot, which holds the unit that it stands at and its phase there, so
// a vector is as wide as the process is parallel, however long the process is.
//
// Bookkeeping is done on the way from one step to the next, unless its moment
// can be told from outside: entering or leaving a scope that a concurrent fault
// would treat differently is a silent step of its own, which can be delayed.
package machine

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/store"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Config says what to run, and under which assumptions.
type Config struct {
	Catalog *catalog.Catalog
	// Root is the process's tree, or a slice of it.
	Root    *tree.Node
	Faults  system.Faults
	Watched map[system.StepID]bool
	Aspect  system.Aspect
	Bounds  system.Bounds
	// Truth gives the value of a condition that is the same in every run.
	Truth func(*tree.Expr) tree.Truth
	// Plan tracks data. It may be nil.
	Plan store.Plan
	// Terse leaves out the response of a call that cannot fail and is not watched.
	Terse bool
	// Timed says that a clock will ask how long moves take.
	Timed bool
}

// A Machine is a compiled tree. It and its states belong to one goroutine.
type Machine struct {
	Config
	units    []*unit
	root     *thread
	width    int32
	requests []slot // every place where an open request is kept
	started  slot   // set once the instance exists; 0 if nothing asks
	heap     heap
	threads  int32
	byNode   map[int][]*unit // built on first use
	// asked marks the steps of which the compiler asked whether they are watched. A slice has none.
	asked []bool
}

// A slot is an index into a state's vector. Slot 0 holds the outcome, so 0 can
// also stand for no slot.
type slot = int32

const outcomeSlot slot = 0

// A thread is a line of control. Its slot is 0 while it is not running.
type thread struct {
	id int32
	pc slot
	// owner is the unit that started it and waits for it. The process's thread
	// has none, nor has one that runs the compensation of the unit in undoes.
	owner, undoes *unit
}

// Kinds of unit that no node has.
const (
	// round wraps one iteration or instance of a repeated body, to give it a
	// compensation record of its own or to count it for a completion condition.
	round = tree.Summary + 1 + iota
	// nop completes at once.
	nop
)

// A role tells apart the units made of one node.
type role uint8

const (
	itself role = iota
	asRound
	defaultFaultHandler
	defaultTerminationHandler
	defaultCompensationHandler
	roundCompensation
)

// A unit is one instance of a node.
type unit struct {
	node  *tree.Node
	facts *catalog.Facts
	kind  tree.Kind
	role  role
	// index and end number the units in preorder, and path the instance.
	index, end int32
	path       uint64

	parent, next *unit
	children     []*unit
	thread       *thread
	// top is the outermost unit around this one in the same thread.
	top *unit
	// via is the unit, at or above this one, whose parent deals with its faults.
	via *unit

	stops           phases // where it waits for a move of its own
	writes, tracked bool   // it has a data write, a tracked condition
	truth           tree.Truth
	early, late     []raise
	recovery        *catalog.Recovery // nil unless a fault of this mode is held back

	in, out []*link
	leaving []*link // see leavingLinks
	request slot
	rivals  []*unit

	// What follows belongs to units that run threads. Slots from lo to hi are
	// in use only while the unit runs; siblings in a sequence share them.
	threads []*thread
	lo, hi  slot
	live    slot // how many of its threads are running
	*owned

	independence
}

// owned is the part of a unit that basic activities do without.
type owned struct {
	fault slot // the fault being dealt with; see faultOf
	links []*link

	body        *unit
	events      [][]*unit // the instances of each event handler
	fired       slot      // the first of one flag for each of them
	catches     []*unit
	fallback    *unit // the default fault handler, if it has anything to do
	termination *unit
	requests    []slot
	orphans     slot // an open request that an inner scope left behind
	cells, data slot // how many data cells, and the first
	excludes    []*unit
	inside      slot // set while an isolated scope runs

	keeper   *unit   // where its compensation record goes
	kept     []*unit // those that it is the keeper of
	records  slot
	undo     *unit // its compensation handler, in a thread of its own
	caller   slot  // the unit that is compensating it
	subject  *unit // of a Compensate
	todo     slot
	remember int // how many of its records are kept one by one

	rounds, needed        int
	spawned, good, failed slot
	handled               slot // of a round: its scope caught a fault
}

// A raise is a fault that a unit can raise in the machine's fault mode.
type raise struct {
	fault  tree.FaultID
	step   system.StepID
	option option
}

// A phase says how far a unit has got.
type phase int32

const (
	joining    phase = iota + 1 // it waits for its links
	entering                    // it is about to start
	acting                      // it is about to take its own step
	awaiting                    // it has called out
	recovering                  // the engine holds its fault back
	misused                     // it has taken a second request of a kind that is open
	finishing                   // it is about to complete
	linking                     // it is setting its links
	tallying                    // a round is about to be counted
	exiting                     // a Summary will exit, whatever else happens
	launching                   // only names a move: a record is chosen to be compensated

	// From here on its threads may be running.
	running
	draining    // it starts no more threads
	closing     // a scope's work is done
	faulting    // its threads are being stopped, for a fault to be handled
	handling    // its fault handler runs
	recovered   // that has finished
	propagating // the fault is about to be passed on
	escaping    // its fault handler has failed, and is being stopped
	dying       // its threads are being stopped, for its termination handler to run
	stopping    // it ends with its threads, and nothing follows

	phaseBits = 5
)

// phases is a set of phases.
type phases uint32

func (p phases) has(x phase) bool { return p&(1<<x) != 0 }

func (u *unit) stopAt(p phase, when bool) {
	if when {
		u.stops |= 1 << p
	}
}

func (u *unit) at(p phase) int32 { return u.index<<phaseBits | int32(p) }

func (u *unit) contains(x *unit) bool { return u.index <= x.index && x.index < u.end }

// An option tells apart the moves of one unit in one phase. It is the low half
// of Move.Arg; the high half is the way taken through the data.
type option int32

const (
	proceed    option = iota // or: the condition is true
	decline                  // the condition is false, the activity is skipped, the loop is left
	refuse                   // control flow raises the fault that belongs to this phase
	exit                     // a Summary exits
	exitLate                 // a Summary commits to exit
	firstRaise               // and those after it: one of the unit's faults

	optionBits = 20
)

// Rewatch has a machine of the whole process watch other steps, unless it would
// have been compiled differently for them.
func (m *Machine) Rewatch(watched map[system.StepID]bool) bool {
	for _, steps := range []map[system.StepID]bool{watched, m.Watched} {
		for id := range steps {
			if watched[id] != m.Watched[id] && m.asked[id] {
				return false
			}
		}
	}
	m.Watched = watched
	return true
}

// watchedOr returns the step if it is watched, and a silent one if not.
func (m *Machine) watchedOr(s system.StepID) system.StepID {
	if m.Watched[s] {
		return s
	}
	return system.Tau
}

// enclosing returns the unit of the scope or flow n around u, or nil.
func enclosing(u *unit, n *tree.Node) *unit {
	for u != nil && (u.node.ID != n.ID || u.role != itself) {
		u = u.parent
	}
	return u
}

// context returns the unit from which u sees declarations. An event handler
// sees those of its own scope.
func (u *unit) context() *unit {
	if u.kind != tree.OnMessage || u.parent.kind != tree.Scope {
		return u
	}
	u = u.children[0]
	if u.kind == round {
		return u.children[0]
	}
	return u
}
