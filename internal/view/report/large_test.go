package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/result/document"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// violations has a process for each severity, with one finding and a run of two steps.
func violations(severities ...result.Severity) *result.Report {
	r := &result.Report{}
	for i, severity := range severities {
		run := &result.Run{Steps: make([]result.Step, 2), Loop: -1}
		f := &result.Finding{Severity: severity, Message: fmt.Sprint("<", i, ">"), Counterexample: run, Location: result.Location{File: "p.bpel"}}
		r.Processes = append(r.Processes, &result.Process{Info: &system.Info{}, Results: []*result.Result{{
			Rule: fmt.Sprint("rule", i), Verdict: result.Violated, Fails: true, Severity: severity,
			Findings: []*result.Finding{f}, Lead: f, Locations: []result.Location{f.Location},
		}}})
	}
	return r
}

func TestStreamedJSONIsTheDocument(t *testing.T) {
	for _, r := range []*result.Report{violations(), violations(propols.Error), violations(propols.Note, propols.Error)} {
		var whole, streamed bytes.Buffer
		require.NoError(t, writeJSON(&whole, document.New(r)))
		require.NoError(t, JSON(&streamed, r, Options{}))
		assert.Equal(t, whole.String(), streamed.String())
	}
}

func TestSARIFKeepsTheGravest(t *testing.T) {
	r := violations(propols.Note, propols.Warning, propols.Warning, propols.Error)
	var out bytes.Buffer
	require.NoError(t, writeSARIF(&out, r, Options{}, room{alerts: 2, steps: 3, notices: 5, bytes: maxUpload}))
	log, err := sarif.FromBytes(out.Bytes())
	require.NoError(t, err)
	require.NoError(t, log.Validate())
	run := log.Runs[0]
	require.Len(t, run.Results, 2)
	for i, want := range []struct {
		rule  string
		flows int
	}{{"rule1", 0}, {"rule3", 1}} {
		assert.Equal(t, want.rule, *run.Results[i].RuleID)
		assert.Equal(t, want.rule, *run.Tool.Driver.Rules[run.Results[i].RuleIndex].ID)
		assert.Len(t, run.Results[i].CodeFlows, want.flows)
	}
	assert.Contains(t, *run.Invocations[0].ToolExecutionNotifications[0].Message.Text, "2 of 4 results, the runs of 1 more")
}

func TestSARIFShrinksUntilItCanBeUploaded(t *testing.T) {
	r := violations(propols.Note, propols.Error)
	noise := make([]byte, 20_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, p := range r.Processes {
		p.Results[0].Lead.Message = fmt.Sprintf("%x", noise)
	}
	var out bytes.Buffer
	require.NoError(t, writeSARIF(&out, r, Options{}, room{alerts: 2, steps: 10, notices: 10, bytes: 35_000}))
	var log struct {
		Runs []struct{ Results []struct{ Level string } }
	}
	require.NoError(t, json.Unmarshal(out.Bytes(), &log))
	assert.Equal(t, []struct{ Level string }{{"error"}}, log.Runs[0].Results)
}
