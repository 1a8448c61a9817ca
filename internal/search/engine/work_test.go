package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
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

// counters returns a net of 10^8 states, with some more transitions. No two of its steps are independent.
func counters(t *testing.T, more string) system.Model {
	var initial, transitions string
	for i := range 8 {
		initial += strings.Repeat(fmt.Sprintf(" a%d", i), 9)
		transitions += fmt.Sprintf("u%d: a%[1]d key -> b%[1]d key; d%[1]d: b%[1]d key -> a%[1]d key; ", i)
	}
	net, err := petri.Parse("n.pnml", modeltest.Net("key"+initial, transitions+more))
	require.NoError(t, err)
	return net
}

func TestAViolatedCheckLeavesMostOfItsWork(t *testing.T) {
	work := graph.NewAccount(graph.Second)
	cfg := engine.Config{Encore: graph.Second / 100, Limits: graph.Limits{Work: work}}
	r, err := engine.Run(t.Context(), counters(t, "stop: key ->"), system.Waits, cfg, func(p *engine.Pass) error {
		found, err := p.Inspect(engine.Inspection{Stuck: func([]system.Wait) []engine.Finding { return []engine.Finding{{}} }})
		p.Report(found...)
		return err
	})
	require.NoError(t, err)
	require.Equal(t, engine.Violated, r.Verdict)
	require.Contains(t, r.Limit, "budget of work")
	require.Greater(t, work.Unspent(), int64(graph.Second*9/10))
}

func TestTransitionsThatNeverFireCostWork(t *testing.T) {
	states := func(idle int) int {
		var more []string
		for i := range idle + 1 {
			more = append(more, fmt.Sprintf("x%d: key never -> a0 never", i))
		}
		m := counters(t, strings.Join(more, "; "))
		cfg := engine.Config{Without: system.Prove, Limits: graph.Limits{Work: graph.NewAccount(graph.Second / 50)}}
		r, err := engine.CheckRule(t.Context(), m, modeltest.Rule(t, m, "x0 IsAbsent"), cfg)
		require.NoError(t, err)
		require.Equal(t, engine.Undecided, r.Verdict)
		return r.States
	}
	require.Less(t, 2*states(5000), states(0))
}
