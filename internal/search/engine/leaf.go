package engine

import (
	"errors"
	"maps"
	"slices"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A symbol is a step or, below zero, the end of a run.
type symbol = system.StepID

func endOf(o system.Outcome) symbol { return -1 - symbol(o) }

func (m Match) symbols() []symbol {
	symbols := slices.Clip(m.Steps)
	for _, o := range m.Ends {
		symbols = append(symbols, endOf(o))
	}
	return symbols
}

// A leaf is the automaton of one pattern, over the classes of symbols that the
// pattern can tell apart. All other symbols leave its state as it is.
type leaf struct {
	pattern  *propols.Pattern // nil if no rule has it
	shape    patterns.Pattern
	alphabet []patterns.Roles
	letters  map[symbol]fsa.Letter

	dfa   *fsa.DFA
	fates []fsa.Fate
	// members lists the symbols of each letter that can change the state.
	members [][]symbol
	// clashes lists, for each letter, those that it does not commute with.
	clashes [][]fsa.Letter
}

// classify sorts the symbols of a pattern into letters.
func classify(info *system.Info, p *propols.Pattern, resolve func(propols.Event) Match) *leaf {
	events := p.Events()
	request := len(events)
	flags := map[symbol][]byte{}
	mark := func(s symbol, flag int) {
		if flags[s] == nil {
			flags[s] = make([]byte, len(events)+1)
		}
		flags[s][flag] = 1
	}
	for i, event := range events {
		for _, s := range resolve(event).symbols() {
			mark(s, i)
		}
	}
	if p.Kind == patterns.Universal {
		for s := range info.Steps {
			if info.Steps[s].IsRequest() {
				mark(symbol(s), request)
			}
		}
	}
	l := &leaf{pattern: p, shape: p.Shape(), letters: make(map[symbol]fsa.Letter, len(flags))}
	known := map[string]fsa.Letter{}
	for _, s := range slices.Sorted(maps.Keys(flags)) {
		letter, ok := known[string(flags[s])]
		if !ok {
			letter = fsa.Letter(len(l.alphabet))
			known[string(flags[s])] = letter
			l.alphabet = append(l.alphabet, rolesOf(p, flags[s]))
		}
		l.letters[s] = letter
	}
	return l
}

// rolesOf reads flags in the order of [propols.Pattern.Events], then that of a request.
func rolesOf(p *propols.Pattern, flags []byte) patterns.Roles {
	set := make([]bool, len(flags))
	for i, f := range flags {
		set[i] = f != 0
	}
	np, nq, last := len(p.P), len(p.Q), len(set)-1
	return patterns.Roles{
		P: set[:np], Q: set[np : np+nq], Request: set[last],
		Open: p.Open != nil && set[np+nq], Close: p.Close != nil && set[last-1],
	}
}

// absence returns the leaf that is true of the runs without these symbols.
func absence(symbols []symbol) *leaf {
	l := &leaf{alphabet: []patterns.Roles{{P: []bool{true}}}, letters: map[symbol]fsa.Letter{}}
	for _, s := range symbols {
		l.letters[s] = 0
	}
	l, _ = l.compiled(l.shape.Compile) // two states are within any budget
	return l
}

// compiled returns a copy of l with an automaton.
func (l leaf) compiled(compile func([]patterns.Roles) (*fsa.DFA, error)) (*leaf, error) {
	var err error
	l.dfa, err = compile(l.alphabet)
	if err != nil {
		return nil, asLimit(err)
	}
	l.fates, l.clashes = l.dfa.Fates(), nil
	l.members = make([][]symbol, len(l.alphabet))
	for s, letter := range l.letters {
		l.members[letter] = append(l.members[letter], s)
	}
	for letter := range l.members {
		slices.Sort(l.members[letter])
		if l.idle(fsa.Letter(letter)) {
			l.members[letter] = nil
		}
	}
	return &l, l.settleEarly()
}

// settleEarly marks as accepted the states in which only a letter that no symbol has
// could make the leaf false. So a search ends at once when all offenders are excused.
func (l *leaf) settleEarly() error {
	var possible []fsa.Letter
	for letter, members := range l.members {
		if members != nil {
			possible = append(possible, fsa.Letter(letter))
		}
	}
	if len(possible) == len(l.members) {
		return nil
	}
	step := func(s fsa.State, i fsa.Letter) fsa.State { return l.dfa.Step(s, possible[i]) }
	d, states, err := fsa.Build(len(possible), fsa.Start, step, l.dfa.Final, l.dfa.States()+1)
	if err != nil {
		return err
	}
	for i, fate := range d.Fates() {
		if fate == fsa.Accepted {
			l.fates[states[i]] = fate
		}
	}
	return nil
}

func asLimit(err error) error {
	if errors.Is(err, fsa.ErrBudget) {
		return &graph.LimitError{Reason: "an automaton has more states than the limit"}
	}
	return err
}

func (l *leaf) idle(letter fsa.Letter) bool {
	for s := range fsa.State(l.dfa.States()) {
		if l.dfa.Step(s, letter) != s {
			return false
		}
	}
	return true
}

func (l *leaf) step(s fsa.State, x symbol) fsa.State {
	if letter, ok := l.letters[x]; ok {
		return l.dfa.Step(s, letter)
	}
	return s
}

// clashing lists the letters whose order relative to a can matter.
func (l *leaf) clashing(a fsa.Letter) []fsa.Letter {
	if l.clashes == nil {
		l.clashes = make([][]fsa.Letter, len(l.alphabet))
	}
	if l.clashes[a] != nil {
		return l.clashes[a]
	}
	l.clashes[a] = []fsa.Letter{}
	for b := range fsa.Letter(len(l.alphabet)) {
		for s := range fsa.State(l.dfa.States()) {
			if l.dfa.Step(l.dfa.Step(s, a), b) != l.dfa.Step(l.dfa.Step(s, b), a) {
				l.clashes[a] = append(l.clashes[a], b)
				break
			}
		}
	}
	return l.clashes[a]
}
