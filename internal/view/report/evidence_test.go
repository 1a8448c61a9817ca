package report_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
	"github.com/bpelcheck/bpelcheck/propols"
)

func violated(rule string, severity result.Severity, findings int) *result.Result {
	r := &result.Result{Rule: rule, Verdict: result.Violated, Severity: severity}
	for i := range findings {
		r.Findings = append(r.Findings, &result.Finding{Severity: severity, Location: result.Location{File: "p.bpel", Line: i + 1}})
	}
	r.Lead = r.Findings[0]
	return r
}

func TestCSVKeepsTextAsText(t *testing.T) {
	broken := violated("-1+2", propols.Error, 3)
	broken.Findings[1].Suppression = &result.Suppression{Waiver: true, Reason: "insured", Expires: "2030-01-01"}
	r := &result.Report{
		Processes: []*result.Process{{File: "@p.bpel", Name: ` =SUM(1,"2")`, Results: []*result.Result{
			broken, {Rule: "a,\nb", Verdict: result.Holds, Assumes: []string{"Pay succeeds."}},
		}}},
		Errors: []source.Diagnostic{{File: "q.bpel"}},
	}
	var out bytes.Buffer
	require.NoError(t, report.CSV(&out, r, report.Options{}))
	rows, err := csv.NewReader(&out).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 4)
	assert.Equal(t, []string{"file", "process", "rule", "verdict"}, rows[0][:4])
	assert.Equal(t, []string{"'@p.bpel", `' =SUM(1,"2")`, "'-1+2", "violated", "error", "violated", "2", "1", "0", "p.bpel:1"}, rows[1][:10])
	assert.Contains(t, rows[1], "waived until 2030-01-01: insured")
	assert.Subset(t, rows[2], []string{`a,\nb`, "holds", "assuming", "Pay succeeds."})
	assert.Subset(t, rows[3], []string{"q.bpel", "unreadable"})
}

func TestAnnotationsStayWithinTenOfEachLevel(t *testing.T) {
	p := &result.Process{Results: []*result.Result{violated("noted", propols.Note, 12), violated("many", propols.Error, 30)}}
	for i := range 9 {
		p.Results = append(p.Results, violated(fmt.Sprint("rule", i), propols.Error, 1))
	}
	var out bytes.Buffer
	require.NoError(t, report.GitHub(&out, &result.Report{Processes: []*result.Process{p}}, report.Options{}))
	text := out.String()
	assert.True(t, strings.HasPrefix(text, "::error "))
	for part, n := range map[string]int{"::error ": 10, "::notice ": 10, "title=many": 1, "title=rule": 9, "[many]": 29, "[noted]": 2} {
		assert.Equal(t, n, strings.Count(text, part), part)
	}
}
