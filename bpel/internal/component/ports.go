package component

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Ports implements [system.Component].
func (p *Process) Ports() *system.Ports {
	ports := &system.Ports{Name: p.tree.Name, Namespace: p.tree.Namespace, File: p.tree.File, Links: partnerLinks(p.tree)}
	for _, n := range p.senders() {
		ports.Outbound = append(ports.Outbound, outbound(n))
	}
	for _, n := range p.tree.Nodes {
		m, f := n.Message, n.Fault
		switch {
		case catalog.Receives(n):
			ports.Inbound = append(ports.Inbound, system.Inbound{
				Link: m.Partner.Name, Operation: m.Operation, Starts: m.CreateInstance, TwoWay: m.TwoWay, Event: system.QName(m.Event),
			})
		case rollsBack(n):
			ports.RollsBack = true
		case n.Kind == tree.Reply && f != nil:
			ports.FaultReplies = append(ports.FaultReplies, system.FaultReply{
				Link: m.Partner.Name, Operation: m.Operation,
				Name: system.QName(f.Name), Message: system.QName(f.Message), Element: system.QName(f.Element), HasData: f.HasData,
			})
		}
	}
	return ports
}

func outbound(n *tree.Node) system.Outbound {
	if n.Kind == tree.Call {
		return system.Outbound{Callee: n.Callee.Process, Line: n.Line, Waits: !n.Callee.Spawn}
	}
	m := n.Message
	return system.Outbound{Link: m.Partner.Name, Operation: m.Operation, Line: n.Line, Waits: m.TwoWay, Declared: m.Declared, Event: system.QName(m.Event)}
}

// partnerLinks counts those of one name in different scopes as one, as
// deployment descriptors do.
func partnerLinks(p *tree.Process) []system.PartnerLink {
	var links []system.PartnerLink
	index := map[string]int{}
	for _, n := range p.Nodes {
		for _, pl := range n.PartnerLinks {
			if _, seen := index[pl.Name]; seen || pl.Name == "" {
				continue
			}
			index[pl.Name] = len(links)
			links = append(links, system.PartnerLink{
				Name: pl.Name, Line: n.Line, Type: system.QName(pl.Type), MyRole: pl.MyRole, PartnerRole: pl.PartnerRole,
				MyPort: system.QName(pl.MyPort), PartnerPort: system.QName(pl.PartnerPort), Process: pl.Process, Service: pl.Service,
			})
		}
	}
	for _, n := range p.Nodes {
		if n.Message == nil {
			continue
		}
		if i, ok := index[n.Message.Partner.Name]; ok {
			noteUse(&links[i], n)
		}
	}
	return links
}

func noteUse(l *system.PartnerLink, n *tree.Node) {
	m := n.Message
	switch {
	case n.Kind == tree.Invoke:
		if len(l.Sends) == 0 {
			l.Line, l.Leads = n.Line, len(l.Receives) == 0
		}
		l.Sends, l.PartnerPort = including(l.Sends, m.Operation), cmp.Or(l.PartnerPort, system.QName(m.PortType))
	case catalog.Receives(n):
		l.Receives, l.MyPort = including(l.Receives, m.Operation), cmp.Or(l.MyPort, system.QName(m.PortType))
		l.Starts = l.Starts || m.CreateInstance
	}
}

func including(list []string, name string) []string {
	if slices.Contains(list, name) {
		return list
	}
	return append(list, name)
}
