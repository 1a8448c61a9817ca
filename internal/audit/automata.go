package audit

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/compose"
	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// maxStates bounds the automaton of a part of a rule. Without one, a part is still
// judged, but blames no activity, and finds fewer open cases beyond repair.
const maxStates = 20_000

// An alphabet sorts letters into the classes that a part of a rule can tell apart.
// Class c is the automata's letter 2c, and 2c+1 where its step is excused.
type alphabet struct {
	events []string
	// classes have a byte for each event, and a last one for being a request.
	classes []string
	classOf []fsa.Letter // by letter
}

// newAlphabet also has classes for what the log has not shown but an open case may still do.
func newAlphabet(e *propols.Expr, letters []letter, matching func(propols.Event) []int) *alphabet {
	a := &alphabet{}
	var matches [][]int
	for p := range e.Patterns() {
		for _, event := range p.Events() {
			if !slices.Contains(a.events, event.String()) {
				a.events, matches = append(a.events, event.String()), append(matches, matching(event))
			}
		}
	}
	known := map[string]fsa.Letter{}
	class := func(request bool, is func(event int) bool) fsa.Letter {
		key := make([]byte, len(a.events)+1)
		for i := range key {
			if i == len(a.events) && request || i < len(a.events) && is(i) {
				key[i] = 1
			}
		}
		if _, ok := known[string(key)]; !ok {
			known[string(key)], a.classes = fsa.Letter(2*len(a.classes)), append(a.classes, string(key))
		}
		return known[string(key)]
	}
	for id, l := range letters {
		a.classOf = append(a.classOf, class(l.request, func(event int) bool {
			_, found := slices.BinarySearch(matches[event], id)
			return found
		}))
	}
	class(true, func(int) bool { return false })
	for unseen := range a.events {
		if len(matches[unseen]) == 0 {
			class(false, func(event int) bool { return event == unseen })
			class(false, func(event int) bool { return len(matches[event]) == 0 })
		}
	}
	return a
}

// roles makes the two letters of a class alike unless it is told to excuse.
func (a *alphabet) roles(p *propols.Pattern, excuse bool) []patterns.Roles {
	var all []patterns.Roles
	for _, class := range a.classes {
		r := p.Roles(func(e propols.Event) bool { return class[slices.Index(a.events, e.String())] == 1 }, class[len(a.events)] == 1)
		excused := r
		excused.Excused = excuse
		all = append(all, r, excused)
	}
	return all
}

// An automaton reads the letters of a case.
type automaton struct {
	*fsa.DFA
	classOf []fsa.Letter
	fates   []fsa.Fate
}

// automaton returns nil if it would be too large.
func (a *alphabet) automaton(e *propols.Expr, excuse bool) *automaton {
	d, err := compose.Tree(maxStates, e, func(p *propols.Pattern) (*fsa.DFA, error) { return p.Shape().Compile(a.roles(p, excuse)) })
	if err != nil {
		return nil
	}
	return &automaton{d, a.classOf, d.Fates()}
}

// trigger accepts the cases that put a pattern to the test. It is nil if it would be too large.
func (a *alphabet) trigger(p *propols.Pattern) *automaton {
	d, err := p.Shape().Trigger(a.roles(p, false))
	if err != nil {
		return nil
	}
	return &automaton{d, a.classOf, d.Fates()}
}

func none(int) bool { return false }

// read returns whether the word is accepted, and the place of the letter after
// which no longer word can be, or -1.
func (a *automaton) read(word []occurrence, excused func(letter int) bool) (accepted bool, lost int) {
	s := fsa.Start
	if a.fates[s] == fsa.Rejected {
		return false, 0
	}
	for i, o := range word {
		l := a.classOf[o.letter]
		if excused(o.letter) {
			l++
		}
		s = a.Step(s, l)
		if a.fates[s] == fsa.Rejected {
			return false, i
		}
	}
	return a.Final(s), -1
}
