package monitor_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/rules/monitor"
	"github.com/bpelcheck/bpelcheck/propols"
)

func after(t *testing.T, sentence, run string) *monitor.Monitor {
	expr, err := propols.ParseSentence(sentence)
	require.NoError(t, err)
	m := monitor.New(monitor.Rule{Expr: expr}, func(e propols.Event) []int { return []int{int(e[0].Name[0])} })
	for _, step := range run {
		m.Advance(int(step), true)
	}
	return m
}

func TestHintsAreAboutTheWholeRule(t *testing.T) {
	for _, c := range []struct {
		rule, run string
		state     monitor.State
		hints     string
	}{
		{"A Exists Xor B Exists", "", monitor.Waiting, "exactly one of these must be true in the end: “A Exists”, “B Exists”"},
		{"A Exists Xor B Exists", "A", monitor.KeptSoFar, "B must not happen"},
		{"A Exists Xor B Exists", "AB", monitor.Broken, ""},
		{"A Exists Xor B Exists Xor C Exists", "AB", monitor.Waiting, "C must still happen before the run ends"},
		{"Not (A Exists)", "", monitor.KeptSoFar, "A must not happen"},
		{"Not (A Exists)", "A", monitor.Broken, ""},
		{"Not (A LeadsTo B)", "A", monitor.KeptSoFar, "“A LeadsTo B” must be false in the end"},
		{"A Exists Or B Exists", "A", monitor.KeptSoFar, ""},
		{"A IsAbsent Or B IsAbsent", "AB", monitor.Broken, ""},
		{"A Exists Imply B Exists", "", monitor.KeptSoFar, ""},
		{"A Exists Imply B Exists", "A", monitor.Waiting, "B must still happen before the run ends"},
		{"Not (A IsAbsent And B IsAbsent)", "", monitor.Waiting, "at least one of these must be true in the end: “Not (A IsAbsent)”, “Not (B IsAbsent)”"},
	} {
		m := after(t, c.rule, c.run)
		assert.Equal(t, c.state, m.State(), "%s after %s", c.rule, c.run)
		assert.Equal(t, c.hints, strings.Join(m.Waiting(), "; "), "%s after %s", c.rule, c.run)
	}
}

// Each hint is held against every way to go on for a few steps.
func TestNoRunKeepsARuleAgainstItsHints(t *testing.T) {
	runs := []string{""}
	for i := 0; len(runs[i]) < 3; i++ {
		runs = append(runs, runs[i]+"A", runs[i]+"B", runs[i]+"C")
	}
	parts := []string{"A Exists", "B IsAbsent", "(A LeadsTo B)", "Not (C Exists)", "(B Precedes C After A)", "(B Exists Between A And C)"}
	for _, op := range []string{" Or ", " Xor ", " Imply ", " And Not "} {
		for i := range len(parts) * len(parts) {
			rule := parts[i/len(parts)] + op + parts[i%len(parts)]
			for _, start := range runs[:13] {
				m := after(t, rule, start)
				state, hints := m.State(), m.Waiting()
				for _, rest := range runs {
					m.Reset()
					for _, step := range start + rest {
						m.Advance(int(step), true)
					}
					if !m.Value() {
						continue
					}
					require.NotEqual(t, monitor.Broken, state, "%s after %s+%s", rule, start, rest)
					for _, hint := range hints {
						if want, ok := map[string]bool{" must not happen": false, " must still happen before the run ends": true}[hint[1:]]; ok {
							require.Equal(t, want, strings.Contains(rest, hint[:1]), "%s after %s+%s: %s", rule, start, rest, hint)
						}
					}
				}
			}
		}
	}
}
