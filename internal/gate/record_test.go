package gate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/gate"
	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
	"github.com/bpelcheck/bpelcheck/propols"
)

func TestAMildFindingDoesNotHideALimit(t *testing.T) {
	model, err := petri.Parse("n.pnml", modeltest.Net("i", "a: i -> o"))
	require.NoError(t, err)
	for _, c := range []struct {
		finding engine.Finding
		limit   string
		want    int
	}{
		{engine.Finding{Mild: true}, "", result.ExitClean},
		{engine.Finding{Mild: true}, "time", result.ExitUndecided},
		{engine.Finding{Note: true}, "time", result.ExitUndecided},
		{engine.Finding{}, "time", result.ExitViolated},
	} {
		r, s := &result.Result{Rule: "builtin/missing-reply", Severity: propols.Error}, rules.NewSubject("n.pnml", model)
		report := &result.Report{Processes: []*result.Process{{Results: []*result.Result{r}}}}
		answer := &engine.Result{Verdict: engine.Violated, Limit: c.limit, Findings: []engine.Finding{c.finding}}
		gate.Open(gate.Options{}, nil, nil, report).Record(s, r, answer, s.Describe)
		assert.Equal(t, c.want, report.ExitStatus(), c)
	}
}
