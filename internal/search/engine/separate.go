package engine

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// separated returns the model with its entry points apart, if that cannot change
// the rule's verdict.
//
// A run is an interleaving of runs of the entry points. Where each of those keeps
// one of the patterns below, so does the whole: a step that is absent from all is
// absent, and a step keeps its own partner before or after it. Where one breaks
// it, so does the whole in which that one goes first or, for LeadsTo, last. None
// of that is true of counts, chains, scopes, deadlines, or operators other than And.
func separated(model system.Model, rule *Rule, cfg Config) system.Model {
	divisible, ok := model.(system.Divisible)
	if !ok || !cfg.reduced().Reduce.Has(system.Split) || rule.Unless != nil || !survivesInterleaving(rule, rule.Expr) {
		return model
	}
	return divisible.Separately()
}

var interleavable = []patterns.Kind{patterns.Absent, patterns.Universal, patterns.Precedes, patterns.LeadsTo, patterns.PLeadsTo}

func survivesInterleaving(rule *Rule, e *propols.Expr) bool {
	if e.Op != propols.Leaf {
		return e.Op == propols.And && !slices.ContainsFunc(e.Args, func(arg *propols.Expr) bool { return !survivesInterleaving(rule, arg) })
	}
	p := e.Pattern
	return slices.Contains(interleavable, p.Kind) && p.Scope == patterns.Globally && len(p.P) == 1 && len(p.Q) <= 1 && p.Within == nil &&
		!slices.ContainsFunc(p.Events(), func(event propols.Event) bool { return len(rule.Resolve(event).Ends) > 0 })
}
