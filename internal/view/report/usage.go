package report

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// maxUsageRows is how many names a summary shows.
const maxUsageRows = 40

// A usage says how many processes have a selector, and where the first does.
type usage struct {
	selector  string
	processes int
	first     result.Location
}

// EventUsage sums up the names that rules can use in many processes, the most used first.
func EventUsage(w io.Writer, subjects []*rules.Subject, opts Options) error {
	all := map[string]*usage{}
	for _, s := range subjects {
		seen := map[string]bool{}
		for _, e := range s.Events() {
			if seen[e.Selector] || !isOfSharedInterest(e, s.Model.Info().Language) {
				continue
			}
			seen[e.Selector] = true
			if all[e.Selector] == nil {
				all[e.Selector] = &usage{selector: e.Selector, first: s.Locate(e.At)}
			}
			all[e.Selector].processes++
		}
	}
	list := slices.SortedFunc(maps.Values(all), func(a, b *usage) int {
		return cmp.Or(b.processes-a.processes, cmp.Compare(a.selector, b.selector))
	})
	rows := [][]string{{"processes", "selector", "first in"}}
	for _, u := range list[:min(len(list), maxUsageRows)] {
		rows = append(rows, []string{strconv.Itoa(u.processes), printable.Line(u.selector), place(u.first)})
	}
	p, widths := newPage(w, opts), columns(rows)
	p.line("%s", p.paint(bold, "The names in "+printable.Count(len(subjects), "process")+", the most used first"))
	p.line("  %s", p.paint(dim, align(rows[0], widths, 1)))
	for _, row := range rows[1:] {
		p.line("  %s", align(row, widths, 1))
	}
	if len(list) > maxUsageRows {
		p.line("  and %d more, each in at most %s", len(list)-maxUsageRows, printable.Count(list[maxUsageRows].processes, "process"))
	}
	p.line("\nName a file to see all its names, or add -v for those of every process.")
	return p.Flush()
}

// isOfSharedInterest leaves out the names of a process's inner structure and of the
// engine's own faults, which a rule for many processes has little use for.
func isOfSharedInterest(e names.Entry, language system.Language) bool {
	kind, _, _ := strings.Cut(e.Selector, ":")
	switch propols.Kind(kind) {
	case propols.Activity:
		return language != system.BPEL && e.At.Shape == system.Basic
	case propols.Fault:
		return language != system.BPEL || e.At.Tag == "throw"
	case propols.Started, propols.Recovery, propols.Link, propols.When, propols.Alarm:
		return false
	}
	return true
}
