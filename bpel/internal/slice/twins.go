package slice

import (
	"encoding/binary"
	"fmt"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// twinsKept is how many unwatched parallel branches of one shape a slice keeps.
// In one run of a flow only three can matter: one whose fault stops the flow,
// one whose compensation fails, and one that exits. The others can complete, or
// be terminated before they start, and so are not missed.
const twinsKept = 3

// classify gives n its shape, and sorts the children of a Sequence or Flow.
func (w *analyser) classify(n *tree.Node) {
	p := w.of(n)
	if n.Kind == tree.Sequence || n.Kind == tree.Flow {
		var twins, undoers []*tree.Node
		for _, child := range n.Children {
			switch c := w.of(child); {
			case !c.reached || !c.isNotable():
			case n.Kind == tree.Sequence || c.shape == 0 || !w.hopeful.of(child).outer.Completes || hasLinks(child):
				p.notable = append(p.notable, child)
			case w.isUndoer(child):
				undoers = append(undoers, child)
			default:
				twins = append(twins, child)
			}
		}
		p.groups = groupBy(twins, func(c *tree.Node) int32 { return w.of(c).shape })
		for _, alike := range groupBy(undoers, w.failures) {
			p.undoers = append(p.undoers, groupBy(alike, func(c *tree.Node) int32 { return w.hopeful.of(c).shape }))
		}
	}
	if p.pin != hard && !p.loops && (!p.steered || !p.expands()) && (p.pin == unpinned || !w.catalog.Of(n).Linked) {
		p.shape = w.shapeOf(n)
	}
}

// groupBy keeps the order of the nodes, and of the first of each group.
func groupBy[K comparable](nodes []*tree.Node, key func(*tree.Node) K) (groups [][]*tree.Node) {
	index := map[K]int{}
	for _, n := range nodes {
		k := key(n)
		if _, ok := index[k]; !ok {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], n)
	}
	return groups
}

// shapeOf numbers what a slice would keep of n.
func (w *analyser) shapeOf(n *tree.Node) int32 {
	p := w.of(n)
	if p.pin == unpinned && p.inner.Trivial() {
		return 1
	}
	key := appendEnds(w.key[:0], p.inner)
	if p.pin != unpinned {
		key = appendEnds(append(key, byte(n.Kind)), w.raises(w.catalog.Of(n).Early))
		key = w.appendTraits(key, n)
		for _, child := range n.Children {
			switch c := w.of(child); {
			case !c.reached, n.Kind == tree.Sequence && !c.isNotable():
			case c.shape == 0 || len(child.Targets) > 0:
				return 0
			default:
				key = binary.AppendUvarint(w.appendTraits(append(key, byte(child.Kind)*boolByte(!isActivity(child))), child), uint64(c.shape))
			}
		}
	}
	w.key = key
	if w.shapes[string(key)] == 0 {
		w.shapes[string(key)] = int32(len(w.shapes) + 2)
	}
	return w.shapes[string(key)]
}

func isActivity(n *tree.Node) bool { return n.Kind < tree.Branch }

// appendTraits adds what steers a node besides its children.
func (w *analyser) appendTraits(key []byte, n *tree.Node) []byte {
	switch {
	case isActivity(n) && w.of(n).pin == unpinned:
		return key
	case n.Cond != nil:
		return append(key, byte(w.Truth(n.Cond)))
	case n.Each != nil:
		return fmt.Append(key, n.Each.Parallel, catalog.Rounds(n.Each))
	case n.Catches != nil && n.Catches.Variable != nil:
		v := n.Catches.Variable
		return fmt.Append(key, n.Catches.Name, v.Message, v.Element, v.Type)
	case n.Catches != nil:
		return fmt.Append(key, n.Catches.Name)
	case n.Target != nil:
		return fmt.Append(key, n.Target.ID)
	default:
		return append(key, boolByte(n.ExitOnStandardFault), boolByte(n.Repeats))
	}
}

func appendEnds(key []byte, e tree.Ends) []byte {
	key = append(key, boolByte(e.Completes), boolByte(e.Exits), boolByte(e.ExitsLate))
	for _, f := range e.Faults {
		key = binary.AppendUvarint(key, uint64(f+2))
	}
	return append(key, 0)
}

func boolByte(b bool) byte {
	if b {
		return 1
	}
	return 0
}
