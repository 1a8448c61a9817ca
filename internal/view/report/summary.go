package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/propols"
)

var statuses = []string{"violated", "suppressed", "undecided", "vacuous", "holds"}

// table says, for each rule, in how many processes it has each status.
func (t *text) table(r *result.Report) {
	var rules []*result.Result
	counts, used := map[string]map[string]int{}, map[string]bool{"violated": true, "holds": true}
	for _, p := range r.Processes {
		for _, res := range p.Results {
			if counts[res.Rule] == nil {
				counts[res.Rule], rules = map[string]int{}, append(rules, res)
			}
			counts[res.Rule][Status(res)]++
			used[Status(res)] = true
		}
	}
	if len(rules) == 0 {
		return
	}
	slices.SortStableFunc(rules, func(a, b *result.Result) int { return cmp.Compare(a.CheckOrder(), b.CheckOrder()) })
	heading := slices.DeleteFunc(slices.Clone(statuses), func(s string) bool { return !used[s] })
	rows := [][]string{append(slices.Clone(heading), "processes by rule")}
	for _, rule := range rules {
		var row []string
		for _, s := range heading {
			cell := "."
			if n := counts[rule.Rule][s]; n > 0 {
				cell = strconv.Itoa(n)
			}
			row = append(row, cell)
		}
		rows = append(rows, append(row, printable.Short(rule.Rule, 70)))
	}
	widths := columns(rows)
	t.line("%s", t.paint(dim, align(rows[0], widths, len(heading))))
	for _, row := range rows[1:] {
		t.line("%s", align(row, widths, len(heading)))
	}
	t.assumes(r.Processes...)
	t.line("")
}

func (t *text) totals(r *result.Report) {
	tone := red
	if r.ExitStatus() == result.ExitClean {
		tone = green
	}
	t.line("%s", RulesUsed(r))
	t.line("%s", t.paint(tone, Summary(r)))
}

// Summary is the report in one line.
func Summary(r *result.Report) string {
	violated, counts := map[result.Severity]int{}, map[string]int{}
	repeated, _ := repeatedGaps(r)
	for _, p := range r.Processes {
		for _, res := range p.Results {
			counts[Status(res)]++
			if Status(res) == "violated" && (res.Rule != incompleteModel || slices.ContainsFunc(open(res), func(f *result.Finding) bool { return !repeated[f] })) {
				violated[res.Severity]++
			}
		}
	}
	var parts []string
	for _, s := range []result.Severity{propols.Error, propols.Warning, propols.Note} {
		if violated[s] > 0 {
			parts = append(parts, printable.Count(violated[s], string(s)))
		}
	}
	for _, s := range statuses[1:4] {
		if counts[s] > 0 {
			parts = append(parts, strconv.Itoa(counts[s])+" "+s)
		}
	}
	if len(r.Errors) > 0 {
		parts = append(parts, printable.Count(len(r.Errors), "mistake")+" in the input")
	}
	if r.Interrupted {
		parts = append(parts, "interrupted before the end")
	}
	if len(counts) == 0 && len(parts) == 0 {
		parts = []string{"no rule or check applied"}
	}
	return [...]string{"Passed", "Failed", "Incomplete", "Undecided"}[r.ExitStatus()] + ": " +
		checked(r) + ", " + cmp.Or(strings.Join(parts, ", "), "nothing violated") + "."
}

// Diagnostics writes the mistakes in the input and the warnings about it.
func Diagnostics(w io.Writer, r *result.Report, opts Options) error {
	p := newPage(w, opts)
	for _, d := range r.Errors {
		fmt.Fprint(p, d.Render())
	}
	for _, d := range r.Warnings {
		d.Message = "warning: " + d.Message
		fmt.Fprint(p, d.Render())
	}
	count := 0
	for _, process := range r.Processes {
		for _, warning := range process.Warnings {
			count++
			if count <= 2*shownPerRule || opts.Verbose {
				p.line("%s: warning: %s", printable.Line(process.File), printable.Line(warning))
			}
		}
	}
	if count > 2*shownPerRule && !opts.Verbose {
		p.line("%s about processes not shown; --verbose shows everything.", printable.Count(count-2*shownPerRule, "more warning"))
	}
	return p.Flush()
}
