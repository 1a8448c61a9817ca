// Package result holds what a check found out, as data: the verdicts, the
// findings and the runs that are shown. Every report is a view of it.
package result

import (
	"time"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Report is everything that one check of some files found out.
type Report struct {
	// Processes are in the order of their files.
	Processes []*Process
	// Errors are inputs that could not be used. Any of them makes the exit status 2.
	Errors []source.Diagnostic
	// Warnings change no verdict and belong to no single process.
	Warnings []source.Diagnostic
	// Stale lists the entries of the baseline that no longer occur.
	Stale []Stale
	// RulesFiles are the rules files that were used.
	RulesFiles []string
	// Inputs are those files, the baselines, and the other files in which steps of the processes are written.
	Inputs []Input
	// Settings are the options that can change a result, by the names of their flags with "_" for "-".
	Settings map[string]any
	// Interrupted is set if the check was cancelled. Files that it had not
	// reached are missing, and searches that it stopped are undecided.
	Interrupted bool
	// OfLogs says that the processes are event logs.
	OfLogs bool
}

// A Process is a model with its results.
type Process struct {
	File string
	Name string
	// SHA256 is that of File, as in an [Input].
	SHA256 string
	// Info is what is written in the model: its activities, edges and steps.
	Info     *system.Info
	Warnings []string
	// Results has the user's rules in the order written, then the built-in checks.
	Results []*Result
	// LTSStates is the unreduced number of states. Only the reference engine
	// counts them; it is 0 otherwise, and if a limit stopped the count.
	LTSStates int
	// Log is set for an event log. Info is then that of its model, if it has one.
	Log *Log
}

// A Result is the verdict of one rule or built-in check on one process.
type Result struct {
	// Rule is the name of the rule, or builtin/NAME.
	Rule string
	// Builtin is the place of a built-in check in their order, and 0 for a user's rule.
	Builtin int
	// NamedByOther is set if waivers and old baselines may name a finding by its Other.
	NamedByOther bool
	// Description is the author's, and may be empty.
	Description string
	// Sentence is the rule as written, and empty for a built-in check.
	Sentence string
	// English says what the rule or check demands.
	English string
	// Source is where a user's rule is written.
	Source Location
	// Faults is the fault mode under which the runs were judged.
	Faults system.Faults

	Severity Severity
	Verdict  Verdict
	// Message says what went wrong, why the result is vacuous or undecided, or
	// that it holds.
	Message string
	// Locations are those of the findings or, without any, that of the process.
	Locations []Location
	// Findings is never empty if the verdict is Violated.
	Findings []*Finding
	// Lead is the finding that gives the result its severity, message and
	// counterexample: the first of the gravest that are not suppressed.
	Lead *Finding
	// Counterexample is nil where no run shows the violation.
	Counterexample *Run
	// Witness is a run that keeps the rule, if one was asked for and exists.
	Witness *Run
	// Longest is set if a deadline is kept on a model. It is the longest that an answer can take.
	Longest *time.Duration
	// Cases is set on an event log.
	Cases *Cases

	// Suppressed is set when all findings are.
	Suppressed bool
	Vacuous    bool
	Bounded    bool
	States     int
	// Limit says which limit stopped the search, if one did. A violated result
	// may then have more findings than it lists.
	Limit string
	// Assumes says in sentences what a result that holds rests on.
	Assumes []string
	// Warnings are about names in the rule that match nothing.
	Warnings []string
	// Fails is set if the result makes the exit status 1 or, with InDoubt, 3.
	// InDoubt says that it fails only for what a limit may have hidden.
	Fails, InDoubt bool
}

// IsBuiltin reports whether the result is that of a built-in check.
func (r *Result) IsBuiltin() bool { return r.Builtin != 0 }

// CheckOrder sorts the built-in checks. It is 0 for a user's rule.
func (r *Result) CheckOrder() int { return r.Builtin }

// A Finding is one part of a rule that one activity breaks.
type Finding struct {
	Location Location
	// Activity is nil if no single activity is to blame.
	Activity *system.Activity
	// Other is a second activity involved, or nil. For a missing reply it is the request.
	Other    *system.Activity
	Message  string
	Severity Severity
	// Fingerprint stays the same when lines move.
	Fingerprint string
	// Counterexample may be nil. Of many findings only the first few have one.
	Counterexample *Run
	// Suppression is nil unless a baseline or a waiver accepts the finding.
	Suppression *Suppression
	// MissedBy is how late the answer comes in the run of a missed deadline, or [system.Forever].
	MissedBy time.Duration
	// Cases counts those of a log that have the finding.
	Cases int

	Identity
}

// An Identity is what a baseline knows a finding by.
type Identity struct {
	// Within is the file in which Key is unique, and Key names the offender.
	Within, Key string
	// Part is the part of the rule that fails.
	Part string
	// Ways, unless nil, name the choices that lead to the finding.
	Ways []string
	// Mild is set if the finding is at most a warning.
	Mild bool
}

// A Suppression says why a finding does not count.
type Suppression struct {
	// Waiver is false for a finding that is in the baseline.
	Waiver bool
	Reason string
	// Expires is the last day of a waiver, as 2006-01-02, or empty.
	Expires string
}

// A Stale is an entry of the baseline that matches no finding any more.
type Stale struct {
	File, Rule, Activity, Fingerprint string
}

// A Location is a place in a file. Line is 0 if it is not known.
type Location struct {
	File string
	Line int
}

// A Run is a whole run of the unreduced process, without its silent steps.
type Run struct {
	// Steps ends with an end: step unless the outcome is Endless or Partial is set.
	Steps   []Step
	Outcome system.Outcome
	// Partial marks a path that stops where its point is made. Outcome then means nothing.
	Partial bool
	// Decisive is the index of the step that settles the verdict, or -1.
	Decisive int
	// Loop is the index at which the repeated part starts, or -1.
	Loop int
	// NeedsFault is set if the run has a fault that cannot happen under faults: none.
	NeedsFault bool
	// Assumed lists what the model left open and this run decided.
	Assumed []string
	// Tokens are those before the first step. They are nil unless the run is one of a token game.
	Tokens []system.Tokens
	// Waits says who is blocked for ever where the run ends, or in the loop that it cannot leave.
	Waits []system.Wait
	// Case names the case of a log that the run is, and Open says that it has not ended. Partial is then set.
	Case string
	Open bool
}

// A Step is one step of a Run.
type Step struct {
	// Event is the selector that describes the step best.
	Event string
	// Activity is where it happens, with name, process, file and line. It is
	// nil for the end: step.
	Activity *system.Activity
	// Step is nil for the end: step.
	Step *system.Step
	// Text says what happens in a few plain words, such as "calls bank.deposit".
	Text string
	// Matches lists the names in the rule that match this step, as written.
	Matches []string
	// Remark says what the step means for the rule, if anything. The decisive
	// step always has one.
	Remark string
	// Waiting says what the rule still waits for after this step or, for CTL, which of its parts are true.
	Waiting []string
	// Values are the data values that are known from this step on.
	Values []system.Value
	// Tokens are the changes that this step and the silent ones after it make to the marking, in order.
	Tokens []system.Tokens
	// Clock is the time since the run began, if the rule has a deadline.
	Clock *time.Duration
	// Entry is set in a case of a log. Step is nil there if the log's model lacks the activity.
	Entry *Entry
}

// Exit statuses.
const (
	ExitClean     = 0
	ExitViolated  = 1
	ExitUnusable  = 2
	ExitUndecided = 3
)

// ExitStatus is what the command exits with.
func (r *Report) ExitStatus() int {
	if len(r.Errors) > 0 {
		return ExitUnusable
	}
	status := ExitClean
	if r.Interrupted {
		status = ExitUndecided
	}
	for _, p := range r.Processes {
		for _, res := range p.Results {
			switch {
			case !res.Fails:
			case res.InDoubt:
				status = ExitUndecided
			default:
				return ExitViolated
			}
		}
	}
	return status
}

// AddError records the mistakes that err holds. Those without a position are put down to file.
func (r *Report) AddError(file string, err error) {
	for _, d := range source.Diagnostics(file, err) {
		r.Errors = append(r.Errors, *d)
	}
}
