// Package expr is the one tree for expressions of any syntax. Each syntax has a
// parser in a package below this one.
//
// The tree spells operators and functions as XPath does, and a parser translates:
// "==" is the Operator "=", "&&" is "and", "!" is a Call of "not", a boolean
// literal is a Call of "true" or "false", and a member is a Step along "child".
package expr

import (
	"strconv"
	"strings"
)

// Kind is the kind of an expression.
type Kind uint8

// The kinds.
const (
	Number   Kind = iota // Text is its spelling
	String               // Text is its value
	Variable             // Text is its name, with no "$" and with a part if it has one
	Call                 // Text is the function's name, with its prefix
	Operator             // Text is the operator; "-" with one argument negates
	Path                 // Args[0], unless there is none, is where Steps start
)

// An Expr is a parsed expression.
type Expr struct {
	Kind Kind
	Text string
	Args []*Expr
	// Absolute marks a Path that starts at the root.
	Absolute bool
	Steps    []Step
}

// A Step is one step of a path. "." and ".." are spelled out by their axes, and
// a predicate on a variable or a call is a step along "self".
type Step struct {
	Axis string
	// Test is a name with its prefix, "*", or a node type such as "text()".
	Test       string
	Predicates []*Expr
}

// String prints the expression in prefix form.
func (e *Expr) String() string {
	switch e.Kind {
	case Number:
		return e.Text
	case String:
		return strconv.Quote(e.Text)
	case Variable:
		return "$" + e.Text
	case Call, Operator:
		return e.Text + "(" + join(e.Args, ", ") + ")"
	}
	text := join(e.Args, "")
	if len(e.Args) == 0 && !e.Absolute {
		text = "."
	}
	for _, s := range e.Steps {
		text += "/" + strings.TrimPrefix(s.Axis+"::", "child::") + s.Test
		if len(s.Predicates) > 0 {
			text += "[" + join(s.Predicates, "][") + "]"
		}
	}
	return text
}

func join(list []*Expr, between string) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = e.String()
	}
	return strings.Join(texts, between)
}
