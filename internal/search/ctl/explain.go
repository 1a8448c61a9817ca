package ctl

import "slices"

// An explanation is a path of worlds that shows why a formula has its value.
type explanation struct {
	*labeller
	path []int32
	loop int  // where in path the last world was met before, or -1
	some bool // a path quantifier has been answered by this path
}

// explain returns a witness for a true formula or a counterexample to a false
// one. It returns nil when the value is a fact about all paths, or several.
func (l *labeller) explain(f *Formula, value bool) *explanation {
	e := &explanation{labeller: l, path: []int32{l.initial}, loop: -1}
	e.show(f, value)
	if !e.some {
		return nil
	}
	return e
}

func (e *explanation) here() int32 { return e.path[len(e.path)-1] }

// show extends the path from its last world, where f has the given value.
func (e *explanation) show(f *Formula, value bool) {
	switch {
	case f.Op == Not:
		e.show(f.Args[0], !value)
	case f.Op == And && !value, f.Op == Or && value, f.Op == Imply && value:
		e.showAny(claims(f, value))
	case f.Op == And, f.Op == Or, f.Op == Imply:
		e.showAll(claims(f, value))
	case f.Op == EX && value, f.Op == AX && !value:
		e.some = true
		e.step(e.certainly(f.Args[0], value))
		e.show(f.Args[0], value)
	case f.Op == EF && value, f.Op == AG && !value:
		e.reach(e.all(), e.certainly(f.Args[0], value))
		e.show(f.Args[0], value)
	case f.Op == EU && value:
		e.reach(e.certainly(f.Args[0], true), e.certainly(f.Args[1], true))
		e.show(f.Args[1], true)
	case f.Op == EG && value, f.Op == AF && !value:
		e.stay(e.certainly(f, value))
	case f.Op == AU && !value:
		failing := e.certainly(f, false)
		if !e.reach(failing, failing.intersect(e.certainly(f.Args[0], false))) {
			e.stay(failing)
		}
	}
}

// A claim is a formula with the value that would support its parent's.
type claim struct {
	f     *Formula
	value bool
}

func claims(f *Formula, value bool) []claim {
	all := make([]claim, len(f.Args))
	for i, arg := range f.Args {
		all[i] = claim{arg, value != (f.Op == Imply && i == 0)}
	}
	return all
}

// showAny follows the first of the true claims that has a path.
func (e *explanation) showAny(claims []claim) {
	some := e.some
	e.some = false
	for _, c := range claims {
		if !e.some && e.certainly(c.f, c.value).has(e.here()) {
			e.show(c.f, c.value)
		}
	}
	e.some = e.some || some
}

// showAll follows a claim if it is the only one that speaks of paths.
func (e *explanation) showAll(claims []claim) {
	claims = slices.DeleteFunc(claims, func(c claim) bool { return !c.f.isTemporal() })
	if len(claims) == 1 {
		e.show(claims[0].f, claims[0].value)
	}
}

func (f *Formula) isTemporal() bool {
	return f.Op >= AX || slices.ContainsFunc(f.Args, (*Formula).isTemporal)
}

// reach takes a shortest way, perhaps an empty one, through some worlds to a goal.
func (e *explanation) reach(through, goal set) bool {
	e.some = true
	return goal.has(e.here()) || e.search(through.has, goal.has)
}

// step goes to a next world that is in goal.
func (e *explanation) step(goal set) bool {
	return e.search(func(int32) bool { return false }, goal.has)
}

// stay follows a maximal path inside nodes: one that stops, if there is one.
func (e *explanation) stay(nodes set) {
	e.some = true
	if e.stops(e.here()) || e.search(nodes.has, func(n int32) bool { return nodes.has(n) && e.stops(n) }) {
		return
	}
	met := map[int32]int{}
	for {
		met[e.here()] = len(e.path) - 1
		if !e.step(nodes) {
			return // it goes beyond what is explored
		}
		if at, again := met[e.here()]; again {
			e.loop = at
			return
		}
	}
}

// search extends the path to a goal at least one step away, without an injected
// fault if it can.
func (e *explanation) search(through, goal func(int32) bool) bool {
	plain := func(n int32) bool { return !e.classes.injected[e.world(n).class] }
	return e.breadthFirst(func(n int32) bool { return through(n) && plain(n) }, func(n int32) bool { return goal(n) && plain(n) }) ||
		e.breadthFirst(through, goal)
}

// breadthFirst passes junctions freely, and counts only worlds.
func (e *explanation) breadthFirst(through, goal func(int32) bool) bool {
	start := e.here()
	from := map[int32]int32{} // the world before each node that has been met
	for queue := []int32{start}; len(queue) > 0; queue = queue[1:] {
		for nodes := slices.Clone(e.next.Successors(queue[0])); len(nodes) > 0; nodes = nodes[1:] {
			n := nodes[0]
			if _, met := from[n]; met || n == e.beyond {
				continue
			}
			from[n] = queue[0]
			switch {
			case e.isJunction(n):
				nodes = append(nodes, e.next.Successors(n)...)
			case goal(n):
				e.path = append(e.path, trail(from, start, n)...)
				return true
			case through(n):
				queue = append(queue, n)
			}
		}
	}
	return false
}

// trail lists the way from start, which it leaves out, to end.
func trail(from map[int32]int32, start, end int32) []int32 {
	way := []int32{end}
	for n := from[end]; n != start; n = from[n] {
		way = append(way, n)
	}
	slices.Reverse(way)
	return way
}
