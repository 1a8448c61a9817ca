package starter

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/propols"
)

const conventionsHeading = `# The conventions of this repository: rules that most of its processes keep today.
# Keep those that the business depends on, and delete the rest. Exceptions that
# are in the baseline do not fail "bpelcheck check", and new ones do.
`

// trialStates keeps the search for a candidate short.
const trialStates = 200_000

// A Repository is some processes that are to get one rules file.
type Repository struct {
	// Paths and Options are those with which the Subjects were loaded.
	Paths    []string
	Options  session.Options
	Subjects []*rules.Subject
	// Unreadable are the files that could not be loaded.
	Unreadable []string
	// File is where the rules go.
	File string

	settings propols.File
	heading  string
	entries  []entry
}

// Baseline is the file for today's exceptions, beside the rules.
func (r *Repository) Baseline() string {
	return strings.TrimSuffix(r.File, filepath.Ext(r.File)) + "-baseline.json"
}

// Count is how many rules have been found.
func (r *Repository) Count() int { return len(r.entries) }

// FindRules looks for conventions, and returns a sentence about each. Where there
// is none, it takes the most telling orders of single processes.
func (r *Repository) FindRules(ctx context.Context) (headlines []string, err error) {
	r.keepOptions()
	candidates, aliases := newSurvey(r.Subjects).candidates()
	opts, settings := r.Options, r.settings
	opts.NoBuiltins, opts.AllowUnknownEvents, settings.Events = true, true, aliases
	if opts.MaxStates == 0 {
		opts.MaxStates = trialStates
	}
	tried := tallies(r.check(ctx, opts, settings, trials(candidates)), filepath.Dir(r.File))
	r.heading = conventionsHeading
	for _, c := range choose(candidates, tried) {
		headlines, r.entries = append(headlines, c.headline()), append(r.entries, c.entry())
		if len(c.rule.NeverFails) > 0 { // only the rule about reports has that
			r.settings.Events = aliases
		}
	}
	if len(r.entries) > 0 {
		return headlines, ctx.Err()
	}
	processes, err := ProposeAll(ctx, r.Subjects, filepath.Dir(r.File), r.Options.Timeout)
	all := orders(processes)
	r.heading, r.entries = heading, all[:min(len(all), MaxProposals)]
	return nil, err
}

// keepOptions puts those into the file without which a later check would find something else.
func (r *Repository) keepOptions() {
	opts, folder := &r.Options, filepath.Dir(r.File)
	if opts.Faults != nil {
		r.settings.Faults = opts.Faults.String()
	}
	r.settings.Bounds = propols.Bounds{Instances: opts.Bounds.Instances, Compensations: opts.Bounds.Compensations, Buffer: opts.Bounds.Buffer}
	for _, glob := range opts.Exclude {
		r.settings.Exclude = append(r.settings.Exclude, propols.Text{Value: glob})
	}
	for _, prefix := range slices.Sorted(maps.Keys(opts.Map)) {
		r.settings.Map = append(r.settings.Map, propols.Mapping{Prefix: prefix, Folder: propols.Text{Value: discover.Relative(folder, opts.Map[prefix])}})
	}
}

// WriteBaseline records what the rules and the built-in checks find today.
// Unless the report has errors, the baseline then exists and [Repository.Text] names it.
func (r *Repository) WriteBaseline(ctx context.Context) *result.Report {
	opts := r.Options
	opts.WriteBaseline, opts.NoData = r.Baseline(), false
	r.settings.Baseline.Value = filepath.Base(r.Baseline())
	return r.check(ctx, opts, r.settings, r.entries)
}

// Text returns the rules file.
func (r *Repository) Text() []byte { return render(r.heading, r.settings, r.entries) }

// check judges the readable processes as if the file existed, and by no rules but its own.
func (r *Repository) check(ctx context.Context, opts session.Options, settings propols.File, entries []entry) *result.Report {
	folder := filepath.Dir(r.File)
	settings.Exclude = slices.Clone(settings.Exclude)
	for _, file := range r.Unreadable {
		settings.Exclude = append(settings.Exclude, propols.Text{Value: escapeGlob(discover.Relative(folder, file))})
	}
	draft := []rules.Source{{Path: r.File, Text: render("", settings, entries)}}
	opts.NoDefaultRules = false
	for _, e := range entries {
		opts.Only = append(opts.Only, e.Name)
	}
	isFound := filepath.Base(r.File) == rules.DefaultName && (discover.Real(folder) == discover.Real(".") ||
		!slices.ContainsFunc(r.Subjects, func(s *rules.Subject) bool { return !discover.Holds(folder, s.File) }))
	if isFound {
		opts.Drafts = draft
	} else {
		opts.Rules = draft
	}
	paths := slices.DeleteFunc(slices.Clone(r.Paths), func(path string) bool { return slices.Contains(r.Unreadable, path) })
	return session.Check(ctx, paths, opts)
}
