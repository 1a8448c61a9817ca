package engine

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

func (q *question) needsFault(t *Trace) bool {
	return slices.ContainsFunc(t.Steps, func(s system.StepID) bool { return q.info.Steps[s].Injected })
}

// findPlainRun is findRun, but avoids injected faults where it can.
func (q *question) findPlainRun(g goal) (*Trace, error) {
	t, err := q.findRun(g)
	if t == nil || !q.needsFault(t) {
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
