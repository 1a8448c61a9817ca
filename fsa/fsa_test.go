package fsa_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/fsa"
)

func randomDFA(t *testing.T, random *rand.Rand) *fsa.DFA {
	states := 1 + random.IntN(6)
	next, final := make([]fsa.State, 2*states), make([]bool, states)
	for i := range next {
		next[i], final[i/2] = fsa.State(random.IntN(states)), random.IntN(3) == 0
	}
	d, err := fsa.New(2, next, final)
	require.NoError(t, err)
	return d
}

// words lists those of up to six letters, the shorter first and then in dictionary order.
func words() [][]fsa.Letter {
	all := [][]fsa.Letter{{}}
	for i := 0; len(all[i]) < 6; i++ {
		w := all[i][:len(all[i]):len(all[i])]
		all = append(all, append(w, 0), append(w, 1))
	}
	return all
}

// future says which words are accepted from a state.
func future(d *fsa.DFA, from fsa.State) (bits string) {
	for _, w := range words() {
		s := from
		for _, l := range w {
			s = d.Step(s, l)
		}
		bits += fmt.Sprint(d.Final(s))[:1]
	}
	return bits
}

func TestOperationsAgainstAllShortWords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		a, b := randomDFA(t, random), randomDFA(t, random)
		product, _, err := fsa.Product(a, b.Complement(), func(x, y bool) bool { return x && y }, 0)
		require.NoError(t, err)
		for _, w := range words() {
			require.Equal(t, a.Accepts(w) && !b.Accepts(w), product.Accepts(w))
		}

		accepted, minimal, futures := future(a, fsa.Start), a.Minimize(), map[string]bool{}
		require.Equal(t, accepted, future(minimal, fsa.Start))
		for s, fate := range minimal.Fates() {
			f := future(minimal, fsa.State(s))
			futures[f] = true
			require.Equal(t, [2]bool{!strings.Contains(f, "t"), !strings.Contains(f, "f")}, [2]bool{fate == fsa.Rejected, fate == fsa.Accepted})
		}
		require.Len(t, futures, minimal.States(), "no two states may be alike")

		shortest, found := a.Shortest()
		require.Equal(t, strings.Contains(accepted, "t"), found)
		if found {
			require.Equal(t, fmt.Sprint(words()[strings.Index(accepted, "t")]), fmt.Sprint(shortest))
		}
	}
}

func TestNewRefusesABrokenTable(t *testing.T) {
	for _, next := range [][]fsa.State{{0}, {0, 1}, {0, -1}} {
		_, err := fsa.New(2, next, []bool{true})
		assert.Error(t, err, next)
	}
}

func ExampleBuild() {
	// Binary numbers that three divides.
	d, _, err := fsa.Build(2, 0, func(rest int, bit fsa.Letter) int { return (2*rest + int(bit)) % 3 }, func(rest int) bool { return rest == 0 }, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(d, d.Accepts([]fsa.Letter{1, 1, 0}))
	// Output: 0*: 0 1; 1: 2 0; 2: 1 2 true
}
