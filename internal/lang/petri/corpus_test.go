package petri_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func TestCorpus(t *testing.T) {
	dir, rows := modeltest.Corpus(t, "pnml")
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if ext := filepath.Ext(path); ext == ".pnml" || ext == ".owfn" {
			t.Run(path, func(t *testing.T) { checkRows(t, filepath.Join(dir, path), rows[path]) })
		}
		return err
	}))
}

func checkRows(t *testing.T, path string, expected map[string]string) {
	m, err := petri.Read(path)
	require.NoError(t, err)
	if testing.Short() && len(expected["states"]) > 5 {
		t.Skip("a large net")
	}
	results := modeltest.Builtins(t, m, engine.Config{})
	for check, want := range expected {
		if strings.HasPrefix(check, "builtin/") && assert.Contains(t, results, check) {
			assert.Equal(t, want, string(results[check].Verdict), check)
		}
	}
	if want, ok := expected["states"]; ok {
		count, err := engine.CountStates(t.Context(), m, engine.Config{})
		require.NoError(t, err)
		assert.Equal(t, want, strconv.Itoa(count))
	}
}
