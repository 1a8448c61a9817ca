// Package check is the front door of bpelcheck as a library: files and rules
// in, verdicts and counterexamples out.
//
// A [Report] has the fields of "bpelcheck check --format json", and encodes to
// the same JSON.
package check

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/result/document"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/system"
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

//go:generate go test -run TestReportHasTheTypesOfTheJSON -update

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
	report, err := publish(r)
	return report, errors.Join(append(errs, err)...)
}

// publish reads the report back from the command's JSON, so the two cannot differ.
func publish(r *result.Report) (*Report, error) {
	text, err := json.Marshal(document.New(r))
	if err != nil {
		return nil, err
	}
	report := new(Report)
	return report, json.Unmarshal(text, report)
}
