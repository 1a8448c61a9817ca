package assembly

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/deploy/wiring"
)

// describe lists the partner links and calls of a process. Partner links of one
// name in different scopes count as one, as they do in deployment descriptors.
func describe(p *tree.Process) *wiring.Process {
	d := &wiring.Process{Name: p.Name, Namespace: p.Namespace, File: p.File}
	links := map[string]*wiring.Link{}
	for _, n := range p.Nodes {
		for _, pl := range n.PartnerLinks {
			if links[pl.Name] == nil && pl.Name != "" {
				links[pl.Name] = &wiring.Link{
					Name: pl.Name, Line: n.Line, Type: wiring.Name(pl.Type), MyRole: pl.MyRole, PartnerRole: pl.PartnerRole,
					MyPort: wiring.Name(pl.MyPort), PartnerPort: wiring.Name(pl.PartnerPort), Process: pl.Process, Service: pl.Service,
				}
				d.Links = append(d.Links, links[pl.Name])
			}
		}
	}
	for _, n := range p.Nodes {
		switch {
		case n.Callee != nil && n.Callee.Process != "":
			d.Calls = append(d.Calls, wiring.Call{Callee: n.Callee.Process, Line: n.Line})
		case n.Message != nil && links[n.Message.Partner.Name] != nil:
			noteUse(links[n.Message.Partner.Name], n)
		}
	}
	return d
}

func noteUse(l *wiring.Link, n *tree.Node) {
	m := n.Message
	switch {
	case n.Kind == tree.Invoke:
		if len(l.Sends) == 0 {
			l.Line, l.Leads = n.Line, len(l.Receives) == 0
		}
		l.Sends, l.PartnerPort = including(l.Sends, m.Operation), cmp.Or(l.PartnerPort, wiring.Name(m.PortType))
	case catalog.Receives(n):
		l.Receives, l.MyPort = including(l.Receives, m.Operation), cmp.Or(l.MyPort, wiring.Name(m.PortType))
		l.Starts = l.Starts || m.CreateInstance
	}
}

func including(list []string, name string) []string {
	if slices.Contains(list, name) {
		return list
	}
	return append(list, name)
}
