package bpmn_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bpelcheck/bpelcheck/internal/lang/bpmn"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// A generator makes up sketches, sound or not.
type generator struct {
	*rand.Rand
	count                   int
	events, senders, takers []string
}

func (g *generator) id(prefix string) string {
	g.count++
	return fmt.Sprint(prefix, g.count)
}

// block continues from the element named last, and names its own last.
func (g *generator) block(depth int) string {
	pick := func(from ...string) string { return modeltest.Pick(g.Rand, from...) }
	a, b := g.id("a"), g.id("b")
	switch choice := g.IntN(3 + 8*min(depth, 1)); choice {
	case 0, 1:
		g.events, g.senders, g.takers = append(g.events, a, "done:"+a), append(g.senders, a), append(g.takers, a)
		return " > " + a + pick("", "=serviceTask") + pick("", "", "", ".loop:2", ".while", " "+b+".compensate@"+a+" => u"+a+" "+a, " "+b+pick(".timer@", ".error@")+a+" "+a)
	case 2:
		g.events = append(g.events, a)
		return " > " + a + pick("=throw", "=throw.signal:S", "=catch.signal:S", "=throw.escalation", "=throw.compensate",
			"=xor > "+b+pick("=end.error", "=end.terminate", "=end", "=end.cancel")+" "+a)
	case 3, 4:
		return g.block(depth-1) + g.block(depth-1)
	case 5, 6, 7:
		split := pick("and", "and", "and", "xor", "or")
		return " > " + a + "=" + split + g.block(depth-1) + " > " + b + "=" + pick(split, split, split, "or", "xor", "and") + " " + a + g.block(depth-1) + " > " + b
	case 8:
		return " > " + a + "=xor" + g.block(depth-1) + " > " + b + "=xor > " + a + " " + b
	default:
		g.takers = append(g.takers, b)
		text := " > " + a + "=sub" + pick("", "", "", ".each:2", ".first:2", ".loop") + " { " + g.scope(depth-1) + " }"
		return text + " " + b + pick(".timer@", ".error@", ".message@", ".signal:S@", ".escalation@") + a + pick("", "", "~") + g.block(0) + " " + a
	}
}

func (g *generator) scope(depth int) string {
	text := g.id("s") + "=start" + g.block(depth)
	if g.IntN(6) == 0 {
		text += " " + g.id("h") + "=on { " + g.id("s") + "=start" + modeltest.Pick(g.Rand, ".timer", ".timer~", ".error", ".signal:S~", ".escalation~") + g.block(0) + " }"
	}
	return text
}

func TestStubbornSetsChangeNoAnswer(t *testing.T) {
	const diagrams = 100
	compared := 0
	for seed := range uint64(diagrams) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 3))}
		text := g.scope(3)
		if g.IntN(2) == 0 {
			text += " | " + g.scope(1)
		}
		for i := g.IntN(3); i > 0 && len(g.senders) > 0; i-- {
			text += " " + modeltest.Pick(g.Rand, g.senders...) + " ~> " + modeltest.Pick(g.Rand, g.takers...)
		}
		if modeltest.EnginesAgree(t, draw(t, text), g.Rand, g.events, text) {
			compared++
		}
	}
	assert.Greater(t, compared, diagrams/2)
}

// branches is a fork into so many copies of a text, in which # is the number of each.
func branches(n int, text string) string {
	all := "s=start > f=and j=and"
	for i := range n {
		all += " f > " + strings.ReplaceAll(text, "#", fmt.Sprint(i))
	}
	return all
}

func blocks(n int) string {
	all := "s=start"
	for i := range n {
		block := []string{" > A# > B# > C#", " > f#=xor > A# > j#=xor f# > B# > j#", " > f#=and > A# > j#=and f# > B# > j#"}[i%3]
		all += strings.ReplaceAll(block, "#", fmt.Sprint(i))
	}
	return all
}

var large = map[string]string{
	"parallel17":    branches(17, "A# > j"),
	"parallel200":   branches(200, "A# > B# > j"),
	"loops200":      branches(200, "m#=xor > A# > x#=xor > m# x# > j"),
	"terminated200": branches(200, "A# > B# > j") + " > e=end.terminate",
	"timed200":      "t=start > S=sub { " + branches(200, "A# > B# > j") + " } b.timer@S > Late",
	"subs200":       branches(200, "S#=sub { A# } > m#=xor > j b#.timer@S# > m#"),
	"blocks500":     blocks(500),
}

func TestWideDiagramsStaySmall(t *testing.T) {
	cfg := expected
	cfg.Limits.MaxStates = 3000
	for name, text := range large {
		m := draw(t, text)
		assert.Empty(t, modeltest.Faults(t, m, cfg), name)
		assert.NotEqual(t, engine.Undecided, modeltest.Verdict(t, m, "A3 Precedes A5 Or A5 Precedes A3", cfg), name)
	}
}

// BenchmarkCheck reads a diagram and decides all built-in checks.
func BenchmarkCheck(b *testing.B) {
	for name, text := range large {
		data := toXML(text)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				m, _ := bpmn.Parse("d.bpmn", data)
				modeltest.Builtins(b, m, expected)
			}
		})
	}
}
