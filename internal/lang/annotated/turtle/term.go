// Package turtle reads RDF graphs in Turtle (W3C, 2014), with two additions:
// a term may be a ?variable or a $parameter, and the last full stop may be left out.
package turtle

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"
)

// Kind is the kind of a term.
type Kind uint8

// The kinds. The comments say what Term.Value is.
const (
	IRI       Kind = iota // in full
	Blank                 // its label
	Literal               // its text, without escapes
	Number                // a fraction in its lowest terms, so that equal numbers are equal terms
	Variable              // its name
	Parameter             // its name
)

const (
	rdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	xsd = "http://www.w3.org/2001/XMLSchema#"
)

// A Term is a node of a graph, or a predicate.
type Term struct {
	Kind  Kind
	Value string
	// Type is a Literal's datatype, or "@" and its language. It is empty for a plain text.
	Type string
}

// True is the literal true.
var True = Term{Kind: Literal, Value: "true", Type: xsd + "boolean"}

// A Triple is a subject, a predicate and an object.
type Triple [3]Term

// Compare orders terms.
func (t Term) Compare(u Term) int {
	return cmp.Or(cmp.Compare(t.Kind, u.Kind), cmp.Compare(t.Value, u.Value), cmp.Compare(t.Type, u.Type))
}

// NumberOf returns the term of a number.
func NumberOf(n *big.Rat) Term { return Term{Kind: Number, Value: n.RatString()} }

// Rat returns the value of a Number.
func (t Term) Rat() *big.Rat {
	n, _ := new(big.Rat).SetString(t.Value)
	return n
}

// Prefixes maps each prefix, without its colon, to a namespace.
type Prefixes map[string]string

// Spell writes a term as Turtle, as briefly as the prefixes allow.
func (p Prefixes) Spell(t Term) string {
	switch {
	case t.Kind == IRI:
		return p.shorten(t.Value)
	case t.Kind == Number && !t.Rat().IsInt():
		f, _ := t.Rat().Float64()
		return strconv.FormatFloat(f, 'f', -1, 64)
	case t.Kind != Literal:
		return [...]string{Blank: "_:", Variable: "?", Parameter: "$"}[t.Kind] + t.Value
	case t.Type == xsd+"boolean":
		return t.Value
	case t.Type == "" || t.Type[0] == '@':
		return strconv.Quote(t.Value) + t.Type
	default:
		return strconv.Quote(t.Value) + "^^" + p.shorten(t.Type)
	}
}

func (p Prefixes) shorten(iri string) string {
	if iri == rdf+"type" {
		return "a"
	}
	best := "<" + iri + ">"
	for prefix, namespace := range p {
		local, inside := strings.CutPrefix(iri, namespace)
		if name := prefix + ":" + local; inside && cmp.Or(len(name)-len(best), strings.Compare(name, best)) < 0 {
			best = name
		}
	}
	return best
}

// SpellGraph writes triples on one line, and repeats no subject that follows itself.
func (p Prefixes) SpellGraph(triples []Triple) string {
	var b strings.Builder
	for i, t := range triples {
		switch {
		case i == 0:
			b.WriteString(p.Spell(t[0]))
		case t[0] == triples[i-1][0]:
			b.WriteString(" ;")
		default:
			b.WriteString(" . " + p.Spell(t[0]))
		}
		b.WriteString(" " + p.Spell(t[1]) + " " + p.Spell(t[2]))
	}
	return b.String()
}
