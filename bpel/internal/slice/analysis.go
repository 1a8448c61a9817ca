// Package slice cuts a process down to what one question is about.
//
// A subtree in which nothing is watched can affect the rest only through how it
// ends, and when: it completes, raises a fault, or exits. Its own steps are
// silent and can be put off at will, so one silent step that chooses among those
// ends gives the same watched runs, outcomes and endless runs. An [Analysis]
// computes the ends of every subtree once. Where they do not tell the whole
// story the subtree is pinned, and every slice keeps its structure.
package slice

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Setting is what an analysis assumes.
type Setting struct {
	Faults system.Faults
	// Truth gives the value of a condition that is the same in every run.
	Truth func(*tree.Expr) tree.Truth
	// Steered reports whether data decides a condition, so that a summary must
	// not treat it as a free choice. It may be nil.
	Steered func(*tree.Expr) bool
}

// An Analysis knows how each part of a process can end. It is safe for
// concurrent use.
type Analysis struct {
	Setting
	catalog *catalog.Catalog
	nodes   []part
	// compensates lists the Compensate activities of each scope's handlers.
	compensates map[*tree.Node][]*tree.Node
	// canHang says that a run may get stuck or be endless.
	canHang bool
	traits
	// hopeful is the analysis in which no compensation fails. It is this one if none can.
	hopeful *Analysis
}

// traits are what a process has somewhere.
type traits struct{ isolation, requests, crossings bool }

// A part is what is known of one subtree.
type part struct {
	// inner are its ends once it starts; outer include waiting for its links and
	// setting them. Both are exact unless it is pinned, and else include the exact ones.
	inner, outer tree.Ends
	// undo are the faults and exits of the compensation handlers within it.
	undo tree.Ends
	pin  pin
	// steered says that data decides a condition in it; loops, whether a loop ends.
	steered, loops bool
	// opens says that it takes a request which expects a reply.
	opens bool
	// reached says that it can start if its parent does.
	reached bool
	// shape is equal for subtrees that no slice without them can tell apart, or 0.
	shape int32
	// notable are the children of a Sequence or Flow that do more than complete.
	// A Flow has those that have twins in groups instead.
	notable []*tree.Node
	groups  [][]*tree.Node
	// undoers are the children of a Flow that are pinned only because their
	// compensation can fail: by how it can, and then in groups of twins.
	undoers [][][]*tree.Node
	// simple says that the links of a Flow let each child run; plain, unless nil,
	// that they can be shrunk.
	simple bool
	plain  *linkGraph
}

// A pin says why a subtree keeps its structure.
type pin uint8

const (
	unpinned pin = iota
	// soft: it has more than one effect, such as completing and later failing to
	// be compensated, but shares nothing with its siblings.
	soft
	// hard: it shares requests, messages, variables or links, or may never end.
	hard
)

var completes = tree.Ends{Completes: true}

// Analyse takes time linear in the size of the process.
func Analyse(c *catalog.Catalog, s Setting) *Analysis {
	hopeful, fails := analyse(c, s, nil)
	if !fails {
		return hopeful
	}
	a, _ := analyse(c, s, hopeful)
	return a
}

// analyse takes every compensation to succeed if hopeful is nil, and reports
// whether one may not.
func analyse(c *catalog.Catalog, s Setting, hopeful *Analysis) (*Analysis, bool) {
	a := &Analysis{Setting: s, catalog: c, nodes: make([]part, len(c.Facts)), compensates: map[*tree.Node][]*tree.Node{}, hopeful: hopeful}
	if hopeful == nil {
		a.hopeful = a
	}
	w := &analyser{Analysis: a, shapes: map[string]int32{}, targeted: map[*tree.Node]bool{}, sure: map[*tree.Node]bool{}, named: map[tree.FaultID]bool{}}
	for _, n := range c.Process.Nodes {
		a.isolation = a.isolation || n.Isolated
		a.requests = a.requests || catalog.Opens(n)
		for _, l := range n.Links {
			a.crossings = a.crossings || c.Links[l].Crosses
		}
		if n.Kind == tree.Compensate {
			subject := c.Of(n).Subject
			a.compensates[subject], w.targeted[n.Target] = append(a.compensates[subject], n), true
		}
	}
	w.visit(c.Process.Root, false)
	return a, w.undoFails
}

func (a *Analysis) of(n *tree.Node) *part { return &a.nodes[n.ID] }

// expands reports whether no summary can stand for the subtree.
func (p *part) expands() bool {
	return p.pin != unpinned || p.loops || p.steered && !p.inner.Trivial()
}

func (p *part) isNotable() bool { return p.expands() || !p.outer.Trivial() }

// Unreachable lists the nodes that the structure alone keeps every run from.
func (a *Analysis) Unreachable() (list []*tree.Node) {
	nodes := a.catalog.Process.Nodes
	for i := 1; i < len(nodes); i++ {
		if n := nodes[i]; !a.of(n).reached {
			list, i = append(list, nodes[i:n.End]...), n.End-1
		}
	}
	return list
}

// Loops lists the outermost loops whose end may depend on data.
func (a *Analysis) Loops() (list []*tree.Node) {
	nodes := a.catalog.Process.Nodes
	for i := 0; i < len(nodes); i++ {
		switch n := nodes[i]; {
		case !a.of(n).loops:
			i = n.End - 1
		case a.isSteeredLoop(n):
			list, i = append(list, n), n.End-1
		}
	}
	return list
}

// CanAlwaysFail reports whether a loop, and each within it whose end may depend on data,
// can raise a fault in every round, whatever the data. That is a way out of them all.
func (a *Analysis) CanAlwaysFail(loop *tree.Node) bool {
	return !slices.ContainsFunc(a.catalog.Process.Nodes[loop.ID:loop.End], func(n *tree.Node) bool {
		hasRounds := n.Kind == tree.While || n.Kind == tree.RepeatUntil
		return a.isSteeredLoop(n) && (!hasRounds || len(a.raises(a.catalog.Of(n).Early).Faults) == 0 && !a.offersFault(n.Children[0]))
	})
}

// offersFault reports whether no run can complete n without a chance of a fault leaving it.
func (a *Analysis) offersFault(n *tree.Node) bool {
	switch p := a.of(n); {
	case len(n.Targets) > 0:
		return false
	case !p.steered && p.pin == unpinned:
		return len(p.inner.Faults) > 0
	default:
		return n.Kind == tree.Sequence && slices.ContainsFunc(n.Children, a.offersFault)
	}
}

// HasRequests reports whether the process takes a request that expects a reply.
func (a *Analysis) HasRequests() bool { return a.requests }

// CanHang reports whether a run may get stuck or be endless.
func (a *Analysis) CanHang() bool { return a.canHang }

// Steering counts the conditions that every slice keeps because data decides
// them, and those of them that something else can run beside.
func (a *Analysis) Steering() (count, parallel int) {
	nodes := a.catalog.Process.Nodes
	for i := 0; i < len(nodes); i++ {
		switch n := nodes[i]; {
		case !a.of(n).expands():
			i = n.End - 1
		case a.steers(n.Cond):
			count++
			if a.catalog.Of(n).Concurrent {
				parallel++
			}
		}
	}
	return count, parallel
}
