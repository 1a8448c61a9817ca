package engine

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
)

// findOffenders reports every activity that breaks a demand. It finds a run, blames
// the activities that are at fault in it, excuses them, and searches again.
func (t *ruleCheck) findOffenders(d demand) error {
	if d.hasDeadline() {
		return t.findLate(d)
	}
	excused := map[Offender]bool{}
	written, part := d.leaf, d.spelling()
	for {
		run, err := t.findPlainRun(t.against(d.whole()))
		if run == nil {
			return err
		}
		run.Decisive = settles(d.formula, run)
		if written == nil || d.negated {
			t.reportAlone(d, part, run)
			return nil
		}
		found, err := t.blame(d, written, part, run, excused)
		if err != nil {
			return err
		}
		if !found {
			t.reportAlone(d, part, run)
			if written.shape.Kind != patterns.Exactly {
				return nil
			}
			relaxed := *written // too few is nobody's fault; too many remain to be looked for
			relaxed.shape.Kind, written = patterns.AtMost, &relaxed
		}
		next, err := t.excusing(written, func(o Offender) bool { return excused[o] })
		if err != nil {
			return err
		}
		d.formula = atom(next)
	}
}

// reportAlone reports a run in which no single activity is at fault.
func (t *ruleCheck) reportAlone(d demand, part string, run *Trace) {
	f := Finding{Part: part, Trace: run}
	if d.leaf != nil && !d.negated {
		f.Pattern = d.leaf.pattern
	}
	t.report(f)
}

func (q *question) activityOf(s symbol) *system.Activity {
	if s < 0 {
		return nil
	}
	return q.info.Steps[s].At
}

// excusing returns l with two letters for each of its own, the odd one excused.
func (t *ruleCheck) excusing(l *leaf, excused func(Offender) bool) (*leaf, error) {
	x := leaf{pattern: l.pattern, shape: l.shape, letters: make(map[symbol]fsa.Letter, len(l.letters))}
	for _, roles := range l.alphabet {
		x.alphabet = append(x.alphabet, roles, roles)
		x.alphabet[len(x.alphabet)-1].Excused = true
	}
	for s, letter := range l.letters {
		x.letters[s] = 2 * letter
		if excused(OffenderOf(t.activityOf(s))) {
			x.letters[s]++
		}
	}
	return x.compiled(x.shape.Compile)
}

// blame reports the activities that break the pattern even if all others are
// excused, and excuses them. It says whether there were any.
func (t *ruleCheck) blame(d demand, l *leaf, part string, run *Trace, excused map[Offender]bool) (bool, error) {
	lenient, err := t.excusing(l, func(Offender) bool { return true })
	if err != nil {
		return false, err
	}
	h := newReplay(lenient, run)
	if !slices.ContainsFunc(h.states[h.lap:], h.dfa.Final) {
		return false, nil
	}
	var candidates []Offender
	positions := map[Offender][]int{}
	for i, place := range h.place {
		if o := OffenderOf(t.activityOf(run.symbol(place))); !excused[o] {
			if positions[o] == nil {
				candidates = append(candidates, o)
			}
			positions[o] = append(positions[o], i)
		}
	}
	found := false
	for _, o := range candidates {
		offends, offence, decisive := h.breaksAt(positions[o])
		if offends && decisive < 0 && run.Outcome == system.Endless && len(candidates) > 1 {
			offends, err = t.breaksAlone(d, l, o) // this lap is only one way round its loop
		}
		if err != nil {
			return found, err
		}
		if offends {
			own := *run
			own.Offence, own.Decisive = h.place[offence], run.end()
			if decisive >= 0 {
				own.Decisive = h.place[decisive]
			}
			t.report(Finding{At: t.activityOf(run.symbol(own.Offence)), Pattern: l.pattern, Part: part, Trace: &own})
			found, excused[o] = true, true
		}
	}
	return found, nil
}

// breaksAlone reports whether some run breaks the demand, whose pattern is l, with all but one offender excused.
func (t *ruleCheck) breaksAlone(d demand, l *leaf, offender Offender) (bool, error) {
	alone, err := t.excusing(l, func(o Offender) bool { return o != offender })
	if err != nil {
		return false, err
	}
	d.formula = atom(alone)
	return t.exists(t.against(d.whole()))
}
