package propols

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols/internal/yamltree"
)

// ParseSentence reads a rule such as "a.pay Precedes a.ship And a.pay Exists",
// in time linear in its length. Positions count from the start of text.
func ParseSentence(text string) (*Expr, error) {
	r := newReader(&source.File{Text: text})
	e := r.shallow(r.sentence(yamltree.Verbatim(text)))
	if err := r.err(); err != nil {
		return nil, err
	}
	return e, nil
}

// ParseEvent reads one selector, or several with "&", "|" or Except between them.
func ParseEvent(text string) (Event, error) {
	r := newReader(&source.File{Text: text})
	event := r.eventText(yamltree.Verbatim(text))
	if err := r.err(); err != nil {
		return nil, err
	}
	return event, nil
}

// A parser reads one text by recursive descent. At the first token that does
// not fit it stops, and finds nothing more from then on.
type parser struct {
	*reader
	tokens  []token // those not yet read
	last    token
	depth   int
	stopped bool
}

func (r *reader) parser(n *yamltree.Node) *parser {
	p := &parser{reader: r, tokens: r.lex(n)}
	if p.tokens == nil {
		p.stop()
	}
	return p
}

func (p *parser) stop() { p.tokens, p.stopped = []token{{}}, true }

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) take() token {
	p.last = p.tokens[0]
	if len(p.tokens) > 1 {
		p.tokens = p.tokens[1:]
	}
	return p.last
}

// accept takes the next token if it is this word or sign.
func (p *parser) accept(word string) bool {
	if !strings.EqualFold(p.peek().text, word) {
		return false
	}
	p.take()
	return true
}

// reject reports a mistake at the next token, and stops.
func (p *parser) reject(format string, args ...any) {
	if !p.stopped {
		p.fail(p.peek().pos, codeSyntax, format, args...)
	}
	p.stop()
}

func (p *parser) expect(word, context string) {
	if !p.accept(word) {
		p.reject("expected %q %s, found %v", word, context, p.peek())
	}
}

// sentence returns nil, or a tree with gaps, after a mistake.
func (r *reader) sentence(n *yamltree.Node) *Expr {
	p := r.parser(n)
	e := p.expr(Imply)
	if p.peek().text != "" {
		p.rejectTail("the end of the rule")
	}
	if p.stopped {
		return nil
	}
	return e
}

// rejectTail explains a token that cannot follow a whole pattern.
func (p *parser) rejectTail(closer string) {
	t := p.peek()
	switch near := closest(t.text, slices.Concat(operators, scopeWords, []string{"Then", "Until", "Except", "Within"})); {
	case slices.Contains(scopeWords, t.symbol):
		p.reject("a scope belongs to one pattern, and a pattern has one scope; write it directly after each pattern that it is for")
	case t.symbol == "Until":
		p.reject(`Until needs a start: write "After Q Until R", or "Before R"`)
	case t.symbol == ")":
		p.reject(`this ")" closes nothing`)
	case t.isName() && near != "":
		p.reject("unexpected %v; did you mean %q?", t, near)
	case t.isName() && p.last.isName():
		p.reject("expected a scope, %s or %s, found %v; a name with spaces goes in double quotes", strings.Join(operators, ", "), closer, t)
	default:
		p.reject("expected %s or %s, found %v", strings.Join(operators, ", "), closer, t)
	}
}

// expr reads a rule whose operators bind at least as tightly as op.
func (p *parser) expr(op Op) *Expr {
	if op == Not {
		return p.primary()
	}
	first := p.expr(op - 1)
	if p.peek().symbol != op.String() {
		return first
	}
	e := &Expr{Op: op, Args: []*Expr{first}, Pos: p.peek().pos}
	for p.accept(op.String()) {
		if op == Imply {
			e.Args = append(e.Args, p.nested(Imply))
		} else {
			e.Args = append(e.Args, p.expr(op-1))
		}
	}
	return e
}

// nested is expr where it recurses. [reader.shallow] applies the stated limit;
// this one, which also counts parentheses, guards the stack.
func (p *parser) nested(op Op) *Expr {
	p.depth++
	if p.depth > 2*MaxDepth {
		p.tooDeep(p.last.pos)
		p.stop()
		return nil
	}
	defer func() { p.depth-- }()
	return p.expr(op)
}

func (p *parser) primary() *Expr {
	switch t := p.peek(); {
	case p.accept("Not"):
		return &Expr{Op: Not, Args: []*Expr{p.nested(Not)}, Pos: t.pos}
	case t.holdsVerb:
		p.take()
		e := p.nested(Imply)
		if !p.accept(")") {
			p.rejectTail(`")"`)
		}
		return e
	}
	return p.pattern()
}

var verbKinds = map[string]patterns.Kind{
	"IsAbsent": patterns.Absent, "IsUniversal": patterns.Universal, "Exists": patterns.AtLeast,
	"Precedes": patterns.Precedes, "LeadsTo": patterns.LeadsTo, "RespondsTo": patterns.LeadsTo, "PLeadsTo": patterns.PLeadsTo,
	"SeparateFrom": patterns.SeparateFrom,
}

func (p *parser) pattern() *Expr {
	before, start := p.last, p.peek()
	left := p.operand()
	kind, ok := verbKinds[p.peek().symbol]
	if !ok {
		p.rejectVerb(before)
		return nil
	}
	verb := p.take()
	shape := Pattern{Kind: kind}
	var right operand
	if kind.Binary() {
		right = p.operand()
	} else if kind == patterns.AtLeast {
		p.count(&shape)
	}
	if verb.symbol == "RespondsTo" {
		left, right = right, left
	}
	p.deadline(&shape)
	p.scope(&shape)
	p.deadline(&shape)
	if p.stopped {
		return nil
	}
	e := p.instantiate(shape, left, right, start.pos.through(p.last.pos))
	if p.patterns > MaxPatterns {
		p.stop()
	}
	return e
}

// rejectVerb explains a token that stands where a pattern's keyword belongs.
func (p *parser) rejectVerb(beforeOperand token) {
	t := p.peek()
	near := closest(t.text, allVerbs)
	if len(p.tokens) > 1 && near == "" {
		near = closest(t.text+p.tokens[1].text, allVerbs) // "leads to", "is absent"
	}
	switch all := enumerate(allVerbs, "or"); {
	case t.isName() && near != "":
		p.reject("%v is no pattern; did you mean %q?", t, near)
	case t.isName():
		p.reject("expected %s, found %v; a name with spaces goes in double quotes", all, t)
	case slices.Contains(operators, t.symbol) || t.text == "" && slices.Contains(operators, beforeOperand.symbol):
		p.reject(`expected %s after %v, found %v; for several events in one pattern, write "(A And B)" or "A | B"`, all, p.last, t)
	default:
		p.reject("expected %s after %v, found %v", all, p.last, t)
	}
}

// count reads what may follow Exists.
func (p *parser) count(shape *Pattern) {
	shape.Count = 1
	switch {
	case p.accept("exactly"):
		shape.Kind = patterns.Exactly
	case !p.accept("at"):
		if _, err := strconv.Atoi(p.peek().text); err == nil {
			p.reject(`write "at least", "at most" or "exactly" in front of the number`)
		}
		return
	case p.accept("most"):
		shape.Kind = patterns.AtMost
	case !p.accept("least"):
		p.reject(`expected "least" or "most" after "at", found %v`, p.peek())
	}
	if !p.peek().isName() {
		p.reject("expected a number, found %v", p.peek())
		return
	}
	if t := p.take(); !strings.EqualFold(t.text, "once") {
		shape.Count = p.number(t.text, t.pos, 0, patterns.MaxCount)
		_ = p.accept("times") || p.accept("time")
	}
}

// deadline reads "Within D", which may stand before the scope or after it.
func (p *parser) deadline(shape *Pattern) {
	if shape.Within != nil || !p.accept("Within") {
		return
	}
	d, err := ParseDuration(p.peek().text)
	if err != nil {
		p.reject("%v", err)
	}
	p.take()
	shape.Within = &d
}

func (p *parser) scope(shape *Pattern) {
	switch {
	case p.accept("Globally"):
	case p.accept("Before"):
		shape.Scope, shape.Close = patterns.Before, p.delimiter()
	case p.accept("After"):
		shape.Scope, shape.Open = patterns.After, p.delimiter()
		if p.accept("Until") {
			shape.Scope, shape.Close = patterns.AfterUntil, p.delimiter()
		}
	case p.accept("Between"):
		shape.Scope, shape.Open = patterns.Between, p.delimiter()
		p.expect("And", "and the event that closes the scope")
		shape.Close = p.delimiter()
	}
}

func (p *parser) delimiter() Event { return p.single(p.operand(), "a scope") }

// through returns the stretch from p to the end of last, as far as p's line goes.
func (p Pos) through(last Pos) Pos {
	if last.Line == p.Line {
		p.Length = max(p.Length, last.Column+last.Length-p.Column)
	}
	return p
}
