package guarded

import (
	"maps"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/data/difference"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// A step is a compiled transition.
type step struct {
	Transition
	guard  *formula
	writes []int
	open   bool
	// live are the variables that may be read after it.
	live values.Set
	// groups are those that it reads or writes. locals numbers their variables, and the values written, in its zones.
	groups []*group
	locals map[int]int
	// limits, while invariants are sought, has the bounds that a written value is known to obey.
	limits map[int]variable
}

func (n *Net) number(s *step) {
	slices.Sort(s.writes)
	s.writes = slices.DeleteFunc(slices.Compact(s.writes), func(x int) bool { return n.at(x).group == nil })
	s.locals = map[int]int{0: 0}
	for _, g := range n.groups {
		if !slices.ContainsFunc(g.members, func(x int) bool { return s.guard.has(x) || slices.Contains(s.writes, x) }) {
			continue
		}
		s.groups = append(s.groups, g)
		for _, x := range g.members {
			s.locals[x] = len(s.locals)
		}
	}
	for _, x := range s.writes {
		s.locals[-x] = len(s.locals)
	}
}

// followed returns the groups with several cases: those whose case matters to the step, and those that get a new one.
func (s *step) followed() (reads, writes []*group) {
	for _, g := range s.groups {
		if g.term != nil && slices.ContainsFunc(g.members, func(x int) bool { return s.guard.has(x) || !slices.Contains(s.writes, x) }) {
			reads = append(reads, g)
		}
		if g.term != nil && slices.ContainsFunc(g.members, func(x int) bool { return slices.Contains(s.writes, x) }) {
			writes = append(writes, g)
		}
	}
	return reads, writes
}

// after returns a predicate as it speaks of the values after the step.
func (s *step) after(a atom) atom {
	if slices.Contains(s.writes, a.x) {
		a.x = -a.x
	}
	if slices.Contains(s.writes, a.y) {
		a.y = -a.y
	}
	return a
}

func (s *step) with(z difference.Zone, a atom) (difference.Zone, bool) {
	return z.With(s.locals[a.x], s.locals[a.y], a.bound)
}

// zone has all values within their bounds, and reports whether there are any.
func (n *Net) zone(s *step) (z difference.Zone, ok bool) {
	whole := make([]bool, len(s.locals))
	for x, local := range s.locals {
		whole[local] = n.at(x).isWhole()
	}
	z = difference.NewZone(whole)
	for x := range s.locals {
		v, loose := s.limits[-x]
		if !loose || x == 0 {
			v = *n.at(x)
		}
		for _, a := range []atom{{x, 0, v.above}, {0, x, v.below}} {
			z, ok = s.with(z, a)
			if !ok {
				return z, false
			}
		}
	}
	return z, true
}

// The bytes of a case.
const holds, fails, either = 't', 'f', '?'

// within narrows a zone to one case of each of some groups, before the step or after it.
func (s *step) within(z difference.Zone, groups []*group, cases []string, after bool) (_ difference.Zone, ok bool) {
	for i, g := range groups {
		for j, truth := range cases[i] {
			if truth == either {
				continue
			}
			p := g.predicates[j]
			if after {
				p = s.after(p)
			}
			if truth == fails {
				p = p.negated()
			}
			z, ok = s.with(z, p)
			if !ok {
				return z, false
			}
		}
	}
	return z, true
}

// solutions returns zones that cover the part of z in which f is true.
func (s *step) solutions(z difference.Zone, f *formula) (zones []difference.Zone) {
	switch {
	case f.atom != nil:
		if part, ok := s.with(z, *f.atom); ok {
			zones = append(zones, part)
		}
	case f.any:
		for _, a := range f.args {
			zones = difference.Union(zones, s.solutions(z, a))
		}
	default:
		zones = []difference.Zone{z}
		for _, a := range f.args {
			var next []difference.Zone
			for _, z := range zones {
				next = difference.Union(next, s.solutions(z, a))
			}
			zones = next
		}
	}
	return zones
}

// maxTries bounds the search of mayFire, which is exponential in the length of a guard.
const maxTries = 20000

// mayFire reports whether some values allow a step and a further condition, or that is too hard to tell.
func (n *Net) mayFire(s *step, also *formula) bool {
	tries := 0
	var solve func(z difference.Zone, f *formula, then func(difference.Zone) bool) bool
	solve = func(z difference.Zone, f *formula, then func(difference.Zone) bool) bool {
		tries++
		switch {
		case tries > maxTries:
			return true
		case f.atom != nil:
			part, ok := s.with(z, *f.atom)
			return ok && then(part)
		case f.any:
			return slices.ContainsFunc(f.args, func(a *formula) bool { return solve(z, a, then) })
		case len(f.args) == 0:
			return then(z)
		default:
			return solve(z, f.args[0], func(part difference.Zone) bool { return solve(part, and(f.args[1:]...), then) })
		}
	}
	z, ok := n.zone(s)
	return ok && solve(z, and(also, s.guard), func(difference.Zone) bool { return true })
}

// ways lists the cases that a step can give the groups that it writes, from those of the groups that it reads.
func (n *Net) ways(s *step, known []string) (ways [][]string) {
	reads, writes := s.followed()
	z, ok := n.zone(s)
	if ok {
		z, ok = s.within(z, reads, known, false)
	}
	if !ok {
		return nil
	}
	var predicates []atom
	for _, g := range writes {
		predicates = append(predicates, g.predicates...)
	}
	found := map[string]bool{}
	for _, part := range s.solutions(z, s.guard) {
		s.split(part, predicates, make([]byte, 0, len(predicates)), found)
	}
	for _, truths := range slices.Backward(slices.Sorted(maps.Keys(found))) {
		cases := make([]string, len(writes))
		for i, g := range writes {
			cases[i], truths = strings.Clone(truths[:len(g.predicates)]), truths[len(g.predicates):]
		}
		ways = append(ways, cases)
	}
	return ways
}

// split finds the truth values that some predicates can have together after the step.
func (s *step) split(z difference.Zone, predicates []atom, truths []byte, found map[string]bool) {
	if len(predicates) == 0 {
		found[string(truths)] = true
		return
	}
	if !s.keeps(predicates[0]) {
		s.split(z, predicates[1:], append(truths, either), found)
		return
	}
	p := s.after(predicates[0])
	if part, ok := s.with(z, p); ok {
		s.split(part, predicates[1:], append(truths, holds), found)
	}
	if part, ok := s.with(z, p.negated()); ok {
		s.split(part, predicates[1:], append(truths, fails), found)
	}
}

// maxCases is the most moves that one transition may have in a state.
const maxCases = 1 << 20

// mostCases estimates how many cases a step can lead to, or has to go through.
func (n *Net) mostCases(s *step) float64 {
	product := 1.0
	for _, x := range s.writes {
		cuts := 0
		for _, p := range n.at(x).group.predicates {
			if s.keeps(p) && (p.x == x || p.y == x && !slices.Contains(s.writes, p.x)) {
				cuts++
			}
		}
		if !s.guard.fixes(x) {
			product *= float64(cuts + 1)
		}
	}
	return max(product, s.guard.choices())
}
