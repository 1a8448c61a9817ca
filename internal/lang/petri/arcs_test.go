package petri_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func TestSpellingsOfArcs(t *testing.T) {
	const head = `<pnml><net><place id="i" initialMarking="3" invariant="&lt; inf"/><place id="o"/><transition id="t" name="T"/>`
	const plain = `<arc source="i" target="t" type="timed" inscription="[0,inf)"/><outputArc source="t" target="o" inscription="1"/>`
	for arcs, runs := range map[string]string{
		plain: "T T T stuck",
		plain + `<arc source="o" target="t" type="tapnInhibitor" inscription="[0,inf)" weight="2"/>`: "T T stuck",
		plain + `<inhibitorArc source="o" target="t"/>`:                                              "T stuck",
		plain + `<arc source="o" target="t" type="inhibitor"><type value="normal"/></arc>`:           "T stuck",
		`<transportArc source="i" transition="t" target="o" weight="2"/>`:                            "T stuck",
	} {
		assert.Equal(t, runs, modeltest.Runs(t, parse(t, "n.pnml", head+arcs+"</net></pnml>"), system.NoFaults, 4), arcs)
	}
	for arcs, want := range map[string]string{
		`<transferArc source="i" target="t"/>`:                          `arcs of type "transfer"`,
		`<arc source="i" target="t" type="timed" inscription="[2,5]"/>`: "time limits",
		`<arc source="i" target="t" weight="Batch"/>`:                   "whole number",
	} {
		_, err := petri.Parse("n.pnml", []byte(head+arcs+"</net></pnml>"))
		assert.ErrorContains(t, err, want)
	}
}

func TestAMissingFinalMarkingIsNamed(t *testing.T) {
	r := modeltest.Builtins(t, net(t, "i", "a: i ->"), engine.Config{})["builtin/deadlock"]
	assert.Contains(t, r.Findings[0].Message, "a final marking is missing")
}
