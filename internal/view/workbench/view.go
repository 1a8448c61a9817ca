package workbench

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
	"github.com/bpelcheck/bpelcheck/internal/view/scene"
)

// The types of this file and of model.go are what the page is given. They are
// described for it in web/types.d.ts.

type overview struct {
	Summary string `json:"summary"`
	Status  int    `json:"status"`
	// Rules says which rules files were used.
	Rules string `json:"rules"`
	// Problems are the errors and warnings about the input, as the command prints them.
	Problems  []string `json:"problems,omitempty"`
	Processes []row    `json:"processes"`
	// Errors counts the problems that are no mere warnings. They come first.
	Errors int `json:"errors"`
	// Date is set in a report, which then has an attestation.
	Date string `json:"date,omitempty"`
	// Live and Version are set by the server. Version changes with the files.
	Live    bool   `json:"live,omitempty"`
	Version string `json:"version,omitempty"`
}

type row struct {
	File  string `json:"file"`
	Name  string `json:"name"`
	Cells []cell `json:"cells"`
}

type cell struct {
	Rule     string          `json:"rule"`
	Status   string          `json:"status"`
	Severity string          `json:"severity"`
	Standing result.Standing `json:"standing"`
	// Count is that of the findings that count, and Accepted that of the others.
	Count    int `json:"count,omitempty"`
	Accepted int `json:"accepted,omitempty"`
	// Share is that of the cases of a log that break the rule.
	Share string `json:"share,omitempty"`
}

type verdict struct {
	cell
	Description string       `json:"description,omitempty"`
	Sentence    string       `json:"sentence,omitempty"`
	Limit       string       `json:"limit,omitempty"`
	English     string       `json:"english"`
	Message     string       `json:"message"`
	Assumes     []string     `json:"assumes,omitempty"`
	Findings    []finding    `json:"findings,omitempty"`
	Witness     *scene.Scene `json:"witness,omitempty"`
	Cases       *caseCounts  `json:"cases,omitempty"`
}

type finding struct {
	// Fingerprint names it in an address, which so outlasts other findings.
	Fingerprint string       `json:"fingerprint,omitempty"`
	Severity    string       `json:"severity"`
	Message     string       `json:"message"`
	File        string       `json:"file"`
	Line        int          `json:"line"`
	Accepted    string       `json:"accepted,omitempty"`
	Scene       *scene.Scene `json:"scene"`
}

// maxText cuts the English of a rule with hundreds of parts.
const maxText = 1500

func newOverview(r *result.Report, amount report.Source) *overview {
	o := &overview{Summary: report.Summary(r), Status: r.ExitStatus(), Rules: report.RulesUsed(r), Processes: []row{}, Errors: len(r.Errors)}
	for i, d := range slices.Concat(r.Errors, r.Warnings) {
		if amount != report.AllSource {
			d.Source = ""
		}
		if i >= len(r.Errors) {
			d.Message = "warning: " + d.Message
		}
		o.Problems = append(o.Problems, d.Render())
	}
	for _, p := range r.Processes {
		line := row{File: p.File, Name: p.Name, Cells: []cell{}}
		for _, r := range p.Results {
			line.Cells = append(line.Cells, newCell(r))
		}
		o.Processes = append(o.Processes, line)
	}
	return o
}

func newCell(r *result.Result) cell {
	open, waived, baselined := r.Counts()
	c := cell{Rule: r.Rule, Status: report.Status(r), Severity: string(r.Severity), Standing: r.Standing(), Count: open, Accepted: waived + baselined}
	if r.Cases != nil && len(r.Cases.Violating) > 0 {
		c.Share = result.Percent(len(r.Cases.Violating), r.Cases.Judged)
	}
	return c
}

func newVerdict(info *system.Info, r *result.Result) verdict {
	view := verdict{cell: newCell(r), Description: r.Description, English: printable.Short(r.English, maxText), Message: r.Message, Assumes: r.Assumes}
	if r.Sentence != r.Rule {
		view.Sentence = printable.Short(r.Sentence, maxText)
	}
	if r.Verdict == result.Violated {
		view.Limit = r.Limit
	}
	view.Cases = newCaseCounts(info, r.Cases)
	if r.Witness != nil {
		view.Witness = scene.New(info, r.Witness)
	}
	for _, f := range leadFirst(r) {
		item := finding{
			Fingerprint: f.Fingerprint, Severity: string(f.Severity), Message: f.Message, File: f.Location.File, Line: f.Location.Line,
			Scene: scene.New(info, f.Counterexample, f),
		}
		if f.Suppression != nil {
			item.Accepted = f.Suppression.String()
		}
		view.Findings = append(view.Findings, item)
	}
	return view
}

// leadFirst lists the leading finding, the others that count, and then those that are accepted.
func leadFirst(r *result.Result) []*result.Finding {
	rank := func(f *result.Finding) int {
		switch {
		case f == r.Lead:
			return 0
		case f.Suppression == nil:
			return 1
		default:
			return 2
		}
	}
	return slices.SortedStableFunc(slices.Values(r.Findings), func(a, b *result.Finding) int { return rank(a) - rank(b) })
}
