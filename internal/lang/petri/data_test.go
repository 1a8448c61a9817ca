package petri_test

import (
	"context"
	"fmt"
	"html"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

const declarations = `<variables><variable type="java.lang.Long" name="i"/><variable type="java.lang.Long" name="j"/>
<variable type="java.lang.Long" name="n" initialValue="0"/><variable type="java.lang.Integer" name="die" minValue="1" maxValue="6"/>
<variable type="java.lang.Double" name="x"/><variable type="java.lang.Double" name="y"/><variable type="java.lang.Boolean" name="ok"/>
<variable type="java.lang.String" name="who"/><variable type="java.lang.String" name="whom"/></variables>`

var guardedTransition = regexp.MustCompile(`(\w+):([^;\[]*)\[([^\]]*)\]`)

// dataNet is [modeltest.Net] with a guard in square brackets behind some transitions.
func dataNet(t *testing.T, variables, initial, transitions string) system.Model {
	text := string(modeltest.Net(initial, guardedTransition.ReplaceAllString(transitions, "$1:$2")))
	for _, m := range guardedTransition.FindAllStringSubmatch(transitions, -1) {
		text = strings.Replace(text, `<transition id="`+m[1]+`"`, `<transition id="`+m[1]+`" guard="`+html.EscapeString(m[3])+`"`, 1)
	}
	return parse(t, "n.pnml", strings.Replace(text, "</net>", variables+"</net>", 1))
}

func TestSoundnessWithData(t *testing.T) {
	const stuck = "can-finish deadlock(b)"
	for transitions, faults := range map[string]string{
		"a: s -> p [i' >= 0]; b: p -> o [i <= 4]; c: p -> o [i >= 5]":                                   "",
		"a: s -> p [x' >= 0]; b: p -> o [x <= 4]; c: p -> o [x >= 5]":                                   stuck,
		"a: s -> p [x' > 1.0E7]; b: p -> o [x > 33.599998474121094]":                                    "",
		"a: s -> p [x' > 5]; b: p -> o; c: p -> o [x < 5]":                                              "dead-activity(c)",
		"a: s -> p [die' != 3]; b: p -> o [die > 0 && die < 7]":                                         "",
		"a: s -> p [die' > 0]; b: p -> o [die' > die]":                                                  stuck,
		"a: s -> p [x' < y']; b: p -> o [x < y' && y' < y]":                                             "",
		"a: s -> p [i' < j']; b: p -> o [i < j' && j' < j]":                                             stuck,
		"a: s -> p [who' != whom']; b: p -> o [who != \"Ann\" || whom != 'Ann']":                        "",
		"a: s -> p [who' == whom']; b: p -> o [who != \"Ann\" || whom != 'Ann']":                        stuck,
		"a: s -> p [ok' || !ok']; b: p -> o [ok]; c: p -> o [ok == false]":                              "",
		"a: s -> p; b: p -> o [x > 0]":                                                                  stuck,
		"a: s -> p; b: p -> p [n < 200 && n' == n + 1]; c: p -> o [n == 200]":                           "",
		"a: s -> p; b: p -> p [n < 5 && n' == n + 2]; c: p -> o [n == 5]":                               "can-finish dead-activity(c) deadlock(b)",
		"a: s -> p [x' > 0 && y' > 0]; b: p -> p [x' > x]; c: p -> o [x < y]":                           "can-finish(b)",
		"a: s -> p [x' > 0 && y' > 0]; b: p -> p [x' < x]; c: p -> o [x < y]":                           "",
		"a: s -> p [x' > 0]; b: p -> o [x * y > 1]; c: p -> o [x * y <= 1]":                             "incomplete-model",
		"a: s -> p [x' > 0]; b: p -> o [x * y > 1]":                                                     stuck + " incomplete-model",
		"a: s -> p; b: p -> o [x >> 1]":                                                                 "incomplete-model",
		"a: s -> p; b: p -> o [stray > 1]; c: p -> o [stray <= 1]":                                      "incomplete-model",
		"a: s -> p [i' > 0]; b: p -> p [i > 0 && i' == i - 1]; c: p -> o [i == 0]":                      "incomplete-model",
		"a: s -> p q; b: p -> r [x' > 0]; c: q -> u [x' < 0]; d: r u -> o [x > 0]; e: r u -> o [x < 0]": "",
	} {
		assert.Equal(t, faults, modeltest.Faults(t, dataNet(t, declarations, "s", transitions), engine.Config{Data: true}), transitions)
	}
}

func TestGuardsAreFreeWithoutData(t *testing.T) {
	assert.Empty(t, modeltest.Faults(t, dataNet(t, declarations, "s", "a: s -> p [x' > 5]; b: p -> o [x < 5]"), engine.Config{}))
}

func TestGivenInNets(t *testing.T) {
	m := dataNet(t, declarations, "s", "a: s -> p [i' > 0]; b: p -> q [j' > 0]; c: q -> o [i < j]; d: q -> o [i >= j]; e: q -> o [x > 0]; f: q -> p")
	for _, c := range []struct{ given, rule, want string }{
		{"$i < $j", "d IsAbsent Before f", "holds"},
		{"$i < $j", "d IsAbsent", "violated"},
		{"$i < $j + 1", "(f Exists) Or (d IsAbsent)", "violated"},
		{"$i < $j", "(f Exists) Or (d IsAbsent)", "holds"},
		{"$x <= 0", "e IsAbsent", "holds"},
		{"$i < 2 and $i > 1", "e IsAbsent", "can never be true"},
		{"$z = 1", "e IsAbsent", "no variable $z"},
		{"$i * 2 = $j", "e IsAbsent", "can only compare"},
	} {
		rule := modeltest.Rule(t, m, c.rule)
		rule.Given = c.given
		if result, err := engine.CheckRule(t.Context(), m, rule, engine.Config{Data: true}); err != nil {
			assert.ErrorContains(t, err, c.want)
		} else {
			assert.Equal(t, c.want, fmt.Sprint(result.Verdict), c)
		}
	}
}

func TestMistakesInVariables(t *testing.T) {
	for text, want := range map[string]string{
		`<variable type="java.lang.Long"/>`:                                 "has no name",
		`<variable name="x" type="java.io.File"/>`:                          `the type "java.io.File" is not known`,
		`<variable name="x" type="int"/><variable name="x" type="int"/>`:    "declared twice",
		`<variable name="x" type="java.lang.Long" initialValue="1.5"/>`:     "does not fit",
		`<variable name="x" type="double" minValue="2" maxValue="-1.0E3"/>`: "above its maxValue",
	} {
		_, err := petri.Parse("n.pnml", []byte("<pnml><net><variables>"+text+"</variables></net></pnml>"))
		assert.ErrorContains(t, err, want)
	}
}

// The generated nets have three whole variables from 0 to top, so that all their values can be tried.
const top = 2

type valuation [3]int

type randomGuard struct {
	text   string
	writes [3]bool
	holds  func(before, after valuation) bool
}

func newGuard(r *rand.Rand, depth int) (g randomGuard) {
	if depth > 0 && r.IntN(2) == 0 {
		a, b, isAnd := newGuard(r, depth-1), newGuard(r, depth-1), r.IntN(2) == 0
		g.text, g.writes = "("+a.text+map[bool]string{true: " && ", false: " || "}[isAnd]+b.text+")", a.writes
		for i, written := range b.writes {
			g.writes[i] = g.writes[i] || written
		}
		g.holds = func(v, w valuation) bool {
			return a.holds(v, w) && b.holds(v, w) || !isAnd && (a.holds(v, w) || b.holds(v, w))
		}
		return g
	}
	side := func() (string, func(v, w valuation) int) {
		i := r.IntN(3)
		if r.IntN(3) > 0 {
			return "uvw"[i : i+1], func(v, _ valuation) int { return v[i] }
		}
		g.writes[i] = true
		return "uvw"[i:i+1] + "'", func(_, w valuation) int { return w[i] }
	}
	left, x := side()
	right, y := "0", func(_, _ valuation) int { return 0 }
	if r.IntN(2) == 0 {
		right, y = side()
	}
	relation, k := modeltest.Pick(r, "==", "!=", "<", "<=", ">", ">="), r.IntN(2)
	g.text = fmt.Sprintf("%s %s %s + %d", left, relation, right, k)
	g.holds = func(v, w valuation) bool {
		d := x(v, w) - y(v, w) - k
		return map[string]bool{"==": d == 0, "!=": d != 0, "<": d < 0, "<=": d <= 0, ">": d > 0, ">=": d >= 0}[relation]
	}
	return g
}

func (g randomGuard) after(v valuation) (list []valuation) {
	for i := range (top + 1) * (top + 1) * (top + 1) {
		w := valuation{i % (top + 1), i / (top + 1) % (top + 1), i / (top + 1) / (top + 1)}
		if (g.writes[0] || w[0] == v[0]) && (g.writes[1] || w[1] == v[1]) && (g.writes[2] || w[2] == v[2]) && g.holds(v, w) {
			list = append(list, w)
		}
	}
	return list
}

func randomDataNet(t *testing.T, r *rand.Rand) (data, plain system.Model, guards map[string]randomGuard, events []string, about string) {
	initial, transitions, events := modeltest.RandomNet(r, r.IntN(2) == 0)
	texts, guards, variables := strings.Split(transitions, ";"), map[string]randomGuard{}, ""
	for i, name := range events {
		guards[name] = newGuard(r, 2)
		texts[i] += " [" + guards[name].text + "]"
	}
	for _, name := range "uvw" {
		variables += fmt.Sprintf(`<variable type="java.lang.Long" minValue="0" maxValue="%d" initialValue="1"><name>%c</name></variable>`, top, name)
	}
	about = strings.Join(texts, ";")
	return dataNet(t, "<variables>"+variables+"</variables>", initial, about), net(t, initial, transitions), guards, events, initial + " | " + about
}

// successors lists the packed states after each named step, past silent ones.
func successors(m system.Model, s system.State, packed string) map[string][]string {
	next := map[string][]string{}
	s.Load([]byte(packed))
	for _, move := range s.Moves(nil) {
		s.Apply(move)
		if at := m.Info().Steps[move.Step].At; at != nil {
			next[at.Name] = append(next[at.Name], string(s.Pack(nil)))
		}
		s.Revert()
	}
	return next
}

// Each concrete run is followed in the model. After every step, some state has to
// enable just the transitions that the concrete values do, so that no deadlock is hidden.
func TestEveryConcreteRunOfADataNetIsARunOfTheModel(t *testing.T) {
	steps := 0
	for seed := range uint64(250) {
		r := rand.New(rand.NewPCG(seed, 3))
		data, plain, guards, events, about := randomDataNet(t, r)
		sys, err := data.System(t.Context(), system.Query{Precision: system.Exact})
		require.NoError(t, err)
		arcs, err := plain.System(t.Context(), system.Query{})
		require.NoError(t, err)
		for range 4 {
			s, tokens, now := sys.Start(), arcs.Start(), valuation{1, 1, 1}
			s.Apply(s.Moves(nil)[0])
			states, marking := []string{string(s.Pack(nil))}, string(tokens.Pack(nil))
			for range 8 {
				markings := successors(plain, tokens, marking)
				enabled := slices.DeleteFunc(slices.Clone(events), func(name string) bool { return markings[name] == nil || guards[name].after(now) == nil })
				var next []map[string][]string
				for _, state := range states {
					if after := successors(data, s, state); len(after) == len(enabled) && !slices.ContainsFunc(enabled, func(name string) bool { return after[name] == nil }) {
						next = append(next, after)
					}
				}
				require.NotEmpty(t, next, "%v at %v\n%s", enabled, now, about)
				if len(enabled) == 0 {
					break
				}
				name := modeltest.Pick(r, enabled...)
				now, marking, states, steps = modeltest.Pick(r, guards[name].after(now)...), markings[name][0], nil, steps+1
				for _, after := range next {
					states = append(states, after[name]...)
				}
				slices.Sort(states)
				states = slices.Compact(states)
			}
		}
	}
	assert.Greater(t, steps, 1000)
}

func TestExampleValuesObeyTheGuards(t *testing.T) {
	for seed := range uint64(250) {
		r := rand.New(rand.NewPCG(seed, 4))
		data, _, guards, _, about := randomDataNet(t, r)
		sys, err := data.System(t.Context(), system.Query{Precision: system.Exact})
		require.NoError(t, err)
		var path []system.Move
		for s := sys.Start(); len(path) < 8 && len(s.Moves(nil)) > 0; {
			path = append(path, modeltest.Pick(r, s.Moves(nil)...))
			s.Apply(path[len(path)-1])
		}
		run, err := sys.(system.Lifter).Lift(path, -1)
		require.NoError(t, err)
		require.Empty(t, run.Assumed, about)
		now := valuation{1, 1, 1}
		for i, step := range run.Steps[1:] {
			next := now
			for _, v := range run.Values {
				if v.Step == i+1 {
					next[strings.Index("uvw", v.Name)] = int(v.Value[0] - '0')
				}
			}
			require.Contains(t, guards[data.Info().Steps[step].At.Name].after(now), next, about)
			now = next
		}
	}
}

func TestEnginesAgreeOnDataNets(t *testing.T) {
	const nets = 100
	compared := 0
	for seed := range uint64(nets) {
		r := rand.New(rand.NewPCG(seed, 5))
		data, _, _, events, about := randomDataNet(t, r)
		if modeltest.EnginesAgree(t, followed{data}, r, events, about) {
			compared++
		}
	}
	assert.Greater(t, compared, nets/2)
}

// followed has data followed whatever the query says.
type followed struct{ system.Model }

func (m followed) System(ctx context.Context, q system.Query) (system.System, error) {
	q.Precision = system.Exact
	return m.Model.System(ctx, q)
}

func TestLongGuards(t *testing.T) {
	var tests []string
	variables := "<variables>"
	for i := range 40 {
		tests, variables = append(tests, fmt.Sprintf("v%d != 1", i)), variables+fmt.Sprintf(`<variable type="int" name="v%d" initialValue="0"/>`, i)
	}
	guard, cfg := strings.Join(tests, " && "), engine.Config{Data: true}
	assert.Empty(t, modeltest.Faults(t, dataNet(t, variables+"</variables>", "s", "a: s -> o ["+guard+" && v0' > 0]"), cfg))
	written := dataNet(t, variables+"</variables>", "s", "a: s -> o ["+strings.ReplaceAll(guard, " !=", "' !=")+"]")
	_, err := written.System(t.Context(), system.Query{Precision: system.Exact})
	assert.ErrorContains(t, err, "--data off")
}
