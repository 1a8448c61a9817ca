// Package document is the JSON report as plain data. Fields may be added to its
// types; none is ever removed or changed. No list is null.
//
// The library has the same types under its own name, so that its documentation
// shows them. After a change of types.go, run "go generate ./check".
package document

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// New returns the report as plain data.
func New(r *result.Report) *Report {
	settings := map[string]any{}
	maps.Copy(settings, r.Settings)
	return &Report{
		Tool: Tool{"bpelcheck", result.Version()}, Inputs: each(r.Inputs, newInput), Settings: settings,
		Version: 1, RulesFiles: each(r.RulesFiles, filepath.ToSlash), Processes: each(r.Processes, newProcess),
		Errors: each(r.Errors, newDiagnostic), Warnings: each(r.Warnings, newDiagnostic),
		Stale: each(r.Stale, func(s result.Stale) Stale { return Stale(s) }), Interrupted: r.Interrupted, ExitStatus: r.ExitStatus(),
	}
}

// each converts a list into one that is not nil.
func each[A, B any](list []A, convert func(A) B) []B {
	converted := make([]B, len(list))
	for i, a := range list {
		converted[i] = convert(a)
	}
	return converted
}

func duration(d *time.Duration) (text string, seconds *float64) {
	switch {
	case d == nil:
		return "", nil
	case *d == system.Forever:
		return "forever", nil
	}
	return system.Spell(*d), new(d.Seconds())
}

func newDiagnostic(d source.Diagnostic) Diagnostic {
	return Diagnostic{filepath.ToSlash(d.File), d.Line, d.Column, d.Message, d.Code}
}

func newInput(in result.Input) Input { return Input{filepath.ToSlash(in.File), in.SHA256} }

func newLocation(l result.Location) Location { return Location{filepath.ToSlash(l.File), l.Line} }

func newProcess(p *result.Process) Process {
	warnings := append([]string{}, p.Warnings...)
	for _, r := range p.Results {
		warnings = append(warnings, r.Warnings...)
	}
	return Process{
		File: filepath.ToSlash(p.File), Name: p.Name, SHA256: p.SHA256,
		Warnings: slices.Compact(warnings), Wiring: p.Info.Wiring, LTSStates: p.LTSStates, Results: each(p.Results, newResult), Log: newLog(p.Log),
	}
}

func newResult(r *result.Result) Result {
	longest, seconds := duration(r.Longest)
	return Result{
		Rule: r.Rule, Description: r.Description, English: r.English, Severity: string(r.Severity), Verdict: string(r.Verdict),
		Message: r.Message, Locations: each(r.Locations, newLocation), Findings: each(r.Findings, newFinding),
		Suppressed: r.Suppressed, Vacuous: r.Vacuous, Bounded: r.Bounded, States: r.States, Faults: r.Faults.String(), Limit: r.Limit,
		Standing: string(r.Standing()), Assumes: append([]string{}, r.Assumes...),
		Counterexample: newRun(r.Counterexample, r.Locations[0]), Witness: newRun(r.Witness, r.Locations[0]),
		Longest: longest, LongestSeconds: seconds, CaseCounts: newCaseCounts(r.Cases),
	}
}

func newFinding(f *result.Finding) Finding {
	at := newLocation(f.Location)
	finding := Finding{File: at.File, Line: at.Line, Location: at, Message: f.Message, Severity: string(f.Severity), Fingerprint: f.Fingerprint, Cases: f.Cases}
	if f.Activity != nil {
		finding.Activity = f.Activity.Title()
	}
	if f.MissedBy != 0 {
		finding.MissedBy, finding.MissedBySeconds = duration(&f.MissedBy)
	}
	if f.Suppression != nil {
		finding.Suppressed, finding.Reason = true, f.Suppression.String()
	}
	return finding
}

// newRun puts a step that has no place of its own, such as the end, where the run was last.
func newRun(r *result.Run, at result.Location) *Run {
	if r == nil {
		return nil
	}
	run := &Run{Case: r.Case, Outcome: r.Ending(), NeedsFault: r.NeedsFault, Assumed: append([]string{}, r.Assumed...), Steps: make([]Step, len(r.Steps))}
	if r.Loop >= 0 {
		run.Loop = &r.Loop
	}
	for i := range r.Steps {
		s := &r.Steps[i]
		if here := s.Location(); here.Line > 0 {
			at = here
		}
		step := Step{Event: s.Event, Activity: s.Actor(), File: filepath.ToSlash(at.File), Line: at.Line, Remark: s.Remark, Decisive: i == r.Decisive}
		if a := s.Activity; a != nil {
			step.Process = a.Process
			if len(a.Aliases) > 0 {
				step.ID = a.Aliases[0]
			}
		}
		step.Clock, step.ClockSeconds = duration(s.Clock)
		if s.Entry != nil {
			step.Time, step.Resource = timeText(s.Entry.Time), s.Entry.Resource
		}
		for _, v := range s.Values {
			step.Values = append(step.Values, Value{v.Name, v.Value, v.Input})
			if v.Input {
				run.Inputs = append(run.Inputs, v.Name+" = "+v.Value)
			}
		}
		run.Steps[i] = step
	}
	return run
}
