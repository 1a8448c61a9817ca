package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// What is shown unless the report is verbose. A finding that fails the check
// always gets at least its line.
const (
	// fewProcesses are reported one by one, with all that holds. Of more there is a table by rule.
	fewProcesses = 3
	// shownRuns results are told in full.
	shownRuns = 10
	// shownPerRule findings that do not fail the check get a line, for each rule.
	shownPerRule = 5
	// shownWires wires of a composition are listed, and as many links without one.
	shownWires = 20
)

// Text writes the report for a person.
func Text(w io.Writer, r *result.Report, opts Options) error {
	t := &text{page: newPage(w, opts), few: len(r.Processes) <= fewProcesses, listed: map[string]int{}}
	var list []entry
	list, t.elsewhere = entries(r, t.few)
	t.overview(list)
	for _, failing := range []bool{true, false} {
		for _, e := range list {
			if e.Fails == failing {
				t.entry(e.process, e.Result, e.findings)
			}
		}
		t.separate()
	}
	if t.few {
		for _, p := range r.Processes {
			t.verdicts(p)
		}
	} else {
		t.table(r)
	}
	t.stale(r.Stale)
	if t.hidden > 0 {
		t.line("%s", t.paint(dim, printable.Count(t.hidden, "more finding")+" not shown; --verbose shows everything."))
	}
	t.totals(r)
	return t.Flush()
}

type text struct {
	*page
	few    bool
	runs   int            // told in full
	listed map[string]int // by rule, the lines that do not fail the check
	hidden int
	// elsewhere has the other places of a finding.
	elsewhere map[*result.Finding][]result.Location
	// crowded is set if the last line needs a blank one after it.
	crowded bool
}

func (t *text) separate() {
	if t.crowded {
		t.line("")
	}
	t.crowded = false
}

func (t *text) result(p *result.Process, r *result.Result) { t.entry(p, r, open(r)) }

// entry writes a result with some of its findings.
func (t *text) entry(p *result.Process, r *result.Result, findings []*result.Finding) {
	switch {
	case len(findings) > 0 && findings[0] == r.Lead && t.deservesRun(r):
		t.runs++
		t.separate()
		t.violation(p, r)
		t.otherPlaces(r, r.Lead)
		for _, f := range findings[1:] {
			t.finding(r, f)
		}
		t.crowded = true
		t.separate()
	case len(findings) > 0:
		for _, f := range findings {
			t.finding(r, f)
		}
	case r.Verdict == result.Undecided, r.Vacuous && r.Fails:
		t.brief(r, r.Locations[0], t.paint(yellow, Status(r)), r.Message)
	case r.Witness != nil:
		t.separate()
		t.line("%s: %s holds in %s", place(r.Locations[0]), t.paint(bold, printable.Short(r.Rule, pageWidth)), printable.Line(p.Name))
		t.field("Rule", r.English)
		t.line("  A run that keeps it:")
		t.run(r.Witness)
		t.line("")
	}
	if r.Limit != "" && r.Verdict == result.Violated {
		t.brief(r, r.Locations[0], t.paint(yellow, "undecided"), "There may be more findings, because "+r.Limit+".")
	}
}

func (t *text) deservesRun(r *result.Result) bool {
	if r.Counterexample == nil && r.IsBuiltin() {
		return false
	}
	return t.Verbose || t.runs < shownRuns && (r.Fails || t.few && (r.Severity != propols.Note || !r.IsBuiltin()))
}

func (t *text) violation(p *result.Process, r *result.Result) {
	t.line("%s: %s: %s is violated in %s", place(r.Lead.Location), t.severity(r.Severity),
		t.paint(bold, printable.Short(r.Rule, pageWidth)), printable.Line(p.Name))
	t.field("Purpose", r.Description)
	t.field("Rule", r.English)
	t.field("Problem", r.Message)
	if r.Counterexample != nil {
		t.line("  %s", runHeading(r.Counterexample))
		t.run(r.Counterexample)
	}
}

func (t *text) finding(r *result.Result, f *result.Finding) {
	if f.Severity == propols.Note && r.Severity != propols.Note && !t.few && !t.Verbose {
		t.hidden++
	} else if t.brief(r, f.Location, t.severity(f.Severity), f.Message) {
		t.otherPlaces(r, f)
	}
}

// brief writes one line, and reports whether there was room for it.
func (t *text) brief(r *result.Result, at result.Location, kind, message string) bool {
	if !t.Verbose && !r.Fails {
		t.listed[r.Rule]++
		if t.listed[r.Rule] > shownPerRule || !t.few && r.Severity == propols.Note {
			t.hidden++
			return false
		}
	}
	t.line("%s: %s: %s %s", place(at), kind, printable.Short(message, maxField), t.paint(dim, "["+printable.Short(r.Rule, pageWidth)+"]"))
	t.crowded = true
	return true
}

func (p *page) severity(s result.Severity) string { return p.paint(severityStyle(s), string(s)) }

func severityStyle(s result.Severity) style {
	switch s {
	case propols.Error:
		return red
	case propols.Warning:
		return yellow
	default:
		return blue
	}
}

// Status is a result in one word.
func Status(r *result.Result) string {
	switch {
	case r.Suppressed:
		return "suppressed"
	case r.Vacuous:
		return "vacuous"
	default:
		return string(r.Verdict)
	}
}

// verdicts lists the results of one process. Built-in checks that hold share a line.
func (t *text) verdicts(p *result.Process) {
	t.line("%s (%s)", t.paint(bold, printable.Line(p.Name)), printable.Line(p.File))
	t.wires(p.Info.Wiring)
	held, bounded := 0, false
	for _, r := range p.Results {
		if r.IsBuiltin() && r.Verdict == result.Holds && r.Cases == nil {
			held, bounded = held+1, bounded || r.Bounded
			continue
		}
		tone := yellow
		switch Status(r) {
		case "holds":
			tone = green
		case "violated":
			tone = severityStyle(r.Severity)
		}
		t.line("  %s  %s%s", t.paint(tone, pad(Status(r), 10)), printable.Short(r.Rule, pageWidth), t.parenthesis(qualifier(r)))
	}
	if held > 0 {
		note := ""
		if bounded {
			note = withinBounds
		}
		t.line("  %s  %s%s", t.paint(green, pad("holds", 10)), printable.Count(held, "built-in check"), t.parenthesis(note))
	}
	t.assumes(p)
	if p.LTSStates > 0 {
		t.line("  %s", t.paint(dim, printable.Count(p.LTSStates, "state")+" without reductions"))
	}
	t.line("")
}

// wires lists the wires of a composition, and then its links that have none.
func (t *text) wires(lines []string) {
	sorts := map[bool][]string{}
	for _, line := range lines {
		unwired := strings.Contains(line, " -> none (")
		sorts[unwired] = append(sorts[unwired], line)
	}
	for _, unwired := range []bool{false, true} {
		for i, line := range sorts[unwired] {
			if i == shownWires && !t.Verbose {
				noun := map[bool]string{false: "more wire", true: "more unwired link"}[unwired]
				t.line("  %s", t.paint(dim, pad("", 10)+"  and "+printable.Count(len(sorts[unwired])-i, noun)+"; --verbose lists them"))
				break
			}
			t.line("  %s", t.paint(dim, pad("wire", 10)+"  "+printable.Line(line)))
		}
	}
}

func (t *text) assumes(processes ...*result.Process) {
	for _, sentence := range assumptions(processes, t.Verbose) {
		label := "assumes"
		for _, line := range wrap(sentence, pageWidth-14) {
			t.line("  %s", t.paint(dim, pad(label, 10)+"  "+line))
			label = ""
		}
	}
}

const withinBounds = "within the bounds of the model"

func (t *text) parenthesis(text string) string {
	if text == "" {
		return ""
	}
	return t.paint(dim, " ("+printable.Short(text, pageWidth)+")")
}

func qualifier(r *result.Result) string {
	switch {
	case r.Suppressed:
		return r.Lead.Suppression.String()
	case r.Cases != nil && !r.Vacuous && r.Verdict != result.Undecided:
		return caseCounts(r)
	case r.Verdict == result.Violated && len(r.Findings) > 1:
		return fmt.Sprintf("%s, %d findings", r.Severity, len(r.Findings))
	case r.Verdict == result.Violated:
		return string(r.Severity)
	case r.Vacuous:
		return "it holds, but no run puts it to the test"
	case r.Longest != nil && !r.Bounded:
		return "it takes at most " + system.Spell(*r.Longest)
	case r.Longest != nil:
		return "at most " + system.Spell(*r.Longest) + ", " + withinBounds
	case r.Bounded && r.Verdict == result.Holds:
		return withinBounds
	}
	return r.Limit
}

func (t *text) stale(entries []result.Stale) {
	if len(entries) == 0 {
		return
	}
	t.line("The baseline has %s; --write-baseline renews it:", printable.Count(len(entries), "stale entry"))
	for i, e := range entries {
		if i == 2*shownPerRule && !t.Verbose {
			t.line("  and %d more", len(entries)-i)
			break
		}
		t.line("  %s", printable.Line(strings.TrimSuffix(e.File+": "+e.Rule+": "+e.Activity, ": ")))
	}
	t.line("")
}
