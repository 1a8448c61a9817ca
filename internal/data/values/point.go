package values

import (
	"encoding/binary"
	"slices"
)

// A Point is a write, or a test with one of its values. A search meets it with
// few different facts, so it works out its cases once for each.
type Point struct {
	ways func(world) []world
	// reads are the stored terms that its cases depend on.
	reads []*Term
	live  Set
	known map[string][][]update
	// computation, unless nil, takes the place of ways.
	computation *computation
}

// An update sets the cell of a term.
type update struct {
	term *Term
	fact int32
}

// maxSplit is the most cases that the copies of one activity make.
const maxSplit = 64

func (st *Store) newPoint(reads []*Term, live Set, ways func(world) []world) *Point {
	reads = slices.DeleteFunc(reads, func(t *Term) bool { return !st.stores(t) })
	return &Point{ways: ways, reads: reads, live: live, known: map[string][][]update{}}
}

// Test returns the point at which f has a value. live are the terms that may be read after it.
func (st *Store) Test(f *Formula, value bool, live Set) *Point {
	return st.newPoint(f.Terms(), live, func(w world) []world { return f.ways(w, value, nil) })
}

// Write returns the point that runs some stages in order, with the terms that are
// live after each. Unless split is set, a copy makes no cases.
func (st *Store) Write(stages []Stage, live []Set, split bool) *Point {
	var reads []*Term
	var last Set
	for i, s := range stages {
		reads, last = append(reads, s.Reads()...), live[i]
	}
	most := 1
	if split {
		most = maxSplit
	}
	return st.newPoint(reads, last, func(w world) []world {
		worlds := []world{w}
		for i, s := range stages {
			var next []world
			for _, w := range worlds {
				next = append(next, s.ways(w, most/len(worlds), live[i])...)
			}
			worlds = next
		}
		return worlds
	})
}

// Ways counts the ways in which a point can be passed, and leaves env as it is.
// A write has at least one, and so has one of the two values of a test.
func (st *Store) Ways(env Env, at *Point) int { return len(st.cases(env, at)) }

// Take passes a point in one of its ways, and forgets what nothing will read.
func (st *Store) Take(env Env, at *Point, way int) {
	updates := st.cases(env, at)[way]
	st.Forget(env, at.live)
	for _, u := range updates {
		env.Set(u.term.Scope, st.cell[u.term.ID], u.fact)
	}
}

func (st *Store) cases(env Env, at *Point) [][]update {
	st.key = st.key[:0]
	for _, x := range at.reads {
		st.key = binary.AppendUvarint(st.key, uint64(env.Get(x.Scope, st.cell[x.ID])))
	}
	cases, known := at.known[string(st.key)]
	switch {
	case known:
		return cases
	case at.computation != nil:
		cases = st.compute(at.computation, st.worldOf(env))
	default:
		cases = st.distinct(at.live, at.ways(st.worldOf(env)))
	}
	at.known[string(st.key)] = cases
	return cases
}

// distinct turns worlds into updates of the live terms, without repeats.
func (st *Store) distinct(live Set, worlds []world) (cases [][]update) {
	for _, w := range worlds {
		var updates []update
		for _, c := range slices.Backward(w.changes) {
			if st.stores(c.term) && live.Has(c.term.ID) && !slices.ContainsFunc(updates, func(u update) bool { return u.term == c.term }) {
				updates = append(updates, update{c.term, st.number(c.term, c.fact)})
			}
		}
		if !slices.ContainsFunc(cases, func(other []update) bool { return slices.Equal(other, updates) }) {
			cases = append(cases, updates)
		}
	}
	return cases
}
