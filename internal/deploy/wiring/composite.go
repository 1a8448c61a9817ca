package wiring

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
)

// wireComposites follows the wires of Oracle's composite.xml, within a
// composite and by address to another.
func (f *finder) wireComposites() {
	var composites []*project.Composite
	for _, p := range f.processes {
		p.components = f.project.Components(p.File)
		for _, c := range p.components {
			f.implementing[c] = p
			if !slices.Contains(composites, c.Composite) {
				composites = append(composites, c.Composite)
			}
		}
	}
	for _, c := range composites {
		for _, wire := range c.Wires {
			// A service of the composite, or a component that is not composed, is the environment.
			if to := f.linkAt(c, wire.To); to != nil && f.implementing[c.Component(wire.From.Component)] == nil {
				to.Public = true
			}
		}
	}
	for _, c := range composites {
		for _, wire := range c.Wires {
			if from := f.implementing[c.Component(wire.From.Component)].link(wire.From.Port); from != nil && !f.isSettled(from) {
				f.follow(from, c, wire.To, nil)
			}
		}
	}
}

// linkAt returns the partner link at which a wire ends, or nil.
func (f *finder) linkAt(in *project.Composite, end project.End) *Link {
	c := in.Component(end.Component)
	p := f.implementing[c]
	if p != nil && c.Kind == "mediator" { // it has one service, whatever the wire calls it
		return p.link(p.Name)
	}
	return p.link(end.Port)
}

// follow settles a link whose messages get to the end of a wire. passed are the
// references through which they have left composites.
func (f *finder) follow(from *Link, in *project.Composite, end project.End, passed []*project.Port) {
	c, reference := in.Component(end.Component), in.Reference(end.Port)
	switch to := f.linkAt(in, end); {
	case to != nil && f.isCut(to):
		f.cut(from, to.String()+" is wired to none")
	case to != nil && len(passed) == 0:
		f.connect(from, "composite.xml", to)
	case to != nil:
		from.remote = true
		f.connect(from, "its address, in the composite "+in.Name, to)
	case c != nil && f.implementing[c] != nil:
		f.cut(from, fmt.Sprintf("%s has no partner link %s", c.Name, end.Port))
	case c != nil:
		f.cut(from, fmt.Sprintf("the %s component %s is not among the processes", c.Kind, c.Name))
	case end.Component != "" || reference == nil || slices.Contains(passed, reference):
		f.cut(from, "its wire in composite.xml leads nowhere")
	default:
		f.leave(from, reference, append(passed, reference))
	}
}

// leave settles a link by the address of a reference. Without an address, or
// with that of a process which has no descriptor, it is left to be matched by type.
func (f *finder) leave(from *Link, reference *project.Port, passed []*project.Port) {
	switch d := f.project.Destination(reference); {
	case d.Reach == project.Inside:
		f.enter(from, d, passed)
	case d.Reach == project.Outside && d.URL == "":
		f.cut(from, "an adapter: binding."+reference.Binding.Kind)
	case d.Reach == project.Outside:
		f.cut(from, "an outside address: "+withoutSecrets(d.URL))
	case d.Reach == project.Absent:
		from.remote, from.home = true, d.Address.Composite
	default:
		from.remote = true
	}
}

// enter follows a service of another composite. Of the copies of that composite
// which are composed, the address means one of its revision, and then the nearest.
func (f *finder) enter(from *Link, d project.Destination, passed []*project.Port) {
	services := prefer(d.Services, func(s *project.Port) bool {
		return slices.ContainsFunc(s.Composite.Components, func(c *project.Component) bool { return f.implementing[c] != nil })
	})
	services = prefer(services, func(s *project.Port) bool { return s.Composite.Revision == d.Address.Revision })
	var rivals []*Link
	for _, s := range services {
		if sharedFolders(from.owner.File, s.File) < sharedFolders(from.owner.File, services[0].File) {
			break
		}
		for _, end := range s.Composite.Targets(project.End{Port: s.Name}) {
			if to := f.linkAt(s.Composite, end); to != nil && !slices.Contains(rivals, to) {
				rivals = append(rivals, to)
			}
		}
	}
	if len(rivals) > 1 {
		f.refuse(from, rivals)
		return
	}
	s := services[0]
	f.follow(from, s.Composite, cmp.Or(s.Composite.Targets(project.End{Port: s.Name})...), passed)
}

// isReachable reports whether a link that is matched by type can lead to c: to a
// process in a composite only through a service, and by an address only to what it names.
func isReachable(c, l *Link) bool {
	p := c.owner
	if l.home != "" {
		return len(p.components) == 0 && p.Name == l.home
	}
	return len(p.components) == 0 || c.Public || !c.Starts || slices.ContainsFunc(l.owner.components, func(own *project.Component) bool {
		return own.Composite == p.components[0].Composite
	})
}
