package petri_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

var shortcutNets = flag.Int("nets", 400, "how many nets to try shortcuts on")

func evidence(t *testing.T, m system.Model, preserve system.Preserve) system.Evidence {
	return m.(system.Shortcutter).Shortcut(t.Context(), system.Query{Preserve: preserve}, 1<<15)
}

// randomEndingNet is a random net that often has a final marking, and a way back to its start.
func randomEndingNet(r *rand.Rand) string {
	initial, transitions, _ := modeltest.RandomNet(r, r.IntN(2) == 0)
	var places []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(transitions, ";", "")) {
		if word[0] == 'p' {
			places = append(places, word)
		}
	}
	for i := range r.IntN(8) {
		transitions += fmt.Sprintf("; back%d: %s -> p0", i, modeltest.Pick(r, places...))
	}
	if r.IntN(2) == 0 {
		transitions, places = transitions+"; end: "+modeltest.Pick(r, places...)+modeltest.Pick(r, " -> o", " -> o p1"), []string{"o"}
	}
	final := ""
	for range r.IntN(3) {
		final += fmt.Sprintf(`<marking><place idref=%q><text>%d</text></place></marking>`, modeltest.Pick(r, places...), 1+r.IntN(2))
	}
	if final != "" {
		final = "<finalmarkings>" + final + "</finalmarkings>"
	}
	return strings.Replace(string(modeltest.Net(modeltest.Pick(r, "p0", initial), transitions)), "</net>", final+"</net>", 1)
}

func TestShortcutsAgreeWithTheReferenceEngine(t *testing.T) {
	answers := map[string]int{}
	for seed := range uint64(*shortcutNets) {
		text := randomEndingNet(rand.New(rand.NewPCG(seed, 2)))
		m, reference := parse(t, "n.pnml", text), engine.Config{Reference: true, Limits: graph.Limits{MaxStates: 300}}
		if _, err := engine.CountStates(t.Context(), m, reference); err != nil {
			continue
		}
		reference.Limits = graph.Limits{}
		want := modeltest.Builtins(t, m, reference)
		for check, aspect := range map[string]system.Aspect{
			"deadlock": system.Waits, "can-finish": system.Ends, "safeness": system.TokenCounts, "proper-completion": system.Leftovers,
		} {
			switch e, r := evidence(t, m, system.Preserve{Aspect: aspect}), want["builtin/"+check]; {
			case r == nil:
			case e.Clean:
				require.Equal(t, engine.Holds, r.Verdict, "%s\n%s", check, text)
				answers[check+" holds"]++
			case len(e.Paths) > 0:
				require.Equal(t, engine.Violated, r.Verdict, "%s\n%s", check, text)
				answers[check+" is violated"]++
			}
		}
		var steps []system.StepID
		for id := range m.Info().Steps[1:] {
			steps = append(steps, system.StepID(id+1))
		}
		e := evidence(t, m, system.Preserve{Watch: steps})
		for _, step := range slices.Concat(e.Some, e.None) {
			dead := slices.ContainsFunc(want["builtin/dead-activity"].Findings, func(f engine.Finding) bool { return f.At == m.Info().Steps[step].At })
			require.Equal(t, dead, slices.Contains(e.None, step), text)
			answers[fmt.Sprint("dead is ", dead)]++
		}
	}
	for _, answer := range []string{
		"deadlock holds", "deadlock is violated", "can-finish is violated", "safeness holds", "safeness is violated", "dead is true", "dead is false",
		"proper-completion holds", "proper-completion is violated",
	} {
		assert.Greater(t, answers[answer], *shortcutNets/60, answer)
	}
}

func TestAFinalMarkingIsNoDeadlock(t *testing.T) {
	waits := system.Preserve{Aspect: system.Waits}
	assert.True(t, evidence(t, net(t, "i", "a: i -> p q; b: p q -> o"), waits).Clean)
	assert.Len(t, evidence(t, net(t, "i", "a: i -> p; b: i -> q; c: p q -> o"), waits).Paths, 1)
}

func TestShortcutsStepAsideForResetArcs(t *testing.T) {
	assert.Zero(t, evidence(t, net(t, "p q", "a: p -> p; b: q *p ->"), system.Preserve{Aspect: system.Waits}))
}
