// Package replay decides whether a sequence of events is a run of a model.
//
// It follows all the states in which the model can be, silent steps included.
// That is the subset construction, made only as far as the cases ask for it and
// kept from one case to the next, so that an event mostly costs one look-up.
package replay

import (
	"encoding/binary"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Visibility says what a log records of a step.
type Visibility uint8

// The visibilities.
const (
	Silent   Visibility = iota // it happens without a trace
	Recorded                   // it happens only as an event
	Excluded                   // it happens in no case that fits
)

// A Replayer belongs to one goroutine. After an error, which is a *[graph.LimitError], it must not be used.
type Replayer struct {
	// Symbols has, for each kind of event, the steps that it can be, sorted.
	Symbols [][]system.StepID
	// Steps has the visibility of each step.
	Steps []Visibility
	// Ends reports whether a case may end with an outcome.
	Ends func(system.Outcome) bool

	cursor system.State
	budget *graph.Budget
	table  graph.Table
	states []state
	edges  []edge
	keys   graph.Table // of the sets: their states, four bytes each
	sets   []set
	next   map[[2]int32]int32
	round  int32
}

type state struct {
	first, last            int32 // of its edges
	expanded, end, bounded bool
	round                  int32 // in which it was last reached
}

type edge struct {
	step system.StepID
	to   int32
}

// A set keeps, of the states that silent steps reach, those with a recorded step.
type set struct{ end, bounded bool }

const nowhere = -1

// Start has to be called once, before [Replayer.Replay].
func (r *Replayer) Start(sys system.System, budget *graph.Budget) error {
	r.cursor, r.budget, r.next = sys.Start(), budget, map[[2]int32]int32{}
	r.table.Intern(r.cursor.Pack(nil))
	r.states = []state{{}}
	_, err := r.close([]int32{0})
	return err
}

// States returns how many states of the model have been met.
func (r *Replayer) States() int { return len(r.states) }

// A Result says how far a sequence follows the model.
type Result struct {
	// Fitting counts the events that the model can follow.
	Fitting int
	// CanEnd says whether a run can end after them.
	CanEnd bool
	// Bounded says that a modelling bound was met on the way, so that the model may lack runs.
	Bounded bool
	// Point is where they lead.
	Point Point
}

// A Point stands for all the states in which the model can be after some events.
type Point int32

// Replay follows the symbols as far as the model can.
func (r *Replayer) Replay(symbols []int32) (result Result, err error) {
	for {
		here := r.sets[result.Point]
		result.CanEnd, result.Bounded = here.end, result.Bounded || here.bounded
		if result.Fitting == len(symbols) {
			return result, nil
		}
		to, err := r.step(int32(result.Point), symbols[result.Fitting])
		if err != nil || to == nowhere {
			return result, err
		}
		result.Point, result.Fitting = Point(to), result.Fitting+1
	}
}

// Expected lists the recorded steps that can come next, sorted.
func (r *Replayer) Expected(p Point) []system.StepID {
	steps := map[system.StepID]bool{}
	r.eachEdge(int32(p), func(e edge) { steps[e.step] = r.Steps[e.step] == Recorded })
	var list []system.StepID
	for step, recorded := range steps {
		if recorded {
			list = append(list, step)
		}
	}
	slices.Sort(list)
	return list
}

func (r *Replayer) eachEdge(set int32, visit func(edge)) {
	for key := r.keys.Key(set)[1:]; len(key) > 0; key = key[4:] {
		s := r.states[binary.LittleEndian.Uint32(key)]
		for _, e := range r.edges[s.first:s.last] {
			visit(e)
		}
	}
}

func (r *Replayer) step(from, symbol int32) (to int32, err error) {
	to, ok := r.next[[2]int32{from, symbol}]
	if ok {
		return to, nil
	}
	var targets []int32
	r.eachEdge(from, func(e edge) {
		if _, is := slices.BinarySearch(r.Symbols[symbol], e.step); is {
			targets = append(targets, e.to)
		}
	})
	to = nowhere
	if len(targets) > 0 {
		to, err = r.close(targets)
	}
	r.next[[2]int32{from, symbol}] = to
	return to, err
}

// close returns the set of all that silent steps reach from these states.
func (r *Replayer) close(todo []int32) (int32, error) {
	r.round++
	var kept []int32
	var found set
	for len(todo) > 0 {
		id := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if r.states[id].round == r.round {
			continue
		}
		if err := r.expand(id); err != nil {
			return nowhere, err
		}
		s := &r.states[id]
		s.round, found.end, found.bounded = r.round, found.end || s.end, found.bounded || s.bounded
		recorded := false
		for _, e := range r.edges[s.first:s.last] {
			if r.Steps[e.step] == Silent {
				todo = append(todo, e.to)
			} else {
				recorded = true
			}
		}
		if recorded {
			kept = append(kept, id)
		}
	}
	return r.intern(kept, found)
}

func (r *Replayer) intern(states []int32, s set) (int32, error) {
	slices.Sort(states)
	key := make([]byte, 1, 1+4*len(states))
	if s.end {
		key[0] |= 1
	}
	if s.bounded {
		key[0] |= 2
	}
	for _, id := range states {
		key = binary.LittleEndian.AppendUint32(key, uint32(id))
	}
	id, fresh := r.keys.Intern(key)
	if fresh {
		r.sets = append(r.sets, s)
	}
	if err := r.budget.Work(len(key)); err != nil {
		return nowhere, err
	}
	return id, r.budget.Hold(r.bytes())
}

func (r *Replayer) bytes() int {
	return r.table.Bytes() + r.keys.Bytes() + 16*cap(r.states) + 8*cap(r.edges) + 32*len(r.next)
}

// expand gives a state its edges, unless it has them.
func (r *Replayer) expand(id int32) error {
	if r.states[id].expanded {
		return nil
	}
	r.cursor.Load(r.table.Key(id))
	moves := r.cursor.Moves(nil)
	s := state{first: int32(len(r.edges)), expanded: true, bounded: r.cursor.Bounded()}
	s.end = len(moves) == 0 && r.Ends(r.cursor.Outcome())
	var key []byte
	for _, m := range moves {
		if r.Steps[m.Step] == Excluded {
			continue
		}
		r.cursor.Apply(m)
		key = r.cursor.Pack(key[:0])
		r.cursor.Revert()
		to, fresh := r.table.Intern(key)
		r.edges = append(r.edges, edge{m.Step, to})
		err := r.budget.Work(len(key))
		if fresh && err == nil {
			r.states, err = append(r.states, state{}), r.budget.Store(r.bytes())
		}
		if err != nil {
			return err
		}
	}
	s.last = int32(len(r.edges))
	r.states[id] = s
	return nil
}
