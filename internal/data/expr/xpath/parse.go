package xpath

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// A parser drops the rest of its tokens at the first error, which ends every loop.
type parser struct {
	tokens []token
	depth  int
	err    error
}

// levels are the binary operators, loosest first.
var levels = [][]string{
	{"or"}, {"and"}, {"=", "!=", "eq", "ne"}, {"<", "<=", ">", ">=", "lt", "le", "gt", "ge"},
	{"+", "-"}, {"*", "div", "mod"},
}

var nodeTypes = []string{"text", "node", "comment", "processing-instruction"}

func (p *parser) peek(i int) token {
	if i < len(p.tokens) {
		return p.tokens[i]
	}
	return token{kind: end}
}

func (p *parser) next() token {
	t := p.peek(0)
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return t
}

func (p *parser) at(i int, s string) bool { return p.peek(i) == token{symbol, s} }

func (p *parser) take(s string) bool {
	found := p.at(0, s)
	if found {
		p.next()
	}
	return found
}

func (p *parser) fail(err error) {
	p.tokens = nil
	if p.err == nil {
		p.err = err
	}
}

func (p *parser) want(what string) {
	if t := p.peek(0); t.kind != end {
		p.fail(fmt.Errorf("%s is expected before %q", what, t.text))
	}
	p.fail(errors.New(what + " is missing at the end"))
}

func (p *parser) close(bracket string) {
	if !p.take(bracket) {
		p.want(`"` + bracket + `"`)
	}
}

func (p *parser) expression() *expr.Expr {
	p.depth++
	if p.depth > maxDepth {
		p.fail(fmt.Errorf("it is nested more than %d deep", maxDepth))
	}
	defer func() { p.depth-- }()
	return p.binary(0)
}

func (p *parser) binary(level int) *expr.Expr {
	if level == len(levels) {
		return p.unary()
	}
	left := p.binary(level + 1)
	for p.peek(0).kind != quoted && slices.Contains(levels[level], p.peek(0).text) {
		op := p.next().text
		left = &expr.Expr{Kind: expr.Operator, Text: op, Args: []*expr.Expr{left, p.binary(level + 1)}}
	}
	return left
}

func (p *parser) unary() *expr.Expr {
	if p.take("-") {
		return &expr.Expr{Kind: expr.Operator, Text: "-", Args: []*expr.Expr{p.unary()}}
	}
	left := p.path()
	for p.take("|") {
		left = &expr.Expr{Kind: expr.Operator, Text: "|", Args: []*expr.Expr{left, p.path()}}
	}
	return left
}

func (p *parser) path() *expr.Expr {
	e := &expr.Expr{Kind: expr.Path}
	switch start := p.primary(); {
	case start != nil && !p.at(0, "[") && !p.at(0, "/") && !p.at(0, "//"):
		return start
	case start != nil:
		e.Args = []*expr.Expr{start}
		if p.at(0, "[") {
			e.Steps = []expr.Step{{Axis: "self", Test: "node()", Predicates: p.predicates()}}
		}
	case p.at(0, "/") || p.at(0, "//"):
		e.Absolute = true
		if p.at(0, "/") && p.peek(1).kind == end {
			p.next()
		}
	default:
		e.Steps = []expr.Step{p.step()}
	}
	for p.at(0, "/") || p.at(0, "//") {
		if p.next().text == "//" {
			e.Steps = append(e.Steps, expr.Step{Axis: "descendant-or-self", Test: "node()"})
		}
		e.Steps = append(e.Steps, p.step())
	}
	return e
}

// primary returns nil where a location path starts.
func (p *parser) primary() *expr.Expr {
	switch t := p.peek(0); {
	case t.kind == digits:
		return &expr.Expr{Kind: expr.Number, Text: p.next().text}
	case t.kind == quoted:
		return &expr.Expr{Kind: expr.String, Text: p.next().text}
	case p.take("$"):
		if p.peek(0).kind != word {
			p.want("the name of a variable")
		}
		return &expr.Expr{Kind: expr.Variable, Text: p.next().text}
	case p.take("("):
		defer p.close(")")
		return p.expression()
	case t.kind == word && p.at(1, "(") && !slices.Contains(nodeTypes, t.text):
		e := &expr.Expr{Kind: expr.Call, Text: p.next().text}
		p.next()
		for more := !p.at(0, ")"); more; more = p.take(",") {
			e.Args = append(e.Args, p.expression())
		}
		p.close(")")
		return e
	default:
		return nil
	}
}

func (p *parser) step() expr.Step {
	s := expr.Step{Axis: "child"}
	switch {
	case p.take("."):
		return expr.Step{Axis: "self", Test: "node()", Predicates: p.predicates()}
	case p.take(".."):
		return expr.Step{Axis: "parent", Test: "node()", Predicates: p.predicates()}
	case p.take("@"):
		s.Axis = "attribute"
	case p.peek(0).kind == word && p.at(1, "::"):
		s.Axis = p.next().text
		p.next()
	}
	if p.peek(0).kind != word && !p.at(0, "*") {
		p.want("a value or a name")
	}
	s.Test = p.next().text
	if slices.Contains(nodeTypes, s.Test) && p.take("(") {
		p.close(")")
		s.Test += "()"
	}
	s.Predicates = p.predicates()
	return s
}

func (p *parser) predicates() (list []*expr.Expr) {
	for p.take("[") {
		list = append(list, p.expression())
		p.close("]")
	}
	return list
}
