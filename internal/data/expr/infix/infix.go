// Package infix parses the expression languages of BPMN engines: JUEL, FEEL, and
// the part of Groovy that looks like JUEL. It also parses the guards of data Petri nets.
//
// Besides what package expr says of the tree: null is a Call of "null", a list one of
// "list", a conditional one of "if", and a method one of its name with a dot in front,
// whose first argument is the receiver. JUEL's execution.getVariable("x") is the Variable x.
package infix

import (
	"errors"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// maxDepth bounds nesting, and maxTokens the chains of operators that nest without brackets.
const maxDepth, maxTokens = 100, 5000

// A grammar is what tells the languages apart.
type grammar struct {
	// levels has the binary operators, loosest first, with their spellings in the tree.
	levels []map[string]string
	// prefixes are the unary operators that are calls in the tree.
	prefixes map[string]string
	// interpolates says that a "$" within double quotes is code.
	feel, interpolates bool
	// suffixes says that a name can end in "'", and a number in an exponent.
	suffixes bool
}

var (
	sums     = map[string]string{"+": "+", "-": "-"}
	products = map[string]string{"*": "*", "/": "div", "div": "div", "%": "mod", "mod": "mod"}

	juel = grammar{
		levels: []map[string]string{
			{"||": "or", "or": "or"}, {"&&": "and", "and": "and"}, {"==": "=", "eq": "=", "!=": "!=", "ne": "!="},
			{"<": "<", "lt": "<", "<=": "<=", "le": "<=", ">": ">", "gt": ">", ">=": ">=", "ge": ">="}, sums, products,
		},
		prefixes: map[string]string{"!": "not", "not": "not", "empty": "empty"},
	}
	groovy = grammar{levels: juel.levels, prefixes: map[string]string{"!": "not"}, interpolates: true}
	guard  = grammar{
		levels:   slices.Concat(juel.levels[:2], []map[string]string{{"==": "=", "=": "=", "!=": "!="}}, juel.levels[3:]),
		prefixes: groovy.prefixes, suffixes: true,
	}
	feel = grammar{
		levels: []map[string]string{
			{"or": "or"}, {"and": "and"},
			{"=": "=", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">=", "in": "in", "between": "between"}, sums, products,
		},
		feel: true,
	}
)

// JUEL parses one ${...} or #{...}, with nothing around it but space.
func JUEL(text string) (*expr.Expr, error) {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "${") && !strings.HasPrefix(text, "#{") || !strings.HasSuffix(text, "}") {
		return nil, errors.New("it is not of the form ${...}")
	}
	return juel.parse(text[2 : len(text)-1])
}

// FEEL parses an expression, which may have "=" in front.
func FEEL(text string) (*expr.Expr, error) {
	return feel.parse(strings.TrimPrefix(strings.TrimSpace(text), "="))
}

// Groovy parses one expression, which may have ";" behind it.
func Groovy(text string) (*expr.Expr, error) {
	return groovy.parse(strings.TrimSuffix(strings.TrimSpace(text), ";"))
}

// Guard parses the guard of a transition as ProM writes it. The name of a value written keeps its "'".
func Guard(text string) (*expr.Expr, error) { return guard.parse(text) }

func (g *grammar) parse(text string) (*expr.Expr, error) {
	tokens, err := g.split(text)
	if err != nil {
		return nil, err
	}
	p := &parser{grammar: g, tokens: tokens}
	e := p.expression()
	if len(p.tokens) > 0 {
		p.fail()
	}
	if p.err != nil {
		return nil, p.err
	}
	return e, nil
}
