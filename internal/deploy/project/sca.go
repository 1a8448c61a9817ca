package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// composite reads a composite.xml, which is written in Oracle's dialect of the
// Service Component Architecture.
func (f *Finder) composite(path string) *Composite {
	return f.composites.Get(path, func() *Composite {
		root, err := readXML(path)
		if err != nil {
			return &Composite{Place: Place{File: path}, Err: err}
		}
		c := &Composite{Place: placeOf(root), Name: attr(root, "name"), Revision: attr(root, "revision"), Properties: properties(root)}
		c.Services, c.References = c.ports(root, "service"), c.ports(root, "reference")
		for _, e := range root.Children {
			switch e.Name {
			case "import":
				c.Imports = append(c.Imports, Import{placeOf(e), attr(e, "namespace"), attr(e, "location")})
			case "component":
				c.Components = append(c.Components, f.component(c, e))
			case "wire":
				c.Wires = append(c.Wires, Wire{placeOf(e), end(e.Child("source.uri")), end(e.Child("target.uri"))})
			case "callWire":
				c.Wires = append(c.Wires, Wire{placeOf(e), end(e.Child("source")), end(e.Child("target"))})
			}
		}
		return c
	})
}

func end(e *source.Element) End {
	if component, port, ok := strings.Cut(e.Value(), "/"); ok {
		return End{component, port}
	}
	return End{Port: e.Value()}
}

func properties(e *source.Element) Properties {
	var ps Properties
	for p := range e.All("property") {
		ps = append(ps, Property{placeOf(p), attr(p, "name"), cmp.Or(p.Value(), attr(p, "value"))})
	}
	return ps
}

// variant returns the first child named like "binding.ws", and the end of its name.
func variant(e *source.Element, prefix string) (child *source.Element, kind string) {
	for _, c := range e.Children {
		if kind, ok := strings.CutPrefix(c.Name, prefix); ok {
			return c, kind
		}
	}
	return nil, ""
}

func (f *Finder) component(in *Composite, e *source.Element) *Component {
	implementation, kind := variant(e, "implementation.")
	c := &Component{Place: placeOf(e), Composite: in, Name: attr(e, "name"), Kind: kind}
	if src := attr(implementation, "src"); src != "" {
		c.Source = f.beside(in.File, src)
	}
	componentType := e.Child("componentType")
	if componentType == nil {
		componentType = f.componentType(c)
	}
	c.Properties = slices.Concat(properties(e), properties(componentType))
	c.Services, c.References = in.ports(componentType, "service"), in.ports(componentType, "reference")
	for _, list := range []*source.Element{e.Child("business-events"), componentType.Child("business-events")} {
		c.Publishes = append(c.Publishes, events(list, "publishes")...)
		c.Subscribes = append(c.Subscribes, events(list, "subscribe")...)
	}
	return c
}

// componentType reads the file in which 11g keeps it, or returns nil.
func (f *Finder) componentType(c *Component) *source.Element {
	for _, stem := range []string{strings.TrimSuffix(c.Source, filepath.Ext(c.Source)), f.beside(c.File, c.Name)} {
		if path := f.existing(stem + ".componentType"); path != "" {
			root, err := readXML(path)
			if err != nil {
				c.Err = err
			}
			return root
		}
	}
	return nil
}

func events(list *source.Element, kind string) []Event {
	var found []Event
	for e := range list.All(kind) {
		found = append(found, Event{placeOf(e), qualified(e, e.Attr("name")), attr(e, "consistency"), e.Child("filter") != nil})
	}
	return found
}

func (c *Composite) ports(parent *source.Element, kind string) []*Port {
	var ports []*Port
	for e := range parent.All(kind) {
		types := e.Child("interface.wsdl")
		p := &Port{
			Place: placeOf(e), Composite: c, Name: attr(e, "name"), Properties: properties(e),
			Interface: pointer(attr(types, "interface")), Callback: pointer(attr(types, "callbackInterface")),
			WSDL: strings.TrimSpace(first(e.Attrs, func(a source.Attr) bool { return a.Name == "wsdlLocation" }).Value),
		}
		if b, kind := variant(e, "binding."); b != nil {
			p.Binding = &Binding{
				Place: placeOf(b), Kind: kind, Location: cmp.Or(attr(b, "address"), attr(b, "location")),
				Config: attr(b, "config"), Properties: properties(b),
			}
			p.Binding.Service, p.Binding.Port, _ = strings.Cut(pointer(attr(b, "port")).Local, "/")
			p.Properties = append(p.Properties, p.Binding.Properties...)
		}
		ports = append(ports, p)
	}
	return ports
}

// pointer reads "NAMESPACE#wsdl.interface(NAME)" and its like.
func pointer(text string) Name {
	space, rest, _ := strings.Cut(text, "#wsdl.")
	_, rest, _ = strings.Cut(rest, "(")
	return Name{space, strings.TrimSuffix(rest, ")")}
}
