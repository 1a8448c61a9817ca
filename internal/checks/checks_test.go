package checks_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/checks"
	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestTheManualListsEveryCheckWithItsSeverity(t *testing.T) {
	row := regexp.MustCompile("(?m)^\\| \\[?`([a-z-]+)`.*\\| (error|warning|note) \\|\r?$")
	var want, got []string
	manual := read(t, "../../docs/checks.md")
	for _, c := range checks.All {
		assert.Regexp(t, "(?m)^## "+c.Name+"\\r?$", manual)
		want = append(want, c.Name+" "+string(c.Severity))
	}
	for _, m := range row.FindAllStringSubmatch(manual, -1) {
		got = append(got, m[1]+" "+m[2])
	}
	assert.ElementsMatch(t, want, got)
}

func TestTheSchemaAcceptsEveryCheck(t *testing.T) {
	names := regexp.MustCompile(`\(builtin/\)\?\(([a-z|-]+)\)`).FindStringSubmatch(read(t, "../../schema/rules.schema.json"))
	require.NotNil(t, names)
	assert.ElementsMatch(t, checks.Names(), strings.Split(names[1], "|"))
}

func TestACheckNeedsNothingButItsValue(t *testing.T) {
	late := &checks.Check{Run: func(p *engine.Pass) error {
		for _, c := range p.Candidates(func(s *system.Step) bool { return s.At.Name == "b" }) {
			run, err := p.RunThrough(c.Steps, system.Completed)
			if run == nil {
				return err
			}
			p.Report(engine.Finding{At: c.At, Trace: run})
		}
		return nil
	}}
	for transitions, want := range map[string]engine.Verdict{
		"a: i -> p; b: p -> o":            engine.Violated,
		"a: i -> o; b: p -> o; c: p -> p": engine.Holds,
	} {
		model, err := petri.Parse("n.pnml", modeltest.Net("i", transitions))
		require.NoError(t, err)
		result, err := late.Decide(t.Context(), model, engine.Config{})
		require.NoError(t, err)
		assert.Equal(t, want, result.Verdict, transitions)
	}
}
