package bpmn

import "slices"

// crowded marks the members of a container that a second token may reach while
// the first is still there: those behind a merge that is behind a fork. It only
// decides where room is made for several instances; wherever there is too
// little, a ghost says so.
func crowded(container *node) map[*node]bool {
	var forks, merges []*node
	if len(startEvents(container)) != 1 {
		forks = append(startEvents(container), unconnected(container)...)
	}
	for _, n := range container.members {
		beside := n.kind == boundary && !n.interrupting
		if beside || len(n.out) > 1 && n.kind != exclusive && n.kind != eventBased {
			forks = append(forks, n)
		}
		if beside || n.gives > 1 || n.Tag == "complexGateway" {
			merges = append(merges, n)
		}
	}
	for n := range downstream(forks) {
		if len(n.in)+len(n.links) > 1 && n.kind != parallel {
			merges = append(merges, n)
		}
	}
	return downstream(merges)
}

// recurring marks the members of a container that tokens reach only from cyclic timers
// on boundaries, such as reminders.
func recurring(container *node) map[*node]bool {
	isCycle := func(n *node) bool {
		return n.kind == boundary && !n.interrupting && len(n.triggers) == 1 && n.has("timer") && n.triggers[0].repeats
	}
	found := downstream(slices.DeleteFunc(slices.Clone(container.members), func(n *node) bool { return !isCycle(n) }))
	var entered []*node
	for n := range found {
		if slices.ContainsFunc(n.in, func(f *flow) bool { return !found[f.from] }) {
			entered = append(entered, n)
		}
	}
	for n := range downstream(entered) {
		delete(found, n)
	}
	return found
}

// downstream marks some nodes, and all that a token can go to from them.
func downstream(from []*node) map[*node]bool {
	seen := map[*node]bool{}
	for agenda := slices.Clone(from); len(agenda) > 0; agenda = agenda[1:] {
		if n := agenda[0]; !seen[n] {
			seen[n] = true
			n.successors(func(next *node) { agenda = append(agenda, next) })
		}
	}
	return seen
}
