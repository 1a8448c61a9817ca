package ctl_test

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/generate"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

var cases = flag.Int("cases", 150, "how many processes to generate")

// Some of the shapes are there because a slice must not be used for them.
func TestSlicesAgreeWithTheWhole(t *testing.T) {
	compared, smaller := 0, 0
	for seed := range *cases {
		r := rand.New(rand.NewPCG(uint64(seed), 3))
		cfg := engine.Config{Faults: system.Faults(seed / 2 % 4), Data: seed%2 == 1, Reference: true, Limits: graph.Limits{MaxStates: 2000}}
		xml, selectors := generate.Process(r, 4+r.IntN(12), cfg.Data)
		p, err := bpel.Parse("random.bpel", []byte(xml), bpel.Options{})
		if err != nil {
			continue
		}
		m := system.ModelOf(p)
		for range 6 {
			text := modeltest.Pick(r, "AG (@ -> EF $)", "AG (@ -> EF @)", "AG EF $", "EF (@ & AG !$)", "EF (@ & EF @ & EF $)", "AG (@ -> AG !@)",
				"EF @ -> AG !$", "EF (@ & !EF (@ & EF $))", "EF (@ & $)", "AG EF @", "AG (@ -> AF @)", "EF (!@ & !EF $)", "EF @", "AG !(@ | $)", "AG EF (end:exited | $)")
			for strings.Contains(text, "@") {
				text = strings.Replace(text, "@", modeltest.Pick(r, selectors...), 1)
			}
			text = strings.ReplaceAll(text, "$", modeltest.Pick(r, "end:completed", "end:completed", "end:faulted", "end:handled"))
			q, fast := modeltest.Query(t, m, text), cfg
			fast.Reference, fast.Eager, fast.Witness, fast.Limits = false, true, true, graph.Limits{}
			want, err := ctl.Check(t.Context(), m, q, cfg, "")
			require.NoError(t, err)
			if want.Verdict == engine.Undecided || want.Bounded {
				break
			}
			got, err := ctl.Check(t.Context(), m, q, fast, "")
			require.NoError(t, err)
			require.Equal(t, want.Verdict, got.Verdict, "seed %d, faults %v: %s\n%s", seed, cfg.Faults, text, xml)
			compared++
			if got.States < want.States {
				smaller++
			}
		}
	}
	require.Greater(t, smaller, compared/4)
}
