package annotated

import (
	"math/big"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/lang/annotated/turtle"
)

// A condition is a guard, or what a run knows of the parameters.
type condition struct {
	// op is one of = < <= for the comparison of left with right + offset,
	// or one of ! && || over args.
	op          string
	args        []*condition
	left, right turtle.Term
	offset      *big.Rat
}

func not(c *condition) *condition {
	if c.op == "!" {
		return c.args[0]
	}
	return &condition{op: "!", args: []*condition{c}}
}

func all(args ...*condition) *condition {
	if len(args) == 1 {
		return args[0]
	}
	return &condition{op: "&&", args: args}
}

func equal(a, b turtle.Term) *condition {
	return &condition{op: "=", left: a, right: b, offset: new(big.Rat)}
}

// terms yields what the condition compares.
func (c *condition) terms(yield func(turtle.Term) bool) {
	for stack := []*condition{c}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = append(stack[:len(stack)-1], top.args...)
		if top.offset != nil && (!yield(top.left) || !yield(top.right)) {
			return
		}
	}
}

// filled returns the condition with values in place of its variables.
func (c *condition) filled(b binding) *condition {
	d := &condition{op: c.op, left: b.value(c.left), right: b.value(c.right), offset: c.offset}
	for _, arg := range c.args {
		d.args = append(d.args, arg.filled(b))
	}
	return d
}

// spell writes the condition so that it can be read back.
func (c *condition) spell(p turtle.Prefixes) string {
	switch {
	case c.offset != nil:
		return c.spellComparison(p, c.op)
	case c.op == "!" && c.args[0].op == "=":
		return c.args[0].spellComparison(p, "!=")
	case c.op == "!":
		return "!(" + c.args[0].spell(p) + ")"
	}
	parts := make([]string, len(c.args))
	for i, arg := range c.args {
		parts[i] = arg.spell(p)
		if len(arg.args) > 1 {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	return strings.Join(parts, " "+c.op+" ")
}

func (c *condition) spellComparison(p turtle.Prefixes, op string) string {
	text := p.Spell(c.left) + " " + op + " " + p.Spell(c.right)
	if sign := c.offset.Sign(); sign != 0 {
		text += [...]string{" - ", "", " + "}[sign+1] + p.Spell(turtle.NumberOf(new(big.Rat).Abs(c.offset)))
	}
	return text
}

func parseCondition(text string, prefixes turtle.Prefixes) (*condition, error) {
	p := conditionParser{turtle.NewScanner(text, prefixes)}
	c := p.disjunction()
	if !p.AtEnd() {
		p.Expected(`"&&", "||" or the end of the condition`)
	}
	return c, p.Err()
}

type conditionParser struct{ *turtle.Scanner }

func (p conditionParser) disjunction() *condition {
	return p.list("||", "or", func() *condition { return p.list("&&", "and", p.unary) })
}

func (p conditionParser) list(op, word string, operand func() *condition) *condition {
	args := []*condition{operand()}
	for p.Accept(op, word) != "" {
		args = append(args, operand())
	}
	if len(args) == 1 {
		return args[0]
	}
	return &condition{op: op, args: args}
}

func (p conditionParser) unary() *condition {
	c := all()
	switch p.Accept("!", "not", "(") {
	case "":
		c = p.comparison()
	case "(":
		p.Nested(func() { c = p.disjunction() })
		p.Require(")")
	default:
		p.Nested(func() { c = not(p.unary()) })
	}
	return c
}

// comparison takes a term that stands alone to ask whether it is true.
func (p conditionParser) comparison() *condition {
	left, before := p.sum()
	op := p.Accept("==", "!=", "<=", ">=", "=", "<", ">")
	if op == "" {
		return equal(left, turtle.True)
	}
	right, after := p.sum()
	c := &condition{op: "=", left: left, right: right, offset: after.Sub(after, before)}
	switch op {
	case "!=":
		return not(c)
	case "<", "<=":
		c.op = op
	case ">", ">=":
		c.op, c.left, c.right = "<"+op[1:], right, left
		c.offset.Neg(c.offset)
	}
	return c
}

// sum reads a term plus a constant.
func (p conditionParser) sum() (turtle.Term, *big.Rat) {
	t, constant := p.Term(), new(big.Rat)
	for sign := p.Accept("+", "-"); sign != ""; sign = p.Accept("+", "-") {
		switch n := p.Term(); {
		case n.Kind != turtle.Number:
			p.Fail("only a number can be added or subtracted")
		case sign == "+":
			constant.Add(constant, n.Rat())
		default:
			constant.Sub(constant, n.Rat())
		}
	}
	return t, constant
}
