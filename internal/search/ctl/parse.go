package ctl

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	// MaxDepth limits how deeply operators and brackets nest, and with it
	// every recursion over a formula.
	MaxDepth = 1000
	// MaxLength limits the bytes of a formula.
	MaxLength = 1 << 20
)

var (
	prefixes  = map[string]Op{"!": Not, "AX": AX, "EX": EX, "AF": AF, "EF": EF, "AG": AG, "EG": EG}
	relations = []string{"<", "<=", "=", "!=", ">=", ">"}
)

// Parse reads a formula. Keywords ignore letter case. Its error is an [*Error].
func Parse(text string) (*Formula, error) {
	if len(text) > MaxLength {
		return nil, &Error{1, fmt.Sprintf("the formula is longer than %d bytes", MaxLength)}
	}
	tokens, err := lex(text)
	if err != nil {
		return nil, err
	}
	p := &parser{tokens: tokens}
	f := p.implication()
	if p.peek(0).text != "" {
		p.expected(`"&", "|", "->" or the end of the formula`)
	}
	if p.err != nil {
		return nil, p.err
	}
	return f, nil
}

// A parser keeps its first error, and from then on sees only the end of the
// formula, so that every rule returns at once.
type parser struct {
	tokens []token
	depth  int
	err    *Error
}

func (p *parser) peek(ahead int) token { return p.tokens[min(ahead, len(p.tokens)-1)] }

func (p *parser) next() token {
	t := p.tokens[0]
	if len(p.tokens) > 1 {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) fail(message string) {
	if p.err == nil {
		p.err = &Error{p.peek(0).column, message}
	}
	p.tokens = p.tokens[len(p.tokens)-1:]
}

func (p *parser) expected(what string) { p.fail(fmt.Sprintf("expected %s, found %s", what, p.peek(0))) }

func (p *parser) accept(text string) bool {
	if !strings.EqualFold(p.peek(0).text, text) {
		return false
	}
	p.next()
	return true
}

func (p *parser) require(text string) {
	if !p.accept(text) {
		p.expected(strconv.Quote(text))
	}
}

// opens reports whether a keyword and its bracket come next. Without the
// bracket the keyword is an ordinary name.
func (p *parser) opens(keyword, bracket string) bool {
	return strings.EqualFold(p.peek(0).text, keyword) && p.peek(1).text == bracket
}

func (p *parser) nested(rule func() *Formula) *Formula {
	if p.depth == MaxDepth {
		p.fail(fmt.Sprintf("the formula is nested more than %d deep", MaxDepth))
		return nil
	}
	p.depth++
	f := rule()
	p.depth--
	return f
}

func (p *parser) implication() *Formula {
	left := p.list(Or, "|", func() *Formula { return p.list(And, "&", p.unary) })
	if !p.accept("->") {
		return left
	}
	return &Formula{Op: Imply, Args: []*Formula{left, p.nested(p.implication)}}
}

func (p *parser) list(op Op, separator string, operand func() *Formula) *Formula {
	args := []*Formula{operand()}
	for p.accept(separator) {
		args = append(args, operand())
	}
	if len(args) == 1 {
		return args[0]
	}
	return &Formula{Op: op, Args: args}
}

func (p *parser) unary() *Formula {
	if op, ok := prefixes[strings.ToUpper(p.peek(0).text)]; ok {
		p.next()
		return &Formula{Op: op, Args: []*Formula{p.nested(p.unary)}}
	}
	switch {
	case p.accept("("):
		f := p.nested(p.implication)
		p.require(")")
		return f
	case p.opens("A", "["):
		return p.until(AU)
	case p.opens("E", "["):
		return p.until(EU)
	case p.opens("A", "("), p.opens("E", "("):
		p.fail("until is written with square brackets: A[f U g] or E[f U g]")
		return nil
	default:
		return p.atom()
	}
}

func (p *parser) until(op Op) *Formula {
	p.next()
	p.next()
	before := p.nested(p.implication)
	p.require("U")
	goal := p.nested(p.implication)
	p.require("]")
	return &Formula{Op: op, Args: []*Formula{before, goal}}
}

func (p *parser) atom() *Formula {
	switch {
	case p.accept("true"):
		return &Formula{Op: True}
	case p.accept("false"):
		return &Formula{Op: False}
	case p.opens("enabled", "("):
		return &Formula{Op: Enabled, Names: p.arguments()}
	case p.opens("matches", "("):
		return p.predicate(Matches, 2, `matches(PLACE, "PATTERN")`)
	case p.opens("possible", "("):
		return p.predicate(Possible, 1, `possible("CONDITION")`)
	case p.opens("tokens", "("), p.peek(0).word && slices.Contains(relations, p.peek(1).text):
		return p.comparison()
	default:
		return &Formula{Op: Event, Names: []Name{p.name("a formula")}}
	}
}

func (p *parser) predicate(op Op, arity int, usage string) *Formula {
	start := p.peek(0).column
	f := &Formula{Op: op, Names: p.arguments()}
	if p.err == nil && len(f.Names) != arity {
		p.err = &Error{start, "this is written " + usage}
	}
	return f
}

func (p *parser) comparison() *Formula {
	f := &Formula{Op: Compare, Left: p.term()}
	if !slices.Contains(relations, p.peek(0).text) {
		p.expected("one of " + strings.Join(relations, " "))
	}
	f.Relation = p.next().text
	f.Right = p.term()
	return f
}

func (p *parser) term() Term {
	if p.opens("tokens", "(") {
		return Term{Places: p.arguments()}
	}
	n, err := strconv.Atoi(p.peek(0).text)
	if err != nil {
		p.expected("a whole number or tokens(...)")
	}
	p.next()
	return Term{Number: n}
}

func (p *parser) arguments() []Name {
	p.next()
	p.next()
	names := []Name{p.name("a name")}
	for p.accept(",") {
		names = append(names, p.name("a name"))
	}
	p.require(")")
	return names
}

func (p *parser) name(what string) Name {
	if !p.peek(0).word {
		p.expected(what)
	}
	t := p.next()
	return Name{Text: t.text, Column: t.column}
}
