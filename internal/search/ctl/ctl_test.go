package ctl_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func net(t *testing.T, initial, transitions string) system.Model {
	m, err := petri.Parse("n.pnml", modeltest.Net(initial, transitions))
	require.NoError(t, err)
	return m
}

// judge prints the verdict and its run, with "!" after the decisive step and "(" before a lap.
func judge(t *testing.T, m system.Model, formula string) string {
	r, err := ctl.Check(t.Context(), m, modeltest.Query(t, m, formula), engine.Config{Witness: true}, "")
	require.NoError(t, err)
	words, trace := []string{string(r.Verdict)}, r.Witness
	if len(r.Findings) > 0 {
		trace = r.Findings[0].Trace
	}
	if trace == nil {
		return words[0]
	}
	for i, id := range trace.Steps {
		if step := m.Info().Steps[id]; step.Kind != system.Silent {
			words = append(words, map[bool]string{true: "("}[i == trace.Loop]+step.At.Name+map[bool]string{true: "!"}[i == trace.Decisive])
		}
	}
	return strings.Join(append(words, map[bool]string{true: "...", false: trace.Outcome.String()}[trace.Partial]), " ")
}

func TestVerdictsAndRuns(t *testing.T) {
	m := net(t, "", "order: i -> p; wait: p -> p; pay: p -> q; lose: p -> r; spin: r -> r; ship: q -> o")
	for formula, want := range map[string]string{
		"EF pay":                               "holds order pay! ship completed",
		"AG (order -> EF end:completed)":       "holds",
		"AG EF end:completed":                  "violated order lose! (spin endless",
		"AF ship":                              "violated order (wait endless",
		"AG (pay -> AX end:completed)":         "holds",
		"AG (ship -> AX false & !EX true)":     "holds",
		"EG !lose":                             "holds order pay ship completed",
		"A[!ship U pay | lose | wait]":         "holds",
		"E[!pay U ship]":                       "violated",
		"EX (enabled(pay) & tokens(p, q) = 1)": "holds order! pay ship completed",
	} {
		assert.Equal(t, want, judge(t, m, formula), formula)
	}
}

func TestAnEndThatCanBeLeft(t *testing.T) {
	m, err := petri.Parse("n.owfn", []byte(`PLACE p, q, r; INITIALMARKING p; FINALMARKING q;
		TRANSITION a CONSUME p; PRODUCE q; TRANSITION b CONSUME q; PRODUCE r;`))
	require.NoError(t, err)
	assert.Equal(t, "holds a completed", judge(t, m, "EF end:completed"))
	assert.Equal(t, "violated a b stuck", judge(t, m, "AF end:completed"))
	assert.Equal(t, "holds", judge(t, m, "AF (end:completed | end:stuck)"))
}

func TestUnboundedNet(t *testing.T) {
	m := net(t, "i", "a: i -> i p")
	assert.Equal(t, "violated a a! ...", judge(t, m, "AG tokens(p) < 2"))
	assert.Equal(t, "undecided", judge(t, m, "AG enabled(a)"))
}

func randomFormula(r *rand.Rand, events []string, depth int) string {
	if depth == 0 {
		return modeltest.Pick(r, modeltest.Pick(r, events...), "enabled("+modeltest.Pick(r, events...)+")", "end:stuck")
	}
	text := modeltest.Pick(r, "!@", "(@ & @)", "(@ | @)", "(@ -> @)", "AX @", "EX @", "AF @", "EF @", "AG @", "EG @", "A[@ U @]", "E[@ U @]")
	for strings.Contains(text, "@") {
		text = strings.Replace(text, "@", randomFormula(r, events, r.IntN(depth)), 1)
	}
	return text
}

// naive judges a formula by the definitions, on a net without cycles.
func naive(q *ctl.Query, f *ctl.Formula, s system.State, last system.StepID) bool {
	moves, here := s.Moves(nil), s.Pack(nil)
	arg := func(i int) bool { return naive(q, f.Args[i], s, last) }
	some := func(g *ctl.Formula, value bool) bool {
		return slices.ContainsFunc(moves, func(m system.Move) bool {
			defer s.Load(here)
			s.Apply(m)
			return naive(q, g, s, m.Step) == value
		})
	}
	return map[ctl.Op]func() bool{
		ctl.Event: func() bool {
			return slices.Contains(q.Atoms[f].Steps, last) || len(moves) == 0 && slices.Contains(q.Atoms[f].Outcomes, s.Outcome())
		},
		ctl.Enabled: func() bool {
			return slices.ContainsFunc(moves, func(m system.Move) bool { return slices.Contains(q.Atoms[f].Steps, m.Step) })
		},
		ctl.Not:   func() bool { return !arg(0) },
		ctl.And:   func() bool { return arg(0) && arg(1) },
		ctl.Or:    func() bool { return arg(0) || arg(1) },
		ctl.Imply: func() bool { return !arg(0) || arg(1) },
		ctl.EX:    func() bool { return some(f.Args[0], true) },
		ctl.AX:    func() bool { return !some(f.Args[0], false) },
		ctl.EF:    func() bool { return arg(0) || some(f, true) },
		ctl.AG:    func() bool { return arg(0) && !some(f, false) },
		ctl.AF:    func() bool { return arg(0) || len(moves) > 0 && !some(f, false) },
		ctl.EG:    func() bool { return arg(0) && (len(moves) == 0 || some(f, true)) },
		ctl.EU:    func() bool { return arg(1) || arg(0) && some(f, true) },
		ctl.AU:    func() bool { return arg(1) || arg(0) && len(moves) > 0 && !some(f, false) },
	}[f.Op]()
}

// A verdict that is reached within a limit has to be as right as any other.
func TestAgainstDefinitions(t *testing.T) {
	early := 0
	for seed := range uint64(1000) {
		r := rand.New(rand.NewPCG(seed, 2))
		initial, transitions, events := modeltest.RandomNet(r, false)
		m := net(t, initial, transitions)
		states, _ := engine.CountStates(t.Context(), m, engine.Config{})
		if states > 25 {
			continue
		}
		sys, err := m.System(t.Context(), system.Query{})
		require.NoError(t, err)
		q := modeltest.Query(t, m, randomFormula(r, events, 3))
		want := map[bool]engine.Verdict{true: engine.Holds, false: engine.Violated}[naive(q, q.Formula, sys.Start(), system.Tau)]
		for _, limit := range []int{0, 1 + r.IntN(states)} {
			got, err := ctl.Check(t.Context(), m, q, engine.Config{Witness: true, Limits: graph.Limits{MaxStates: limit}}, "")
			require.NoError(t, err)
			if limit == 0 || got.Verdict != engine.Undecided {
				require.Equal(t, want, got.Verdict, fmt.Sprint(q.Formula, " on ", initial, " | ", transitions, " within ", limit))
				early += min(limit, 1)
			}
		}
	}
	assert.Greater(t, early, 100)
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"ag a -> b | c & !d -> e":       "AG a -> ((b | (c & !d)) -> e)",
		`EF when:"x > 1" && E[a U b]`:   `EF when:"x > 1" & E[a U b]`,
		`AG 1>=tokens(p,"q r")`:         `AG (1 >= tokens(p, "q r"))`,
		"AG (a":                         `column 6: expected ")", found the end of the formula`,
		"A(a U b)":                      "column 1: until is written with square brackets: A[f U g] or E[f U g]",
		strings.Repeat("!", 2000) + "a": "column 1002: the formula is nested more than 1000 deep",
	} {
		if f, err := ctl.Parse(text); err != nil {
			assert.EqualError(t, err, want)
		} else {
			assert.Equal(t, want, f.String())
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`AG (a.b -> E[!when:"x" U tokens(p, q) <= 2 | enabled(t)])`)
	f.Fuzz(func(t *testing.T, text string) {
		if parsed, err := ctl.Parse(text); err == nil && len(text) < ctl.MaxDepth/2 {
			again, err := ctl.Parse(parsed.String())
			require.NoError(t, err)
			require.Equal(t, parsed.String(), again.String())
		}
	})
}
