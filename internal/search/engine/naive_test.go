package engine_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/generate"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// A naiveRun has a byte for each step that matches some of three events, with a bit for each.
type naiveRun struct {
	word    string
	outcome system.Outcome
	// uncaught says that it has an unforeseen fault which nothing catches.
	uncaught bool
}

// A naiveRule is a sentence with its meaning, written from the definitions.
type naiveRule struct {
	sentence string
	holds    func(word string) bool
}

func naivePattern(r *rand.Rand, events []string) naiveRule {
	p, q := r.IntN(3), r.IntN(3)
	at := func(word string, event int) (places []int) {
		for i := range len(word) {
			if word[i]>>event&1 == 1 {
				places = append(places, i)
			}
		}
		return places
	}
	leadsTo := naiveRule{events[p] + " LeadsTo " + events[q], func(w string) bool {
		return !slices.ContainsFunc(at(w, p), func(i int) bool { return at(w[i+1:], q) == nil })
	}}
	return modeltest.Pick(r, leadsTo, leadsTo,
		naiveRule{events[p] + " IsAbsent", func(w string) bool { return at(w, p) == nil }},
		naiveRule{events[p] + " Exists", func(w string) bool { return at(w, p) != nil }},
		naiveRule{events[p] + " Exists exactly 1 times", func(w string) bool { return len(at(w, p)) == 1 }},
		naiveRule{events[p] + " Precedes " + events[q], func(w string) bool {
			return !slices.ContainsFunc(at(w, q), func(i int) bool { return at(w[:i], p) == nil })
		}})
}

func naiveSentence(r *rand.Rand, events []string) naiveRule {
	a, b := naivePattern(r, events), naivePattern(r, events)
	join := func(operator string, value func(a, b bool) bool) naiveRule {
		return naiveRule{fmt.Sprintf("(%s) %s (%s)", a.sentence, operator, b.sentence), func(w string) bool { return value(a.holds(w), b.holds(w)) }}
	}
	return modeltest.Pick(r, a, a,
		join("And", func(a, b bool) bool { return a && b }), join("Or", func(a, b bool) bool { return a || b }),
		join("Xor", func(a, b bool) bool { return a != b }), join("Imply", func(a, b bool) bool { return !a || b }))
}

// repairable tries every way to go on for so many steps.
func (r naiveRule) repairable(word string, letters []byte, steps int) bool {
	return r.holds(word) || steps > 0 && slices.ContainsFunc(letters, func(l byte) bool {
		return r.repairable(word+string(l), letters, steps-1)
	})
}

// enumerate lists the runs of the unreduced model, or nil if it has loops or is large.
func enumerate(t *testing.T, m system.Model, faults system.Faults, letters map[system.StepID]byte) map[naiveRun]bool {
	opts := system.Query{Faults: faults}
	for id := range m.Info().Steps {
		if letters[system.StepID(id)] != 0 {
			opts.Watch = append(opts.Watch, system.StepID(id))
		}
	}
	sys, err := m.System(t.Context(), opts)
	require.NoError(t, err)
	type place struct {
		state string
		run   naiveRun
	}
	cursor, runs, seen, onPath := sys.Start(), map[naiveRun]bool{}, map[place]bool{}, map[string]bool{}
	var visit func(state string, run naiveRun) bool
	visit = func(state string, run naiveRun) bool {
		if onPath[state] || len(seen) > 1500 {
			return false
		}
		if seen[place{state, run}] {
			return true
		}
		seen[place{state, run}], onPath[state] = true, true
		defer delete(onPath, state)
		cursor.Load([]byte(state))
		moves := cursor.Moves(nil)
		if cursor.Bounded() {
			return false
		}
		if len(moves) == 0 {
			run.outcome = cursor.Outcome()
			runs[run] = true
		}
		return !slices.ContainsFunc(moves, func(move system.Move) bool {
			cursor.Load([]byte(state))
			cursor.Apply(move)
			next := run
			if l := letters[move.Step]; l != 0 {
				next.word += string(l)
			}
			next.uncaught = next.uncaught || m.Info().Steps[move.Step].Mode == system.AllFaults
			return !visit(string(cursor.Pack(nil)), next)
		})
	}
	if !visit(string(cursor.Pack(nil)), naiveRun{}) {
		return nil
	}
	return runs
}

// TestAutoAgreesWithEnumeration judges each run of small processes by the definition of auto.
func TestAutoAgreesWithEnumeration(t *testing.T) {
	aboutFailure := regexp.MustCompile(`\b(fault|failed|reply-fault):`)
	allowed, unforeseen := 0, 0
	for seed, compared := *firstSeed, 0; compared < *cases/2; seed++ {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		xml, selectors := generate.Process(r, 3+r.IntN(7), false)
		p, err := bpel.Parse("random.bpel", []byte(xml), bpel.Options{})
		if err != nil {
			continue
		}
		m, letters := system.ModelOf(p), map[system.StepID]byte{}
		selectors = slices.DeleteFunc(selectors, func(s string) bool { return strings.HasPrefix(s, "end:") })
		events := []string{modeltest.Pick(r, selectors...), modeltest.Pick(r, selectors...), modeltest.Pick(r, selectors...)}
		var alphabet []byte
		for i, event := range events {
			rule := modeltest.Rule(t, m, event+" Exists")
			for _, s := range rule.Resolve(rule.Expr.Pattern.P[0]).Steps {
				letters[s] |= 1 << i
			}
		}
		for _, l := range letters {
			if !slices.Contains(alphabet, l) {
				alphabet = append(alphabet, l)
			}
		}
		all := enumerate(t, m, system.AllFaults, letters)
		if all == nil {
			continue
		}
		compared++
		naive, expected := naiveSentence(r, events), enumerate(t, m, system.ExpectedFaults, letters)
		rule := modeltest.Rule(t, m, naive.sentence)
		if r.IntN(4) == 0 {
			rule.Outcomes = []system.Outcome{system.Faulted}
		}
		want, forgiven, foreseen := engine.Holds, false, false
		for run := range all {
			died := run.uncaught && (run.outcome == system.Faulted || run.outcome == system.Exited)
			switch {
			case naive.holds(run.word) || rule.Outcomes != nil && run.outcome != system.Faulted:
			case died && !aboutFailure.MatchString(naive.sentence) && naive.repairable(run.word, alphabet, 4):
				forgiven = true
			default:
				want, foreseen = engine.Violated, foreseen || expected[run]
			}
		}
		if want == engine.Holds && forgiven {
			allowed++
		} else if want == engine.Violated && !foreseen {
			unforeseen++
		}
		for _, reference := range []bool{false, true} {
			got, err := engine.CheckRule(t.Context(), m, rule, engine.Config{Faults: system.AutoFaults, Reference: reference})
			require.NoError(t, err)
			require.Equal(t, want, got.Verdict, "seed %d, reference %v, outcomes %v: %s\n%s", seed, reference, rule.Outcomes, naive.sentence, xml)
			if want == engine.Holds && forgiven {
				require.NotEmpty(t, got.Assumes, "seed %d: %s", seed, naive.sentence)
			}
		}
	}
	t.Logf("%d hold by the allowance, and %d need an unforeseen fault to break", allowed, unforeseen)
	if *cases >= 600 {
		require.Positive(t, min(allowed, unforeseen))
	}
}
