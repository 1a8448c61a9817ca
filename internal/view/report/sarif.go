package report

import (
	"cmp"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
)

const (
	homepage = "https://github.com/bpelcheck/bpelcheck"
	// GitHub shows at most so many steps of a flow, and characters of a description.
	maxFlow        = 1000
	maxDescription = 1024
)

// SARIF writes the report as SARIF 2.1.0, with one result for each finding that is not accepted.
// GitHub ignores suppressions, and would open an alert for those too.
func SARIF(w io.Writer, r *result.Report, opts Options) error {
	s := sarifRun{sarif.NewRunWithInformationURI("bpelcheck", homepage), map[string]int{}, sarif.NewInvocation()}
	s.Tool.Driver.Version = &opts.Version
	s.invocation.WithExecutionSuccessful(len(r.Errors) == 0 && !r.Interrupted).WithExitCode(r.ExitStatus())
	s.AddInvocation(s.invocation)
	used := "No rules file was used."
	if len(r.RulesFiles) > 0 {
		used = "Rules files: " + strings.Join(r.RulesFiles, ", ")
	}
	s.inform(result.Location{}, used)
	for _, p := range r.Processes {
		for _, res := range p.Results {
			s.result(res)
		}
	}
	s.notify(sarif.LevelError, r.Errors...)
	s.notify(sarif.LevelWarning, r.Warnings...)
	return writeJSON(w, sarif.NewReport().AddRun(s.Run))
}

type sarifRun struct {
	*sarif.Run
	rules      map[string]int
	invocation *sarif.Invocation
}

func (s sarifRun) result(r *result.Result) {
	if _, ok := s.rules[r.Rule]; !ok {
		s.rules[r.Rule] = len(s.Tool.Driver.Rules)
		describe := func(text string) *sarif.MultiformatMessageString {
			return sarif.NewMultiformatMessageString().WithText(printable.Short(text, maxDescription))
		}
		s.Tool.Driver.AddRule(sarif.NewRule(r.Rule).
			WithShortDescription(describe(cmp.Or(r.Description, r.English))).WithFullDescription(describe(r.English)).WithHelp(describe(r.English)).
			WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(string(r.Severity))))
	}
	add := func(level result.Severity, at result.Location, message string) *sarif.Result {
		res := sarif.NewRuleResult(r.Rule).WithRuleIndex(s.rules[r.Rule]).WithLevel(string(level)).
			WithMessage(sarifMessage(message)).AddLocation(sarifLocation(at))
		s.AddResult(res)
		return res
	}
	for _, f := range r.Findings {
		if f.Suppression != nil {
			s.inform(f.Location, r.Rule+" is accepted: "+f.Suppression.String())
			continue
		}
		res := add(f.Severity, f.Location, f.Message).WithPartialFingerprints(map[string]string{"bpelcheck/v2": f.Fingerprint})
		if f.Counterexample != nil && len(f.Counterexample.Steps) > 0 {
			res.AddCodeFlow(codeFlow(f.Counterexample, f.Location))
		}
	}
	if len(r.Assumes) > 0 {
		s.inform(r.Locations[0], r.Rule+" assumes: "+printable.Short(strings.Join(r.Assumes, " "), maxDescription))
	}
	if r.Vacuous && r.Fails {
		add(r.Severity, r.Locations[0], r.Message)
	}
	if r.Limit != "" {
		at := r.Locations[0]
		s.notify(sarif.LevelWarning, source.Diagnostic{File: at.File, Line: at.Line, Message: r.Rule + " is not fully decided, because " + r.Limit})
	}
}

func (s sarifRun) inform(at result.Location, message string) {
	s.notify(sarif.LevelNote, source.Diagnostic{File: at.File, Line: at.Line, Message: message})
}

func (s sarifRun) notify(level string, list ...source.Diagnostic) {
	for _, d := range list {
		n := sarif.NewNotification().WithLevel(level).WithMessage(sarifMessage(d.Message))
		if d.File != "" {
			n.AddLocation(sarifLocation(result.Location{File: d.File, Line: d.Line}))
		}
		s.invocation.AddToolExecutionNotification(n)
	}
}

func codeFlow(run *result.Run, at result.Location) *sarif.CodeFlow {
	thread := sarif.NewThreadFlow()
	for _, i := range chooseSteps(run, maxFlow) {
		step := &run.Steps[i]
		if here := step.Location(); here.Line > 0 {
			at = here
		}
		location := sarif.NewThreadFlowLocation().WithExecutionOrder(i + 1).WithLocation(sarifLocation(at).WithMessage(sarifMessage(stepLine(step))))
		if i == run.Decisive {
			location.WithImportance("essential")
		}
		thread.AddLocation(location)
	}
	return sarif.NewCodeFlow().AddThreadFlow(thread)
}

// sarifMessage escapes brackets, which would otherwise make a link of a user's text.
func sarifMessage(text string) *sarif.Message {
	return sarif.NewTextMessage(strings.ReplaceAll(printable.Line(text), "](", `\](`))
}

func sarifLocation(l result.Location) *sarif.Location {
	uri := url.URL{Path: fromHere(l.File)}
	if filepath.IsAbs(filepath.FromSlash(uri.Path)) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	physical := sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation(uri.String()))
	if l.Line > 0 {
		physical.WithRegion(sarif.NewRegion().WithStartLine(l.Line))
	}
	return sarif.NewLocationWithPhysicalLocation(physical)
}
