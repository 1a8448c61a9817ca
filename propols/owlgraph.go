package propols

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/propols/internal/rdf"
	"github.com/bpelcheck/bpelcheck/propols/internal/yamltree"
)

// The classes and properties, which match by local name in any namespace.
// schema/propols.owl declares them.
var (
	operatorClasses = opNames[Not:]
	scopeClasses    = []string{"Global", "Before", "After", "Between", "AfterUntil"} // in the order of patterns.Scope
	ruleClasses     = slices.Concat(operatorClasses, allVerbs, []string{"ConstraintList", "CTL"})
	eventClasses    = []string{"Operation", "Chain"}
	// synonyms are the names of the same patterns in the catalogue of Dwyer et al.
	synonyms = map[string]string{
		"Absence": "IsAbsent", "Absent": "IsAbsent", "Universality": "IsUniversal", "Universal": "IsUniversal",
		"Existence": "Exists", "BoundedExistence": "Exists", "BoundedExists": "Exists", "Precedence": "Precedes",
		"ChainPrecedes": "Precedes", "ChainLeadsTo": "LeadsTo", "Globally": "Global",
	}

	operandProperties = []string{"firstOperand", "secondOperand", "operand"}
	settingProperties = texts(settingKeys, camel)
	ruleProperties    = slices.Concat([]string{"name", "description", "severity", "given", "holds", "fails", "forEach"}, settingProperties)
	listProperties    = slices.Concat([]string{"version", "name", "description", "ontology", "mayBeAbsent", "alias", "builtin", "waiver", "wire", "exclude", "map", "baseline", "failOn", "extends", "without", "platform"}, boundKeys, settingProperties)
)

// camel turns a key of YAML into a property: "applies-to" into "appliesTo".
func camel(key string) string {
	words := strings.Split(key, "-")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

// classOf returns those of a resource's classes that are among the choices.
func classOf(res *rdf.Resource, choices []string) []string {
	var found []string
	for _, uri := range res.Types {
		name := rdf.Local(uri)
		if usual, ok := synonyms[name]; ok {
			name = usual
		}
		name = spelling(name, choices)
		if name != "" && !slices.Contains(found, name) {
			found = append(found, name)
		}
	}
	return found
}

// isAnnotation reports whether a namespace is one of those in which editors add
// labels, comments and the like.
func isAnnotation(space string) bool {
	return strings.HasPrefix(space, "http://www.w3.org/") || strings.HasPrefix(space, "http://purl.org/dc/")
}

func elementPos(e *source.Element) Pos {
	length := len("<") + utf8.RuneCountInString(e.Name)
	if e.Space != e.Namespaces.Lookup("") {
		length = 1 // the length of its prefix is not known
	}
	return Pos{e.Line, e.Column, length}
}

// object returns the value of p and its class, which has to be one of the
// choices. The class is "" after a mistake.
func (r *owlReader) object(p rdf.Property, choices []string) (*rdf.Resource, string) {
	res, pos := p.Object, elementPos(p.At)
	if res == nil {
		r.fail(pos, codeValue, "expected an individual, nested or by rdf:resource, found the text %s", cite(p.Text))
		return nil, ""
	}
	if res.At == nil {
		r.fail(pos, codeValue, "the file describes no individual %s%s", cite(rdf.Local(res.URI)), r.nearID(rdf.Local(res.URI)))
		return nil, ""
	}
	classes := classOf(res, choices)
	if len(classes) == 1 {
		return res, classes[0]
	}
	written := slices.DeleteFunc(slices.Clone(res.Types), isAnnotation)
	pos = elementPos(res.At)
	switch {
	case len(classes) > 1:
		r.fail(pos, codeValue, "the individual is both %s", enumerate(classes, "and"))
	case len(written) == 0:
		r.fail(pos, codeValue, "the individual has no class; expected %s", enumerate(choices, "or"))
	default:
		r.fail(pos, codeValue, "the class %s cannot stand here; %s", cite(rdf.Local(written[0])), advise(rdf.Local(written[0]), choices))
	}
	return nil, ""
}

func (r *owlReader) nearID(id string) string {
	const most = 10_000
	if r.full() || len(r.graph.Resources) > most {
		return ""
	}
	if near := closest(id, texts(r.graph.Resources, func(res *rdf.Resource) string { return rdf.Local(res.URI) })); near != "" {
		return "; did you mean " + cite(near) + "?"
	}
	return ""
}

// allow reports the properties of a resource that mean nothing there.
func (r *owlReader) allow(res *rdf.Resource, class string, names ...string) {
	for _, p := range res.Properties {
		if !slices.Contains(names, p.Name) && !isAnnotation(p.Space) && !r.full() {
			r.fail(elementPos(p.At), codeUnknownKey, "unknown property %s of %s; %s", cite(p.Name), class, advise(p.Name, names))
		}
	}
}

// one returns a property that must not be repeated.
func (r *owlReader) one(res *rdf.Resource, name string) (rdf.Property, bool) {
	all := res.All(name)
	if len(all) == 0 {
		return rdf.Property{}, false
	}
	if len(all) > 1 {
		r.repeated(elementPos(all[1].At), "the property", name, all[0].At.Line)
	}
	return all[0], true
}

// members returns the values of properties, with those of a list one by one.
func (r *owlReader) members(properties ...rdf.Property) []rdf.Property {
	var all []rdf.Property
	for _, p := range properties {
		members, ok := p.Members()
		if !ok {
			r.fail(elementPos(p.At), codeValue, "the list does not end in rdf:nil")
		}
		all = append(all, members...)
	}
	return all
}

// operands returns the first operand, the second, and then any others.
func (r *owlReader) operands(res *rdf.Resource) []rdf.Property {
	var all []rdf.Property
	for _, name := range operandProperties[:2] {
		if p, ok := r.one(res, name); ok {
			all = append(all, p)
		}
	}
	others := r.members(res.All("operand")...)
	if len(res.All("firstOperand")) == 0 {
		return append(others, all...)
	}
	return append(all, others...)
}

// literal returns the value of p as a scalar: its text, or the URI that it refers to.
func literal(p rdf.Property) *node {
	n := &node{Kind: yamltree.Scalar, Text: p.Text, Pos: yamltree.Pos(elementPos(p.At))}
	if p.Object != nil {
		n.Text = p.Object.URI
	}
	return n
}

// entry returns an entry of a map, as if the key had been written at p.
func entry(p rdf.Property, key string, value *node) yamltree.Entry {
	return yamltree.Entry{Key: &node{Kind: yamltree.Scalar, Text: key, Pos: literal(p).Pos}, Value: value}
}

// record returns the literal properties of a resource as the map that YAML would
// have for them, so that both syntaxes are checked by the same code.
func record(res *rdf.Resource, keys ...string) *node {
	m := &node{Kind: yamltree.Map, Pos: yamltree.Pos(elementPos(res.At))}
	for _, key := range keys {
		all := res.All(camel(key))
		if key == "description" && len(all) == 0 {
			all = res.All("comment")
			all = all[:min(len(all), 1)]
		}
		if len(all) == 0 {
			continue
		}
		value := literal(all[0])
		if len(all) > 1 {
			value.Kind, value.Text, value.Items = yamltree.List, "", listNode(all, literal).Items
		}
		m.Entries = append(m.Entries, entry(all[0], key, value))
	}
	return m
}

// title returns the name of a resource that has no "name": its label or its id.
func title(res *rdf.Resource) string {
	if labels := res.All("label"); len(labels) > 0 {
		return labels[0].Text
	}
	return rdf.Local(res.URI)
}
