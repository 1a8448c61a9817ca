package bpmn_test

import (
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/lang/bpmn"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

const (
	camunda7 = ` xmlns:m="http://camunda.org/schema/modeler/1.0" m:executionPlatform="Camunda Platform"`
	camunda8 = ` xmlns:m="http://camunda.org/schema/modeler/1.0" m:executionPlatform="Camunda Cloud"`
)

// with are the details of a sketch. "A-B" has the condition of that flow, "A" the attributes
// and after ">" the content of that element, and "" the attributes of the file.
type with map[string]string

func detailed(text string, details with) []byte {
	file := strings.Replace(string(toXML(text)), "<definitions", `<definitions xmlns:x="urn:x"`+details[""], 1)
	for key, detail := range details {
		attributes, content, _ := strings.Cut(detail, ">")
		tag := regexp.MustCompile(`(<\w+ id="` + key + `"[^>]*)>`)
		if strings.Contains(key, "-") {
			var escaped strings.Builder
			_ = xml.EscapeText(&escaped, []byte(detail))
			tag = regexp.MustCompile(`(<sequenceFlow [^>]*name="` + key + `"[^>]*)/>`)
			attributes, content = "", "<conditionExpression>"+escaped.String()+"</conditionExpression></sequenceFlow>"
		}
		file = tag.ReplaceAllStringFunc(file, func(found string) string { return strings.TrimRight(found, "/>") + " " + attributes + ">" + content })
	}
	return []byte(file)
}

func runsWithData(t *testing.T, m system.Model) string {
	lines, _, err := engine.Runs(t.Context(), m, engine.Config{Faults: system.ExpectedFaults, Data: true}, 8)
	require.NoError(t, err)
	short, seen := strings.NewReplacer("activity:", "", "=> completed", "", "=> ", ""), map[string]bool{}
	for _, line := range lines {
		seen[strings.TrimSpace(short.Replace(line))] = true
	}
	return strings.Join(slices.Sorted(maps.Keys(seen)), "; ")
}

func extension(content string) string {
	return "><extensionElements>" + content + "</extensionElements>"
}

func script(text string) string { return `scriptFormat="groovy"><script>` + text + "</script>" }

func TestRunsWithData(t *testing.T) {
	const choice = "s=start > T > g=xor > A g > B"
	const scripted = "s=start > T=scriptTask > g=xor > A g d> B"
	const twice = "s=start > g=xor > a=throw > h=xor > A h d> B g d> C"
	const enum = `<x:formData><x:formField id="v" type="enum"><x:validation><x:constraint name="required"/></x:validation>` +
		`<x:value id="a"/><x:value id="c"/></x:formField></x:formData>`
	for name, c := range map[string]struct {
		sketch  string
		details with
		runs    string
	}{
		"two gateways agree":       {twice, with{"g-a": "${ok}", "h-A": "${ok}"}, "A; C"},
		"a task can change it":     {strings.Replace(twice, "=throw", "", 1), with{"g-a": "${ok}", "h-A": "${ok}"}, "C; a A; a B"},
		"so can a listener":        {twice, with{"g-a": "${ok}", "h-A": "${ok}", "h": extension("<x:executionListener/>")}, "A; B; C"},
		"so can a bean":            {twice, with{"g-a": "${ok && bean.run()}", "h-A": "${ok}"}, "A; B; C"},
		"so can a parallel branch": {"s=start > f=and > P f > g=xor > h=xor > e=end h d> B g d> e", with{"g-h": "${ok}", "h-e": "${ok}"}, "P; P B"},
		"prose is a free choice":   {twice, with{"g-a": "large order", "h-A": "large order"}, "A; B; C"},
		"Oracle's XPath": {
			twice, with{"g-a": "xp20:compare(bpmn:getDataObject('x'), 'a') = 0", "h-A": "bpmn:getDataObject('x') = 'b'"}, "B; C",
		},
		"the first true flow":     {choice, with{"g-A": "= n > 1", "g-B": "= n > 5"}, "T A"},
		"in either order":         {choice, with{"g-A": "= n > 1", "g-B": "= n > 5", "g": "><outgoing>f4</outgoing><outgoing>f3</outgoing>"}, "T A; T B"},
		"an unforeseen value":     {choice, with{"g-A": "${v == 'a'}", "g-B": "${v == 'b'}"}, "T A; T B"},
		"a value from a form":     {choice, with{"g-A": "${v == 'a'}", "g-B": "${v == 'b'}", "T": extension(enum)}, "T A; T faulted"},
		"only unforeseen ones":    {"s=start > g=xor > A g d> h=xor > B", with{"g-A": "${n > 1}", "h-B": "${n > 2}"}, "A; faulted"},
		"all true flows":          {"s=start > g=or > A g > B g d> C", with{"g-A": "${n > 1}", "g-B": "${n > 5}"}, "A; A B; B A; C"},
		"a script":                {scripted, with{"g-A": "${n == 2}", "T": script("execution.setVariable('m', 2);\nexecution.setVariable('n', m)")}, "T A"},
		"an unknown script":       {scripted, with{"g-A": "${n == 2}", "T": script("execution.setVariable('n', 2)\nrun()")}, "T A; T B"},
		"an output parameter":     {scripted, with{"g-A": "${v == 'a'}", "T": extension(`<x:inputOutput><x:outputParameter name="v">a</x:outputParameter></x:inputOutput>`)}, "T A"},
		"a mapping hides the job": {strings.Replace(twice, "=throw", "", 1), with{"g-a": "= ok", "h-A": "= ok", "a": extension(`<x:ioMapping><x:output source="=ok" target="z"/></x:ioMapping>`)}, "C; a A"},
		"a mapping of a field": {
			scripted, with{"g-A": `= w = "b"`, "T": extension(enum + `<x:ioMapping><x:output source="=v" target="w"/></x:ioMapping>`)}, "T B",
		},
		"a local variable": {
			"s=start > g=xor > S=sub { t=start > h=xor > A h d> B } g d> C",
			with{"g-S": "= ok", "h-A": "= ok", "S": extension(`<x:ioMapping><x:input source="=z" target="ok"/></x:ioMapping>`)}, "A; B; C",
		},
		"a callee has its own": {"s=start > g=xor > c=call.P1 g d> C | t=start > h=xor > A h d> B", with{"g-c": "${ok}", "h-A": "${ok}"}, "A; B; C"},
		"Camunda 8 takes all":  {"s=start > T > A", with{"": camunda8, "T-A": "= false"}, "T A"},
		"Camunda 7 fails":      {"s=start > T > A", with{"": camunda7, "T-A": "${false}"}, "T faulted"},
		"the standard ends":    {"s=start > T > A", with{"T-A": "${false}"}, "T"},
		"a loop counts": {
			"s=start > T=scriptTask > L=scriptTask", with{
				"T": script("execution.setVariable('i', 0)"),
				"L": `x:resultVariable="i"><standardLoopCharacteristics><loopCondition>${i lt 2}</loopCondition></standardLoopCharacteristics><script>${i + 1}</script>`,
			}, "T L L",
		},
		"a conditional event": {
			"s=start > c=catch > g=xor > A g d> B", with{"g-A": "${n > 1}", "c": "><conditionalEventDefinition><condition>${n gt 5}</condition></conditionalEventDefinition>"}, "A",
		},
		"a skipped task": {"s=start > g=xor > A > B g d> C", with{"g-A": "${!small}", "A": `x:skipExpression="${small}"`}, "A B; C"},
	} {
		m, err := bpmn.Parse("d.bpmn", detailed(c.sketch, c.details))
		require.NoError(t, err, name)
		assert.Equal(t, c.runs, runsWithData(t, m), name)
	}
}

func TestADecisionTableInTheRepositoryLimitsItsResult(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, ".git"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "d.dmn"), []byte(`<definitions><decision id="risk"><decisionTable><output/>
		<rule><outputEntry><text>"low"</text></outputEntry></rule><rule><outputEntry><text>"medium"</text></outputEntry></rule>
		</decisionTable></decision></definitions>`), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "d.bpmn"), detailed("s=start > T=businessRuleTask > g=xor > A g > B",
		with{"g-A": `= r = "low"`, "g-B": `= r = "high"`, "T": extension(`<x:calledDecision decisionId="risk" resultVariable="r"/>`)}), 0o600))
	m, err := bpmn.Read(filepath.Join(dir, "d.bpmn"))
	require.NoError(t, err)
	assert.Equal(t, "T A; T faulted", runsWithData(t, m))
}

func TestGivenRestrictsTheStart(t *testing.T) {
	m, err := bpmn.Parse("d.bpmn", detailed("s=start > g=xor > Approve > Pay g d> Pay", with{"g-Approve": "${order.amount > 1000}"}))
	require.NoError(t, err)
	decide := func(given string) (*engine.Result, error) {
		rule := modeltest.Rule(t, m, "Approve Precedes Pay")
		rule.Given = given
		return engine.CheckRule(t.Context(), m, rule, engine.Config{Data: true})
	}
	r, err := decide("$order/amount > 5000")
	require.NoError(t, err)
	assert.Equal(t, engine.Holds, r.Verdict)
	r, err = decide("$order/amount >= 1000")
	require.NoError(t, err)
	require.Equal(t, engine.Violated, r.Verdict)
	assert.Equal(t, []system.Value{{Name: "order.amount", Value: "1000", Input: true}}, r.Findings[0].Trace.Values)
	_, err = decide("$odrer/amount > 5000")
	require.ErrorContains(t, err, "$odrer")
	_, err = decide("$order/amount > 2 and $order/amount < 1")
	require.ErrorContains(t, err, "never")
}

func TestWideDiagramsWithDataStaySmall(t *testing.T) {
	details := with{"g-A": "${ok}"}
	for i := range 100 {
		details[fmt.Sprintf("h%d-e%[1]d", i)] = fmt.Sprintf("${v%d}", i)
	}
	for _, text := range []string{
		branches(100, "A# > B# > j") + " > g=xor > A g d> B",
		branches(100, "h#=xor > e#=xor > j h# d> e#"),
	} {
		m, err := bpmn.Parse("d.bpmn", detailed(text, details))
		require.NoError(t, err)
		cfg := engine.Config{Data: true}
		cfg.Limits.MaxStates = 3000
		assert.Empty(t, modeltest.Faults(t, m, cfg))
	}
}

func TestDataBoundsALoopThatLeavesTokens(t *testing.T) {
	const text = "s=start > I=scriptTask > m=xor > f=and > w=catch.signal:S f > L=scriptTask > g=xor > m g d> t=throw.signal:S"
	for condition, unbounded := range map[string]bool{"${i < 3}": false, "${i != -1}": true} {
		m, err := bpmn.Parse("d.bpmn", detailed(text, with{
			"I": script("execution.setVariable('i', 0)"), "L": `x:resultVariable="i"><script>${i + 1}</script>`, "g-m": condition,
		}))
		require.NoError(t, err)
		cfg := engine.Config{Data: true}
		cfg.Limits.MaxStates = 2000
		found := modeltest.Builtins(t, m, cfg)["builtin/safeness"].Findings
		require.NotEmpty(t, found)
		assert.Equal(t, unbounded, strings.Contains(fmt.Sprint(found), "unbounded"), condition)
	}
}
