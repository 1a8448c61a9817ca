// Package gate decides which findings count. It gives them fingerprints, holds
// them against waivers and baselines, and says which results fail the check.
package gate

import (
	"slices"
	"sync"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/gate/baseline"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// Options say what a gate accepts.
type Options struct {
	// Baseline is read even if no subject uses it, so that its mistakes are reported.
	Baseline string
	// WriteBaseline names a file to write the findings to. They then count as known.
	WriteBaseline string
	// Now decides which waivers have expired; zero means the present.
	Now time.Time
	// FailOnVacuous makes a vacuous rule fail the check.
	FailOnVacuous bool
	// Composed says that the processes are checked as one system, and SomeRules
	// that not all rules are checked. Both limit which entries can be stale.
	Composed, SomeRules bool
	// LaterShard leaves the entries for files that are gone to the first shard, so that one job reports them.
	LaterShard bool
}

// A Gate gives findings their fingerprints, and lets through those that a
// waiver or a baseline accepts. It is safe for concurrent use.
type Gate struct {
	opts  Options
	files []*rules.File
	now   time.Time

	mu sync.Mutex
	// fromRoot spells the paths in fingerprints.
	fromRoot func(string) string
	// baselines are those read so far, by their real paths.
	baselines map[string]*baselineFile
	// decided says for each rule that has been checked on a file whether all its findings were found.
	decided map[checked]bool
	// visited holds the real paths of the files that have been checked.
	visited map[string]bool
}

// A change says why an entry of the baseline does not accept a finding.
type change struct {
	Text string
	// Way indexes a way that the entry lacks, or is -1.
	Way int
}

type checked struct{ file, rule string }

// Open returns the gate for a check of the paths, and warns of expired waivers.
func Open(opts Options, files []*rules.File, paths []string, report *result.Report) *Gate {
	g := &Gate{
		opts: opts, files: files, now: opts.Now, fromRoot: from(discover.Project(paths)),
		baselines: map[string]*baselineFile{}, decided: map[checked]bool{}, visited: map[string]bool{},
	}
	if g.now.IsZero() {
		g.now = time.Now()
	}
	g.baseline(opts.Baseline)
	for _, file := range files {
		for _, w := range file.Waivers {
			if w.Expired(g.now) {
				report.Warnings = append(report.Warnings, *file.Errorf(w.Pos, "expired-waiver",
					"the waiver of %q expired on %s, so its findings count again", w.Rule, w.Expires.Format(time.DateOnly)))
			}
		}
	}
	return g
}

// NeedsWays reports whether a baseline is going to be held against a subject's findings, or made of them.
func (g *Gate) NeedsWays(s *rules.Subject) bool {
	return s.Baseline != "" || g.opts.WriteBaseline != ""
}

// MayAccept reports whether a baseline or a waiver may accept a finding of a rule,
// so that one finding does not settle what the rule means for the exit status.
func (g *Gate) MayAccept(s *rules.Subject, rule string) bool {
	return g.NeedsWays(s) || slices.ContainsFunc(g.files, func(f *rules.File) bool {
		return slices.ContainsFunc(f.Waivers, func(w propols.Waiver) bool { return w.Rule == rule })
	})
}

// suppress gives each finding its fingerprint, and marks those that are accepted.
func (g *Gate) suppress(s *rules.Subject, r *result.Result) map[*result.Finding]change {
	changes := map[*result.Finding]change{}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.NeedsWays(s) {
		g.note(s, r)
	}
	accepted := g.baseline(s.Baseline)
	for _, f := range r.Findings {
		f.Fingerprint = baseline.Fingerprint(g.fromRoot(f.Within), r.Rule, f.Key, f.Part)
		isKnown := accepted != nil && accepted.accepts(r, f, g.fromRoot(f.Within), changes)
		f.Suppression = g.waiver(s, r, f)
		if f.Suppression == nil && (isKnown || g.opts.WriteBaseline != "") {
			f.Suppression = &result.Suppression{Reason: "it is in the baseline"}
		}
	}
	return changes
}

// note remembers that a rule has been checked on the files of a subject.
func (g *Gate) note(s *rules.Subject, r *result.Result) {
	members := []rules.Member{{File: s.File}}
	if r.Cases == nil { // the audit of a log says nothing of the findings in its model
		members = append(members, s.Members...)
	}
	for _, m := range members {
		file := discover.Real(m.File)
		decided, before := g.decided[checked{file, r.Rule}]
		g.visited[file], g.decided[checked{file, r.Rule}] = true, r.Limit == "" && r.Verdict != result.Undecided && (decided || !before)
	}
}

func (g *Gate) waiver(s *rules.Subject, r *result.Result, f *result.Finding) *result.Suppression {
	members := []rules.Member{{File: f.Within, Name: s.Model.Info().Name}}
	if r.Cases != nil { // what is waived in a model is waived in its log
		members = s.Members
	}
	for _, file := range g.files {
		for _, w := range file.Waivers {
			if w.Rule != r.Rule || w.Expired(g.now) || !isNamed(f.Activity, w) && !isNamed(otherName(r, f), w) {
				continue
			}
			if slices.ContainsFunc(members, func(m rules.Member) bool { return file.Governs(m.File) && (w.File == "" || file.Covers(w.File, m)) }) {
				return &result.Suppression{Waiver: true, Reason: w.Reason, Expires: w.Expires.Format(time.DateOnly)}
			}
		}
	}
	return nil
}

// otherName returns the second activity by which a finding may be named, such as
// the receive that a missing reply leaves open, or nil.
func otherName(r *result.Result, f *result.Finding) *system.Activity {
	if !r.NamedByOther {
		return nil
	}
	return f.Other
}

func isNamed(a *system.Activity, w propols.Waiver) bool {
	if w.Activity == "" || a == nil {
		return w.Activity == ""
	}
	return slices.ContainsFunc(append([]string{a.Title()}, a.Aliases...), func(name string) bool { return names.Glob(w.Activity, name) })
}

// from spells paths as seen from a folder, and remembers them.
func from(folder string) func(string) string {
	folder, spelt := discover.Real(folder), map[string]string{}
	return func(path string) string {
		if spelt[path] == "" {
			spelt[path] = discover.Relative(folder, discover.Real(path))
		}
		return spelt[path]
	}
}
