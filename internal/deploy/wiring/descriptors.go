package wiring

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A descriptor is a kind of file that says how processes are deployed.
type descriptor struct {
	name string
	// above is how many folders above a process it can lie.
	above int
	read  func(f *finder, root *source.Element, near []*Process)
}

// readDescriptors reads the nearest descriptor of each kind for every process.
func (f *finder) readDescriptors() {
	var services odeServices
	for _, d := range []descriptor{
		{"composite.xml", 2, (*finder).readComposite},
		{"deploy.xml", 2, services.read},
		{"bpel.xml", 0, (*finder).readSuitcase},
	} {
		var paths []string
		near := map[string][]*Process{}
		for _, p := range f.processes {
			if path := f.locate(p, d); path != "" {
				near[path] = append(near[path], p)
				if len(near[path]) == 1 {
					paths = append(paths, path)
				}
			}
		}
		for _, path := range paths {
			if root, err := source.ReadXML(path, source.XMLOptions{}); err != nil {
				f.mistakes = append(f.mistakes, source.Diagnostics(path, err)...)
			} else {
				d.read(f, root, near[path])
			}
		}
	}
	services.connect(f)
}

func (f *finder) locate(p *Process, d descriptor) string {
	dir := filepath.Dir(p.File)
	for range d.above + 1 {
		path := filepath.Join(dir, d.name)
		if source.IsFile(path) && source.Within(f.root, path) {
			return path
		}
		dir = filepath.Join(dir, "..")
	}
	return ""
}

// link returns the partner link of a process, or nil. p may be nil.
func (p *Process) link(name string) *Link {
	if p != nil {
		for _, l := range p.Links {
			if l.Name == strings.TrimSpace(name) {
				return l
			}
		}
	}
	return nil
}

// processAt returns the process in the file that a descriptor refers to, or nil.
func processAt(e *source.Element, attr string, near []*Process) *Process {
	want, _ := filepath.Abs(filepath.Join(filepath.Dir(e.File.Path), strings.ReplaceAll(e.Attr(attr), `\`, "/")))
	for _, p := range near {
		if path, _ := filepath.Abs(p.File); strings.EqualFold(path, want) {
			return p
		}
	}
	return nil
}

// readComposite reads Oracle's composite.xml. A wire to another kind of
// component leads to the environment. One that leaves the composite is matched
// by type later, with the help of its address.
func (f *finder) readComposite(root *source.Element, near []*Process) {
	components, addresses := map[string]*Process{}, map[string]string{}
	for c := range root.All("component") {
		var p *Process
		if implementation := c.Child("implementation.bpel"); implementation != nil {
			p = processAt(implementation, "src", near)
		}
		components[c.Attr("name")] = p
		if p != nil {
			f.homes[p] = append(f.homes[p], root.Attr("name"))
		}
	}
	for r := range root.All("reference") {
		addresses[r.Attr("name")] = r.Child("binding.ws").Attr("location") + "/" + r.Child("binding.direct").Attr("address")
	}
	for wire := range root.All("wire") {
		component, name, _ := strings.Cut(wire.Child("source.uri").Value(), "/")
		from := components[component].link(name)
		target, name, _ := strings.Cut(wire.Child("target.uri").Value(), "/")
		// A service of the composite, or a component that is not composed, is the environment.
		if to := components[target].link(name); to != nil && components[component] == nil {
			to.Public = true
		}
		address, leaves := addresses[target]
		switch to := components[target].link(name); {
		case from == nil:
		case to != nil && !f.isCut(to):
			f.connect(from, "composite.xml", to)
		case leaves && name == "":
			f.addresses[from] = address
		default:
			f.connect(from, "")
		}
	}
}

// readSuitcase reads the bpel.xml of Oracle 10g, where a deployed process has
// the address .../orabpel/DOMAIN/PROCESS/...
func (f *finder) readSuitcase(root *source.Element, near []*Process) {
	for e := range root.All("BPELProcess") {
		p := processAt(e, "src", near)
		if p != nil {
			for _, l := range p.Links {
				l.Public = true
			}
		}
		for binding := range e.Child("partnerLinkBindings").All("partnerLinkBinding") {
			for property := range binding.All("property") {
				if l := p.link(binding.Attr("name")); l != nil && property.Attr("name") == "wsdlLocation" {
					f.bind(l, property.Value())
				}
			}
		}
	}
}

func (f *finder) bind(l *Link, address string) {
	f.addresses[l] = address
	_, path, _ := strings.Cut(address, "/orabpel/")
	if segments := strings.Split(path, "/"); len(segments) > 1 && !f.isSettled(l) {
		f.choose(l, "bpel.xml", f.where(func(c *Link) bool { return c.owner.Name == segments[1] && c.Starts && !f.isCut(c) && takesAny(c, l) }))
	}
}

// odeServices are the endpoints of all deploy.xml files, which share one engine.
type odeServices struct{ provided, invoked []endpoint }

type endpoint struct {
	link    *Link
	service system.QName
	port    string
}

func (s *odeServices) read(_ *finder, root *source.Element, near []*Process) {
	for e := range root.All("process") {
		name := resolve(e)
		found := slices.DeleteFunc(slices.Clone(near), func(p *Process) bool { return p.Name != name.Local })
		for _, p := range prefer(found, func(p *Process) bool { return p.Namespace == name.Space }) {
			s.provided, s.invoked = append(s.provided, endpoints(e, "provide", p)...), append(s.invoked, endpoints(e, "invoke", p)...)
		}
	}
}

func endpoints(e *source.Element, kind string, p *Process) []endpoint {
	var found []endpoint
	for entry := range e.All(kind) {
		if l, service := p.link(entry.Attr("partnerLink")), entry.Child("service"); l != nil && service != nil {
			found = append(found, endpoint{l, resolve(service), service.Attr("port")})
		}
	}
	return found
}

func resolve(e *source.Element) system.QName {
	space, local, _ := e.Resolve(e.Attr("name"))
	return system.QName{space, local}
}

// connect wires each invoked service to whoever provides it. One that no
// process provides is outside, unless it is only a default for a callback.
func (s *odeServices) connect(f *finder) {
	for _, to := range s.provided {
		to.link.Public = true
	}
	for _, from := range s.invoked {
		var found []*Link
		for _, to := range s.provided {
			if to.service == from.service && cmp.Or(to.port, from.port) == cmp.Or(from.port, to.port) && !f.isCut(to.link) && !slices.Contains(found, to.link) {
				found = append(found, to.link)
			}
		}
		switch {
		case f.isSettled(from.link):
		case len(found) > 0:
			f.choose(from.link, "deploy.xml", found)
		case from.link.Leads:
			f.connect(from.link, "")
		}
	}
}
