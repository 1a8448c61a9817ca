package slice

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Request says what a slice has to keep.
type Request struct {
	// Keep are nodes whose own steps must stay as they are.
	Keep []*tree.Node
	// Observed reports whether it matters how and when a link is set.
	Observed func(*tree.Link) bool
	// Reduce says whether Twins and Links are allowed.
	Reduce system.Reductions
	// Waits says that it matters who waits for which link.
	Waits bool
	// Branching says that it matters when the end of a subtree is settled. Only those that
	// can do nothing but complete are then summarised. It does not go with Twins or Links.
	Branching bool
}

// A Slice is a tree of copies, each with the ID of its original, and summaries.
type Slice struct {
	*Analysis
	Root *tree.Node
	// Conditions are those that the slice tests.
	Conditions []*tree.Expr
	// Forces gives, for a link that was removed, the activity that must run if it is true.
	Forces map[*tree.Link]*tree.Node

	copied, members nodeSet
}

// Has reports whether the slice has n itself.
func (s *Slice) Has(n *tree.Node) bool { return s.copied.has(n) }

// Summarises reports whether n is a member of some summary.
func (s *Slice) Summarises(n *tree.Node) bool { return s.members.has(n) }

type cutter struct {
	*Slice
	Request
	// kept are the nodes that must be copied; below lists those of each parent,
	// and the ends of links.
	kept  nodeSet
	below map[*tree.Node][]*tree.Node
	// undone are the scopes whose Compensate activities have been kept.
	undone map[*tree.Node]bool
	// late says that something was kept after its parent had been copied.
	late bool
	// parts says what the undoers of a flow are there for. calm is set within one
	// that only has to complete.
	parts map[*tree.Node]undoerPart
	calm  bool
}

// Cut returns a slice, in time linear in its size and in the number of notable
// children of its sequences.
func (a *Analysis) Cut(r Request) *Slice {
	c := &cutter{
		Slice: &Slice{Analysis: a}, Request: r,
		kept: newNodeSet(a.catalog.Process.Root), below: map[*tree.Node][]*tree.Node{}, undone: map[*tree.Node]bool{},
	}
	root := a.catalog.Process.Root
	c.kept.add(root)
	for _, n := range r.Keep {
		c.keep(n)
	}
	for c.late = true; c.late; {
		c.late, c.copied, c.members, c.Conditions, c.Forces = false, newNodeSet(root), newNodeSet(root), nil, nil
		c.parts = map[*tree.Node]undoerPart{}
		c.Root = c.copy(root)
	}
	return c.Slice
}

func (c *cutter) keep(n *tree.Node) {
	for ; !c.kept.has(n); n = n.Parent {
		c.kept.add(n)
		c.below[n.Parent] = append(c.below[n.Parent], n)
	}
}

// keepCallers keeps all that can run the compensation handler h: the Compensate
// activities around it, and the handlers that stand in for default ones.
func (c *cutter) keepCallers(h *tree.Node) {
	for scope := h.Parent.Parent; scope != nil && !c.undone[scope]; scope = scope.Parent {
		c.undone[scope] = true
		callers := c.compensates[scope]
		if scope.Kind == tree.Scope && catalog.Handler(scope, tree.CompensationHandler) != nil {
			callers = append(slices.Clip(callers), catalog.Handler(scope, tree.CompensationHandler))
		}
		for _, n := range callers {
			c.late = c.late || !c.kept.has(n)
			c.keep(n)
		}
	}
}

func (c *cutter) needs(n *tree.Node) bool {
	return c.kept.has(n) || c.of(n).expands() && c.parts[n] != justEnds || c.Branching && !c.of(n).outer.Trivial()
}

// activity returns what stands for an activity.
func (c *cutter) activity(n *tree.Node) *tree.Node {
	if c.needs(n) {
		defer func(calm bool) { c.calm = calm }(c.calm)
		c.calm = c.calm || c.parts[n] == justUndoes
		return c.copy(n)
	}
	s := c.summary(c.of(n).inner, n)
	s.Targets, s.Sources, s.Join, s.SuppressJoinFailure = n.Targets, n.Sources, n.Join, n.SuppressJoinFailure
	return s
}

func (c *cutter) summary(e tree.Ends, members ...*tree.Node) *tree.Node {
	first := members[0]
	if c.calm && e.Completes {
		e = completes
	}
	if e.Trivial() {
		members = nil
	}
	for _, m := range members {
		c.members.add(m)
	}
	return &tree.Node{ID: first.ID, End: first.End, Parent: first.Parent, Kind: tree.Summary, Outline: &tree.Outline{Ends: e, Members: members}}
}

// copy returns n itself if nothing below it is left out.
func (c *cutter) copy(n *tree.Node) *tree.Node {
	c.copied.add(n)
	if n.Cond != nil {
		c.Conditions = append(c.Conditions, n.Cond)
	}
	var children []*tree.Node
	links := n.Links
	switch n.Kind {
	case tree.Sequence:
		children = c.sequence(n)
	case tree.Flow:
		children, links = c.flow(n)
	case tree.Scope:
		children = c.scope(n)
	default:
		if n.Kind == tree.CompensationHandler {
			defer func(calm bool) { c.calm = calm }(c.calm)
			c.calm = false
			c.keepCallers(n)
		}
		// Arms are choices, and these scopes hold a request or say how a round went.
		whole := n.Kind == tree.If || n.Kind == tree.Pick || n.Each != nil && n.Each.Branches != nil ||
			catalog.IsEventHandler(n) && n.Kind == tree.OnMessage && n.Children[0].Kind == tree.Scope
		for _, child := range n.Children {
			if whole {
				children = append(children, c.copy(child))
			} else {
				children = append(children, c.activity(child))
			}
		}
	}
	if len(children) == 0 && len(n.Children) > 0 {
		children = []*tree.Node{c.summary(completes, n.Children[0])}
	}
	if slices.Equal(children, n.Children) && slices.Equal(links, n.Links) {
		return n
	}
	m := *n
	m.Children, m.Links = children, links
	return &m
}

func (c *cutter) scope(n *tree.Node) []*tree.Node {
	children := []*tree.Node{c.activity(n.Children[0])}
	for _, h := range n.Children[1:] {
		p := c.of(h)
		// Without a fault or termination handler, the default one would run.
		replaces := h.Kind == tree.Catch || h.Kind == tree.TerminationHandler
		if c.kept.has(h) || p.reached && (replaces || p.isNotable()) && (!c.calm || !catalog.IsEventHandler(h)) {
			children = append(children, c.copy(h))
		}
	}
	return children
}

func hasLinks(n *tree.Node) bool { return len(n.Targets)+len(n.Sources) > 0 }

// merges reports whether n can share a summary with its siblings.
func (c *cutter) merges(n *tree.Node) bool { return !c.needs(n) && !hasLinks(n) }

func (c *cutter) listed(n *tree.Node, more []*tree.Node) []*tree.Node {
	list := slices.Concat(c.below[n], c.of(n).notable, more)
	slices.SortFunc(list, byID)
	return slices.Compact(list)
}

func (c *cutter) sequence(n *tree.Node) (children []*tree.Node) {
	for list := c.listed(n, nil); len(list) > 0; {
		e, k := completes, 0
		for ; k < len(list) && c.merges(list[k]); k++ {
			e = e.Then(c.of(list[k]).inner)
		}
		if k == 0 {
			children, k = append(children, c.activity(list[0])), 1
		} else {
			children = append(children, c.summary(e, list[:k:k]...))
		}
		list = list[k:]
	}
	return children
}

// A nodeSet has a bit for each node of a process.
type nodeSet []uint64

func newNodeSet(root *tree.Node) nodeSet { return make(nodeSet, root.End/64+1) }

func (s nodeSet) add(n *tree.Node)      { s[n.ID/64] |= 1 << (n.ID % 64) }
func (s nodeSet) has(n *tree.Node) bool { return s[n.ID/64]&(1<<(n.ID%64)) != 0 }
