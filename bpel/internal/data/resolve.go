package data

import (
	"strconv"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

func (r *reader) compiler() *values.Compiler {
	return &values.Compiler{Table: &r.table, Names: r, OrdersText: r.source.Later}
}

// Lookup understands variables, paths below them, and properties.
func (r *reader) Lookup(e *expr.Expr) (values.Operand, bool) {
	if s, ok := r.selects(e); ok {
		return r.selection(s), true
	}
	t := r.property(e)
	return values.Operand{Kind: values.Untyped, Term: t}, t != nil
}

func (r *reader) selection(s selection) values.Operand {
	o := values.Operand{Kind: values.Nodes, Term: r.selected(s), TextNodes: s.text}
	if s.isPlain() && !s.text {
		o.Kind = r.canonical(s.place).kind()
	}
	return o
}

// Expand reads Oracle's countNodes as count.
func (r *reader) Expand(e *expr.Expr) *expr.Expr {
	if e.Kind != expr.Call || r.qname(e.Text).Local != "countNodes" {
		return e
	}
	return &expr.Expr{Kind: expr.Call, Text: "count", Args: []*expr.Expr{{Kind: expr.Call, Text: "getVariableData", Args: e.Args}}}
}

// Companion returns a single term that reads what t does.
func (r *reader) Companion(t *values.Term, role string) *values.Term {
	return r.intern(role+" of "+strconv.Itoa(t.ID), func() (values.Term, term) {
		return values.Term{Single: true}, term{reads: r.origin(t).reads}
	})
}
