package data

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/store"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A symbol is one value along a run. Copies share it, so that a late test of a
// copy tells what the input was.
type symbol struct {
	fact fact
	// input, unless nil, is the term under which it arrived, at step.
	input *term
	step  int
}

// A move is one test or stage of a run, or the start of a scope.
type move struct {
	store.Event
	stage stage
	// forgets is a scope whose terms become unknown.
	forgets *tree.Node
}

// An explainer looks for one case of each move such that all fit together.
type explainer struct {
	*Tracker
	moves   []move
	homed   map[*tree.Node]set
	symbols map[*term]*symbol
	inputs  []*symbol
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
func (t *Tracker) Explain(events []store.Event) (values []system.Value, assumed []string) {
	x := &explainer{Tracker: t, moves: t.movesOf(events), homed: t.homes(t.list), symbols: map[*term]*symbol{}, budget: maxRetries}
	if !x.solve(0) {
		x.budget = -1
		x.solve(0)
	}
	for _, s := range x.inputs {
		if s.fact != (fact{}) && s.fact != s.input.normal(fact{}) {
			values = append(values, system.Value{Step: s.step, Name: s.input.name, Value: s.input.example(s.fact), Input: true})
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

func (t *Tracker) movesOf(events []store.Event) (moves []move) {
	started := map[*tree.Node]int{}
	for _, e := range events {
		switch {
		case e.Cond != nil:
			if t.Constant(e.Cond) == tree.Unknown {
				moves = append(moves, move{Event: e})
			}
			continue
		case e.Undo: // which instance is being undone is not recorded
			if started[e.Node] > 1 {
				moves = append(moves, move{Event: e, forgets: e.Node})
			}
			continue
		case e.Node.Kind == tree.Scope && (e.Node.Parent == nil || !inReach(e.Node.Parent, e.Node)):
			started[e.Node]++
			moves = append(moves, move{Event: e, forgets: e.Node})
		case e.Node.Kind == tree.OnMessage && inReach(e.Node, e.Node.Children[0]):
			started[e.Node.Children[0]]++
			moves = append(moves, move{Event: e, forgets: e.Node.Children[0]})
		}
		stages := t.effects[e.Node]
		if e.Fails {
			stages = changedByFault(e.Node, stages)
			e.Spoils = true
		}
		for _, s := range stages {
			if e.Spoils {
				s = s.spoiled()
			}
			if s != nil {
				moves = append(moves, move{Event: e, stage: s})
			}
		}
	}
	return moves
}

// solve goes through the moves from the i'th on, and recurs only at a choice.
func (x *explainer) solve(i int) bool {
	mark := len(x.undo)
	for ; i < len(x.moves); i++ {
		m := x.moves[i]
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

func (x *explainer) bind(t *term, s *symbol) {
	old := x.symbols[t]
	x.symbols[t], x.undo = s, append(x.undo, func() { x.symbols[t] = old })
}

// cases has those first that assume nothing.
func (x *explainer) cases(m move) (cases []world) {
	w := world{before: func(t *term) fact {
		if s := x.symbols[t]; s != nil && !t.loose {
			return s.fact
		}
		return fact{}
	}}
	switch {
	case m.forgets != nil:
		return []world{w}
	case m.Cond == nil:
		cases = m.stage.ways(w, maxSplit, "")
	case x.tests[m.Cond] == nil:
		return []world{{guessed: true}}
	default:
		cases = x.tests[m.Cond].ways(w, m.Value, nil)
	}
	slices.SortStableFunc(cases, func(a, b world) int { return x.guesses(a) - x.guesses(b) })
	return cases
}

// guesses is 1 if a case narrows a value that no input explains, and otherwise 0.
func (x *explainer) guesses(w world) int {
	if w.guessed || slices.ContainsFunc(w.changes, func(c change) bool {
		return !c.written && (x.symbols[c.term] == nil || x.symbols[c.term].input == nil)
	}) {
		return 1
	}
	return 0
}

func (x *explainer) apply(m move, w world) {
	for id := range x.homed[m.forgets].all() {
		x.bind(x.list[id], nil)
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
	}
	for i, c := range written {
		x.bind(c.term, symbols[i])
	}
}

func (x *explainer) narrow(t *term, f fact) {
	if x.symbols[t] == nil {
		x.bind(t, &symbol{})
	}
	remember(x, &x.symbols[t].fact)
	x.symbols[t].fact = f
}

func (x *explainer) assume(m move, w world) {
	remember(x, &x.assumed)
	add := func(text string, value bool) {
		x.assumed = append(x.assumed, strings.Join(strings.Fields(text), " ")+" is "+booleans[value][0])
	}
	if m.Cond != nil {
		add(m.Cond.Text, m.Value)
	}
	for _, a := range m.stage {
		if d := a.target.domain; a.test != nil {
			add(a.text, d.first(w.get(a.target)) == d.literals("true"))
		}
	}
}

// newValue returns the symbol that a write gives to its term.
func (x *explainer) newValue(m move, c change) *symbol {
	t, s := c.term, &symbol{fact: c.fact}
	if source := x.symbols[c.from]; source != nil && !c.from.loose {
		if alone := t.domain.alone(source.fact); !c.fact.one || alone != "" {
			s = source
			if c.fact.one && !c.from.single {
				x.narrow(c.from, t.domain.exactly(alone))
			}
		}
	}
	if value, ok := t.domain.only(t.domain.first(c.fact)); ok && value.literal && t.name != "" && !receives(m.Node) {
		remember(x, &x.values)
		x.values = append(x.values, system.Value{Step: m.Step, Name: t.name, Value: t.show(value)})
	}
	if receives(m.Node) && !m.Spoils && t.name != "" && s.input == nil {
		remember(x, s)
		remember(x, &x.inputs)
		s.input, s.step, x.inputs = t, m.Step, append(x.inputs, s)
	}
	return s
}
