// Package session schedules a check: it finds the processes, reads them, has
// their rules bound, and runs the searches on as many cores as it may. It knows
// nothing of flags or output formats.
package session

import (
	"runtime"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/checks"
	"github.com/bpelcheck/bpelcheck/internal/gate"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Options say what to check and how. The zero value runs the built-in checks
// and the rules of each [rules.DefaultName] in or above a process's folder.
type Options struct {
	// Rules are the rules files.
	Rules []rules.Source
	// Drafts stand in for the files at their paths, which need not exist.
	Drafts []rules.Source
	// NoDefaultRules takes only exclude and map from the rules files that are found.
	NoDefaultRules bool
	// NoSearch looks for no rules files.
	NoSearch bool
	// Only, unless empty, selects among the user's rules by name.
	Only []string
	// NoBuiltins leaves out the built-in checks.
	NoBuiltins bool
	// AllowUnknownEvents accepts names that match nothing.
	AllowUnknownEvents bool

	// Exclude lists globs for files and folders to leave out.
	Exclude []string
	// Map says in which folder the imports with a prefix lie.
	Map map[string]string
	// Root, unless empty, is a folder outside which no process, import or rules file is read.
	Root string
	// Compose checks the processes as one system.
	Compose bool
	// Shard selects a part of the processes. It does not go with Compose.
	Shard Shard
	// NoPictures says that no process is going to be drawn. The Info of one may
	// then lack its activities, edges and steps.
	NoPictures bool

	// Faults, unless nil, overrides the fault mode of a file, but not of a rule.
	Faults *system.Faults
	// NoData makes every condition a free choice, except in a rule with given:.
	NoData bool
	// Bounds override those of the rules files, field by field.
	Bounds system.Bounds
	// Reference selects the reference engine.
	Reference bool
	// Witness asks for a run that triggers and keeps each rule that holds.
	Witness bool

	// MaxStates and Timeout limit each search. Zero sets no limit; the
	// engine always has one on memory.
	MaxStates int
	Timeout   time.Duration
	// Jobs is how many searches run at once; zero means one per core.
	Jobs int

	// FailOn is the lowest severity that fails the check; zero leaves it to the rules files.
	FailOn result.Severity
	// FailOnVacuous makes a vacuous rule fail the check.
	FailOnVacuous bool
	// Baseline names a file of known findings, in place of those that the rules files name.
	Baseline string
	// WriteBaseline names a file to write the findings to. They then count as known.
	WriteBaseline string
	// Now decides which waivers have expired; zero means the present.
	Now time.Time

	// Progress, unless nil, is told how far the check is, by one goroutine at a time.
	Progress func(Progress)
}

// Progress is a moment in a check.
type Progress struct {
	// Done and Total count files.
	Done, Total int
	// File is the one just finished or, with Rule and States, the one that a
	// long search is working on.
	File   string
	Rule   string
	States int
}

func (o *Options) forRules() rules.Options {
	return rules.Options{
		Named: o.Rules, Drafts: o.Drafts, OnlyPaths: o.NoDefaultRules, NoSearch: o.NoSearch, Only: o.Only,
		AllowUnknownEvents: o.AllowUnknownEvents, Checks: checks.Names(), Map: o.Map, Root: o.Root, Compose: o.Compose,
		Faults: o.Faults, FailOn: o.FailOn, Baseline: o.Baseline,
		Config: engine.Config{
			Reference: o.Reference, Data: !o.NoData, Witness: o.Witness, Bounds: o.Bounds,
			Limits: graph.Limits{MaxStates: o.MaxStates},
		},
	}
}

func (o *Options) forGate() gate.Options {
	return gate.Options{
		Baseline: o.Baseline, WriteBaseline: o.WriteBaseline, Now: o.Now,
		FailOnVacuous: o.FailOnVacuous, Composed: o.Compose, SomeRules: len(o.Only) > 0, LaterShard: o.Shard.Number > 1,
	}
}

func (o *Options) jobs() int {
	if o.Jobs > 0 {
		return o.Jobs
	}
	return runtime.GOMAXPROCS(0)
}
