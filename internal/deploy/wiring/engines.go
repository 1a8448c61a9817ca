package wiring

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// wireSuitcases follows the bpel.xml of Oracle 10g, where every process is public.
func (f *finder) wireSuitcases() {
	for _, p := range f.processes {
		s := f.project.Suitcase(p.File)
		if s == nil {
			continue
		}
		for _, packed := range s.Processes {
			if !f.project.Same(packed.Source, p.File) {
				continue
			}
			for _, l := range p.Links {
				l.Public = true
			}
			for _, binding := range packed.Links {
				if l := p.link(binding.Name); l != nil && l.Leads && !f.isSettled(l) {
					f.bind(l, cmp.Or(binding.Properties.Value("wsdlRuntimeLocation"), binding.Properties.Value("wsdlLocation")))
				}
			}
		}
	}
}

func (f *finder) bind(l *Link, location string) {
	l.remote = true
	name := project.ParseAddress(location).Composite
	if name == "" {
		if strings.HasPrefix(location, "http:") || strings.HasPrefix(location, "https:") {
			f.cut(l, "an outside address: "+withoutSecrets(location))
		}
		return
	}
	f.choose(l, "bpel.xml", f.where(func(c *Link) bool { return c.owner.Name == name && c.Starts && !f.isCut(c) && takesAny(c, l) }))
}

// withoutSecrets drops the password and the query of an address, which a report should not pass on.
func withoutSecrets(address string) string {
	address, _, _ = strings.Cut(address, "?")
	if u, err := url.Parse(address); err == nil && u.User != nil {
		u.User = nil
		return u.String()
	}
	return address
}

// An endpoint is a partner link with its entry in ODE's deploy.xml.
type endpoint struct {
	project.Endpoint
	link *Link
}

// wireDeployments wires each service that a deploy.xml invokes to whoever
// provides it, since they all share one engine. One that no process provides is
// outside, unless it is only a default for a callback.
func (f *finder) wireDeployments() {
	provided, invoked := f.endpoints()
	for _, to := range provided {
		to.link.Public = true
	}
	for _, from := range invoked {
		var found []*Link
		for _, to := range provided {
			samePort := to.Port == from.Port || to.Port == "" || from.Port == ""
			if to.Service == from.Service && samePort && !f.isCut(to.link) && !slices.Contains(found, to.link) {
				found = append(found, to.link)
			}
		}
		switch {
		case f.isSettled(from.link):
		case len(found) > 0:
			f.choose(from.link, "deploy.xml", found)
		case from.link.Leads:
			f.cut(from.link, "no deploy.xml provides the service "+from.Service.Local)
		}
	}
}

func (f *finder) endpoints() (provided, invoked []endpoint) {
	var deployments []*project.Deployment
	near := map[*project.Deployment][]*Process{}
	for _, p := range f.processes {
		if d := f.project.Deployment(p.File); d != nil {
			near[d] = append(near[d], p)
			if len(near[d]) == 1 {
				deployments = append(deployments, d)
			}
		}
	}
	for _, d := range deployments {
		if d.Err != nil {
			f.mistakes = append(f.mistakes, source.Diagnostics(d.File, d.Err)...)
		}
		for _, entry := range d.Processes {
			named := slices.DeleteFunc(slices.Clone(near[d]), func(p *Process) bool { return p.Name != entry.Name.Local })
			for _, p := range prefer(named, func(p *Process) bool { return p.Namespace == entry.Name.Space }) {
				provided, invoked = p.appendEndpoints(provided, entry.Provides), p.appendEndpoints(invoked, entry.Invokes)
			}
		}
	}
	return provided, invoked
}

func (p *Process) appendEndpoints(list []endpoint, entries []project.Endpoint) []endpoint {
	for _, e := range entries {
		if l := p.link(e.PartnerLink); l != nil && e.Service.Local != "" {
			list = append(list, endpoint{e, l})
		}
	}
	return list
}
