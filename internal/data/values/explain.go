package values

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A symbol is one value along a run. Copies share it, so that a late test of a
// copy tells what the input was.
type symbol struct {
	fact fact
	// input, unless nil, is the term under which it arrived, at step.
	input *Term
	step  int
}

// An Event is one test or stage of a run, or the start of a scope.
type Event struct {
	// Step is an index into the run's steps.
	Step int
	// Test, unless nil, is a condition that has the Value, and is written as Text.
	Test  *Formula
	Text  string
	Value bool
	// Stage is a write. Message says that a message brings its values, and Input
	// that this one has arrived.
	Stage          Stage
	Message, Input bool
	// Forgets are the terms that become unknown.
	Forgets Set
}

// An explainer looks for one case of each event such that all fit together.
type explainer struct {
	terms   []*Term
	events  []Event
	symbols map[*Term]*symbol
	inputs  []*symbol
	ties    []tie
	values  []system.Value
	assumed []string
	// undo takes changes back. budget is how many cases may still be given up;
	// once it is spent, a test that does not fit is assumed.
	undo   []func()
	budget int
}

const maxRetries = 2000

// Explain takes every test and write of a run, tracked or not. It returns
// values that lead to the run, and what the run assumes besides.
func (ts *Table) Explain(events []Event) (values []system.Value, assumed []string) {
	x := &explainer{terms: ts.list, events: events, symbols: map[*Term]*symbol{}, budget: maxRetries}
	if !x.solve(0) {
		x.budget = -1
		x.solve(0)
	}
	related := relatedExamples(x.ties)
	for _, s := range x.inputs {
		if related[s] != "" {
			values = append(values, system.Value{Step: s.step, Name: s.input.Name, Value: related[s], Input: true})
		} else if s.fact != (fact{}) && s.fact != s.input.normal(fact{}) {
			values = append(values, system.Value{Step: s.step, Name: s.input.Name, Value: s.input.example(s.fact), Input: true})
		}
	}
	values = append(values, x.values...)
	slices.SortStableFunc(values, func(a, b system.Value) int { return cmp.Compare(a.Step, b.Step) })
	listed := map[string]bool{}
	return values, slices.DeleteFunc(x.assumed, func(text string) bool {
		defer func() { listed[text] = true }()
		return listed[text]
	})
}

// solve goes through the events from the i'th on, and recurs only at a choice.
func (x *explainer) solve(i int) bool {
	mark := len(x.undo)
	for ; i < len(x.events); i++ {
		m := x.events[i]
		cases := x.cases(m)
		if len(cases) == 0 && x.budget < 0 {
			cases = []world{{guessed: true}}
		}
		if len(cases) == 1 || x.budget < 0 {
			x.apply(m, cases[0])
			continue
		}
		for _, w := range cases {
			before := len(x.undo)
			x.apply(m, w)
			if x.budget > 0 && x.solve(i+1) {
				return true
			}
			x.budget = max(0, x.budget-1)
			x.rewind(before)
		}
		x.rewind(mark)
		return false
	}
	return true
}

func (x *explainer) rewind(length int) {
	for len(x.undo) > length {
		x.undo[len(x.undo)-1]()
		x.undo = x.undo[:len(x.undo)-1]
	}
}

// remember makes the next change to a variable one that can be taken back.
func remember[T any](x *explainer, variable *T) {
	old := *variable
	x.undo = append(x.undo, func() { *variable = old })
}

func (x *explainer) bind(t *Term, s *symbol) {
	old := x.symbols[t]
	x.symbols[t], x.undo = s, append(x.undo, func() { x.symbols[t] = old })
}

// cases has those first that assume nothing.
func (x *explainer) cases(m Event) (cases []world) {
	w := world{explains: true, before: func(t *Term) fact {
		if s := x.symbols[t]; s != nil && !t.Volatile {
			return s.fact
		}
		return fact{}
	}}
	if m.Test != nil {
		cases = m.Test.ways(w, m.Value, nil)
	} else {
		cases = m.Stage.ways(w, maxSplit, "")
	}
	slices.SortStableFunc(cases, func(a, b world) int { return x.guesses(a) - x.guesses(b) })
	return cases
}

// guesses is 1 if a case narrows a value that no input explains, and otherwise 0.
func (x *explainer) guesses(w world) int {
	isUnexplained := func(t *Term) bool { return x.symbols[t] == nil || x.symbols[t].input == nil }
	if w.guessed || slices.ContainsFunc(w.changes, func(c change) bool {
		if c.link != nil && !c.written {
			return isUnexplained(c.link.left) || isUnexplained(c.link.right)
		}
		return !c.written && !c.implied && isUnexplained(c.term)
	}) {
		return 1
	}
	return 0
}

func (x *explainer) apply(m Event, w world) {
	for id := range m.Forgets.All() {
		x.bind(x.terms[id], nil)
	}
	if x.guesses(w) > 0 {
		x.assume(m, w)
	}
	var written []change
	var symbols []*symbol
	for _, c := range w.changes {
		if c.written {
			written, symbols = append(written, c), append(symbols, x.newValue(m, c))
		} else {
			x.narrow(c.term, c.fact)
		}
		if c.link != nil {
			t := tie{*c.link, [2]*symbol{x.symbolOf(c.link.left), x.symbolOf(c.link.right)}}
			if c.written {
				t.sides[0] = symbols[len(symbols)-1]
			}
			remember(x, &x.ties)
			x.ties = append(x.ties, t)
		}
	}
	for i, c := range written {
		x.bind(c.term, symbols[i])
	}
}

func (x *explainer) symbolOf(t *Term) *symbol {
	if x.symbols[t] == nil {
		x.bind(t, &symbol{fact: t.normal(fact{})})
	}
	return x.symbols[t]
}

func (x *explainer) narrow(t *Term, f fact) {
	remember(x, &x.symbolOf(t).fact)
	x.symbols[t].fact = f
}

func (x *explainer) assume(m Event, w world) {
	remember(x, &x.assumed)
	add := func(text string, value bool) {
		x.assumed = append(x.assumed, strings.Join(strings.Fields(text), " ")+" is "+booleans[value][0])
	}
	if m.Test != nil && m.Text != "" {
		add(m.Text, m.Value)
	}
	for _, a := range m.Stage {
		if a.test != nil {
			d := a.Target.domain
			add(a.text, d.first(w.get(a.Target)) == d.literals("true"))
		}
	}
}

// newValue returns the symbol that a write gives to its term.
func (x *explainer) newValue(m Event, c change) *symbol {
	t, s := c.term, &symbol{fact: c.fact}
	if source := x.symbols[c.from]; source != nil && !c.from.Volatile {
		if alone := t.domain.alone(source.fact); !c.fact.one || alone != "" {
			s = source
			if c.fact.one && !c.from.Single {
				x.narrow(c.from, t.domain.exactly(alone))
			}
		}
	}
	if value, ok := t.domain.only(t.domain.first(c.fact)); ok && value.literal && t.Name != "" && !m.Message {
		remember(x, &x.values)
		x.values = append(x.values, system.Value{Step: m.Step, Name: t.Name, Value: t.show(value)})
	}
	if m.Input && t.Name != "" && s.input == nil {
		remember(x, s)
		remember(x, &x.inputs)
		s.input, s.step, x.inputs = t, m.Step, append(x.inputs, s)
	}
	return s
}
