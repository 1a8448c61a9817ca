package audit

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/rules/monitor"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A rule asks of each case whether it keeps one of the user's rules. The monitor
// gives the verdict. The rule's automata say who is to blame, whether an open case
// is beyond repair, and whether the rule is put to the test.
type rule struct {
	*Audit
	instances []*instance
	// hidden says why some instance is left out, if one is.
	hidden string
	facts  bool
	// probes each tell whether a case puts a part to the test. They are dropped once one has.
	probes []func(*trace) bool
	tested bool
}

// An instance is the rule for one binding of its variables.
type instance struct {
	// binding is empty without for-each.
	binding string
	// parts are the operands of a topmost And, so that a waiver of one does not hide another.
	parts []*part
	whole *part
	// excuses are the letters of unless:.
	excuses []int
}

func (a *Audit) newRule(b *rules.Binding) *rule {
	r := &rule{Audit: a}
	if len(b.Pattern.Outcomes) > 0 && !slices.Contains(b.Pattern.Outcomes, system.Completed) {
		return r
	}
	for _, v := range b.Rule.ForEach {
		for s := range b.Pattern.Expand(v.Event).Simple() {
			if s.Kind == propols.OfKind && a.model == nil {
				r.hidden = needsModel + s.String()
			}
		}
	}
	observable := a.naming.observable()
	for _, bound := range b.Instances() {
		pattern := bound.Pattern
		if why := a.unobservable(pattern, observable); why != "" {
			r.hidden = why
			continue
		}
		matching := func(e propols.Event) []int {
			m := pattern.Resolve(e)
			return a.naming.matching(m.Steps, m.Ends)
		}
		in := &instance{binding: bound.Instance, whole: a.newPart(pattern.Expr, matching)}
		for _, e := range conjuncts(pattern.Expr) {
			in.parts = append(in.parts, a.newPart(e, matching))
		}
		if pattern.Unless != nil {
			in.excuses = matching(pattern.Unless)
		}
		r.instances, r.facts = append(r.instances, in), r.facts || in.whole.facts
		r.addProbes(pattern.Expr, matching)
	}
	return r
}

const needsModel = "only the log's model, which --model names, can say what is "

// unobservable says why the log cannot show whether the rule is kept, or returns "". That is so
// if a name in it matches steps of the model but none that the log records.
func (a *Audit) unobservable(pattern *engine.Rule, observable []bool) string {
	for p := range pattern.Expr.Patterns() {
		written := slices.Concat(p.Events()...)
		for _, s := range slices.AppendSeq(written, pattern.Expand(written).Simple()) {
			if s.Kind == propols.OfKind && a.model == nil {
				return needsModel + s.String()
			}
			m := pattern.Resolve(propols.Event{s})
			if len(m.Steps) > 0 && len(m.Ends) == 0 && !slices.ContainsFunc(m.Steps, func(id system.StepID) bool { return observable[id] }) {
				return "the log does not record " + s.String()
			}
		}
	}
	return ""
}

// conjuncts lists parts that together are the rule. A PLeadsTo has two, since each blames another activity.
func conjuncts(e *propols.Expr) (list []*propols.Expr) {
	if e.Op == propols.Leaf && e.Pattern.Kind == patterns.PLeadsTo {
		precedes, leadsTo := *e.Pattern, *e.Pattern
		precedes.Kind, leadsTo.Kind = patterns.Precedes, patterns.LeadsTo
		return []*propols.Expr{{Pattern: &precedes}, {Pattern: &leadsTo}}
	}
	if e.Op != propols.And {
		return []*propols.Expr{e}
	}
	for _, arg := range e.Args {
		list = append(list, conjuncts(arg)...)
	}
	return list
}

// addProbes follows the table of vacuity in the manual.
func (r *rule) addProbes(e *propols.Expr, matching func(propols.Event) []int) {
	switch {
	case e.Op == propols.Leaf && e.Pattern.Kind == patterns.SeparateFrom:
		p, q := matching(e.Pattern.P[0]), matching(e.Pattern.Q[0])
		r.probes = append(r.probes, func(t *trace) bool { return t.has(p) && t.has(q) })
	case e.Op == propols.Leaf:
		trigger := newAlphabet(e, r.naming.letters, matching).trigger(e.Pattern)
		r.probes = append(r.probes, func(t *trace) bool {
			if trigger == nil {
				return true
			}
			accepted, _ := trigger.read(t.word, none)
			return accepted
		})
	case e.Op == propols.Imply:
		premise := r.newPart(e.Args[0], matching)
		r.probes = append(r.probes, func(t *trace) bool { return premise.follow(t).Value() })
	default:
		for _, arg := range e.Args {
			r.addProbes(arg, matching)
		}
	}
}

func (r *rule) readsFacts() bool { return r.facts }

func (r *rule) judge(t *trace) (verdict, error) {
	v := verdict{status: exempt}
	for _, in := range r.instances {
		if !t.has(in.excuses) {
			in.judge(t, &v)
		}
	}
	if v.status != exempt && !r.tested {
		r.tested = slices.ContainsFunc(r.probes, func(probe func(*trace) bool) bool { return probe(t) })
	}
	return v, nil
}

// judge makes the verdict as bad as this instance finds it.
func (in *instance) judge(t *trace, v *verdict) {
	worst := kept
	for _, p := range in.parts {
		worst = max(worst, in.judgePart(p, t, v))
	}
	if worst == pending && len(in.parts) > 1 { // parts that could each be repaired may exclude each other
		worst = max(worst, in.judgePart(in.whole, t, v))
	}
	v.status = max(v.status, worst)
}

func (in *instance) judgePart(p *part, t *trace, v *verdict) status {
	m := p.follow(t)
	if doubt := m.Doubt(); doubt != "" && m.State() != monitor.Broken {
		v.doubt = "the log lacks " + doubt + " in"
		return unsure
	}
	switch {
	case !t.open && m.Value():
		return kept
	case t.open && (len(in.excuses) > 0 || m.State() != monitor.Broken && p.lostAt(t) < 0):
		m.Advance(p.naming.end(), false)
		if m.Value() {
			return kept
		}
		return pending
	}
	v.delay = max(v.delay, m.Delay())
	for _, at := range p.offenders(t) {
		if p.groups[at] == nil {
			p.groups[at] = &group{at: at, part: in.name(p), explain: func(t *trace) (string, *result.Run) { return in.explain(p, at, t) }}
		}
		v.groups = append(v.groups, p.groups[at])
	}
	return violated
}

// name tells a part from the others of its rule.
func (in *instance) name(p *part) string {
	return strings.TrimSpace(p.expr.String() + " " + in.binding)
}

// explain says why a case breaks a part, and shows it.
func (in *instance) explain(p *part, at *system.Activity, t *trace) (string, *result.Run) {
	run, m := p.newRun(t), p.monitor
	m.Reset()
	for _, o := range t.word {
		p.tell(t, o)
		effect, step := m.Step(o.letter, p.naming.letters[o.letter].request), &run.Steps[o.event]
		step.Matches, step.Waiting = append(step.Matches, effect.Matches...), m.Waiting()
		if effect.Remark != "" {
			step.Remark = effect.Remark
		}
		if run.Decisive < 0 && m.State() == monitor.Broken {
			run.Decisive = o.event
		}
	}
	p.pause(t)
	lost := p.lostAt(t)
	if at != nil && !p.facts {
		_, lost = p.breaksAlone(t, at)
	}
	if lost >= 0 && lost < len(t.word) {
		run.Decisive = t.word[lost].event
	}
	if run.Decisive < 0 {
		run.Decisive = len(run.Steps) - 1
	}
	reason := m.Why()
	if m.Value() {
		reason = "nothing that may follow can make “" + p.expr.String() + "” true"
	}
	run.Steps[run.Decisive].Remark = strings.TrimSuffix(rules.AsSentence(reason), ".")
	if at != nil && len(p.groups) > 1 {
		reason += " (at “" + at.Title() + "”)"
	}
	if in.binding != "" {
		reason += " (for " + in.binding + ")"
	}
	return reason, run
}
