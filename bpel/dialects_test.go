package bpel_test

import (
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// A feature is a small process with its runs of up to four listed steps.
type feature struct {
	name, path, xml string
	runs            []string
}

// features reads the archives. The first file of each is a frame, and each other
// has what goes in place of BODY, a line of "=", and the runs.
func features(t testing.TB) (list []feature) {
	paths, _ := filepath.Glob("../testdata/dialects/*.txtar")
	require.NotEmpty(t, paths)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		for _, f := range archive.Files[1:] {
			body, runs, _ := strings.Cut(string(f.Data), "\n=====\n")
			xml := strings.Replace(string(archive.Files[0].Data), "BODY", body, 1)
			list = append(list, feature{filepath.Base(path) + "/" + f.Name, path, xml, strings.Split(strings.TrimSpace(runs), "\n")})
		}
	}
	return list
}

func TestExactRuns(t *testing.T) {
	for _, f := range features(t) {
		t.Run(f.name, func(t *testing.T) {
			p, err := bpel.Parse(f.path, []byte(f.xml), bpel.Options{})
			require.NoError(t, err)
			for _, reference := range []bool{true, false} {
				runs, _, err := engine.Runs(t.Context(), system.ModelOf(p), engine.Config{Reference: reference, Faults: system.ExpectedFaults, Data: true}, 4)
				require.NoError(t, err)
				for i := range runs {
					runs[i] = strings.TrimSpace(runs[i])
				}
				assert.ElementsMatch(t, f.runs, runs)
			}
			unknown := slices.ContainsFunc(system.ModelOf(p).Info().Gaps, func(g system.Gap) bool { return strings.Contains(g.Message, "not understood") })
			assert.Equal(t, strings.Contains(f.name, "unknown"), unknown)
			missing := slices.ContainsFunc(system.ModelOf(p).Info().Gaps, func(g system.Gap) bool { return g.Missing == "Nowhere.sbpel" })
			assert.Equal(t, strings.Contains(f.name, "missing"), missing)
		})
	}
}

// FuzzCheck asks that whatever can be read can be checked.
func FuzzCheck(f *testing.F) {
	for _, feature := range features(f) {
		f.Add(feature.xml)
	}
	f.Fuzz(func(t *testing.T, xml string) {
		p, err := bpel.Parse(filepath.Join(t.TempDir(), "p.bpel"), []byte(xml), bpel.Options{})
		if err != nil {
			require.Contains(t, err.Error(), "p.bpel")
			return
		}
		cfg := engine.Config{Faults: system.ExpectedFaults, Data: true, Limits: graph.Limits{MaxStates: 500}}
		modeltest.Builtins(t, system.ModelOf(p), cfg)
	})
}

func ExampleRead() {
	p, err := bpel.Read("../examples/purchase/purchase.bpel", bpel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Name())
	// Output: Purchase
}
