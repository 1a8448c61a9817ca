package check_test

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/check"
	"github.com/bpelcheck/bpelcheck/internal/result/document"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
)

var update = flag.Bool("update", false, "write report.go")

func TestReportHasTheTypesOfTheJSON(t *testing.T) {
	const header = `// Code generated from internal/result/document/types.go by "go generate". DO NOT EDIT.

package check`
	types, err := os.ReadFile("../internal/result/document/types.go")
	require.NoError(t, err)
	want := strings.Replace(string(types), "package document", header, 1)
	if *update {
		require.NoError(t, os.WriteFile("report.go", []byte(want), 0o600))
	}
	got, err := os.ReadFile("report.go")
	require.NoError(t, err)
	assert.Equal(t, strings.Fields(want), strings.Fields(string(got)), "run go generate ./check")
}

func TestReportEncodesToTheCommandsJSON(t *testing.T) {
	paths, file := []string{"../examples/purchase", "missing.bpel"}, "../examples/purchase/rules.yaml"
	report, err := check.Paths(t.Context(), paths, check.Options{Rules: []string{file}})
	require.ErrorContains(t, err, "missing.bpel")
	require.NotEmpty(t, report.Processes)
	got, err := json.Marshal(report)
	require.NoError(t, err)
	want, err := json.Marshal(document.New(session.Check(t.Context(), paths, session.Options{Rules: []rules.Source{{Path: file}}})))
	require.NoError(t, err)
	assert.Equal(t, string(want), string(got))
}
