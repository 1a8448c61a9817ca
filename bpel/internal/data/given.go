package data

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"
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
	if r.derived(e, "test", true) == nil {
		return nil, errors.New("the condition has a function or a path that is not known; start each path with a variable, as in $order.payload/amount")
	}
	t.received = map[*tree.Variable]*term{}
	t.given = t.asReceived(r.condition(e))
	t.read()
	if len(t.given.ways(world{before: func(*term) fact { return fact{} }}, true, nil)) == 0 {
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
			if v := ref.Variable; receives(n) {
				variables[v.Name] = cmp.Or(variables[v.Name], v)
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

// asReceived returns f over terms that nothing writes. They are narrowed when
// the first of the variables arrives, and each is copied as its own does.
func (t *Tracker) asReceived(f *formula) *formula {
	g := *f
	g.term, g.other, g.args = t.firstValue(f.term), t.firstValue(f.other), nil
	for _, a := range f.args {
		g.args = append(g.args, t.asReceived(a))
	}
	if g.test != nil {
		t.atoms = append(t.atoms, &g)
	}
	return &g
}

func (t *Tracker) firstValue(x *term) *term {
	if x == nil {
		return nil
	}
	value := t.intern("given "+strconv.Itoa(x.id), func() term { return term{single: true} })
	value.join(x)
	if len(x.reads) == 0 || slices.ContainsFunc(x.reads, func(p place) bool { return p.variable != x.reads[0].variable }) {
		return value
	}
	x.given = value
	if v := x.reads[0].variable; t.received[v] == nil {
		t.received[v] = t.intern("received "+t.key(place{variable: v}), func() term { return term{single: true} })
		for _, w := range t.writes[v] {
			if w.copy == nil && receives(w.node) {
				t.add(w.node, w.stage, action{target: t.received[v], literals: []string{"true"}})
			}
		}
	}
	return value
}
