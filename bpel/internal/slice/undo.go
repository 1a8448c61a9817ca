package slice

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// An undoer is a parallel branch that a summary could stand for, but that its
// compensation can fail. That is never forced, the first failure ends the whole
// compensation, and parallel branches are compensated in any order. So one
// branch that can fail in the same ways does for all, as long as it is not
// needed for anything else, and the others can be summarised after all.

// An undoerPart is what a slice needs an undoer for.
type undoerPart uint8

const (
	everything undoerPart = iota
	justEnds
	justUndoes
)

func (w *analyser) isUndoer(n *tree.Node) bool {
	p, hoped := w.of(n), w.hopeful.of(n)
	return p.pin == soft && !hoped.expands() && !p.undo.Exits && !p.undo.Raises(tree.Current) &&
		equal(p.inner, hoped.inner) && slices.Equal(w.offers(n).Faults, p.undo.Faults)
}

func equal(a, b tree.Ends) bool {
	return a.Completes == b.Completes && a.Exits == b.Exits && a.ExitsLate == b.ExitsLate && slices.Equal(a.Faults, b.Faults)
}

// offers returns ways in which compensating n can certainly fail, after a run of
// it in which every activity completes.
func (w *analyser) offers(n *tree.Node) (e tree.Ends) {
	p := w.hopeful.of(n)
	if w.of(n).pin == unpinned || !p.inner.Completes || len(n.Links) > 0 {
		return e
	}
	children := n.Children
	if n.Kind == tree.Scope {
		children = children[:1]
		if !w.hopeful.of(children[0]).inner.Completes {
			return e
		}
		if h := catalog.Handler(n, tree.CompensationHandler); h != nil {
			return abnormal(w.hopeful.of(h).inner)
		}
	}
	for _, c := range children {
		if w.hopeful.of(c).reached {
			e = e.Or(w.offers(c))
		}
	}
	return e
}

// failures describes how compensating n can fail. Faults that no handler tells
// apart are one: a rule that does would have kept n.
func (w *analyser) failures(n *tree.Node) string {
	var named []tree.FaultID
	for _, f := range w.of(n).undo.Faults {
		if _, ok := w.named[f]; !ok {
			w.named[f] = w.catalog.Singles(f)
		}
		if w.named[f] {
			named = append(named, f)
		}
	}
	return fmt.Sprint(named, len(named) < len(w.of(n).undo.Faults))
}

// fewUndoers chooses among undoers that fail alike, and gives each its part.
// One with two twins to raise its faults and to exit for it only has to complete.
func (c *cutter) fewUndoers(groups [][]*tree.Node) (list []*tree.Node) {
	var dedicated *tree.Node
	for _, group := range groups {
		few := c.few(group)
		list = append(list, few...)
		if dedicated == nil && len(few) == twinsKept {
			dedicated = few[0]
		}
	}
	for i, n := range list {
		switch {
		case !c.Reduce.Has(system.Twins):
		case n == dedicated:
			c.parts[n] = justUndoes
		case dedicated != nil || i >= twinsKept:
			c.parts[n] = justEnds
		}
	}
	return list
}
