package bpmn_test

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/lang/bpmn"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func TestCorpus(t *testing.T) {
	dir, rows := modeltest.Corpus(t, "bpmn")
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".bpmn" {
			t.Run(path, func(t *testing.T) { checkRows(t, filepath.Join(dir, path), rows[path]) })
		}
		return err
	}))
}

func checkRows(t *testing.T, path string, expected map[string]string) {
	m, err := bpmn.Read(path)
	require.NoError(t, err)
	cfg := engine.Config{Faults: system.ExpectedFaults}
	if len(expected) == 0 {
		cfg.Limits.MaxStates = 5000
	}
	results := modeltest.Builtins(t, m, cfg)
	for check, want := range expected {
		assert.Equal(t, want, string(results[check].Verdict), check)
	}
	events := []string{"end:completed"}
	for _, a := range m.Info().Activities {
		if a.Work {
			events = append(events, strconv.Quote(a.Aliases[0]))
		}
	}
	modeltest.EnginesAgree(t, m, rand.New(rand.NewPCG(1, 1)), events, path)
}
