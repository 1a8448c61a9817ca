package rules

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A Binding is a rule with its names resolved in one model.
type Binding struct {
	Rule *Rule
	// Pattern is set for a pattern rule, and Query for a CTL rule.
	Pattern *engine.Rule
	Query   *ctl.Query
	Config  engine.Config

	info *system.Info
}

func (s *Subject) binding(r *Rule, config engine.Config) (*Binding, error) {
	if r.Given.Value != "" && s.Model.Info().Language != system.Log && slices.ContainsFunc(s.Members, Member.lacksData) {
		return nil, r.file.Errorf(r.Given.Pos, "given",
			"in %s: the data of diagrams and nets is not followed, so given: cannot be judged; leave them out with applies-to:", s.File)
	}
	for p := range r.Expr.Patterns() {
		if p.Kind == patterns.SeparateFrom && s.Model.Info().Language != system.Log {
			return nil, r.file.Errorf(r.Pos, "rule", "in %s: %q cannot be judged on a model", s.File, p)
		}
	}
	b := &Binding{Rule: r, Config: config, info: s.Model.Info()}
	b.Config.Data = b.Config.Data || r.Given.Value != ""
	resolver := s.resolver(r.file)
	if r.Formula != nil {
		var err error
		b.Query, err = ctl.Bind(r.Formula, formulaResolver{r, resolver})
		return b, err
	}
	b.Pattern = &engine.Rule{Expr: r.Expr, Resolve: resolver.resolve, Expand: r.file.expand, Unless: r.settings.Unless, Given: r.Given.Value}
	b.Pattern.Durations = durations(b.info, r.settings.Durations, resolver.resolve)
	for _, name := range r.settings.Outcomes {
		b.Pattern.Outcomes = append(b.Pattern.Outcomes, system.Outcome(slices.Index(system.OutcomeNames[:], name)))
	}
	return b, nil
}

// Conditions spells the conditions under which a rule is judged. With others it is another rule.
func (b *Binding) Conditions() (text string) {
	if given := b.Rule.Given.Value; given != "" {
		text += ", given " + strings.Join(strings.Fields(given), " ")
	}
	if b.Pattern != nil && b.Pattern.Unless != nil {
		text += ", unless " + b.Pattern.Unless.String()
	}
	return text
}

// Blame says where an engine's error comes from.
func (r *Rule) Blame(s *Subject, err error) error {
	if _, ok := errors.AsType[*source.Diagnostic](err); ok {
		return err
	}
	if r.Given.Value != "" {
		return r.file.Errorf(r.Given.Pos, "given", "in %s: %v", s.File, err)
	}
	return r.file.Errorf(r.Pos, "rule", "the rule %q cannot be checked on %s: %v", r.Name, s.File, err)
}

// Decide runs the search that the rule needs.
func (b *Binding) Decide(ctx context.Context, model system.Model, config engine.Config) (*engine.Result, error) {
	if b.Query != nil {
		return ctl.Check(ctx, model, b.Query, config, b.Rule.Given.Value)
	}
	return engine.CheckRule(ctx, model, b.Pattern, config)
}

// NewResult returns the result of the rule, as yet without verdict and findings.
func (b *Binding) NewResult(answer *engine.Result) *result.Result {
	rule := b.Rule
	r := &result.Result{
		Rule: rule.Name, Description: rule.Description, Sentence: rule.Sentence(), English: rule.English(),
		Source: result.Location{File: rule.file.Path, Line: rule.Pos.Line}, Faults: b.Config.Faults, Severity: cmp.Or(rule.Severity, propols.Error),
	}
	if b.Query != nil {
		r.Faults = r.Faults.OrExpected()
	} else if answer.Verdict != result.Undecided || answer.States > 0 {
		r.Faults = answer.Faults
	}
	if answer.Witness != nil {
		r.Witness = b.witness(answer.Witness)
	}
	return r
}
