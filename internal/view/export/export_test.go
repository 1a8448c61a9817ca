package export_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/generate"
	"github.com/bpelcheck/bpelcheck/internal/testkit/installed"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
	"github.com/bpelcheck/bpelcheck/internal/view/export"
)

var cases = flag.Int("cases", 8, "how many generated processes Spin is asked about")

// spin returns Spin's verdict on each formula of a model, in order.
func spin(t *testing.T, job *export.Job) (verdicts []engine.Verdict) {
	for _, program := range []string{"spin", "gcc"} {
		installed.Program(t, program)
	}
	result, err := export.Promela(t.Context(), job)
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "m.pml"), result.Text, 0o600))
	run := func(name string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s\n%s", out, result.Text)
		return string(out)
	}
	run("spin", "-a", "m.pml")
	run("gcc", "-o", "pan", "pan.c")
	for _, formula := range regexp.MustCompile(`(?m)^ltl (\w+)`).FindAllSubmatch(result.Text, -1) {
		out := run("./pan", "-a", "-w16", "-N", string(formula[1]))
		require.NotContains(t, out, "depth too small")
		errors := regexp.MustCompile(`errors: (\d+)`).FindStringSubmatch(out)
		require.NotNil(t, errors, out)
		verdicts = append(verdicts, map[bool]engine.Verdict{true: engine.Holds, false: engine.Violated}[errors[1] == "0"])
	}
	return verdicts
}

func agreesWithSpin(t *testing.T, job *export.Job, about string) (violated int) {
	verdicts := spin(t, job)
	for _, r := range job.Rules {
		if r.Pattern == nil {
			continue
		}
		ours, err := engine.CheckRule(t.Context(), job.Model, r.Pattern, r.Config)
		require.NoError(t, err)
		assert.Equal(t, verdicts[0], ours.Verdict, "%s\n%s", r.Text, about)
		verdicts = verdicts[1:]
		if ours.Verdict == engine.Violated {
			violated++
		}
	}
	return violated
}

func TestSpinAgreesOnTheExamples(t *testing.T) {
	for dir, violations := range map[string]int{"purchase/purchase.bpel": 0, "purchase/faulty.bpel": 1, "bookshop/sound": 0, "bookshop/deadlock": 1, "loan/loan.bpel": 1} {
		path := filepath.Join("../../../examples", dir)
		paths, opts := []string{path}, session.Options{Rules: []rules.Source{{Path: filepath.Join(path, "../rules.yaml")}}}
		opts.Compose = filepath.Ext(path) == ""
		if opts.Compose {
			paths = append(paths, filepath.Join(path, "../common"))
		}
		subjects, report := session.Load(t.Context(), paths, opts)
		require.Empty(t, report.Errors)
		assert.Equal(t, violations, agreesWithSpin(t, export.Of(subjects[0]), path), path)
	}
}

// generated returns a small process that has no endless runs.
func generated(t *testing.T, seed *uint64) (job *export.Job, random *rand.Rand, xml string, selectors []string) {
	for ; ; *seed++ {
		random = rand.New(rand.NewPCG(*seed, 7))
		config := engine.Config{Faults: system.Faults(*seed % 3), Data: true, Limits: graph.Limits{MaxStates: 400}}
		xml, selectors = generate.Process(random, 4+random.IntN(8), *seed%2 == 0)
		p, err := bpel.Parse("random.bpel", []byte(xml), bpel.Options{})
		if err != nil {
			continue
		}
		if _, err := engine.CountStates(t.Context(), system.ModelOf(p), config); err != nil {
			continue
		}
		config.Limits.MaxStates = 0
		if modeltest.Builtins(t, system.ModelOf(p), config)["builtin/can-finish"].Verdict == engine.Holds {
			*seed++
			return &export.Job{Model: system.ModelOf(p), Config: config}, random, xml, selectors
		}
	}
}

func TestSpinAgreesOnGeneratedCases(t *testing.T) {
	const rules = 12
	seed, violated := uint64(0), 0
	for range *cases {
		job, random, xml, selectors := generated(t, &seed)
		for i := range rules {
			sentence := generate.Sentence(random, selectors)
			rule := export.Rule{Name: "rule */ " + sentence, Text: sentence, Pattern: modeltest.Rule(t, job.Model, sentence), Config: job.Config}
			switch i {
			case 0:
				rule.Pattern.Outcomes = []system.Outcome{system.Completed}
			case 1:
				rule.Pattern.Unless = modeltest.Rule(t, job.Model, selectors[0]+" Exists").Expr.Pattern.P[0]
			case 2:
				rule.Config.Faults = system.NoFaults
			}
			job.Rules = append(job.Rules, rule)
		}
		violated += agreesWithSpin(t, job, xml)
	}
	assert.InDelta(t, 0.5, float64(violated)/float64(*cases*rules), 0.35, "both verdicts should be common")
}

func TestNetReadBackGetsTheSameVerdicts(t *testing.T) {
	seed := uint64(0)
	for range 150 {
		job, random, xml, _ := generated(t, &seed)
		result, err := export.PNML(t.Context(), job)
		require.NoError(t, err)
		net, err := petri.Parse("net.pnml", result.Text)
		require.NoError(t, err, string(result.Text))
		names := []string{"absent"}
		for _, a := range job.Model.Info().Activities[1:] {
			if a.Name != "" {
				names = append(names, "activity:"+a.Name)
			}
		}
		for range 6 {
			sentence := generate.Sentence(random, names)
			if !regexp.MustCompile("IsUniversal").MatchString(sentence) { // in a net every visible step is a request
				require.Equal(t, modeltest.Verdict(t, job.Model, sentence, job.Config), modeltest.Verdict(t, net, sentence, job.Config), "%s\n%s", sentence, xml)
			}
		}
	}
}
