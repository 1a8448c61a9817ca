package source

import (
	"slices"
	"strings"

	"github.com/antchfx/xmlquery"
)

// A builder pairs the parser's elements with the scanner's positions. It cuts
// what it makes from a few large blocks, which costs far less than one
// allocation each.
type builder struct {
	file     *File
	spans    []span
	elements []Element
	children []*Element
	attrs    []Attr
	err      *Diagnostic
}

func build(f *File, doc *xmlquery.Node, m *marks) (*Element, error) {
	n := len(m.elements)
	b := builder{file: f, spans: m.elements, elements: make([]Element, n), children: make([]*Element, n), attrs: make([]Attr, m.attributes)}
	// After a DOCTYPE or a comment, the parser may put the root beside the document.
	for top := doc; top != nil; top = top.NextSibling {
		root := top
		if root.Type != xmlquery.ElementNode {
			root = nextElement(top.FirstChild)
		}
		if root != nil {
			if e := b.element(root, nil, nil); b.err == nil {
				return e, nil
			}
			return nil, b.err
		}
	}
	return nil, Errorf(f.Path, 1, CodeMalformed, "the file holds no XML element")
}

func nextElement(n *xmlquery.Node) *xmlquery.Node {
	for n != nil && n.Type != xmlquery.ElementNode {
		n = n.NextSibling
	}
	return n
}

func (b *builder) element(n *xmlquery.Node, parent *Element, outer *Namespaces) *Element {
	if len(b.spans) == 0 {
		b.err = Errorf(b.file.Path, 1, CodeMalformed, "not well-formed XML: the DOCTYPE does not end")
		return nil
	}
	e, at := &b.elements[0], b.spans[0]
	b.elements, b.spans = b.elements[1:], b.spans[1:]
	*e = Element{
		Space: n.NamespaceURI, Name: n.Data, Parent: parent, File: b.file, Namespaces: outer,
		Line: int(at.line), Column: int(at.column), EndLine: int(at.endLine),
	}
	b.attributes(e, n.Attr)
	count := 0
	for c := nextElement(n.FirstChild); c != nil; c = nextElement(c.NextSibling) {
		count++
	}
	count = min(count, len(b.children))
	if count > 0 {
		e.Children, b.children = b.children[:0:count], b.children[count:]
	}
	for c := nextElement(n.FirstChild); c != nil && b.err == nil; c = nextElement(c.NextSibling) {
		e.Children = append(e.Children, b.element(c, e, e.Namespaces))
	}
	e.Text = characterData(n, count > 0)
	return e
}

func characterData(n *xmlquery.Node, skipBlank bool) string {
	var few [4]string
	parts := few[:0]
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type != xmlquery.TextNode && c.Type != xmlquery.CharDataNode {
			continue
		}
		if !skipBlank || strings.TrimSpace(c.Data) != "" {
			parts = append(parts, c.Data)
		}
	}
	return strings.Join(parts, "")
}

func (b *builder) attributes(e *Element, attrs []xmlquery.Attr) {
	if len(attrs) > len(b.attrs) {
		b.attrs = make([]Attr, len(attrs))
	}
	kept, outer := b.attrs[:0], e.Namespaces
	for _, a := range attrs {
		prefix := a.Name.Local
		switch {
		case a.NamespaceURI == "" && prefix == "xmlns":
			prefix = ""
		case a.NamespaceURI != "xmlns":
			kept = append(kept, Attr{a.NamespaceURI, a.Name.Local, a.Value})
			continue
		}
		if e.Namespaces == outer {
			e.Namespaces = &Namespaces{declared: map[string]string{}, outer: outer}
		}
		e.Namespaces.declared[prefix] = a.Value
	}
	if n := len(kept); n > 0 {
		e.Attrs, b.attrs = kept[:n:n], b.attrs[n:]
	}
	if name := repeated(kept); name != "" {
		b.err = e.Errorf(CodeMalformed, "not well-formed XML: the attribute %q is given twice", name)
	}
}

// fewAttributes are compared in pairs, which costs less than a map.
const fewAttributes = 16

// repeated returns the name of an attribute that occurs twice, or "".
func repeated(attrs []Attr) string {
	if len(attrs) <= fewAttributes {
		for i, a := range attrs {
			if slices.ContainsFunc(attrs[:i], func(b Attr) bool { return a.Name == b.Name && a.Space == b.Space }) {
				return a.Name
			}
		}
		return ""
	}
	seen := map[[2]string]bool{}
	for _, a := range attrs {
		key := [2]string{a.Space, a.Name}
		if seen[key] {
			return a.Name
		}
		seen[key] = true
	}
	return ""
}
