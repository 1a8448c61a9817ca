package petri_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/checks"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

func decide(t testing.TB, m system.Model, name string, cfg engine.Config) *engine.Result {
	check := checks.All[slices.IndexFunc(checks.All, func(c *checks.Check) bool { return c.Name == name })]
	r, err := check.Decide(t.Context(), m, cfg)
	require.NoError(t, err)
	return r
}

// clerks share one stamp. Each takes it, and gives it back.
func clerks(t *testing.T, count int, more string) system.Model {
	initial, transitions := "stamp", more
	for i := range count {
		initial += fmt.Sprintf(" idle%d", i)
		transitions += strings.ReplaceAll("; take#: idle# stamp -> busy#; give#: busy# -> done# stamp; rest#: done# stamp -> idle# stamp", "#", fmt.Sprint(i))
	}
	return net(t, initial, transitions)
}

func TestLargeNetsAreDecidedWithoutTheirStates(t *testing.T) {
	few := engine.Config{Limits: graph.Limits{MaxStates: 4000}}
	without := few
	without.Without = system.Prove
	m := clerks(t, 30, "clash: busy0 busy1 ->")
	for check, want := range map[string]engine.Verdict{"deadlock": engine.Holds, "safeness": engine.Holds, "dead-activity": engine.Violated} {
		assert.Equal(t, want, decide(t, m, check, few).Verdict, check)
		assert.Equal(t, engine.Undecided, decide(t, m, check, without).Verdict, check)
	}

	m = clerks(t, 30, "lose: stamp done0 done1 done2 done3 done4 done5 done6 done7 ->")
	assert.Equal(t, engine.Undecided, decide(t, m, "deadlock", without).Verdict)
	r := decide(t, m, "deadlock", few)
	require.Len(t, r.Findings, 1)
	run := r.Findings[0].Trace
	assert.Equal(t, system.Stuck, run.Outcome)
	assert.Equal(t, "lose", m.Info().Steps[run.Steps[len(run.Steps)-1]].At.Name)
	assert.LessOrEqual(t, len(run.Steps), 2*30+1, "no clerk goes round")
}

func contestNet(t testing.TB, path string) system.Model {
	file, err := os.Open(path)
	require.NoError(t, err)
	defer func() { assert.NoError(t, file.Close()) }()
	unzipped, err := gzip.NewReader(file)
	require.NoError(t, err)
	text, err := io.ReadAll(unzipped)
	require.NoError(t, err)
	return parse(t, "n.pnml", string(text))
}

func TestDeadlockOfSomeContestNets(t *testing.T) {
	const dir = "../../../../shared/corpus/contest"
	expected, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	if err != nil {
		t.Skip("no corpus:", err)
	}
	for _, name := range []string{"ClientsAndServers-PT-N0020P2", "DES-PT-30a", "FlexibleBarrier-PT-12a", "Kanban-PT-00500", "Railroad-PT-020"} {
		name += ".pnml.gz"
		r := decide(t, contestNet(t, filepath.Join(dir, name)), "deadlock", engine.Config{Limits: graph.Limits{MaxStates: 10_000}})
		assert.Contains(t, string(expected), name+"\t"+string(r.Verdict))
	}
}
