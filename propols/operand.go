package propols

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols/internal/yamltree"
)

// An operand is what stands on one side of a pattern: one event, a chain, or
// events that all happen, in any order. It has no events after a mistake.
type operand struct {
	events   []Event
	anyOrder bool
	pos      Pos
}

// operand reads events with Then between them.
func (p *parser) operand() operand {
	return p.joined("Then", func() operand { return p.joined(string(Except), p.union) })
}

func (p *parser) union() operand {
	return p.joined("|", func() operand { return p.joined(string(AllOf), p.atom) })
}

// group reads what may stand in parentheses, where And and Or join events.
func (p *parser) group() operand {
	return p.joined("Or", func() operand { return p.joined("And", p.operand) })
}

func (p *parser) joined(word string, part func() operand) operand {
	parts := []operand{part()}
	for p.accept(word) {
		parts = append(parts, part())
	}
	if len(parts) == 1 || p.stopped {
		return parts[0]
	}
	return p.join(word, parts)
}

// join combines operands with Then, And, Or, a bar, & or Except.
func (r *reader) join(word string, parts []operand) operand {
	whole := operand{anyOrder: word == "And", pos: parts[0].pos.through(parts[len(parts)-1].pos)}
	either := word == "Or" || word == "|"
	compound := word == string(AllOf) || word == string(Except)
	for _, part := range parts {
		if len(part.events) > 1 && (either || compound || part.anyOrder != whole.anyOrder) {
			r.fail(part.pos, codeSyntax, "%q cannot join a chain or an And of events; write a pattern for each case", word)
		}
		whole.events = append(whole.events, part.events...)
	}
	if either {
		whole.events = []Event{slices.Concat(whole.events...)}
	} else if compound {
		whole.events = []Event{{{Kind: Kind(word), Compound: &Compound{whole.events}, Pos: whole.pos}}}
	}
	return whole
}

func (p *parser) atom() operand {
	t := p.peek()
	switch {
	case t.isName():
		p.take()
		return operand{events: []Event{{p.selector(t.text, t.pos)}}, pos: t.pos}
	case p.accept("("):
		inner := p.group()
		if p.peek().isName() {
			p.rejectVerb(t)
		}
		p.expect(")", "after the events")
		inner.pos = t.pos.through(p.last.pos)
		return inner
	case slices.Contains(keywords, t.symbol):
		p.reject(`expected an event, found the keyword %s; a name that spells a keyword goes in double quotes`, t.symbol)
	case p.last.text == "":
		p.reject("expected an event, found %v", t)
	default:
		p.reject("expected an event after %v, found %v", p.last, t)
	}
	return operand{}
}

// operandText reads a text that holds an operand and nothing else. There, a
// name needs no quotes for its spaces, or for spelling a keyword.
func (r *reader) operandText(n *yamltree.Node) operand {
	p := r.parser(n)
	words := p.tokens[:len(p.tokens)-1]
	special := func(t token) bool {
		return t.symbol != "" && !slices.Contains(infixes, t.symbol) || strings.ContainsFunc(t.text, isQuote)
	}
	label := len(words) > 1 && !slices.ContainsFunc(words, special) && isLabel(texts(words, func(t token) string { return t.text }), r.aliasNames)
	if label || len(words) == 1 && slices.Contains(keywords, words[0].symbol) {
		pos := words[0].pos.through(words[len(words)-1].pos)
		name := strings.Join(strings.Fields(n.Text), " ")
		if strings.HasSuffix(words[0].text, ":") {
			name = strings.Replace(name, " ", "", 1)
		}
		return operand{events: []Event{{r.selector(name, pos)}}, pos: pos}
	}
	o := p.group()
	if p.peek().text != "" {
		p.reject("expected only an event here, found %v; a name with keywords or brackets goes in double quotes", p.peek())
	}
	if p.stopped {
		return operand{}
	}
	return o
}

func (r *reader) eventText(n *yamltree.Node) Event { return r.single(r.operandText(n), "this key") }

// single returns the event of an operand that has to be just one.
func (r *reader) single(o operand, user string) Event {
	if len(o.events) > 1 {
		r.fail(o.pos, codeSyntax, `%s takes one event, not a chain or an And; "A | B" is an event that matches either`, user)
	}
	if len(o.events) == 0 {
		return nil
	}
	return o.events[0]
}

// instantiate fills the operands into a shape. An And of events becomes an And
// of patterns: one for each event, and in front of LeadsTo one for each order.
func (r *reader) instantiate(shape Pattern, p, q operand, pos Pos) *Expr {
	all := &Expr{Op: And, Pos: pos}
	add := func(kind patterns.Kind, ps, qs [][]Event) {
		for _, p := range ps {
			for _, q := range qs {
				r.patterns++
				if r.patterns > MaxPatterns {
					r.tooMany(pos)
					return
				}
				leaf := shape
				leaf.Kind, leaf.P, leaf.Q = kind, p, q
				all.Args = append(all.Args, &Expr{Pattern: &leaf, Pos: pos})
			}
		}
	}
	if shape.Within != nil && shape.Kind != patterns.LeadsTo {
		r.fail(pos, codeSyntax, "only LeadsTo and RespondsTo can have a deadline")
	}
	switch {
	case shape.Kind == patterns.SeparateFrom:
		if shape.Scope != patterns.Globally {
			r.fail(pos, codeSyntax, "SeparateFrom is about the whole run, and takes no scope")
		}
		if len(p.each()[0]) > 1 || len(q.each()[0]) > 1 {
			r.fail(pos, codeSyntax, "SeparateFrom takes no chain")
		}
		add(shape.Kind, p.each(), q.each())
	case !shape.Kind.Binary():
		add(shape.Kind, [][]Event{{r.single(p, "this pattern")}}, [][]Event{nil})
	case !p.anyOrder || shape.Kind == patterns.Precedes:
		add(shape.Kind, p.each(), q.each())
	case len(p.events) > MaxJoin:
		r.fail(p.pos, source.CodeLimit, "a join waits for more events than the limit of %d", MaxJoin)
	default:
		if shape.Kind == patterns.PLeadsTo {
			add(patterns.Precedes, p.each(), q.each())
		}
		add(patterns.LeadsTo, orders(p.events), q.each())
	}
	if len(all.Args) == 1 {
		return all.Args[0]
	}
	return all
}

// each returns the chains that an operand asks for one by one.
func (o operand) each() [][]Event {
	if o.anyOrder {
		return slices.Collect(slices.Chunk(o.events, 1))
	}
	return [][]Event{o.events}
}

// orders returns the permutations of events.
func orders(events []Event) [][]Event {
	if len(events) <= 1 {
		return [][]Event{events}
	}
	var all [][]Event
	for i, first := range events {
		for _, rest := range orders(slices.Concat(events[:i], events[i+1:])) {
			all = append(all, append([]Event{first}, rest...))
		}
	}
	return all
}

// number reads a whole number in decimal.
func (r *reader) number(text string, pos Pos, least, most int) int {
	n, err := strconv.Atoi(text)
	switch digits := text != "" && strings.Trim(text, "0123456789") == ""; {
	case digits && (err != nil || n > most):
		r.fail(pos, source.CodeLimit, "the number is larger than the limit of %d", most)
	case !digits || n < least:
		r.fail(pos, codeValue, "expected a whole number from %d to %d, found %s", least, most, cite(text))
	default:
		return n
	}
	return least
}

// shallow returns e, or nil if it is nested too deeply.
func (r *reader) shallow(e *Expr) *Expr {
	if e.height() > MaxDepth {
		r.tooDeep(e.Pos)
		return nil
	}
	return e
}

// height counts the operators on the longest path to a pattern.
func (e *Expr) height() int {
	h := 0
	if e != nil {
		for _, arg := range e.Args {
			h = max(h, arg.height()+1)
		}
	}
	return h
}

func (r *reader) tooDeep(pos Pos) {
	r.fail(pos, source.CodeLimit, "the rule is nested deeper than the limit of %d", MaxDepth)
}

// tooMany reports the limit on patterns, once.
func (r *reader) tooMany(pos Pos) {
	if !r.reported["patterns"] {
		r.reported["patterns"] = true
		r.fail(pos, source.CodeLimit, "the rules are larger than the limit of %d patterns", MaxPatterns)
	}
}
