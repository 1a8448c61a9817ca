package values_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/infix"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
	"github.com/bpelcheck/bpelcheck/internal/testkit/installed"
)

func TestRelations(t *testing.T) {
	for _, c := range []struct {
		given, graph string
		reaches      bool
	}{
		{"", "start a if $x < $y; a goal if $y <= $x", false},
		{"", "start a if not($x < $y); a goal if not($y <= $x)", true},
		{"", "start a if not($x < $y); a goal if $y > $x + 1", false},
		{"", "start a if $x < $y; a b set x $x + 1; b goal if $x > $y", true},
		{"", "start a if $x < $y; a b set x $x + 1; b goal if $x >= $y + 1", false},
		{"", "start a if $x < $y; a b havoc y; b goal if $x > $y", true},
		{"", "start a if $x < $y and $y < 5; a b havoc y; b goal if $x >= 5", false},
		{"", "start a set y $x; a goal if $x < $y", false},
		{"", "start a set y $x; a a set x $x + 1; a goal if $x < $y", false},
		{"", "start a set y $x; a a set x $x + 1; a goal if $x = $y + 7", true},
		{"", "start a set y $x; a a set x $x + 1; a b if $x > $y + 2; b b set y $y + 1; b goal if $x < $y", true},
		{"", "start a if $order/a = $order/b; a goal if $order/a != $order/b", true},
		{"", "start a if string($order/a) = string($order/b); a goal if string($order/b) != string($order/a)", false},
		{"$x = $y", "start a input x; a b input y; b goal if $x != $y", false},
		{"$x = $y", "start a input x; a b input y; b c input y; c goal if $x != $y", true},
		{"$order/a = $order/b", "start a input order; a goal if $order/a = 'Ann' and $order/b = 'Bob'", false},
		{"$order/a != $order/b", "start a input order; a goal if $order/a = 'Ann' and $order/b = 'Ann'", false},
		{"$order/a != $order/b", "start a input order; a goal if $order/b = $order/a", false},
		{"number($order/a) < $order/b", "start a input order; a goal if not($order/b > $order/a + 0)", false},
	} {
		p, edges, err := compile(t, c.given, c.graph)
		require.NoError(t, err)
		assert.Equal(t, c.reaches, search(p, edges) != nil, "given %q: %s", c.given, c.graph)
	}
}

// A line is a random straight program over three numbers, and the same in SMT-LIB.
type line struct {
	*values.Program
	edges []*edge
	smt   string
	// adds says that it assigns a sum, which is only followed from one class to the next.
	adds bool
}

func randomLine(t *testing.T, r *rand.Rand, dialect values.Dialect) line {
	l, names, kind := line{Program: values.NewProgram()}, []string{"x", "y", "z"}, values.Dynamic
	l.Dialect = dialect
	if dialect == values.XPath {
		kind = values.Number
	}
	read := func(text string) *expr.Expr {
		parsers := map[values.Dialect]func(string) (*expr.Expr, error){values.XPath: xpath.Parse, values.FEEL: infix.FEEL, values.JUEL: infix.Groovy}
		spelling := map[values.Dialect][]string{values.FEEL: {"$", ""}, values.JUEL: {"$", "", " = ", " == "}}
		e, err := parsers[dialect](strings.NewReplacer(spelling[dialect]...).Replace(text))
		require.NoError(t, err, text)
		return e
	}
	add := func(e edge) {
		e.from, e.to = "start"+strings.Repeat("+", len(l.edges)), "start+"+strings.Repeat("+", len(l.edges))
		l.edges = append(l.edges, &e)
	}
	var variables []*values.Term
	for _, name := range names {
		variables = append(variables, l.Declare(name, kind))
		add(edge{write: l.Input(variables[len(variables)-1])})
		add(edge{test: l.Condition(read("$" + name + " > 0"))})
		l.smt += "(> " + name + " 0)"
	}
	now := slices.Clone(names)
	for range 3 + r.IntN(4) {
		v, k := r.Perm(3), r.IntN(3)
		text, smt := fmt.Sprintf("$%s + %d", names[v[1]], k), fmt.Sprintf("(+ %s %d)", now[v[1]], k)
		switch {
		case r.IntN(5) == 0:
			text, smt = fmt.Sprint(k+1), fmt.Sprint(k+1)
		case k == 0:
			text = "$" + names[v[1]]
		}
		if r.IntN(5) == 0 {
			add(edge{write: l.Assign(variables[v[0]], read(text), text)})
			now[v[0]], l.adds = smt, l.adds || strings.Contains(text, "+")
			continue
		}
		relation := []string{"=", "!=", "<", "<=", ">", ">="}[r.IntN(6)]
		text, smt = "$"+names[v[0]]+" "+relation+" "+text, "("+strings.Replace(relation, "!=", "distinct", 1)+" "+now[v[0]]+" "+smt+")"
		if r.IntN(3) == 0 {
			text, smt = "not("+text+")", "(not "+smt+")"
		}
		if dialect == values.JUEL {
			text = strings.Replace(text, "not", "!", 1)
		}
		add(edge{test: l.Condition(read(text))})
		l.smt += smt
	}
	l.edges[len(l.edges)-1].to = "goal"
	require.NoError(t, l.Finish())
	return l
}

// A program has a run exactly if z3 finds inputs for one, and the examples are such inputs.
func TestRelationsAgreeWithZ3(t *testing.T) {
	z3 := exec.CommandContext(t.Context(), installed.Program(t, "z3"), "-in", "-T:60")
	var questions, want []string
	for seed := range uint64(450) {
		l := randomLine(t, rand.New(rand.NewPCG(seed, 1)), []values.Dialect{values.XPath, values.JUEL, values.FEEL}[seed%3])
		var events []values.Event
		for i, e := range search(l.Program, l.edges) {
			events = append(events, values.Op{Test: e.test, Value: true, Stage: e.write, Input: i < 6}.Event(i))
		}
		if events != nil && l.adds {
			continue
		}
		examples, _ := l.Explain(events)
		for _, v := range examples {
			if v.Input {
				l.smt += "(= " + v.Name + " " + v.Value + ")"
			}
		}
		questions = append(questions, fmt.Sprintf("(push)(assert (and %s))(check-sat)(pop) ; seed %d\n", l.smt, seed))
		want = append(want, map[bool]string{true: "unsat", false: "sat"}[events == nil])
	}
	z3.Stdin = strings.NewReader("(declare-const x Real)(declare-const y Real)(declare-const z Real)" + strings.Join(questions, ""))
	out, err := z3.Output()
	require.NoError(t, err, string(out))
	got := strings.Fields(string(out))
	require.Len(t, got, len(want))
	for i := range want {
		assert.Equal(t, want[i], got[i], questions[i])
	}
}
