package data

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// A write is one place in the process at which a variable may change.
type write struct {
	node  *tree.Node
	stage int
	// copy is nil for a message, a fault's data or code.
	copy *tree.Copy
}

// findWrites lists the writes by variable; those of code that may write any are
// under nil. A node's stages are: counters, initial values, copies, all else.
func findWrites(p *tree.Process) map[*tree.Variable][]write {
	writes := map[*tree.Variable][]write{}
	for _, n := range p.Nodes {
		at := 1
		add := func(v *tree.Variable, c *tree.Copy) { writes[v] = append(writes[v], write{n, at, c}) }
		for _, v := range n.Variables {
			if v.Init != nil {
				add(v, &tree.Copy{From: *v.Init, To: &tree.Ref{Variable: v}})
				at++
			}
		}
		for i := range n.Copies {
			if c := &n.Copies[i]; c.To != nil {
				add(c.To.Variable, c)
			} else {
				for _, v := range c.ToExpr.Variables {
					add(v, c)
				}
			}
			at++
		}
		for _, ref := range n.Writes {
			add(ref.Variable, nil)
		}
		if n.Clobbers {
			add(nil, nil)
		}
	}
	return writes
}

// receives reports whether what a node writes comes in a message.
func receives(n *tree.Node) bool {
	return !n.Clobbers && (n.Message != nil || n.Kind == tree.Call || n.Kind == tree.Wait)
}

// findEffects adds the actions on every term, and with them the terms that those read.
func (t *Tracker) findEffects() {
	for i := 0; i < len(t.table.Terms()); i++ { // the list grows
		x := t.origin(t.table.Terms()[i])
		var seen []*tree.Variable
		for _, p := range x.reads {
			if !slices.Contains(seen, p.variable) {
				seen = append(seen, p.variable)
				t.addWrites(x, p.variable)
				if p.variable.ErrorOf != nil {
					t.addError(x, p.variable)
				}
			}
		}
		if x.place != nil && x.place.isWhole() {
			t.addCounter(x)
			t.addUnset(x)
		}
	}
}

func (t *Tracker) addWrites(x *term, v *tree.Variable) {
	for _, w := range slices.Concat(t.writes[v], t.writes[nil]) {
		if !inReach(w.node, homeOf(v)) {
			continue
		}
		a, changes := values.Action{Target: x.Term}, true
		if w.copy != nil {
			a, changes = t.copied(x, w)
		} else if x.given != nil && receives(w.node) {
			a = values.Action{Target: x.Term, Source: x.given, Received: t.received[v], Given: t.given}
		}
		if changes && homeOf(v) != x.home && t.escapes(x.home, w.node, homeOf(v)) {
			x.Volatile = true
		}
		if changes && inReach(w.node, x.home) {
			t.add(w.node, w.stage, a)
		}
	}
}

// inReach reports whether a node sees the variables of a scope. An event handler
// sees those of the scope that is its body.
func inReach(n, scope *tree.Node) bool {
	return scope.Contains(n) || n.Kind == tree.OnMessage && n.Parent.Kind == tree.Scope && scope.Parent == n
}

func (t *Tracker) add(n *tree.Node, at int, a values.Action) {
	stages := t.effects[n]
	for len(stages) <= at {
		stages = append(stages, nil)
	}
	t.table.Add(a)
	stages[at] = append(stages[at], a)
	t.effects[n] = stages
}

// addUnset starts a simple variable with no value, unless it gets one as its scope starts.
// One that is certainly written before every read is left unknown, which costs no states.
func (t *Tracker) addUnset(x *term) {
	v, k := x.place.variable, x.place.kind()
	fromOutside := func(w write) bool { return !v.Scope.Contains(w.node) }
	simple := x.place.part == "" && k != values.Nodes && k != values.Untyped
	if simple && v.Init == nil && slices.Contains(t.suspects(), v) && !slices.ContainsFunc(t.writes[v], fromOutside) {
		t.add(v.Scope, 0, values.Action{Target: x.Term, Takes: values.NoValue})
	}
}

// addCounter follows the counter of a serial forEach, through a term for its next value.
func (t *Tracker) addCounter(x *term) {
	body := x.place.variable.Scope
	loop := body.Parent
	if loop == nil || loop.Each == nil || loop.Each.Counter != x.place.variable || loop.Each.Parallel || loop.Each.Start == nil {
		return
	}
	start := values.ToNumber(strings.Trim(loop.Each.Start.Text, `'"`))
	if math.IsNaN(start) {
		return
	}
	home := loop
	for home.Kind != tree.Scope {
		home = home.Parent
	}
	next := t.auxiliary("round "+strconv.Itoa(loop.ID), home)
	t.add(loop, 0, values.Action{Target: next, Literals: []string{values.ToText(start)}})
	t.add(body, 0, values.Action{Target: x.Term, Source: next})
	t.add(body, 0, values.Action{Target: next, Source: next, Takes: values.Sum, Plus: 1})
}

// escapes reports whether a writer can change a variable of the outer scope
// while an instance of the inner one, which the writer does not see, is running
// or waits to be compensated.
func (t *Tracker) escapes(inner, writer, outer *tree.Node) bool {
	isUndo := func(n *tree.Node) bool { return n.Kind == tree.CompensationHandler }
	if slices.ContainsFunc(t.process.Nodes[inner.ID:inner.End], isUndo) {
		return true
	}
	for n := inner; n != outer; n = n.Parent {
		parted := n.Parent.Contains(writer) && !n.Contains(writer)
		forks := n.Parent.Kind == tree.Flow || n.Parent.Kind == tree.Scope && slices.ContainsFunc(n.Parent.Children, catalog.IsEventHandler)
		if isUndo(n) || catalog.ManyAtOnce(n) && n.Contains(writer) || parted && forks {
			return true
		}
	}
	return false
}
