package gate

import (
	"cmp"

	"github.com/bpelcheck/bpelcheck/internal/gate/baseline"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A Describer words a finding and, if withRun is set and it has one, its run.
type Describer func(f *engine.Finding, withRun bool) (string, *result.Run)

// Record fills in a result from the engine's answer.
func (g *Gate) Record(s *rules.Subject, r *result.Result, answer *engine.Result, describe Describer) {
	r.Verdict, r.Limit, r.Assumes, r.Longest = answer.Verdict, answer.Limit, answer.Assumes, answer.Longest
	r.Vacuous, r.Bounded, r.States = answer.Vacuous, answer.Bounded, answer.States
	var evidence []*engine.Finding
	seen, keys := map[[3]string]bool{}, &baseline.Keys{Info: s.Model.Info()}
	for i := range answer.Findings {
		e := &answer.Findings[i]
		f := newFinding(s, e, r.Severity, keys)
		if id := [3]string{f.Within, f.Key, f.Part}; !seen[id] {
			seen[id] = true
			r.Findings, evidence = append(r.Findings, f), append(evidence, e)
		}
	}
	changes := g.suppress(s, r)
	lead := leading(r.Findings)
	runs, steps := 0, 0
	for i, f := range r.Findings {
		e := evidence[i]
		change, differs := changes[f]
		isNews := differs && f.Suppression == nil
		if isNews && change.Way >= 0 {
			e.Trace = e.Ways[change.Way].Trace
		}
		if e.Trace != nil && f.Suppression == nil {
			runs, steps = runs+1, steps+len(e.Trace.Steps)
		}
		f.Message, f.Counterexample = describe(e, f == lead || f.Suppression == nil && s.HasRoom(runs, steps))
		if isNews {
			f.Message += " " + change.Text
		}
	}
	g.conclude(s, r)
}

// RecordFindings fills in a result from findings that took no search, and have no runs.
func (g *Gate) RecordFindings(s *rules.Subject, r *result.Result, findings []*result.Finding) {
	r.Verdict, r.Findings = result.Holds, findings
	if len(findings) > 0 {
		r.Verdict = result.Violated
	}
	g.suppress(s, r)
	g.conclude(s, r)
}

// RecordCases fills in a result, whose verdict and findings are set, on an event
// log. The ways to a finding are its cases, so that a baseline accepts those and no
// others. describe words the finding with this index, and gets the index of its
// first way that the baseline lacks, or -1.
func (g *Gate) RecordCases(s *rules.Subject, r *result.Result, describe func(finding, newWay int)) {
	changes := g.suppress(s, r)
	for i, f := range r.Findings {
		if change, differs := changes[f]; differs && f.Suppression == nil {
			describe(i, change.Way)
		} else {
			describe(i, -1)
		}
	}
	g.conclude(s, r)
}

// newFinding places and identifies what the engine has found.
func newFinding(s *rules.Subject, e *engine.Finding, severity result.Severity, keys *baseline.Keys) *result.Finding {
	f := &result.Finding{
		Location: s.Locate(e.At), Activity: e.At, Other: e.Other, Severity: severity, MissedBy: e.MissedBy,
		Identity: result.Identity{Within: s.File, Key: keys.Of(e.At), Part: e.Part, Mild: e.Mild},
	}
	if e.At != nil {
		f.Within = s.FileOf(e.At)
	}
	if e.Mild && severity == propols.Error {
		f.Severity = propols.Warning
	}
	if e.Note {
		f.Severity = propols.Note
	}
	for _, w := range e.Ways {
		way := joined(keys.Of(w.At), w.Note)
		if way == "" { // no run could have avoided it
			f.Ways = nil
			break
		}
		if w.At != nil && s.FileOf(w.At) != f.Within {
			way = joined(w.At.Process, way)
		}
		f.Ways = append(f.Ways, way)
	}
	return f
}

// leading returns the finding that speaks for a result: the first of the
// gravest that are not suppressed, or else the first.
func leading(findings []*result.Finding) *result.Finding {
	var lead *result.Finding
	weight := func(f *result.Finding) int {
		if f.Suppression != nil {
			return 0
		}
		return result.Rank(f.Severity)
	}
	for _, f := range findings {
		if lead == nil || weight(f) > weight(lead) {
			lead = f
		}
	}
	return lead
}

// conclude sums up the findings, and says whether the result fails the check.
func (g *Gate) conclude(s *rules.Subject, r *result.Result) {
	r.Locations = []result.Location{s.Locate(nil)}
	threshold := result.Rank(cmp.Or(s.FailOn, propols.Error))
	inDoubt := r.Limit != "" && result.Rank(r.Severity) >= threshold
	switch lead := leading(r.Findings); {
	case lead != nil:
		r.Severity, r.Message, r.Counterexample = lead.Severity, lead.Message, lead.Counterexample
		r.Suppressed, r.Lead = lead.Suppression != nil, lead
		r.Locations = []result.Location{lead.Location}
		for _, f := range r.Findings {
			if f != lead {
				r.Locations = append(r.Locations, f.Location)
			}
		}
		// A known or a mild finding must not hide one that a limit kept out of sight.
		isGrave := !r.Suppressed && result.Rank(r.Severity) >= threshold
		r.Fails, r.InDoubt = isGrave || inDoubt, !isGrave && inDoubt
	case r.Verdict == result.Undecided:
		r.Message, r.Fails = "Not decided, because "+r.Limit+".", result.Rank(r.Severity) >= threshold
		r.InDoubt = r.Fails
	case r.Vacuous:
		r.Message, r.Fails = "It holds only because no run ever puts it to the test.", g.opts.FailOnVacuous
	case r.Bounded:
		r.Message = "It holds of every run within the bounds of the model."
	default:
		r.Message = "It holds."
	}
	if r.Longest != nil {
		r.Message += " The longest time possible is " + system.Spell(*r.Longest) + "."
	}
}
