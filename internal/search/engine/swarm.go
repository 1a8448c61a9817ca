package engine

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// swarmWork is how many moves the walks look at for each state that the search has stored.
const swarmWork = 50

// swarm makes seeded walks from the start, and yields each path with the cursor at its end, and
// whether that is final. Each walk favours other kinds of step (Groce and others 2012): with equal
// odds, a fork in a loop makes ever more tokens, and none comes to the end.
func (s *search) swarm() iter.Seq2[[]system.Move, bool] {
	return func(yield func([]system.Move, bool) bool) {
		random, work := rand.New(rand.NewPCG(0, 0)), swarmWork*(s.space.Len()+10)
		var moves, walk []system.Move
		for work > 0 {
			var odds [system.Recovery + 1]int
			for kind := range odds {
				odds[kind] = 1 << random.IntN(9)
			}
			s.space.At(0)
			walk = walk[:0]
			for work > 0 && len(walk) < 8*len(s.info.Steps) && !s.product.settled() {
				moves = s.product.State.Moves(moves[:0])
				work -= len(moves) + 1
				s.notePile()
				if s.budget.Work(16*len(moves)) != nil || s.budget.Spend(s.product.Toil()) != nil || !yield(walk, len(moves) == 0) {
					return
				}
				if len(moves) == 0 {
					break
				}
				m := s.draw(moves, odds[:], random)
				s.product.Apply(m)
				walk = append(walk, m)
			}
			work--
		}
	}
}

// draw picks a move by the odds of its kind.
func (s *search) draw(moves []system.Move, odds []int, random *rand.Rand) system.Move {
	of := func(m system.Move) int { return odds[int(s.info.Steps[m.Step].Kind)%len(odds)] }
	sum := 0
	for _, m := range moves {
		sum += of(m)
	}
	lot := random.IntN(sum)
	return moves[slices.IndexFunc(moves, func(m system.Move) bool { lot -= of(m); return lot < 0 })]
}

// swarmGoal returns a walk that meets the goal. Failing a whole run it takes one after
// which the formula is false for good, if every way to go on is judged.
func (s *search) swarmGoal() (doomed *path) {
	for walk, final := range s.swarm() {
		if p := s.arrived(final); p != nil {
			p.moves = slices.Clone(walk)
			return p
		}
		if len(s.outcomes) == 0 && s.product.monitor.fate() == fsa.Rejected && (doomed == nil || len(walk) < len(doomed.moves)) {
			doomed = &path{sys: s.sys, moves: slices.Clone(walk), loop: -1, partial: true}
		}
	}
	return doomed
}

// swarmFindings notes the findings of the shortest walk that has any.
func (in *inspection) swarmFindings() {
	var best *path
	var found []Finding
	for walk, final := range in.swarm() {
		if best != nil && len(walk) >= len(best.moves) {
			continue
		}
		if here := in.findingsIn(in.product, final); len(here) > 0 {
			found, best = here, &path{sys: in.sys, moves: slices.Clone(walk), loop: -1, partial: !final}
			if final {
				best.outcome = in.product.Outcome()
			}
		}
	}
	in.noteOn(found, func() *path { return best })
}
