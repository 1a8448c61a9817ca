package network

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Stubborn sets (Valmari 1989) across members. Some moves of one instance can
// go first if its member says so of them, and if each is settled: no other
// instance can enable, disable or add a way to make it, nor take a step whose
// order with it the observer minds. A send only adds to what others can do.
//
// Failing that, a whole family can go first if it trades with no other.
//
// This is argued for buffers and instances without bounds. A search that never
// meets a bound is therefore exact, and one that does says so.

// scratch is memory that Stubborn uses again.
type scratch struct {
	moves     []system.Move
	conflicts []system.StepID
}

// Stubborn takes the families one at a time, and in each the youngest instance
// first, so that a call is followed to its end before the next is made. But who
// can send again and again runs ahead, so that a bound that can be met is.
func (s *state) Stubborn(all []system.Move, o system.Observer) []system.Move {
	if s.forced || s.isChoosing() {
		return all
	}
	for family := int32(0); int(family) < len(s.slots) && s.slots[family].parent == nobody; family++ {
		if !s.occupied(family) {
			continue
		}
		for _, eager := range [...]bool{true, false} {
			for _, i := range slices.Backward(s.instances) {
				if s.slots[i.slot].family != family || s.automatonOf(i).repeats != eager {
					continue
				}
				if kept := s.settledMoves(i, all, o); len(kept) > 0 {
					return kept
				}
			}
		}
		if kept := s.familyMoves(family, all, o); len(kept) > 0 {
			return kept
		}
	}
	return all
}

// settledMoves cuts all down to a stubborn set of one instance. If there is
// none, it returns nothing and leaves all as it is.
func (s *state) settledMoves(i instance, all []system.Move, o system.Observer) []system.Move {
	if !slices.ContainsFunc(all, func(m system.Move) bool { return m.Who == i.slot }) || s.isExposed(i) {
		return nil
	}
	x, l, j := s.automatonOf(i), s.localOf(i), memberObserver{state: s, self: i, outer: o}
	own := s.stubbornWithin(i, j)
	if s.isUndecided(i) || s.mayBeFiltered(i) { // not to start conflicts with every move
		if x.joinable || s.mayEnterCycle(i) {
			return nil
		}
		own = l.moves
	}
	j.whole = len(own) == len(l.moves)
	for _, m := range own {
		if !j.isSettled(m.Step) || x.joinable && x.finish(x.after(l, slices.Index(l.moves, m))).ended() {
			return nil
		}
	}
	return keep(all, func(m system.Move) bool {
		index, _ := decode(m)
		return m.Who == i.slot && (len(own) == len(l.moves) || slices.Contains(own, l.moves[index]))
	})
}

// askingWork is that of asking a member for a stubborn set, besides what it reports itself.
const askingWork = 1000

// Toil implements [system.Toiler].
func (s *state) Toil() int {
	defer func() { s.toil = 0 }()
	return s.toil
}

// stubbornWithin asks an instance's member for a stubborn set of its own moves.
// Unless that has them all, it is valid until the next call. The member does not
// know that the order of its steps around a commit or a rollback matters.
func (s *state) stubbornWithin(i instance, o system.Observer) []system.Move {
	x, l := s.automatonOf(i), s.localOf(i)
	if reducer, ok := x.cursor.(system.Reducer); ok && len(l.moves) > 1 && !x.transacts {
		x.at(l)
		s.scratch.moves = append(s.scratch.moves[:0], l.moves...)
		own := reducer.Stubborn(s.scratch.moves, o)
		s.toil += askingWork + system.Toil(x.cursor)
		if len(own) < len(l.moves) {
			return own
		}
	}
	return l.moves
}

func (s *state) familyMoves(family int32, all []system.Move, o system.Observer) []system.Move {
	inside := func(slot int32) bool { return s.slots[slot].family == family }
	if s.slots[family].automaton.global || slices.ContainsFunc(s.instances, func(i instance) bool { return i.slot == family && s.mayEnterCycle(i) }) {
		return nil
	}
	for _, m := range all {
		if !inside(m.Who) || m.Step == system.Tau {
			continue
		}
		for _, rival := range o.Conflicts(m.Step) {
			if s.canTake(rival, func(i instance) bool { return !inside(i.slot) }) {
				return nil
			}
		}
	}
	return keep(all, func(m system.Move) bool { return inside(m.Who) })
}

// keep moves the moves that pass a test to the front, and returns them.
func keep(all []system.Move, test func(system.Move) bool) []system.Move {
	kept := all[:0]
	for _, m := range all {
		if test(m) {
			kept = append(kept, m)
		}
	}
	return kept
}

// canTake reports whether one of some instances, or one that they start, may take a step.
func (s *state) canTake(step system.StepID, among func(instance) bool) bool {
	owner := s.owners[step]
	return owner == nil || slices.ContainsFunc(s.instances, func(i instance) bool { return s.automatonOf(i).leadsTo(owner) && among(i) })
}
