package petri_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/deploy"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func parse(t testing.TB, path, text string) system.Model {
	m, err := petri.Parse(path, []byte(text))
	require.NoError(t, err)
	return m
}

func net(t testing.TB, initial, transitions string) system.Model {
	return parse(t, "n.pnml", string(modeltest.Net(initial, transitions)))
}

func TestMeaning(t *testing.T) {
	for _, c := range []struct{ name, initial, transitions, runs, faults string }{
		{"an unmarked workflow net", "", "a: i -> p q; b: p -> r; c: q -> s; d: r s -> o", "a b c d; a c b d", ""},
		{"a choice into a join", "", "a: i -> p; b: i -> q; c: p q -> o", "a stuck; b stuck", "can-finish dead-activity(c) deadlock(c)"},
		{"a fork into a merge", "", "a: i -> p q; b: p -> o; c: q -> o", "a b c stuck; a c b stuck", "can-finish deadlock proper-completion(o) safeness(o)"},
		{"two sinks are no end", "i", "a: i -> p; b: i -> q", "a stuck; b stuck", "deadlock"},
		{"weights", "i", "a: i -> p p; b: p p -> o", "a b", "safeness(p)"},
		{"an inhibitor arc", "i", "a: i -> p q; b: p -> r; c: q !p -> s; d: r s -> o", "a b c d", ""},
		{"a reset arc", "i", "a: i -> p q; b: p -> r; c: q *p *r -> o; d: r q -> o", "a b c; a b d; a c", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := net(t, c.initial, c.transitions)
			assert.Equal(t, c.runs, modeltest.Runs(t, m, system.NoFaults, 6))
			assert.Equal(t, c.faults, modeltest.Faults(t, m, engine.Config{}))
		})
	}
}

func TestUnboundedness(t *testing.T) {
	for transitions, unbounded := range map[string]bool{
		"a: i -> i p":                   true,
		"a: i -> i p; b: i *p -> o":     true,
		"a: i -> j p; b: j *p -> i p":   false,
		"a: i !p -> i p; b: i p -> o":   false,
		"a: i -> j p; b: j -> i; c: ->": true,
	} {
		_, err := engine.CountStates(t.Context(), net(t, "i", transitions), engine.Config{Limits: graph.Limits{MaxStates: 1000}})
		if unbounded {
			assert.ErrorContains(t, err, "unbounded: p", transitions)
		} else {
			assert.NoError(t, err, transitions)
		}
	}
}

func TestFlavours(t *testing.T) {
	const arcs = `<arc source="i" target="t"/><arc source="t" target="o"/>`
	for name, c := range map[string]struct{ body, runs string }{
		"pages and references": {`<page><place id="i"/><page><referencePlace id="r" ref="i"/><transition id="t"/></page></page>
			<place id="o"/><arc source="r" target="t"/><arc source="t" target="o"/>`, "t"},
		"PIPE": {`<place id="i"><initialMarking><value>Default,2</value></initialMarking></place>
			<place id="o"><capacity><value>1</value></capacity></place><transition id="t"><name><value>Go</value></name></transition>` + arcs, "Go stuck"},
		"ProM 6": {`<place id="i"/><place id="o"/><transition id="t"><toolspecific activity="$invisible$"/></transition>` + arcs, ""},
		"ProM 5": {`<place id="i"/><place id="o"/><transition id="t"><name><text>A\ncomplete</text></name>
			<toolspecific><logevent><name>A</name><type>complete</type></logevent></toolspecific></transition>` + arcs, "A"},
		"WoPeD": {`<place id="i"/><place id="o"/><transition id="t"/>` + arcs + `<page id="t"><net><place id="i"/><place id="o"/>
			<transition id="u"/><arc source="i" target="u"/><arc source="u" target="o"/></net></page>`, "u"},
		"an end that can be left": {`<place id="i"><initialMarking><text>1</text></initialMarking></place><transition id="t"/>
			<arc source="i" target="t"/><arc source="t" target="i"/><finalmarkings><marking><place idref="i"><text>1</text></place></marking></finalmarkings>`, "; t; t t"},
	} {
		assert.Equal(t, c.runs, modeltest.Runs(t, parse(t, "n.pnml", "<pnml><net>"+c.body+"</net></pnml>"), system.NoFaults, 2), name)
	}
}

const shop = `PLACE INTERNAL s0, s1, s2; INPUT order {$ MAX_OCCURRENCES = 1 $}; OUTPUT goods;
INITIALMARKING s0; FINALCONDITION (s2 = 1 OR s0>=7) AND NOT s1 > 0 AND ALL_OTHER_PLACES_EMPTY;
TRANSITION take CONSUME s0, order; PRODUCE s1;
TRANSITION ship CONSUME s1: 1; PRODUCE s2, goods;`

func TestCompose(t *testing.T) {
	const head = "INTERFACE PORT shop INPUT goods; OUTPUT order; PLACE c0, c1, c2; INITIALMARKING c0; FINALMARKING c2;"
	assert.Equal(t, "take ship", modeltest.Runs(t, parse(t, "shop.owfn", shop), system.NoFaults, -1))
	for _, c := range []struct{ client, runs, faults string }{
		{"TRANSITION ask CONSUME c0; PRODUCE c1, order; TRANSITION get CONSUME c1, goods; PRODUCE c2;", "ask take ship get", ""},
		{"TRANSITION ask CONSUME c0; PRODUCE c2, order;", "ask take ship", "proper-completion(goods)"},
		{"TRANSITION get CONSUME c0, goods; PRODUCE c1; TRANSITION ask CONSUME c1; PRODUCE c2, order;", "stuck",
			"can-finish dead-activity(take,ship,get,ask) deadlock(take,get)"},
		{"TRANSITION idle CONSUME c0; PRODUCE c0;", "", "can-finish(idle) dead-activity(take,ship) deadlock(take)"},
	} {
		m, err := deploy.Compose(t.Context(), []system.Model{parse(t, "shop.owfn", shop), parse(t, "client.owfn", head+c.client)}, deploy.Options{})
		require.NoError(t, err)
		assert.Equal(t, c.runs, modeltest.Runs(t, m, system.NoFaults, 5))
		assert.Equal(t, c.faults, modeltest.Faults(t, m, engine.Config{}))
	}
}

func TestSynchronousChannels(t *testing.T) {
	const text = `INTERFACE INPUT; OUTPUT; SYNCHRONOUS c; PLACE p, q, r; INITIALMARKING p; FINALMARKING r;
		TRANSITION X1 CONSUME p; PRODUCE q; TRANSITION X2 CONSUME q; PRODUCE r; SYNCHRONIZE c;`
	m, err := deploy.Compose(t.Context(), []system.Model{parse(t, "a.owfn", strings.ReplaceAll(text, "X", "a")), parse(t, "b.owfn", strings.ReplaceAll(text, "X", "b"))}, deploy.Options{})
	require.NoError(t, err)
	assert.Equal(t, "a1 b1 a2 b2; a1 b1 b2 a2; b1 a1 a2 b2; b1 a1 b2 a2", modeltest.Runs(t, m, system.NoFaults, -1))
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"<place id='p'/>\n<place id='p'/>":                                                 `n.pnml:2:1: the id "p" is used twice`,
		"<transition id='t'/>\n<arc source='x' target='t'/>":                               `n.pnml:2:1: no place has the id "x"`,
		"<place id='p'/><arc source='p' target='p'/>":                                      "neither",
		"<place id='p'><initialMarking><text>-1</text></initialMarking></place>":           "expected a whole number",
		"<place id='p'><hlinitialMarking/></place>":                                        "coloured net",
		"<referencePlace id='r' ref='r'/><transition id='t'/><arc source='r' target='t'/>": "no place",
	} {
		_, err := petri.Parse("n.pnml", []byte("<pnml><net>"+text+"</net></pnml>"))
		assert.ErrorContains(t, err, want)
	}
	for text, want := range map[string]string{
		"":                              `n.owfn:1: expected "PLACE"`,
		"PLACE p;\nINITIALMARKING q;":   `n.owfn:2: the place "q" is not declared`,
		"PLACE p;\n{ open":              "n.owfn:2: this comment is never closed",
		"PLACE p; INITIALMARKING p: x;": "expected a whole number",
		"PLACE p; INITIALMARKING; FINALCONDITION " + strings.Repeat("(", 5000): "nested more than",
	} {
		_, err := petri.Parse("n.owfn", []byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(shop), true)
	f.Add(modeltest.Net("i", "a: i -> p q; b: p !q *i -> o"), false)
	f.Fuzz(func(t *testing.T, data []byte, open bool) {
		m, err := petri.Parse(map[bool]string{true: "n.owfn", false: "n.pnml"}[open], data)
		if err != nil {
			require.NotEmpty(t, source.Diagnostics("", err)[0].File)
			return
		}
		modeltest.Builtins(t, m, engine.Config{Limits: graph.Limits{MaxStates: 200}})
	})
}

func TestFurtherNetsAreReported(t *testing.T) {
	m := parse(t, "n.pnml", "<pnml><net id='a'/>\n<net id='b'/></pnml>")
	assert.Equal(t, []string{"the file has 2 nets, and only the first, on line 1, is read"}, m.Info().Warnings)
	require.Len(t, m.Info().Gaps, 1)
	assert.Equal(t, 2, m.Info().Gaps[0].Line)
}
