package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// In this net "pump" fills p without end and no run ever ends, so only a prefix can decide.
func TestAnUnboundedNetBreaksARuleOnlyByADoomedPrefix(t *testing.T) {
	model, err := petri.Parse("n.pnml", modeltest.Net("i", "pay: i -> j; pump: j -> j p; ship: q -> o"))
	require.NoError(t, err)
	for _, c := range []struct {
		sentence string
		outcomes []system.Outcome
		want     engine.Verdict
	}{
		{"pay IsAbsent", nil, engine.Violated},
		{"ship Precedes pay", nil, engine.Violated},
		{"pay LeadsTo ship", nil, engine.Undecided},                            // a longer run might still repair it
		{"ship IsAbsent", nil, engine.Undecided},                               // true, but no search can see all states
		{"pay IsAbsent", []system.Outcome{system.Completed}, engine.Undecided}, // the run might not be judged
	} {
		rule := modeltest.Rule(t, model, c.sentence)
		rule.Outcomes = c.outcomes
		result, err := engine.CheckRule(t.Context(), model, rule, engine.Config{})
		require.NoError(t, err)
		require.Equal(t, c.want, result.Verdict, c.sentence)
		if c.want == engine.Undecided {
			assert.Contains(t, result.Limit, "unbounded", c.sentence)
			continue
		}
		run := result.Findings[0].Trace
		assert.True(t, run.Partial, c.sentence)
		assert.Equal(t, "activity:pay", model.Info().Steps[run.Steps[run.Decisive]].Event(), c.sentence)
	}
}
