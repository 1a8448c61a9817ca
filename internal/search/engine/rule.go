package engine

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// CheckRule decides a pattern rule. A limit makes the result undecided; an error
// says that the model cannot be built or the rule's condition not be read.
func CheckRule(ctx context.Context, model system.Model, rule *Rule, cfg Config) (*Result, error) {
	t, err := newTrial(ctx, model, rule, cfg)
	if err == nil {
		err = t.decide()
	}
	if err == nil && len(t.result.Findings) == 0 {
		// The verdict stands even if these searches are cut short.
		if err := t.examine(cfg.Witness); err != nil {
			t.result.Limit = err.Error()
		}
	}
	r, err := t.answer(err)
	if err == nil && r.Verdict == Holds {
		t.qualify(r)
	}
	return r, err
}

// qualify says what a rule that holds rests on. One that can never owe a step
// loses nothing by a run that dies, waits or loops.
func (t *trial) qualify(r *Result) {
	owes := t.judgesDeaths() && slices.ContainsFunc(demands(t.rule.Expr, t.parts, nil, nil), demand.canOwe)
	proved := r.Faults
	if proved == system.AutoFaults {
		proved = system.AllFaults
		if owes {
			proved = system.CaughtFaults
		}
	}
	r.Qualify(t.info, proved, t.opts.Bounds)
	if owes && r.Verdict == Holds {
		r.Assumes = append(r.Assumes, assumedProgress(t.info)...)
	}
}

// A trial is the question whether one rule holds.
type trial struct {
	*question
	rule  *Rule
	parts map[*propols.Expr]*formula
	// unjudged is true of the runs that the rule leaves out.
	unjudged []*formula
}

func newTrial(ctx context.Context, model system.Model, rule *Rule, cfg Config) (*trial, error) {
	t := &trial{question: ask(ctx, model, cfg), rule: rule, parts: map[*propols.Expr]*formula{}}
	t.result.Faults = rule.Mode(cfg.Faults)
	t.opts.Given, t.opts.Faults = rule.Given, t.result.Faults.OrExpected()
	if rule.Unless != nil {
		t.unjudged = []*formula{not(atom(absence(rule.Resolve(rule.Unless).symbols())))}
	}
	_, err := translate(t.info, rule, rule.Expr, t.parts)
	return t, err
}

// against is the goal of a judged run of which f is false.
func (t *trial) against(f *formula) goal {
	return t.goal(demand{t.unjudged, f}.whole(), t.rule.Outcomes...)
}

// decide judges the rule's demands, and again with higher bounds those that have
// met a bound which they can count to.
func (t *trial) decide() error {
	open, bounded := demands(t.rule.Expr, t.parts, nil, nil), false
	for raised := false; ; raised = true {
		states, err := t.judge(open)
		var again []demand
		for i, d := range open {
			if states[i].bounded && !states[i].broken && t.outcounts(d) {
				again = append(again, d)
			} else {
				bounded = bounded || states[i].bounded
			}
		}
		t.result.Bounded = bounded || len(again) > 0
		if err != nil && raised {
			return t.pastBounds(err)
		}
		if err != nil || len(again) == 0 {
			return err
		}
		if err := t.raiseBounds(again); err != nil {
			return err
		}
		open = again
	}
}

// A demandState says what the searches for one demand have met.
type demandState struct{ bounded, broken bool }

// judge searches for violations of the demands in each fault mode.
func (t *trial) judge(open []demand) ([]demandState, error) {
	states := make([]demandState, len(open))
	for _, t.opts.Faults = range t.modes() {
		accuse := t.accuse
		if t.allows() {
			accuse = t.accuseAllowing
		}
		t.result.Bounded = false
		if len(open) > 1 && !t.opts.Reduce.Has(system.Split) {
			p, err := t.find(t.against(t.parts[t.rule.Expr]))
			if err != nil {
				return states, err
			}
			if p == nil {
				for i := range states {
					states[i].bounded = states[i].bounded || t.result.Bounded
				}
				continue
			}
		}
		for i, d := range open {
			known := len(t.result.Findings)
			t.result.Bounded = false
			err := accuse(d)
			states[i] = demandState{states[i].bounded || t.result.Bounded, states[i].broken || len(t.result.Findings) > known}
			if err != nil {
				return states, err
			}
		}
	}
	return states, nil
}

// examine finds out whether a rule that holds is vacuous.
func (t *trial) examine(witness bool) error {
	for _, t.opts.Faults = range t.modes() {
		g, err := t.provocation(t.rule.Expr)
		if g != nil && witness && !t.allows() { // a run with the allowance need not keep the rule
			t.result.Witness, err = t.findPlainRun(*g)
		}
		if g != nil || err != nil {
			return err
		}
	}
	t.result.Vacuous = true
	return nil
}

// provocation returns a goal that some run meets, and that puts e to the test.
// It returns nil if e is vacuous.
func (t *trial) provocation(e *propols.Expr) (*goal, error) {
	var trigger *formula
	switch e.Op {
	case propols.Leaf:
		l := t.parts[e].leaf
		triggered, err := l.compiled(l.shape.Trigger)
		if err != nil {
			return nil, err
		}
		trigger = atom(triggered)
	case propols.Imply:
		trigger = t.parts[e.Args[0]]
	default:
		for _, arg := range e.Args {
			if g, err := t.provocation(arg); g != nil || err != nil {
				return g, err
			}
		}
		return nil, nil
	}
	g := t.against(not(trigger))
	if found, err := t.exists(g); !found {
		return nil, err
	}
	return &g, nil
}

// settles returns the first step after which f is false whatever follows, or
// else the end of the run, or -1 if it has none.
func settles(f *formula, t *Trace) int {
	m := newMonitor(f, true)
	if m.decided() {
		return t.end()
	}
	if i := slices.IndexFunc(t.Steps, func(s symbol) bool { m.read(s); return m.decided() }); i >= 0 {
		return i
	}
	return t.end()
}

func (t *Trace) end() int {
	if t.Outcome == system.Endless || t.Partial {
		return -1
	}
	return len(t.Steps)
}
