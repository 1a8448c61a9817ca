package timed_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/lang"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

var cases = flag.Int("cases", 70, "how many terms to generate")

func read(t testing.TB, name, text string) system.Model {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	m, err := lang.Read(source.Input{Path: path})
	require.NoError(t, err, text)
	return m
}

// deadline is P LeadsTo Q Within a limit, where the activity callN takes up to N units.
func deadline(m system.Model, limit int, unit time.Duration) *engine.Rule {
	within := &propols.Duration{Value: time.Duration(limit) * unit}
	rule := &engine.Rule{
		Expr:      &propols.Expr{Pattern: &propols.Pattern{Kind: patterns.LeadsTo, P: []propols.Event{{{Name: "P"}}}, Q: []propols.Event{{{Name: "Q"}}}, Within: within}},
		Durations: map[int]time.Duration{},
		Resolve: func(e propols.Event) (match engine.Match) {
			for id, s := range m.Info().Steps {
				if s.Effect && s.At.Name == e[0].Name {
					match.Steps = append(match.Steps, system.StepID(id))
				}
			}
			return match
		},
	}
	for _, a := range m.Info().Activities {
		var n time.Duration
		if _, err := fmt.Sscanf(a.Name, "call%d", &n); err == nil {
			rule.Durations[a.ID] = n * unit
		}
	}
	return rule
}

func TestBothEnginesAgreeWithATickingClock(t *testing.T) {
	verdicts := map[engine.Verdict]int{}
	for seed := range uint64(*cases) {
		r := rand.New(rand.NewPCG(seed, 0))
		whole := &term{"sequence", 0, randomTerm(r, 3), &term{kind: "Q"}}
		if seed%4 > 0 {
			whole = &term{"sequence", 0, &term{kind: "P"}, whole}
		}
		limit, w := r.IntN(12), &writer{unit: "S"}
		longest := whole.longestWait(limit)
		for name, text := range map[string]string{"t.bpel": process(w.bpel(whole)), "t.bpmn": diagram(w.between(">", whole))} {
			m := read(t, name, text)
			for _, reference := range []bool{false, true} {
				what := fmt.Sprint(name, " seed ", seed, " reference ", reference, " limit ", limit, " ", whole)
				got, err := engine.CheckRule(t.Context(), m, deadline(m, limit, time.Second), engine.Config{Reference: reference})
				require.NoError(t, err, what)
				verdicts[got.Verdict]++
				if longest > limit {
					require.Equal(t, engine.Violated, got.Verdict, what)
					requireMiss(t, got.Findings[0], time.Duration(limit)*time.Second, what)
					continue
				}
				require.Equal(t, engine.Holds, got.Verdict, what)
				if !got.Vacuous {
					require.Equal(t, time.Duration(longest)*time.Second, *got.Longest, what)
				}
			}
		}
	}
	require.Greater(t, min(verdicts[engine.Holds], verdicts[engine.Violated]), *cases/2)
}

// requireMiss holds the clock of a run to what its finding says.
func requireMiss(t *testing.T, f engine.Finding, limit time.Duration, what string) {
	clock := f.Trace.Clock
	require.True(t, slices.IsSorted(clock), what)
	waited := clock[f.Trace.Decisive] - clock[f.Trace.Offence]
	require.Equal(t, "P", f.At.Name, what)
	require.Greater(t, waited, limit, what)
	if f.MissedBy != system.Forever {
		require.Equal(t, waited-limit, f.MissedBy, what)
	}
}

func TestTheUnitOfTimeCostsNothing(t *testing.T) {
	for seed := range uint64(20) {
		whole := &term{"sequence", 0, &term{kind: "P"}, &term{"sequence", 0, randomTerm(rand.New(rand.NewPCG(seed, 1)), 3), &term{kind: "Q"}}}
		var states []int
		for letter, unit := range map[string]time.Duration{"S": time.Second, "H": time.Hour} {
			m := read(t, "t.bpel", process((&writer{unit: letter}).bpel(whole)))
			got, err := engine.CheckRule(t.Context(), m, deadline(m, 720, unit), engine.Config{})
			require.NoError(t, err)
			states = append(states, got.States)
		}
		require.Equal(t, states[0], states[1], whole)
	}
}
