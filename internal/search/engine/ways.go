package engine

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/search/turn"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
)

// AddWays gives the findings of a rule their ways. A finding gets none in a
// model with too many states, and then stands for all ways.
func AddWays(ctx context.Context, model system.Model, rule *Rule, cfg Config, findings []Finding) error {
	t, err := newRuleCheck(ctx, model, rule, cfg)
	if err != nil {
		return err
	}
	defer t.budget.Close()
	parts := map[string]demand{}
	for _, d := range demands(rule.Expr, t.parts, nil, nil) {
		parts[d.spelling()] = d
	}
	spent := 0
	for i := range findings {
		if d, ok := parts[findings[i].Part]; ok && !d.hasDeadline() && spent < surveyWork {
			findings[i].Ways, err = t.waysOf(d, findings[i].At, &spent)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// waysOf compares the runs in which an activity, or for nil none, breaks a demand
// with those in which it occurs and keeps it.
func (t *ruleCheck) waysOf(d demand, at *system.Activity, spent *int) (ways []Way, err error) {
	untested := slices.Concat(t.unjudged, d.escapes, []*formula{never()})
	if d.leaf != nil && !d.negated {
		if s := d.leaf.shape; s.Scope == patterns.Globally && (s.Kind == patterns.Absent || s.Kind == patterns.Universal) {
			return nil, nil // it is broken wherever it occurs
		}
		if at != nil {
			untested = append(untested, t.without(d.leaf, at))
		}
		d.formula, err = t.brokenBy(*d.leaf, at)
		if err != nil {
			return nil, err
		}
	}
	for _, t.opts.Faults = range t.modes() {
		g := t.against(d.whole())
		if t.allows() {
			allowance, err := allowanceFor(d.whole(), maxTableCells)
			if err != nil {
				return nil, err
			}
			g.against = or(g.against, allowance)
		}
		g.against = or(g.against, or(untested...))
		in, err := t.survey(g, spent)
		if in == nil {
			return nil, err
		}
		ways = in.ways(ways, at, d.formula)
	}
	return ways, nil
}

// without is true of the runs in which l sees no step of an activity.
func (t *ruleCheck) without(l *leaf, at *system.Activity) *formula {
	var own []symbol
	for s := range l.letters {
		if OffenderOf(t.activityOf(s)) == OffenderOf(at) {
			own = append(own, s)
		}
	}
	return atom(absence(own))
}

// brokenBy is false of the runs in which one activity, or for nil none, is at fault for l.
func (t *ruleCheck) brokenBy(l leaf, at *system.Activity) (*formula, error) {
	if at != nil && l.shape.Kind == patterns.Exactly {
		l.shape.Kind = patterns.AtMost
	}
	alone, err := t.excusing(&l, func(o Offender) bool { return o != OffenderOf(at) })
	return atom(alone), err
}

// ways adds to those known the ways in which an activity makes f false. It needs a goal whose first
// operand is false of the bad runs, and whose second is true of those that do not count as good.
func (in *inspection) ways(ways []Way, at *system.Activity, f *formula) []Way {
	question, m := &turn.Question{Space: in.space, Info: in.info, Bad: map[int32]bool{}}, in.product.monitor
	classify := func(id int32, outcome system.Outcome, leaf func(int32) bool) {
		switch {
		case !in.judges(outcome):
		case !m.valueAt(1, leaf):
			question.Bad[id] = true
		case !m.valueAt(m.nodes[1].end, leaf):
			question.Good = append(question.Good, id)
		}
	}
	for id := range int32(in.space.Len()) {
		if in.space.IsFinal(id) {
			outcome := in.space.At(id).Outcome()
			m.read(endOf(outcome))
			classify(id, outcome, m.isFinal)
		}
	}
	for _, trap := range in.traps {
		sometimes := map[int32]bool{}
		for _, id := range trap {
			in.space.At(id)
			for i, n := range m.nodes {
				sometimes[int32(i)] = sometimes[int32(i)] || n.leaf != nil && m.isFinal(int32(i))
			}
		}
		classify(trap[0], system.Endless, func(i int32) bool { return sometimes[i] })
	}
	seen := map[turn.Choice]bool{}
	for _, w := range ways {
		seen[turn.Choice{At: w.At, Note: w.Note}] = true
	}
	for _, r := range question.Routes() {
		if seen[r.Choice] {
			continue
		}
		seen[r.Choice] = true
		w := Way{At: r.At, Note: r.Note}
		if in.canShow() {
			w.Trace = in.show(in.through(question.Edges(r), r.State), at)
		}
		if w.Trace != nil {
			w.Trace.Decisive = settles(f, w.Trace)
		}
		ways = append(ways, w)
	}
	return ways
}
