package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules/assume"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// Instances lists what has to be decided for the rule: a binding for each
// assignment of its for-each, or else just one.
func (b *Binding) Instances() []*Binding { return b.instances }

// instantiate binds the rule for one assignment of its variables.
func (s *Subject) instantiate(r *Rule, a assignment, config engine.Config) (*Binding, error) {
	substitute := a.substitution(r.file)
	names := &scope{resolver: s.resolver(r.file), substitute: substitute, assignment: a, made: map[propols.Selector][]system.StepID{}}
	b := &Binding{Rule: r.with(substitute), Instance: a.String(), Config: config, Model: s.Model, info: s.Model.Info()}
	b.instances = []*Binding{b}
	if err := b.checkCatches(names); err != nil {
		return nil, r.file.Errorf(r.Pos, "rule", "in %s: %v", s.File, err)
	}
	ruledOut := b.restrict(names)
	if r.Formula != nil {
		var err error
		b.Query, err = ctl.Bind(r.Formula, formulaResolver{r, names})
		return b, err
	}
	if b.info.Language != system.Log {
		b.Rule.Expr = rewrite(b.Rule.Expr, func(p propols.Pattern) *propols.Expr { return b.separate(&p, names) })
	}
	b.Rule.settings.Unless = append(b.Rule.settings.Unless, ruledOut...)
	b.Pattern = &engine.Rule{
		Expr: b.Rule.Expr, Resolve: names.resolve, Expand: r.file.simple, Unless: b.Rule.settings.Unless, Given: r.Given.Value,
		Durations: durations(b.info, r.settings.Durations, names.resolve),
	}
	for _, name := range r.settings.Outcomes {
		b.Pattern.Outcomes = append(b.Pattern.Outcomes, system.Outcome(slices.Index(system.OutcomeNames[:], name)))
	}
	return b, nil
}

// A scope resolves the names of one instance of a rule.
type scope struct {
	*resolver
	substitute func(propols.Event) propols.Event
	assignment assignment
	// made has the selectors that stand for steps which no written one can name.
	made map[propols.Selector][]system.StepID
}

func (n *scope) resolve(event propols.Event) engine.Match {
	return names.Evaluate(n.info, n.substitute(n.file.expand(event)), func(s propols.Selector) names.Match {
		if steps, ok := n.made[s]; ok {
			return names.Match{Steps: steps}
		}
		m := n.find(s)
		for _, v := range n.assignment {
			if !m.Written && s.Kind == propols.Bare && s.Process == "" && s.Name == v.name {
				m.Steps = v.steps
			}
		}
		return m
	})
}

// make returns an event for some steps, which are sorted. Its kind is none that can be written.
func (n *scope) make(kind propols.Kind, name string, steps []system.StepID) propols.Event {
	s := propols.Selector{Kind: kind, Name: name, Pos: propols.Pos{Column: len(n.made)}}
	n.made[s] = steps
	return propols.Event{s}
}

// restrict takes the steps that never-fails and assume rule out from the model,
// and returns them as an event.
func (b *Binding) restrict(n *scope) propols.Event {
	var ruledOut []system.StepID
	for _, s := range b.Rule.settings.NeverFails {
		if steps := assume.Failures(b.info, n.resolve(propols.Event{s}).Steps); len(steps) > 0 {
			ruledOut = append(ruledOut, steps...)
			b.assumes = append(b.assumes, neverFails(n.substitute(propols.Event{s})[0]))
		}
	}
	for _, condition := range b.Rule.settings.Assume {
		if steps := n.find(assumption(condition)).Steps; len(steps) > 0 {
			ruledOut = append(ruledOut, steps...)
			b.assumes = append(b.assumes, condition.Value+" is true whenever it is evaluated.")
		}
	}
	if ruledOut == nil {
		return nil
	}
	slices.Sort(ruledOut)
	ruledOut = slices.Compact(ruledOut)
	b.Model = assume.Without(b.Model, ruledOut)
	return n.make("contradicts", "never-fails or assume", ruledOut)
}

// neverFails says what an entry of never-fails takes for granted.
func neverFails(s propols.Selector) string {
	switch s.Kind {
	case propols.Catch:
		return fmt.Sprintf("Nothing fails within a handler that matches %v.", s)
	case propols.OfKind:
		return fmt.Sprintf("No activity of the kind %s fails.", s.Name)
	}
	return fmt.Sprintf("%v never fails.", s)
}

// IsRestricted reports whether never-fails or assume takes runs from the model.
func (b *Binding) IsRestricted() bool {
	_, ok := b.Model.(*assume.Model)
	return ok
}

// HasDeadline reports whether the rule has a Within.
func (r *Rule) HasDeadline() bool {
	return slices.ContainsFunc(slices.Collect(r.Expr.Patterns()), func(p *propols.Pattern) bool { return p.Within != nil })
}

// checkCatches refuses a catch: that tells apart faults which one step of the model catches alike.
func (b *Binding) checkCatches(n *scope) error {
	for _, m := range b.Rule.mentions {
		s := n.substitute(propols.Event{m.Selector})[0]
		if s.Kind != propols.Catch || s.Name == "*" {
			continue
		}
		b.Config.Without |= system.Twins // which merges the faults that no handler tells apart
		for _, id := range n.find(s).Steps {
			at := b.info.Steps[id].At
			if slices.ContainsFunc(at.Catches, func(fault string) bool { return !names.Glob(names.Fold(s.Name), names.Fold(fault)) }) {
				return fmt.Errorf("%v cannot be judged, because %q at line %d catches any error; write catch:*, or fault:%s", s, at.Title(), at.Line, s.Name)
			}
		}
	}
	return nil
}

// A Decision is the answer for all instances of a rule.
type Decision struct {
	*engine.Result
	// shown is the instance of the witness, and owners has that of each finding.
	shown  *Binding
	owners map[*engine.Finding]*Binding
}

// DecideAll has each instance decided, and makes one answer of theirs.
func (b *Binding) DecideAll(decide func(*Binding) (*engine.Result, error)) (*Decision, error) {
	d := &Decision{&engine.Result{Verdict: engine.Holds, Vacuous: true, Faults: b.Config.Faults}, b, map[*engine.Finding]*Binding{}}
	if len(b.instances) == 0 {
		d.Qualify(b.info, system.AllFaults, b.Config.Bounds)
	}
	var owners []*Binding
	for _, instance := range b.instances {
		answer, err := decide(instance)
		if err != nil {
			return nil, err
		}
		for _, f := range answer.Findings {
			if p := instance.separations[f.Pattern]; p != nil {
				f.Part = p.sentence
			}
			f.Part += b.Conditions()
			if instance.Instance != "" {
				f.Part += ", for " + instance.Instance
			}
			d.Findings, owners = append(d.Findings, f), append(owners, instance)
		}
		d.add(answer, instance)
	}
	for i, owner := range owners {
		d.owners[&d.Findings[i]] = owner
	}
	if d.Verdict != engine.Holds {
		d.Vacuous, d.Witness, d.Assumes, d.Longest = false, nil, nil, nil
	}
	return d, nil
}

// add takes in an answer, all but its findings.
func (d *Decision) add(answer *engine.Result, instance *Binding) {
	if d.Verdict != engine.Violated && answer.Verdict != engine.Holds {
		d.Verdict = answer.Verdict
	}
	if answer.Verdict != engine.Undecided || answer.States > 0 {
		d.Faults = answer.Faults
	}
	if d.Witness == nil {
		d.Witness, d.shown = answer.Witness, instance
	}
	if d.Longest == nil || answer.Longest != nil && *answer.Longest > *d.Longest {
		d.Longest = answer.Longest
	}
	d.Limit, d.States = cmp.Or(d.Limit, answer.Limit), d.States+answer.States
	d.Vacuous, d.Bounded = d.Vacuous && answer.Vacuous, d.Bounded || answer.Bounded
	d.Assumes = distinct(slices.Concat(d.Assumes, instance.assumes, answer.Assumes))
}

// Describe words one of the decision's findings.
func (d *Decision) Describe(f *engine.Finding, withRun bool) (string, *result.Run) {
	instance := d.owners[f]
	message, run := instance.Describe(f, withRun)
	if p := instance.separations[f.Pattern]; p != nil {
		message = p.explain(f.Trace, instance)
		if run != nil {
			remarkOnDecisive(run, message)
		}
	}
	if instance.Instance != "" {
		message = "For " + instance.Instance + ": " + message
	}
	return message, run
}
