package slice

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

func (c *cutter) flow(n *tree.Node) (children []*tree.Node, links []*tree.Link) {
	if c.shrinks(n) {
		children, links = c.shrunk(n)
		if children != nil {
			return children, links
		}
	}
	for _, l := range n.Links {
		c.keepEnd(l.Source)
		c.keepEnd(l.Target)
		if l.Cond != nil {
			c.Conditions = append(c.Conditions, l.Cond)
		}
	}
	var rest []*tree.Node
	for _, child := range c.listed(n, c.representatives(n)) {
		if c.merges(child) {
			rest = append(rest, child)
		} else {
			children = append(children, c.activity(child))
		}
	}
	return append(children, c.merged(rest)...), n.Links
}

// keepEnd gives the end of a link a place of its own, if only as a summary.
func (c *cutter) keepEnd(n *tree.Node) {
	c.keep(n.Parent)
	c.below[n.Parent] = append(c.below[n.Parent], n)
}

// representatives lists the twins that stand for the others; see twinsKept.
func (c *cutter) representatives(n *tree.Node) (list []*tree.Node) {
	for _, group := range c.of(n).groups {
		list = append(list, c.few(group)...)
	}
	for _, groups := range c.of(n).undoers {
		list = append(list, c.fewUndoers(groups)...)
	}
	return list
}

// few returns the first twins that nothing keeps.
func (c *cutter) few(group []*tree.Node) (list []*tree.Node) {
	for _, twin := range group {
		if len(list) == twinsKept && c.Reduce.Has(system.Twins) {
			break
		}
		if !c.kept.has(twin) {
			list = append(list, twin)
		}
	}
	return list
}

// merged summarises parallel branches as one. A branch can raise a fault while
// another is bound to exit, so one that can exit late stays apart. If the others
// lack some fault of its own, a second one has to.
func (c *cutter) merged(branches []*tree.Node) (summaries []*tree.Node) {
	e := c.beside(branches)
	for range 2 {
		i := slices.IndexFunc(branches, func(b *tree.Node) bool { return c.hopeful.of(b).inner.ExitsLate })
		if i < 0 {
			break
		}
		late := c.hopeful.of(branches[i]).inner
		summaries = append(summaries, c.summary(late, branches[i]))
		branches = slices.Delete(branches, i, i+1)
		e = c.beside(branches)
		if len(e.Or(late).Faults) == len(e.Faults) {
			break
		}
	}
	e.ExitsLate = false
	if len(branches) > 0 {
		summaries = append(summaries, c.summary(e, branches...))
	}
	return summaries
}

func (c *cutter) beside(branches []*tree.Node) tree.Ends {
	e := completes
	for _, b := range branches {
		e = e.Beside(c.hopeful.of(b).inner)
	}
	return e
}

func (c *cutter) shrinks(n *tree.Node) bool {
	return c.of(n).plain != nil && c.Reduce.Has(system.Links) && (!c.Waits || !c.canHang) &&
		!slices.ContainsFunc(n.Links, c.Observed) && !slices.ContainsFunc(n.Children, c.linksOut)
}

// linksOut reports whether a child has a link that its flow does not declare.
func (c *cutter) linksOut(child *tree.Node) bool {
	foreign := func(l *tree.Link) bool { return c.catalog.Links[l].Flow != child.Parent }
	return slices.ContainsFunc(child.Sources, foreign) || slices.ContainsFunc(child.Targets, foreign) ||
		len(c.below[child]) > 0 && c.crossed(child)
}

// crossed reports whether a link from further out ends within n. The order of
// dead paths then depends on the links as they are written.
func (c *cutter) crossed(n *tree.Node) bool {
	outer := func(l *tree.Link) bool { return !n.Contains(c.catalog.Links[l].Flow) }
	return slices.ContainsFunc(c.catalog.Process.Nodes[n.ID+1:n.End], func(m *tree.Node) bool {
		return slices.ContainsFunc(m.Sources, outer) || slices.ContainsFunc(m.Targets, outer)
	})
}

// shrunk copies a flow with as few links as it takes; see shrinking. It returns
// nothing if it cannot.
func (c *cutter) shrunk(n *tree.Node) (children []*tree.Node, links []*tree.Link) {
	stays := make([]bool, len(n.Children))
	var rest []*tree.Node
	for _, child := range c.listed(n, c.representatives(n)) {
		switch e := c.of(child).inner; {
		case c.merges(child):
			rest = append(rest, child)
		case c.needs(child) || !e.Completes || e.ExitsLate:
			stays[indexOf(child)] = true
		}
	}
	if !c.keepAborters(n, stays) {
		return nil, nil
	}
	s := c.of(n).plain.shrink(stays)
	copies := make([]*tree.Node, len(stays))
	if c.Forces == nil {
		c.Forces = map[*tree.Link]*tree.Node{}
	}
	for i, child := range n.Children {
		if stays[i] {
			copies[i] = new(*c.activity(child)) // it gets other links
			children = append(children, copies[i])
		}
		for _, a := range s.in[i] {
			if a.truth == tree.Unknown && s.forces[i] >= 0 && !s.always[i] {
				c.Forces[a.Link] = n.Children[s.forces[i]]
			}
		}
	}
	children = append(children, c.merged(rest)...)
	if children == nil {
		children = []*tree.Node{c.summary(completes, n.Children[0])}
	}
	return children, s.rewire(copies)
}
