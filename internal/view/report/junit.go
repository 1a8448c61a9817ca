package report

import (
	"cmp"
	"encoding/xml"
	"io"
	"strings"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
)

// JUnit writes a suite for each process and a test case for each result. A case
// is a failure or an error exactly if it affects the exit status.
func JUnit(w io.Writer, r *result.Report, _ Options) error {
	suites := junit.Testsuites{Name: "bpelcheck"}
	rulesFiles := cmp.Or(printable.Line(strings.Join(each(r.RulesFiles, slashed), ", ")), "none")
	for i, p := range r.Processes {
		file := printable.Line(slashed(p.File))
		suite := junit.Testsuite{Name: file, File: file, ID: i, Time: "0"}
		suite.AddProperty("rules_files", rulesFiles)
		for _, res := range p.Results {
			suite.AddTestcase(testcase(p, res))
		}
		suites.AddSuite(suite)
	}
	if len(r.Errors) > 0 || r.Interrupted {
		suite := junit.Testsuite{Name: "input", ID: len(r.Processes), Time: "0"}
		suite.AddProperty("rules_files", rulesFiles)
		if r.Interrupted { // the files that were not reached have no case that could fail
			suite.AddTestcase(junit.Testcase{Name: "interrupted", Classname: "input", Error: &junit.Result{Message: Summary(r)}})
		}
		for _, d := range r.Errors {
			suite.AddTestcase(junit.Testcase{
				Name: place(result.Location{File: cmp.Or(d.File, "usage"), Line: d.Line}), Classname: "input",
				Error: &junit.Result{Message: printable.Line(d.Message), Type: d.Code, Data: printable.Text(d.Render())},
			})
		}
		suites.AddSuite(suite)
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	return suites.WriteXML(w)
}

func testcase(p *result.Process, r *result.Result) junit.Testcase {
	c := junit.Testcase{Name: printable.Line(r.Rule), Classname: printable.Line(slashed(p.File))}
	outcome := &junit.Result{Message: printable.Line(r.Message), Type: string(r.Severity), Data: details(p, r)}
	switch {
	case r.InDoubt:
		c.Error = outcome
	case r.Fails:
		c.Failure = outcome
	case r.Verdict == result.Undecided:
		c.Skipped = &junit.Result{Message: outcome.Message}
	case r.Suppressed:
		c.Skipped = &junit.Result{Message: printable.Line(r.Lead.Suppression.String())}
	case outcome.Data != "":
		c.SystemOut = &junit.Output{Data: outcome.Data}
	}
	return c
}

// details is what the text report says of one result.
func details(p *result.Process, r *result.Result) string {
	var b strings.Builder
	t := &text{page: newPage(&b, Options{}), few: true, listed: map[string]int{}}
	t.result(p, r)
	for _, sentence := range r.Assumes {
		t.field("Assumes", sentence)
	}
	t.Flush()
	return b.String()
}
