// Package rules takes rules from their files to a model: it finds the files that
// govern a process, resolves the names in them, reports those that match
// nothing, and puts runs into words.
package rules

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// DefaultName is the usual name of the rules files that are found when none is named.
const DefaultName = "bpelcheck.yaml"

// A Source is a file of rules in YAML or OWL.
type Source struct {
	Path string
	// Text, unless nil, is used in place of what is on disk.
	Text []byte
}

// Options say which rules count, and what overrides their files.
type Options struct {
	// Named are the rules files. If there are any, no others are looked for.
	Named []Source
	// Drafts stand in for the files at their paths, which need not exist.
	Drafts []Source
	// OnlyPaths takes only exclude and map from the files that are found.
	OnlyPaths bool
	// NoSearch looks for no files.
	NoSearch bool
	// Only, unless empty, selects among the rules by name.
	Only []string
	// AllowUnknownEvents accepts names that match nothing.
	AllowUnknownEvents bool
	// Checks names the built-in checks, which a file may waive or give a severity.
	Checks []string
	// Root, unless empty, is a folder outside which nothing is read.
	Root string
	// Compose says that the processes are checked as one system.
	Compose bool

	// Config is for every search. Its bounds override those of the files, field by field.
	Config engine.Config
	// Faults, unless nil, overrides the fault mode of a file, but not of a rule.
	Faults *system.Faults
	// Map, FailOn and Baseline override the keys of those names.
	Map      map[string]string
	FailOn   result.Severity
	Baseline string
}

// config settles the fault mode: the rule wins, then the flag, then the file.
func (o *Options) config(ruleFaults, fileFaults string, fileBounds propols.Bounds) engine.Config {
	config := o.Config
	config.Faults, _ = system.ParseFaults(cmp.Or(ruleFaults, fileFaults, "auto"))
	if ruleFaults == "" && o.Faults != nil {
		config.Faults = *o.Faults
	}
	config.Bounds = system.Bounds(firstBounds(propols.Bounds(config.Bounds), fileBounds))
	return config
}

// A Set is the rules files of one check. They are added, then prepared, and
// then bound to any number of subjects at once.
type Set struct {
	// Files are those that can be used, once the set is prepared.
	Files []*File

	opts   Options
	finder *finder
	added  []*File
	usage  usage
}

// NewSet returns a set with the files that the options name, for a check of the paths.
func NewSet(opts Options, paths []string) *Set {
	set := &Set{opts: opts}
	set.finder = newFinder(&set.opts, paths)
	set.added = slices.Clone(set.finder.named)
	return set
}

// Searches reports whether files are looked for beside the processes.
func (set *Set) Searches() bool { return set.finder.searches() }

// AddFolder adds the files that govern the processes in a folder.
func (set *Set) AddFolder(folder string) { set.added = append(set.added, set.finder.in(folder)...) }

// Excludes reports whether a rules file leaves out a process.
func (set *Set) Excludes(process string) bool { return set.finder.excluder(process) != nil }

// AddExcluder adds the file that leaves out a process, and reports whether there is one.
func (set *Set) AddExcluder(process string) bool {
	f := set.finder.excluder(process)
	if f != nil {
		set.added = append(set.added, cmp.Or(f.host, f).family()...)
	}
	return f != nil
}

// Imports says in which folders the imports of a process lie, by prefix.
func (set *Set) Imports(process string) map[string]string { return set.finder.imports(process) }

// Platform says whose semantics of BPMN the rules files give a process, or is empty.
func (set *Set) Platform(process string) string { return set.finder.platform(process) }

// Rules lists those that are selected and usable.
func (set *Set) Rules() (all []*Rule) {
	for _, f := range set.Files {
		all = append(all, f.rules...)
	}
	return all
}

// IsSound reports whether nothing is known, so far, to be wrong with a rule.
func (set *Set) IsSound(r *Rule) bool { return !r.Disputed && len(set.unknown(r, required)) == 0 }

// Prepare reports the mistakes of the rules files that were found, and prepares the rest.
func (set *Set) Prepare(report *result.Report) {
	onlyPaths := set.opts.OnlyPaths && set.finder.searches()
	sound := true
	for _, f := range distinct(set.added) {
		if onlyPaths {
			if f.err != nil {
				report.Warnings = append(report.Warnings, *source.Errorf(f.Path, 0, "rules-file",
					`this file has mistakes, so its exclude and map may be left out; "bpelcheck explain" lists them`))
			}
			continue
		}
		if f.builtIn == nil && !slices.Contains(report.RulesFiles, f.Path) {
			report.RulesFiles = append(report.RulesFiles, f.Path)
		}
		sound = sound && f.err == nil
		report.AddError(f.Path, f.err)
		if f.err == nil {
			set.Files = append(set.Files, f)
		}
	}
	if sound {
		checkSelection(set.Files, set.opts.Only, report)
	}
	for _, f := range set.Files {
		f.granted = f.grantedBy(f.Settings, nil)
	}
	for _, f := range set.Files {
		f.prepare(set.opts.Only, report)
		f.relateConcepts()
	}
}

// filesOf lists the usable rules files of the members, the nearest last.
func (set *Set) filesOf(members []Member) []*File {
	var files []*File
	for _, m := range members {
		files = append(files, set.finder.of(m.File)...)
	}
	files = slices.DeleteFunc(distinct(files), func(f *File) bool { return !slices.Contains(set.Files, f) })
	if len(members) > 1 && set.finder.searches() {
		slices.SortStableFunc(files, func(a, b *File) int { return cmp.Compare(len(discover.Real(a.home())), len(discover.Real(b.home()))) })
	}
	return files
}

// Bind gives a subject the settings and the rules that apply. The nearest file wins.
// It returns why some rules cannot be judged.
func (set *Set) Bind(s *Subject) (refusals []error) {
	files, opts := set.filesOf(s.Members), &set.opts
	var nearest propols.File
	for _, f := range files {
		if set.usage.applies(f, f.AppliesTo, s.Members) {
			s.files = append(s.files, f)
			nearest.Faults, nearest.Bounds = cmp.Or(f.Faults, nearest.Faults), firstBounds(f.Bounds, nearest.Bounds)
			s.Baseline, s.FailOn = cmp.Or(f.baseline(), s.Baseline), cmp.Or(f.FailOn, s.FailOn)
		}
	}
	s.Baseline, s.FailOn = cmp.Or(opts.Baseline, s.Baseline), cmp.Or(opts.FailOn, s.FailOn)
	s.Config = opts.config("", nearest.Faults, nearest.Bounds)
	for i, f := range files {
		host := cmp.Or(f.host, f)
		faults, bounds := cmp.Or(f.Faults, host.Faults), firstBounds(f.Bounds, host.Bounds)
		if f.finder.searches() {
			faults, bounds = cmp.Or(nearest.Faults, faults), firstBounds(nearest.Bounds, bounds)
		}
		for _, r := range f.rules {
			// Of the files that extend one pack, the nearest says what becomes of its rules.
			repeated := f.host != nil && slices.ContainsFunc(files[i+1:], func(other *File) bool {
				_, scope := other.inherited()
				return other.identity() == f.identity() && slices.Contains(s.files, scope)
			})
			if !set.usage.observe(r, s) || repeated {
				continue
			}
			if binding, err := s.binding(r, opts.config(r.Faults, faults, bounds)); err != nil {
				refusals = append(refusals, err)
			} else {
				s.Rules = append(s.Rules, binding)
			}
		}
	}
	return refusals
}
