package bpmn_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/lang/bpmn"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// A claim is a sketch with a rule that holds of it and one that does not. Either may be empty.
type claim struct{ sketch, holds, violated string }

func checkClaims(t *testing.T, cfg engine.Config, claims []claim) {
	t.Helper()
	for _, c := range claims {
		m := draw(t, c.sketch)
		for _, cfg.Reference = range []bool{false, true} {
			for rule, want := range map[string]engine.Verdict{c.holds: engine.Holds, c.violated: engine.Violated} {
				if rule != "" {
					assert.Equal(t, want, modeltest.Verdict(t, m, rule, cfg), "%s: %s", c.sketch, rule)
				}
			}
		}
	}
}

func TestWhenTasksTakeEffect(t *testing.T) {
	checkClaims(t, expected, []claim{
		{"s=start > A=receiveTask > B t.timer@A > B", "A Exists Xor t Exists", "A Precedes B"},
		{"s=start > A=userTask.each:2 > B t.timer@A > B", "A Exists exactly 2 times Xor t Exists", "A Precedes B"},
		{"s=start > A > B t.timer@A > B | u=start.message > C A ~> u C ~> A", "C Precedes A", "A Precedes B"},
		{"s=start > A=receiveTask > B t.timer@A > B", "started:A Precedes B", "started:A LeadsTo A"},
		{"s=start > f=and > A=userTask f > e=end.terminate", "started:A Precedes A", "started:A LeadsTo A"},
		{"s=start > A=manualTask.each:2", "started:A Exists exactly 2 times", "started:A Exists at most 1 times Before A"},
		{"s=start > A=sendTask > B t.timer@A > B", "A Precedes B", "done:A Precedes B"},
		{"s=start > f=and > A=scriptTask f > e=end.terminate", "A Precedes done:A", "A LeadsTo done:A"},
	})
}

func TestUnforeseenFaults(t *testing.T) {
	checkClaims(t, engine.Config{Faults: system.AllFaults}, []claim{
		{"s=start > A=userTask > B", "end:faulted IsAbsent", ""},
		{"s=start > A=serviceTask > B", "failed:A Exists Xor B Exists", "end:faulted IsAbsent"},
		{"s=start > A=call.Other > B", "A Precedes failed:A", "A LeadsTo B"},
		{"s=start > A=scriptTask.each:2 > B", "A Precedes failed:A", "A Exists exactly 2 times"},
		{"s=start > A=serviceTask e.error:Declined@A > C", "", "failed:A LeadsTo C"},
		{"s=start > A=serviceTask e.error@A > C", "failed:A PLeadsTo C And end:faulted IsAbsent", ""},
		{"s=start > S=sub { A=businessRuleTask } e.error@S > C", "failed:A LeadsTo C And end:faulted IsAbsent", "failed:A IsAbsent"},
		{"s=start > A=serviceTask H=on { h=start.error > C }", "failed:A LeadsTo C", "failed:A IsAbsent"},
		{"s=start > A=sendTask | t=start.message > B A ~> t", "A Precedes B", "A LeadsTo B"},
	})
}

func TestBoundsCanBeRaised(t *testing.T) {
	checkClaims(t, engine.Config{Bounds: system.Bounds{Instances: 3}}, []claim{
		{"s=start > f=and > S=sub { A > B } f > S f > S", "A Exists exactly 3 times", "A Exists at most 2 times Before B"},
		{"s=start > A > x=xor > c=call.P0 x > B", "", "A Exists at most 3 times"},
		{"s=start > A=serviceTask.each:n | t=start.message > B A ~> t B ~> A", "", "A Exists at most 2 times Before B"},
		{"s=start > A.loop > t=end.compensate a.compensate@A => U", "A LeadsTo U", "U Exists at most 7 times"},
	})
}

func TestRunsThatApproximationsKeep(t *testing.T) {
	checkClaims(t, expected, []claim{
		{"s=start > S=sub.loop:2 { A > B a.compensate@A => UA b.compensate@B => UB } > t=end.compensate", "A LeadsTo UA", "UB IsAbsent After UA"},
		{"s=start > S=adHocSubProcess { A > B }", "A Precedes B", "A LeadsTo B"},
	})
}

func TestAttributes(t *testing.T) {
	for _, c := range []struct{ sketch, id, attributes, runs string }{
		{"s=start > f=and > A > J f > B > J", `id="J"`, `startQuantity="2"`, "A B J; B A J"},
		{"s=start > x=xor > A > J x > B > J", `id="J"`, `startQuantity="2"`, "A stuck; B stuck"},
		{"s=start > A > B", `id="A"`, `completionQuantity="2"`, "A B B"},
		{"g=race > a=catch.message > A g > b=catch.message > B", `id="g"`, `instantiate="true" eventGatewayType="Parallel"`, "A B; B A"},
		{"s=start > A > t=throw.compensate:X > B a.compensate@A => U", `name="X"`, `waitForCompletion="false"`, "A B U; A U B"},
	} {
		m, err := bpmn.Parse("d.bpmn", []byte(strings.Replace(string(toXML(c.sketch)), c.id, c.id+" "+c.attributes, 1)))
		require.NoError(t, err)
		assert.Equal(t, c.runs, modeltest.Runs(t, m, system.NoFaults, -1), c.attributes)
	}
}

func TestAnEventCanInterruptTheLastTaskOfAScope(t *testing.T) {
	for _, diagram := range []string{
		"s=start > x=sub { i=start > work=serviceTask } b.timer@x > late",
		"s=start > x=sub { i=start > work=serviceTask } b.message@x > late | o=start > r=receiveTask > q=sendTask work ~> r q ~> b",
	} {
		m, err := bpmn.Parse("d.bpmn", detailed(diagram, with{}))
		require.NoError(t, err)
		assert.Equal(t, engine.Violated, modeltest.Verdict(t, m, "late IsAbsent After work", expected), diagram)
	}
}
