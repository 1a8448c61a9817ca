package monitor_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/compose"
	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/rules/monitor"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// Each letter is the names that match a step. Some steps have two roles, and the last is no request.
var letters = []string{"a", "b", "o", "c", "ab", "oc", "ac", "bo", ""}

func isRequest(letter int) bool { return letters[letter] != "" }

func matching(e propols.Event) (found []int) {
	for i, l := range letters {
		if strings.Contains(l, e[0].Name) {
			found = append(found, i)
		}
	}
	return found
}

func events(names string) (list []propols.Event) {
	for _, name := range names {
		list = append(list, propols.Event{{Name: string(name)}})
	}
	return list
}

func allPatterns() (all []*propols.Pattern) {
	var bodies []propols.Pattern
	for kind := patterns.Absent; kind <= patterns.PLeadsTo; kind++ {
		switch {
		case kind.Binary():
			for _, pq := range [][2]string{{"a", "b"}, {"ab", "b"}, {"a", "ba"}, {"aa", "bb"}} {
				bodies = append(bodies, propols.Pattern{Kind: kind, P: events(pq[0]), Q: events(pq[1])})
			}
		case kind >= patterns.AtLeast:
			for count := range 3 {
				bodies = append(bodies, propols.Pattern{Kind: kind, Count: count, P: events("a")})
			}
		default:
			bodies = append(bodies, propols.Pattern{Kind: kind, P: events("a")})
		}
	}
	for scope := patterns.Globally; scope <= patterns.AfterUntil; scope++ {
		for _, p := range bodies {
			p.Scope = scope
			if scope >= patterns.After {
				p.Open = events("o")[0]
			}
			if scope != patterns.Globally && scope != patterns.After {
				p.Close = events("c")[0]
			}
			all = append(all, &p)
		}
	}
	return all
}

func automaton(p *propols.Pattern) (*fsa.DFA, error) {
	roles := make([]patterns.Roles, len(letters))
	for i := range roles {
		roles[i] = p.Roles(func(e propols.Event) bool { return slices.Contains(matching(e), i) }, isRequest(i))
	}
	return p.Shape().Compile(roles)
}

// agree compares them on all words up to a length. No word may be accepted once a prefix was called broken.
func agree(t *testing.T, expr *propols.Expr, length int) {
	d, err := compose.Tree(0, expr, automaton)
	require.NoError(t, err)
	m := monitor.New(monitor.Rule{Expr: expr}, matching)
	var visit func(word []int, s fsa.State, broken bool)
	visit = func(word []int, s fsa.State, broken bool) {
		m.Reset()
		for _, l := range word {
			m.Advance(l, isRequest(l))
		}
		broken = broken || m.State() == monitor.Broken
		m.End("completed")
		if kept := m.State() == monitor.Kept; kept != d.Final(s) || kept && broken {
			t.Fatalf("%v is %s on %v, but the automaton says %v", expr, m.State(), word, d.Final(s))
		}
		for l := 0; l < len(letters) && len(word) < length; l++ {
			visit(append(word, l), d.Step(s, fsa.Letter(l)), broken)
		}
	}
	visit(nil, fsa.Start, false)
}

func TestPatternsAgreeWithTheirAutomata(t *testing.T) {
	for _, p := range allPatterns() {
		agree(t, &propols.Expr{Pattern: p}, 4)
	}
}

func parse(t testing.TB, sentence string) *propols.Expr {
	f, err := propols.Parse("r.yaml", fmt.Appendf(nil, "rules: [%q]", sentence))
	require.NoError(t, err)
	return f.Rules[0].Expr
}

func TestOperatorsAgreeWithTheirAutomata(t *testing.T) {
	for _, op := range []string{"And", "Or", "Xor", "Imply"} {
		agree(t, parse(t, "a Precedes b "+op+" (Not (o LeadsTo c))"), 4)
	}
	agree(t, parse(t, "a Exists Xor b Exists Xor c IsAbsent"), 4)
}

func TestStates(t *testing.T) {
	rule := monitor.Rule{Expr: parse(t, "a LeadsTo b And o IsAbsent"), Outcomes: []string{"completed"}, Unless: events("c")[0]}
	m := monitor.New(rule, matching)
	for _, c := range []struct {
		run, outcome string
		want         monitor.State
	}{
		{"o c", "", monitor.NotJudged},
		{"o", "", monitor.Broken},
		{"a", "", monitor.Waiting},
		{"a", "completed", monitor.Broken},
		{"a", "faulted", monitor.NotJudged},
		{"a b", "", monitor.KeptSoFar},
		{"a b", "completed", monitor.Kept},
	} {
		m.Reset()
		for name := range strings.FieldsSeq(c.run) {
			m.Step(slices.Index(letters, name), true)
		}
		m.End(c.outcome)
		assert.Equal(t, c.want, m.State(), "%s %s", c.run, c.outcome)
	}
}

// BenchmarkLog reads 260,000 events, in cases of 20.
func BenchmarkLog(b *testing.B) {
	m := monitor.New(monitor.Rule{Expr: parse(b, "a Precedes b And o LeadsTo c And a Exists at most 9 times")}, matching)
	b.ReportAllocs()
	for b.Loop() {
		for c := range 13_000 {
			m.Reset()
			for i := range 20 {
				m.Advance((c+i*i)%len(letters), true)
			}
			m.End("completed")
			m.State()
		}
	}
}
