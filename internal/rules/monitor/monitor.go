// Package monitor follows a rule along one run, and says in plain words what
// each step means for it, what it still waits for, and why it ends up true or
// false. A step costs as much as the patterns that name it.
//
// It is the one evaluator of rules on single runs. To read many runs, build one
// monitor, and use [Monitor.Reset] and [Monitor.Advance], which spend nothing on words.
package monitor

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A Monitor stands at one point of a run. The caller numbers the kinds of step
// as it likes.
type Monitor struct {
	rule      Rule
	excuses   map[int]bool // the steps of Unless
	excused   bool
	outcome   string // empty until the run ends
	trackers  []tracker
	index     map[*propols.Pattern]int
	required  map[*propols.Pattern]bool
	uses      map[int][]use // by step, in the order of the trackers
	universal []int         // the trackers that every request concerns
	pending   []uint64      // a bit for each tracker that waits
}

// A Rule is a pattern rule with the settings that say which runs count.
type Rule struct {
	Expr *propols.Expr
	// Outcomes, unless empty, are those of the runs that count.
	Outcomes []string
	// Unless excuses a run in which it occurs.
	Unless propols.Event
}

// Counts reports whether the rule concerns runs with this outcome.
func (r Rule) Counts(outcome string) bool {
	return len(r.Outcomes) == 0 || slices.Contains(r.Outcomes, outcome)
}

// A use is an event of a pattern, numbered as in [propols.Pattern.Events].
type use struct{ tracker, event int }

// New returns a monitor at the start of a run. steps lists those that an event matches.
func New(rule Rule, steps func(propols.Event) []int) *Monitor {
	m := &Monitor{rule: rule, excuses: map[int]bool{}, index: map[*propols.Pattern]int{}, uses: map[int][]use{}, required: map[*propols.Pattern]bool{}}
	if rule.Unless != nil {
		for _, step := range steps(rule.Unless) {
			m.excuses[step] = true
		}
	}
	m.require(rule.Expr)
	for p := range rule.Expr.Patterns() {
		n := len(m.trackers)
		m.index[p], m.trackers = n, append(m.trackers, newTracker(p))
		for i, event := range p.Events() {
			for _, step := range steps(event) {
				m.uses[step] = append(m.uses[step], use{n, i})
			}
		}
		if p.Kind == patterns.Universal {
			m.universal = append(m.universal, n)
		}
	}
	m.pending = make([]uint64, (len(m.trackers)+63)/64)
	m.Reset()
	return m
}

// Reset returns to the start of a run.
func (m *Monitor) Reset() {
	m.excused, m.outcome = false, ""
	for n := range m.trackers {
		m.trackers[n].reset()
		m.note(n)
	}
}

// An Effect is what one step means for the rule.
type Effect struct {
	// Matches lists the first few events of the rule that match, as written.
	Matches []string
	// Remark is empty if the step changes nothing worth saying.
	Remark string
	// Changed is set if what the rule waits for may have changed.
	Changed bool
	weight  move
}

// Step moves on by one step, and says what it means.
func (m *Monitor) Step(step int, request bool) Effect {
	var e Effect
	m.read(step, request, &e)
	return e
}

// Advance moves on by one step.
func (m *Monitor) Advance(step int, request bool) { m.read(step, request, nil) }

// End notes the outcome of the run, after its last step.
func (m *Monitor) End(outcome string) { m.outcome = outcome }

// read describes the step in e, unless that is nil.
func (m *Monitor) read(step int, request bool, e *Effect) {
	m.excused = m.excused || m.excuses[step]
	uses := m.uses[step]
	for rest := uses; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].tracker == rest[0].tracker {
			n++
		}
		m.advance(rest[0].tracker, rest[:n], request, e)
		rest = rest[n:]
	}
	if request {
		for _, n := range m.universal {
			if _, named := slices.BinarySearchFunc(uses, n, func(u use, n int) int { return u.tracker - n }); !named {
				m.advance(n, nil, true, e)
			}
		}
	}
}

func (m *Monitor) advance(n int, uses []use, request bool, e *Effect) {
	t := &m.trackers[n]
	events, matched := t.events, t.matched
	clear(matched)
	for _, u := range uses {
		matched[u.event] = true
		if e != nil && len(e.Matches) < maxReasons {
			if name := events[u.event].String(); !slices.Contains(e.Matches, name) {
				e.Matches = append(e.Matches, name)
			}
		}
	}
	p, q := len(t.P), len(t.P)+len(t.Q)
	did := t.step(patterns.Roles{
		P: matched[:p], Q: matched[p:q], Request: request,
		Open: t.Open != nil && matched[q], Close: t.Close != nil && matched[len(matched)-1],
	})
	m.note(n)
	if e == nil {
		return
	}
	if did > e.weight {
		e.weight, e.Remark = did, t.remark(did)
	}
	e.Changed = e.Changed || did != nothing || len(uses) > 0
}

func (m *Monitor) note(n int) {
	m.pending[n/64] &^= 1 << (n % 64)
	if m.trackers[n].pending() {
		m.pending[n/64] |= 1 << (n % 64)
	}
}

// Waiting says the first few things that the rule as a whole asks of the rest of the run.
func (m *Monitor) Waiting() []string {
	if len(m.required) < len(m.index) {
		return m.firstHints()
	}
	var wishes []string
	for i, word := range m.pending {
		for ; word != 0 && len(wishes) < maxReasons; word &= word - 1 {
			wishes = append(wishes, m.trackers[i*64+bits.TrailingZeros64(word)].wish())
		}
	}
	return wishes
}

// require marks the patterns without which the rule is false.
func (m *Monitor) require(e *propols.Expr) {
	switch e.Op {
	case propols.Leaf:
		m.required[e.Pattern] = true
	case propols.And:
		for _, arg := range e.Args {
			m.require(arg)
		}
	}
}

// A State says how a rule is doing on the run so far.
type State string

// The states. Until the run ends, one that is broken may yet be excused.
const (
	KeptSoFar State = "kept so far"
	Waiting   State = "waiting"
	Kept      State = "kept"
	Broken    State = "broken"
	NotJudged State = "not judged"
)

// State returns that of the run so far.
func (m *Monitor) State() State {
	ended := m.outcome != ""
	switch {
	case m.excused, ended && !m.rule.Counts(m.outcome):
		return NotJudged
	case m.isFalseForGood(), ended && !m.Value():
		return Broken
	case ended:
		return Kept
	case m.Value():
		return KeptSoFar
	}
	return Waiting
}

// Excused reports whether the run has had a step of Unless.
func (m *Monitor) Excused() bool { return m.excused }

// isFalseForGood reports whether the patterns that are settled make the rule false.
func (m *Monitor) isFalseForGood() bool {
	value, ok := m.settled(m.rule.Expr)
	return ok && !value
}

// Value is whether the patterns make the rule true of a run that ends here.
func (m *Monitor) Value() bool { return m.evaluate(m.rule.Expr, nil) }

// evaluate returns the value of e. Unless values is nil, it records that and those of all the parts.
func (m *Monitor) evaluate(e *propols.Expr, values map[*propols.Expr]bool) (value bool) {
	met, first := 0, false
	for i, arg := range e.Args {
		if m.evaluate(arg, values) {
			met, first = met+1, first || i == 0
		}
	}
	switch e.Op {
	case propols.Leaf:
		value = m.trackers[m.index[e.Pattern]].value()
	case propols.Not:
		value = met == 0
	case propols.And:
		value = met == len(e.Args)
	case propols.Or:
		value = met > 0
	case propols.Xor:
		value = met%2 == 1
	case propols.Imply:
		value = !first || met == 2
	}
	if values != nil {
		values[e] = value
	}
	return value
}

// deciding yields patterns whose values together settle that of the rule.
func (m *Monitor) deciding(values map[*propols.Expr]bool) iter.Seq[*tracker] {
	return func(yield func(*tracker) bool) {
		for todo := []*propols.Expr{m.rule.Expr}; len(todo) > 0; {
			e := todo[len(todo)-1]
			todo = todo[:len(todo)-1]
			if e.Op == propols.Leaf && !yield(&m.trackers[m.index[e.Pattern]]) {
				return
			}
			args := e.Args
			if e.Op == propols.And && !values[e] || e.Op == propols.Or && values[e] {
				i := m.telling(e, values)
				args = args[i : i+1]
			}
			for _, arg := range slices.Backward(args) {
				todo = append(todo, arg)
			}
		}
	}
}

// telling picks an operand that has the value of e, and is enough to give it
// that value. One that is false for good says more than one that still waits.
func (m *Monitor) telling(e *propols.Expr, values map[*propols.Expr]bool) int {
	if i := slices.IndexFunc(e.Args, m.isBroken); i >= 0 && !values[e] {
		return i
	}
	return slices.IndexFunc(e.Args, func(arg *propols.Expr) bool { return values[arg] == values[e] })
}

func (m *Monitor) isBroken(e *propols.Expr) bool {
	return e.Op == propols.Leaf && m.trackers[m.index[e.Pattern]].breach != ""
}
