package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
)

// csvColumns may get more at the end; none is removed or moved.
var csvColumns = strings.Fields(`file process rule verdict severity standing findings waived baselined location message
	accepted assumes limit faults text english cases violating_cases pending_cases sha256 rules_files`)

// maxCell keeps a text within what a spreadsheet takes into one cell.
const maxCell = 16000

// CSV writes a row for each process and rule, and one for each input that could not be used.
func CSV(w io.Writer, r *result.Report, _ Options) error {
	out := csv.NewWriter(w)
	_ = out.Write(csvColumns) // a failed write shows in Error
	rulesFiles := strings.Join(each(r.RulesFiles, slashed), "; ")
	write := func(row map[string]string) {
		row["rules_files"] = rulesFiles
		_ = out.Write(each(csvColumns, func(column string) string { return cellText(row[column]) }))
	}
	for _, p := range r.Processes {
		for _, res := range p.Results {
			write(csvRow(p, res))
		}
	}
	for _, d := range r.Errors {
		write(map[string]string{
			"file": slashed(d.File), "verdict": string(result.Undecided), "severity": "error", "standing": "unreadable",
			"location": place(result.Location{File: slashed(d.File), Line: d.Line}), "message": d.Message,
		})
	}
	if r.Interrupted {
		write(map[string]string{"verdict": string(result.Undecided), "standing": string(result.Unsettled), "message": "The check was interrupted, so rows may be missing."})
	}
	out.Flush()
	return out.Error()
}

func csvRow(p *result.Process, r *result.Result) map[string]string {
	counting, waived, baselined := r.Counts()
	row := map[string]string{
		"file": slashed(p.File), "process": p.Name, "rule": r.Rule, "verdict": string(r.Verdict), "severity": string(r.Severity),
		"standing": string(r.Standing()), "findings": strconv.Itoa(counting), "waived": strconv.Itoa(waived), "baselined": strconv.Itoa(baselined),
		"message": r.Message, "assumes": strings.Join(r.Assumes, " "), "limit": r.Limit, "faults": r.Faults.String(),
		"text": r.Sentence, "english": r.English, "sha256": p.SHA256,
	}
	if r.Lead != nil {
		row["location"] = place(result.Location{File: slashed(r.Lead.Location.File), Line: r.Lead.Location.Line})
	}
	var reasons []string
	for _, f := range r.Findings {
		if f.Suppression != nil {
			reasons = append(reasons, f.Suppression.String())
		}
	}
	slices.Sort(reasons)
	row["accepted"] = strings.Join(slices.Compact(reasons), "; ")
	if c := r.Cases; c != nil {
		row["cases"], row["violating_cases"], row["pending_cases"] = strconv.Itoa(c.Total), strconv.Itoa(len(c.Violating)), strconv.Itoa(c.Pending)
	}
	return row
}

// cellText puts an apostrophe before what a spreadsheet would take for a formula.
func cellText(text string) string {
	if len(text) > maxCell {
		text = printable.Ends(text, maxCell)
	}
	text = printable.Line(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}
