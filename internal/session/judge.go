package session

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/gate/baseline"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A result shows runs for this many findings, and past the first only while
// they stay within so many steps, which keeps a report linear in its input.
const (
	maxRuns     = 10
	maxRunSteps = 5000
)

func (c *session) judgeRule(ctx context.Context, s *Subject, b *Binding) (*Result, error) {
	r := b.Rule
	answer, err := c.ask(ctx, s, b)
	if err == nil && answer.Verdict == Violated && c.gate.needsWays(s) {
		answer, err = c.withWays(ctx, s, b, answer)
	}
	if err != nil {
		return nil, r.blame(s, err)
	}
	result := &Result{
		Rule: r.Name, Description: r.Description, Sentence: r.Sentence(), English: r.English(),
		Source: Location{r.book.Path, r.Pos.Line}, Faults: b.Config.Faults, Severity: cmp.Or(r.Severity, propols.Error),
	}
	if b.Query != nil {
		result.Faults = result.Faults.OrExpected()
	} else if answer.Verdict != Undecided || answer.States > 0 {
		result.Faults = answer.Faults
	}
	for i := range answer.Findings {
		answer.Findings[i].Part += b.proviso()
	}
	c.record(s, result, answer, b.tell)
	if answer.Witness != nil {
		result.Witness = b.witness(answer.Witness)
	}
	return result, nil
}

func (c *session) ask(ctx context.Context, s *Subject, b *Binding) (*engine.Result, error) {
	ctx, config, cancel := c.limit(ctx, b.Config, s.File, b.Rule.Name)
	defer cancel()
	return promptly(ctx, s.File, func() (*engine.Result, error) {
		if b.Query != nil {
			return ctl.Check(ctx, s.Model, b.Query, config, b.Rule.Given.Value)
		}
		return engine.CheckRule(ctx, s.Model, b.Pattern, config)
	})
}

// proviso spells the conditions under which a rule is judged. With others it is another rule.
func (b *Binding) proviso() (text string) {
	if given := b.Rule.Given.Value; given != "" {
		text += ", given " + strings.Join(strings.Fields(given), " ")
	}
	if b.Pattern != nil && b.Pattern.Unless != nil {
		text += ", unless " + b.Pattern.Unless.String()
	}
	return text
}

// blame says where an engine's error comes from.
func (r *Rule) blame(s *Subject, err error) error {
	if _, ok := errors.AsType[*source.Diagnostic](err); ok {
		return err
	}
	if r.Given.Value != "" {
		return r.book.errorf(r.Given.Pos, "given", "in %s: %v", s.File, err)
	}
	return r.book.errorf(r.Pos, "rule", "the rule %q cannot be checked on %s: %v", r.Name, s.File, err)
}

// A teller words a finding and, if withRun is set and it has one, its run.
type teller func(f *engine.Finding, withRun bool) (string, *Run)

// record fills in a result from the engine's answer.
func (c *session) record(s *Subject, result *Result, answer *engine.Result, tell teller) {
	result.Verdict, result.Limit, result.Assumes = answer.Verdict, answer.Limit, answer.Assumes
	result.Vacuous, result.Bounded, result.States = answer.Vacuous, answer.Bounded, answer.States
	var evidence []*engine.Finding
	seen, keys := map[[3]string]bool{}, &baseline.Keys{Info: s.Model.Info()}
	for i := range answer.Findings {
		e := &answer.Findings[i]
		f := s.finding(e, result.Severity, keys)
		if id := [3]string{f.Within, f.Key, f.Part}; !seen[id] {
			seen[id] = true
			result.Findings, evidence = append(result.Findings, f), append(evidence, e)
		}
	}
	changes := c.gate.admit(s, result)
	lead := leading(result.Findings)
	runs, steps := 0, 0
	for i, f := range result.Findings {
		e := evidence[i]
		change, differs := changes[f]
		isNews := differs && f.Suppression == nil
		if isNews && change.Way >= 0 {
			e.Trace = e.Ways[change.Way].Trace
		}
		if e.Trace != nil && f.Suppression == nil {
			runs, steps = runs+1, steps+len(e.Trace.Steps)
		}
		f.Message, f.Counterexample = tell(e, f == lead || f.Suppression == nil && runs <= maxRuns && steps <= maxRunSteps)
		if isNews {
			f.Message += " " + change.Text
		}
	}
	c.conclude(s, result)
}

// finding places and identifies what the engine has found.
func (s *Subject) finding(e *engine.Finding, severity Severity, keys *baseline.Keys) *Finding {
	f := &Finding{
		Location: s.locate(e.At), Activity: e.At, Other: e.Other, Severity: severity,
		Identity: Identity{Within: s.File, Key: keys.Of(e.At), Part: e.Part, Mild: e.Mild},
	}
	if e.At != nil {
		f.Within = s.fileOf(e.At)
	}
	if e.Mild && severity == propols.Error {
		f.Severity = propols.Warning
	}
	for _, w := range e.Ways {
		way := joined(keys.Of(w.At), w.Note)
		if way == "" { // no run could have avoided it
			f.Ways = nil
			break
		}
		if w.At != nil && s.fileOf(w.At) != f.Within {
			way = joined(w.At.Process, way)
		}
		f.Ways = append(f.Ways, way)
	}
	return f
}

// leading returns the finding that speaks for a result: the first of the
// gravest that are not suppressed, or else the first.
func leading(findings []*Finding) *Finding {
	var lead *Finding
	weight := func(f *Finding) int {
		if f.Suppression != nil {
			return 0
		}
		return Rank(f.Severity)
	}
	for _, f := range findings {
		if lead == nil || weight(f) > weight(lead) {
			lead = f
		}
	}
	return lead
}

// conclude sums up the findings, and says whether the result fails the check.
func (c *session) conclude(s *Subject, r *Result) {
	r.Locations = []Location{s.locate(nil)}
	threshold := Rank(cmp.Or(s.FailOn, propols.Error))
	inDoubt := r.Limit != "" && Rank(r.Severity) >= threshold
	switch lead := leading(r.Findings); {
	case lead != nil:
		r.Severity, r.Message, r.Counterexample = lead.Severity, lead.Message, lead.Counterexample
		r.Suppressed, r.Lead = lead.Suppression != nil, lead
		r.Locations = []Location{lead.Location}
		for _, f := range r.Findings {
			if f != lead {
				r.Locations = append(r.Locations, f.Location)
			}
		}
		// A known finding must not hide a new one that a limit kept out of sight.
		r.Fails = !r.Suppressed && Rank(r.Severity) >= threshold || r.Suppressed && inDoubt
	case r.Verdict == Undecided:
		r.Message, r.Fails = "Not decided, because "+r.Limit+".", Rank(r.Severity) >= threshold
	case r.Vacuous:
		r.Message, r.Fails = "It holds only because no run ever puts it to the test.", c.opts.FailOnVacuous
	case r.Bounded:
		r.Message = "It holds of every run within the bounds of the model."
	default:
		r.Message = "It holds."
	}
}

// locate returns the place of an activity, or for nil that of the process.
func (s *Subject) locate(a *system.Activity) Location {
	if all := s.Model.Info().Activities; a == nil && len(all) > 0 {
		a = all[0]
	}
	for a != nil && a.Line == 0 {
		a = a.Parent
	}
	if a == nil {
		return Location{s.File, 1}
	}
	return Location{cmp.Or(a.File, s.File), a.Line}
}

// fileOf returns the file within which an activity's key is unique.
func (s *Subject) fileOf(a *system.Activity) string {
	if len(s.members) == 1 {
		return s.File
	}
	for a.Parent != nil && a.Parent.Parent != nil {
		a = a.Parent
	}
	return cmp.Or(a.File, s.File)
}
