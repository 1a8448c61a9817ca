package slice

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// A Goal is one way to end: a fault, or one of the following.
type Goal = tree.FaultID

// The goals that are no faults.
const (
	Complete Goal = tree.Current - 1 - iota
	Exit
	// Commit is to get into a fault handler that can exit.
	Commit
)

func meets(e tree.Ends, g Goal) bool {
	switch g {
	case Complete:
		return e.Completes
	case Exit:
		return e.Exits
	case Commit:
		return e.ExitsLate
	default:
		return e.Raises(g)
	}
}

// Meets reports whether an activity, once started, can end so.
func (a *Analysis) Meets(n *tree.Node, g Goal) bool { return meets(a.hopeful.of(n).inner, g) }

// A Route says which way to go through what a slice has left out, so that one
// member ends as its summary did and all else just completes.
type Route struct {
	*Slice
	member *tree.Node
	goal   Goal
	legs   map[*tree.Node]Leg
}

// A Leg is what a route asks of one node.
type Leg struct {
	// Goal is how it should end.
	Goal Goal
	// Off marks an arm or handler that is not to be chosen.
	Off bool
	// Aside marks work that need only be done if something waits for it.
	Aside bool
	// Committed marks what lies within the handler that a Commit has to reach.
	Committed bool

	// next is the child through which the goal is met, and then is its goal.
	// catch is the handler that takes the child's fault, or nil.
	next, catch *tree.Node
	then        Goal
}

// Route returns the way to a goal. The member may be nil.
func (s *Slice) Route(member *tree.Node, g Goal) *Route {
	return &Route{s, member, g, map[*tree.Node]Leg{}}
}

// At returns the leg of a node of the whole tree.
func (r *Route) At(n *tree.Node) Leg {
	leg, ok := r.legs[n]
	if ok {
		return leg
	}
	switch {
	case n == r.member:
		leg.Goal = r.goal
	case r.Has(n):
		return Leg{Goal: Complete}
	case r.Has(n.Parent):
		leg = Leg{Goal: Complete, Off: catalog.IsEventHandler(n), Aside: n.Parent.Kind == tree.Flow}
	default:
		leg = r.At(n.Parent).toward(n)
	}
	r.plan(n, &leg)
	r.legs[n] = leg
	return leg
}

// toward returns the leg of a child.
func (p Leg) toward(n *tree.Node) Leg {
	leg := Leg{Goal: Complete, Aside: p.Aside, Committed: p.Committed}
	switch {
	case n == p.next:
		leg.Goal = p.then
	case n == p.catch:
		leg.Goal = p.Goal
		switch p.Goal {
		case Commit:
			leg.Goal, leg.Committed = Exit, true
		case p.then:
			leg.Goal = tree.Current
		}
	case n.Kind == tree.Branch, n.Kind == tree.OnMessage, n.Kind == tree.OnAlarm:
		leg.Off = true
	case n.Parent.Kind == tree.Flow, n.Parent.Kind == tree.Scope && n == n.Parent.Children[0]:
		leg.Aside = leg.Aside || p.next != nil && p.then != Complete
	}
	return leg
}

// plan chooses the child through which n meets its goal.
func (r *Route) plan(n *tree.Node, leg *Leg) {
	if len(n.Children) == 0 {
		return
	}
	g := leg.Goal
	if g == tree.Current && n.Kind == tree.Catch && !r.Meets(n, g) {
		g = r.At(n.Parent).Goal // it throws anew the fault that it caught
	}
	if !r.Meets(n, g) {
		g = Complete // one of its links raises the fault
	}
	if n.Kind == tree.Scope {
		r.planScope(n, leg, g)
		return
	}
	i := slices.IndexFunc(n.Children, func(c *tree.Node) bool { return r.hopeful.of(c).reached && meets(r.hopeful.of(c).outer, g) })
	if i >= 0 {
		leg.next, leg.then = n.Children[i], g
	} else if n.Kind == tree.If || n.Kind == tree.Pick {
		leg.next, leg.then = n.Children[0], Complete
	}
}

// planScope prefers a way without a handler.
func (r *Route) planScope(n *tree.Node, leg *Leg, g Goal) {
	work := []*tree.Node{n.Children[0]}
	for _, h := range n.Children[1:] {
		if catalog.IsEventHandler(h) {
			work = append(work, h)
		}
	}
	passes := g < 0 || r.catalog.Select(n, g) == nil && !r.catalog.Exits(n, g)
	for i, c := range work {
		if passes && meets(r.hopeful.of(c).outer, g) && (i == 0 || g != Complete) {
			leg.next, leg.then = c, g
			return
		}
	}
	for _, c := range work {
		for _, fault := range r.hopeful.of(c).outer.Faults {
			if fault == tree.Current {
				continue
			}
			if r.catalog.Exits(n, fault) {
				if g == Exit {
					leg.next, leg.then = c, fault
					return
				}
			} else if h := r.catalog.Select(n, fault); h != nil {
				if e := resolved(r.hopeful.of(h).outer, fault); meets(e, g) || g == Commit && e.Exits {
					leg.next, leg.then, leg.catch = c, fault, h
					return
				}
			}
		}
	}
}
