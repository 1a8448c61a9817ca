package gate

import (
	"context"
	"maps"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// WithWays returns a copy of a violated answer that has the ways to each finding.
func WithWays(ctx context.Context, s *rules.Subject, b *rules.Binding, config engine.Config, answer *engine.Result) (*engine.Result, error) {
	traced := *answer
	traced.Findings = slices.Clone(answer.Findings)
	if b.Query == nil {
		return &traced, engine.AddWays(ctx, s.Model, b.Pattern, config, traced.Findings)
	}
	config.Faults, config.Witness = config.Faults.OrExpected(), false
	search := &formulaSearch{ctx, s.Model, config, b.Rule.Given.Value, b.Query.Atoms}
	var err error
	traced.Findings[0].Ways, err = search.ways(b.Query.Formula)
	return &traced, err
}

// A formulaSearch finds the ways in which a CTL formula is false.
type formulaSearch struct {
	ctx    context.Context
	model  system.Model
	config engine.Config
	given  string
	atoms  map[*ctl.Formula]*ctl.Atom
}

// ways has at least one for each conjunct that is false.
func (s *formulaSearch) ways(f *ctl.Formula) (all []engine.Way, err error) {
	for _, part := range conjuncts(f) {
		ways, err := s.check(part, s.atoms)
		if err == nil && ways != nil {
			ways, err = s.refine(part, ways)
		}
		if err != nil {
			return nil, err
		}
		for _, w := range ways {
			w.Note = joined(w.Note, part.String())
			all = append(all, w)
		}
	}
	return all, nil
}

// check returns one way if f is false, and else none.
func (s *formulaSearch) check(f *ctl.Formula, atoms map[*ctl.Formula]*ctl.Atom) ([]engine.Way, error) {
	answer, err := ctl.Check(s.ctx, s.model, &ctl.Query{Formula: f, Atoms: atoms}, s.config, s.given)
	switch {
	case err != nil || answer.Verdict == result.Holds:
		return nil, err
	case answer.Verdict == result.Undecided:
		return nil, &graph.LimitError{Reason: answer.Limit}
	}
	return []engine.Way{{Trace: answer.Findings[0].Trace}}, nil
}

// refine tells apart the ways to break a false part, if it has the form
// AF event, AG !event or AG (event -> f).
func (s *formulaSearch) refine(f *ctl.Formula, whole []engine.Way) (ways []engine.Way, err error) {
	switch {
	case f.Op == ctl.AF && f.Args[0].Op == ctl.Event:
		ways, err = s.avoiding(s.atoms[f.Args[0]].Match)
	case f.Op == ctl.AG && (f.Args[0].Op == ctl.Not || f.Args[0].Op == ctl.Imply) && f.Args[0].Args[0].Op == ctl.Event:
		ways, err = s.byActivity(f, f.Args[0].Args[0])
	}
	if len(ways) == 0 {
		return whole, err
	}
	return ways, err
}

// avoiding returns the ways of the pattern that says that the event exists.
func (s *formulaSearch) avoiding(m ctl.Match) ([]engine.Way, error) {
	exists := &propols.Pattern{Kind: patterns.AtLeast, Count: 1, P: []propols.Event{nil}}
	rule := &engine.Rule{
		Expr: &propols.Expr{Pattern: exists}, Given: s.given,
		Resolve: func(propols.Event) engine.Match { return engine.Match{Steps: m.Steps, Ends: m.Outcomes} },
	}
	findings := []engine.Finding{{Part: exists.String()}}
	err := engine.AddWays(s.ctx, s.model, rule, s.config, findings)
	return findings[0].Ways, err
}

// byActivity checks f with one of its events narrowed to each activity in turn.
func (s *formulaSearch) byActivity(f, event *ctl.Formula) (all []engine.Way, err error) {
	narrowed := []*ctl.Atom{{Match: ctl.Match{Outcomes: s.atoms[event].Outcomes}}}
	activities, index := []*system.Activity{nil}, map[*system.Activity]int{nil: 0}
	for _, step := range s.atoms[event].Steps {
		at := s.model.Info().Steps[step].At
		if _, ok := index[at]; !ok {
			index[at], activities, narrowed = len(activities), append(activities, at), append(narrowed, &ctl.Atom{})
		}
		narrowed[index[at]].Steps = append(narrowed[index[at]].Steps, step)
	}
	atoms := maps.Clone(s.atoms)
	for i, atom := range narrowed {
		if len(atom.Steps)+len(atom.Outcomes) == 0 {
			continue
		}
		atoms[event] = atom
		ways, err := s.check(f, atoms)
		if err != nil {
			return nil, err
		}
		if ways != nil {
			all = append(all, engine.Way{At: activities[i], Trace: ways[0].Trace})
		}
	}
	return all, nil
}

// conjuncts returns formulas that are all true exactly when f is.
func conjuncts(f *ctl.Formula) (parts []*ctl.Formula) {
	of := func(op ctl.Op, args ...*ctl.Formula) *ctl.Formula { return &ctl.Formula{Op: op, Args: args} }
	switch {
	case f.Op == ctl.And:
		for _, arg := range f.Args {
			parts = append(parts, conjuncts(arg)...)
		}
	case f.Op == ctl.Not && f.Args[0].Op == ctl.Or:
		for _, arg := range f.Args[0].Args {
			parts = append(parts, conjuncts(of(ctl.Not, arg))...)
		}
	case f.Op == ctl.Not && f.Args[0].Op == ctl.EF:
		return conjuncts(of(ctl.AG, of(ctl.Not, f.Args[0].Args[0])))
	case f.Op == ctl.AG, f.Op == ctl.AX, f.Op == ctl.Imply:
		last := len(f.Args) - 1
		for _, part := range conjuncts(f.Args[last]) {
			parts = append(parts, of(f.Op, append(slices.Clone(f.Args[:last]), part)...))
		}
	default:
		return []*ctl.Formula{f}
	}
	return parts
}

// joined puts a colon between two texts, unless one is empty.
func joined(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + ": " + b
}
