package rybu

import (
	"slices"
	"strconv"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// This file checks the types of statements and expressions, and compiles them.

func (r *resolver) block(s *scope, b block, inServer bool) (code []instruction) {
	if !r.affords(b.end, 1+len(b.statements)) {
		return nil
	}
	for _, written := range b.statements {
		in := r.instruction(s, written)
		if written.verb == returns && !inServer {
			r.add(written.first, codeType, "a process has nobody to return to; end it with terminate")
		}
		for _, a := range written.arms {
			in.bodies = append(in.bodies, r.block(s, a.block, inServer))
		}
		code = append(code, in)
	}
	return code
}

func (r *resolver) instruction(s *scope, written *statement) instruction {
	in := instruction{statement: written}
	switch written.verb {
	case assigns:
		var is *domain
		in.slot, is = s.variables.one(r, s, written.target)
		target, value := ofDomain(written.target.token, is), r.value(s, written.value)
		if written.word.text != "=" {
			r.want(target, aNumber)
		}
		r.agree(target, value)
		in.computed = value.expression
		in.safe = !r.found() && written.word.text == "=" && (value.domain == is || !value.varies && is.has(value.expression(nil)))
	case calls, matches:
		var callee *server
		in.slot, callee = s.partners.one(r, s, written.target)
		if callee != nil {
			lookUp(r, written.word, "service", callee.services)
		}
		answers := map[string]bool{}
		for _, a := range written.arms {
			define(r, a.label, "arm for", answers, true)
		}
	case waits, tests:
		in.computed = r.condition(s, written.value)
	}
	return in
}

// A sort is the broad type of a value, in the words of a message.
type sort string

const (
	mistaken   sort = "" // fits anywhere, so that one mistake is reported once
	aNumber    sort = "a number"
	aSymbol    sort = "a value with a colon"
	aCondition sort = "a condition"
)

type typed struct {
	at token
	sort
	expression
	// domain is that of a variable. Without one, a symbol is a literal.
	domain *domain
	varies bool
}

func ofDomain(at token, d *domain) typed {
	t := typed{at: at, domain: d, varies: true}
	if d != nil {
		t.sort = aNumber
		if d.symbols != nil {
			t.sort = aSymbol
		}
	}
	return t
}

func literal(at token, is sort, value int64) typed {
	return typed{at: at, sort: is, expression: func([]int64) int64 { return value }}
}

// want reports whether a value is known to have the sort.
func (r *resolver) want(t typed, is sort) bool {
	if t.sort != is && t.sort != mistaken {
		r.add(t.at, codeType, "expected %s, but %s gives %s", is, t.at, t.sort)
	}
	return t.sort == is
}

// agree demands two values that can be of one type.
func (r *resolver) agree(a, b typed) {
	if a.sort == mistaken || !r.want(b, a.sort) || a.sort != aSymbol {
		return
	}
	if a.domain == nil {
		a, b = b, a
	}
	switch {
	case a.domain == nil, a.domain == b.domain:
	case b.domain == nil && !a.domain.has(b.expression(nil)):
		r.add(b.at, codeType, "%s is no value of %s, which has %s", b.at.text, a.at, a.domain.written)
	case b.domain != nil && r.affords(b.at, len(b.domain.symbols)) && !slices.ContainsFunc(b.domain.symbols, a.domain.has):
		r.add(b.at, codeType, "%s and %s have no value in common", a.at, b.at)
	}
}

func (r *resolver) condition(s *scope, t *term) expression {
	value := r.value(s, t)
	r.want(value, aCondition)
	return value.expression
}

// constant returns a number that is known before the system runs.
func (r *resolver) constant(s *scope, t *term) (value int64, ok bool) {
	v := r.value(s, t)
	if !r.want(v, aNumber) {
		return 0, false
	}
	if v.varies {
		r.add(t.token, codeType, "an index has to be a constant, and cannot depend on a variable")
		return 0, false
	}
	value = v.expression(nil)
	return value, r.isInLimit(t.token, value)
}

func (r *resolver) isInLimit(at token, value int64) bool {
	if max(value, -value) > maxNumber {
		r.add(at, source.CodeLimit, "this number is beyond the limit of %d", maxNumber)
		return false
	}
	return true
}

// initial returns the first value of a variable.
func (r *resolver) initial(t *term, d *domain) int64 {
	v, is := r.value(r.top, t), ofDomain(t.token, d).sort
	if is == mistaken || !r.want(v, is) {
		return 0
	}
	value := v.expression(nil)
	if !d.has(value) {
		r.add(t.token, codeType, "%s is not among the values %s", r.spell(d, value), d.written)
	}
	return value
}

func (r *resolver) value(s *scope, t *term) typed {
	switch {
	case !r.affords(t.token, 1):
		return typed{}
	case t.isSymbol():
		return literal(t.token, aSymbol, r.symbol(t.text))
	case t.kind == numberToken:
		n, _ := strconv.ParseInt(t.text, 10, 64) // the greatest int64 if it is too long
		if !r.isInLimit(t.token, n) {
			return typed{}
		}
		return literal(t.token, aNumber, n)
	case t.kind == wordToken:
		return r.named(s, t)
	case t.text == "!":
		return r.operation(t.token, r.value(s, t.left), literal(t.token, aCondition, 0))
	case t.right == nil:
		return r.operation(t.token, literal(t.token, aNumber, 0), r.value(s, t.left))
	}
	return r.operation(t.token, r.value(s, t.left), r.value(s, t.right))
}

func (r *resolver) named(s *scope, t *term) typed {
	if t.left == nil && t.text == s.index {
		return literal(t.token, aNumber, s.number)
	}
	if value, ok := r.constants[t.text]; ok && t.left == nil {
		return literal(t.token, aNumber, value)
	}
	if _, isVariable := s.variables.arrays[t.text]; !isVariable {
		if _, isSymbol := r.numbers[":"+t.text]; isSymbol {
			r.add(t.token, codeUnknown, `there is no variable %s; did you mean ":%s"?`, t.token, t.text)
		} else if s == r.top {
			unknown(r, t.token, "constant", r.constants)
		}
	}
	slot, is := s.variables.one(r, s, reference{token: t.token, low: t.left})
	v := ofDomain(t.token, is)
	v.expression = func(variables []int64) int64 { return variables[slot] }
	return v
}

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

// operations take operands of one sort, or of any one if that is not given.
var operations = map[string]struct {
	takes, gives sort
	apply        func(a, b int64) int64
}{
	"+":  {aNumber, aNumber, func(a, b int64) int64 { return a + b }},
	"-":  {aNumber, aNumber, func(a, b int64) int64 { return a - b }},
	"<":  {aNumber, aCondition, func(a, b int64) int64 { return truth(a < b) }},
	"<=": {aNumber, aCondition, func(a, b int64) int64 { return truth(a <= b) }},
	">":  {aNumber, aCondition, func(a, b int64) int64 { return truth(a > b) }},
	">=": {aNumber, aCondition, func(a, b int64) int64 { return truth(a >= b) }},
	"==": {"", aCondition, func(a, b int64) int64 { return truth(a == b) }},
	"!=": {"", aCondition, func(a, b int64) int64 { return truth(a != b) }},
	"!":  {aCondition, aCondition, func(a, _ int64) int64 { return 1 - a }},
	"&&": {aCondition, aCondition, func(a, b int64) int64 { return a & b }},
	"||": {aCondition, aCondition, func(a, b int64) int64 { return a | b }},
}

func (r *resolver) operation(sign token, a, b typed) typed {
	op := operations[sign.text]
	if op.takes == "" {
		r.agree(a, b)
	} else if first, second := r.want(a, op.takes), r.want(b, op.takes); !first || !second {
		return typed{}
	}
	apply, left, right := op.apply, a.expression, b.expression
	return typed{at: sign, sort: op.gives, varies: a.varies || b.varies, expression: func(variables []int64) int64 {
		return apply(left(variables), right(variables))
	}}
}
