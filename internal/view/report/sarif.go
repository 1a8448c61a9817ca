package report

import (
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/propols"
)

const homepage = "https://github.com/bpelcheck/bpelcheck"

// SARIF writes the report as SARIF 2.1.0, with one result for each finding that is not accepted.
// GitHub ignores suppressions, and would open an alert for those too.
func SARIF(w io.Writer, r *result.Report, opts Options) error {
	return writeSARIF(w, r, opts, githubRoom)
}

func writeSARIF(w io.Writer, r *result.Report, opts Options, room room) error {
	all := newSarifLog(r)
	for ; ; room = room.halved() {
		kept, size := all.within(room), byteCounter(0)
		packer := gzip.NewWriter(&size)
		if err := errors.Join(kept.write(packer, r, opts), packer.Close()); err != nil {
			return err
		}
		if int(size) <= room.bytes || room.alerts == 0 {
			return kept.write(w, r, opts)
		}
	}
}

// A sarifLog is what goes into the file, in the order of the report.
type sarifLog struct {
	// rules has the first result of each rule.
	rules   []*result.Result
	alerts  []alert
	notices []notice
}

// An alert becomes a result of SARIF.
type alert struct {
	of *result.Result
	// Finding has no fingerprint for a vacuous rule.
	*result.Finding
	run       *result.Run
	elsewhere []result.Location
}

// A notice becomes a notification.
type notice struct {
	severity result.Severity
	at       result.Location
	message  string
}

func newSarifLog(r *result.Report) *sarifLog {
	l := &sarifLog{}
	used := "No rules file was used."
	if len(r.RulesFiles) > 0 {
		used = "Rules files: " + strings.Join(r.RulesFiles, ", ")
	}
	l.notify(propols.Note, result.Location{}, used)
	repeated, elsewhere := repeatedGaps(r)
	listed := map[string]bool{}
	for _, p := range r.Processes {
		for _, res := range p.Results {
			if !listed[res.Rule] {
				listed[res.Rule], l.rules = true, append(l.rules, res)
			}
			for _, f := range res.Findings {
				if f.Suppression != nil {
					l.notify(propols.Note, f.Location, res.Rule+" is accepted: "+f.Suppression.String())
				} else if !repeated[f] {
					l.alerts = append(l.alerts, alert{res, f, f.Counterexample, elsewhere[f]})
				}
			}
			l.qualify(res)
		}
	}
	for _, d := range r.Errors {
		l.notify(propols.Error, result.Location{File: d.File, Line: d.Line}, d.Message)
	}
	for _, d := range r.Warnings {
		l.notify(propols.Warning, result.Location{File: d.File, Line: d.Line}, d.Message)
	}
	return l
}

// qualify adds what a result says besides its findings.
func (l *sarifLog) qualify(r *result.Result) {
	if len(r.Assumes) > 0 {
		l.notify(propols.Note, r.Locations[0], r.Rule+" assumes: "+printable.Short(strings.Join(r.Assumes, " "), maxDescription))
	}
	if r.Vacuous && r.Fails {
		l.alerts = append(l.alerts, alert{of: r, Finding: &result.Finding{Severity: r.Severity, Location: r.Locations[0], Message: r.Message}})
	}
	if r.Limit != "" {
		l.notify(propols.Warning, r.Locations[0], r.Rule+" is not fully decided, because "+r.Limit)
	}
}

func (l *sarifLog) notify(severity result.Severity, at result.Location, message string) {
	l.notices = append(l.notices, notice{severity, at, message})
}

func (l *sarifLog) write(w io.Writer, r *result.Report, opts Options) error {
	run := sarif.NewRunWithInformationURI("bpelcheck", homepage)
	run.Tool.Driver.Version = &opts.Version
	invocation := sarif.NewInvocation().WithExecutionSuccessful(len(r.Errors) == 0 && !r.Interrupted).WithExitCode(r.ExitStatus())
	run.AddInvocation(invocation)
	indexes := map[string]int{}
	for i, rule := range l.rules {
		indexes[rule.Rule] = i
		run.Tool.Driver.AddRule(sarifRule(rule))
	}
	for _, n := range l.notices {
		notification := sarif.NewNotification().WithLevel(string(n.severity)).WithMessage(sarifMessage(n.message))
		if n.at.File != "" {
			notification.AddLocation(sarifLocation(n.at))
		}
		invocation.AddToolExecutionNotification(notification)
	}
	return streamJSON(w, sarif.NewReport().AddRun(run), `      "results"`, len(l.alerts), func(i int) any {
		return l.alerts[i].result().WithRuleIndex(indexes[l.alerts[i].of.Rule])
	})
}

func sarifRule(r *result.Result) *sarif.ReportingDescriptor {
	describe := func(text string) *sarif.MultiformatMessageString {
		return sarif.NewMultiformatMessageString().WithText(printable.Short(text, maxDescription))
	}
	return sarif.NewRule(r.Rule).
		WithShortDescription(describe(cmp.Or(r.Description, r.English))).WithFullDescription(describe(r.English)).WithHelp(describe(r.English)).
		WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(string(r.Severity)))
}

func (a alert) result() *sarif.Result {
	message := a.Message
	if len(a.elsewhere) > 0 {
		message += " The same goes for " + printable.Count(len(a.elsewhere), "more place") + "."
	}
	res := sarif.NewRuleResult(a.of.Rule).WithLevel(string(a.Severity)).WithMessage(sarifMessage(message)).AddLocation(sarifLocation(a.Location))
	if a.Fingerprint != "" {
		res.WithPartialFingerprints(map[string]string{"bpelcheck/v2": a.Fingerprint})
	}
	if a.run != nil && len(a.run.Steps) > 0 {
		res.AddCodeFlow(codeFlow(a.run, a.Location))
	}
	for i, at := range a.elsewhere[:min(len(a.elsewhere), maxRelated)] {
		res.AddRelatedLocation(sarifLocation(at).WithID(i + 1))
	}
	return res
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
