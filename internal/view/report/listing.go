package report

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/result/document"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
)

// Events lists the names that rules can use in each process.
func Events(w io.Writer, subjects []*rules.Subject, opts Options) error {
	p := newPage(w, opts)
	for _, s := range subjects {
		p.line("%s (%s)", p.paint(bold, printable.Line(s.Model.Info().Name)), printable.Line(s.File))
		rows := [][]string{{"line", "selector", "or simply"}}
		for _, e := range s.Events() {
			line := strconv.Itoa(e.At.Line)
			if e.At.File != s.File && e.At.File != "" {
				line = place(result.Location{File: e.At.File, Line: e.At.Line})
			}
			rows = append(rows, []string{line, printable.Line(e.Selector), printable.Line(strings.Join(e.Also, ", "))})
		}
		widths := columns(rows)
		p.line("  %s", p.paint(dim, align(rows[0], widths, 1)))
		for _, row := range rows[1:] {
			p.line("  %s", align(row, widths, 1))
		}
		p.line("")
	}
	if len(subjects) > 0 {
		p.line("Each activity: also has done: and failed:, and each invoke: has response: and failed:.")
		p.line("A run ends with end:completed, end:handled, end:faulted, end:exited or end:stuck.")
	}
	return p.Flush()
}

// EventsJSON is Events for programs.
func EventsJSON(w io.Writer, subjects []*rules.Subject, _ Options) error {
	type event struct {
		Selector string   `json:"selector"`
		Names    []string `json:"names"`
		document.Location
	}
	type process struct {
		File   string  `json:"file"`
		Name   string  `json:"name"`
		Events []event `json:"events"`
	}
	processes := each(subjects, func(s *rules.Subject) process {
		return process{slashed(s.File), s.Model.Info().Name, each(s.Events(), func(e names.Entry) event {
			return event{e.Selector, append([]string{}, e.Also...), document.Location{File: slashed(e.At.File), Line: e.At.Line}}
		})}
	})
	return writeJSON(w, map[string]any{"version": 1, "processes": processes})
}

// Explanations says what each rule means.
func Explanations(w io.Writer, list []*rules.Rule, opts Options) error {
	p := newPage(w, opts)
	for i, r := range list {
		if i > 0 {
			p.line("")
		}
		e := r.Explain()
		p.line("%s (%s)", p.paint(bold, printable.Line(e.Name)), p.severity(e.Severity))
		p.field("Purpose", e.Description)
		p.field("Written", e.Sentence)
		p.field("Means", strings.Join(append([]string{e.English}, e.Notes...), " "))
		if e.NoRuns != "" {
			p.field("Runs", "None are shown, because "+e.NoRuns+".")
			continue
		}
		p.field("Keeps", cmp.Or(strings.Join(e.Keeps, ", "), "No run can keep this rule."))
		p.field("Breaks", cmp.Or(strings.Join(e.Breaks, ", "), "No run can break this rule."))
	}
	return p.Flush()
}
