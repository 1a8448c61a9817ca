package session

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/gate/baseline"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
)

// A known is a baseline that has been read.
type known struct {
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
func (g *gate) baseline(path string) *known {
	if path == "" {
		return nil
	}
	if k := g.baselines[discover.Real(path)]; k != nil {
		return k
	}
	k := readKnown(path)
	if g.opts.WriteBaseline != "" && source.SameFile(path, g.opts.WriteBaseline) && isBlank(path) {
		k.err = nil // this check makes it
	}
	g.baselines[discover.Real(path)] = k
	return k
}

func readKnown(path string) *known {
	k := &known{path: path, index: map[fingerprint][]int{}, spell: from(filepath.Dir(path)), met: map[int][]string{}}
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

// isBlank reports whether writing to a path would replace nothing.
func isBlank(path string) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 || source.IsStream(path)
}

func isGone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// accepts reports whether an entry covers a finding, whose file is spelt from
// the root. If one does but for a new way, it notes that among the changes.
func (k *known) accepts(r *Result, f *Finding, file string, changes map[*Finding]Change) (accepted bool) {
	// Format 1 knows no parts, numbers what has no name, and blames the request for a missing reply.
	oldKey, newWay := f.Key, -1
	if at := cmp.Or(request(r, f), f.Activity); at != nil {
		oldKey = at.Key
	}
	for _, i := range slices.Concat(
		k.index[fingerprint{f.Fingerprint, false, false}],
		k.index[fingerprint{baseline.Fingerprint(k.spell(f.Within), r.Rule, f.Key, f.Part), false, true}],
		k.index[fingerprint{baseline.Fingerprint(file, r.Rule, oldKey, ""), true, false}],
		k.index[fingerprint{baseline.Fingerprint(k.spell(f.Within), r.Rule, oldKey, ""), true, true}],
	) {
		e := &k.entries[i]
		k.met[i] = slices.DeleteFunc(slices.Clone(e.Ways), func(way string) bool { return f.Ways == nil || slices.Contains(f.Ways, way) })
		fresh := slices.IndexFunc(f.Ways, func(way string) bool { return !slices.Contains(e.Ways, way) })
		switch {
		case e.Mild && !f.Mild:
			changes[f] = Change{"The baseline accepts this only as a warning.", newWay}
		case len(e.Ways) == 0:
			accepted = true
		case f.Ways == nil:
			changes[f] = Change{"The baseline accepts only some ways to this, and either every way leads to it or there are too many states to tell.", newWay}
		case fresh >= 0:
			newWay = fresh
			changes[f] = Change{"The baseline accepts other ways to this, but not “" + f.Ways[fresh] + "”.", newWay}
		default:
			accepted = true
		}
	}
	return accepted
}

func (k *known) resolve(path string) string {
	return discover.Real(filepath.Join(filepath.Dir(k.path), filepath.FromSlash(path)))
}

// close reports the baselines' errors and stale entries, and writes the new one.
func (g *gate) close(report *Report) {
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
func (g *gate) wasSought(k *known, e *baseline.Entry, report *Report) bool {
	file := k.resolve(e.File)
	decided, ran := g.decided[checked{file, e.Rule}]
	switch {
	case !g.judged[file]:
		return isGone(file)
	case e.Format != 1 && e.Composed != g.opts.Compose:
		return false
	case ran || e.RulesFile == "" || len(g.opts.Only) > 0 || len(report.Errors) > 0:
		return decided
	}
	rules := k.resolve(e.RulesFile)
	return isGone(rules) || slices.ContainsFunc(g.books, func(b *book) bool { return discover.Real(b.Path) == rules })
}

func (g *gate) findStale(k *known, report *Report) {
	for i, e := range k.entries {
		gone, met := k.met[i]
		if met && len(gone) == 0 || !g.wasSought(k, &e, report) {
			continue
		}
		if !met {
			gone = []string{""}
		}
		for _, way := range gone {
			report.Stale = append(report.Stale, Stale{e.File, e.Rule, joined(e.Activity, way), e.Fingerprint})
		}
	}
}

// write renews a baseline for what has been checked. It leaves out what is
// waived, so that a waiver can still expire.
func (g *gate) write(path string, report *Report) error {
	if err := source.CheckOutput(path, source.Baseline); err != nil {
		return err
	}
	old := &known{path: path, spell: from(filepath.Dir(path))}
	if !isBlank(path) {
		old = readKnown(path)
		if old.err != nil {
			return source.Errorf(path, 0, "baseline", "the file was left as it is, because it cannot be read as a baseline; name another, or delete it first")
		}
	}
	entries := slices.DeleteFunc(slices.Clone(old.entries), func(e baseline.Entry) bool { return g.wasSought(old, &e, report) })
	kept := map[string]bool{}
	for _, e := range entries {
		kept[e.Fingerprint] = e.Composed == g.opts.Compose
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
					Mild: f.Mild, Composed: g.opts.Compose, Fingerprint: f.Fingerprint,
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
