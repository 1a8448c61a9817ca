package turtle

import (
	"maps"
	"strconv"
)

// Standard has the prefixes that need no declaration.
func Standard() Prefixes {
	return Prefixes{"rdf": rdf, "xsd": xsd, "rdfs": "http://www.w3.org/2000/01/rdf-schema#"}
}

// Parse reads a document. It returns its triples, and the prefixes in force at
// its end. An error is an [*Error].
func Parse(text string, prefixes Prefixes) ([]Triple, Prefixes, error) {
	p := &parser{Scanner: NewScanner(text, maps.Clone(prefixes))}
	for !p.AtEnd() {
		p.statement()
	}
	return p.triples, p.prefixes, p.Err()
}

type parser struct {
	*Scanner
	triples []Triple
	blanks  int
}

func (p *parser) statement() {
	switch p.Accept("@prefix", "prefix", "@base", "base") {
	case "@prefix", "prefix":
		found := p.take(prefixed)
		if found == nil || found[2] != "" {
			p.Fail("expected a prefix such as ex:")
			return
		}
		p.prefixes[found[1]] = p.resource().Value
		p.Accept(".")
	case "@base", "base":
		p.prefixes[base] = p.resource().Value
		p.Accept(".")
	default:
		before := len(p.triples)
		subject := p.node()
		if len(p.triples) > before && (p.AtEnd() || p.Accept(".") != "") {
			return // [ ex:a ex:b ] stands alone
		}
		p.properties(subject)
		if !p.AtEnd() {
			p.Require(".")
		}
	}
}

func (p *parser) properties(subject Term) {
	for more := true; more; {
		predicate := Term{Value: rdf + "type"}
		if p.Accept("a") == "" {
			predicate = p.Term()
		}
		for again := true; again; again = p.Accept(",") != "" {
			object := p.node()
			p.triples = append(p.triples, Triple{subject, predicate, object})
		}
		more = false
		for p.Accept(";") != "" {
			more = !p.AtEnd() && p.rest[0] != '.' && p.rest[0] != ']'
		}
	}
}

func (p *parser) node() (t Term) {
	switch p.Accept("[", "(") {
	case "[":
		t = p.blank()
		if p.Accept("]") == "" {
			p.Nested(func() { p.properties(t) })
			p.Require("]")
		}
	case "(":
		p.Nested(func() { t = p.collection() })
	default:
		t = p.Term()
	}
	return t
}

// blank returns a new blank node, with a label that none can be written with.
func (p *parser) blank() Term {
	p.blanks++
	return Term{Kind: Blank, Value: "#" + strconv.Itoa(p.blanks)}
}

func (p *parser) collection() Term {
	var items []Term
	for p.Accept(")") == "" && p.err == nil {
		items = append(items, p.node())
	}
	list := Term{Value: rdf + "nil"}
	for i := len(items) - 1; i >= 0; i-- {
		cell := p.blank()
		p.triples = append(p.triples, Triple{cell, {Value: rdf + "first"}, items[i]}, Triple{cell, {Value: rdf + "rest"}, list})
		list = cell
	}
	return list
}
