package rules

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

func (r *Rule) checkExamples() error {
	var mistakes source.List
	for _, example := range r.Examples {
		if why := r.whyNoRuns(); why != "" {
			return r.file.Errorf(example.Pos, "example", "%s, so it cannot have examples", why)
		}
		switch holds, why := r.evaluate(example.Steps); {
		case example.Holds && !holds:
			mistakes = append(mistakes, r.file.Errorf(example.Pos, "example", "this example should keep the rule %q, but breaks it: %s", r.Name, why))
		case !example.Holds && holds:
			mistakes = append(mistakes, r.file.Errorf(example.Pos, "example", "this example should break the rule %q, but keeps it: %s", r.Name, why))
		}
	}
	return mistakes.Err()
}

// whyNoRuns says why the rule cannot be judged on a list of names, or is empty.
func (r *Rule) whyNoRuns() string {
	if r.Expr == nil {
		return "a CTL formula is about all runs together"
	}
	for p := range r.Expr.Patterns() {
		if p.Kind == patterns.SeparateFrom {
			return "SeparateFrom is about performers, which a list of names lacks"
		}
	}
	return ""
}

// evaluate reports whether the rule is true of a run of names, and why. Variables
// take the names in the run, and stand as they are if it spells them out.
func (r *Rule) evaluate(run []propols.Selector) (holds bool, why string) {
	all, _ := assignments(r.ForEach, func(variable propols.Alias) (list []value) {
		for _, name := range r.Sample().Names(variable.Event, run) {
			link, _, _ := strings.Cut(name, ".")
			list = append(list, value{variable: variable.Name, name: name, link: link, kind: propols.Activity})
		}
		return list
	})
	if slices.ContainsFunc(slices.Collect(propols.Event(run).Simple()), r.hasVariable) {
		all = []assignment{nil}
	}
	why = "no step gives for-each a name"
	for _, a := range all {
		sample := r.with(a.substitution(r.file)).Sample()
		for _, s := range r.file.expand(r.settings.NeverFails) {
			if s.Compound == nil {
				sample.Unless = append(sample.Unless, propols.Selector{Process: s.Process, Kind: propols.Failed, Name: s.Name})
			}
		}
		holds, why = sample.Evaluate(run)
		if !holds {
			return false, why
		}
	}
	return true, why
}
