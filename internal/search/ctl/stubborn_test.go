package ctl_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func TestFortyBranchesNeedFewStates(t *testing.T) {
	fork, join, branches := "fork: i ->", "join:", ""
	for i := range 40 {
		fork, join = fork+fmt.Sprintf(" a%d", i), join+fmt.Sprintf(" b%d", i)
		branches += fmt.Sprintf("; t%d: a%[1]d -> b%[1]d", i)
	}
	m, err := petri.Parse("n.pnml", modeltest.Net("i", fork+"; "+join+" -> o; twice: a0 b0 -> o"+branches))
	require.NoError(t, err)
	for text, want := range map[string]engine.Verdict{
		"AG EF end:completed": engine.Holds, "EF join": engine.Holds, "EF twice": engine.Violated, "AG !t39": engine.Violated,
		"AG (t1 -> AF join)": engine.Undecided,
	} {
		got, err := ctl.Check(t.Context(), m, modeltest.Query(t, m, text), engine.Config{Limits: graph.Limits{MaxStates: 5000}}, "")
		require.NoError(t, err)
		assert.Equal(t, want, got.Verdict, text)
	}
}
