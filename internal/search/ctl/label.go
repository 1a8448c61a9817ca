package ctl

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A labeller finds the nodes at which each part of a formula is true (Clarke,
// Emerson and Sistla, 1986), in time linear in the graph for each part.
//
// A graph that is explored only in part gives two answers: a hopeful one, for
// which every formula is true beyond what is explored, and a cautious one, for
// which none is. The truth lies between them.
type labeller struct {
	*kripke
	ctx  context.Context
	done map[labelKey]set
}

type labelKey struct {
	f    *Formula
	hope bool
}

// certainly returns the nodes at which f is known to have the given value.
func (l *labeller) certainly(f *Formula, value bool) set {
	if value {
		return l.where(f, false)
	}
	return l.whereNot(f, false)
}

func (l *labeller) whereNot(f *Formula, hope bool) set { return l.where(f, !hope).complement() }

// where returns the nodes at which f is true. The answer means nothing once
// the context is done.
func (l *labeller) where(f *Formula, hope bool) set {
	key := labelKey{f, hope && !l.space.Complete()}
	if nodes, ok := l.done[key]; ok {
		return nodes
	}
	if l.ctx.Err() != nil {
		return l.none()
	}
	nodes := l.compute(f, hope)
	nodes.put(l.beyond, hope)
	l.done[key] = nodes
	return nodes
}

func (l *labeller) compute(f *Formula, hope bool) set {
	switch f.Op {
	case True:
		return l.all()
	case False:
		return l.none()
	case Event, Enabled, Matches, Possible, Compare:
		return l.atom(f, hope)
	case Not:
		return l.whereNot(f.Args[0], hope)
	case And:
		return l.conjunction(f.Args, l.where, hope)
	case Or:
		return l.conjunction(f.Args, l.whereNot, !hope).complement()
	case Imply:
		return l.where(f.Args[0], !hope).intersect(l.whereNot(f.Args[1], !hope)).complement()
	case EX:
		return l.someNext(l.where(f.Args[0], hope))
	case AX:
		return l.someNext(l.whereNot(f.Args[0], !hope)).complement()
	case EF:
		return l.someUntil(l.all(), l.where(f.Args[0], hope))
	case AG:
		return l.someUntil(l.all(), l.whereNot(f.Args[0], !hope)).complement()
	case AF:
		return l.allUntil(l.all(), l.where(f.Args[0], hope))
	case EG:
		return l.allUntil(l.all(), l.whereNot(f.Args[0], !hope)).complement()
	case EU:
		return l.someUntil(l.where(f.Args[0], hope), l.where(f.Args[1], hope))
	default:
		return l.allUntil(l.where(f.Args[0], hope), l.where(f.Args[1], hope))
	}
}

func (l *labeller) conjunction(args []*Formula, label func(*Formula, bool) set, hope bool) set {
	nodes := l.all()
	for _, arg := range args {
		nodes = nodes.intersect(label(arg, hope))
	}
	return nodes
}

func (k *kripke) none() set { return newSet(k.size()) }
func (k *kripke) all() set  { return k.none().complement() }

// atom labels the worlds with a part that names something.
func (k *kripke) atom(f *Formula, hope bool) set {
	atom, nodes := k.query.Atoms[f], k.none()
	if f.Op == Enabled {
		return k.enabling(atom, hope)
	}
	for i, w := range k.worlds {
		n := k.beyond + 1 + int32(i)
		if f.Op != Event {
			nodes.put(n, compare(f, atom, k.space.At(w.state)))
			continue
		}
		ends := slices.ContainsFunc(atom.Outcomes, func(o system.Outcome) bool { return w.ends == 1<<o })
		nodes.put(n, k.classes.matches(w.class, f) || ends || hope && len(atom.Outcomes) > 0 && k.ahead[w.state]&unknown != 0)
	}
	return nodes
}

func compare(f *Formula, atom *Atom, state system.State) bool {
	value := func(t Term, places []*system.Activity) int {
		sum := t.Number
		if marking, ok := state.(system.Marking); ok {
			for _, p := range places {
				sum += marking.Tokens(p)
			}
		}
		return sum
	}
	switch left, right := value(f.Left, atom.Left), value(f.Right, atom.Right); {
	case f.Op != Compare:
		return left > 0
	case left < right:
		return f.Relation == "<" || f.Relation == "<=" || f.Relation == "!="
	case left > right:
		return f.Relation == ">" || f.Relation == ">=" || f.Relation == "!="
	default:
		return f.Relation == "=" || f.Relation == "<=" || f.Relation == ">="
	}
}

// enabling returns the worlds in which one of the atom's steps can come next.
func (k *kripke) enabling(atom *Atom, hope bool) set {
	wanted := make([]bool, len(k.steps))
	for _, step := range atom.Steps {
		wanted[step] = true
	}
	nodes := k.none()
	var seeds []int32
	for s := range k.beyond {
		steps := k.space.Step[k.states.First[s]:k.states.First[s+1]]
		if hope && k.ahead[s]&unknown != 0 || slices.ContainsFunc(steps, func(x system.StepID) bool { return wanted[x] }) {
			nodes.put(s, true)
			seeds = append(seeds, s)
		}
	}
	return k.throughJunctions(nodes, seeds)
}

func (k *kripke) someNext(goal set) set { return k.throughJunctions(k.none(), k.worldsIn(goal)) }

// throughJunctions adds what leads to a seed by way of junctions alone.
func (k *kripke) throughJunctions(nodes set, seeds []int32) set {
	k.backwards(seeds, func(n int32) bool {
		fresh := !nodes.has(n)
		nodes.put(n, true)
		return fresh && k.isJunction(n)
	})
	return nodes
}

func (k *kripke) someUntil(before, goal set) set {
	nodes, seeds := k.seeded(goal)
	k.backwards(seeds, func(n int32) bool {
		if nodes.has(n) || !k.isJunction(n) && !before.has(n) {
			return false
		}
		nodes.put(n, true)
		return true
	})
	return nodes
}

// allUntil takes a node in once all its successors are in. A world with none
// is never reached, which is right: its only path stops short of the goal.
func (k *kripke) allUntil(before, goal set) set {
	nodes, seeds := k.seeded(goal)
	arrived := make([]int32, k.size())
	k.backwards(seeds, func(n int32) bool {
		arrived[n]++
		if nodes.has(n) || int(arrived[n]) < len(k.next.Successors(n)) || !k.isJunction(n) && !before.has(n) {
			return false
		}
		nodes.put(n, true)
		return true
	})
	return nodes
}

func (k *kripke) seeded(goal set) (set, []int32) {
	nodes, seeds := k.none(), k.worldsIn(goal)
	for _, n := range seeds {
		nodes.put(n, true)
	}
	return nodes, seeds
}

func (k *kripke) worldsIn(nodes set) []int32 {
	var worlds []int32
	for n := k.beyond; int(n) < k.size(); n++ {
		if nodes.has(n) {
			worlds = append(worlds, n)
		}
	}
	return worlds
}

// backwards offers enter every edge into a seed or into a node that it accepted.
func (k *kripke) backwards(stack []int32, enter func(from int32) bool) {
	for len(stack) > 0 {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, from := range k.previous.Successors(n) {
			if enter(from) {
				stack = append(stack, from)
			}
		}
	}
}
