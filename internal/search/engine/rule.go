package engine

import (
	"context"
	"slices"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/search/timed"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// CheckRule decides a pattern rule. A limit makes the result undecided; an error
// says that the model cannot be built or the rule's condition not be read.
func CheckRule(ctx context.Context, model system.Model, rule *Rule, cfg Config) (*Result, error) {
	t, err := newRuleCheck(ctx, model, rule, cfg)
	if err == nil {
		err = t.decide()
	}
	if err == nil && len(t.result.Findings) == 0 && t.clock != nil {
		err = t.checkProgress()
	}
	if err == nil && len(t.result.Findings) == 0 {
		// The verdict stands even if these searches are cut short.
		if err := t.checkVacuity(cfg.Witness); err != nil {
			t.result.Limit = Explain(err, t.info, t.latest, t.opts.FollowsData())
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
func (t *ruleCheck) qualify(r *Result) {
	owes := t.judgesDeaths() && slices.ContainsFunc(demands(t.rule.Expr, t.parts, nil, nil), demand.canOwe)
	proved := r.Faults
	if proved == system.AutoFaults {
		proved = system.AllFaults
		if owes {
			proved = system.CaughtFaults
		}
	}
	r.Qualify(t.info, proved, t.opts.Bounds)
	if t.clock != nil && r.Verdict == Holds {
		t.qualifyDeadline(r)
	} else if owes && r.Verdict == Holds {
		r.Assumes = append(r.Assumes, assumedProgress(t.info)...)
	}
}

// A ruleCheck is the question whether one rule holds.
type ruleCheck struct {
	*question
	rule  *Rule
	parts map[*propols.Expr]*formula
	// unjudged is true of the runs that the rule leaves out.
	unjudged []*formula
	// clock is the model if the rule has a deadline, and longest the longest wait for one.
	clock   *timed.Model
	longest time.Duration
}

func newRuleCheck(ctx context.Context, model system.Model, rule *Rule, cfg Config) (*ruleCheck, error) {
	t := &ruleCheck{question: ask(ctx, separated(model, rule, cfg), cfg), rule: rule, parts: map[*propols.Expr]*formula{}}
	t.result.Faults = rule.Mode(cfg.Faults)
	t.opts.Given, t.opts.Faults = rule.Given, t.result.Faults.OrExpected()
	if rule.Unless != nil {
		t.unjudged = []*formula{not(atom(absence(rule.Resolve(rule.Unless).symbols())))}
	}
	if _, err := translate(t.info, rule, rule.Expr, t.parts); err != nil {
		return t, err
	}
	return t, t.addClock()
}

// against is the goal of a judged run of which f is false.
func (t *ruleCheck) against(f *formula) goal {
	return t.goal(demand{t.unjudged, f}.whole(), t.rule.Outcomes...)
}

// decide judges the rule's demands, and again with higher bounds those that have
// met a bound which they can count to.
func (t *ruleCheck) decide() error {
	open, bounded := demands(t.rule.Expr, t.parts, nil, nil), false
	for raised := false; ; raised = true {
		states, err := t.searchDemands(open)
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

// searchDemands searches for violations of the demands in each fault mode.
func (t *ruleCheck) searchDemands(open []demand) ([]demandState, error) {
	states := make([]demandState, len(open))
	for _, t.opts.Faults = range t.modes() {
		findOffenders := t.findOffenders
		if t.allows() {
			findOffenders = t.findOffendersAllowing
		}
		t.result.Bounded = false
		if len(open) > 1 && t.clock == nil && !t.opts.Reduce.Has(system.Split) {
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
			judge := findOffenders
			if d.hasDeadline() {
				judge = t.judgeDeadline
			}
			err := judge(d)
			states[i] = demandState{states[i].bounded || t.result.Bounded, states[i].broken || len(t.result.Findings) > known}
			if err != nil {
				return states, err
			}
		}
	}
	return states, nil
}

// checkVacuity finds out whether a rule that holds is vacuous.
func (t *ruleCheck) checkVacuity(witness bool) error {
	for _, t.opts.Faults = range t.modes() {
		g, err := t.witnessGoal(t.rule.Expr)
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

// witnessGoal returns a goal that some run meets, and that puts e to the test.
// It returns nil if e is vacuous.
func (t *ruleCheck) witnessGoal(e *propols.Expr) (*goal, error) {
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
			if g, err := t.witnessGoal(arg); g != nil || err != nil {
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
