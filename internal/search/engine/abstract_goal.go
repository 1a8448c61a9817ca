package engine

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// abstractGoal asks the abstractions for a path that meets the goal. Without one
// it reports whether they prove that there is none.
func (s *search) abstractGoal() (p *path, decided bool) {
	if s.outlineMissesGoal() {
		return nil, true
	}
	if s.maySwarm() {
		if p := s.swarmGoal(); p != nil {
			return p, true
		}
	}
	for a := range s.abstractions(allDetails) {
		if p := a.realGoal(); p != nil {
			return p, true
		}
		if a.missesGoal() {
			s.accept(a.space.Bounded)
			return nil, true
		}
	}
	return nil, false
}

func (s *search) outlineMissesGoal() bool {
	o, states := s.outline()
	if o == nil {
		return false
	}
	m, endless := newMonitor(s.against, true), valuations{}
	breaks := func(outcome system.Outcome) bool { return s.judges(outcome) && !m.valueOnEnd(outcome) }
	bad := make([]bool, len(o.Outcomes))
	for state, outcomes := range o.Outcomes {
		m.load(states.Key(int32(state)))
		if !o.Finishes && breaks(system.Stuck) {
			return false
		}
		endless.add(m)
		bad[state] = slices.ContainsFunc(outcomes, breaks)
	}
	if !o.Finishes && s.judges(system.Endless) && !endless.allTrue() || slices.Contains(bad, true) && !o.NeverEndsIn(bad) {
		return false
	}
	s.accept(o.Bounded)
	return true
}

// valuations sums up the states of a monitor among which an endless run stays.
type valuations struct {
	// leaves has a bit for each value that a leaf has had.
	leaves              []uint8
	someTrue, someFalse bool
}

func (v *valuations) add(m *monitor) {
	value := m.value(m.isFinal)
	v.someTrue, v.someFalse = v.someTrue || value, v.someFalse || !value
	if v.leaves == nil {
		v.leaves = make([]uint8, len(m.nodes))
	}
	for i, n := range m.nodes {
		switch {
		case n.leaf == nil || m.v[i] == 0:
		case m.isFinal(int32(i)):
			v.leaves[i] |= 1
		default:
			v.leaves[i] |= 2
		}
	}
}

// mixes reports whether several leaves change their value. A run takes each leaf at its best,
// and only then can that give the formula a value which it has in none of the states.
func (v *valuations) mixes() bool {
	const both = 3
	first := slices.Index(v.leaves, both)
	return first >= 0 && slices.Contains(v.leaves[first+1:], both)
}

func (v *valuations) allTrue() bool  { return !v.someFalse && !v.mixes() }
func (v *valuations) allFalse() bool { return !v.someTrue && !v.mixes() }

func (a *abstraction) arrivesAt(id int32) bool {
	a.space.At(id)
	return a.arrived(a.space.IsFinal(id)) != nil
}

func (a *abstraction) realGoal() *path {
	if i := slices.IndexFunc(a.real, a.arrivesAt); i >= 0 {
		return a.pathTo(a.real[i], false)
	}
	if !a.judges(system.Endless) {
		return nil
	}
	for _, trap := range a.realTraps() {
		var v valuations
		for _, id := range trap {
			a.space.At(id)
			v.add(a.product.monitor)
		}
		if !v.allFalse() {
			continue
		}
		if p := a.pathTo(trap[0], true); !p.partial {
			return p
		}
	}
	return nil
}

// missesGoal reports whether no real run meets the goal. One that is endless stays, in
// the end, among the losing states of one component.
func (a *abstraction) missesGoal() bool {
	for id := range int32(a.space.Len()) {
		if a.arrivesAt(id) {
			return false
		}
	}
	if !a.judges(system.Endless) {
		return true
	}
	component, count := a.space.Graph().Components()
	endless := make([]valuations, count)
	for id, loses := range a.losing(a.space.IsFinal) {
		if loses {
			a.space.At(int32(id))
			endless[component[id]].add(a.product.monitor)
		}
	}
	return !slices.ContainsFunc(endless, func(v valuations) bool { return !v.allTrue() })
}
