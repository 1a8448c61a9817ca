package session

import (
	"cmp"
	"context"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// builtins gives each check its default severity, and says what it demands.
var builtins = map[system.Aspect]struct {
	severity Severity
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

// severity is that of a built-in check for this subject. The last rules file to set one wins.
func (s *Subject) severity(check system.Aspect) Severity {
	severity := builtins[check].severity
	for _, b := range s.books {
		severity = cmp.Or(b.Builtins[system.CheckNames[check]], severity)
	}
	return severity
}

func (c *session) judgeBuiltins(ctx context.Context, s *Subject) (results []*Result, err error) {
	for _, check := range s.Model.Info().Aspects {
		if c.opts.NoBuiltins || s.severity(check) == propols.Off {
			continue
		}
		result := &Result{Rule: check.String(), Builtin: check, English: builtins[check].demand, Severity: s.severity(check), Faults: s.Config.Faults.OrExpected()}
		if check == system.Occurrence {
			result.Faults = system.AllFaults
		}
		if check == system.Gaps {
			c.recordGaps(s, result)
		} else if err := c.searchBuiltin(ctx, s, result); err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

func (c *session) searchBuiltin(ctx context.Context, s *Subject, result *Result) error {
	ctx, config, cancel := c.limit(ctx, s.Config, s.File, result.Rule)
	defer cancel()
	checks := []system.Aspect{result.Builtin}
	answer, err := promptly(ctx, s.File, func() (*engine.Result, error) {
		answers, err := engine.CheckBuiltins(ctx, s.Model, checks, config)
		if err != nil {
			return nil, err
		}
		return answers[0], nil
	})
	if err == nil {
		c.record(s, result, answer, s.tell)
	}
	return err
}

func (c *session) recordGaps(s *Subject, result *Result) {
	result.Verdict = Holds
	seen := map[system.Gap]bool{}
	for _, gap := range s.Model.Info().Gaps {
		f := &Finding{
			Location: Location{cmp.Or(gap.File, s.File), max(gap.Line, 1)}, Message: sentence(gap.Message),
			Severity: result.Severity, Identity: Identity{Within: s.File, Key: gap.Key},
		}
		if len(s.members) > 1 {
			f.Within = f.Location.File
		}
		if id := (system.Gap{File: f.Within, Key: f.Key}); !seen[id] {
			seen[id] = true
			result.Verdict, result.Findings = Violated, append(result.Findings, f)
		}
	}
	c.gate.admit(s, result)
	c.conclude(s, result)
}

// tell words a finding of a built-in check.
func (s *Subject) tell(f *engine.Finding, withRun bool) (string, *Run) {
	message := sentence(f.Message)
	if !withRun || f.Trace == nil {
		return message, nil
	}
	run := s.Narrate(f.Trace)
	decide(run, message)
	return message, run
}
