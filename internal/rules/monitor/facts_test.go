package monitor

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/propols"
)

type fact struct {
	name byte
	Facts
}

// answered is the definition: some later steps spell the chain, the last of them in time.
func answered(rest []fact, chain string, by time.Time) bool {
	for i, f := range rest {
		if f.name == chain[0] && (len(chain) == 1 && !f.Time.After(by) || len(chain) > 1 && answered(rest[i+1:], chain[1:], by)) {
			return true
		}
	}
	return false
}

func TestFactsMeanWhatTheirDefinitionsSay(t *testing.T) {
	inTime := func(chain string) func(fact, []fact) bool {
		return func(f fact, rest []fact) bool { return f.name != 'A' || answered(rest, chain, f.Time.Add(3*time.Hour)) }
	}
	apart := func(pair string) func(fact, []fact) bool {
		return func(f fact, rest []fact) bool {
			return !slices.ContainsFunc(rest, func(g fact) bool {
				return g.Performer == f.Performer && (string([]byte{f.name, g.name}) == pair || string([]byte{g.name, f.name}) == pair)
			})
		}
	}
	for sentence, keeps := range map[string]func(fact, []fact) bool{
		"A LeadsTo B Within 3h": inTime("B"), "A LeadsTo B Then C Within 3h": inTime("BC"), "A LeadsTo B Then B Within 3h": inTime("BB"),
		"A SeparateFrom B": apart("AB"), "A SeparateFrom A": apart("AA"),
	} {
		e, err := propols.ParseSentence(sentence)
		require.NoError(t, err)
		m := New(Rule{Expr: e}, func(e propols.Event) []int { return []int{int(e[0].Name[0])} })
		random := rand.New(rand.NewPCG(1, 1))
		for range 2000 {
			var run []fact
			now := time.Unix(0, 0)
			m.Reset()
			for range random.IntN(8) {
				now = now.Add(time.Duration(random.IntN(3)) * time.Hour)
				f := fact{"ABBC"[random.IntN(4)], Facts{now, strings.Repeat("x", 1+random.IntN(3))}}
				m.At(f.Facts)
				m.Advance(int(f.name), true)
				run = append(run, f)
			}
			want := true
			for i, f := range run {
				want = want && keeps(f, run[i+1:])
			}
			require.Equal(t, want, m.Value(), "%s on %v", sentence, run)
		}
	}
}
