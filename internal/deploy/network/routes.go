package network

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// findRoutes decides for every port which instances its messages are for.
func (n *Network) findRoutes() {
	for _, p := range n.ports {
		p.route = toAny
		if p.isCallback() {
			p.route = toAncestor
		}
	}
	for _, m := range n.members {
		m.reach = n.started(m.children(), nil)
	}
	n.startOrphans()
	for _, p := range n.ports {
		n.findRoute(p)
		if target := p.targets[0].member; p.spawns() && (p.route != toNew || target.reach[target.index]) {
			target.joinable = true
		}
	}
	// The routes are those among members; a public one may be started besides.
	for _, m := range n.members {
		m.offer(func(link string) bool { return slices.Contains(m.Public, link) })
	}
	for _, p := range n.ports {
		for _, m := range n.members {
			m.global = m.global || p.route == toAny && p.concerns(m)
		}
	}
	for _, p := range n.ports {
		p.closed = n.isClosed(p)
	}
}

// startOrphans lets the environment start the members that no root leads to: those
// that only start each other, or that nothing starts.
func (n *Network) startOrphans() {
	started := n.started(n.roots(), nil)
	for _, m := range n.members {
		above := func(x *member) bool { return x.leadsTo(m) && !m.leadsTo(x) }
		if !started[m.index] && !slices.ContainsFunc(n.members, above) {
			m.offer(func(string) bool { return true })
		}
	}
}

// offer lets the environment start a member, or not, on the chosen partner links.
func (m *member) offer(chosen func(link string) bool) {
	for _, in := range m.inboxes {
		if in.starts && chosen(in.Link) {
			m.root, m.optional = true, m.optional || !m.root
			m.open(in.Link)
		}
	}
}

// passOnFaults takes the blame for faults off the members that run only as
// subprocesses. What escapes one of those is raised again by its call.
func (n *Network) passOnFaults() {
	for _, m := range n.members {
		onItsOwn := func(in *inbox) bool {
			return in.starts && slices.ContainsFunc(in.feeders, func(p *port) bool { return !p.Subprocess || !p.Waits })
		}
		if m.root || slices.ContainsFunc(m.inboxes, onItsOwn) {
			continue
		}
		for local, s := range m.info.Steps {
			if s.Shows == system.UncaughtFaults {
				n.info.Steps[m.step(system.StepID(local))].Shows = system.NoMark
			}
		}
	}
}

// isCallback reports whether the port answers on the partner link that started its member.
func (p *port) isCallback() bool {
	return p.Link != "" && !p.targets[0].starts &&
		slices.ContainsFunc(p.member.inboxes, func(in *inbox) bool { return in.starts && in.Link == p.Link })
}

func (n *Network) findRoute(p *port) {
	target := p.targets[0]
	var makers []*port // the ports of the same member that start the target
	for _, q := range p.member.ports {
		if q.spawns() && q.targets[0].member == target.member {
			makers = append(makers, q)
		}
	}
	if own := slices.DeleteFunc(slices.Clone(makers), func(q *port) bool { return q.Link != p.Link }); len(own) > 0 {
		makers, p.ownLink = own, true
	}
	switch {
	case p.route == toAncestor:
	case target.starts && !target.later:
		p.route = toNew
	case target.starts && (target.member.multiStart || slices.ContainsFunc(target.feeders, func(q *port) bool { return q.member != p.member })):
	case !target.starts && !p.ownLink && !n.started(n.roots(), p.isFor)[p.member.index]:
		p.route = toAncestor // every way to start the sender leads through a receiver
	case len(makers) > 0:
		p.route, p.sole = toChild, len(makers) == 1 && makers[0].once
	}
}

func (p *port) isFor(m *member) bool {
	return slices.ContainsFunc(p.targets, func(in *inbox) bool { return in.member == m })
}

func (n *Network) roots() []*member {
	return slices.DeleteFunc(slices.Clone(n.members), func(m *member) bool { return !m.root })
}

// children lists the members that m can start.
func (m *member) children() []*member {
	var list []*member
	for _, p := range m.ports {
		if p.spawns() {
			list = append(list, p.targets[0].member)
		}
	}
	return list
}

// started marks the members from, and all that they can start, without going
// through those to avoid, which may be nil.
func (n *Network) started(from []*member, avoid func(*member) bool) []bool {
	marked, from := make([]bool, len(n.members)), slices.Clone(from)
	for len(from) > 0 {
		m := from[len(from)-1]
		from = from[:len(from)-1]
		if !marked[m.index] && (avoid == nil || !avoid(m)) {
			marked[m.index], from = true, append(from, m.children()...)
		}
	}
	return marked
}

// Recurs reports whether an instance of some member can lead to another of the same.
func (n *Network) Recurs() bool {
	return slices.ContainsFunc(n.members, func(m *member) bool { return m.reach[m.index] })
}

// leadsTo reports whether an instance of m is, or can start, one of x.
func (m *member) leadsTo(x *member) bool { return m == x || m.reach[x.index] }
