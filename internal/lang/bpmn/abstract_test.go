package bpmn_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/lang/bpmn"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

var (
	tangles   = flag.Int("cases", 60, "how many diagrams to generate for the abstractions")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first")
)

// abstractAtOnce has even the smallest search try the abstractions.
func abstractAtOnce(t *testing.T) {
	usual := engine.AbstractAfter
	engine.AbstractAfter = 0
	t.Cleanup(func() { engine.AbstractAfter = usual })
}

// tangle makes up a pool without block structure: a chain, and some flows across it.
func (g *generator) tangle() string {
	nodes, text := []string{}, g.id("s")+"=start"
	for range 2 + g.IntN(5) {
		n, kind := g.id("n"), modeltest.Pick(g.Rand, "", "", "", "=xor", "=xor", "=xor", "=or", "=or", "=and", "=complexGateway", "=serviceTask")
		nodes, text = append(nodes, n), text+" > "+n+kind
		if kind == "" || kind == "=serviceTask" {
			g.events, g.senders, g.takers = append(g.events, n), append(g.senders, n), append(g.takers, n)
		}
		if kind == "" && g.IntN(6) == 0 {
			b := g.id("b")
			nodes, text = append(nodes, b), text+" "+b+modeltest.Pick(g.Rand, ".timer@", ".cycle@")+n+modeltest.Pick(g.Rand, "", "~")+" "+n
		}
	}
	text += " > " + g.id("e") + modeltest.Pick(g.Rand, "=end", "=end", "=end", "=end.terminate", "=end.error")
	for range 1 + g.IntN(3) {
		if to := modeltest.Pick(g.Rand, nodes...); to[0] == 'n' {
			text += " " + modeltest.Pick(g.Rand, nodes...) + " > " + to
		}
	}
	return text
}

var fromTangle = regexp.MustCompile(`name="(n\d+-\w+)"`)

// conditions makes up some for the flows of every second diagram.
func (g *generator) conditions(text string) with {
	details := with{}
	if g.IntN(2) == 0 {
		return details
	}
	for _, flow := range fromTangle.FindAllStringSubmatch(string(toXML(text)), -1) {
		from, _, _ := strings.Cut(flow[1], "-")
		if (strings.Contains(text, from+"=xor") || strings.Contains(text, from+"=or")) && g.IntN(4) > 0 {
			details[flow[1]] = modeltest.Pick(g.Rand, "${ok}", "${!ok}", "${n > 1}", "${n <= 1}")
		}
	}
	return details
}

func agreeWithData(t *testing.T, m system.Model, about string) {
	fast := engine.Config{Faults: system.ExpectedFaults, Data: true, Limits: graph.Limits{MaxStates: 3000}}
	if _, err := engine.CountStates(t.Context(), m, fast); err != nil {
		return
	}
	fast.Limits = graph.Limits{}
	reference := fast
	reference.Reference = true
	require.Equal(t, modeltest.Faults(t, m, reference), modeltest.Faults(t, m, fast), about)
}

func TestAbstractionsChangeNoAnswer(t *testing.T) {
	abstractAtOnce(t)
	finite, infinite := 0, 0
	for seed := range uint64(*tangles) {
		g := &generator{Rand: rand.New(rand.NewPCG(*firstSeed+seed, 5)), events: []string{"P0"}}
		text := modeltest.Pick(g.Rand, g.tangle, g.tangle, func() string { return g.scope(2) })()
		if g.IntN(3) == 0 {
			text += " | " + g.tangle()
		}
		for i := g.IntN(3); i > 0 && len(g.senders) > 0; i-- {
			text += " " + modeltest.Pick(g.Rand, g.senders...) + " ~> " + modeltest.Pick(g.Rand, g.takers...)
		}
		conditions := g.conditions(text)
		m, err := bpmn.Parse("d.bpmn", detailed(text, conditions))
		require.NoError(t, err)
		about := fmt.Sprintf("seed %d: %s %v", *firstSeed+seed, text, conditions)
		if modeltest.EnginesAgree(t, m, g.Rand, g.events, about) {
			finite++
			agreeWithData(t, m, about)
		} else if seed%4 == 0 {
			infinite += agreeWithPartialSearch(t, m, g, about)
		}
	}
	assert.Greater(t, finite, *tangles/3)
	assert.Greater(t, infinite, *tangles/10)
}

// agreeWithPartialSearch holds the abstractions against what a plain search finds in the first states
// of a model that is too large for the reference. It counts the verdicts that only they reach.
func agreeWithPartialSearch(t *testing.T, m system.Model, g *generator, about string) (gained int) {
	fast := expected
	fast.Data = true
	fast.Limits = graph.Limits{MaxStates: 1500, Work: graph.NewAccount(graph.Second / 10)}
	plain := fast
	plain.Limits, plain.Without = graph.Limits{MaxStates: 1500}, system.Prove|system.Count
	compare := func(want, got engine.Verdict, question string) {
		switch {
		case got == engine.Undecided:
		case want == engine.Undecided:
			gained++
		default:
			require.Equal(t, want, got, "%s\n%s", question, about)
		}
	}
	want, got := modeltest.Builtins(t, m, plain), modeltest.Builtins(t, m, fast)
	for name := range want {
		compare(want[name].Verdict, got[name].Verdict, name)
	}
	for range 3 {
		sentence := modeltest.Sentence(g.Rand, g.events)
		compare(modeltest.Verdict(t, m, sentence, plain), modeltest.Verdict(t, m, sentence, fast), sentence)
	}
	return gained
}

func TestUnboundedDiagramsGetVerdicts(t *testing.T) {
	const (
		reminders = "s=start > m=xor > Remind > x=xor > m x > Close | t=start > Read Remind ~> Read"
		rework    = "s=start > m=xor > f=or > A > a=xor > j=or > Approve > Pay f > B > b=xor > j a > Fix > m b > Fix"
		endless   = "s=start > Poll > Wait > Poll Wait > Log > File"
	)
	for text, faults := range map[string]string{
		reminders: "proper-completion safeness",
		rework:    "safeness",
		endless:   "can-finish safeness",
		// The second pool takes any number of reminders, but may also stop.
		reminders + " Read > y=xor > Read y > Leave": "can-finish deadlock proper-completion safeness",
		// Tokens pile up in front of a join whose other flow gets only one.
		"s=start > f=and > m=xor > A > g=and > j=and g > x=xor > m x > e=end f > j": "can-finish deadlock safeness",
	} {
		assert.Equal(t, faults, blame.ReplaceAllString(modeltest.Faults(t, draw(t, text), expected), ""), text)
	}
	const pump = "s=start > m=xor > f=and > m f > j=and A > j"
	assert.Equal(t, "can-finish(m) dead-activity(A) deadlock(j) safeness(f-j)", modeltest.Faults(t, draw(t, pump), expected))
	for _, c := range []struct {
		text, sentence string
		want           engine.Verdict
	}{
		{reminders, "Remind Precedes Read", engine.Holds},
		{reminders, "Remind LeadsTo Close", engine.Holds},
		{reminders, "Remind LeadsTo Read", engine.Violated},
		{rework, "Approve Precedes Pay", engine.Holds},
		{rework, "Approve LeadsTo Pay", engine.Holds},
		{rework, "Pay Exists", engine.Holds},
		{rework, "Pay Exists at most 2 times", engine.Violated},
		{rework, "A Precedes Pay", engine.Violated},
		{endless, "Log Precedes File", engine.Holds},
		{endless + " t=start > Other", "Other Exists", engine.Violated},
	} {
		assert.Equal(t, c.want, modeltest.Verdict(t, draw(t, c.text), c.sentence, expected), "%s\n%s", c.sentence, c.text)
	}
}

// A loop on a condition can be left if a task in it can change that, and not otherwise.
func TestAnUnboundedLoopEndsOnlyIfItsConditionCanChange(t *testing.T) {
	cfg := expected
	cfg.Data = true
	for body, want := range map[string]engine.Verdict{"Review": engine.Holds, "Review=xor": engine.Violated} {
		text := "s=start > m=xor > " + body + " > x=xor > f=and > m x d> e=end f"
		for i := range 12 {
			text += fmt.Sprintf(" > w%d=catch.timer", i)
		}
		m, err := bpmn.Parse("d.bpmn", detailed(text, with{"x-f": "${again}"}))
		require.NoError(t, err)
		assert.Equal(t, want, modeltest.Builtins(t, m, cfg)["builtin/can-finish"].Verdict, body)
	}
}

func TestTheOutlineSeesAGatewayThatLeadsToItself(t *testing.T) {
	abstractAtOnce(t)
	m, err := bpmn.Parse("d.bpmn", detailed("s=start > x=xor > x x d> e=end", with{"x-x": "${again}"}))
	require.NoError(t, err)
	assert.Equal(t, "can-finish(x)", modeltest.Faults(t, m, engine.Config{Faults: system.ExpectedFaults, Data: true}))
}

func TestTheOutlineSeesNoTokenInALoopThatNeedNotRun(t *testing.T) {
	abstractAtOnce(t)
	assert.Equal(t, engine.Violated, modeltest.Verdict(t, draw(t, "s=start > x=xor > A.while x > B"), "B Exists", expected))
	assert.Equal(t, "unhandled-fault(e)", modeltest.Faults(t, draw(t, "s=start > A.while > e=end.error"), expected))
}

var blame = regexp.MustCompile(`\(.*?\)`)
