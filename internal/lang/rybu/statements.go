package rybu

import (
	"slices"
	"strings"
)

// This file parses statements and expressions.

func (p *parser) block() (b block) {
	defer p.descend()()
	p.expect("{")
	p.until("}", func() {
		if p.keyword("skip") {
			p.semicolon()
		} else {
			b.statements = append(b.statements, p.statement())
		}
	})
	b.end = p.tokens[p.at-1]
	return b
}

var assignmentSigns = []string{"=", "+=", "-=", "%="}

// keyword accepts a word, unless what follows shows it to be a variable or an instance.
func (p *parser) keyword(word string) bool {
	if !p.sees(word) {
		return false
	}
	after := p.tokens[p.at+1].text
	return after != "." && after != "[" && !slices.Contains(assignmentSigns, after) && p.accept(word)
}

func (p *parser) statement() *statement {
	s, start := &statement{first: p.next()}, p.at
	switch {
	case p.keyword("loop"):
		s.verb, s.arms = loops, []arm{{s.first, p.block()}}
		return s
	case p.keyword("if"):
		s.verb, s.value = tests, p.parenthesised()
		s.arms = []arm{{s.first, p.block()}}
		if word := p.next(); p.keyword("else") {
			s.arms = append(s.arms, arm{word, p.otherwise()})
		}
		return s
	case p.keyword("match"):
		s.verb, s.target = matches, p.reference("an instance")
		s.word = p.service()
		p.expect("{")
		p.until("}", func() {
			answer := p.symbol()
			p.expect("->")
			s.arms = append(s.arms, arm{answer, p.block()})
		})
		return s
	case p.keyword("return"):
		s.verb, s.word = returns, p.symbol()
	case p.keyword("terminate"):
		s.verb = terminates
	case p.keyword("wait"):
		s.verb, s.value = waits, p.parenthesised()
	case s.first.kind != wordToken:
		p.fail(`a statement or "}"`)
	default:
		s.target = p.reference("a variable")
		if p.sees(assignmentSigns...) {
			s.verb, s.word = assigns, p.take()
			s.value = p.sum()
			s.written = spell(p.tokens[start:p.at])
			break
		}
		if !p.sees(".") {
			p.fail("an assignment or a call after " + s.first.String())
		}
		s.verb, s.word = calls, p.service()
	}
	p.semicolon()
	return s
}

// otherwise reads what follows else: a block, or another if.
func (p *parser) otherwise() block {
	if !p.sees("if") {
		return p.block()
	}
	defer p.descend()()
	inner := p.statement()
	return block{[]*statement{inner}, p.tokens[p.at-1]}
}

func (p *parser) service() token {
	p.expect(".")
	name := p.name("a service")
	p.expect("(")
	p.expect(")")
	return name
}

func (p *parser) reference(to string) reference {
	r := reference{token: p.name(to)}
	if p.accept("[") {
		r.low = p.sum()
		if p.accept("..") {
			r.high = p.sum()
		}
		p.expect("]")
	}
	return r
}

// index reads a number in brackets, if there is one.
func (p *parser) index() *term {
	if !p.accept("[") {
		return nil
	}
	defer p.expect("]")
	return p.sum()
}

func (p *parser) parenthesised() *term {
	p.expect("(")
	defer p.expect(")")
	return p.condition()
}

func (p *parser) condition() *term {
	start := p.at
	t := p.binary(0)
	t.written = spell(p.tokens[start:p.at])
	return t
}

// operators are listed from the loosest to the tightest.
var operators = [...][]string{{"||"}, {"&&"}, {"==", "!=", "<", "<=", ">", ">="}, {"+", "-"}}

const comparisons, sums = 2, 3

func (p *parser) sum() *term { return p.binary(sums) }

func (p *parser) binary(level int) *term {
	if level == len(operators) {
		return p.operand()
	}
	// No value can be negated, so ! takes in a whole comparison.
	if level == comparisons && p.sees("!") {
		defer p.descend()()
		return &term{token: p.take(), left: p.binary(level)}
	}
	t := p.binary(level + 1)
	for p.sees(operators[level]...) {
		t = &term{token: p.take(), left: t, right: p.binary(level + 1)}
	}
	return t
}

func (p *parser) operand() *term {
	defer p.descend()()
	switch {
	case p.sees("-"):
		return &term{token: p.take(), left: p.operand()}
	case p.sees(":"):
		return &term{token: p.symbol()}
	case p.accept("("):
		defer p.expect(")")
		return p.binary(0)
	case p.next().kind == wordToken:
		return &term{token: p.take(), left: p.index()}
	case p.next().kind != numberToken:
		p.fail("a value")
	}
	return &term{token: p.take()}
}

func (t *term) isSymbol() bool { return strings.HasPrefix(t.text, ":") }
