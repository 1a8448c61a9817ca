package engine

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

func (q *question) needsFault(t *Trace) bool {
	return slices.ContainsFunc(t.Steps, func(s system.StepID) bool { return q.info.Steps[s].Injected })
}

func (q *question) isPlain(s symbol) bool { return s < 0 || !q.info.Steps[s].Injected }

// mayBe reports whether f may have a value on a run of some symbols alone. Only a no is certain.
func (f *formula) mayBe(value bool, allowed func(symbol) bool) bool {
	value = value != f.negated
	switch {
	case f.leaf != nil:
		return f.leaf.mayBe(value, allowed)
	case f.op == propols.Xor:
		return true
	case value == (f.op == propols.Or):
		return slices.ContainsFunc(f.args, func(arg *formula) bool { return arg.mayBe(value, allowed) })
	default:
		return !slices.ContainsFunc(f.args, func(arg *formula) bool { return !arg.mayBe(value, allowed) })
	}
}

func (l *leaf) mayBe(value bool, allowed func(symbol) bool) bool {
	var letters []fsa.Letter
	for letter, members := range l.members {
		if slices.ContainsFunc(members, allowed) {
			letters = append(letters, fsa.Letter(letter))
		}
	}
	reached, seen := []fsa.State{fsa.Start}, map[fsa.State]bool{fsa.Start: true}
	for i := 0; i < len(reached); i++ { // the list grows
		if l.dfa.Final(reached[i]) == value {
			return true
		}
		for _, letter := range letters {
			if next := l.dfa.Step(reached[i], letter); !seen[next] {
				reached, seen[next] = append(reached, next), true
			}
		}
	}
	return false
}

// findPlainRun is findRun, but avoids injected faults where it can.
func (q *question) findPlainRun(g goal) (*Trace, error) {
	t, err := q.findRun(g)
	if t == nil || !q.needsFault(t) || !g.against.mayBe(false, q.isPlain) {
		return t, err
	}
	faultless := g
	faultless.opts.Faults = system.NoFaults
	plain, _ := q.findRun(faultless) // the first run stands, whatever stops these searches
	if plain != nil && plain.Outcome == system.Endless {
		// A fault, even in another branch, may be a way out of its loop.
		g.against = or(g.against, not(atom(absence(q.injected()))))
		plain, _ = q.findRun(g)
	}
	return cmp.Or(plain, t), nil
}

func (q *question) injected() (steps []symbol) {
	for id, s := range q.info.Steps {
		if s.Injected {
			steps = append(steps, symbol(id))
		}
	}
	return steps
}

// canFail reports whether an injected fault may be a way out of a lap.
func (q *question) canFail(lap []system.StepID) bool {
	within := map[*system.Activity]bool{}
	for _, s := range lap {
		within[q.info.Steps[s].At] = true
	}
	return slices.ContainsFunc(q.info.Steps, func(s system.Step) bool { return s.Injected && within[s.At] })
}
