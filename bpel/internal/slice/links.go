package slice

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// A linkGraph is the links of a flow in which they only join its children, an
// activity runs exactly when one of its links is true, and a false join is no
// fault. Nodes are indexes into the flow's children.
type linkGraph struct {
	order   []int32 // sources before their targets
	in, out [][]arc
	// always marks the children that run whatever the conditions are.
	always []bool
}

type arc struct {
	*tree.Link
	other int32
	truth tree.Truth
}

// surveyLinks finds out how much the links of a flow can decide.
func (w *analyser) surveyLinks(n *tree.Node) {
	direct, suppressed, open, fixed, plain := true, true, false, false, true
	for _, l := range n.Links {
		direct = direct && l.Source.Parent == n && l.Target.Parent == n && l.Target.Join == nil
		suppressed = suppressed && l.Target.SuppressJoinFailure
		open = open || l.Cond != nil || l.Otherwise
		fixed = fixed || l.Cond != nil && w.Truth(l.Cond) != tree.Unknown
		plain = plain && !l.Otherwise
		if w.catalog.Links[l].Crosses && (w.isolation || inHandler(l.Source, n)) {
			w.hangs(n) // the link is set only when its scope ends
		}
	}
	if len(n.Links) == 0 || !direct || open && !suppressed {
		return
	}
	for _, l := range n.Links {
		w.sure[l.Target] = true
	}
	w.of(n).simple = !fixed
	if plain {
		w.of(n).plain = w.graphOf(n)
	}
}

func inHandler(n, flow *tree.Node) bool {
	for ; n != flow; n = n.Parent {
		if n.Kind == tree.Catch || n.Kind == tree.TerminationHandler {
			return true
		}
	}
	return false
}

// links adds to the ends of n what its join and its own links can do.
func (w *analyser) links(n *tree.Node) {
	p := w.of(n)
	p.outer = p.inner
	for _, l := range n.Sources {
		p.outer = p.outer.Then(completes.Or(w.raises(w.catalog.Links[l].Early)))
	}
	switch {
	case len(n.Targets) == 0:
	case n.SuppressJoinFailure:
		p.outer.Completes = true
	case !w.sure[n]:
		p.outer = p.outer.With(w.catalog.JoinFailure)
	}
}

func indexOf(child *tree.Node) int32 {
	i, _ := slices.BinarySearchFunc(child.Parent.Children, child, byID)
	return int32(i)
}

func byID(a, b *tree.Node) int { return a.ID - b.ID }

func (w *analyser) graphOf(n *tree.Node) *linkGraph {
	size := len(n.Children)
	g := &linkGraph{in: make([][]arc, size), out: make([][]arc, size), always: make([]bool, size)}
	for _, l := range n.Links {
		from, to, truth := indexOf(l.Source), indexOf(l.Target), tree.True
		if l.Cond != nil {
			truth = w.Truth(l.Cond)
		}
		g.out[from], g.in[to] = append(g.out[from], arc{l, to, truth}), append(g.in[to], arc{l, from, truth})
	}
	waiting := make([]int, size)
	for i := range size {
		waiting[i] = len(g.in[i])
		if waiting[i] == 0 {
			g.order, g.always[i] = append(g.order, int32(i)), true
		}
	}
	for i := 0; i < len(g.order); i++ {
		for _, a := range g.out[g.order[i]] {
			g.always[a.other] = g.always[a.other] || g.always[g.order[i]] && a.truth == tree.True
			waiting[a.other]--
			if waiting[a.other] == 0 {
				g.order = append(g.order, a.other)
			}
		}
	}
	return g
}
