package project

import (
	"iter"
	"slices"
)

// maxLevels is how many folders above a file its descriptors are looked for.
const maxLevels = 6

// A Composite is Oracle's composite.xml.
type Composite struct {
	Place
	Name, Revision string
	// Err says why the file could not be read. Nothing else is known then.
	Err                  error
	Imports              []Import
	Properties           Properties
	Services, References []*Port
	Components           []*Component
	Wires                []Wire
}

// An Import names a document that the whole composite can use.
type Import struct {
	Place
	Namespace, Location string
}

// A Component is a process, a mediator, a human task or the like.
type Component struct {
	Place
	Composite *Composite
	Name      string
	// Kind is what follows "implementation.": bpel, mediator, workflow, decision,
	// bpmn, spring, sbpel and so on.
	Kind string
	// Source is the file that implements it, which need not exist.
	Source string
	// Properties come from composite.xml first, and then from the component type.
	Properties Properties
	// Services and References are those of its component type. Those of a BPEL
	// process are named like its partner links.
	Services, References  []*Port
	Publishes, Subscribes []Event
	// Err says why the file with its component type could not be read.
	Err error
}

// A Port is a service or a reference, of a composite or of a component.
type Port struct {
	Place
	Composite *Composite
	Name      string
	// WSDL is the location of the document that the designer shows for it.
	WSDL string
	// Interface and Callback are port types.
	Interface, Callback Name
	// Binding is nil for the port of a component.
	Binding *Binding
	// Properties include those of the binding.
	Properties Properties
}

// A Binding says how a port of a composite is reached.
type Binding struct {
	Place
	// Kind is what follows "binding.": ws, direct, jca, rest, ejb and so on.
	Kind string
	// Location is that of a WSDL or a REST service, or the address of a direct binding.
	Location string
	// Service and Port name an endpoint in that WSDL.
	Service, Port string
	// Config is the location of an adapter file or a WADL file.
	Config     string
	Properties Properties
}

// An Event is a business event that a component publishes or subscribes to.
type Event struct {
	Place
	Name Name
	// Consistency is oneAndOnlyOne, guaranteed, immediate or empty.
	Consistency string
	// Filtered says that the subscriber gets only the events that pass a test.
	Filtered bool
}

// A Wire leads from a service of the composite or a reference of a component,
// to a service of a component or a reference of the composite.
type Wire struct {
	Place
	From, To End
}

// An End is a port by name. Component is empty for one of the composite.
type End struct{ Component, Port string }

// A Property is a setting. Its value is trimmed.
type Property struct {
	Place
	Name, Value string
}

// Properties are settings in the order in which they count.
type Properties []Property

// Find returns the first property that has one of the names, or zero.
func (ps Properties) Find(names ...string) Property {
	return first(ps, func(p Property) bool { return slices.Contains(names, p.Name) })
}

// Value returns the value of a property, or "".
func (ps Properties) Value(name string) string { return ps.Find(name).Value }

func first[T any](items []T, is func(T) bool) (none T) {
	if i := slices.IndexFunc(items, is); i >= 0 {
		return items[i]
	}
	return none
}

// Component returns the component with a name, or nil.
func (c *Composite) Component(name string) *Component {
	return first(c.Components, func(x *Component) bool { return x.Name == name })
}

// Service returns the service with a name, or nil.
func (c *Composite) Service(name string) *Port {
	return first(c.Services, func(p *Port) bool { return p.Name == name })
}

// Reference returns the reference with a name, or nil.
func (c *Composite) Reference(name string) *Port {
	return first(c.References, func(p *Port) bool { return p.Name == name })
}

// Targets lists where the wires from a port lead.
func (c *Composite) Targets(from End) []End {
	var ends []End
	for _, w := range c.Wires {
		if w.From == from {
			ends = append(ends, w.To)
		}
	}
	return ends
}

// Outward returns the reference of the composite that a reference of the
// component is wired to, or nil.
func (c *Component) Outward(name string) *Port {
	for _, to := range c.Composite.Targets(End{c.Name, name}) {
		if to.Component == "" {
			return c.Composite.Reference(to.Port)
		}
	}
	return nil
}

// Config returns a setting of the engine, such as "transaction" or
// "oneWayDeliveryPolicy", as it is written, or zero.
func (c *Component) Config(name string) Property {
	return c.Properties.Find("bpel.config."+name, "configuration."+name)
}

// Preference returns the value that a preference is deployed with, or zero. An
// administrator can change it.
func (c *Component) Preference(name string) Property {
	return c.Properties.Find("bpel.preference."+name, "preference."+name)
}

// Composite returns the nearest composite around a file, or nil. It lies beside
// a process in 11g and one folder up in 12c.
func (f *Finder) Composite(file string) *Composite {
	var nearest *Composite
	for i, path := range f.around(file, "composite.xml", maxLevels) {
		c := f.composite(path)
		if c.Err != nil || slices.ContainsFunc(c.Components, func(x *Component) bool { return f.Same(x.Source, file) }) {
			return c
		}
		if i == 0 {
			nearest = c
		}
	}
	return nearest
}

// Components lists the components that a file implements. There is mostly one.
func (f *Finder) Components(file string) []*Component {
	c := f.Composite(file)
	if c == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Components), func(x *Component) bool { return !f.Same(x.Source, file) })
}

// Composites lists all composites in the repository of from, nearest first.
func (f *Finder) Composites(from string) []*Composite {
	var all []*Composite
	for _, path := range f.Named(from, "composite.xml") {
		all = append(all, f.composite(path))
	}
	return all
}

// CompositesNamed is like [Finder.Composites] for those with a name.
func (f *Finder) CompositesNamed(from, name string) iter.Seq[*Composite] {
	byName := f.deployed.get(f.Repository(from), func() map[string][]string {
		byName := map[string][]string{}
		for _, path := range slices.Sorted(slices.Values(f.Named(from, "composite.xml"))) {
			name := f.composite(path).Name
			byName[name] = append(byName[name], path)
		}
		return byName
	})
	paths := slices.Clone(byName[name])
	SortByDistance(f, from, paths, func(path string) string { return path })
	return func(yield func(*Composite) bool) {
		for _, path := range paths {
			if !yield(f.composite(path)) {
				return
			}
		}
	}
}
