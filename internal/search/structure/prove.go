package structure

import (
	"context"
	"slices"
)

// A Prover shows that markings are unreachable. It belongs to one goroutine.
//
// Every reachable marking solves the state equation in whole numbers, and marks each trap
// that is marked at first. The prover splits the markings in question into cases, by bounds
// on places, and rules out each case by one of these facts. Inhibitor arcs only take runs
// away, so both facts hold of nets that have them.
type Prover struct {
	work    allowance
	tableau *tableau
	traps   *traps
}

// NewProver allows so much work for all proofs together.
func NewProver(ctx context.Context, n *Net, work int) *Prover {
	p := &Prover{work: allow(ctx, work)}
	if e := newEquation(n); e.columns*len(n.Initial) <= min(maxCells, work) {
		p.tableau, p.traps = newTableau(e, &p.work), newTraps(n, &p.work)
	}
	return p
}

// Work returns the work done so far.
func (p *Prover) Work() int { return p.work.used() }

// Unreachable reports whether it can prove that no reachable marking satisfies all the
// clauses. If some marking resists, firings says about how often each transition would
// have to fire on the way there.
func (p *Prover) Unreachable(clauses []Clause) (proved bool, firings []int64) {
	if p.tableau == nil || p.work.spent() {
		return false, nil
	}
	s := newSolver(p.tableau.low, p.tableau.high, &p.work)
	for _, c := range slices.SortedStableFunc(slices.Values(clauses), func(a, b Clause) int { return len(a) - len(b) }) {
		if _, found := s.add(c); found {
			return true, nil
		}
	}
	for !p.work.spent() {
		conflict, found := s.propagate()
		if !found {
			weights, solved := p.tableau.solve()
			if !solved {
				conflict, found = p.tableau.separate(weights, s.low, s.high)
				if !found {
					return false, nil
				}
			}
		}
		if !found {
			if p.split(s) {
				continue
			}
			marking, columns, _ := p.tableau.solution()
			trap := p.traps.emptyIn(marking)
			if trap == nil {
				for _, column := range p.tableau.column {
					firings = append(firings, columns[column])
				}
				return false, firings
			}
			s.undo(0)
			conflict, found = s.add(trap)
		}
		if found && !s.learn(conflict) {
			return true, nil
		}
	}
	return false, nil
}

// split makes a decision, unless the bounds imply all clauses and the solution has whole tokens.
func (p *Prover) split(s *solver) bool {
	isOpen := func(b Bound) bool { return !s.isFalse(b) && !s.isTrue(b) }
	c := s.open()
	if c == nil {
		if marking, _, fractional := p.tableau.solution(); fractional >= 0 {
			c = Clause{{int32(fractional), false, marking[fractional]}}
		}
	}
	i := slices.IndexFunc(c, isOpen)
	if i >= 0 {
		s.decide(c[i])
	}
	return i >= 0
}
