package bpel_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// TestConformance holds the semantics against processes whose runs are known.
func TestConformance(t *testing.T) {
	cases, err := filepath.Glob("../testdata/conformance/*.bpel")
	require.NoError(t, err)
	require.NotEmpty(t, cases)
	for _, path := range cases {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want, maxLength := readRuns(t, strings.TrimSuffix(path, ".bpel")+".runs")
			p, err := bpel.Read(path, bpel.Options{})
			require.NoError(t, err)
			for _, cfg := range []engine.Config{{Reference: true}, {Data: true}} {
				got, _, err := engine.Runs(t.Context(), system.ModelOf(p), cfg, maxLength)
				require.NoError(t, err)
				assert.Equal(t, want, got, "%+v", cfg)
			}
		})
	}
}

func readRuns(t *testing.T, path string) (runs []string, maxLength int) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	maxLength = -1
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSuffix(line, "\n")
		if n, ok := strings.CutPrefix(line, "# max-length: "); ok {
			maxLength, err = strconv.Atoi(n)
			require.NoError(t, err)
		} else if !strings.HasPrefix(line, "#") {
			runs = append(runs, line)
		}
	}
	return runs, maxLength
}
