package report_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
)

func TestEveryFormatShowsAssumptions(t *testing.T) {
	const sentence = "The call Pay succeeds."
	p := &result.Process{Name: "P", Info: &system.Info{}, Results: []*result.Result{
		{Rule: "paid", Verdict: result.Holds, Locations: []result.Location{{}}, Assumes: []string{sentence}},
	}}
	for _, processes := range [][]*result.Process{{p}, {p, p, p, p}} {
		for _, write := range []func(io.Writer, *result.Report, report.Options) error{report.Text, report.JSON, report.JUnit, report.GitHub} {
			var out bytes.Buffer
			require.NoError(t, write(&out, &result.Report{Processes: processes}, report.Options{}))
			assert.Contains(t, out.String(), sentence)
		}
	}
}

func TestLongAssumptionKeepsItsVerb(t *testing.T) {
	res := &result.Result{Verdict: result.Holds, Assumes: []string{"The calls " + strings.Repeat("bank.pay, ", 200) + "and Ship succeed."}}
	var out bytes.Buffer
	require.NoError(t, report.GitHub(&out, &result.Report{Processes: []*result.Process{{Results: []*result.Result{res}}}}, report.Options{}))
	assert.Regexp(t, `^Assumes: The calls .{1,200} succeed\.`, out.String())
}

func TestInterruptionIsAnErrorInJUnit(t *testing.T) {
	var out bytes.Buffer
	require.NoError(t, report.JUnit(&out, &result.Report{Interrupted: true}, report.Options{}))
	assert.Contains(t, out.String(), `errors="1"`)
}

func TestPictureOfManyDeadActivities(t *testing.T) {
	dir := t.TempDir()
	process := `<process name="P" targetNamespace="urn:t" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"><sequence>` +
		strings.Repeat("<if><condition>false()</condition><empty name='Dead'/></if>\n", 100) + "</sequence></process>"
	require.NoError(t, os.WriteFile(filepath.Join(dir, "p.bpel"), []byte(process), 0o600))
	require.NoError(t, report.DOTFiles(dir, session.Check(t.Context(), []string{dir}, session.Options{})))
	picture, err := os.ReadFile(filepath.Join(dir, "p.builtin-dead-activity.dot"))
	require.NoError(t, err)
	assert.Contains(t, string(picture), "Dead")
}
