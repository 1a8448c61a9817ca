package network

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// An entry is an entry point: a root, with the other roots whose instances its
// own can meet. Instances of different entries never enable or disable each other,
// so a run of the network is any interleaving of runs of its entries.
type entry struct {
	roots []*member
	// reach marks the members that its runs can have instances of. own leaves out
	// those that it reaches only by way of a service which stands alone.
	reach, own []bool
	// size counts the members that it reaches.
	size int
}

// isOptional reports whether the environment may leave the entry alone.
func (e *entry) isOptional() bool {
	return !slices.ContainsFunc(e.roots, func(m *member) bool { return !m.optional })
}

// OneAtATime implements [system.Divisible].
func (n *Network) OneAtATime() system.Model {
	apart := *n
	apart.apart = true
	return &apart
}

// Separately implements [system.Divisible].
func (n *Network) Separately() system.Model {
	separate := *n
	separate.separate = true
	return &separate
}

func (n *Network) findEntries() {
	roots := n.roots()
	group := make([]int, len(roots))
	for i := range group {
		group[i] = i
	}
	merge := func(together func(root *member) bool) {
		if first := slices.IndexFunc(roots, together); first >= 0 {
			for i, root := range roots {
				if old, merged := group[i], group[first]; together(root) {
					for k := range group {
						if group[k] == old {
							group[k] = merged
						}
					}
				}
			}
		}
	}
	for _, p := range n.ports {
		if p.route == toAny {
			merge(p.concerns)
		}
	}
	for _, m := range roots {
		if m.reach[m.index] { // the environment starts a cycle only once
			merge(func(root *member) bool { return m.leadsTo(root) && root.leadsTo(m) })
		}
		m.standsAlone = n.standsAlone(m)
	}
	byGroup := map[int]*entry{}
	for i, root := range roots {
		if byGroup[group[i]] == nil {
			byGroup[group[i]] = &entry{}
			n.entries = append(n.entries, byGroup[group[i]])
		}
		byGroup[group[i]].roots = append(byGroup[group[i]].roots, root)
	}
	for _, e := range n.entries {
		e.reach = n.started(e.roots, nil)
		e.own = n.started(e.roots, func(m *member) bool { return m.standsAlone && !slices.Contains(e.roots, m) })
		for _, reached := range e.reach {
			if reached {
				e.size++
			}
		}
	}
}

// concerns reports whether a member, or one that it starts, sends at the port or takes its messages.
func (p *port) concerns(m *member) bool {
	return m.leadsTo(p.member) || slices.ContainsFunc(p.targets, func(in *inbox) bool { return m.leadsTo(in.member) })
}

// standsAlone reports whether a root, when the environment starts it, can do all
// that it can when a member does: the environment may send it whatever a caller
// may, and the instances below it need nobody above it. What goes wrong within
// such a service is then found at its own entry point, and not again for each caller.
func (n *Network) standsAlone(m *member) bool {
	if m.global || m.reach[m.index] {
		return false
	}
	fromAbove := func(p *port) bool { return p.route != toAncestor }
	return !slices.ContainsFunc(m.inboxes, func(in *inbox) bool { return !in.outside && slices.ContainsFunc(in.feeders, fromAbove) }) &&
		!slices.ContainsFunc(n.ports, func(p *port) bool { return p.route == toAncestor && p.Waits && m.leadsTo(p.member) })
}

// divide sorts the entries by whether a watched step can occur in them.
func (n *Network) divide(watch []system.StepID) (concerned, others []*entry) {
	watched := n.split(watch)
	for _, e := range n.entries {
		within := e.reach
		if n.apart {
			within = e.own
		}
		if slices.ContainsFunc(n.members, func(m *member) bool { return within[m.index] && len(watched[m.index]) > 0 }) {
			concerned = append(concerned, e)
		} else {
			others = append(others, e)
		}
	}
	return concerned, others
}

func rootsOf(entries []*entry) (roots []*member) {
	for _, e := range entries {
		roots = append(roots, e.roots...)
	}
	slices.SortFunc(roots, func(a, b *member) int { return a.index - b.index })
	return roots
}
