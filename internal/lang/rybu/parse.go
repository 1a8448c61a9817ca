package rybu

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A parser descends through the tokens. After a mistake it is lost: it matches
// nothing and reports nothing until it has skipped to the next declaration.
// No word is reserved, since what follows a word always tells what it is.
type parser struct {
	*mistakes
	document
	tokens    []token
	at, depth int
	lost      bool
}

func parse(log *mistakes) *document {
	p := &parser{mistakes: log, tokens: lex(log)}
	if log.found() { // an open comment has swallowed the rest
		return nil
	}
	for p.next().kind != endToken {
		start := p.at
		p.declaration()
		if p.lost {
			p.skipDeclaration(start)
		}
	}
	return &p.document
}

var declarationWords = []string{"const", "type", "interface", "server", "var", "channels", "group", "process"}

// skipDeclaration goes to the next word that starts one, outside the braces of
// this one. In case those do not match, so does a word at the start of a line.
func (p *parser) skipDeclaration(start int) {
	mistake, open := max(p.at, start+1), 0
	for p.at, p.lost = start, false; p.next().kind != endToken; p.at++ {
		t := p.next()
		if p.at >= mistake && slices.Contains(declarationWords, t.text) && (open <= 0 || t.column == 1 && t.text != "var") {
			return
		}
		open += strings.Count(t.text, "{") - strings.Count(t.text, "}")
	}
}

func (p *parser) next() token { return p.tokens[p.at] }

func (p *parser) sees(texts ...string) bool { return !p.lost && slices.Contains(texts, p.next().text) }

func (p *parser) take() token {
	t := p.next()
	if !p.lost && t.kind != endToken {
		p.at++
	}
	return t
}

func (p *parser) accept(text string) bool {
	if !p.sees(text) {
		return false
	}
	p.at++
	return true
}

func (p *parser) fail(wanted string) {
	if !p.lost {
		p.add(p.next(), codeSyntax, "expected %s, not %s", wanted, p.next())
	}
	p.lost = true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.fail(`"` + text + `"`)
	}
}

// semicolon reads on where one is missing at the end of a line or block.
func (p *parser) semicolon() {
	if p.lost || p.accept(";") {
		return
	}
	last := p.tokens[p.at-1]
	if p.next().line == last.line && !p.sees("}", "") {
		p.fail(`";"`)
		return
	}
	p.add(last, codeSyntax, `expected ";" after %s`, last)
}

func (p *parser) name(of string) token {
	if p.next().kind != wordToken {
		p.fail("the name of " + of)
	}
	return p.take()
}

// symbol reads :a as one token.
func (p *parser) symbol() token {
	t := p.next()
	if !p.accept(":") {
		p.fail("a value with a colon, such as :ok")
	}
	t.text += p.name("a value").text
	return t
}

// until reads items up to a closing sign.
func (p *parser) until(closing string, item func()) {
	for !p.lost && !p.accept(closing) {
		if p.next().kind == endToken {
			p.expect(closing)
		}
		item()
	}
}

// commas is until for items with commas between them.
func (p *parser) commas(closing string, item func()) {
	p.until(closing, func() {
		item()
		if !p.sees(closing) && !p.accept(",") {
			p.fail(`"," or "` + closing + `"`)
		}
	})
}

// descend counts one level of nesting, and returns the way back.
func (p *parser) descend() func() {
	p.depth++
	if p.depth > maxDepth && !p.lost {
		p.add(p.next(), source.CodeLimit, "this is nested deeper than the limit of %d", maxDepth)
		p.lost = true
	}
	return func() { p.depth-- }
}

func (p *parser) declaration() {
	switch {
	case p.accept("const"):
		name := p.name("a constant")
		p.expect("=")
		p.constants = append(p.constants, constantDecl{name, p.sum()})
		p.semicolon()
	case p.accept("type"):
		name := p.name("a type")
		p.expect("=")
		p.types = append(p.types, typeDecl{name, p.typeExpr()})
		p.semicolon()
	case p.accept("interface"):
		p.interfaces = append(p.interfaces, p.contract())
	case p.accept("server"):
		p.servers = append(p.servers, p.server())
	case p.accept("var"):
		p.instances = append(p.instances, p.instance())
	case p.accept("channels"):
		p.channels()
	case p.accept("group"):
		p.groups = append(p.groups, p.group())
	case p.sees("process", "<"):
		p.groups = append(p.groups, &groupDecl{processes: []processDecl{p.process()}})
	default:
		p.fail("type, const, interface, server, var, process or group")
	}
}

func (p *parser) typeExpr() (t typeExpr) {
	if p.accept("{") {
		if p.sees("}") {
			p.fail("the name of a value")
		}
		p.commas("}", func() { t.symbols = append(t.symbols, p.name("a value, without a colon")) })
		return t
	}
	// In T[3] the brackets belong to the variable.
	if p.next().kind == wordToken && !slices.Contains([]string{"..", "+", "-"}, p.tokens[p.at+1].text) {
		return typeExpr{low: &term{token: p.take()}}
	}
	t.low = p.sum()
	p.expect("..")
	if p.next().kind == wordToken && p.tokens[p.at+1].text == "[" {
		t.high = &term{token: p.take()}
	} else {
		t.high = p.sum()
	}
	return t
}

func (p *parser) contract() *serverDecl {
	s := &serverDecl{name: p.name("an interface")}
	p.expect("{")
	p.until("}", func() {
		p.expect("{")
		a := actionDecl{service: p.name("a service")}
		p.expect("}")
		p.expect("->")
		p.expect("{")
		p.commas("}", func() { a.body.statements = append(a.body.statements, &statement{verb: returns, word: p.symbol()}) })
		s.actions = append(s.actions, a)
	})
	return s
}

func (p *parser) server() *serverDecl {
	s := &serverDecl{name: p.name("a server")}
	if p.accept("(") {
		p.commas(")", func() {
			name := p.name("a dependency")
			p.expect(":")
			s.needs = append(s.needs, dependencyDecl{name, p.name("a server"), p.index()})
		})
	}
	for more := p.accept("implements"); more; more = p.accept(",") {
		s.implements = append(s.implements, p.name("an interface"))
	}
	p.expect("{")
	p.until("}", func() {
		switch {
		case p.accept("var"):
			s.variables = append(s.variables, p.variable())
			p.semicolon()
		case p.accept("{"):
			s.actions = append(s.actions, p.action())
		default:
			p.fail(`"var", an action in braces, or "}"`)
		}
	})
	return s
}

func (p *parser) variable() variableDecl {
	name := p.name("a variable")
	p.expect(":")
	return variableDecl{name: name, is: p.typeExpr(), length: p.index()}
}

func (p *parser) action() actionDecl {
	a := actionDecl{service: p.name("a service")}
	if p.accept("|") {
		a.guard = p.condition()
	}
	p.expect("}")
	p.expect("->")
	if p.sees("(", "<") {
		p.delay()
	}
	a.body = p.block()
	return a
}

// delay reads a time or an interval, each end of which is open or closed.
func (p *parser) delay() {
	if !p.sees("(", "<") {
		p.fail("a delay, such as <1, 2>")
	}
	p.delays = append(p.delays, p.take())
	p.sum()
	if p.accept(",") {
		p.sum()
	}
	if !p.accept(")") {
		p.expect(">")
	}
}

func (p *parser) channels() {
	p.expect("{")
	p.commas("}", func() {
		if p.next().kind == wordToken {
			p.reference("an instance")
			p.expect("->")
			p.reference("an instance")
		}
		p.delay()
	})
}

func (p *parser) instance() instanceDecl {
	d := instanceDecl{name: p.reference("an instance")}
	p.expect("=")
	d.server = p.name("a server")
	if p.accept("(") {
		p.commas(")", func() { d.arguments = append(d.arguments, p.reference("an instance")) })
	}
	if p.accept("{") {
		p.commas("}", func() {
			target := p.reference("a variable")
			p.expect("=")
			d.values = append(d.values, &statement{target: target, value: p.sum()})
		})
	}
	p.semicolon()
	return d
}

func (p *parser) group() *groupDecl {
	g := &groupDecl{name: p.name("a group")}
	p.expect("{")
	p.until("}", func() {
		if !p.accept("var") {
			g.processes = append(g.processes, p.process())
			return
		}
		v := p.variable()
		p.expect("=")
		v.initial = p.sum()
		p.semicolon()
		g.variables = append(g.variables, v)
	})
	return g
}

func (p *parser) process() (d processDecl) {
	if p.accept("<") {
		d.copies = &reference{token: p.name("an index")}
		p.expect("=")
		d.copies.low = p.sum()
		p.expect("..")
		d.copies.high = p.sum()
		p.expect(">")
	}
	p.expect("process")
	d.name = p.name("a process")
	d.body = p.block()
	return d
}
