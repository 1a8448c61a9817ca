package annotated_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// A move of a generated net takes a token that holds one value, as ?v, and puts one on a later place.
type move struct {
	from, to    int
	wants, puts string
	// The guard is: left op right + offset.
	left, op, right string
	offset          float64
}

// play lists the runs of a net on concrete numbers. It shares no code with the package.
func play(moves []move, values map[string]float64, tokens [][2]float64, run string, runs map[string]bool) {
	stuck := true
	for i, m := range moves {
		for k, token := range tokens {
			of := func(term string) float64 {
				if term == "?v" {
					return token[1]
				}
				return values[term]
			}
			a, b := of(m.left), of(m.right)+m.offset
			passes := m.op == "=" && a == b || m.op == "!=" && a != b || m.op == "<" && a < b || m.op == ">=" && a >= b
			if int(token[0]) == m.from && of(m.wants) == token[1] && passes {
				next := slices.Clone(tokens)
				next[k], stuck = [2]float64{float64(m.to), of(m.puts)}, false
				play(moves, values, next, fmt.Sprintf("%s t%d", run, i), runs)
			}
		}
	}
	if stuck {
		runs[run] = true
	}
}

func runsOf(info *system.Info, s system.State, run string, runs map[string]bool) {
	packed, moves := s.Pack(nil), s.Moves(nil)
	if len(moves) == 0 {
		runs[run] = true
	}
	for _, m := range moves {
		s.Load(packed)
		s.Apply(m)
		longer := run
		if at := info.Steps[m.Step].At; at != nil {
			longer += " " + at.Name
		}
		runsOf(info, s, longer, runs)
	}
}

// The runs of the model are those of all values of the parameters, no more and no fewer.
// Constants are small whole numbers, so quarters meet every case that two parameters have.
func TestRunsAreThoseOfConcreteValues(t *testing.T) {
	distinct := map[string]bool{}
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		term := func() string { return modeltest.Pick(r, "?v", "?v", "$x", "$y", "0", "1") }
		parts := []string{place("p0", ":a :is $x", ":a :is 1"), place("p1"), place("p2"), place("p3")}
		var moves []move
		var events []string
		for i := range 3 + r.IntN(3) {
			m := move{from: r.IntN(min(i+1, 3)), wants: modeltest.Pick(r, "?v", "?v", term()), puts: term(), left: term(), right: term()}
			m.to, m.op, m.offset = m.from+1+r.IntN(3-m.from), modeltest.Pick(r, "=", "!=", "<", ">="), float64(r.IntN(3)-1)
			moves, events = append(moves, m), append(events, fmt.Sprint("t", i))
			parts = append(parts, transition(events[i], fmt.Sprintf("%s %s %s %+g", m.left, m.op, m.right, m.offset),
				fmt.Sprintf("p%d> :a :is ?v, %s", m.from, m.wants), fmt.Sprintf(">p%d :a :is %s", m.to, m.puts)))
		}
		want := map[string]bool{}
		for x := -3.5; x <= 4.5; x += 0.25 {
			for y := -3.5; y <= 4.5; y += 0.25 {
				play(moves, map[string]float64{"$x": x, "$y": y, "0": 0, "1": 1}, [][2]float64{{0, x}, {0, 1}}, "", want)
			}
		}
		m, about := net(t, parts...), strings.Join(parts, "")
		for _, branching := range []bool{false, true} {
			sys, err := m.System(t.Context(), system.Query{Preserve: system.Preserve{Branching: branching}})
			require.NoError(t, err)
			got := map[string]bool{}
			runsOf(m.Info(), sys.Start(), "", got)
			require.Equal(t, want, got, about)
		}
		require.True(t, modeltest.EnginesAgree(t, m, r, events, about))
		maps.Copy(distinct, want)
	}
	require.Greater(t, len(distinct), 40, "the nets should have many different runs")
}
