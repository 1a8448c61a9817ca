package report

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// The types of this file are the JSON report. Fields may be added to them; none
// is ever removed or changed. No list is null.

// A Document is a whole report.
type Document struct {
	Version     int          `json:"version"`
	RulesFiles  []string     `json:"rules_files"`
	Processes   []Process    `json:"processes"`
	Errors      []Diagnostic `json:"errors"`
	Warnings    []Diagnostic `json:"warnings"`
	Stale       []Stale      `json:"stale"`
	Interrupted bool         `json:"interrupted"`
	// ExitStatus is that of the command.
	ExitStatus int `json:"exit_status"`
}

// A Process is a process, diagram, net or composition with its results.
type Process struct {
	File     string   `json:"file"`
	Name     string   `json:"name"`
	Warnings []string `json:"warnings"`
	// Wiring describes the wires of a composition.
	Wiring    []string `json:"wiring,omitempty"`
	LTSStates int      `json:"lts_states,omitempty"`
	Results   []Result `json:"results"`
}

// A Result is the verdict of one rule or built-in check on one process.
type Result struct {
	Rule        string `json:"rule"`
	Description string `json:"description,omitempty"`
	English     string `json:"english"`
	// Severity is "error", "warning" or "note".
	Severity string `json:"severity"`
	// Verdict is "holds", "violated" or "undecided".
	Verdict    string     `json:"verdict"`
	Message    string     `json:"message"`
	Locations  []Location `json:"locations"`
	Findings   []Finding  `json:"findings"`
	Suppressed bool       `json:"suppressed"`
	Vacuous    bool       `json:"vacuous"`
	Bounded    bool       `json:"bounded"`
	States     int        `json:"states"`
	Faults     string     `json:"faults"`
	// Assumes says in sentences what a result that holds rests on.
	Assumes []string `json:"assumes"`
	// Limit says which limit stopped the search, if one did.
	Limit          string `json:"limit,omitempty"`
	Counterexample *Run   `json:"counterexample,omitempty"`
	Witness        *Run   `json:"witness,omitempty"`
}

// A Location is a line of a file.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// A Finding is one offending activity. File and Line repeat its Location.
type Finding struct {
	File        string   `json:"file"`
	Line        int      `json:"line"`
	Location    Location `json:"location"`
	Activity    string   `json:"activity,omitempty"`
	Message     string   `json:"message"`
	Severity    string   `json:"severity"`
	Fingerprint string   `json:"fingerprint"`
	Suppressed  bool     `json:"suppressed"`
	// Reason says why it is suppressed.
	Reason string `json:"reason,omitempty"`
}

// A Run is a run of the unreduced process.
type Run struct {
	// Outcome is "partial" for a path that stops where its point is made.
	Outcome    string   `json:"outcome"`
	NeedsFault bool     `json:"needs_fault"`
	Assumed    []string `json:"assumed"`
	// Inputs are values from outside that lead to the run, such as "$order.amount = 12000".
	Inputs []string `json:"inputs,omitempty"`
	// Loop is the index of the step from which the run repeats for ever.
	Loop  *int   `json:"loop,omitempty"`
	Steps []Step `json:"steps"`
}

// A Step is one step of a Run.
type Step struct {
	Event    string `json:"event"`
	Activity string `json:"activity"`
	// ID is the activity's other name, such as the id of a BPMN element.
	ID       string  `json:"id,omitempty"`
	Process  string  `json:"process,omitempty"`
	File     string  `json:"file"`
	Line     int     `json:"line"`
	Remark   string  `json:"remark,omitempty"`
	Decisive bool    `json:"decisive,omitempty"`
	Values   []Value `json:"values,omitempty"`
}

// A Value is what a variable or path holds from a step on.
type Value struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	Input bool   `json:"input"`
}

// A Diagnostic is a mistake in an input, or a warning about it.
type Diagnostic struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
	Code    string `json:"code,omitempty"`
}

// A Stale is an entry of the baseline that no longer occurs.
type Stale struct {
	File        string `json:"file"`
	Rule        string `json:"rule"`
	Activity    string `json:"activity,omitempty"`
	Fingerprint string `json:"fingerprint"`
}

// JSON writes the report for programs.
func JSON(w io.Writer, r *result.Report, _ Options) error { return writeJSON(w, NewDocument(r)) }

func writeJSON(w io.Writer, value any) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(value)
}

// NewDocument returns the report as plain data.
func NewDocument(r *result.Report) *Document {
	return &Document{
		Version: 1, RulesFiles: each(r.RulesFiles, slashed), Processes: each(r.Processes, newProcess),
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

func newDiagnostic(d source.Diagnostic) Diagnostic {
	return Diagnostic{slashed(d.File), d.Line, d.Column, d.Message, d.Code}
}

func newLocation(l result.Location) Location { return Location{slashed(l.File), l.Line} }

func newProcess(p *result.Process) Process {
	warnings := append([]string{}, p.Warnings...)
	for _, r := range p.Results {
		warnings = append(warnings, r.Warnings...)
	}
	return Process{slashed(p.File), p.Name, slices.Compact(warnings), p.Info.Wiring, p.LTSStates, each(p.Results, newResult)}
}

func newResult(r *result.Result) Result {
	return Result{
		Rule: r.Rule, Description: r.Description, English: r.English, Severity: string(r.Severity), Verdict: string(r.Verdict),
		Message: r.Message, Locations: each(r.Locations, newLocation), Findings: each(r.Findings, newFinding),
		Suppressed: r.Suppressed, Vacuous: r.Vacuous, Bounded: r.Bounded, States: r.States, Faults: r.Faults.String(), Limit: r.Limit,
		Assumes:        append([]string{}, r.Assumes...),
		Counterexample: newRun(r.Counterexample, r.Locations[0]), Witness: newRun(r.Witness, r.Locations[0]),
	}
}

func newFinding(f *result.Finding) Finding {
	at := newLocation(f.Location)
	finding := Finding{File: at.File, Line: at.Line, Location: at, Message: f.Message, Severity: string(f.Severity), Fingerprint: f.Fingerprint}
	if f.Activity != nil {
		finding.Activity = f.Activity.Title()
	}
	if f.Suppression != nil {
		finding.Suppressed, finding.Reason = true, suppression(f.Suppression)
	}
	return finding
}

// newRun puts a step that has no place of its own, such as the end, where the run was last.
func newRun(r *result.Run, at result.Location) *Run {
	if r == nil {
		return nil
	}
	run := &Run{Outcome: Outcome(r), NeedsFault: r.NeedsFault, Assumed: append([]string{}, r.Assumed...), Steps: make([]Step, len(r.Steps))}
	if r.Loop >= 0 {
		run.Loop = &r.Loop
	}
	for i := range r.Steps {
		s := &r.Steps[i]
		if here := stepLocation(s); here.Line > 0 {
			at = here
		}
		step := Step{Event: s.Event, Activity: Actor(s), File: slashed(at.File), Line: at.Line, Remark: s.Remark, Decisive: i == r.Decisive}
		if a := s.Activity; a != nil {
			step.Process = a.Process
			if len(a.Aliases) > 0 {
				step.ID = a.Aliases[0]
			}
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

// Outcome says in a word how a run ends.
func Outcome(r *result.Run) string {
	if r.Partial {
		return "partial"
	}
	return r.Outcome.String()
}
