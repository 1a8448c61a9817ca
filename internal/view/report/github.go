package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/propols"
)

// GitHub writes workflow commands, which GitHub Actions shows as annotations.
func GitHub(w io.Writer, r *result.Report, opts Options) error {
	p := newPage(w, Options{})
	for _, d := range r.Errors {
		p.annotate(propols.Error, result.Location{File: d.File, Line: d.Line}, "bpelcheck", d.Message)
	}
	for _, d := range r.Warnings {
		p.annotate(propols.Warning, result.Location{File: d.File, Line: d.Line}, "bpelcheck", d.Message)
	}
	for _, process := range r.Processes {
		for _, res := range process.Results {
			for _, f := range open(res) {
				p.annotate(f.Severity, f.Location, res.Rule, annotation(res, f))
			}
			if res.Verdict == result.Undecided || res.Vacuous && res.Fails {
				p.annotate(res.Severity, res.Locations[0], res.Rule, res.Message)
			}
		}
	}
	for _, e := range r.Stale {
		p.annotate(propols.Note, result.Location{}, e.Rule, "The baseline's entry for "+e.File+" is stale.")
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
