package project

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A Missing is a file that a descriptor names, and that is not there or cannot be read.
type Missing struct {
	// Place is where it is named.
	Place
	Location string
	// Err is nil if the file was not found.
	Err error
}

// A Bound is a policy that applies to a call.
type Bound struct {
	*Policy
	// Unsure says that the engine may also pass it over: it is bound to the name
	// of the partner link, which is not that of the composite's reference, or it
	// is one of several on its level.
	Unsure bool
}

// Policies lists the fault policies for the calls that a component makes
// through one of its references, in the order in which they are asked: those of
// the reference, of the component, of the composite. If some file is missing
// that could add to them, it says which.
func (f *Finder) Policies(c *Component, reference string) (bound []Bound, missing []Missing) {
	var all []faultBinding
	paths, missing := f.policyFiles(c.Composite, "oracle.composite.faultBindingFile", "fault-bindings.xml")
	for _, path := range paths {
		file := f.bindings.get(path, func() *bindingFile { return readBindings(path) })
		all = append(all, file.bindings...)
		if file.err != nil {
			missing = append(missing, Missing{c.Composite.Place, path, file.err})
		}
	}
	applying := c.applying(all, reference)
	if len(applying) == 0 && len(missing) == 0 {
		return nil, nil
	}
	files, absent := f.policyFilesOf(c.Composite)
	if len(files)+len(absent) == 0 && len(applying) > 0 {
		absent = []Missing{{Place: applying[0].Place, Location: "fault-policies.xml"}}
	}
	for _, b := range applying {
		if file := first(files, func(file *policyFile) bool { return file.byID[b.policy] != nil }); file != nil {
			bound = append(bound, Bound{file.byID[b.policy], b.unsure})
		}
	}
	return bound, append(missing, absent...)
}

func (f *Finder) policyFilesOf(c *Composite) (files []*policyFile, missing []Missing) {
	paths, missing := f.policyFiles(c, "oracle.composite.faultPolicyFile", "fault-policies.xml")
	for _, path := range paths {
		file := f.policies.get(path, func() *policyFile { return readPolicies(path) })
		files = append(files, file)
		if file.err != nil {
			missing = append(missing, Missing{c.Place, path, file.err})
		}
	}
	return files, missing
}

// policyFiles finds the files that a property names, or else the usual one.
func (f *Finder) policyFiles(c *Composite, property, usual string) (paths []string, missing []Missing) {
	for _, p := range c.Properties {
		if p.Name != property || p.Value == "" {
			continue
		}
		if path := f.Locate(c.File, p.Value); path != "" {
			paths = append(paths, path)
		} else {
			missing = append(missing, Missing{Place: p.Place, Location: p.Value})
		}
	}
	if len(paths)+len(missing) == 0 {
		paths = f.around(c.File, usual, 0)
	}
	return paths, missing
}

// A faultBinding gives a policy to the composite, or to the components or
// references that have some names or port types.
type faultBinding struct {
	Place
	level, policy string
	names         []string
	portTypes     []Name
	unsure        bool
}

type bindingFile struct {
	bindings []faultBinding
	err      error
}

func readBindings(path string) *bindingFile {
	root, err := readXML(path)
	if err != nil {
		return &bindingFile{err: err}
	}
	return &bindingFile{bindings: faultBindings(root)}
}

func faultBindings(root *source.Element) []faultBinding {
	var all []faultBinding
	for _, e := range root.Children {
		b := faultBinding{Place: placeOf(e), level: e.Name, policy: attr(e, "faultPolicy")}
		for name := range e.All("name") {
			b.names = append(b.names, name.Value())
		}
		for portType := range e.All("portType") {
			b.portTypes = append(b.portTypes, qualified(portType, portType.Value()))
		}
		if b.policy != "" {
			all = append(all, b)
		}
	}
	return all
}

// applying picks the bindings for a reference of the component, level by level.
func (c *Component) applying(all []faultBinding, reference string) []faultBinding {
	own := first(c.References, func(p *Port) bool { return p.Name == reference })
	port := cmp.Or(c.Outward(reference), own, &Port{Name: reference})
	var levels [4][]faultBinding
	for _, b := range all {
		switch {
		case b.level == "reference" && (slices.Contains(b.names, port.Name) || slices.Contains(b.names, reference)):
			b.unsure = !slices.Contains(b.names, port.Name)
			levels[0] = append(levels[0], b)
		case b.level == "reference" && len(b.portTypes) > 0 && (port.Interface == Name{} || slices.Contains(b.portTypes, port.Interface)):
			b.unsure = port.Interface == Name{}
			levels[1] = append(levels[1], b)
		case b.level == "component" && slices.Contains(b.names, c.Name):
			levels[2] = append(levels[2], b)
		case b.level == "composite":
			levels[3] = append(levels[3], b)
		}
	}
	for _, level := range levels {
		for i := range len(level) - 1 {
			level[i].unsure = true
		}
	}
	return slices.Concat(levels[:]...)
}
