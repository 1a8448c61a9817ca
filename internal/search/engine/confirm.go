package engine

import (
	"maps"
	"slices"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
)

// Suspects is [system.Linter.Suspects] for any model.
func (p *Pass) Suspects(flaw system.Flaw, confirm func(system.Suspect) bool) {
	if linter, ok := p.q.model.(system.Linter); ok {
		linter.Suspects(flaw, confirm)
	}
}

// Confirm looks for the run that proves a suspect. The run is nil if none is needed,
// or there is no room to show it.
func (p *Pass) Confirm(s system.Suspect) (proved bool, t *Trace, err error) {
	if len(s.Through) == 0 {
		return true, nil, nil
	}
	l, err := innocence(s)
	if err != nil {
		return false, nil, err
	}
	g := p.q.goal(atom(l), s.Ends...)
	if !p.CanShow() {
		proved, err = p.q.exists(g)
		return proved, nil, err
	}
	t, err = p.q.findPlainRun(g)
	if t != nil {
		t.Decisive = settles(g.against, t)
		for i, step := range t.Steps {
			if at := &p.Info.Steps[step]; at.At == s.At && at.Kind != system.Silent && (t.Decisive < 0 || i <= t.Decisive) {
				t.Offence = i
			}
		}
	}
	return t != nil, t, err
}

// innocence returns the leaf that is true of the runs which do not prove a suspect.
// Its state counts the lists that a run is through.
func innocence(s system.Suspect) (*leaf, error) {
	const cleared = -1
	through := len(s.Through)
	lists := map[symbol]uint{} // a bit for each list that has the step
	for i, steps := range append(slices.Clip(s.Through), s.Without) {
		for _, step := range steps {
			lists[step] |= 1 << i
		}
	}
	classes := slices.Compact(slices.Sorted(maps.Values(lists)))
	l := leaf{alphabet: make([]patterns.Roles, len(classes)), letters: map[symbol]fsa.Letter{}}
	for step, class := range lists {
		l.letters[step] = fsa.Letter(slices.Index(classes, class))
	}
	next := func(state int, letter fsa.Letter) int {
		switch class := classes[letter]; {
		case state == cleared, state == through && len(s.Ends) == 0:
			return state
		case class>>through != 0:
			return cleared
		default:
			return state + int(class>>state&1)
		}
	}
	return l.compiled(func([]patterns.Roles) (*fsa.DFA, error) {
		d, _, err := fsa.Build(len(classes), 0, next, func(state int) bool { return state != through }, through+3)
		return d, err
	})
}
