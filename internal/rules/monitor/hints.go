package monitor

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// settled reports whether no later step can change the value of e, as far as
// each of its patterns alone shows, and if so gives that value.
func (m *Monitor) settled(e *propols.Expr) (value, ok bool) {
	if e.Op == propols.Leaf {
		t := &m.trackers[m.index[e.Pattern]]
		return t.breach == "", t.breach != "" || t.trueForGood()
	}
	yes, no := 0, 0
	for i, arg := range e.Args {
		switch value, ok := m.settled(arg); {
		case !ok:
		case value != negates(e, i):
			yes++
		default:
			no++
		}
	}
	all := yes+no == len(e.Args)
	switch e.Op {
	case propols.Xor:
		return yes%2 == 1, all
	case propols.And:
		return no == 0, all || no > 0
	}
	return yes > 0, all || yes > 0
}

// negates reports whether an operand counts by its opposite. Not and Imply are then cases of Or.
func negates(e *propols.Expr, operand int) bool {
	return operand == 0 && (e.Op == propols.Not || e.Op == propols.Imply)
}

func (t *tracker) trueForGood() bool {
	met := t.Kind == patterns.AtLeast && t.count >= t.Count || t.Kind == patterns.Precedes && t.earlier == len(t.P)
	return t.over || t.inside && met && t.Scope != patterns.Between && t.Scope != patterns.AfterUntil
}

// hints says what has to be so for e to end with the wanted value. Where there
// is a choice, the hint names it, so that each is true of the whole rule.
func (m *Monitor) hints(e *propols.Expr, want bool) []string {
	if _, ok := m.settled(e); ok {
		return nil
	}
	if e.Op == propols.Leaf {
		return m.trackers[m.index[e.Pattern]].hints(want)
	}
	var open []int
	rest := want // what the open operands of an Xor have to give
	for i, arg := range e.Args {
		if value, ok := m.settled(arg); !ok {
			open = append(open, i)
		} else if value && e.Op == propols.Xor {
			rest = !rest
		}
	}
	var list []string
	if len(open) == 1 || e.Op != propols.Xor && (e.Op == propols.And) == want {
		for _, i := range open {
			list = append(list, m.hints(e.Args[i], rest != negates(e, i))...)
		}
		return list
	}
	if m.evaluate(e, map[*propols.Expr]bool{}) == want {
		return nil
	}
	for _, i := range open[:min(len(open), maxReasons)] {
		text := e.Args[i].String()
		if e.Op != propols.Xor && want == negates(e, i) {
			text = "Not (" + text + ")"
		}
		list = append(list, "“"+text+"”")
	}
	if len(open) > maxReasons {
		list = append(list, "the other parts")
	}
	return []string{howMany(e.Op, rest, len(open)) + " of these must be true in the end: " + strings.Join(list, ", ")}
}

func howMany(op propols.Op, odd bool, operands int) string {
	switch {
	case op != propols.Xor:
		return "at least one"
	case operands == 2 && odd:
		return "exactly one"
	case operands == 2:
		return "both or neither"
	case odd:
		return "an odd number"
	}
	return "an even number"
}

func (t *tracker) hints(want bool) []string {
	whole := t.Scope == patterns.Globally
	switch {
	case want && t.pending():
		return []string{t.wish()}
	case want:
		return nil
	case whole && t.Kind == patterns.AtLeast && t.Count == 1:
		return []string{chain(t.P) + " must not happen"}
	case whole && t.Kind == patterns.Absent:
		return []string{chain(t.P) + " must still happen before the run ends"}
	}
	return []string{"“" + t.String() + "” must be false in the end"}
}

// firstHints is [Monitor.Waiting] for a rule that is not simply all of its patterns.
func (m *Monitor) firstHints() []string {
	hints := slices.Compact(m.hints(m.rule.Expr, true))
	return hints[:min(len(hints), maxReasons)]
}
