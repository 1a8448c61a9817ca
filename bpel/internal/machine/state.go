package machine

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/graph/vector"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A State is a cursor on one state of a Machine.
type State struct {
	*Machine
	v []int32
	// trail holds the old values of the slots set since the last Load.
	trail   []change
	packer  vector.Packer
	bounded bool
	here    *unit   // whose scopes the data plan is looking at
	log     *Log    // nil unless a guide is following
	visited []*link // scratch for settled
	groups  groups  // scratch for Stubborn
}

type change = vector.Change

// Start returns a cursor at the initial state.
func (m *Machine) Start() system.State { return m.start(nil) }

func (m *Machine) start(log *Log) *State {
	s := &State{Machine: m, v: make([]int32, m.width), log: log}
	s.arrive(m.units[0])
	s.trail = s.trail[:0]
	return s
}

func (s *State) set(i slot, x int32) {
	old := s.v[i]
	if old == x {
		return
	}
	s.trail = append(s.trail, change{Cell: i, Old: old})
	s.v[i] = x
	if s.log != nil {
		s.log.Hash ^= mix(i, old) ^ mix(i, x)
	}
}

func (s *State) add(i slot, x int32) { s.set(i, s.v[i]+x) }

func (s *State) zero(lo, hi slot) {
	for i := lo; i < hi; i++ {
		s.set(i, 0)
	}
}

// goTo makes u's thread stand at u.
func (s *State) goTo(u *unit, p phase) {
	s.set(u.thread.pc, u.at(p))
	s.wake(u.thread)
}

// position returns where a running thread stands, or nil.
func (s *State) position(t *thread) (*unit, phase) { return s.locate(s.v[t.pc]) }

func (m *Machine) locate(at int32) (*unit, phase) {
	if at == 0 {
		return nil, 0
	}
	return m.units[at>>phaseBits], phase(at & (1<<phaseBits - 1))
}

// alive reports whether the thread's slot is its own just now. Otherwise it
// holds something of another unit's.
func (s *State) alive(t *thread) bool {
	for ; t.owner != nil; t = t.owner.thread {
		at := s.v[t.owner.thread.pc]
		if at < t.owner.at(running) || at > t.owner.at(stopping) {
			return false
		}
	}
	return true
}

// isAt reports whether u is in phase p, wherever the caller is.
func (s *State) isAt(u *unit, p phase) bool {
	return s.v[u.thread.pc] == u.at(p) && s.alive(u.thread)
}

// Pack encodes the vector.
func (s *State) Pack(buf []byte) []byte { return s.packer.Append(buf, s.v, s.trail) }

// Load goes to a packed state.
func (s *State) Load(packed []byte) {
	s.trail = s.trail[:0]
	s.packer.Load(s.v, packed)
}

// Revert goes back to the state last loaded.
func (s *State) Revert() { s.rewind(0) }

func (s *State) rewind(length int) {
	for i := len(s.trail) - 1; i >= length; i-- {
		s.v[s.trail[i].Cell] = s.trail[i].Old
	}
	s.trail = s.trail[:length]
}

// Outcome says how the run has ended.
func (s *State) Outcome() system.Outcome {
	if s.v[outcomeSlot] == 0 {
		return system.Stuck
	}
	return system.Outcome(s.v[outcomeSlot] - 1)
}

// Bounded reports whether the last call of Moves met a modelling bound.
func (s *State) Bounded() bool { return s.bounded }

// end ends the run. Only what the check at hand reads is kept, so that all
// runs with one outcome meet in one state.
func (s *State) end(o system.Outcome) {
	var open []change
	for _, r := range s.requests {
		if s.Aspect == system.OpenRequests {
			open = append(open, change{Cell: r, Old: s.v[r]})
		}
	}
	s.zero(0, s.width)
	for _, r := range open {
		s.set(r.Cell, r.Old)
	}
	s.set(outcomeSlot, int32(o)+1)
}

// env is a State as a data plan sees it.
type env State

func (s *State) env(u *unit) *env {
	s.here = u.context()
	return (*env)(s)
}

func (e *env) Get(scope *tree.Node, cell int) int32 {
	if u := enclosing(e.here, scope); u != nil && u.kind == tree.Scope {
		return e.v[u.data+slot(cell)]
	}
	return 0
}

func (e *env) View(scope *tree.Node, n int) []int32 {
	if u := enclosing(e.here, scope); u != nil && u.kind == tree.Scope {
		return e.v[u.data:][:n]
	}
	return nil
}

func (e *env) Set(scope *tree.Node, cell int, value int32) {
	if u := enclosing(e.here, scope); u != nil && u.kind == tree.Scope {
		(*State)(e).set(u.data+slot(cell), value)
	}
}
