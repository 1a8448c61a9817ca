package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules/monitor"
	"github.com/bpelcheck/bpelcheck/internal/rules/sample"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A Rule is one of the user's rules, with the settings that it takes from its file.
type Rule struct {
	*propols.Rule
	// Formula is set for a CTL rule.
	Formula *ctl.Formula

	// file is where it is written, and scope where its applies-to is.
	file, scope *File
	settings    propols.Settings
	// mentions are the names in its patterns or formula and in unless:, and
	// conditions those in applies-if:.
	mentions, conditions []*mention
	// Disputed is set if it disagrees with its examples, or has a near miss for a name. It then has no result.
	Disputed bool
	// Warnings are about its names.
	Warnings []string
}

func (f *File) prepare(only []string, report *result.Report) {
	settings, scope := f.inherited()
	for _, written := range f.active {
		if len(only) > 0 && !slices.Contains(only, written.Name) {
			continue
		}
		r := &Rule{Rule: written, file: f, scope: scope, settings: inherit(written.Settings, settings)}
		if len(written.AppliesTo) > 0 {
			r.scope = f
		}
		if err := cmp.Or(r.parseFormula(), r.parseGiven()); err != nil {
			report.AddError(f.Path, err)
			continue
		}
		r.collectMentions()
		if err := r.checkExamples(); err != nil {
			report.AddError(f.Path, err)
			r.Disputed = true
		}
		f.rules = append(f.rules, r)
	}
}

func (r *Rule) parseGiven() error {
	if r.Given.Value == "" {
		return nil
	}
	r.Given.Value = propols.Straighten(r.Given.Value)
	if err := bpel.CheckCondition(r.Given.Value); err != nil {
		return r.file.Errorf(r.Given.Pos, "given", "the condition is not XPath: %v", err)
	}
	return nil
}

func inherit(rule, file propols.Settings) propols.Settings {
	rule.Faults = cmp.Or(rule.Faults, file.Faults)
	if len(rule.AppliesTo) == 0 {
		rule.AppliesTo = file.AppliesTo
	}
	if rule.AppliesIf == nil {
		rule.AppliesIf = file.AppliesIf
	}
	if len(rule.Outcomes) == 0 {
		rule.Outcomes = file.Outcomes
	}
	if rule.Unless == nil {
		rule.Unless = file.Unless
	}
	rule.NeverFails = slices.Concat(file.NeverFails, rule.NeverFails)
	rule.Assume = slices.Concat(file.Assume, rule.Assume)
	rule.Durations = slices.Concat(rule.Durations, file.Durations)
	return rule
}

// Sample returns a pattern rule in the form that is judged without a process.
func (r *Rule) Sample() sample.Rule {
	return sample.Rule{Rule: r.monitored(), Expand: r.file.expand}
}

func (r *Rule) monitored() monitor.Rule {
	return monitor.Rule{Expr: r.Expr, Outcomes: r.settings.Outcomes, Unless: r.settings.Unless}
}

// Sentence returns the rule as it is written.
func (r *Rule) Sentence() string {
	if r.Formula != nil {
		return r.Formula.String()
	}
	return r.Expr.String()
}

// English says what the rule demands, and of which runs.
func (r *Rule) English() string {
	var text string
	var limits []string
	if r.Formula != nil {
		text = "The CTL formula " + r.Formula.String() + " is true at the start of the process."
	} else {
		text = AsSentence(r.Expr.English())
		if len(r.settings.Outcomes) > 0 {
			limits = append(limits, "whose outcome is "+strings.Join(r.settings.Outcomes, " or "))
		}
		if r.settings.Unless != nil {
			limits = append(limits, "without "+r.settings.Unless.String())
		}
	}
	for _, v := range r.ForEach {
		text += " Here ${" + v.Name + "} stands for each name of " + v.Event.English() + "."
	}
	if r.Given.Value != "" {
		limits = append(limits, "in which "+r.Given.Value)
	}
	if len(limits) > 0 {
		text += " This concerns only runs " + strings.Join(limits, " and ") + "."
	}
	return text
}
