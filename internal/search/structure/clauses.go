package structure

import "slices"

// A solver narrows the bounds on places until each clause is true, and learns a
// clause from each conflict, as a SAT solver does. Its literals are bounds, so
// that it needs no encoding of numbers, and it counts its work.
type solver struct {
	work      *allowance
	low, high []int64
	clauses   []Clause
	// uses lists, by side, the clauses that a tighter bound there can make false.
	uses [][]int32
	// trail has the bounds in the order in which they were set. latest has, by
	// side, the index of the last of them, or -1.
	trail      []assignment
	latest     []int32
	propagated int
	levels     []level
	// satisfied counts the clauses, from the first, that are known to be true.
	satisfied int
}

type assignment struct {
	Bound
	// reason is nil for a decision.
	reason   Clause
	level    int
	before   int64
	previous int32
}

// A level is what to go back to when a decision is undone.
type level struct{ trail, satisfied int }

// side numbers the lower and the upper bound of each place.
func (b Bound) side() int32 {
	if b.AtMost {
		return 2*b.Place + 1
	}
	return 2 * b.Place
}

func newSolver(low, high []int64, work *allowance) *solver {
	for p := range low {
		low[p], high[p] = 0, unlimited
	}
	work.left -= 8 * len(low)
	return &solver{work: work, low: low, high: high, uses: make([][]int32, 2*len(low)), latest: slices.Repeat([]int32{-1}, 2*len(low))}
}

func (s *solver) limit(b Bound) *int64 {
	if b.AtMost {
		return &s.high[b.Place]
	}
	return &s.low[b.Place]
}

func (s *solver) isTrue(b Bound) bool { return b.admits(*s.limit(b)) }

func (s *solver) isFalse(b Bound) bool { return s.isTrue(b.Not()) }

// add keeps a clause, and returns it if it is false.
func (s *solver) add(c Clause) (conflict Clause, found bool) {
	for _, b := range c {
		side := b.Not().side()
		s.uses[side] = append(s.uses[side], int32(len(s.clauses)))
	}
	s.clauses = append(s.clauses, c)
	return c, !s.enforce(c)
}

// enforce sets the last bound of a clause that is not false. It reports whether there was any.
func (s *solver) enforce(c Clause) bool {
	open := -1
	for i, b := range c {
		s.work.left -= 2
		switch {
		case s.isFalse(b):
		case open >= 0 || s.isTrue(b):
			return true
		default:
			open = i
		}
	}
	if open >= 0 {
		s.set(c[open], c)
	}
	return open >= 0
}

func (s *solver) set(b Bound, reason Clause) {
	s.trail = append(s.trail, assignment{b, reason, len(s.levels), *s.limit(b), s.latest[b.side()]})
	*s.limit(b), s.latest[b.side()] = b.Count, int32(len(s.trail)-1)
}

// decide sets a bound that is neither true nor false.
func (s *solver) decide(b Bound) {
	s.levels = append(s.levels, level{len(s.trail), s.satisfied})
	s.set(b, nil)
}

// propagate sets the bounds that follow, until a clause is false.
func (s *solver) propagate() (conflict Clause, found bool) {
	for ; s.propagated < len(s.trail); s.propagated++ {
		for _, id := range s.uses[s.trail[s.propagated].side()] {
			if !s.enforce(s.clauses[id]) {
				return s.clauses[id], true
			}
		}
	}
	return nil, false
}

// open returns the first clause that is not true yet, or nil.
func (s *solver) open() Clause {
	for ; s.satisfied < len(s.clauses); s.satisfied++ {
		c := s.clauses[s.satisfied]
		s.work.left -= len(c)
		if !slices.ContainsFunc(c, s.isTrue) {
			return c
		}
	}
	return nil
}

// undo keeps so many decisions.
func (s *solver) undo(decisions int) {
	if decisions >= len(s.levels) {
		return
	}
	to := s.levels[decisions]
	for _, a := range slices.Backward(s.trail[to.trail:]) {
		*s.limit(a.Bound), s.latest[a.side()] = a.before, a.previous
	}
	s.trail, s.levels, s.propagated, s.satisfied = s.trail[:to.trail], s.levels[:decisions], to.trail, to.satisfied
}

// cause returns the index in the trail of what first made a bound false, or -1 if it always was.
func (s *solver) cause(b Bound) int32 {
	at := s.latest[b.Not().side()]
	for at >= 0 && !b.admits(s.trail[at].before) {
		at = s.trail[at].previous
	}
	return at
}

// learn goes back from a false clause, and reports false if no decision is to blame.
//
// causes are assignments that cannot all hold. That stays so when one is replaced by those
// that forced it, or left out because it follows from no decision. Once only one of them
// is from their latest level, the others force its opposite.
func (s *solver) learn(conflict Clause) bool {
	var causes []int32
	for {
		for _, b := range conflict {
			if at := s.cause(b); at >= 0 && s.trail[at].level > 0 {
				if i, known := slices.BinarySearch(causes, at); !known {
					causes = slices.Insert(causes, i, at)
				}
			}
		}
		s.work.left -= 8 * len(conflict)
		if len(causes) == 0 {
			return false
		}
		last, rest, back := s.trail[causes[len(causes)-1]], causes[:len(causes)-1], 0
		if len(rest) > 0 {
			back = s.trail[rest[len(rest)-1]].level
		}
		if back < last.level {
			learnt := make(Clause, len(causes))
			for i, at := range causes {
				learnt[len(rest)-i] = s.trail[at].Not()
			}
			s.undo(back)
			s.add(learnt)
			return true
		}
		causes, conflict = rest, slices.DeleteFunc(slices.Clone(last.reason), func(b Bound) bool { return b == last.Bound })
	}
}
