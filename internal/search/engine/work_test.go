package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/generate"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func TestTheBudgetOfWork(t *testing.T) {
	b := generate.Families["flags"](16)
	p, err := bpel.Parse("flags.bpel", []byte(b.BPEL), bpel.Options{})
	require.NoError(t, err)
	m := system.ModelOf(p)
	check := func(rule generate.Rule, without system.Reductions) *engine.Result {
		cfg := engine.Config{Faults: system.AllFaults, Data: true, Without: without, Limits: graph.Limits{Work: graph.NewAccount(graph.Second / 20)}}
		r, err := engine.CheckRule(t.Context(), m, modeltest.Rule(t, m, rule.Sentence()), cfg)
		require.NoError(t, err)
		return r
	}
	for _, rule := range b.Rules {
		r := check(rule, 0)
		require.Empty(t, r.Limit, rule.Name)
		require.Equal(t, rule.Holds, r.Verdict == engine.Holds, rule.Name)
	}
	r := check(b.Rules[1], system.Refine)
	require.Equal(t, engine.Undecided, r.Verdict)
	require.Regexp(t, `budget of work was spent on .* the flow at line \d+; try --timeout`, r.Limit)
	require.Equal(t, r.States, check(b.Rules[1], system.Refine).States, "work is counted, not timed")
}
