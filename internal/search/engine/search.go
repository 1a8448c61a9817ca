package engine

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A search explores one product breadth first, so that what it finds is short.
type search struct {
	*question
	goal
	sys     system.System
	product *product
	space   *graph.Space
	attempts
}

func (q *question) newSearch(sys system.System, g goal) *search {
	p := newProduct(sys, g.against, g.opts.Reduce)
	q.latest = graph.NewSpace(p, q.budget)
	return &search{question: q, goal: g, sys: sys, product: p, space: q.latest}
}

// findLazily is the fast engine.
func (q *question) findLazily(g goal) (*path, error) {
	once := &refinement{question: q}
	if once.due(g.opts, 0) {
		if p, settled := q.findByRefining(g); settled {
			return p, nil
		}
	}
	sys, err := q.system(g.opts)
	if err != nil {
		return nil, err
	}
	return q.findIn(sys, g, once)
}

// systemWork is the work of making a system, for each activity of the model. Most slices touch few.
const systemWork = 10

// system makes a system, and pays for that.
func (q *question) system(opts system.Query) (system.System, error) {
	if err := q.budget.Spend(systemWork * len(q.info.Activities)); err != nil {
		return nil, err
	}
	return q.model.System(q.ctx, opts)
}

func (q *question) findIn(sys system.System, g goal, once *refinement) (*path, error) {
	for {
		s := q.newSearch(sys, g)
		if p, err := s.run(once); p != nil || err != nil || s.proved {
			return p, err
		}
		traps := s.space.Graph().Traps()
		switch {
		case len(traps) > 0 && s.product.reduced:
			g.opts.Reduce &^= system.Stubborn // it may have put a move off for ever
		case g.judges(system.Endless):
			return s.findEndless(traps), nil
		default:
			return nil, nil
		}
	}
}

const (
	// firstDive is the work, in bytes of states, after which a search starts to
	// look for a deep goal between its levels. It dives again each time that
	// its work has doubled, which adds a constant share.
	firstDive = 1 << 17
	// pumpGrace is how many states of an infinite system are searched.
	pumpGrace = 20_000
)

// run looks for a path that ends, or is accepted early.
func (s *search) run(once *refinement) (*path, error) {
	for nextDive := firstDive; !s.space.Complete(); {
		if once.due(s.goal.opts, s.space.Len()) {
			if p, settled := s.findByRefining(s.goal); settled {
				s.proved = true
				return p, nil
			}
		}
		id, err := s.space.Expand()
		s.result.Bounded = s.result.Bounded || s.space.Bounded
		if err != nil {
			return nil, err
		}
		if p := s.arrived(s.space.IsFinal(id)); p != nil {
			p.moves = s.space.Moves(s.space.PathTo(id))
			return p, nil
		}
		if s.abstractionDue() {
			if p, decided := s.abstractGoal(); decided {
				return p, nil
			}
		}
		if s.space.Pump != nil && s.space.Len() > pumpGrace {
			return s.doomedPrefix()
		}
		if s.space.Work > nextDive {
			nextDive *= 2
			if p, err := s.dive(int32(s.space.Len()-1), firstDive+nextDive/32); p != nil || err != nil {
				return p, err
			}
		}
	}
	return nil, nil
}

// arrived returns a path without moves if the product's state meets the goal.
func (s *search) arrived(final bool) *path {
	switch m := s.product.monitor; {
	case final && !s.product.settled():
		if o := s.product.Outcome(); s.judges(o) && !m.valueOnEnd(o) {
			return &path{sys: s.sys, loop: -1, outcome: o}
		}
	case s.early && m.fate() == fsa.Rejected:
		return &path{sys: s.sys, loop: -1, partial: true}
	}
	return nil
}

// doomedPrefix gives up on an infinite system, unless the formula has become
// false for good and every way to go on is judged.
func (s *search) doomedPrefix() (*path, error) {
	for id := int32(0); len(s.outcomes) == 0 && int(id) < s.space.Expanded(); id++ {
		s.space.At(id)
		if s.product.monitor.fate() == fsa.Rejected {
			return &path{sys: s.sys, moves: s.space.Moves(s.space.PathTo(id)), loop: -1, partial: true}, nil
		}
	}
	return nil, s.space.Pump.Err()
}

// dive makes seeded random walks from a state, storing nothing, for about so
// much work. It can only find a goal sooner, never miss one.
func (s *search) dive(from int32, work int) (*path, error) {
	random := rand.New(rand.NewPCG(uint64(from), 0))
	var moves, walk []system.Move
	for first := true; work > 0; first = false {
		s.space.At(from)
		walk = walk[:0]
		// The first walk may run over, so that it reaches the end of a long process.
		for work > 0 || first && len(walk) < len(s.info.Steps) {
			moves = moves[:0]
			if !s.product.settled() {
				moves = s.product.State.Moves(moves)
			}
			if p := s.arrived(len(moves) == 0); p != nil {
				p.moves = append(s.space.Moves(s.space.PathTo(from)), walk...)
				return p, nil
			}
			work -= 64 * (len(moves) + 1)
			if len(moves) == 0 {
				break
			}
			if err := cmp.Or(s.budget.Work(len(moves)), s.budget.Spend(s.product.Toil())); err != nil {
				return nil, err
			}
			m := moves[random.IntN(len(moves))]
			if s.info.Steps[m.Step].Injected {
				m = moves[random.IntN(len(moves))]
			}
			s.product.Apply(m)
			walk = append(walk, m)
		}
	}
	return nil, nil
}

// findEndless judges the loops that cannot be left. In one of them a pattern
// is true if it is true in any state: it can always become so again.
func (s *search) findEndless(traps [][]int32) *path {
	m := s.product.monitor
	for _, trap := range traps {
		trueAt := map[int32]int32{}
		for _, id := range slices.Backward(trap) {
			s.space.At(id)
			for i, n := range m.nodes {
				if n.leaf != nil && m.isFinal(int32(i)) {
					trueAt[int32(i)] = id
				}
			}
		}
		if m.value(func(i int32) bool { _, ok := trueAt[i]; return ok }) {
			continue
		}
		var stops []int32
		for _, id := range trueAt {
			stops = append(stops, id)
		}
		slices.Sort(stops)
		return lasso(s.sys, s.space, s.space.PathTo(trap[0]), trap[0], stops)
	}
	return nil
}

// lasso returns the endless run that follows some edges to a state in a trap,
// and then goes round by way of the stops.
func lasso(sys system.System, space *graph.Space, edges []int32, start int32, stops []int32) *path {
	loop, at := len(edges), start
	for _, stop := range append(stops, start) {
		if stop != at || stop == start && len(edges) == loop {
			more, _ := space.Graph().Walk(at, func(n int32) bool { return n == stop })
			edges, at = append(edges, more...), stop
		}
	}
	return &path{sys: sys, moves: space.Moves(edges), loop: loop, outcome: system.Endless}
}
