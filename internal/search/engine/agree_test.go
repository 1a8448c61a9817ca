package engine_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/checks"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/generate"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

var (
	cases     = flag.Int("cases", 600, "how many processes to generate")
	firstSeed = flag.Int("seed", 0, "the seed of the first")
)

// maxStates leaves out the processes that the reference engine would be slow on.
const maxStates = 3000

// mixes are the sets of reductions that are tried besides all of them: none,
// and each with no more than what it builds on.
var mixes = []system.Reductions{
	0, system.Slice, system.Slice | system.Twins, system.Slice | system.Links, system.Stubborn,
	system.Split, system.Simplify, system.Stubborn | system.Simplify, system.Prove,
}

// A sample is a generated process with what is asked of it.
type sample struct {
	*testing.T
	random    *rand.Rand
	model     system.Model
	selectors []string
	cfg       engine.Config
	about     string
	retries   int
	// made and skipped count comparisons.
	made, skipped int
}

// TestEnginesAgree holds the reductions, alone and together, against the
// reference engine: verdicts, vacuity, offenders and built-in checks.
func TestEnginesAgree(t *testing.T) {
	compared, violated, retried := 0, 0, 0
	made, skipped, unusable := 0, 0, 0
	defer func() { engine.Retries = nil }()
	for seed := *firstSeed; compared < *cases; seed++ {
		s := newSample(t, seed)
		if s == nil {
			unusable++
			continue
		}
		engine.Retries = func(error) { s.retries++ }
		compared++
		require.NotPanics(t, func() {
			violated += s.compareRule() + s.compareRule()
			s.compareBuiltins()
		}, s.about)
		made, skipped = made+s.made, skipped+s.skipped
		if s.retries > 0 {
			retried++
			t.Logf("a path could not be replayed: %s", s.about)
		}
	}
	t.Logf("%d processes, %d of %d rules violated, %d processes with a second search", compared, violated, 2*compared, retried)
	require.LessOrEqual(t, retried, compared/100, "slices should seldom need the whole process")
	t.Logf("%d comparisons made and %d skipped; %d processes too large or ill-formed", made, skipped, unusable)
	if compared >= 100 {
		require.LessOrEqual(t, skipped, made/50, "few comparisons should be skipped")
		require.LessOrEqual(t, unusable, compared/4, "few processes should be left out")
		require.InDelta(t, 0.5, float64(violated)/float64(2*compared), 0.3, "both verdicts should be common")
	}
}

func newSample(t *testing.T, seed int) *sample {
	s := &sample{T: t, random: rand.New(rand.NewPCG(uint64(seed), 0))}
	s.cfg = engine.Config{Faults: system.Faults(seed / 2 % 4), Data: seed%2 == 1}
	var xml string
	xml, s.selectors = generate.Process(s.random, 4+s.random.IntN(12), s.cfg.Data)
	s.about = fmt.Sprintf("seed %d, faults %v\n%s", seed, s.cfg.Faults, xml)
	p, err := bpel.Parse("random.bpel", []byte(xml), bpel.Options{})
	if err != nil {
		require.ErrorContains(t, err, "link", s.about) // only links can be drawn wrongly
		return nil
	}
	s.model = system.ModelOf(p)
	widest := s.cfg
	widest.Limits = graph.Limits{MaxStates: maxStates}
	if _, err := engine.CountStates(t.Context(), s.model, widest); err != nil {
		return nil
	}
	s.cfg.Limits.MaxStates = 100 * maxStates
	return s
}

// configs returns the reference engine, then the fast one whole and in part.
func (s *sample) configs() []engine.Config {
	reference, part := s.cfg, s.cfg
	reference.Reference = true
	part.Without = system.AllReductions &^ mixes[s.random.IntN(len(mixes))]
	part.Exact = part.Without.Has(system.Prove)
	if !s.cfg.Data {
		return []engine.Config{reference, s.cfg, part}
	}
	abstract := s.cfg
	abstract.Eager, abstract.Without = true, system.Prove
	return []engine.Config{reference, s.cfg, part, abstract}
}

func (s *sample) compareRule() (violated int) {
	sentence := generate.Sentence(s.random, s.selectors)
	rule := modeltest.Rule(s, s.model, sentence)
	if s.random.IntN(4) == 0 {
		rule.Outcomes = []system.Outcome{system.Outcome(s.random.IntN(len(system.OutcomeNames))), system.Outcome(s.random.IntN(2))}
	}
	if s.random.IntN(8) == 0 {
		rule.Unless = modeltest.Rule(s, s.model, s.selectors[0]+" Exists").Expr.Pattern.P[0]
	}
	var want *engine.Result
	for _, cfg := range s.configs() {
		got, err := engine.CheckRule(s.Context(), s.model, rule, cfg)
		require.NoError(s, err)
		if want == nil {
			want = got
			continue
		}
		s.same(want, got, fmt.Sprintf("%s, outcomes %v, unless %v, without %07b", sentence, rule.Outcomes, rule.Unless, cfg.Without))
	}
	if want.Verdict == engine.Violated {
		return 1
	}
	return 0
}

func (s *sample) compareBuiltins() {
	widest := s.cfg
	widest.Faults, widest.Limits.MaxStates = system.AllFaults, maxStates
	_, tooLarge := engine.CountStates(s.Context(), s.model, widest)
	want := map[*checks.Check]*engine.Result{}
	for _, cfg := range s.configs() {
		for _, check := range checks.For(s.model.Info()) {
			if check.AllFaults && tooLarge != nil {
				s.skipped++
				continue
			}
			got, err := check.Decide(s.Context(), s.model, cfg)
			require.NoError(s, err)
			if cfg.Reference {
				want[check] = got
			} else {
				s.same(want[check], got, fmt.Sprintf("%s, without %07b", check.Name, cfg.Without))
			}
		}
	}
}

// same compares two results. Where rounds of a loop are remembered only as a set,
// the reference has runs that a slice without those rounds does not need to add.
func (s *sample) same(want, got *engine.Result, what string) {
	if want.Limit != "" || got.Limit != "" || want.Bounded && s.forgetsRounds() && len(got.Findings) < len(want.Findings) {
		s.skipped++
		return
	}
	s.made++
	describe := func(r *engine.Result) string { return fmt.Sprint(r.Verdict, " vacuous=", r.Vacuous, " ", offenders(r)) }
	if describe(want) != describe(got) {
		s.Errorf("%s\nreference: %s\nfast:      %s\n%s", what, describe(want), describe(got), s.about)
	}
}

func (s *sample) forgetsRounds() bool {
	return slices.ContainsFunc(s.model.Info().Steps, func(step system.Step) bool { return step.Instead && step.Kind == system.Branch })
}
