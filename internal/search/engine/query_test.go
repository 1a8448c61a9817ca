package engine_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func TestAModelFailsOnWhatItCannotHonour(t *testing.T) {
	net, err := petri.Parse("n.pnml", modeltest.Net("i", "a: i -> o"))
	require.NoError(t, err)
	_, err = net.System(t.Context(), system.Query{Given: "$x = 1"})
	require.ErrorContains(t, err, "given")
	_, err = processOf(t, "<empty/>").System(t.Context(), system.Query{Preserve: system.Preserve{Aspect: system.TokenCounts}})
	require.ErrorContains(t, err, "cannot show")
}

func TestACancelledSearchIsUndecidedAndHarmsNoLaterOne(t *testing.T) {
	model := processOf(t, `<while><condition>true()</condition><invoke partnerLink="p" operation="a"/></while>`)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	cfg := engine.Config{Data: true}
	result, err := engine.CheckRule(ctx, model, modeltest.Rule(t, model, "p.a IsAbsent"), cfg)
	require.NoError(t, err)
	assert.Equal(t, engine.Undecided, result.Verdict)
	result, err = ctl.Check(ctx, model, modeltest.Query(t, model, "AG true"), cfg, "")
	require.NoError(t, err)
	assert.Equal(t, engine.Undecided, result.Verdict)
	assert.Equal(t, engine.Violated, modeltest.Verdict(t, model, "p.a IsAbsent", cfg))
}
