package bpmn_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/lang/bpmn"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// repository saves each sketch as an executable process of its own, F0, F1 and so on, and reads them.
// edits are pairs of old and new text. A call of Any chooses its process by an expression.
func repository(t *testing.T, platform string, sketches []string, edits ...string) (models []system.Model) {
	dir := t.TempDir()
	path := func(i int) string { return filepath.Join(dir, fmt.Sprintf("f%d.bpmn", i)) }
	for i, text := range sketches {
		own := []string{`id="P0"`, fmt.Sprintf(`id="F%d" isExecutable="true"`, i), `id="P1"`, `id="P1" isExecutable="true"`, `"Any"`, `"${which}"`}
		require.NoError(t, os.WriteFile(path(i), []byte(strings.NewReplacer(append(own, edits...)...).Replace(string(toXML(text)))), 0o600))
	}
	cache := project.NewCache([]string{dir})
	for i := range sketches {
		m, err := bpmn.Open(source.Input{Path: path(i), Platform: platform, Cache: cache})
		require.NoError(t, err)
		models = append(models, m)
	}
	return models
}

func TestRulesAcrossFiles(t *testing.T) {
	const risky = "s=start > K > x=xor > e=end x > f=end.error:X"
	for _, c := range []struct {
		name, files, rule string
		want              engine.Verdict
	}{
		{"a step of a callee", "s=start > A > c=call.F1 // s=start > K", "A Precedes K", engine.Holds},
		{"one that comes too early", "s=start > c=call.F1 > A // s=start > K", "A Precedes K", engine.Violated},
		{"a call with the id of its callee", "s=start > F1=call.F1 > A // s=start > K", "K Precedes A", engine.Holds},
		{"two calls deep", "s=start > c=call.F1 > A // s=start > d=call.F2 // s=start > K", "K Precedes A", engine.Holds},
		{"each round", "s=start > c=call.F1 > d=call.F1 // s=start > K", "K Exists at most 1 times", engine.Violated},
		{"an error that is caught", "s=start > c=call.F1 > A b.error:X@c > A // " + risky, "c LeadsTo A", engine.Holds},
		{"one that is not", "s=start > c=call.F1 > A // " + risky, "c LeadsTo A", engine.Violated},
		{"the call fails when it is looked into", "s=start > S=sub { c=call.F1 } b.error:X@S // " + risky, "failed:c IsAbsent After K", engine.Violated},
		{"an escalation", "s=start > c=call.F1 b.escalation:E@c~ > B // s=start > e=throw.escalation:E", "B Exists at most 1 times", engine.Holds},
		{"a callee that gets stuck", "s=start > c=call.F1 > A // s=start > x=xor > K > j=and x > L > j", "c LeadsTo A", engine.Violated},
		{"a callee that loops for ever", "s=start > c=call.F1 > A // s=start > x=xor > e=end x > K > K", "c LeadsTo A", engine.Violated},
		{"a callee that an expression chooses", "s=start > c=call.Any > A // s=start > K", "A Precedes K", engine.Violated},
		{"its order", "s=start > c=call.Any // s=start > K > L", "K Precedes L", engine.Holds},
		{"a choice within a choice", "s=start > c=call.Any > A // s=start > d=call.Any > e=call.Any // s=start > K", "K Exists at most 1 times", engine.Violated},
		{"such a choice further down", "s=start > A > c=call.F1 // s=start > d=call.Any // s=start > K", "K IsAbsent After A", engine.Violated},
		{"what comes before it", "s=start > B > c=call.F1 // s=start > d=call.Any // s=start > K", "B Precedes K", engine.Holds},
		{"its error", "s=start > c=call.Any > A // " + risky, "c LeadsTo A", engine.Violated},
		{"a signal of a callee", "s=start > f=and > w=catch.signal:S > B f > c=call.F1 > A > t=end.signal:S // s=start > e=end.signal:S", "A Precedes B", engine.Violated},
	} {
		m := repository(t, "", strings.Split(c.files, " // "))[0]
		for _, reference := range []bool{false, true} {
			assert.Equal(t, c.want, modeltest.Verdict(t, m, c.rule, engine.Config{Faults: system.ExpectedFaults, Reference: reference}), c.name)
		}
	}
}

func TestChecksAcrossFiles(t *testing.T) {
	const thrower = " // s=start > x=xor > e=end x > f=end.error:X"
	for files, want := range map[string]string{
		"s=start > c=call.F1 b.error:X@c" + thrower:                      " // ",
		"s=start > c=call.F1 b.error:Y@c" + thrower:                      "unhandled-fault(c) // unhandled-fault(f)",
		"s=start > c=call.F1 b.error@c // s=start > d=call.F2" + thrower: " //  // ",
		"s=start > c=call.F2 b.error@c // s=start > d=call.F2" + thrower: " // unhandled-fault(d) // unhandled-fault(f)",
		"s=start > c=call.F1 // s=start > d=call.F0":                     "can-finish(c) // can-finish(d)",
		"s=start > c=call.F1 // s=start > x=xor > d=call.F0 x > e=end":   " // ",
		"s=start > c=call.F1 // s=start > x=xor > K > j=and x > L > j":   " // can-finish deadlock(j)",
		"s=start > c=call.F1 > A b.error@c // s=start > f=end.error:X":   "dead-activity(A) // ",
	} {
		var got []string
		for _, m := range repository(t, "", strings.Split(files, " // ")) {
			got = append(got, modeltest.Faults(t, m, expected))
		}
		assert.Equal(t, want, strings.Join(got, " // "), files)
	}
}

// A callee in another file, summarised or not, has to give the verdicts of one that is written out in the same file.
func TestSummariesAgreeWithCallsWithinAFile(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		caller := "s=start > A > " + modeltest.Pick(r, "c=call.NAME > B", "f=and > c=call.NAME f > B", "S=sub { c=call.NAME > B } o.error:X@S > C", "m=xor > c=call.NAME > y=xor > m y > B") +
			modeltest.Pick(r, " C", " b.error:X@c > C", " b.escalation:E@c > C", " b.escalation:E@c~ > C", " H=on { h=start.error:X > C }")
		caller = strings.Replace(caller, "> C H=on { h=start.error:X > C }", "> C", 1)
		callee := "t=start > K > " + modeltest.Pick(r, "L", "x=xor > L x > e=end.error:X", "x=xor > L x > e=throw.escalation:E > L", "g=and > L g > e=end.terminate", "x=xor > L > j=and x > j")
		whole := draw(t, strings.ReplaceAll(caller, "NAME", "P1")+" | "+callee)
		split := repository(t, "", []string{strings.ReplaceAll(caller, "NAME", "F1"), callee})[0]
		for _, events := range [][]string{{"A", "B", "C", "end:completed"}, {"B", "C", "K", "L"}} {
			rule := modeltest.Pick(r, events...) + modeltest.Pick(r, " Precedes ", " LeadsTo ", " IsAbsent After ") + modeltest.Pick(r, events...)
			if modeltest.Verdict(t, whole, rule, expected) == engine.Violated {
				assert.Equal(t, engine.Violated, modeltest.Verdict(t, split, rule, expected), "%s | %s: %s", caller, callee, rule)
			}
		}
	}
}

func TestPlatforms(t *testing.T) {
	for _, c := range []struct{ name, files, rule, violatedOn string }{
		{"an early message", "s=start > A=sendTask > B > w=catch.message > C | t=start > D A ~> D D ~> w", "A LeadsTo C", "camunda7 flowable"},
		{"an awaited message", "s=start > A=sendTask > r=race > w=catch.message > C | t=start > D=receiveTask A ~> t D ~> w", "D LeadsTo C", ""},
		{"signals", "s=start > f=and > A > t=end.signal:S f > w=catch.signal:S > B", "A Precedes B", "camunda7 camunda8 flowable oracle"},
		{"a signal that is missed", "s=start > A > t=throw.signal:S > w=catch.signal:S > B", "A LeadsTo B", "standard camunda7 camunda8 flowable oracle"},
		{"compensation", "s=start > A > B > t=end.compensate a.compensate@A => UA b.compensate@B => UB", "UB Precedes UA", "camunda7 camunda8 flowable"},
		{"an error that is dropped", "s=start > c=call.F1 > B // s=start > x=xor > K x > e=end.error:X", "K Precedes B", "camunda7"},
		{"terminateAll", "s=start > c=call.F1 > B // s=start > e=end.terminate", "c LeadsTo B", "flowable"},
		{"an error of a handler", "s=start > e=end.error:X H=on { h=start.error:X > f=end.error:Y } b.error@H > B", "B IsAbsent", "camunda7"},
	} {
		var violated []string
		for _, platform := range []string{"standard", "camunda7", "camunda8", "flowable", "oracle"} {
			m := repository(t, platform, strings.Split(c.files, " // "), "<terminateEventDefinition", `<terminateEventDefinition terminateAll="true"`)[0]
			if modeltest.Verdict(t, m, c.rule, expected) == engine.Violated {
				violated = append(violated, platform)
			}
		}
		assert.Equal(t, c.violatedOn, strings.Join(violated, " "), c.name)
	}
}

func TestRunsThatAreEasilyLost(t *testing.T) {
	both := []string{`id="w"`, `id="w" parallelMultiple="true"`, "<messageEventDefinition", "<messageEventDefinition/><messageEventDefinition"}
	m := repository(t, "", []string{"s=start > w=catch.message > C | t=start > A > x=xor > B x > e=end A ~> w B ~> w"}, both...)[0]
	assert.Equal(t, "A B C; A stuck", modeltest.Runs(t, m, system.ExpectedFaults, 4))

	m = draw(t, "s=start > T=serviceTask t.timer@T > C | u=start > f=and > A f > v=catch.message > B A ~> T T ~> v")
	assert.Equal(t, engine.Violated, modeltest.Verdict(t, m, "T LeadsTo B", expected))

	m = draw(t, "s=start > S=sub { t=start > A B } A > B")
	assert.Equal(t, "A B", modeltest.Runs(t, m, system.ExpectedFaults, 4), "a flow that is written outside its sub-process")

	m = draw(t, "s=start > S=adHocSubProcess { A > j=and > C B > j }")
	assert.Equal(t, engine.Violated, modeltest.Verdict(t, m, "C IsAbsent", expected))
	assert.Equal(t, engine.Holds, modeltest.Verdict(t, m, "A Precedes C", expected))
}

func TestDiagramsAreJoinedByTheNamesOfMessages(t *testing.T) {
	messages := []string{"<collaboration>", `<message id="Ask" name="ask"/><message id="Tell" name="tell"/><collaboration>`}
	for files, want := range map[string]string{
		"s=start > A > q=throw.message:Ask > w=catch.message:Tell > C // s=start.message:Ask > B > e=end.message:Tell":                   "A B C",
		"s=start > A > q=throw.message:Ask > w=catch.message:Tell > C // s=start.message:Ask > x=xor > B > e=end.message:Tell x > f=end": "A B C; A stuck",
		"s=start > q=end.message:Ask // s=start.message:Ask > A // s=start.message:Ask > B":                                              "A; B",
		"s=start > c=call.F1 > w=catch.message:Tell > C // s=start > A > e=end.message:Ask // s=start.message:Ask > e=end.message:Tell":  "A C",
	} {
		models := repository(t, "", strings.Split(files, " // "), messages...)
		first, ok := models[0].(system.Joiner)
		require.True(t, ok)
		m, err := first.Join(models[1:])
		require.NoError(t, err)
		assert.Equal(t, want, modeltest.Runs(t, m, system.ExpectedFaults, 4), files)
	}
}

func TestCallsThatAllChooseEachOtherStaySmall(t *testing.T) {
	files := append(slices.Repeat([]string{"s=start > A > c=call.Any > d=call.Any"}, 10), "s=start > K")
	m := repository(t, "", files)[0]
	r, err := engine.CheckRule(t.Context(), m, modeltest.Rule(t, m, "A Precedes K"), expected)
	require.NoError(t, err)
	assert.Equal(t, engine.Holds, r.Verdict)
	assert.Less(t, r.States, 100)
}
