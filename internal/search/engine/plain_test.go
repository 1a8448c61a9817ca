package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func TestRunIsNotEndlessIfAFaultCanEndIt(t *testing.T) {
	const call = `<invoke partnerLink="p" operation="a"/>`
	forever := func(body string) string { return `<while><condition>true()</condition>` + body + `</while>` }
	for body, outcome := range map[string]system.Outcome{
		call + forever(`<empty/>`): system.Endless,
		forever(call):              system.Faulted,
		`<flow>` + forever(`<empty/>`) + forever(call) + `</flow>`:                        system.Faulted,
		forever(`<if><condition>t:x()</condition><empty/><else>` + call + `</else></if>`): system.Faulted,
	} {
		model := processOf(t, body+`<invoke partnerLink="p" operation="b"/>`)
		for _, reference := range []bool{false, true} {
			cfg := engine.Config{Faults: system.AllFaults, Reference: reference}
			result, err := engine.CheckRule(t.Context(), model, modeltest.Rule(t, model, "p.b Exists"), cfg)
			require.NoError(t, err)
			require.Len(t, result.Findings, 1)
			assert.Equal(t, outcome, result.Findings[0].Trace.Outcome, body)
		}
	}
}
