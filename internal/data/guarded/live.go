package guarded

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// findLive tells each step which variables may be read after it, before they are written. Nothing
// depends on the others, so their predicates are left open there, and need no preconditions.
//
// Whatever reads a variable later gets a token from a place that is marked then, through a chain of
// transitions that fire in order. If one of those writes it, the present value is not what is read.
func (n *Net) findLive(marked []int) {
	steps, start := n.steps[:len(n.steps)-1], n.steps[len(n.steps)-1]
	live, always := map[int]values.Set{}, values.Set("")
	liveAt := func(places values.Set) values.Set {
		variables := always
		for p := range places.All() {
			variables = variables.Or(live[p])
		}
		return variables
	}
	for again := true; again; {
		again = false
		for _, s := range slices.Backward(steps) {
			before := liveAt(values.SetOf(s.To...)).Minus(values.SetOf(s.writes...)).Or(s.reads())
			if len(s.From) == 0 {
				always, again = always.Or(before), again || before.Minus(always) != ""
			}
			for _, p := range s.From {
				live[p], again = live[p].Or(before), again || before.Minus(live[p]) != ""
			}
		}
	}
	c := findConcurrency(steps, marked)
	for _, s := range steps {
		s.live = liveAt(c.beside(s).Or(values.SetOf(s.To...)))
	}
	start.live = liveAt(values.SetOf(marked...))
}

func (s *step) reads() values.Set {
	var variables []int
	for a := range s.guard.atoms() {
		variables = append(variables, max(a.x, 0), max(a.y, 0))
	}
	return values.SetOf(variables...).Or(values.SetOf(0))
}

// keeps reports whether a predicate can matter after the step.
func (s *step) keeps(p atom) bool { return s.live.Has(p.x) && (p.y == 0 || s.live.Has(p.y)) }

// A concurrency has, for each place, at least those that can hold another token at the same
// time. It is the structural relation of Kovalyov and Esparza (1996).
type concurrency struct {
	with map[int]values.Set
	all  values.Set
}

func findConcurrency(steps []*step, marked []int) concurrency {
	c := concurrency{with: map[int]values.Set{}}
	together := func(places []int) {
		for i, p := range places {
			c.with[p] = c.with[p].Or(values.SetOf(slices.Concat(places[:i], places[i+1:])...))
		}
		c.all = c.all.Or(values.SetOf(places...))
	}
	together(marked)
	for _, s := range steps {
		together(s.To)
	}
	for again := true; again; {
		again = false
		for _, s := range steps {
			beside := c.beside(s)
			for _, p := range s.To {
				for q := range beside.Minus(c.with[p]).All() {
					c.with[q], again = c.with[q].Or(values.SetOf(p)), true
				}
				c.with[p] = c.with[p].Or(beside)
			}
		}
	}
	return c
}

// beside returns the places that can keep a token while a step fires.
func (c concurrency) beside(s *step) values.Set {
	places := c.all
	for _, p := range s.From {
		places = places.And(c.with[p])
	}
	return places
}
