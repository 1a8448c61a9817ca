package session

import (
	"cmp"
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/checks"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

func (c *session) checkBuiltins(ctx context.Context, s *rules.Subject) (results []*result.Result, err error) {
	forErrors, forWarnings := pool(errorPool), pool(warningPool)
	for _, check := range checks.Of(s.Model) {
		severity := s.SeverityOf(check.Name, check.Severity)
		if c.opts.NoBuiltins || severity == propols.Off {
			continue
		}
		r := &result.Result{
			Rule: check.Rule(), Builtin: check.Order(), NamedByOther: check.NamedByOther,
			English: check.Doc, Severity: severity, Faults: check.Mode(s.Config.Faults),
		}
		from := &forWarnings
		if canFail(s, severity) {
			from = &forErrors
		}
		if err := c.draw(s, from, func(work *graph.Account) error { return c.searchBuiltin(ctx, s, check, r, work) }); err != nil {
			return nil, err
		}
		results = append(results, r)
	}
	return results, nil
}

func (c *session) searchBuiltin(ctx context.Context, s *rules.Subject, check *checks.Check, r *result.Result, work *graph.Account) error {
	ctx, config, cancel := c.limit(ctx, s.Config, s.File, r.Rule)
	defer cancel()
	config.Limits.Work = work
	if !c.gate.MayAccept(s, r.Rule) {
		config.Encore = encoreShare + sizeShare(s)
	}
	answer, err := check.Decide(ctx, s.Model, config)
	switch {
	case err != nil:
	case len(answer.Findings) > 0 && answer.Findings[0].Gap != nil:
		c.recordGaps(s, r, answer.Findings)
	default:
		if result.Rank(r.Severity) > result.Rank(check.Severity) { // whoever raises a check means all of it
			for i := range answer.Findings {
				answer.Findings[i].Note = false
			}
		}
		c.gate.Record(s, r, answer, s.Describe)
		placeAtCulprits(s, r)
	}
	return err
}

// placeAtCulprits shows a finding about the whole process at the activity that its run
// happens to fail at. Baselines know it by the process, so that any such run will do.
func placeAtCulprits(s *rules.Subject, r *result.Result) {
	for _, f := range r.Findings {
		if f.Activity != nil || f.Other == nil {
			continue
		}
		if i := slices.Index(r.Locations, f.Location); i >= 0 {
			r.Locations[i] = s.Locate(f.Other)
		}
		f.Activity, f.Other, f.Location = f.Other, nil, s.Locate(f.Other)
	}
}

// recordGaps records findings that are placed by a gap of the model, and not by an activity.
func (c *session) recordGaps(s *rules.Subject, r *result.Result, found []engine.Finding) {
	var findings []*result.Finding
	seen := map[system.Gap]bool{}
	for _, e := range found {
		gap := e.Gap
		f := &result.Finding{
			Location: result.Location{File: cmp.Or(gap.File, s.File), Line: max(gap.Line, 1)}, Message: rules.AsSentence(e.Message),
			Severity: r.Severity, Identity: result.Identity{Within: s.File, Key: gap.Key},
		}
		if len(s.Members) > 1 {
			f.Within = f.Location.File
		}
		if id := (system.Gap{File: f.Within, Key: f.Key}); !seen[id] {
			seen[id] = true
			findings = append(findings, f)
		}
	}
	c.gate.RecordFindings(s, r, findings)
}
