package structure

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var cases = flag.Int("cases", 500, "how many nets to generate")

// randomNet moves tokens about and never adds any, so that it has few markings.
func randomNet(r *rand.Rand) *Net {
	places := 3 + r.IntN(8)
	n := &Net{Initial: make([]int64, places)}
	for range 1 + r.IntN(5) {
		n.Initial[r.IntN(places)]++
	}
	for range 2 + r.IntN(12) {
		taken, given := make([]int64, places), make([]int64, places)
		for range 1 + r.IntN(2) + r.IntN(4)/3 {
			taken[r.IntN(places)]++
			given[r.IntN(places)] += int64(min(r.IntN(12), 1))
		}
		var t Transition
		for p := range int32(places) {
			if taken[p] > 0 {
				t.Needs = append(t.Needs, Bound{p, false, taken[p]})
			}
			if given[p] != taken[p] {
				t.Effect = append(t.Effect, Change{p, given[p] - taken[p]})
			}
			if r.IntN(30) == 0 {
				t.Needs = append(t.Needs, Bound{p, true, r.Int64N(2)})
			}
		}
		n.Transitions = append(n.Transitions, t)
	}
	return n
}

func reachable(n *Net) [][]int64 {
	all, seen := [][]int64{n.Initial}, map[string]bool{fmt.Sprint(n.Initial): true}
	for i := 0; i < len(all); i++ {
		for _, t := range n.Transitions {
			if !t.enabled(all[i]) {
				continue
			}
			next := slices.Clone(all[i])
			t.add(next)
			if key := fmt.Sprint(next); !seen[key] {
				seen[key], all = true, append(all, next)
			}
		}
	}
	return all
}

func satisfies(marking []int64, clauses []Clause) bool {
	return !slices.ContainsFunc(clauses, func(c Clause) bool {
		return !slices.ContainsFunc(c, func(b Bound) bool {
			return b.AtMost && marking[b.Place] <= b.Count || !b.AtMost && marking[b.Place] >= b.Count
		})
	})
}

func randomClauses(r *rand.Rand, places int) []Clause {
	clauses := make([]Clause, 1+r.IntN(3*places))
	for i := range clauses {
		for range 2 + r.IntN(3) {
			b := Bound{r.Int32N(int32(places)), false, 1 + r.Int64N(3)/2}
			clauses[i] = append(clauses[i], []Bound{b, b.Not()}[r.IntN(2)])
		}
	}
	return clauses
}

func TestProofsAndWalksAgreeWithEnumeration(t *testing.T) {
	var unreached, proved, reached, walked int
	for seed := range uint64(*cases) {
		r := rand.New(rand.NewPCG(seed, 0))
		n := randomNet(r)
		markings, prover := reachable(n), NewProver(t.Context(), n, 1<<20)
		for _, clauses := range [][]Clause{n.Dead(), n.Transitions[0].Enabling(), randomClauses(r, len(n.Initial)), append(n.Dead(), Other(markings[len(markings)-1]))} {
			goal := func(marking []int64, _ bool, _ []Change) bool { return satisfies(marking, clauses) }
			never, firings := prover.Unreachable(clauses)
			if !slices.ContainsFunc(markings, func(m []int64) bool { return satisfies(m, clauses) }) {
				unreached++
				if never {
					proved++
				}
				continue
			}
			reached++
			require.False(t, never, "seed %d: %v", seed, clauses)
			walker := NewWalker(t.Context(), n, 1<<17)
			if run, found := walker.Find(goal, firings); found {
				walked++
				end := play(t, n, run)
				require.True(t, satisfies(end, clauses), "seed %d", seed)
				require.Equal(t, end, play(t, n, walker.Shorten(run)), "seed %d", seed)
			}
		}
	}
	assert.Greater(t, proved, unreached*2/3)
	assert.Greater(t, walked, reached*9/10)
}

func play(t *testing.T, n *Net, run []int32) []int64 {
	marking := slices.Clone(n.Initial)
	for _, id := range run {
		require.True(t, satisfies(marking, n.Transitions[id].Enabling()))
		n.Transitions[id].add(marking)
	}
	return marking
}

// move takes a token from each of some places, and puts one on each of others.
func move(from, to []int32) (t Transition) {
	for _, p := range from {
		t.Needs = append(t.Needs, Bound{p, false, 1})
		if !slices.Contains(to, p) {
			t.Effect = append(t.Effect, Change{p, -1})
		}
	}
	for _, p := range to {
		if !slices.Contains(from, p) {
			t.Effect = append(t.Effect, Change{p, 1})
		}
	}
	return t
}

func TestATrapProvesWhatTheEquationCannot(t *testing.T) {
	// The equation lets each of two places hand its token over to be destroyed, but one always stays.
	n := &Net{Initial: []int64{1, 1}, Transitions: []Transition{move([]int32{0, 1}, []int32{0}), move([]int32{0, 1}, []int32{1})}}
	proved, _ := NewProver(t.Context(), n, 1<<16).Unreachable([]Clause{{{0, true, 0}}, {{1, true, 0}}})
	assert.True(t, proved)
}

func TestWeightsAreCheckedBeforeTheyCount(t *testing.T) {
	e := newEquation(&Net{Initial: []int64{1, 0}, Transitions: []Transition{move([]int32{0}, []int32{1})}})
	for _, c := range []struct {
		weights []Change
		low     int64
		ok      bool
	}{
		{[]Change{{0, 1}, {1, 1}}, 2, true},
		{[]Change{{0, 1 << 62}, {1, 1 << 62}}, 4, true},
		{[]Change{{0, 1}, {1, 1}}, 1, false},
		{[]Change{{1, 1}}, 2, false},
		{[]Change{{1, -1}}, 2, false},
		{nil, 2, false},
	} {
		_, ok := e.separate(c.weights, []int64{0, c.low}, []int64{unlimited, unlimited})
		assert.Equal(t, c.ok, ok, c)
	}
}

func TestHugeWeightsProveNothingFalse(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		n := randomNet(r)
		markings := reachable(n)
		last := slices.Clone(markings[len(markings)-1])
		var exactly []Clause
		for p := range int32(len(last)) {
			scale := 1 + r.Int64N(1<<r.IntN(32))
			n.Initial[p] *= scale
			exactly = append(exactly, Clause{{p, false, last[p] * scale}}, Clause{{p, true, last[p] * scale}})
			for _, t := range n.Transitions {
				for i := range t.Needs {
					if t.Needs[i].Place == p {
						t.Needs[i].Count *= scale
					}
				}
				if i := slices.IndexFunc(t.Effect, func(c Change) bool { return c.Place == p }); i >= 0 {
					t.Effect[i].By *= scale
				}
			}
		}
		proved, _ := NewProver(t.Context(), n, 1<<18).Unreachable(exactly)
		require.False(t, proved, "seed %d", seed)
	}
}

func TestShortenDropsTheLapsOfOneProcessAmongTheStepsOfAnother(t *testing.T) {
	n := &Net{Initial: []int64{1, 0, 1, 0, 0}, Transitions: []Transition{
		move([]int32{0}, []int32{1}), move([]int32{1}, []int32{0}), move([]int32{2}, []int32{3}), move([]int32{3}, []int32{4}),
	}}
	assert.Equal(t, []int32{2, 3}, NewWalker(t.Context(), n, 1<<10).Shorten([]int32{0, 2, 1, 0, 3, 1}))
}

func TestAnEndedContextStopsBoth(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	n := &Net{Initial: []int64{1, 0}, Transitions: []Transition{move([]int32{0}, []int32{1}), move([]int32{1}, []int32{0})}}
	proved, _ := NewProver(ctx, n, 1<<60).Unreachable(n.Dead())
	_, found := NewWalker(ctx, n, 1<<60).Find(func([]int64, bool, []Change) bool { return false }, nil)
	assert.False(t, proved || found)
}
