// Package structure answers questions about a place/transition net from its arcs,
// without storing states: it proves that markings are unreachable, and walks to
// those that are not. Every answer may be "unknown", and depends only on the net
// and on the work that is allowed.
package structure

import (
	"context"
	"math"
)

// A Net has weights and inhibitor arcs, and nothing else.
type Net struct {
	Initial     []int64
	Transitions []Transition
}

// A Transition can fire where all its Needs are met, and then adds its Effect.
// It needs at least the tokens that its Effect takes away.
type Transition struct {
	Needs []Bound
	// Effect has at most one entry for a place, and none of zero.
	Effect []Change
}

// A Change is a number of tokens that a place gains, or loses if it is negative.
type Change struct {
	Place int32
	By    int64
}

// A Bound says that a place holds at least Count tokens or, with AtMost, at most so many.
type Bound struct {
	Place  int32
	AtMost bool
	Count  int64
}

// unlimited is the upper bound of a place that has none.
const unlimited = math.MaxInt64

// Not returns the bound that is met where b is not.
func (b Bound) Not() Bound {
	if b.AtMost {
		return Bound{b.Place, false, b.Count + 1}
	}
	return Bound{b.Place, true, b.Count - 1}
}

func (b Bound) admits(count int64) bool {
	return count == b.Count || (count < b.Count) == b.AtMost
}

// A Clause is true of the markings that meet one of its bounds.
type Clause []Bound

// Dead describes the markings that enable no transition.
func (n *Net) Dead() []Clause {
	clauses := make([]Clause, len(n.Transitions))
	for i, t := range n.Transitions {
		for _, need := range t.Needs {
			clauses[i] = append(clauses[i], need.Not())
		}
	}
	return clauses
}

// Enabling describes the markings that enable the transition.
func (t *Transition) Enabling() (clauses []Clause) {
	for _, need := range t.Needs {
		clauses = append(clauses, Clause{need})
	}
	return clauses
}

// Other is true of all markings but one.
func Other(marking []int64) (c Clause) {
	for p, count := range marking {
		c = append(c, Bound{int32(p), false, count + 1}, Bound{int32(p), true, count - 1})
	}
	return c
}

func (t *Transition) enabled(marking []int64) bool {
	for _, need := range t.Needs {
		if !need.admits(marking[need.Place]) {
			return false
		}
	}
	return true
}

func (t *Transition) add(marking []int64) {
	for _, c := range t.Effect {
		marking[c.Place] += c.By
	}
}

// An allowance is the work that is left, in looks at an arc or a coefficient.
type allowance struct {
	ctx             context.Context
	all, left, poll int
}

// pollWork is how much work is done between looks at the context.
const pollWork = 1 << 16

func allow(ctx context.Context, work int) allowance { return allowance{ctx, work, work, work} }

func (a *allowance) used() int { return a.all - a.left }

// extend allows as much again.
func (a *allowance) extend() { a.all, a.left, a.poll = 2*a.all, a.left+a.all, a.left+a.all }

func (a *allowance) spent() bool {
	if a.left <= a.poll {
		a.poll = a.left - pollWork
		if a.ctx.Err() != nil {
			a.left = 0
		}
	}
	return a.left <= 0
}
