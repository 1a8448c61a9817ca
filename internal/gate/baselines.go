package gate

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/gate/baseline"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
)

// A baselineFile is a baseline that has been read.
type baselineFile struct {
	path    string
	err     error
	entries []baseline.Entry
	// index finds entries by fingerprint, and by the one that they would have if
	// paths started from the baseline's folder. So a baseline works wherever the
	// check is started.
	index map[fingerprint][]int
	spell func(string) string
	// met has, for each entry that a finding matches, the ways that no longer occur.
	met map[int][]string
}

type fingerprint struct {
	text           string
	format1, local bool
}

// baseline reads a file once. It returns nil for no path.
func (g *Gate) baseline(path string) *baselineFile {
	if path == "" {
		return nil
	}
	if k := g.baselines[discover.Real(path)]; k != nil {
		return k
	}
	k := openBaseline(path)
	if g.opts.WriteBaseline != "" && source.SameFile(path, g.opts.WriteBaseline) && source.IsBlank(path) {
		k.err = nil // this check makes it
	}
	g.baselines[discover.Real(path)] = k
	return k
}

func openBaseline(path string) *baselineFile {
	k := &baselineFile{path: path, index: map[fingerprint][]int{}, spell: from(filepath.Dir(path)), met: map[int][]string{}}
	k.entries, k.err = readBaseline(path)
	for i, e := range k.entries {
		old := e.Format == 1
		for _, key := range []fingerprint{{e.Fingerprint, old, false}, {baseline.Fingerprint(e.File, e.Rule, e.Activity, e.Part), old, true}} {
			k.index[key] = append(k.index[key], i)
		}
	}
	return k
}

func readBaseline(path string) ([]baseline.Entry, error) {
	data, err := source.ReadFile(path, source.MaxSize)
	if err != nil {
		return nil, err
	}
	text, err := source.Decode(path, data)
	if err != nil {
		return nil, err
	}
	entries, err := baseline.Decode([]byte(text.Text))
	if bad, ok := errors.AsType[*baseline.Error](err); ok {
		return nil, source.Errorf(path, bad.Line, "baseline", "%s", bad.Message)
	}
	return entries, err
}

// accepts reports whether an entry covers a finding, whose file is spelt from
// the root. If one does but for a new way, it notes that among the changes.
func (k *baselineFile) accepts(r *result.Result, f *result.Finding, file string, changes map[*result.Finding]change) (accepted bool) {
	// Format 1 knows no parts, numbers what has no name, and blames the request for a missing reply.
	oldKey, newWay := f.Key, -1
	if at := cmp.Or(otherName(r, f), f.Activity); at != nil {
		oldKey = at.Key
	}
	for _, i := range slices.Concat(
		k.index[fingerprint{f.Fingerprint, false, false}],
		k.index[fingerprint{baseline.Fingerprint(k.spell(f.Within), r.Rule, f.Key, f.Part), false, true}],
		k.index[fingerprint{baseline.Fingerprint(file, r.Rule, oldKey, ""), true, false}],
		k.index[fingerprint{baseline.Fingerprint(k.spell(f.Within), r.Rule, oldKey, ""), true, true}],
	) {
		e := &k.entries[i]
		found, known := setOf(f.Ways), setOf(e.Ways)
		k.met[i] = slices.DeleteFunc(slices.Clone(e.Ways), func(way string) bool { return f.Ways == nil || found[way] })
		fresh := slices.IndexFunc(f.Ways, func(way string) bool { return !known[way] })
		switch {
		case e.Mild && !f.Mild:
			changes[f] = change{"The baseline accepts this only as a warning.", newWay}
		case len(e.Ways) == 0:
			accepted = true
		case f.Ways == nil:
			changes[f] = change{"The baseline accepts only some ways to this, and either every way leads to it or there are too many states to tell.", newWay}
		case fresh >= 0:
			newWay = fresh
			changes[f] = change{"The baseline accepts other ways to this, but not “" + f.Ways[fresh] + "”.", newWay}
		default:
			accepted = true
		}
	}
	return accepted
}

func setOf(ways []string) map[string]bool {
	set := make(map[string]bool, len(ways))
	for _, way := range ways {
		set[way] = true
	}
	return set
}

func (k *baselineFile) resolve(path string) string {
	return discover.Real(filepath.Join(filepath.Dir(k.path), filepath.FromSlash(path)))
}

// Close reports the baselines' errors and stale entries, and writes the new one.
func (g *Gate) Close(report *result.Report) {
	paths := slices.Sorted(maps.Keys(g.baselines))
	for _, path := range paths {
		report.AddError(g.baselines[path].path, g.baselines[path].err)
	}
	complete := !report.Interrupted && len(report.Processes) > 0
	if complete {
		for _, path := range paths {
			g.findStale(g.baselines[path], report)
		}
	}
	switch path := g.opts.WriteBaseline; {
	case path == "":
	case complete && len(report.Errors) == 0:
		report.AddError(path, g.write(path, report))
	default:
		report.Warnings = append(report.Warnings, *source.Errorf(path, 0, "baseline", "the baseline was not written, because the check is incomplete"))
	}
}

// wasSought reports whether this check would have found an entry's finding, or
// its file or rule is gone. Any other entry is neither stale nor dropped.
func (g *Gate) wasSought(k *baselineFile, e *baseline.Entry, report *result.Report) bool {
	file := k.resolve(e.File)
	decided, ran := g.decided[checked{file, e.Rule}]
	switch {
	case !g.visited[file]:
		return !g.opts.LaterShard && source.IsMissing(file)
	case e.Format != 1 && e.Composed != g.opts.Composed:
		return false
	case ran || e.RulesFile == "" || g.opts.SomeRules || len(report.Errors) > 0:
		return decided
	}
	path := k.resolve(e.RulesFile)
	return source.IsMissing(path) || slices.ContainsFunc(g.files, func(f *rules.File) bool { return discover.Real(f.Path) == path })
}

func (g *Gate) findStale(k *baselineFile, report *result.Report) {
	for i, e := range k.entries {
		gone, met := k.met[i]
		if met && len(gone) == 0 || !g.wasSought(k, &e, report) {
			continue
		}
		if !met {
			gone = []string{""}
		}
		for _, way := range gone {
			report.Stale = append(report.Stale, result.Stale{File: e.File, Rule: e.Rule, Activity: joined(e.Activity, way), Fingerprint: e.Fingerprint})
		}
	}
}

// write renews a baseline for what has been checked. It leaves out what is
// waived, so that a waiver can still expire.
func (g *Gate) write(path string, report *result.Report) error {
	if err := source.CheckOutput(path, source.Baseline); err != nil {
		return err
	}
	old := &baselineFile{path: path, spell: from(filepath.Dir(path))}
	if !source.IsBlank(path) {
		old = openBaseline(path)
		if old.err != nil {
			return source.Errorf(path, 0, "baseline", "the file was left as it is, because it cannot be read as a baseline; name another, or delete it first")
		}
	}
	entries := slices.DeleteFunc(slices.Clone(old.entries), func(e baseline.Entry) bool { return g.wasSought(old, &e, report) })
	kept := map[string]bool{}
	for _, e := range entries {
		kept[e.Fingerprint] = e.Composed == g.opts.Composed
	}
	for _, p := range report.Processes {
		for _, r := range p.Results {
			for _, f := range r.Findings {
				// A limit may have hidden the ways, and an entry without ways would accept more than the one kept.
				if f.Suppression.Waiver || kept[f.Fingerprint] && f.Ways == nil {
					continue
				}
				e := baseline.Entry{
					File: old.spell(f.Within), Rule: r.Rule, Part: f.Part, Activity: f.Key, Ways: f.Ways,
					Mild: f.Mild, Composed: g.opts.Composed, Fingerprint: f.Fingerprint,
				}
				if r.Source.File != "" {
					e.RulesFile = old.spell(r.Source.File)
				}
				entries = append(entries, e)
			}
		}
	}
	text, err := baseline.Encode(entries)
	if err != nil {
		return err
	}
	return source.WriteFile(path, text)
}
