package engine

import (
	"encoding/binary"
	"slices"

	"github.com/bpelcheck/bpelcheck/compose"
	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/lts"
	"github.com/bpelcheck/bpelcheck/propols"
)

// An explicit is the whole transition system of a model. Its labels are steps,
// and after those the outcomes. The end of each run is a transition to the last
// state, which is the only final one.
type explicit struct {
	opts  system.Query
	sys   system.System
	space *graph.Space
	lts   *lts.LTS
	// edge gives the edge of the space behind each transition, or -1 for an end.
	edge []int32
}

// explore builds the whole system, unless the last one will do.
func (q *question) explore(opts system.Query) (*explicit, error) {
	if x := q.whole; x != nil && x.opts.Faults == opts.Faults && x.opts.Bounds == opts.Bounds && x.covers(q.info, opts.Watch) {
		q.result.Bounded = q.result.Bounded || x.space.Bounded
		return x, nil
	}
	q.whole = nil
	sys, err := q.model.System(q.ctx, opts)
	if err != nil {
		return nil, err
	}
	space, err := graph.Explore(sys, q.budget)
	q.result.Bounded = q.result.Bounded || space.Bounded
	if err != nil {
		return nil, err
	}
	x := &explicit{opts: opts, sys: sys, space: space}
	g, end := space.Graph(), int32(space.Len())
	if err := q.budget.Hold(space.Bytes() + 32*len(g.To)); err != nil {
		return nil, err
	}
	transitions := make([]lts.Transition, 0, len(g.To)+1)
	for s := range end {
		for e := g.First[s]; e < g.First[s+1]; e++ {
			transitions, x.edge = append(transitions, lts.Transition{From: s, Label: fsa.Letter(space.Step[e]), To: g.To[e]}), append(x.edge, e)
		}
		if space.IsFinal(s) {
			label := fsa.Letter(len(q.info.Steps) + int(space.At(s).Outcome()))
			transitions, x.edge = append(transitions, lts.Transition{From: s, Label: label, To: end}), append(x.edge, -1)
		}
	}
	final := make([]bool, end+1)
	final[end] = true
	x.lts, err = lts.New(transitions, final)
	q.whole = x
	return x, err
}

// covers reports whether the system has all of these steps that can occur.
func (x *explicit) covers(info *system.Info, steps []system.StepID) bool {
	return !slices.ContainsFunc(steps, func(s system.StepID) bool {
		_, watched := slices.BinarySearch(x.opts.Watch, s)
		return info.Steps[s].OnDemand && !watched
	})
}

func (q *question) symbolOf(label fsa.Letter) symbol {
	if o := int(label) - len(q.info.Steps); o >= 0 {
		return endOf(system.Outcome(o))
	}
	return symbol(label)
}

// An alphabet sorts symbols into the classes that a formula can tell apart.
// Each outcome is a class of its own.
type alphabet struct {
	letters map[symbol]fsa.Letter
	members [][]symbol
}

func alphabetOf(f *formula) alphabet {
	a := alphabet{letters: map[symbol]fsa.Letter{}}
	known, leaves := map[string]fsa.Letter{}, f.leaves(nil)
	add := func(s symbol, key []byte) {
		letter, ok := known[string(key)]
		if !ok {
			letter = fsa.Letter(len(a.members))
			known[string(key)], a.members = letter, append(a.members, nil)
		}
		a.letters[s], a.members[letter] = letter, append(a.members[letter], s)
	}
	for _, s := range f.watched() {
		key := []byte{0}
		for i, l := range leaves {
			if letter, ok := l.letters[s]; ok {
				key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(i)), uint64(letter))
			}
		}
		add(s, key)
	}
	for o := range system.Endless {
		add(endOf(o), []byte{1 + byte(o)})
	}
	return a
}

// automaton returns the total automaton of a formula, as a product of its parts.
func (a alphabet) automaton(f *formula, budget int) (d *fsa.DFA, err error) {
	parts := make([]*fsa.DFA, len(f.args))
	for i, arg := range f.args {
		parts[i], err = a.automaton(arg, budget)
		if err != nil {
			return nil, err
		}
	}
	switch f.op {
	case propols.And:
		d, err = compose.And(budget, parts...)
	case propols.Or:
		d, err = compose.Or(budget, parts...)
	case propols.Xor:
		d, err = compose.Xor(budget, parts...)
	default:
		step := func(s fsa.State, l fsa.Letter) fsa.State { return f.leaf.step(s, a.members[l][0]) }
		d, _, err = fsa.Build(len(a.members), fsa.Start, step, f.leaf.dfa.Final, budget)
	}
	if err == nil && f.negated {
		d = compose.Not(d)
	}
	return d, asLimit(err)
}

// maxTableCells bounds the table of a rule's automaton. A product cannot be
// interrupted, so this also bounds how late a timeout can be.
const maxTableCells = 4 << 20

// automata are the stages of the method for one goal.
type automata struct {
	alphabet
	visible               *lts.LTS
	process, rule, broken *fsa.DFA
}

// determinise builds the automata of the process and the rule, and the product
// that accepts the judged runs which end and break the rule.
func (q *question) determinise(x *explicit, g goal) (a automata, err error) {
	a.alphabet = alphabetOf(g.against)
	a.visible = x.lts.Relabel(func(label fsa.Letter) fsa.Letter {
		if letter, ok := a.letters[q.symbolOf(label)]; ok {
			return letter
		}
		return lts.Silent
	})
	a.process, err = q.tdfa(a.visible, len(a.members))
	if err != nil {
		return a, err
	}
	var unjudged []symbol
	for o := range system.Endless {
		if !g.judges(o) {
			unjudged = append(unjudged, endOf(o))
		}
	}
	room := maxTableCells / len(a.members)
	a.rule, err = a.automaton(or(not(atom(absence(unjudged))), g.against), room)
	if err != nil {
		return a, err
	}
	a.broken, _, err = fsa.Product(a.process, a.rule.Complement(), func(p, r bool) bool { return p && r }, room)
	return a, asLimit(err)
}

// findInWhole is the reference engine.
func (q *question) findInWhole(g goal) (*path, error) {
	x, err := q.explore(g.opts)
	if err != nil {
		return nil, err
	}
	a, err := q.determinise(x, g)
	if err != nil {
		return nil, err
	}
	if word, found := a.broken.Shortest(); found {
		transitions, _ := a.visible.Path(word)
		edges := make([]int32, len(transitions)-1)
		for i := range edges {
			edges[i] = x.edge[transitions[i]]
		}
		outcome := system.Outcome(-1 - a.members[word[len(word)-1]][0])
		return &path{sys: x.sys, moves: x.space.Moves(edges), loop: -1, outcome: outcome}, nil
	}
	if !g.judges(system.Endless) || len(x.space.Graph().Traps()) == 0 {
		return nil, nil
	}
	// The subset construction would merge trapped states with free ones.
	s := q.newSearch(x.sys, g)
	for !s.space.Complete() {
		if _, err := s.space.Expand(); err != nil {
			return nil, err
		}
	}
	return s.findEndless(s.space.Graph().Traps()), nil
}

func (q *question) tdfa(l *lts.LTS, letters int) (*fsa.DFA, error) {
	d, err := l.TDFA(q.ctx, letters, q.budget.Limits().MaxBytes/16)
	if err != nil && q.budget.Err() != nil {
		return nil, q.budget.Err()
	}
	return d, asLimit(err)
}
