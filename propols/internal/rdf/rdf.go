// Package rdf reads RDF/XML into a graph whose parts know their elements.
//
// It covers the syntax that ontology editors save: typed and untyped nodes,
// nested or referred to by rdf:resource and rdf:nodeID, properties as elements
// or attributes, rdf:parseType Resource and Collection, xml:base, and entities.
package rdf

import (
	"bytes"
	"net/url"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// Namespace is that of RDF itself.
const Namespace = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"

// CodeNotRDF is the code of a file that is not RDF/XML.
const CodeNotRDF = "not-rdf"

// A Resource is a node of the graph, with all that the file says of it.
type Resource struct {
	URI string // empty for a blank node
	// Types are the URIs of its classes.
	Types      []string
	Properties []Property
	// At is the first element that describes it, and nil if none does.
	At *source.Element
}

// A Property is one statement about a resource.
type Property struct {
	Space, Name string
	// Object is nil if the value is the literal Text.
	Object *Resource
	Text   string
	At     *source.Element
}

// A Graph is one document.
type Graph struct {
	File *source.File
	Root *source.Element
	// Resources are those that are described, in document order.
	Resources []*Resource

	named map[string]*Resource
}

// Local returns the last part of a URI.
func Local(uri string) string {
	local := uri[strings.LastIndexAny(uri, "#/:")+1:]
	if plain, err := url.PathUnescape(local); err == nil {
		return plain
	}
	return local
}

// Parse reads a document. Its error is a [source.List].
func Parse(path string, data []byte) (*Graph, error) {
	const advice = "save the ontology in the syntax RDF/XML"
	root, err := source.ParseXML(path, data, source.XMLOptions{Entities: true})
	if err != nil && bytes.Contains(data[:min(len(data), 1024)], []byte("@prefix")) {
		err = source.Errorf(path, 1, CodeNotRDF, "the file is in Turtle; %s", advice)
	} else if err == nil && root.Name == "Ontology" && root.Child("Declaration") != nil {
		err = root.Errorf(CodeNotRDF, "the file is in OWL/XML; %s", advice)
	}
	if err != nil {
		return nil, source.Diagnostics(path, err)
	}
	g := &Graph{File: root.File, Root: root, named: map[string]*Resource{}}
	if root.Name != "RDF" {
		g.node(root, "")
	} else {
		for _, e := range root.Children {
			g.node(e, baseOf(root, ""))
		}
	}
	g.joinByName()
	return g, nil
}

// attr returns an attribute of RDF's own, which old files leave without a prefix.
func attr(e *source.Element, name string) (string, bool) {
	if value, ok := e.LookupAttr(Namespace, name); ok {
		return value, true
	}
	return e.LookupAttr("", name)
}

func baseOf(e *source.Element, outer string) string {
	if base, ok := e.LookupAttr(source.XMLNamespace, "base"); ok {
		outer, _, _ = strings.Cut(base, "#")
	}
	return outer
}

// resource returns the one that an element names by nodeID or by this attribute.
func (g *Graph) resource(e *source.Element, base, by string) (r *Resource, named bool) {
	key, named := attr(e, by)
	if id, ok := attr(e, "ID"); ok && by == "about" {
		key, named = "#"+id, true
	}
	key = strings.TrimSpace(key)
	if named && (key == "" || key[0] == '#') {
		key = base + key
	}
	r = &Resource{URI: key}
	if id, ok := attr(e, "nodeID"); ok {
		key, named = "_:"+id, true
	}
	if known := g.named[key]; named && known != nil {
		return known, true
	}
	if named {
		g.named[key] = r
	}
	return r, named
}

func (g *Graph) node(e *source.Element, base string) *Resource {
	base = baseOf(e, base)
	r, _ := g.resource(e, base, "about")
	if e.Space != Namespace || e.Name != "Description" {
		r.Types = append(r.Types, strings.TrimSuffix(e.Space, "#")+"#"+e.Name)
	}
	g.describe(r, e, base, e.Children)
	return r
}

// describe adds the attributes of e and the property elements to r.
func (g *Graph) describe(r *Resource, e *source.Element, base string, properties []*source.Element) {
	if r.At == nil {
		r.At, g.Resources = e, append(g.Resources, r)
	}
	for _, a := range e.Attrs {
		if a.Space == Namespace && a.Name == "type" {
			r.Types = append(r.Types, a.Value)
		} else if isProperty(a) {
			r.Properties = append(r.Properties, Property{a.Space, a.Name, nil, strings.TrimSpace(a.Value), e})
		}
	}
	for _, c := range properties {
		for _, object := range g.objects(c, baseOf(c, base)) {
			if c.Space == Namespace && c.Name == "type" && object != nil {
				r.Types = append(r.Types, object.URI)
			} else {
				r.Properties = append(r.Properties, Property{c.Space, c.Name, object, c.Value(), c})
			}
		}
	}
}

func isProperty(a source.Attr) bool {
	switch a.Name {
	case "about", "ID", "nodeID", "resource", "datatype", "parseType":
		return false
	}
	return a.Space != Namespace && a.Space != source.XMLNamespace
}

// objects returns the values of a property element, and nil for a literal. RDF
// allows one, but a file written by hand may well have several.
func (g *Graph) objects(e *source.Element, base string) []*Resource {
	var objects []*Resource
	parseType, _ := attr(e, "parseType")
	r, named := g.resource(e, base, "resource")
	switch {
	case parseType == "Resource":
		g.describe(r, e, base, e.Children)
		return []*Resource{r}
	case parseType == "Literal" || !named && parseType == "" && len(e.Children) == 0:
		return []*Resource{nil}
	case named:
		objects = append(objects, r)
	}
	for _, c := range e.Children {
		objects = append(objects, g.node(c, base))
	}
	if parseType != "Collection" {
		return objects
	}
	list := &Resource{URI: Namespace + "nil"}
	for i := len(objects) - 1; i >= 0; i-- {
		list = &Resource{At: e, Properties: []Property{{Namespace, "first", objects[i], "", e}, {Namespace, "rest", list, "", e}}}
	}
	return []*Resource{list}
}

// joinByName resolves references between "#x" and the full URI of x in a
// document that does not say what its own URI is.
func (g *Graph) joinByName() {
	described := map[string][]*Resource{}
	for _, r := range g.Resources {
		described[Local(r.URI)] = append(described[Local(r.URI)], r)
	}
	for _, r := range g.Resources {
		for i, p := range r.Properties {
			if p.Object == nil || p.Object.At != nil || p.Object.URI == "" {
				continue
			}
			same := described[Local(p.Object.URI)]
			if len(same) == 1 && (!strings.Contains(same[0].URI, ":") || !strings.Contains(p.Object.URI, ":")) {
				r.Properties[i].Object = same[0]
			}
		}
	}
}

// All returns the properties with this local name, in document order.
func (r *Resource) All(name string) []Property {
	var all []Property
	for _, p := range r.Properties {
		if p.Name == name {
			all = append(all, p)
		}
	}
	return all
}

// Members returns the members of the list that p has for its value, or else p
// itself. It reports false for a list that does not end properly.
func (p Property) Members() (members []Property, ok bool) {
	seen := map[*Resource]bool{}
	for cell := p.Object; cell != nil && !seen[cell]; {
		if cell.URI == Namespace+"nil" {
			return members, true
		}
		first, rest := cell.All("first"), cell.All("rest")
		if len(first) != 1 || len(rest) != 1 {
			break
		}
		seen[cell], members, cell = true, append(members, first[0]), rest[0].Object
	}
	if len(members) > 0 {
		return nil, false
	}
	return []Property{p}, true
}
