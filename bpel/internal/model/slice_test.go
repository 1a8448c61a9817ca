package model_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel/internal/model"
	"github.com/bpelcheck/bpelcheck/bpel/internal/read"
	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/generate"
	"github.com/bpelcheck/bpelcheck/lts"
)

var (
	cases     = flag.Int("cases", 1200, "how many processes to generate")
	firstSeed = flag.Int("seed", 0, "the seed of the first")
)

// TestSlicesKeepTheLanguage is stricter than any rule: a slice has exactly the
// runs of the whole, cut down to the watched steps and the outcome.
func TestSlicesKeepTheLanguage(t *testing.T) {
	for seed, compared := *firstSeed, 0; compared < *cases; seed++ {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		opts := system.Query{Faults: system.Faults(seed / 2 % 4), Precision: []system.Precision{system.NoData, system.Exact}[seed%2]}
		xml, _ := generate.Process(random, 4+random.IntN(12), opts.FollowsData())
		p, err := read.Bytes("random.bpel", []byte(xml), read.Options{})
		if err != nil {
			continue
		}
		m, about := model.New(p, nil), fmt.Sprintf("seed %d\n%s", seed, xml)
		opts.Watch = someSteps(random, m.Info())
		if !compareSlices(t, m, opts, about) {
			continue
		}
		compared++
		if compared%25 == 0 { // rare kinds of step are seldom drawn
			compareEachStep(t, m, opts, about)
		}
	}
}

func TestASliceKeepsTheFaultOfATransitionCondition(t *testing.T) {
	const xml = `<process name="P" targetNamespace="urn:t" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" suppressJoinFailure="yes">
	  <partnerLinks><partnerLink name="p" myRole="me" partnerRole="it"/></partnerLinks>
	  <variables><variable name="x" type="int"/></variables>
	  <sequence>
	    <receive partnerLink="p" operation="start" createInstance="yes"/>
	    <flow>
	      <links><link name="k"/><link name="l"/></links>
	      <if><sources><source linkName="k"/></sources><condition>unknown($x)</condition><empty/></if>
	      <empty><sources><source linkName="l"><transitionCondition>unknown($x)</transitionCondition></source></sources></empty>
	      <empty><targets><target linkName="k"/><target linkName="l"/></targets></empty>
	    </flow>
	  </sequence>
	</process>`
	p, err := read.Bytes("p.bpel", []byte(xml), read.Options{})
	require.NoError(t, err)
	compareEachStep(t, model.New(p, nil), system.Query{Faults: system.AllFaults}, xml)
}

func compareEachStep(t *testing.T, m system.Model, opts system.Query, about string) {
	for id, step := range m.Info().Steps {
		if step.Kind != system.Silent {
			opts.Watch = []system.StepID{system.StepID(id)}
			compareSlices(t, m, opts, about)
		}
	}
}

// compareSlices reports whether the whole process has a language to compare with.
func compareSlices(t *testing.T, m system.Model, opts system.Query, about string) bool {
	want, exact := language(t, m, opts)
	if !exact {
		return false
	}
	var watched []string
	for _, s := range opts.Watch {
		watched = append(watched, m.Info().Steps[s].Event()+" at "+m.Info().Steps[s].At.Key)
	}
	for _, opts.Reduce = range []system.Reductions{system.Slice, system.Slice | system.Twins | system.Links} {
		got, _ := language(t, m, opts)
		require.Equal(t, want, got, "faults %v, reductions %b, watching %q, %s", opts.Faults, opts.Reduce, watched, about)
	}
	return true
}

// someSteps picks a few steps, mostly invokes, and with a fault all of its name.
func someSteps(random *rand.Rand, info *system.Info) (steps []system.StepID) {
	for tries := 0; len(steps) < 3 && tries < 40; tries++ {
		i := 1 + random.IntN(len(info.Steps)-1)
		if kind := info.Steps[i].Kind; kind == system.Invoke || kind != system.Silent && random.IntN(12) == 0 {
			steps = append(steps, system.StepID(i))
		}
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}

// language prints the minimal automaton of a system's runs. An endless one ends
// with a letter of its own once it is trapped. exact is false if the system is
// too large, or has added runs for rounds that it does not remember.
func language(t *testing.T, m system.Model, opts system.Query) (automaton string, exact bool) {
	sys, err := m.System(t.Context(), opts)
	require.NoError(t, err)
	budget := graph.NewBudget(t.Context(), graph.Limits{MaxStates: 4000})
	defer budget.Close()
	space, err := graph.Explore(sys, budget)
	if err != nil {
		return "", false
	}
	g, end, first := space.Graph(), int32(space.Len()), fsa.Letter(len(opts.Watch))
	var transitions []lts.Transition
	exact = true
	for s := range end {
		for e := g.First[s]; e < g.First[s+1]; e++ {
			step := m.Info().Steps[space.Step[e]]
			exact = exact && (!step.Instead || step.Kind != system.Branch)
			transitions = append(transitions, lts.Transition{From: s, Label: fsa.Letter(slices.Index(opts.Watch, space.Step[e])), To: g.To[e]})
		}
		if space.IsFinal(s) {
			transitions = append(transitions, lts.Transition{From: s, Label: first + fsa.Letter(space.At(s).Outcome()), To: end})
		}
	}
	for _, s := range slices.Concat(g.Traps()...) {
		if opts.FollowsData() { // how soon a run is known to be trapped depends on the tests before it
			break
		}
		transitions = append(transitions, lts.Transition{From: s, Label: first + fsa.Letter(system.Endless), To: end})
	}
	l, err := lts.New(transitions, append(make([]bool, end), true))
	require.NoError(t, err)
	d, err := l.TDFA(t.Context(), int(first)+len(system.OutcomeNames), 0)
	require.NoError(t, err)
	return d.Minimize().String(), exact
}
