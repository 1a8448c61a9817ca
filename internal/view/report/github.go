package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/propols"
)

// maxAnnotations of each level are all that GitHub shows of one step.
const maxAnnotations = 10

// A remark is an annotation that competes for a place.
type remark struct {
	severity result.Severity
	at       result.Location
	title    string
	message  func() string
	// rank is lower for what is graver within a level.
	rank int
}

// The ranks. Every result gets a place before any gets a second.
const (
	unusableInput = iota
	brokenRule
	brokenCheck
	undecidedResult
	furtherFinding
	housekeeping
)

// remarks lists them all, the gravest first.
func remarks(r *result.Report) (all []remark) {
	add := func(rank int, severity result.Severity, at result.Location, title, message string) {
		all = append(all, remark{severity, at, title, func() string { return message }, rank})
	}
	for _, d := range r.Errors {
		add(unusableInput, propols.Error, result.Location{File: d.File, Line: d.Line}, "bpelcheck", d.Message)
	}
	for _, d := range r.Warnings {
		add(undecidedResult, propols.Warning, result.Location{File: d.File, Line: d.Line}, "bpelcheck", d.Message)
	}
	repeated, _ := repeatedGaps(r)
	for _, process := range r.Processes {
		for _, res := range process.Results {
			rank := brokenRule
			if res.IsBuiltin() {
				rank = brokenCheck
			}
			for _, f := range slices.DeleteFunc(open(res), func(f *result.Finding) bool { return repeated[f] }) {
				all = append(all, remark{f.Severity, f.Location, res.Rule, func() string { return annotation(res, f) }, rank})
				rank = furtherFinding
			}
			if res.Verdict == result.Undecided || res.Vacuous && res.Fails {
				add(undecidedResult, res.Severity, res.Locations[0], res.Rule, res.Message)
			}
		}
	}
	for _, e := range r.Stale {
		add(housekeeping, propols.Note, result.Location{}, e.Rule, "The baseline's entry for "+e.File+" is stale.")
	}
	slices.SortStableFunc(all, func(a, b remark) int {
		return cmp.Or(result.Rank(b.severity)-result.Rank(a.severity), a.rank-b.rank)
	})
	return all
}

// GitHub writes workflow commands, which GitHub Actions shows as annotations.
// Those for which it has no room become lines of the log.
func GitHub(w io.Writer, r *result.Report, opts Options) error {
	p := newPage(w, Options{})
	var rest []remark
	shown := map[result.Severity]int{}
	for _, m := range remarks(r) {
		if shown[m.severity] == maxAnnotations {
			rest = append(rest, m)
			continue
		}
		shown[m.severity]++
		p.annotate(m.severity, m.at, m.title, m.message())
	}
	if len(rest) > 0 {
		p.log(fmt.Sprintf("GitHub shows %d annotations of each level, which leaves out %d more:", maxAnnotations, len(rest)))
	}
	for _, m := range rest {
		message, _, _ := strings.Cut(m.message(), "\n")
		p.log(printable.Line(fmt.Sprintf("- %s at %s: %s [%s]", m.severity, place(m.at), message, m.title)))
	}
	for _, line := range assumptions(r.Processes, opts.Verbose) {
		p.log("Assumes: " + line)
	}
	p.log(RulesUsed(r))
	p.log(Summary(r))
	return p.Flush()
}

// log writes a plain line. The runner would take "##[" for a command, wherever it stands.
func (p *page) log(text string) { p.line("%s", strings.ReplaceAll(text, "##[", "## [")) }

func annotation(r *result.Result, f *result.Finding) string {
	lines := []string{printable.Short(f.Message, maxField), printable.Short("Rule: "+r.English, maxField)}
	if run := f.Counterexample; run != nil {
		for _, i := range chooseSteps(run, shownSteps) {
			lines = append(lines, fmt.Sprintf("%d. %s", i+1, printable.Short(stepLine(&run.Steps[i]), 2*pageWidth)))
		}
	}
	return strings.Join(lines, "\n")
}

func (p *page) annotate(severity result.Severity, at result.Location, title, message string) {
	data := func(s string) string {
		return printable.Line(strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(s))
	}
	property := func(s string) string { return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(data(s)) }
	command, properties := string(severity), ""
	if severity == propols.Note {
		command = "notice"
	}
	if at.File != "" {
		properties = "file=" + property(fromHere(at.File)) + ","
	}
	if at.Line > 0 {
		properties += fmt.Sprintf("line=%d,", at.Line)
	}
	p.line("::%s %stitle=%s::%s", command, properties, property(title), data(message))
}
