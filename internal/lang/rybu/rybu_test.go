package rybu_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/lang/rybu"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

var cases = flag.Int("cases", 200, "how many programs to generate")

func read(t testing.TB, text string) system.Model {
	m, err := rybu.Parse("a.rybu", []byte(text))
	require.NoError(t, err, text)
	return m
}

const locks = `
server Lock { var held: 0..1; { Take | held == 0 } -> { held = 1; return :ok; } { Give } -> { held = 0; return :ok; } }
var a = Lock() { held = 0 }; var b = Lock() { held = 0 };
`

const philosophers = `
const N = 3;
interface Thing { { Take } -> { :ok } { Give } -> { :ok } }
server Fork implements Thing { var up: { yes, no }; { Take | up == :no } -> { up = :yes; return :ok; } { Give } -> { up = :no; return :ok; } }
server Seat(hand: Thing[2]) { { Eat } -> { hand[1].Take(); hand[2].Take(); hand[2].Give(); hand[1].Give(); } }
var fork[1..N] = Fork() { up = :no };
var seat[1] = Seat(fork[1..2]); var seat[2] = Seat(fork[2], fork[3]); var seat[3] = Seat(%s);
<i = 1..N> process Thinker { seat[i].Eat(); }
`

func TestBuiltInChecks(t *testing.T) {
	const crossed = locks + `process P { a.Take(); b.Take(); b.Give(); a.Give(); } process Q { b.Take(); a.Take(); a.Give(); b.Give(); }`
	for text, want := range map[string]string{
		crossed:                                       "can-finish deadlock(call,call)",
		crossed + "process Clock { loop { } }":        "can-finish(loop) deadlock(call,call)",
		locks + "process P { a.Take(); }":             "dead-activity(action)",
		fmt.Sprintf(philosophers, "fork[3], fork[1]"): "can-finish deadlock(call)",
		fmt.Sprintf(philosophers, "fork[1], fork[3]"): "",
		// Q can be overtaken for ever, but is never blocked for good.
		locks + "process P { loop { a.Take(); a.Give(); } } process Q { loop { a.Take(); a.Give(); } }":   "can-finish(loop)",
		"group G { var n: 0..1 = 0; <i=1..2> process P { n += 1; } }":                                     "unhandled-fault(assign)",
		"group G { var n: 0..1 = 0; process P { n %= n; } }":                                              "unhandled-fault(assign)",
		"server S { { A } -> <1, 2) { } } var s = S(); channels { (1), s -> s <2> } process P { s.A(); }": "incomplete-model",
	} {
		assert.Equal(t, want, modeltest.Faults(t, read(t, text), engine.Config{}), text)
	}
}

func TestNames(t *testing.T) {
	m := read(t, locks+`group G { process P { a.Take(); a.Give(); } } process Q { b.Take(); b.Take(); } process a { terminate; }`)
	for sentence, want := range map[string]engine.Verdict{
		"a.Take Exists exactly 1 times":        engine.Holds,
		"b.Take Exists exactly 1 times":        engine.Holds,
		"invoke:b.Take Exists exactly 2 times": engine.Holds,
		"Lock.Take Exists exactly 2 times":     engine.Holds,
		"G/Lock.Take Exists exactly 1 times":   engine.Holds,
		"Q/a.Take IsAbsent":                    engine.Holds,
		"a/b.Take IsAbsent":                    engine.Holds, // the agent, not the file
		"P/a.Take IsAbsent":                    engine.Violated,
		"a.* | b.Take IsUniversal":             engine.Holds,
		"a.Take.ok Precedes invoke:a.Give":     engine.Holds,
		"done:P Exists":                        engine.Holds,
		"done:a Exists":                        engine.Holds,
		"done:Q Exists":                        engine.Violated,
	} {
		assert.Equal(t, want, modeltest.Verdict(t, m, sentence, engine.Config{}), sentence)
	}
}

func TestRuns(t *testing.T) {
	for text, want := range map[string]string{
		"server S { { A } -> { terminate; } } var s = S(); process P { s.A(); s.A(); }":                                   "receive:s.A",
		"server S { { A } -> { } } var s = S; process P { match s.A() { :ok -> { skip; } } }":                             "receive:s.A reply:s.A faulted",
		"var p = S(q); var q = S(p); process P { p.A(); } server S(o: S) { { A } -> { o.B(); } { B } -> { terminate; } }": "receive:p.A receive:q.B",
		"group G { var v: {a, b} = :a; var w: {b, c} = :c; process P { v = w; } }":                                        "faulted",
		"group G { var if: -2..9[2] = 7; process P { if[2] %= 4; /* é */ wait(if[1] - if[2] != 4); } } // end":            "stuck",
		"group G { var n: 0..2 = 1; process P { if (n == 0) { } else if (!n == 0) { n = 3; } } }":                         "faulted",
	} {
		assert.Equal(t, want, modeltest.Runs(t, read(t, text), system.NoFaults, -1), text)
	}
}

func TestValuesAlongARun(t *testing.T) {
	m := read(t, "group G { var v: {a, b} = :a; var n: 0..3 = 1; process P { n += 2; v = :b; n += 1; } }")
	run := modeltest.Builtins(t, m, engine.Config{})["builtin/unhandled-fault"].Findings[0].Trace
	want := []system.Value{{Name: "G.v", Value: ":a"}, {Name: "G.n", Value: "3"}, {Step: 1, Name: "G.v", Value: ":b"}}
	assert.Equal(t, want, run.Values)
	assert.Equal(t, want, m.(system.Determinate).ValuesAlong(run.Steps))
}

// underlined lists what each diagnostic points at, with its code.
func underlined(text string) string {
	_, err := rybu.Parse("a.rybu", []byte(text))
	var found []string
	for _, d := range source.Diagnostics("a.rybu", err) {
		rest := []rune(d.Source + " ")[max(0, d.Column-1):]
		found = append(found, string(rest[:min(d.Length, len(rest))])+" "+d.Code)
	}
	return strings.Join(found, ", ")
}

func TestMistakesAreUnderlined(t *testing.T) {
	const idle = " process Idle { }"
	for text, want := range map[string]string{
		"process P { a.A()\n b.B() }\nserver S { var 3; }\nprocess Q { é = ; }": ") syntax, ) syntax, 3 syntax, ; syntax",
		"process P { /* a.A(); }": "/* syntax",
		"group G { var n: 0..1 = 2; var e: {a} = :b; process P { n = :a; e += 1; wait(n); wait(e < e); m = 1; return :ok; } }": "2 type, :b type, :a type, e type, 1 type, n type, e type, e type, m unknown-name, return type",
		"group G { var e: {a} = :a; var f: {b} = :b; process P { wait(e == :b || e == f || e == a); } }":                       ":b type, f type, a unknown-name",
		locks + "process P { a.Tak(); c.Take(); match a.Take() { :ok -> { } :ok -> { } } } process P { }":                      "Tak unknown-name, c unknown-name, :ok duplicate-name, P duplicate-name",
		locks + "server S(l: Lock) { var v: T; } var s = S(s) { v = 1 }; var t = S() { v = 1 }; var u = Lock();" + idle:        "T unknown-name, s type, t type, Lock type",
		"interface I { { A } -> { :a } { B } -> { } } server S implements I { { A } -> { return :b; } } var i = I();" + idle:   "I type, :b type, I type",
		"group G { var v: 0..1[2] = 0; var n: 2..1 = 0; <i=1..3> process P { v[i] = 1; v = 1; v[v[1]] = 1; } }":                "1 type, v type, v type, v type",
		"server S(o: S) { { A } -> { o.A(); } } var s = S(s); process P { s.A(); }":                                            "A recursion",
		"const N = 99999999999999999999; <i=1..1001> process P { }":                                                            "99999999999999999999 limit, P limit",
		"process P " + strings.Repeat("{ loop ", 300):                                                                          "{ limit",
	} {
		assert.Equal(t, want, underlined(text), text)
	}
	_, err := rybu.Parse("a.rybu", []byte("-- nothing"))
	assert.ErrorContains(t, err, "has no process")
}

func TestCallsThatDoubleAreRefused(t *testing.T) {
	text := "server End implements I { { A } -> { } } server S(o: I) implements I { { A } -> { o.A(); o.A(); } } interface I { { A } -> { } }"
	text += " var s0 = End(); process P { s60.A(); }"
	for i := range 60 {
		text += fmt.Sprintf(" var s%d = S(s%d);", i+1, i)
	}
	_, err := rybu.Parse("a.rybu", []byte(text))
	assert.ErrorContains(t, err, "limit of 200000 parts")
}

func TestEnginesAgree(t *testing.T) {
	events := []string{"s0.A", "s0.B", "s1.A", "P0/s1.B", "P1/s0.*", "invoke:s0.A", "reply:s1.*", "s0.A.a", "done:P0", "fault:*"}
	compared := 0
	for seed := range uint64(*cases / 5) {
		r := rand.New(rand.NewPCG(seed, 2))
		text := generate(r).text.String()
		if modeltest.EnginesAgree(t, read(t, text), r, events, text) {
			compared++
		}
	}
	assert.Greater(t, compared, *cases/5*3/4)
}

func FuzzParse(f *testing.F) {
	example, err := os.ReadFile("../../../examples/sketch/deadlock.rybu")
	require.NoError(f, err)
	f.Add(string(example))
	f.Add(fmt.Sprintf(philosophers, "fork[1], fork[3]"))
	f.Add(generate(rand.New(rand.NewPCG(1, 1))).text.String())
	f.Fuzz(func(t *testing.T, text string) {
		m, err := rybu.Parse("a.rybu", []byte(text))
		if err != nil {
			var diagnostic *source.Diagnostic
			require.ErrorAs(t, err, &diagnostic)
			return
		}
		modeltest.Builtins(t, m, engine.Config{Limits: graph.Limits{MaxStates: 200}})
	})
}
