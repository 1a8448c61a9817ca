package source

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// XMLNamespace is the namespace of xml:lang and xml:base.
const XMLNamespace = "http://www.w3.org/XML/1998/namespace"

// An Element is an XML element. The methods that look something up accept a
// nil element, in which they find nothing, so that calls can be chained.
type Element struct {
	// Space is its namespace and Name its local name.
	Space, Name string
	// Attrs are its attributes, without namespace declarations.
	Attrs    []Attr
	Parent   *Element
	Children []*Element
	// Text is the character data directly inside it, untrimmed. White space
	// alone does not count in an element that has children.
	Text string
	// Line and Column are those of the "<" that starts it, and EndLine is that
	// of the ">" that ends it.
	Line, Column, EndLine int
	// Namespaces are the prefixes in force here.
	Namespaces *Namespaces
	File       *File
}

// An Attr is an attribute. Space is empty unless it has a prefix.
type Attr struct{ Space, Name, Value string }

// Attr returns the value of the attribute without a prefix, or "".
func (e *Element) Attr(name string) string { return e.AttrNS("", name) }

// AttrNS returns the value of an attribute, or "".
func (e *Element) AttrNS(space, name string) string {
	value, _ := e.LookupAttr(space, name)
	return value
}

// LookupAttr returns the value of an attribute, and whether there is one.
func (e *Element) LookupAttr(space, name string) (string, bool) {
	if e != nil {
		for i := range e.Attrs {
			if a := &e.Attrs[i]; a.Name == name && a.Space == space {
				return a.Value, true
			}
		}
	}
	return "", false
}

// Child returns the first child with this local name in any namespace, or nil.
func (e *Element) Child(name string) *Element {
	for c := range e.All(name) {
		return c
	}
	return nil
}

// All yields the children with this local name in any namespace.
func (e *Element) All(name string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		if e == nil {
			return
		}
		for _, c := range e.Children {
			if c.Name == name && !yield(c) {
				return
			}
		}
	}
}

// Descendants yields all elements below e, in document order.
func (e *Element) Descendants() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		if e != nil {
			e.descend(yield)
		}
	}
}

func (e *Element) descend(yield func(*Element) bool) bool {
	for _, c := range e.Children {
		if !yield(c) || !c.descend(yield) {
			return false
		}
	}
	return true
}

// Value returns Text without white space around it.
func (e *Element) Value() string {
	if e == nil {
		return ""
	}
	return strings.TrimSpace(e.Text)
}

// Resolve splits a qualified name written in e, such as "tns:order". A name
// without a prefix is in the default namespace. If the prefix is not declared,
// ok is false and space empty.
func (e *Element) Resolve(qname string) (space, local string, ok bool) {
	prefix, local, prefixed := strings.Cut(strings.TrimSpace(qname), ":")
	if !prefixed {
		return e.Namespaces.Lookup(""), prefix, true
	}
	space = e.Namespaces.Lookup(prefix)
	return space, local, space != ""
}

// Errorf returns a diagnostic that underlines the start tag.
func (e *Element) Errorf(code, format string, args ...any) *Diagnostic {
	d := e.File.Errorf(e.Line, e.Column, 0, code, format, args...)
	column := 0
	for i := range d.Source {
		column++
		if column == e.Column {
			tag := d.Source[i:]
			if end := tagEnd(tag, 0); end > 0 {
				tag = tag[:end]
			}
			d.Length = utf8.RuneCountInString(tag)
			break
		}
	}
	return d
}

// Namespaces are the prefixes in force at some place. They hold on to nothing
// else of their document. Nil declares none.
type Namespaces struct {
	declared map[string]string
	outer    *Namespaces
}

// Lookup returns the namespace of a prefix, or "". The empty prefix has the
// default namespace.
func (n *Namespaces) Lookup(prefix string) string {
	for ; n != nil; n = n.outer {
		if space, ok := n.declared[prefix]; ok {
			return space
		}
	}
	if prefix == "xml" {
		return XMLNamespace
	}
	return ""
}
