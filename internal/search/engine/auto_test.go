package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

var auto = engine.Config{Faults: system.AutoFaults, Data: true}

func calls(operations ...string) (xml string) {
	for _, op := range operations {
		xml += `<invoke partnerLink="p" operation="` + op + `"/>`
	}
	return xml
}

func rounds(count, body string) string {
	return `<forEach counterName="i" parallel="yes"><startCounterValue>1</startCounterValue><finalCounterValue>` + count +
		`</finalCounterValue><scope><sequence>` + body + `</sequence></scope></forEach>`
}

func resultOf(t *testing.T, m system.Model, sentence string, cfg engine.Config) *engine.Result {
	r, err := engine.CheckRule(t.Context(), m, modeltest.Rule(t, m, sentence), cfg)
	require.NoError(t, err)
	return r
}

func TestAutoForgivesOnlyWhatCouldBeRepaired(t *testing.T) {
	saga := `<scope><sequence>` + calls("order") + `<scope><compensationHandler>` + calls("refund") + `</compensationHandler>` + calls("pay") + `</scope>` + calls("ship") + `</sequence></scope>`
	for sentence, want := range map[string]engine.Verdict{
		"p.order LeadsTo p.ship":   engine.Holds,
		"p.ship Precedes p.refund": engine.Holds,
		"p.refund LeadsTo p.order": engine.Holds,
		"p.refund IsAbsent":        engine.Violated,
		"end:faulted IsAbsent":     engine.Violated,
		// Each half could still be met, but not both.
		"p.refund LeadsTo p.order And p.order Exists at most 1 times": engine.Violated,
	} {
		for _, reference := range []bool{false, true} {
			cfg := auto
			cfg.Reference = reference
			assert.Equal(t, want, modeltest.Verdict(t, processOf(t, saga), sentence, cfg), sentence)
		}
	}
}

func TestAutoSearchesOnceWhereThatIsEnough(t *testing.T) {
	m, sentence := processOf(t, calls("order", "ship")), "p.order LeadsTo p.ship"
	assert.Equal(t, resultOf(t, m, sentence, engine.Config{Faults: system.ExpectedFaults}).States, resultOf(t, m, sentence, auto).States)
}

func TestWhatCanFail(t *testing.T) {
	copying := func(from, to string) string {
		return `<assign><copy><from>` + from + `</from><to>` + to + `</to></copy></assign>`
	}
	test := func(condition string) string { return `<if><condition>` + condition + `</condition><empty/></if>` }
	for _, c := range [][2]string{
		{copying("'a'", "$s"), ""},
		{copying("<literal>a</literal>", "$doc/t:a"), ""},
		{copying("concat($s, 'a')", "$s"), ""},
		{test("$s = 'a' and count($doc/t:a) > 0"), ""},
		{`<wait><for>'PT1H'</for></wait>`, ""},
		{copying("$doc/t:a", "$s"), "selectionFailure"},
		{copying("$s", "$doc/t:a"), "selectionFailure"},
		{copying("'a'", "$doc/t:a[2]"), "selectionFailure"},
		{test("$doc/t:a = 'a'"), "selectionFailure"},
		{test("$unset = 'a'"), "uninitializedVariable"},
		{copying("t:lookUp($s)", "$s"), "unforeseen"},
		{`<wait><until>$s</until></wait>`, "invalidExpressionValue"},
		{rounds("$s", "<empty/>"), "invalidExpressionValue"},
	} {
		m := processOf(t, `<scope><variables><variable name="s" type="t:s"><from>'a'</from></variable><variable name="unset" type="t:s"/>
<variable name="doc" element="t:doc"><from><literal><t:doc/></literal></from></variable></variables>`+c[0]+`</scope>`)
		if c[1] == "" {
			assert.Equal(t, engine.Holds, modeltest.Verdict(t, m, "end:faulted IsAbsent", auto), c[0])
		} else {
			assert.Equal(t, engine.Violated, modeltest.Verdict(t, m, "fault:"+c[1]+" IsAbsent", auto), c[0])
		}
	}
}

func TestHandlersThatOnlyDataOrCodeCanStart(t *testing.T) {
	for _, scope := range []string{
		`<faultHandlers><catch faultName="x:runtimeFault">` + calls("alert") + `</catch></faultHandlers>
<extensionActivity><x:exec language="java">Check.run();</x:exec></extensionActivity>`,
		`<faultHandlers><catchAll>` + calls("alert") + `</catchAll></faultHandlers>
<eventHandlers><onAlarm><for>t:patience('long')</for><scope><empty/></scope></onAlarm></eventHandlers><empty/>`,
	} {
		m := processOf(t, `<scope xmlns:x="http://schemas.oracle.com/bpel/extension">`+scope+`</scope>`)
		for _, reference := range []bool{false, true} {
			assert.Equal(t, engine.Violated, modeltest.Verdict(t, m, "p.alert IsAbsent", engine.Config{Faults: system.AutoFaults, Reference: reference}), scope)
		}
	}
}

func TestAssumes(t *testing.T) {
	m := processOf(t, calls("order", "ship"))
	assert.Equal(t, []string{"The calls p.order and p.ship do not fail unexpectedly."}, resultOf(t, m, "p.order LeadsTo p.ship", auto).Assumes)
	assert.Empty(t, resultOf(t, m, "p.order Precedes p.ship", auto).Assumes)
	waiting := processOf(t, `<receive partnerLink="c" operation="paid"/>`)
	assert.Equal(t, []string{"The wait for c.paid comes to an end."}, resultOf(t, waiting, "c.go LeadsTo c.paid", auto).Assumes)
	var many strings.Builder
	for i := range 500 {
		many.WriteString(calls(fmt.Sprint("op", i)))
	}
	assumes := resultOf(t, processOf(t, many.String()), "p.op499 Exists", auto).Assumes
	require.Len(t, assumes, 1)
	assert.Contains(t, assumes[0], "p.op7 and 492 others")
}

func TestBoundsFollowTheRule(t *testing.T) {
	m := processOf(t, rounds("6", calls("reserve", "confirm")))
	for sentence, want := range map[string]engine.Verdict{
		"p.reserve Exists at most 5 times Before p.confirm":                                engine.Violated,
		"p.reserve Exists at most 6 times Before p.confirm":                                engine.Holds,
		"Not (p.reserve Exists at least 4 times Before p.confirm)":                         engine.Violated,
		"c.go Precedes p.reserve Then p.reserve Then p.reserve Between c.go And p.confirm": engine.Violated,
	} {
		assert.Equal(t, want, modeltest.Verdict(t, m, sentence, auto), sentence)
	}
	cfg := auto
	cfg.Limits.MaxStates = 2000
	r := resultOf(t, processOf(t, rounds("200", calls("reserve", "confirm"))), "p.reserve Exists at most 150 times Before p.confirm", cfg)
	assert.Equal(t, engine.Undecided, r.Verdict)
	assert.Contains(t, r.Limit, "bounds")
}

func TestMissingFileLeavesRulesUndecided(t *testing.T) {
	m := processOf(t, calls("order", "ship"))
	m.Info().Gaps = []system.Gap{{Missing: "audit.sbpel"}}
	formula, err := ctl.Check(t.Context(), m, modeltest.Query(t, m, "EF p.ship"), auto, "")
	require.NoError(t, err)
	for _, r := range []*engine.Result{formula, resultOf(t, m, "p.order Precedes p.ship", auto)} {
		assert.Equal(t, engine.Undecided, r.Verdict)
		assert.Contains(t, r.Limit, "audit.sbpel")
	}
	assert.Equal(t, engine.Violated, modeltest.Verdict(t, m, "p.ship Precedes p.order", auto))
}
