// Package guarded gives the meaning of the variables and guards of a data Petri net.
//
// Soundness asks what can happen for each value, so a state must not stand for values that
// behave differently: one that can move would hide one that is stuck. So values are divided into
// cases as they are written, by predicates which bound one variable or the difference of two. The
// predicates are those of the guards, and all that it takes to tell which cases a transition can
// lead to. If those are finitely many, the cases are a bisimulation, and every question about
// the net has the same answer on them. Otherwise they have all runs and more, and the net says so.
package guarded

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/difference"
	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// A Type says which values a variable has.
type Type uint8

// The types. A boolean is the whole number 0 or 1, and a text a real that is only tested for equality.
const (
	Real Type = iota
	Whole
	Boolean
	Text
)

// A Variable is as a file declares it. Min, Max and Initial are literals, or nil.
type Variable struct {
	Name              string
	Type              Type
	Min, Max, Initial *expr.Expr
}

// A Transition is what matters of one to data.
type Transition struct {
	// Guard is nil for true. A variable in it has "'" behind its name for the value written.
	// Text is how it is spelled.
	Guard *expr.Expr
	Text  string
	// Writes names declared variables, among them all that the guard has with "'".
	Writes []string
	// From and To number the places that it needs marked, and that it marks. One that gets several tokens is there twice.
	From, To []int
}

// A Net is the data of a net. It is safe for concurrent use.
type Net struct {
	Table values.Table
	// Unset are the variables that may be read before they have a value, and so start with any.
	// Inexact are those whose cases could not be made fine enough.
	Unset, Inexact []string

	// variables starts with the constant zero. Elsewhere a variable is its index here, or
	// the negative of that for the value written.
	variables []*variable
	byName    map[string]int
	steps     []*step
	groups    []*group
	texts     []string
	rounded   map[difference.Number]float64
}

type variable struct {
	Variable
	// below and above bound its negative and itself.
	below, above difference.Bound
	// hidden marks one that the file does not have. Unless nil, inputs are those that it changes with.
	hidden bool
	inputs []int
	// unread says that nothing reads the value with which it starts.
	unread bool
	group  *group
}

func (v *variable) isWhole() bool { return v.Type == Whole || v.Type == Boolean }

func (n *Net) at(x int) *variable { return n.variables[max(x, -x)] }

func (n *Net) declare(v variable) int {
	n.variables = append(n.variables, &v)
	return len(n.variables) - 1
}

// Compile adds a last transition, which has to fire before all others and gives the first values.
// marked are the places that start with a token, as in [Transition.To]. given, unless nil, restricts the
// first value that is written to each of its variables.
func Compile(variables []Variable, transitions []Transition, marked []int, given *expr.Expr) (*Net, error) {
	n := &Net{byName: map[string]int{}, rounded: map[difference.Number]float64{}}
	n.declare(variable{Variable: Variable{Type: Whole}, below: difference.AtMost(0), above: difference.AtMost(0)})
	for _, v := range variables {
		n.byName[v.Name] = n.declare(n.bounded(v))
	}
	for _, t := range transitions {
		s := &step{Transition: t}
		for _, name := range t.Writes {
			s.writes = append(s.writes, n.byName[name])
		}
		s.guard = (&compiler{Net: n, open: &s.open}).formula(t.Guard, true)
		n.steps = append(n.steps, s)
	}
	start := n.start(marked)
	if given != nil {
		if err := n.restrict(start, given); err != nil {
			return nil, err
		}
	}
	n.steps = append(n.steps, start)
	n.findGroups()
	n.findLive(marked)
	n.findInvariants()
	n.fixUnread(start)
	switch {
	case n.mayFire(start, and()):
		return n, n.finish()
	case given != nil:
		return nil, errors.New("the condition can never be true")
	default:
		return nil, errors.New("some variable has no value within its limits")
	}
}

func (n *Net) finish() error {
	for _, g := range n.groups {
		n.findPredicates(g)
	}
	n.Table.Finish()
	for _, s := range n.steps {
		if n.mostCases(s) > maxCases {
			return fmt.Errorf("the values that one transition writes fall into more than %d cases; --data off ignores the guards", maxCases)
		}
	}
	return nil
}

// bounded leaves out a limit that is too large to matter, such as the largest long.
func (n *Net) bounded(v Variable) variable {
	x := variable{Variable: v, below: difference.Unbounded, above: difference.Unbounded}
	switch v.Type {
	case Boolean:
		x.below, x.above = difference.AtMost(0), difference.AtMost(difference.One)
	case Real, Whole:
		if low, ok := n.literal(v.Min, v.Type); ok {
			x.below = difference.AtMost(-low)
		}
		if high, ok := n.literal(v.Max, v.Type); ok {
			x.above = difference.AtMost(high)
		}
	}
	return x
}

// Ops returns what a transition does to data.
func (n *Net) Ops(transition int) []values.Op {
	s := n.steps[transition]
	if len(s.locals) == 1 && s.guard.isTrue() {
		return nil
	}
	reads, writes := s.followed()
	return []values.Op{values.Computed(termsOf(reads), termsOf(writes), func(known []string) [][]string { return n.ways(s, known) })}
}

// IsOpen reports whether a part of a transition's guard is not understood, and can go either way.
func (n *Net) IsOpen(transition int) bool { return n.steps[transition].open }

// start returns the step that writes all variables, and lets each write change what depends on it.
func (n *Net) start(marked []int) *step {
	start := &step{guard: and()}
	for x, v := range n.variables[1:] {
		x++
		for _, s := range n.steps {
			if slices.ContainsFunc(v.inputs, func(input int) bool { return slices.Contains(s.writes, input) }) {
				s.writes = append(s.writes, x)
			}
		}
		start.writes, v.unread = append(start.writes, x), !n.isReadFirst(x, marked)
		if first, ok := n.literal(v.Initial, v.Type); ok {
			// It stands even outside the limits, which are those of what is written.
			v.below, v.above = max(v.below, difference.AtMost(-first)), max(v.above, difference.AtMost(first))
			start.guard.args = append(start.guard.args, equal(-x, 0, first))
			n.limitWrites(x)
		} else if !v.unread && !v.hidden {
			n.Unset = append(n.Unset, v.Name)
		}
	}
	return start
}

// limitWrites keeps what is written within the declared limits, where the variable's own are wider.
func (n *Net) limitWrites(x int) {
	declared := n.bounded(n.at(x).Variable)
	for _, s := range n.steps {
		if slices.Contains(s.writes, x) && declared.below < n.at(x).below {
			s.guard = and(s.guard, test(0, -x, declared.below))
		}
		if slices.Contains(s.writes, x) && declared.above < n.at(x).above {
			s.guard = and(s.guard, test(-x, 0, declared.above))
		}
	}
}

// isReadFirst reports whether tokens may get to a guard that reads a variable, without a write to it.
func (n *Net) isReadFirst(x int, marked []int) bool {
	reached, open := map[int]bool{}, slices.Clone(n.steps)
	for fresh := true; fresh; {
		for _, p := range marked {
			reached[p] = true
		}
		fresh, marked = false, nil
		for i, s := range open {
			if s == nil || slices.ContainsFunc(s.From, func(p int) bool { return !reached[p] }) {
				continue
			}
			if s.guard.has(x) {
				return true
			}
			open[i] = nil
			if !slices.Contains(s.writes, x) {
				fresh, marked = true, append(marked, s.To...)
			}
		}
	}
	return false
}

// fixUnread gives one start value to each variable for which any will do.
func (n *Net) fixUnread(start *step) {
	for x, v := range n.variables {
		if _, isSet := n.literal(v.Initial, v.Type); !v.unread || isSet {
			continue
		}
		zone, _ := difference.NewZone([]bool{true, v.isWhole()}).With(1, 0, v.above)
		zone, _ = zone.With(0, 1, v.below)
		if point, ok := zone.Point(); ok {
			start.guard = and(start.guard, equal(-x, 0, point[1]))
		}
	}
}
