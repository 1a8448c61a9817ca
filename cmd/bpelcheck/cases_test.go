package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/check"
)

// TestCases runs each folder of testdata/cases as its case.txt says.
// testdata/cases/README.md has the format.
func TestCases(t *testing.T) {
	const root = "../../testdata/cases/"
	files, err := filepath.Glob(root + "*/*/case.txt")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(strings.TrimPrefix(filepath.ToSlash(filepath.Dir(file)), root), func(t *testing.T) {
			fields := readCase(t, file)
			scratch := t.TempDir()
			require.NoError(t, os.CopyFS(scratch, os.DirFS(filepath.Dir(file))))
			t.Chdir(scratch)
			status, results := runCase(t, strings.Fields(fields["run"][0]))
			require.NotEmpty(t, fields["expect"])
			for _, expectation := range fields["expect"] {
				expect(t, expectation, status, results)
			}
		})
	}
}

func readCase(t *testing.T, file string) map[string][]string {
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	fields := map[string][]string{}
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		fields[key] = append(fields[key], value)
	}
	return fields
}

func runCase(t *testing.T, args []string) (status int, results []check.Result) {
	var out, log bytes.Buffer
	if args[0] != "check" {
		return run(t.Context(), args, &out, &log), nil
	}
	status = run(t.Context(), append(args, "--format", "json"), &out, &log)
	var report check.Report
	require.NoError(t, json.Unmarshal(out.Bytes(), &report), log.String())
	for _, p := range report.Processes {
		results = append(results, p.Results...)
	}
	return status, results
}

func expect(t *testing.T, expectation string, status int, results []check.Result) {
	subject, want, _ := strings.Cut(expectation, " ")
	if subject == "exit" {
		assert.Equal(t, want, strconv.Itoa(status), "exit status")
		return
	}
	require.NotEmpty(t, results)
	verdicts := map[string][]string{}
	for _, r := range results {
		if subject == "all" || r.Rule == subject || subject == "rules" && !strings.HasPrefix(r.Rule, "builtin/") {
			verdict := r.Verdict
			if want == "quiet" && verdict == "violated" && r.Severity == "note" {
				verdict = "holds"
			}
			verdicts[r.Rule] = append(verdicts[r.Rule], verdict)
		}
	}
	require.NotEmpty(t, verdicts, "no result for %s", subject)
	for rule, got := range verdicts {
		switch want {
		case "decided":
			assert.NotContains(t, got, "undecided", rule)
		case "holds", "quiet":
			assert.Equal(t, []string{"holds"}, slices.Compact(got), rule)
		default:
			assert.Contains(t, got, want, rule)
		}
	}
}
