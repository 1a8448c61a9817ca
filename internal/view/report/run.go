package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

const (
	// shownSteps is about a screenful.
	shownSteps   = 24
	shownAssumed = 5
)

// WriteRun writes a run as a table of numbered steps.
func WriteRun(w io.Writer, run *result.Run, opts Options) error {
	p := newPage(w, opts)
	p.run(run)
	return p.Flush()
}

// chooseSteps lists, in order, at most n steps that tell the run best: those
// that settle it, those that the rule names, faults, messages, then the rest;
// of each kind the nearest to the decisive step first.
func chooseSteps(run *result.Run, n int) []int {
	order := make([]int, len(run.Steps))
	for i := range order {
		order[i] = i
	}
	if len(order) <= n {
		return order
	}
	focus := run.Decisive
	if focus < 0 {
		focus = len(order) - 1
	}
	cost := func(i int) int { return importance(run, i)*len(order) + max(i-focus, focus-i) }
	slices.SortStableFunc(order, func(a, b int) int { return cost(a) - cost(b) })
	return slices.Sorted(slices.Values(order[:n]))
}

func importance(run *result.Run, i int) int {
	switch s := &run.Steps[i]; {
	case i == run.Decisive, i == run.Loop, i == 0, s.Activity == nil:
		return 0
	case len(s.Matches) > 0 || s.Remark != "" || len(s.Values) > 0:
		return 1
	case s.Entry != nil:
		return 3
	case s.Step.Kind == system.Fault:
		return 2
	case s.Step.IsListed() || s.Step.Kind == system.Branch || s.Step.Kind == system.Alarm || s.Step.Kind == system.Recovery:
		return 3
	}
	return 4
}

func (p *page) run(run *result.Run) {
	limit := shownSteps
	if p.Verbose {
		limit = len(run.Steps)
	}
	chosen := slices.DeleteFunc(chooseSteps(run, limit), func(i int) bool { return i > 0 && succeedsAtOnce(run, i-1) })
	rows := stepRows(run, chosen)
	widths := columns(rows)
	p.line("    %s", p.paint(dim, align(rows[0], widths, 2)))
	margin, next := strings.Repeat(" ", 4+widths[0]+2), 0
	for n, i := range chosen {
		if i > next {
			p.line("%s%s", margin, p.paint(dim, "… "+printable.Count(i-next, "step")+" not shown"))
		}
		next = i + 1
		if succeedsAtOnce(run, i) {
			next++
		}
		if i == run.Loop {
			p.line("%s%s", margin, p.paint(yellow, "from here the steps repeat for ever:"))
		}
		mark, tone := " ", plain
		if i == run.Decisive {
			mark, tone = ">", red
		} else if len(run.Steps[i].Matches) > 0 {
			tone = bold
		}
		p.line("  %s", p.paint(tone, mark+" "+align(rows[n+1], widths, 2)))
		p.remarks(&run.Steps[i], i == run.Decisive, margin+strings.Repeat(" ", widths[1]+2))
	}
	if rest := len(run.Steps) - next; rest > 0 {
		p.line("%s%s", margin, p.paint(dim, "… "+printable.Count(rest, "step")+" not shown"))
	}
	p.assumptions(run)
}

// succeedsAtOnce reports whether the next step only says that this call succeeds,
// so that the two can share a row.
func succeedsAtOnce(run *result.Run, i int) bool {
	if run.Case != "" || i+1 == len(run.Steps) || i == run.Decisive || i+1 == run.Decisive || i+1 == run.Loop {
		return false
	}
	call, next := &run.Steps[i], &run.Steps[i+1]
	return next.Step != nil && next.Step.Kind == system.Response && call.Step.Kind == system.Invoke && next.Activity == call.Activity &&
		len(next.Matches) == 0 && next.Remark == "" && len(next.Values) == 0 && clock(next) == clock(call)
}

// stepRows returns a heading and a row for each chosen step. Where the run
// visits several files or processes, each row says which.
func stepRows(run *result.Run, chosen []int) [][]string {
	if run.Case != "" {
		return caseRows(run, chosen)
	}
	files, processes := map[string]bool{}, map[string]bool{}
	for i := range run.Steps {
		if a := run.Steps[i].Activity; a != nil {
			files[a.File], processes[a.Process] = true, true
		}
	}
	rows := [][]string{{"step", "line", "activity", "what happens"}}
	timed := slices.ContainsFunc(run.Steps, func(s result.Step) bool { return s.Clock != nil })
	if timed {
		rows[0] = slices.Insert(rows[0], 3, "time")
	}
	for _, i := range chosen {
		s := &run.Steps[i]
		line, actor := "", printable.Short(s.Actor(), 36)
		if at := s.Location(); at.Line > 0 && len(files) > 1 {
			line = place(result.Location{File: filepath.Base(at.File), Line: at.Line})
		} else if at.Line > 0 {
			line = strconv.Itoa(at.Line)
		}
		if s.Activity != nil && len(processes) > 1 && s.Activity.Process != "" {
			actor = printable.Short(s.Activity.Process, 24) + "/" + actor
		}
		number, text := strconv.Itoa(i+1), printable.Ends(s.Text, 110)
		if succeedsAtOnce(run, i) {
			number, text = number+"-"+strconv.Itoa(i+2), text+", which succeeds"
		}
		row := []string{number, line, actor, text}
		if timed {
			row = slices.Insert(row, 3, clock(s))
		}
		rows = append(rows, row)
	}
	return rows
}

func clock(s *result.Step) string {
	if s.Clock == nil {
		return ""
	}
	return system.Spell(*s.Clock)
}

// remarks writes what a step means for the rule, and the values that it brings.
func (p *page) remarks(s *result.Step, decisive bool, margin string) {
	for _, v := range s.Values {
		p.line("%s%s", margin, p.paint(blue, printable.Short("  with "+v.Name+" = "+v.Value, pageWidth)))
	}
	text, tone := s.Remark, blue
	if decisive {
		tone = red
	}
	if names := strings.Join(s.Matches, ", "); text == "" && names != "" {
		text = "this is " + names
	} else if names != "" && !strings.Contains(text, s.Matches[0]) {
		text = "this is " + names + "; " + text
	}
	lead := "^ "
	for _, line := range wrap(printable.Short(text, maxField), max(pageWidth-len(margin), 60)) {
		p.line("%s%s", margin, p.paint(tone, lead+line))
		lead = "  "
	}
}

func (p *page) assumptions(run *result.Run) {
	assumed := run.Assumed
	if len(assumed) > shownAssumed && !p.Verbose {
		assumed = append(slices.Clone(assumed[:shownAssumed-1]), fmt.Sprintf("and %d more", len(assumed)-shownAssumed+1))
	}
	label := "Assumed"
	for _, text := range assumed {
		p.field(label, text)
		label = ""
	}
	if run.NeedsFault {
		p.field("Note", "This run needs an activity to fail, as the process or its partners allow for.")
	}
	if run.Partial && !run.Open {
		p.field("Note", "The run is shown only as far as it makes its point.")
	}
}
