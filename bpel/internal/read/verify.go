package read

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// verifyLinks refuses the links that the standard gives no meaning (WS-BPEL
// 2.0, section 11.6.1).
func (r *reader) verifyLinks() {
	if len(r.links) == 0 {
		return
	}
	r.verifyBoundaries()
	if len(r.mistakes) > 0 {
		return
	}
	if cycle := findCycle(r.process.Nodes); len(cycle) > 0 {
		r.fail(r.links[cycle[0]].declaration, codeLinkCycle, "%s, so an activity would wait for itself", describeCycle(cycle))
	}
}

// boundaries are the innermost nodes around an activity that links cannot cross at
// all, and that they can only leave.
type boundaries struct{ closed, oneWay *tree.Node }

func (r *reader) verifyBoundaries() {
	nodes := r.process.Nodes
	around := make([]boundaries, len(nodes))
	for _, n := range nodes[1:] {
		w, p := around[n.Parent.ID], n.Parent
		switch {
		case repeats(p):
			w.closed = p
		case p.Kind == tree.Catch || p.Kind == tree.TerminationHandler:
			w.oneWay = p
		}
		around[n.ID] = w
	}
	for _, flow := range nodes {
		for _, l := range flow.Links {
			r.verifyBoundary(l, around[flow.ID], around[l.Source.ID], around[l.Target.ID])
		}
	}
}

func (r *reader) verifyBoundary(l *tree.Link, flow, from, to boundaries) {
	const crosses = "the link %q crosses the boundary of the <%s> on line %d, which no link may"
	switch site := r.links[l]; {
	case from.closed != flow.closed:
		r.fail(site.source, codeLinkBoundary, crosses, l.Name, from.closed.Tag, from.closed.Line)
	case to.closed != flow.closed:
		r.fail(site.target, codeLinkBoundary, crosses, l.Name, to.closed.Tag, to.closed.Line)
	case to.oneWay != flow.oneWay && !to.oneWay.Contains(l.Source):
		r.fail(site.target, codeLinkBoundary, "the link %q enters the <%s> on line %d, which links may only leave", l.Name, to.oneWay.Tag, to.oneWay.Line)
	case from.oneWay != to.oneWay && from.oneWay.Parent.Contains(l.Target):
		r.fail(site.source, codeLinkBoundary, "the link %q leads from the <%s> on line %d back into its own scope", l.Name, from.oneWay.Tag, from.oneWay.Line)
	}
}

// repeats reports whether what lies within n can run more than once, or long after n's place.
func repeats(n *tree.Node) bool {
	switch n.Kind {
	case tree.While, tree.RepeatUntil, tree.ForEach, tree.CompensationHandler:
		return true
	case tree.OnMessage, tree.OnAlarm:
		return n.Parent.Kind == tree.Scope
	case tree.Scope:
		last := n.Children[len(n.Children)-1]
		return last.Kind == tree.Catch && last.Catches.Restart
	default:
		return false
	}
}

// An order says that one moment, the start or the end of a node, comes before another.
type order struct {
	later int
	link  *tree.Link // or nil, if the structure says so
}

func startOf(n *tree.Node) int { return 2 * n.ID }
func endOf(n *tree.Node) int   { return 2*n.ID + 1 }

func controlOrder(nodes []*tree.Node) [][]order {
	after := make([][]order, 2*len(nodes))
	add := func(from, to int, l *tree.Link) { after[from] = append(after[from], order{to, l}) }
	for _, n := range nodes {
		add(startOf(n), endOf(n), nil)
		for i, c := range n.Children {
			add(startOf(n), startOf(c), nil)
			add(endOf(c), endOf(n), nil)
			if n.Kind == tree.Sequence && i > 0 {
				add(endOf(n.Children[i-1]), startOf(c), nil)
			}
		}
		for _, l := range n.Sources {
			add(endOf(n), startOf(l.Target), l)
		}
	}
	return after
}

// findCycle returns the links on some cycle of control dependencies, in order.
// It searches depth first on a stack of its own, as paths can be very long.
func findCycle(nodes []*tree.Node) []*tree.Link {
	after := controlOrder(nodes)
	taken, onPath := make([]int, len(after)), make([]bool, len(after))
	path := []order{{later: startOf(nodes[0])}}
	for len(path) > 0 {
		at := path[len(path)-1].later
		onPath[at] = taken[at] < len(after[at])
		if !onPath[at] {
			path = path[:len(path)-1]
			continue
		}
		next := after[at][taken[at]]
		taken[at]++
		onPath[at] = true
		path = append(path, next)
		if onPath[next.later] {
			first := slices.IndexFunc(path, func(o order) bool { return o.later == next.later })
			return linksOf(path[first+1:])
		}
	}
	return nil
}

func linksOf(path []order) []*tree.Link {
	var links []*tree.Link
	for _, o := range path {
		if o.link != nil {
			links = append(links, o.link)
		}
	}
	return links
}

func describeCycle(cycle []*tree.Link) string {
	const shown = 8
	if len(cycle) == 1 {
		return "the link " + strconv.Quote(cycle[0].Name) + " closes a cycle"
	}
	var names []string
	for _, l := range cycle[:min(shown, len(cycle))] {
		names = append(names, strconv.Quote(l.Name))
	}
	if len(cycle) > shown {
		names = append(names, "and "+strconv.Itoa(len(cycle)-shown)+" more")
	}
	return "the links " + strings.Join(names, ", ") + " form a cycle"
}
