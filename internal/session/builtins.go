package session

import (
	"cmp"
	"context"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// builtins gives each check its default severity, and says what it demands.
var builtins = map[system.Aspect]struct {
	severity result.Severity
	demand   string
}{
	system.Waits:             {propols.Error, "No run gets stuck, and no branch or partner waits for ever."},
	system.Ends:              {propols.Warning, "Whatever has happened, the process can still end."},
	system.OpenRequests:      {propols.Error, "Every request that expects a reply gets one."},
	system.UnaskedReplies:    {propols.Error, "Every reply answers a request that is still open."},
	system.CompetingReceives: {propols.Error, "No two activities wait for the same message at once."},
	system.UncaughtFaults:    {propols.Warning, "No fault escapes the process."},
	system.Occurrence:        {propols.Warning, "Every activity occurs in some run."},
	system.UntimedWaits:      {propols.Note, "Every wait for a message has an alarm that can end it."},
	system.Gaps:              {propols.Warning, "All that the process is made of was found and understood."},
	system.Leftovers:         {propols.Error, "No message or token is left when the run ends."},
	system.TokenCounts:       {propols.Warning, "No flow or place ever holds two tokens."},
	system.UnsetReads:        {propols.Warning, "No variable is read before something has written it."},
}

func (c *session) checkBuiltins(ctx context.Context, s *rules.Subject) (results []*result.Result, err error) {
	for _, check := range s.Model.Info().Aspects {
		severity := s.SeverityOf(system.CheckNames[check], builtins[check].severity)
		if c.opts.NoBuiltins || severity == propols.Off {
			continue
		}
		r := &result.Result{
			Rule: check.String(), Builtin: int(check), NamedByOther: check == system.OpenRequests,
			English: builtins[check].demand, Severity: severity, Faults: s.Config.Faults.OrExpected(),
		}
		if check == system.Occurrence {
			r.Faults = system.AllFaults
		}
		if check == system.Gaps {
			c.recordGaps(s, r)
		} else if err := c.searchBuiltin(ctx, s, check, r); err != nil {
			return nil, err
		}
		results = append(results, r)
	}
	return results, nil
}

func (c *session) searchBuiltin(ctx context.Context, s *rules.Subject, check system.Aspect, r *result.Result) error {
	ctx, config, cancel := c.limit(ctx, s.Config, s.File, r.Rule)
	defer cancel()
	checks := []system.Aspect{check}
	answer, err := promptly(ctx, s.File, func() (*engine.Result, error) {
		answers, err := engine.CheckBuiltins(ctx, s.Model, checks, config)
		if err != nil {
			return nil, err
		}
		return answers[0], nil
	})
	if err == nil {
		c.gate.Record(s, r, answer, s.Describe)
	}
	return err
}

func (c *session) recordGaps(s *rules.Subject, r *result.Result) {
	var findings []*result.Finding
	seen := map[system.Gap]bool{}
	for _, gap := range s.Model.Info().Gaps {
		f := &result.Finding{
			Location: result.Location{File: cmp.Or(gap.File, s.File), Line: max(gap.Line, 1)}, Message: rules.AsSentence(gap.Message),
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
