package values_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// An edge of a control graph has a test or a write.
type edge struct {
	from, to, text string
	test           *values.Formula
	write          *values.Stage
	point          *values.Point
}

func parse(t *testing.T, text string) *expr.Expr {
	t.Helper()
	e, err := xpath.Parse(text)
	require.NoError(t, err)
	return e
}

// compile reads edges such as "a b if $x > 1", "b c set x $x + 1", "c d input x" and "d e havoc x".
func compile(t *testing.T, given, graph string) (*values.Program, []*edge, error) {
	t.Helper()
	p := values.NewProgram("contains", "string", "number")
	variables := map[string]*values.Term{
		"x": p.Declare("x", values.Number), "y": p.Declare("y", values.Number),
		"flag": p.Declare("flag", values.Boolean), "order": p.Declare("order", values.Nodes),
	}
	var edges []*edge
	for line := range strings.SplitSeq(graph, ";") {
		words := strings.SplitN(strings.TrimSpace(line), " ", 4)
		e := &edge{from: words[0], to: words[1], text: words[3]}
		switch words[2] {
		case "if":
			e.test = p.Condition(parse(t, e.text))
		case "set":
			name, text, _ := strings.Cut(e.text, " ")
			e.write = p.Assign(variables[name], parse(t, text), text)
		case "input":
			e.write = p.Input(variables[e.text])
		default:
			e.write, e.text = p.Havoc(variables[e.text]), ""
		}
		edges = append(edges, e)
	}
	if given != "" {
		if err := p.Given(parse(t, given)); err != nil {
			return nil, nil, err
		}
	}
	return p, edges, p.Finish()
}

// search returns a shortest path from "start" to "goal", or nil.
func search(p *values.Program, edges []*edge) []*edge {
	all := values.IDs(p.Terms())
	store := p.NewStore(p.Terms(), all)
	for _, e := range edges {
		if e.test != nil {
			e.point = store.Test(e.test, true, all)
		} else {
			e.point = store.Write([]values.Stage{*e.write}, []values.Set{all}, true)
		}
	}
	type state struct {
		at    string
		cells values.Cells
		path  []*edge
	}
	queue, seen := []state{{at: "start", cells: make(values.Cells, len(store.Terms()))}}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if s.at == "goal" {
			return s.path
		}
		for _, e := range edges {
			for way := 0; e.from == s.at && way < store.Ways(s.cells, e.point); way++ {
				next := state{e.to, slices.Clone(s.cells), append(slices.Clip(s.path), e)}
				store.Take(next.cells, e.point, way)
				if key := fmt.Sprint(next.at, next.cells); !seen[key] {
					seen[key], queue = true, append(queue, next)
				}
			}
		}
	}
	return nil
}

func TestReachability(t *testing.T) {
	const count = "start a set x 0; a b if $x < 3; b a set x $x + 1; a c if $x >= 3; "
	for _, c := range []struct {
		given, graph string
		reaches      bool
	}{
		{"", "start a if $x > 5000; a goal if $x <= 1000", false},
		{"", "start a if $x > 1000; a goal if $x <= 5000", true},
		{"", "start a if $x > 5000; a b havoc x; b goal if $x <= 1000", true},
		{"", "start a set y $x; a b if $x > 5; b goal if $y < 5", false},
		{"", "start a set flag $x > 5; a b if $flag; b goal if $x = 1", false},
		{"", count + "c goal if $x = 3", true},
		{"", count + "c goal if $x != 3", false},
		{"", "start a if $order/state = 'new'; a goal if not($order/state = 'new')", false},
		{"", "start a if $order/state = 'new'; a b input order; b goal if not($order/state = 'new')", true},
		{"", "start a if $x * $y > 7; a goal if not($x * $y > 7)", false},
		{"", "start a if $x * $y > 7; a b set y 0; b goal if not($x * $y > 7)", true},
		{"", "start a if $undeclared = 1; a goal if not($undeclared = 1)", true},
		{"", "start a if random($x) = 1; a goal if not(random($x) = 1)", true},
		{"$x >= 10", "start a input x; a goal if $x < 10", false},
		{"$x >= 10", "start a input x; a goal if $x = 10", true},
		{"$x >= 10", "start a input x; a b input x; b goal if $x < 10", true},
		{"$x = 1 or $y = 1", "start a input x; a b input y; b goal if $x = 2 and $y = 2", false},
	} {
		p, edges, err := compile(t, c.given, c.graph)
		require.NoError(t, err)
		assert.Equal(t, c.reaches, search(p, edges) != nil, "given %q: %s", c.given, c.graph)
	}
}

func TestExampleInputs(t *testing.T) {
	p, edges, err := compile(t, "", "start a input x; a b set y $x; b c if $y > 1000; c goal if random($x) = 1")
	require.NoError(t, err)
	var events []values.Event
	for i, e := range search(p, edges) {
		event := values.Event{Step: i, Test: e.test, Text: e.text, Value: true, Message: i == 0, Input: i == 0}
		if e.write != nil {
			event.Stage = *e.write
		}
		events = append(events, event)
	}
	examples, assumed := p.Explain(events)
	assert.Equal(t, []system.Value{{Step: 0, Name: "x", Value: "1001", Input: true}}, examples)
	assert.Equal(t, []string{"random($x) = 1 is true"}, assumed)
}

func TestDeadValuesAreForgotten(t *testing.T) {
	p, edges, err := compile(t, "", "start goal if $x = 1 and $y = 1")
	require.NoError(t, err)
	tested := edges[0].test.Terms()
	store := p.NewStore(tested, values.IDs(tested))
	cells := make(values.Cells, len(store.Terms()))
	store.Take(cells, store.Test(edges[0].test, true, values.IDs(tested[:1])), 0)
	assert.Equal(t, values.Cells{1, 0}, cells)
	store.Forget(cells, "")
	assert.Equal(t, values.Cells{0, 0}, cells)
}

func TestMistakesInGiven(t *testing.T) {
	for given, want := range map[string]string{
		"$x > 2 and $x < 1": "the condition can never be true",
		"$z = 1":            "the condition has a variable or a function that is not known",
	} {
		_, _, err := compile(t, given, "start goal input x")
		assert.EqualError(t, err, want)
	}
}
