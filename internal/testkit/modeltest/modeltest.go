// Package modeltest asks models questions by name, for the tests of the packages
// that read, judge and export them.
package modeltest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/checks"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// Corpus returns a folder of other projects' files, and the rows of its
// expected.tsv by path and check. It skips the test where there is none.
func Corpus(t testing.TB, name string) (dir string, rows map[string]map[string]string) {
	dir = filepath.Join(moduleRoot(t), "..", "shared", "corpus", name)
	table, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	if err != nil {
		t.Skip("no corpus:", err)
	}
	rows = map[string]map[string]string{}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := strings.Split(line, "\t")
		if rows[cells[0]] == nil {
			rows[cells[0]] = map[string]string{}
		}
		rows[cells[0]][cells[1]] = cells[2]
	}
	return dir, rows
}

// Builtins returns the results of a model's built-in checks by name.
func Builtins(t testing.TB, m system.Model, cfg engine.Config) map[string]*engine.Result {
	byName := map[string]*engine.Result{}
	for _, check := range checks.For(m.Info()) {
		result, err := check.Decide(t.Context(), m, cfg)
		require.NoError(t, err)
		byName[check.Rule()] = result
	}
	return byName
}

// Faults lists the built-in checks that do not hold, each with the activities
// that it blames, as in "deadlock(Join) safeness?". A "?" stands for undecided.
func Faults(t testing.TB, m system.Model, cfg engine.Config) string {
	var words []string
	for name, r := range Builtins(t, m, cfg) {
		var blamed []string
		for _, f := range r.Findings {
			if f.At != nil {
				blamed = append(blamed, f.At.Title())
			}
		}
		name = strings.TrimPrefix(name, "builtin/")
		switch {
		case r.Verdict == engine.Undecided:
			words = append(words, name+"?")
		case len(blamed) > 0:
			words = append(words, name+"("+strings.Join(blamed, ",")+")")
		case r.Verdict == engine.Violated:
			words = append(words, name)
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

// Runs lists the runs of up to so many steps, as in "A B; C faulted". It leaves
// out "activity:" and the outcome "completed".
func Runs(t testing.TB, m system.Model, faults system.Faults, maxLength int) string {
	lines, _, err := engine.Runs(t.Context(), m, engine.Config{Faults: faults}, maxLength)
	require.NoError(t, err)
	short := strings.NewReplacer("activity:", "", "=> completed", "", "=> ", "")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(short.Replace(line))
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

// Rule binds a sentence to a model.
func Rule(t testing.TB, m system.Model, sentence string) *engine.Rule {
	expr, err := propols.ParseSentence(sentence)
	require.NoError(t, err, sentence)
	return &engine.Rule{Expr: expr, Resolve: names.New(m.Info(), nil).Resolve}
}

// Verdict decides a sentence.
func Verdict(t testing.TB, m system.Model, sentence string, cfg engine.Config) engine.Verdict {
	r, err := engine.CheckRule(t.Context(), m, Rule(t, m, sentence), cfg)
	require.NoError(t, err)
	return r.Verdict
}

// Query binds a CTL formula to a model.
func Query(t testing.TB, m system.Model, formula string) *ctl.Query {
	f, err := ctl.Parse(formula)
	require.NoError(t, err)
	q, err := ctl.Bind(f, resolver{names.New(m.Info(), nil), m.Info()})
	require.NoError(t, err)
	return q
}

type resolver struct {
	index *names.Index
	info  *system.Info
}

func (r resolver) Event(n ctl.Name) (ctl.Match, error) {
	s := propols.Selector{Name: n.Unquoted()}
	if kind, name, ok := strings.Cut(s.Name, ":"); ok {
		s = propols.Selector{Kind: propols.Kind(kind), Name: name}
	}
	found := r.index.Find(s)
	return ctl.Match{Steps: found.Steps, Outcomes: found.Ends}, nil
}

func (r resolver) Transitions(n ctl.Name) ([]system.StepID, error) {
	return r.index.Find(propols.Selector{Kind: names.Transition, Name: n.Unquoted()}).Steps, nil
}

func (r resolver) Places(n ctl.Name) ([]*system.Activity, error) {
	return r.index.Find(propols.Selector{Kind: names.Place, Name: n.Unquoted()}).Places, nil
}

func (r resolver) Derived(f *ctl.Formula) (*system.Activity, error) {
	return ctl.Derive(f, r.info, r.Places)
}

// moduleRoot returns the folder of go.mod, as seen from the test's.
func moduleRoot(t testing.TB) string {
	for dir := "."; len(dir) < 100; dir = filepath.Join(dir, "..") {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test runs outside the module")
	return ""
}
