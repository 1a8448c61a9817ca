package slice

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// A shrinking removes from a link graph the children that only pass a status on.
//
// What remains of them is, for each child that stays, which others must end
// before it, and whether their running makes it run, lets it run, or neither.
// Choosing freely among those loses one thing: two children that stay may both
// be forced by the same open choice. So a child also stays if it may or may not
// run, forces one that stays, and has a path to another.
type shrinking struct {
	*linkGraph
	stays []bool
	// forces is the child that stays and must run if this one does, or -1.
	forces []int32
}

func (g *linkGraph) shrink(stays []bool) *shrinking {
	const none, many = -1, -2
	s := &shrinking{g, stays, make([]int32, len(stays))}
	reaches := make([]int32, len(stays))
	for _, i := range slices.Backward(g.order) {
		reaches[i], s.forces[i] = none, none
		for _, a := range g.out[i] {
			if a.truth == tree.True && s.forces[a.other] != none {
				s.forces[i] = s.forces[a.other]
			}
			r := reaches[a.other]
			if reaches[i] == none {
				reaches[i] = r
			} else if r != none && r != reaches[i] {
				reaches[i] = many
			}
		}
		stays[i] = stays[i] || reaches[i] == many && s.forces[i] != none && !g.always[i]
		if stays[i] {
			reaches[i], s.forces[i] = i, i
		}
	}
	return s
}

// An influence is what one child's running means for another.
type influence uint8

const (
	unrelated influence = iota
	precedes
	allows
	forces
)

// influences says how each child bears on the target, along paths through
// children that do not stay.
func (s *shrinking) influences(target int32) []influence {
	on := make([]influence, len(s.stays))
	on[target] = forces
	for _, i := range slices.Backward(s.order) {
		if on[i] == unrelated || i != target && s.stays[i] {
			continue
		}
		for _, a := range s.in[i] {
			through := [...]influence{tree.Unknown: allows, tree.True: forces, tree.False: precedes}[a.truth]
			on[a.other] = max(on[a.other], min(on[i], through))
		}
	}
	on[target] = unrelated
	return on
}

// rewire joins the copies of the children that stay, which are indexed like the
// originals, and returns the new links.
func (s *shrinking) rewire(copies []*tree.Node) (links []*tree.Link) {
	for _, c := range copies {
		if c != nil {
			c.Sources, c.Targets = nil, nil
		}
	}
	unknown := &tree.Join{Op: tree.JoinUnknown}
	for t, target := range copies {
		if target == nil || len(s.in[t]) == 0 {
			continue
		}
		join, free := &tree.Join{Op: tree.JoinOr}, false
		for i, influence := range s.influences(int32(t)) {
			if influence == unrelated || copies[i] == nil {
				free = free || influence >= allows && s.always[i]
				continue
			}
			l := &tree.Link{Source: copies[i], Target: target}
			links, l.Source.Sources, target.Targets = append(links, l), append(l.Source.Sources, l), append(target.Targets, l)
			switch ran := (&tree.Join{Op: tree.JoinLink, Link: l}); influence {
			case forces:
				join.Args = append(join.Args, ran)
			case allows:
				join.Args = append(join.Args, &tree.Join{Op: tree.JoinAnd, Args: []*tree.Join{ran, unknown}})
			}
		}
		target.Join = join
		if s.always[t] {
			target.Join = &tree.Join{Op: tree.JoinAnd}
		} else if free {
			join.Args = append(join.Args, unknown)
		}
	}
	return links
}
