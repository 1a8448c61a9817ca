package values

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// flatNames is the [Resolver] of a [Program].
type flatNames struct {
	table     *Table
	pure      []string
	variables map[string]*Term
	// reads has the variables that each term depends on.
	reads map[*Term][]*Term
}

func (n *flatNames) Function(e *expr.Expr) string {
	if e.Kind == expr.Call && slices.Contains(n.pure, e.Text) {
		return e.Text
	}
	return ""
}

func (n *flatNames) Expand(e *expr.Expr) *expr.Expr { return e }

func (n *flatNames) Lookup(e *expr.Expr) (Operand, bool) {
	if v := n.variables[e.Text]; e.Kind == expr.Variable && v != nil {
		return Operand{Kind: v.Kind, Term: v}, true
	}
	return Operand{}, false
}

func (n *flatNames) Derived(e *expr.Expr, role string, single bool) *Term {
	reads, ok := n.readBy(e)
	if !ok {
		return nil
	}
	term := Term{Single: single}
	if e.Kind == expr.Path && !single {
		term.Name = e.String()[1:] // without the "$"
	}
	return n.intern(role+" "+e.String(), term, reads)
}

func (n *flatNames) Companion(t *Term, role string) *Term {
	return n.intern(fmt.Sprint(role, " of ", t.ID), Term{Single: true}, n.reads[t])
}

func (n *flatNames) intern(key string, term Term, reads []*Term) *Term {
	t := n.table.Intern(key, func() Term { return term })
	n.reads[t] = reads
	return t
}

// readBy lists the variables of e, and reports whether its value depends on them alone.
func (n *flatNames) readBy(e *expr.Expr) (reads []*Term, ok bool) {
	switch e.Kind {
	case expr.Variable:
		return []*Term{n.variables[e.Text]}, n.variables[e.Text] != nil
	case expr.Call:
		if n.Function(e) == "" || len(e.Args) == 0 && !slices.Contains([]string{"true", "false", "null", "list"}, e.Text) {
			return nil, false
		}
	case expr.Path:
		isOdd := func(s expr.Step) bool { return s.Axis != "child" || len(s.Predicates) > 0 }
		if len(e.Args) == 0 || e.Args[0].Kind != expr.Variable || slices.ContainsFunc(e.Steps, isOdd) {
			return nil, false
		}
	}
	for _, a := range e.Args {
		more, ok := n.readBy(a)
		if !ok {
			return nil, false
		}
		reads = append(reads, slices.DeleteFunc(more, func(v *Term) bool { return slices.Contains(reads, v) })...)
	}
	return reads, true
}
