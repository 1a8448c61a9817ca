package export

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A segment is what the history variables of one pattern remember of the
// current segment. Each comes before those that it reads, and is reset outside.
type segment struct {
	*translator
	inside    string
	variables []variable
}

// monitor adds the variables of a pattern, and returns what says, after the last
// step, that the pattern was true of the run.
func (t *translator) monitor(p *propols.Pattern) string {
	open, kept, closes := t.fresh("open"), t.fresh("kept"), t.event(p.Close)
	s := &segment{translator: t, inside: t.all(open, not(closes))}
	if p.Close == nil {
		s.inside = open
	}
	good, start := s.pattern(p), t.no
	if p.Open == nil {
		start = t.yes
	}
	t.c.history = slices.Concat(t.c.history,
		[]variable{{id: kept, start: t.yes, next: t.all(kept, t.any(not(t.all(open, closes)), good))}},
		s.variables,
		[]variable{{id: open, start: start, next: t.any(s.inside, t.event(p.Open))}})
	if p.Scope == patterns.Before || p.Scope == patterns.Between { // a segment that is never closed is none
		return kept
	}
	return t.all(kept, t.any(not(open), good))
}

func (s *segment) number(id string, most int, next string) {
	s.variables = append(s.variables, variable{id, "0", s.choose(s.inside, next, 0), most})
}

// pattern returns what says that it is true of the segment so far.
func (s *segment) pattern(p *propols.Pattern) string {
	first, second := s.chain(p.P), s.chain(p.Q)
	switch p.Kind {
	case patterns.Absent:
		return s.count(first[0], s.equal, 0)
	case patterns.Universal:
		return s.count(s.all(s.request(), not(first[0])), s.equal, 0)
	case patterns.AtLeast:
		return s.count(first[0], ">=", p.Count)
	case patterns.AtMost:
		return s.count(first[0], "<=", p.Count)
	case patterns.Exactly:
		return s.count(first[0], s.equal, p.Count)
	case patterns.Precedes:
		return s.precedes(first, second)
	case patterns.LeadsTo:
		return s.leadsTo(first, second)
	default:
		return s.all(s.precedes(first, second), s.leadsTo(first, second))
	}
}

func (s *segment) chain(events []propols.Event) (props []string) {
	for _, e := range events {
		props = append(props, s.event(e))
	}
	return props
}

func (s *segment) count(hit, relation string, bound int) string {
	n := s.fresh("count")
	s.number(n, bound+1, s.choose(s.all(hit, fmt.Sprintf("(%s <= %d)", n, bound)), n+" + 1", n))
	return fmt.Sprintf("(%s %s %d)", n, relation, bound)
}

// awaited says that the step is the member of a chain that a variable, counted from first, waits for.
func (s *segment) awaited(variable string, first int, chain []string) string {
	var cases []string
	for i, member := range chain {
		cases = append(cases, s.all(s.is(variable, first+i), member))
	}
	return s.any(cases...)
}

// precedes counts the members of the cause that have occurred, and those of an
// effect that began before the cause was complete.
func (s *segment) precedes(cause, effect []string) string {
	seen, early := s.fresh("seen"), s.fresh("early")
	effect = slices.Clone(effect)
	effect[0] = s.all(effect[0], not(s.is(seen, len(cause))))
	s.number(early, len(effect), s.choose(s.awaited(early, 0, effect), early+" + 1", early))
	s.number(seen, len(cause), s.choose(s.awaited(seen, 0, cause), seen+" + 1", seen))
	return "(" + not(s.is(early, len(effect))) + ")"
}

// leadsTo counts the members of the response that the latest trigger still needs.
// Each member of the trigger but the last has a flag, for a chain that has got that far.
func (s *segment) leadsTo(trigger, response []string) string {
	needed, reached := s.fresh("needed"), []string{s.yes}
	for range trigger[1:] {
		reached = append(reached, s.fresh("reached"))
	}
	last := len(trigger) - 1
	response = slices.Clone(response)
	slices.Reverse(response)
	s.number(needed, len(response),
		s.choose(s.all(reached[last], trigger[last]), len(response), s.choose(s.awaited(needed, 1, response), needed+" - 1", needed)))
	for i := last; i > 0; i-- {
		next := s.all(s.inside, s.any(s.all(reached[i], not(trigger[i])), s.all(reached[i-1], trigger[i-1])))
		s.variables = append(s.variables, variable{id: reached[i], start: s.no, next: next})
	}
	return s.is(needed, 0)
}
