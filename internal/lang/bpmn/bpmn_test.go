package bpmn_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/lang/bpmn"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

var expected = engine.Config{Faults: system.ExpectedFaults}

func TestMeaning(t *testing.T) {
	for _, c := range []struct{ name, sketch, runs, faults string }{
		{"exclusive", "s=start > x=xor > A x > B", "A; B", ""},
		{"parallel", "s=start > f=and > A > j=and > C f > B > j", "A B C; B A C", ""},
		{"a choice into a join", "s=start > x=xor > A > j=and > C x > B > j", "A stuck; B stuck", "can-finish dead-activity(C) deadlock(j)"},
		{"a fork into a merge", "s=start > f=and > m=xor > A f > m", "A A", "safeness(m-A)"},
		{"inclusive", "s=start > o=or ?> A > j=or > D o ?> B > j o d> C > j", "A B D; A D; B A D; B D; C D", ""},
		{"an inclusive join after a token that leaves", "s=start > f=and > A > j=or > C f > x=xor > B > j x > e=end", "A B C; A C; B A C", ""},
		{"conditional flows", "s=start > A ?> B A d> C", "A B; A C", ""},
		{"no start event", "A > C B", "A B C; A C B; B A C", ""},
		{"start events are alternatives", "s=start > A t=start.timer > B", "A; B", ""},
		{"a race", "s=start > r=race > m=catch.message > A r > t=catch.timer > B", "A; B", ""},
		{"links", "s=start > A > t=throw.link:L c=catch.link:L > B", "A B", ""},
		{"terminate", "s=start > f=and > A > e=end.terminate f > B", "A B exited; A exited; B A exited", ""},
		{"terminate in a sub-process", "s=start > S=sub { f=and > e=end.terminate f > A } > B", "A B; B", ""},
		{"a timer on a task", "s=start > A > B t.timer@A > C", "A B; C", ""},
		{"a timer on a task that acts", "s=start > A=serviceTask > B t.timer@A > C", "A B; A C", ""},
		{"a timer on a sub-process", "s=start > S=sub { A > B } > C t.timer@S > D", "A B C; A D; D", ""},
		{"a timer that does not interrupt", "s=start > A t.timer@A~ > B", "A; A B; B A", ""},
		{"an error of a task", "s=start > A=serviceTask > B e.error@A > C", "A B; A C", ""},
		{"errors go by their code", "s=start > S=sub { T=sub { A > e=end.error:X } } > B any.error@S > C x.error:X@S > D", "A D; A C; C", "dead-activity(B)"},
		{"an error that nothing catches", "s=start > A > e=end.error", "A faulted", "unhandled-fault(e)"},
		{"an error handler of the process", "s=start > A > e=end.error H=on { h=start.error > B }", "A B handled", ""},
		{"a handler that throws again", "s=start > S=sub { e=end.error H=on { h=start.error > A > e2=end.error } } b.error@S > B", "A B", ""},
		{"an escalation that does not interrupt", "s=start > S=sub { t=throw.escalation > A } b.escalation@S~ > B", "A B; B A", ""},
		{"an escalation that does", "s=start > S=sub { t=throw.escalation > A } b.escalation@S > B", "B", "dead-activity(A)"},
		{"an interrupting event sub-process", "s=start > A > B H=on { h=start.message > C }", "A B; A C; C", ""},
		{"a call", "s=start > c=call.P1 > B | t=start > A", "A B", ""},
		{"an error from a call", "s=start > c=call.P1 b.error@c > B | t=start > A > e=end.error", "A B", ""},
		{"a loop", "s=start > A.loop:2 > B", "A A B; A B", ""},
		{"a loop that tests first", "s=start > S=sub.while:1 { A } > B", "A B; B", ""},
		{"instances", "s=start > S=sub.each:2 { A > B }", "A A B B; A B A B", ""},
		{"any number of instances", "s=start > A.each:n", "; A; A A; A A A; A A A A", ""},
		{"a completion condition", "s=start > S=sub.first:2 { A > B }", "A A B; A A B B; A B; A B A; A B A B", ""},
		{"messages", "s=start > A > C | t=start.message > B A ~> t B ~> C", "A B C", ""},
		{"a pool that is never started", "s=start > x=xor > A x > B | t=start.message > C A ~> t", "A C; B", ""},
		{"a pool that is started twice", "s=start > A.each:2 | t=start.message > B A ~> t", "A A B B; A B A B", ""},
		{"a message that is left", "s=start > A | t=start > x=xor > B x > C A ~> B", "A B; A C; C A", "proper-completion(A-B)"},
		{"pools that wait for each other", "s=start > A > B | t=start > C > D B ~> C D ~> A", "stuck", "can-finish dead-activity(A,B,C,D) deadlock(A,C)"},
		{"a signal reaches all", "s=start > A > e=end.signal:S | t=start.signal:S > B | u=start.signal:S > C", "A B C; A C B", ""},
		{"a signal is not kept", "s=start > t=throw.signal:S > c=catch.signal:S", "stuck", "can-finish deadlock(c)"},
		{"a signal from outside", "s=start > c=catch.signal:S > A", "A", ""},
		{"compensation runs backwards", "s=start > A > B > t=throw.compensate a.compensate@A => UA b.compensate@B => UB", "A B UB UA", ""},
		{"only what completed is compensated", "s=start > x=xor > A > t=end.compensate x > B > t a.compensate@A => UA", "A UA; B", ""},
		{"a cancelled transaction", "s=start > T=transaction { A > e=end.cancel a.compensate@A => UA } c.cancel@T > B", "A UA B", ""},
		{"one branch waits while another loops", "s=start > f=and > A > A f > j=and B > j", "", "can-finish(A) dead-activity(B) deadlock(j)"},
		{"two tokens in a sub-process", "s=start > f=and > S=sub { A > B } f > S", "A A B B; A B A B", ""},
		{"each round is compensated", "s=start > A.each:2 > t=end.compensate a.compensate@A => U", "A A U U", ""},
		{"a complex join need not wait", "s=start > f=and > A > j=complexGateway > C f > B > j", "A B C; A C B; B A C; B C A", "incomplete-model"},
		{"recursion without an exit", "s=start > A > c=call.P0", "", "can-finish(c) incomplete-model"},
		{"a call to another file", "s=start > c=call.Other", "c", "incomplete-model"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := draw(t, c.sketch)
			assert.ElementsMatch(t, strings.Split(c.runs, "; "), strings.Split(modeltest.Runs(t, m, system.ExpectedFaults, 4), "; "))
			assert.Equal(t, c.faults, modeltest.Faults(t, m, expected))
		})
	}
}

func TestFaultModes(t *testing.T) {
	m := draw(t, "s=start > A > B e.error:Declined@A > C")
	assert.Equal(t, "A B", modeltest.Runs(t, m, system.NoFaults, -1))
	for _, rule := range []string{"failed:A PLeadsTo C", "fault:Declined Precedes C", "done:A PLeadsTo B", "failed:A Exists Xor done:A Exists"} {
		assert.Equal(t, engine.Holds, modeltest.Verdict(t, m, rule, expected), rule)
	}
}

func TestBoundsAreReported(t *testing.T) {
	for text, bounded := range map[string]bool{
		"s=start > S=sub.each:2 { A }":                    false,
		"s=start > S=sub.each:3 { A }":                    true,
		"s=start > A t.cycle@A~ > B":                      true,
		"s=start > A H=on { h=start.message~ > B }":       true,
		"s=start > f=and > S=sub { A } f > S":             false,
		"s=start > f=and > S=sub { A } f > S f > S":       true,
		"s=start > m=xor > S=sub { A } > x=xor > m x > B": false,
	} {
		r := modeltest.Builtins(t, draw(t, text), expected)["builtin/deadlock"]
		assert.Equal(t, []any{engine.Holds, bounded}, []any{r.Verdict, r.Bounded}, text)
	}
	m := draw(t, "s=start > S=sub.each:3 { A > B }")
	const rule = "A Exists at most 2 times Before B"
	assert.Equal(t, engine.Violated, modeltest.Verdict(t, m, rule, engine.Config{Bounds: system.Bounds{Instances: 3}}))
}

func TestGaps(t *testing.T) {
	for text, want := range map[string]string{
		"s=start > c=call.Other":            "not in the repository",
		"s=start > x=xor > c=call.P0 x > A": "from within itself",
		"s=start > g=complexGateway":        "inclusive gateway",
		"s=start > t=throw.link:L":          "links to no event",
	} {
		gaps := draw(t, text).Info().Gaps
		require.Len(t, gaps, 1, text)
		assert.Contains(t, gaps[0].Message, want)
	}
}

func TestLabelsLinesAndLayout(t *testing.T) {
	m, err := bpmn.Parse("d.bpmn", []byte(`<b:definitions xmlns:b="http://www.omg.org/spec/BPMN/20100524/MODEL"><b:process id="p">
		<b:userTask id="t" name="Check&#10; order"/></b:process>
		<BPMNDiagram><BPMNPlane><BPMNShape bpmnElement="t"><Bounds x="1" y="2" width="3" height="NaN"/></BPMNShape></BPMNPlane></BPMNDiagram></b:definitions>`))
	require.NoError(t, err)
	m.Info().Place()
	task := m.Info().Activities[2]
	assert.Equal(t, []any{"Check order", 2, system.Box{X: 1, Y: 2, Width: 3}}, []any{task.Name, task.Line, *task.Box})
	assert.Equal(t, engine.Holds, modeltest.Verdict(t, m, `"Check order" Exists And t Exists`, expected))
}

func TestMistakes(t *testing.T) {
	doubling := "s=start > c=call.P1"
	for i := 1; i < 40; i++ {
		doubling += fmt.Sprintf(" | a%d=call.P%d b%[1]d=call.P%d", i, i+1)
	}
	for text, want := range map[string]string{
		`<definitions xmlns="http://schemas.xmlsoap.org/wsdl/"/>`:                    "not a BPMN 2.0 file",
		strings.Replace(string(toXML("A > B")), `targetRef="B"`, `targetRef="X"`, 1): `d.bpmn:2:1: the targetRef "X" is not the id of any element`,
		strings.Replace(string(toXML("A B")), `id="B"`, `id="A"`, 1):                 `the id "A" is used twice`,
		string(toXML(doubling)): "with its calls written out",
	} {
		_, err := bpmn.Parse("d.bpmn", []byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(toXML("s=start > o=or ?> S=sub.each:2 { A > e=end.error } > j=or o d> B > j b.error@S > t=end.compensate c.compensate@B => U | m=start.message B ~> m"))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := bpmn.Parse("d.bpmn", data)
		if err != nil {
			require.NotEmpty(t, source.Diagnostics("", err)[0].File)
			return
		}
		modeltest.Builtins(t, m, engine.Config{Limits: graph.Limits{MaxStates: 200}})
	})
}
