package engine_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// Each b asks for another b, so the first member of the chain cannot change the
// verdict. It still answers a, which must not be blamed.
func TestRunShowsStepsThatOnlyDecideTheBlame(t *testing.T) {
	model := processOf(t, `<invoke name="a" partnerLink="p" operation="a"/>
<flow><links><link name="l"/></links>
<scope name="s"><sources><source linkName="l"/></sources><empty/></scope>
<invoke name="b" partnerLink="p" operation="b"><targets><target linkName="l"/></targets></invoke>
</flow>`)
	steps := model.Info().Steps
	for _, answer := range []string{"activity:s", "done:s", "link:l"} {
		for _, reference := range []bool{false, true} {
			rule := modeltest.Rule(t, model, "p.a | p.b LeadsTo "+answer+" Then p.b")
			result, err := engine.CheckRule(t.Context(), model, rule, engine.Config{Faults: system.NoFaults, Reference: reference})
			require.NoError(t, err)
			assert.Equal(t, []string{"invoke b p.b"}, offenders(result), answer)
			require.NotEmpty(t, result.Findings)
			shown := slices.ContainsFunc(result.Findings[0].Trace.Steps, func(s system.StepID) bool { return steps[s].Event() == answer })
			assert.True(t, shown, answer)
		}
	}
}

func TestMissingReplyIsBlamedWhereTheRunEnds(t *testing.T) {
	const reply = `<reply partnerLink="c" operation="go"/>`
	when := func(name, body string) string {
		return `<if name="` + name + `"><condition>t:` + name + `()</condition>` + body + `</if>`
	}
	for body, want := range map[string][]string{
		when("a", `<exit name="A"/>`) + when("b", `<exit name="B"/>`) + reply: {"exit A", "exit B"},
		when("a", reply):  {"then"},
		`<exit/>` + reply: {"exit"},
		`<if><condition>false()</condition>` + reply + `</if>`: {"receive c.go"},
	} {
		results := modeltest.Builtins(t, processOf(t, body), engine.Config{})
		assert.Equal(t, want, offenders(results["builtin/missing-reply"]), body)
	}
}

// In the endless run a may come twice in one lap, but b can always follow, so only b is never answered.
func TestOneLapOfAnEndlessRunBlamesNobodyElse(t *testing.T) {
	model := processOf(t, `<while><condition>true()</condition><pick>
<onMessage partnerLink="c" operation="m"><sequence name="q"><invoke name="b" partnerLink="p" operation="b"/><empty/></sequence></onMessage>
<onAlarm><for>'PT1S'</for><invoke name="a" partnerLink="p" operation="a"/></onAlarm>
</pick></while>`)
	for _, reference := range []bool{false, true} {
		rule := modeltest.Rule(t, model, "p.* LeadsTo p.b After activity:q")
		result, err := engine.CheckRule(t.Context(), model, rule, engine.Config{Faults: system.NoFaults, Reference: reference})
		require.NoError(t, err)
		assert.Equal(t, []string{"invoke b p.b"}, offenders(result))
	}
}
