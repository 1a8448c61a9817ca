package engine_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/generate"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func family(t testing.TB, name string, size int) (system.Model, *generate.Benchmark, engine.Config) {
	b := generate.Families[name](size)
	p, err := bpel.Parse(name+".bpel", []byte(b.BPEL), bpel.Options{})
	require.NoError(t, err)
	cfg := engine.Config{Data: true}
	for cfg.Faults.String() != b.Faults {
		cfg.Faults++
	}
	return system.ModelOf(p), b, cfg
}

// TestFamiliesStaySmall bounds states, not time: without its reduction each
// family has more of them than there are atoms.
func TestFamiliesStaySmall(t *testing.T) {
	for name, size := range map[string]int{"wide": 200, "deep": 200, "links": 200, "saga": 200, "visible": 24, "mixed": 40, "mixed-all": 40} {
		t.Run(name, func(t *testing.T) {
			model, b, cfg := family(t, name, size)
			cfg.Limits = graph.Limits{MaxStates: 20_000}
			for _, r := range b.Rules[:min(7, len(b.Rules))] {
				got, err := engine.CheckRule(t.Context(), model, modeltest.Rule(t, model, r.Sentence()), cfg)
				require.NoError(t, err)
				assert.Empty(t, got.Limit, r.Name)
				assert.Equal(t, r.Holds, got.Verdict == engine.Holds, r.Name)
			}
		})
	}
}

// TestFamiliesStaySmallWhenAllFails asks only for verdicts, which then differ.
func TestFamiliesStaySmallWhenAllFails(t *testing.T) {
	for _, name := range []string{"wide", "deep", "links", "saga"} {
		model, b, cfg := family(t, name, 200)
		cfg.Faults, cfg.Limits = system.AllFaults, graph.Limits{MaxStates: 20_000}
		for _, r := range b.Rules {
			got, err := engine.CheckRule(t.Context(), model, modeltest.Rule(t, model, r.Sentence()), cfg)
			require.NoError(t, err)
			assert.Empty(t, got.Limit, name, r.Name)
		}
	}
}

// BenchmarkPlainSearch measures the search itself, with no reduction.
func BenchmarkPlainSearch(b *testing.B) {
	model, family, cfg := family(b, "visible", 11)
	cfg.Without = system.AllReductions &^ system.Slice
	rule, states := modeltest.Rule(b, model, family.Rules[0].Sentence()), 0
	b.ReportAllocs()
	for b.Loop() {
		r, err := engine.CheckRule(b.Context(), model, rule, cfg)
		require.NoError(b, err)
		states += r.States
	}
	b.ReportMetric(float64(states)/b.Elapsed().Seconds(), "states/s")
}

func BenchmarkRingParity(b *testing.B) {
	model, family, cfg := family(b, "visible", 64)
	rule := modeltest.Rule(b, model, family.Rules[3].Sentence())
	for b.Loop() {
		_, err := engine.CheckRule(b.Context(), model, rule, cfg)
		require.NoError(b, err)
	}
}

func BenchmarkBuiltins(b *testing.B) {
	for _, name := range []string{"wide", "deep", "links", "saga"} {
		for _, faults := range []system.Faults{system.NoFaults, system.AllFaults} {
			b.Run(fmt.Sprint(name, "/", faults), func(b *testing.B) {
				model, _, cfg := family(b, name, 1000)
				cfg.Faults = faults
				for b.Loop() {
					modeltest.Builtins(b, model, cfg)
				}
			})
		}
	}
}

// BenchmarkAuto sets the cost of the default fault mode beside that of its first search.
func BenchmarkAuto(b *testing.B) {
	for name, size := range map[string]int{"wide": 200, "deep": 200, "links": 200, "saga": 200, "visible": 24, "mixed": 18} {
		for _, faults := range []system.Faults{system.ExpectedFaults, system.AutoFaults} {
			b.Run(fmt.Sprint(name, "/", faults), func(b *testing.B) {
				model, family, cfg := family(b, name, size)
				cfg.Faults, cfg.Limits = faults, graph.Limits{MaxStates: 50_000}
				states := 0
				for b.Loop() {
					for _, r := range family.Rules {
						got, err := engine.CheckRule(b.Context(), model, modeltest.Rule(b, model, r.Sentence()), cfg)
						require.NoError(b, err)
						assert.Empty(b, got.Limit, r.Name)
						states += got.States
					}
				}
				b.ReportMetric(float64(states)/float64(b.N), "states/op")
			})
		}
	}
}
