// Package check is the front door of bpelcheck as a library: files and rules
// in, verdicts and counterexamples out.
//
// A [Report] has the fields of "bpelcheck check --format json", and encodes to
// the same JSON.
package check

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
)

// Options say what to check. The zero value runs the built-in checks alone.
type Options struct {
	// Rules are the paths of rules files, in YAML or OWL. No others are looked for.
	Rules []string
	// NoBuiltins leaves out the built-in checks.
	NoBuiltins bool
	// Faults is "auto", "none", "expected" or "all". It overrides a rules file, but not a rule.
	Faults string
	// Compose checks the processes as one system.
	Compose bool
	// Exclude lists globs of files and folders to leave out.
	Exclude []string
	// Map says in which folder the imports with a prefix, such as "oramds:", lie.
	Map map[string]string
	// Baseline is the path of a file of findings to accept.
	Baseline string
	// MaxStates and Timeout, unless zero, limit each search.
	MaxStates int
	Timeout   time.Duration
}

type (
	// A Report has Processes with their results, Errors for the inputs that
	// could not be used, and the ExitStatus that the command would have.
	Report = report.Document
	// A Process has a File, a Name and Results.
	Process = report.Process
	// A Result has a Rule, a Verdict ("holds", "violated" or "undecided"), a
	// Message, Findings and perhaps a Counterexample.
	Result = report.Result
	// A Finding is one offending activity, with its place and Fingerprint.
	Finding = report.Finding
	// A Run has Steps and an Outcome.
	Run = report.Run
	// A Step has an Event, an Activity, a File and a Line.
	Step = report.Step
	// A Diagnostic is a mistake in an input, with File, Line and Message.
	Diagnostic = report.Diagnostic
)

// Paths checks files and folders. If some input cannot be used, the error says
// why and the report still has the results of the rest. Once ctx ends, what has
// not been decided is undecided or missing, and the error is that of ctx.
func Paths(ctx context.Context, paths []string, opts Options) (*Report, error) {
	o := session.Options{
		NoSearch: true, NoBuiltins: opts.NoBuiltins, Compose: opts.Compose, Exclude: opts.Exclude,
		Map: opts.Map, Baseline: opts.Baseline, MaxStates: opts.MaxStates, Timeout: opts.Timeout,
	}
	for _, path := range opts.Rules {
		o.Rules = append(o.Rules, rules.Source{Path: path})
	}
	if mode, ok := system.ParseFaults(opts.Faults); ok {
		o.Faults = &mode
	} else if opts.Faults != "" {
		return nil, fmt.Errorf("faults must be auto, none, expected or all, not %q", opts.Faults)
	}
	r := session.Check(ctx, paths, o)
	var errs []error
	for i := range r.Errors {
		errs = append(errs, &r.Errors[i])
	}
	if r.Interrupted {
		errs = append(errs, ctx.Err())
	}
	return report.NewDocument(r), errors.Join(errs...)
}
