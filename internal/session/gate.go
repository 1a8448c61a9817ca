package session

import (
	"slices"
	"sync"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/gate/baseline"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A gate gives findings their fingerprints, and lets through those that a
// waiver or a baseline accepts. It is safe for concurrent use.
type gate struct {
	opts  *Options
	books []*book
	now   time.Time
	// root is the folder that the paths in fingerprints start from.
	root string

	mu sync.Mutex
	// baselines are those read so far, by their real paths.
	baselines map[string]*known
	// decided says for each rule that has been checked on a file whether all its findings were found.
	decided map[checked]bool
	// judged holds the real paths of the files that have been checked.
	judged map[string]bool
}

// A Change says why an entry of the baseline does not accept a finding.
type Change struct {
	Text string
	// Way indexes a way that the entry lacks, or is -1.
	Way int
}

type checked struct{ file, rule string }

func openGate(opts *Options, books []*book, paths []string, report *Report) *gate {
	g := &gate{
		opts: opts, books: books, now: opts.Now, root: discover.Project(paths),
		baselines: map[string]*known{}, decided: map[checked]bool{}, judged: map[string]bool{},
	}
	if g.now.IsZero() {
		g.now = time.Now()
	}
	g.baseline(opts.Baseline)
	for _, b := range books {
		for _, w := range b.Waivers {
			if w.Expired(g.now) {
				report.Warnings = append(report.Warnings, *b.errorf(w.Pos, "expired-waiver",
					"the waiver of %q expired on %s, so its findings count again", w.Rule, w.Expires.Format(time.DateOnly)))
			}
		}
	}
	return g
}

// needsWays reports whether a baseline is going to be held against a subject's findings, or made of them.
func (g *gate) needsWays(s *Subject) bool { return s.Baseline != "" || g.opts.WriteBaseline != "" }

func (g *gate) admit(s *Subject, r *Result) map[*Finding]Change {
	changes := map[*Finding]Change{}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.needsWays(s) {
		g.note(s, r)
	}
	accepted, fromRoot := g.baseline(s.Baseline), from(g.root)
	for _, f := range r.Findings {
		f.Fingerprint = baseline.Fingerprint(fromRoot(f.Within), r.Rule, f.Key, f.Part)
		isKnown := accepted != nil && accepted.accepts(r, f, fromRoot(f.Within), changes)
		f.Suppression = g.waiver(s, r, f)
		if f.Suppression == nil && (isKnown || g.opts.WriteBaseline != "") {
			f.Suppression = &Suppression{Reason: "it is in the baseline"}
		}
	}
	return changes
}

// note remembers that a rule has been checked on the files of a subject.
func (g *gate) note(s *Subject, r *Result) {
	for _, m := range append([]member{{file: s.File}}, s.members...) {
		file := discover.Real(m.file)
		decided, before := g.decided[checked{file, r.Rule}]
		g.judged[file], g.decided[checked{file, r.Rule}] = true, r.Limit == "" && r.Verdict != Undecided && (decided || !before)
	}
}

func (g *gate) waiver(s *Subject, r *Result, f *Finding) *Suppression {
	for _, b := range g.books {
		for _, w := range b.Waivers {
			if w.Rule != r.Rule || w.Expired(g.now) || !isNamed(f.Activity, w) && !isNamed(request(r, f), w) {
				continue
			}
			if b.governs(f.Within) && (w.File == "" || b.covers(w.File, member{f.Within, s.Model.Info().Name})) {
				return &Suppression{Waiver: true, Reason: w.Reason, Expires: w.Expires.Format(time.DateOnly)}
			}
		}
	}
	return nil
}

// request returns the receive that a missing reply leaves open, and nil for any other finding.
func request(r *Result, f *Finding) *system.Activity {
	if r.Builtin != system.OpenRequests {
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
	spelt := map[string]string{}
	return func(path string) string {
		if spelt[path] == "" {
			spelt[path] = discover.Relative(discover.Real(folder), discover.Real(path))
		}
		return spelt[path]
	}
}
