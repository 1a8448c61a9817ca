package rules

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules/assume"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A Binding is a rule with its names resolved in one model.
type Binding struct {
	Rule *Rule
	// Pattern is set for a pattern rule, and Query for a CTL rule.
	Pattern *engine.Rule
	Query   *ctl.Query
	Config  engine.Config

	// Model is the subject's, without what never-fails and assume rule out.
	Model system.Model
	// Instance spells the values of the variables, in one of [Binding.Instances].
	Instance string

	info      *system.Info
	instances []*Binding
	// assumes are the sentences for what the rules file takes for granted.
	assumes     []string
	separations map[*propols.Pattern]*separation
}

func (s *Subject) binding(r *Rule, config engine.Config) (*Binding, error) {
	if r.Given.Value != "" && s.Model.Info().Language != system.Log && slices.ContainsFunc(s.Members, Member.lacksData) {
		return nil, r.file.Errorf(r.Given.Pos, "given",
			"in %s: this language has no inputs, so given: cannot be judged; leave the file out with applies-to:", s.File)
	}
	config.Data = config.Data || r.Given.Value != ""
	all, ok := assignments(r.ForEach, s.resolver(r.file).values)
	if !ok {
		return nil, r.file.Errorf(r.Pos, source.CodeLimit, "in %s: for-each has more bindings than the limit of %d", s.File, maxInstances)
	}
	first, err := s.instantiate(r, nil, config)
	if err != nil {
		return nil, err
	}
	b := *first
	b.Rule = r
	if len(r.ForEach) == 0 {
		return &b, nil
	}
	b.instances = nil
	for _, a := range all {
		instance, err := s.instantiate(r, a, config)
		if err != nil {
			return nil, err
		}
		b.instances = append(b.instances, instance)
	}
	return &b, nil
}

// Conditions spells the conditions under which a rule is judged. With others it is another rule.
func (b *Binding) Conditions() (text string) {
	if given := b.Rule.Given.Value; given != "" {
		text += ", given " + strings.Join(strings.Fields(given), " ")
	}
	if unless := b.Rule.settings.Unless; b.Pattern != nil && unless != nil {
		text += ", unless " + unless.String()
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

// Decide runs the search that one instance of a rule needs.
func (b *Binding) Decide(ctx context.Context, config engine.Config) (*engine.Result, error) {
	if b.Query == nil {
		return engine.CheckRule(ctx, b.Model, b.Pattern, config)
	}
	answer, err := ctl.Check(ctx, b.Model, b.Query, config, b.Rule.Given.Value)
	if m, ok := b.Model.(*assume.Model); ok && err == nil && m.Forced() {
		const why = "some runs reach a point from which they have to contradict never-fails or assume, and a formula cannot leave runs out"
		return &engine.Result{Verdict: engine.Undecided, Limit: why, States: answer.States}, nil
	}
	return answer, err
}

// NewResult returns the result of the rule, as yet without verdict and findings.
func (b *Binding) NewResult(answer *engine.Result) *result.Result {
	rule, at := b.Rule, b.Rule.file.placeOf(b.Rule.Pos)
	r := &result.Result{
		Rule: rule.Name, Description: rule.Description, Sentence: rule.Sentence(), English: rule.English(),
		Source: result.Location{File: at.file.Path, Line: at.pos.Line}, Faults: b.Config.Faults, Severity: cmp.Or(rule.Severity, propols.Error),
	}
	if b.Query != nil {
		r.Faults = r.Faults.OrExpected()
	} else if answer.Verdict != result.Undecided || answer.States > 0 {
		r.Faults = answer.Faults
	}
	return r
}

// Show returns the witness of the decision in words, or nil.
func (d *Decision) Show() *result.Run {
	if d.Witness == nil {
		return nil
	}
	return d.shown.witness(d.Witness)
}
