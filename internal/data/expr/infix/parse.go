package infix

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// A parser drops the rest of its tokens at the first error, which ends every loop.
type parser struct {
	*grammar
	tokens []token
	depth  int
	err    error
}

func call(name string, args ...*expr.Expr) *expr.Expr {
	return &expr.Expr{Kind: expr.Call, Text: name, Args: args}
}

func operator(name string, args ...*expr.Expr) *expr.Expr {
	return &expr.Expr{Kind: expr.Operator, Text: name, Args: args}
}

func (p *parser) peek(i int) token {
	if i < len(p.tokens) {
		return p.tokens[i]
	}
	return token{}
}

func (p *parser) next() token {
	t := p.peek(0)
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return t
}

// spelled returns the i'th token if it is a symbol or a word.
func (p *parser) spelled(i int) string {
	if t := p.peek(i); t.kind != quoted {
		return t.text
	}
	return ""
}

func (p *parser) take(text string) bool {
	found := p.spelled(0) == text
	if found {
		p.next()
	}
	return found
}

func (p *parser) need(text string) {
	if !p.take(text) {
		p.fail()
	}
}

func (p *parser) fail() {
	switch {
	case p.err != nil:
	case p.depth > maxDepth:
		p.err = fmt.Errorf("it is nested more than %d deep", maxDepth)
	case len(p.tokens) == 0:
		p.err = errors.New("it ends too early")
	default:
		p.err = fmt.Errorf("%q is not expected", p.tokens[0].text)
	}
	p.tokens = nil
}

func (p *parser) expression() *expr.Expr {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxDepth {
		p.fail()
	}
	if p.feel && p.take("if") {
		test := p.expression()
		p.need("then")
		return p.branches(test, "else")
	}
	e := p.binary(0)
	if !p.feel && p.take("?") {
		return p.branches(e, ":")
	}
	return e
}

func (p *parser) branches(test *expr.Expr, between string) *expr.Expr {
	first := p.expression()
	p.need(between)
	return call("if", test, first, p.expression())
}

func (p *parser) binary(level int) *expr.Expr {
	if level == len(p.levels) {
		return p.unary()
	}
	left := p.binary(level + 1)
	for chained := false; p.levels[level][p.spelled(0)] != ""; chained = true {
		switch op := p.levels[level][p.next().text]; {
		case op != "in" && op != "between":
			left = operator(op, left, p.binary(level+1))
		case chained || left.Kind != expr.Variable && (left.Kind != expr.Path || left.Args[0].Kind != expr.Variable):
			p.fail() // these two repeat their left side, which must not grow by that
		case op == "in":
			left = p.membership(left, level+1)
		default:
			low := p.binary(level + 1)
			p.need("and")
			left = operator("and", operator(">=", left, low), operator("<=", left, p.binary(level+1)))
		}
	}
	return left
}

// membership reads what follows FEEL's "in": a range, or a list of literals.
func (p *parser) membership(x *expr.Expr, level int) *expr.Expr {
	opening := p.next().text
	closing := map[string]string{"(": ")", "[": "]"}[opening]
	if closing == "" {
		p.fail()
	}
	item := func() *expr.Expr {
		if k := p.peek(0).kind; k != digits && k != quoted {
			p.fail()
		}
		return p.binary(level)
	}
	first := item()
	if p.take("..") {
		relations := map[string]string{"(": ">", "[": ">=", ")": "<", "]": "<="}
		high, last := item(), p.spelled(0)
		if !p.take(")") {
			p.need("]")
		}
		return operator("and", operator(relations[opening], x, first), operator(relations[last], x, high))
	}
	e := operator("=", x, first)
	for p.take(",") {
		e = operator("or", e, operator("=", x, item()))
	}
	p.need(closing)
	return e
}

func (p *parser) unary() *expr.Expr {
	if name := p.prefixes[p.spelled(0)]; name != "" {
		p.next()
		return call(name, p.unary())
	}
	if p.take("-") {
		return operator("-", p.unary())
	}
	e := p.primary()
	for p.take(".") {
		if p.peek(0).kind != word {
			p.fail()
		}
		name := p.next().text
		switch step := (expr.Step{Axis: "child", Test: name}); {
		case !p.feel && p.take("("):
			e = method(name, e, p.list(")"))
		case e.Kind == expr.Path:
			e.Steps = append(e.Steps, step)
		default:
			e = &expr.Expr{Kind: expr.Path, Args: []*expr.Expr{e}, Steps: []expr.Step{step}}
		}
	}
	return e
}

// method turns the ways to ask the engine about a variable into that variable.
func method(name string, receiver *expr.Expr, args []*expr.Expr) *expr.Expr {
	if receiver.Kind == expr.Variable && receiver.Text == "execution" && len(args) > 0 && args[0].Kind == expr.String {
		variable := &expr.Expr{Kind: expr.Variable, Text: args[0].Text}
		switch {
		case name == "getVariable" && len(args) == 1:
			return variable
		case name == "hasVariable" && len(args) == 1:
			return call("has variable", variable)
		case name == "setVariable" && len(args) == 2:
			return call("set variable", variable, args[1])
		}
	}
	return call("."+name, append([]*expr.Expr{receiver}, args...)...)
}

func (p *parser) list(closing string) (items []*expr.Expr) {
	for more := p.spelled(0) != closing; more; more = p.take(",") {
		items = append(items, p.expression())
	}
	p.need(closing)
	return items
}

var keywords = []string{"and", "or", "if", "then", "else", "in", "between", "some", "every", "for", "instance", "return", "new"}

func (p *parser) primary() *expr.Expr {
	switch t := p.peek(0); {
	case t.kind == digits:
		return &expr.Expr{Kind: expr.Number, Text: p.next().text}
	case t.kind == quoted:
		return &expr.Expr{Kind: expr.String, Text: p.next().text}
	case p.take("("):
		defer p.need(")")
		return p.expression()
	case p.feel && p.take("["):
		return call("list", p.list("]")...)
	case t.kind != word || slices.Contains(keywords, t.text):
		p.fail()
		return call("null")
	case t.text == "true" || t.text == "false" || t.text == "null":
		return call(p.next().text)
	}
	name := p.next().text
	// The name of a function of FEEL can have several words.
	words := 0
	for p.feel && p.peek(words).kind == word && !slices.Contains(keywords, p.peek(words).text) {
		words++
	}
	if p.spelled(words) != "(" {
		return &expr.Expr{Kind: expr.Variable, Text: name}
	}
	for !p.take("(") {
		name += " " + p.next().text
	}
	return call(name, p.list(")")...)
}
