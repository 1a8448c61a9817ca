package data

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// Given is like [New], for the runs in which a condition is true of each of its
// variables as that is first received. Each path in it selects one node, and
// matches the process's paths by local names, since a rule has no namespaces.
func Given(p *tree.Process, condition string) (*Tracker, error) {
	e, err := xpath.Parse(condition)
	if err != nil {
		return nil, fmt.Errorf("the condition is not XPath: %w", err)
	}
	t := newTracker(p)
	r := &reader{terms: &t.terms, source: &tree.Expr{Text: condition, Variables: receivedVariables(p)}}
	if err := r.findGivens(e); err != nil {
		return nil, err
	}
	if r.Derived(e, "test", true) == nil {
		return nil, errors.New("the condition has a function or a path that is not known; start each path with a variable, as in $order.payload/amount")
	}
	t.received = map[*tree.Variable]*values.Term{}
	t.given = t.table.AsReceived(r.compiler().Condition(e), t.receiveAs)
	t.read()
	if !t.given.CanBe(true) {
		return nil, errors.New("the condition can never be true")
	}
	if slices.ContainsFunc(t.givens, t.isAmbiguous) {
		return New(p), nil
	}
	return t, nil
}

// isAmbiguous reports whether the process has two paths, in different namespaces,
// that a given one may mean. To restrict both would lose the runs in which they differ.
func (t *Tracker) isAmbiguous(given place) bool {
	var meant []tree.QName
	for _, p := range t.named {
		if given.isWhole() || t.key(p) != t.key(given) {
			continue
		}
		steps := p.steps[len(p.steps)-len(given.steps):]
		if meant != nil && !slices.Equal(meant, steps) {
			return true
		}
		meant = steps
	}
	return false
}

// receivedVariables has, for each name, the first such variable that takes a message.
func receivedVariables(p *tree.Process) map[string]*tree.Variable {
	variables := map[string]*tree.Variable{}
	for _, n := range p.Nodes {
		for _, ref := range n.Writes {
			if receives(n) {
				variables[ref.Variable.Name] = cmp.Or(variables[ref.Variable.Name], ref.Variable)
			}
		}
	}
	return variables
}

func (r *reader) findGivens(e *expr.Expr) error {
	s, ok := r.selects(e)
	switch {
	case !ok && e.Kind == expr.Variable:
		name, _, _ := strings.Cut(e.Text, ".")
		known := strings.Join(slices.Sorted(maps.Keys(r.source.Variables)), ", ")
		return fmt.Errorf("the process receives no variable %q; it receives: %s", name, cmp.Or(known, "none"))
	case ok && s.part != "" && s.variable.Parts != nil && !slices.Contains(s.variable.Parts, s.part):
		return fmt.Errorf("the variable %q has no part %q; it has: %s", s.variable.Name, s.part, strings.Join(s.variable.Parts, ", "))
	case ok && s.isPlain():
		r.givens = append(r.givens, s.relative())
		return nil
	}
	for _, a := range e.Args {
		if err := r.findGivens(a); err != nil {
			return err
		}
	}
	return nil
}

// receiveAs makes x take the value of first when its variable first arrives.
// The first values are narrowed by the condition when the first of them does.
func (t *Tracker) receiveAs(tested, first *values.Term) {
	x := t.origin(tested)
	if len(x.reads) == 0 || slices.ContainsFunc(x.reads, func(p place) bool { return p.variable != x.reads[0].variable }) {
		return
	}
	x.given = first
	if v := x.reads[0].variable; t.received[v] == nil {
		t.received[v] = t.auxiliary("received "+t.key(place{variable: v}), nil)
		for _, w := range t.writes[v] {
			if w.copy == nil && receives(w.node) {
				t.add(w.node, w.stage, values.Action{Target: t.received[v], Literals: []string{"true"}})
			}
		}
	}
}
