// Package compose combines the automata of rules with And, Or, Xor, Not and Imply.
//
// Each combination is a product automaton, and the operator only decides which
// pairs of states are final. All operands must have the same alphabet. Products
// are minimised as they grow; if one still needs more states than a positive
// budget allows, the error is [fsa.ErrBudget].
package compose

import (
	"errors"
	"fmt"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/propols"
)

// And accepts the words that all of the parts accept.
func And(budget int, parts ...*fsa.DFA) (*fsa.DFA, error) {
	return fold(budget, parts, func(a, b bool) bool { return a && b })
}

// Or accepts the words that at least one of the parts accepts.
func Or(budget int, parts ...*fsa.DFA) (*fsa.DFA, error) {
	return fold(budget, parts, func(a, b bool) bool { return a || b })
}

// Xor accepts the words that an odd number of the parts accept.
func Xor(budget int, parts ...*fsa.DFA) (*fsa.DFA, error) {
	return fold(budget, parts, func(a, b bool) bool { return a != b })
}

// Not accepts the words that part rejects.
func Not(part *fsa.DFA) *fsa.DFA { return part.Complement() }

// Imply accepts the words that premise rejects or conclusion accepts.
func Imply(budget int, premise, conclusion *fsa.DFA) (*fsa.DFA, error) {
	return Or(budget, Not(premise), conclusion)
}

// Tree returns the automaton of a whole rule, given that of each pattern in it.
func Tree(budget int, e *propols.Expr, leaf func(*propols.Pattern) (*fsa.DFA, error)) (*fsa.DFA, error) {
	if e.Op == propols.Leaf {
		return leaf(e.Pattern)
	}
	parts := make([]*fsa.DFA, len(e.Args))
	for i, arg := range e.Args {
		var err error
		parts[i], err = Tree(budget, arg, leaf)
		if err != nil {
			return nil, err
		}
	}
	switch {
	case e.Op == propols.And:
		return And(budget, parts...)
	case e.Op == propols.Or:
		return Or(budget, parts...)
	case e.Op == propols.Xor:
		return Xor(budget, parts...)
	case e.Op == propols.Not && len(parts) == 1:
		return Not(parts[0]), nil
	case e.Op == propols.Imply && len(parts) == 2:
		return Imply(budget, parts[0], parts[1])
	}
	return nil, fmt.Errorf("%v cannot have %d operands", e.Op, len(parts))
}

func fold(budget int, parts []*fsa.DFA, accept func(a, b bool) bool) (*fsa.DFA, error) {
	if len(parts) == 0 {
		return nil, errors.New("an operator needs at least one operand")
	}
	result := parts[0]
	for _, part := range parts[1:] {
		product, _, err := fsa.Product(result, part, accept, budget)
		if err != nil {
			return nil, err
		}
		result = product.Minimize()
	}
	return result, nil
}
