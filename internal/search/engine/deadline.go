package engine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/timed"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A rule with a deadline is judged on the model with a clock, where the passing of the
// deadline is a step. P LeadsTo Q Within D is then P LeadsTo Q, with no Q counting after that step.

func (d demand) hasDeadline() bool {
	return d.leaf != nil && !d.negated && d.leaf.pattern != nil && d.leaf.pattern.Within != nil
}

// addClock puts a clock on the model if the rule has a deadline. Each has to be a
// demand by itself, since the clock measures one at a time.
func (t *ruleCheck) addClock() error {
	alone := map[*propols.Pattern]bool{}
	for _, d := range demands(t.rule.Expr, t.parts, nil, nil) {
		if d.hasDeadline() {
			alone[d.leaf.pattern] = true
		}
	}
	for p := range t.rule.Expr.Patterns() {
		switch {
		case p.Within == nil:
		case !alone[p]:
			return errors.New("a pattern with Within can stand alone, in an And or after Imply, but not under Not, Or or Xor, or before Imply")
		case len(p.P) > 1 || len(p.Q) > 1:
			return errors.New("a deadline runs from one event to one other, so Within cannot be used with Then, or with And before LeadsTo")
		case p.Within.Value > system.LongestSpan:
			return errors.New("a deadline can be at most 200 years")
		}
	}
	if len(alone) > 0 {
		t.clock = timed.New(t.model, t.rule.Durations)
		t.model, t.info, t.opts = t.clock, t.clock.Info(), exactly(t.opts, system.AllReductions)
	}
	return nil
}

// withDeadline returns the demand in which a P that is not excused needs its Q in time.
func (t *ruleCheck) withDeadline(d demand, excused map[Offender]bool) (demand, error) {
	l, err := t.excusing(classify(t.info, d.leaf.pattern, t.rule.Resolve), func(o Offender) bool { return excused[o] })
	if err != nil {
		return d, err
	}
	late := fsa.Letter(len(l.alphabet))
	l.letters[t.clock.Late()], l.alphabet = late, append(l.alphabet, patterns.Roles{P: []bool{false}, Q: []bool{false}})
	l, err = l.compiled(func(alphabet []patterns.Roles) (*fsa.DFA, error) {
		both := slices.Concat(alphabet, alphabet)
		for i := range alphabet {
			both[len(alphabet)+i].Q = []bool{false}
		}
		plain, err := l.shape.Compile(both)
		if err != nil {
			return nil, err
		}
		type state struct {
			fsa.State
			shift fsa.Letter // to the letters without Q
		}
		step := func(s state, letter fsa.Letter) state {
			if letter == late {
				return state{s.State, late + 1}
			}
			return state{plain.Step(s.State, letter+s.shift), s.shift}
		}
		dfa, _, err := fsa.Build(len(alphabet), state{}, step, func(s state) bool { return plain.Final(s.State) }, 2*plain.States()+1)
		return dfa, err
	})
	return demand{d.escapes, atom(l)}, err
}

// measure has the clock measure the deadline of a pattern, cut down to a limit.
func (t *ruleCheck) measure(p *propols.Pattern, excused map[Offender]bool, limit time.Duration) *timed.Deadline {
	match := func(e propols.Event) (m Match) {
		if e != nil {
			m = t.rule.Resolve(e)
		}
		return m
	}
	answers := match(p.Q[0])
	t.whole = nil
	d := &timed.Deadline{
		P: slices.DeleteFunc(slices.Clone(match(p.P[0]).Steps), func(s symbol) bool { return excused[OffenderOf(t.activityOf(s))] }),
		Q: answers.Steps, Ends: answers.Ends, Open: match(p.Open).Steps, Close: match(p.Close).Steps,
		Scope: p.Scope, Limit: limit, Allowed: p.Within.Value,
	}
	t.clock.Measure(d)
	return d
}

// judgeDeadline is findOffenders, with the allowance if that is due, for a demand with a deadline.
func (t *ruleCheck) judgeDeadline(d demand) error {
	defer func() {
		t.whole = nil
		t.clock.Measure(nil)
	}()
	if !t.allows() {
		return t.findLate(d)
	}
	// A run that has missed the deadline before it dies is beyond repair.
	d, err := t.withDeadline(d, nil)
	if err != nil {
		return err
	}
	t.measure(d.leaf.pattern, nil, 0)
	return t.findOffendersAllowing(d)
}

// findLate reports every P that can wait too long, or in vain.
func (t *ruleCheck) findLate(d demand) error {
	p, part, excused := d.leaf.pattern, d.spelling(), map[Offender]bool{}
	for {
		run, err := t.findLateRun(d, excused)
		if run == nil {
			return err
		}
		o := run.Overdue
		if o == nil { // the end of the run is its P
			run.Decisive = run.end()
			t.reportAlone(d, part, run)
			return nil
		}
		f := Finding{At: t.activityOf(run.symbol(o.From)), Pattern: p, Part: part, Trace: run, MissedBy: system.Forever}
		run.Offence, run.Decisive = o.From, o.To
		if o.To == len(run.Steps) {
			run.Decisive = run.end()
		}
		if o.Answered {
			f.Message, f.MissedBy = tellMiss(p, o)
		}
		t.report(f)
		excused[OffenderOf(f.At)] = true
	}
}

// maxRounds is how many rounds of a loop are spelt out to show that they add up to a miss.
const maxRounds = 20

// lastDoubling is the attempt at which findSlowest gets the whole budget. Before it, a
// large model has the chance to show a miss without being searched in full.
const lastDoubling = 7

// findLateRun returns a run that misses the deadline, or else notes the longest wait.
//
// It tries short limits first, and doubles the wait that it has found. So a loop that
// can use up any time shows after a few rounds, however far off the deadline is.
func (t *ruleCheck) findLateRun(d demand, excused map[Offender]bool) (*Trace, error) {
	d, err := t.withDeadline(d, excused)
	if err != nil {
		return nil, err
	}
	allowed := d.leaf.pattern.Within.Value.Truncate(timed.Tick)
	var low time.Duration
	for attempt := 0; ; attempt++ {
		find := func(faults system.Faults) (*Trace, time.Duration, error) {
			switch {
			case t.reference, attempt != 1 && attempt != lastDoubling:
				return t.findSlower(d, excused, faults, low+min(low, allowed-low))
			case attempt == lastDoubling:
				return t.findSlowest(d, excused, faults)
			}
			defer t.spendLittle()()
			run, bound, err := t.findSlowest(d, excused, faults)
			if graph.IsLimit(err) {
				return nil, system.Forever, nil
			}
			return run, bound, err
		}
		run, bound, err := find(t.opts.Faults)
		if err != nil {
			return nil, err
		}
		if run != nil && d.isMissedBy(run) {
			if !t.needsFault(run) {
				return run, nil
			}
			plain, _, _ := find(system.NoFaults) // the first run stands, whatever stops this search
			if plain != nil && plain.Outcome != system.Endless && d.isMissedBy(plain) {
				return plain, nil
			}
			return run, nil
		}
		if run != nil {
			low = max(low, run.Overdue.Longest)
		}
		if bound <= allowed {
			return nil, t.noteLongest(d, excused, low, bound)
		}
	}
}

// findSlower returns a run that waits longer than a limit, or else a bound on the wait.
func (t *ruleCheck) findSlower(d demand, excused map[Offender]bool, faults system.Faults, limit time.Duration) (*Trace, time.Duration, error) {
	t.measure(d.leaf.pattern, excused, limit)
	g := t.against(d.whole())
	g.opts.Faults = faults
	if run, err := t.findRun(g); run != nil || err != nil {
		return run, system.Forever, err
	}
	return nil, min(limit, t.clock.Longest()), nil
}

// littleStates is the work spent on a search that the verdict can do without.
const littleStates = 20_000

// spendLittle sets a small budget aside for the searches until restore is called.
func (t *ruleCheck) spendLittle() (restore func()) {
	budget := t.budget
	t.budget = budget.Within(littleStates)
	return func() { t.budget = budget }
}

// noteLongest closes in on the longest wait, which lies between low and high. If that
// takes too long, high has to do.
func (t *ruleCheck) noteLongest(d demand, excused map[Offender]bool, low, high time.Duration) error {
	if t.allows() { // the runs that get their answer have been measured in another mode
		return nil
	}
	defer t.spendLittle()()
	for try := 0; max(low, t.longest) < high; try++ {
		limit := [...]time.Duration{low, high - timed.Tick, (low + (high-low)/2).Truncate(timed.Tick)}[try%3]
		run, bound, err := t.findSlower(d, excused, t.opts.Faults, limit)
		if graph.IsLimit(err) {
			break
		} else if err != nil {
			return err
		}
		high = min(high, bound)
		if run != nil {
			low = run.Overdue.Longest
		}
	}
	t.longest = max(t.longest, low, high)
	return nil
}

// isMissedBy reports whether a run that breaks a shorter limit shows that the deadline is
// missed. More rounds of a loop might give it an escape, if the demand has any.
func (d demand) isMissedBy(run *Trace) bool {
	o, allowed := run.Overdue, d.leaf.pattern.Within.Value
	return o == nil || !o.Late || o.Longest > allowed || !o.Answered && run.Outcome == system.Endless ||
		len(d.escapes) == 0 && o.Round > 0 && allowed/o.Round > maxRounds
}

// tellMiss says how late an answer is.
func tellMiss(p *propols.Pattern, o *system.Overdue) (string, time.Duration) {
	allowed := p.Within.Value
	switch {
	case o.Longest == system.Forever:
		return fmt.Sprintf("The deadline of %s can be missed by any amount: nothing limits a wait between %s and %s",
			system.Spell(allowed), p.P[0], p.Q[0]), system.Forever
	case o.Longest <= allowed:
		return fmt.Sprintf("The deadline of %s can be missed by any amount: a loop between %s and %s can take %s again and again",
			system.Spell(allowed), p.P[0], p.Q[0], system.Spell(o.Round)), system.Forever
	default:
		return fmt.Sprintf("The deadline of %s is missed by %s: %s comes %s after %s",
			system.Spell(allowed), system.Spell(o.Longest-allowed), p.Q[0], system.Spell(o.Longest), p.P[0]), o.Longest - allowed
	}
}

// checkProgress fails if a run can stop the clock. What a timer would have set off
// then lies beyond every search. Each fault mode counts, since a fault can be a way
// out of a loop as well as into one.
func (t *ruleCheck) checkProgress() error {
	for _, t.opts.Faults = range t.modes() {
		sys, err := t.model.System(t.ctx, t.opts)
		if err != nil {
			return err
		}
		space, err := graph.Explore(sys, t.budget)
		t.result.Bounded = t.result.Bounded || space.Bounded
		if err != nil {
			return err
		}
		if slices.ContainsFunc(space.Graph().Traps(), func(trap []int32) bool { return timed.Frozen(space, trap) }) {
			return &graph.LimitError{Reason: "a loop that takes no time keeps a timer from ever firing; give its calls a time under durations"}
		}
	}
	return nil
}

// qualifyDeadline adds the longest wait, and the calls that are taken to need no time.
func (t *ruleCheck) qualifyDeadline(r *Result) {
	if !r.Vacuous {
		r.Longest = &t.longest
	}
	slow := map[*system.Activity]bool{}
	for _, s := range t.info.Steps {
		slow[s.At] = slow[s.At] || s.Slow
	}
	var calls names
	for _, s := range t.info.Steps {
		if s.Kind != system.Invoke && s.Kind != system.Call && (s.Kind != system.Task || s.Done) || slow[s.At] {
			continue
		}
		if _, timed := t.rule.Durations[s.At.ID]; timed {
			continue
		}
		if s.At.Port != nil {
			calls.add(s.At.Port.String())
		} else {
			calls.add(s.At.Title())
		}
	}
	if len(calls.list) == 0 {
		return
	}
	beyond := "."
	if t.info.Language == system.Composition {
		beyond = ", beyond that of the processes checked."
	}
	r.Assumes = append(r.Assumes, calls.sentence("The call %s takes no time"+beyond, "The calls %s take no time"+beyond))
}
