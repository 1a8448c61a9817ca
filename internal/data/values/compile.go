package values

import (
	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// A Resolver says what the names in an expression mean, at one place in a model.
type Resolver interface {
	// Function returns the XPath name of a function without side effects, or ""
	// if e is no call of one. A cast has "xsd:" in front.
	Function(e *expr.Expr) string
	// Expand returns what e abbreviates as a side of a comparison, or else e.
	Expand(e *expr.Expr) *expr.Expr
	// Lookup reports whether e is a variable or something within one. The operand
	// has no term if that is not followed.
	Lookup(e *expr.Expr) (o Operand, found bool)
	// Derived returns the term for the value of e, or nil if that may change while
	// no variable does. role tells apart several terms of one expression. The model
	// has to forget the term at every write to a variable that e reads.
	Derived(e *expr.Expr, role string, single bool) *Term
	// Companion returns a single term that is forgotten whenever t may change.
	Companion(t *Term, role string) *Term
}

// A Compiler turns expressions into formulas and actions. Values are converted as
// in XPath, and where engines differ every reading is kept.
type Compiler struct {
	Table *Table
	Names Resolver
	// OrdersText says that the language orders strings by their letters, as XPath 2.0 does.
	OrdersText bool
	// Approximated is set once some test is not reduced to comparisons with literals.
	Approximated bool
}
