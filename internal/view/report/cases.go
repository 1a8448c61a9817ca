package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// This file words what is particular to event logs.

// caseRows is stepRows for a case. A column that the log does not fill is left out.
func caseRows(run *result.Run, chosen []int) [][]string {
	rows := [][]string{{"step", "line", "activity", "time", "performer"}}
	for _, i := range chosen {
		s := &run.Steps[i]
		row := []string{strconv.Itoa(i + 1), "", "(" + s.Text + ")", "", ""}
		if e := s.Entry; e != nil {
			row = []string{row[0], strconv.Itoa(e.Location.Line), printable.Short(s.Actor(), maxColumn), result.Moment(e.Time), printable.Short(e.Resource, 36)}
			if e.Starts {
				row[2] = printable.Short(s.Actor(), maxColumn-9) + " (starts)"
			}
		}
		rows = append(rows, row)
	}
	for _, column := range []int{4, 3} {
		if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) {
			for i := range rows {
				rows[i] = slices.Delete(rows[i], column, column+1)
			}
		}
	}
	return rows
}

// runHeading introduces a counterexample.
func runHeading(run *result.Run) string {
	if run.Case == "" {
		return "A run that shows it:"
	}
	return "Case " + printable.Short(run.Case, maxColumn) + ":"
}

// caseCounts qualifies the verdict of a rule on a log.
func caseCounts(r *result.Result) string {
	c := r.Cases
	text := printable.Count(c.Judged, "case")
	if n := len(c.Violating); n > 0 {
		text = fmt.Sprintf("%s, %d of %s, %s", r.Severity, n, text, result.Percent(n, c.Judged))
	}
	if c.Pending > 0 {
		text += fmt.Sprintf(", %d pending", c.Pending)
	}
	return text
}

// checked says how many processes or cases a report is about.
func checked(r *result.Report) string {
	count := 0
	for _, p := range r.Processes {
		switch {
		case p.Log != nil:
			count += p.Log.Cases
		case p.Info != nil && p.Info.Language == system.Composition:
			count += len(p.Info.Activities[0].Children)
		default:
			count++
		}
	}
	if r.OfLogs {
		return printable.Count(count, "case") + " in " + printable.Count(len(r.Processes), "log") + " audited"
	}
	return printable.Count(count, "process") + " checked"
}
