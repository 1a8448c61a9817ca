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
	// Solved, unless nil, spares it the work that the same point of another store has done.
	Solved *Solved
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
		w := st.worldOf(env)
		cases = st.numbered(at.Solved.get(at.reads, w, func() [][]learnt { return st.distinct(at.live, at.ways(w)) }))
	}
	at.known[string(st.key)] = cases
	return cases
}

// distinct turns worlds into what is known of the live terms, without repeats.
func (st *Store) distinct(live Set, worlds []world) (cases [][]learnt) {
	for _, w := range worlds {
		var facts []learnt
		for _, c := range slices.Backward(w.changes) {
			if st.stores(c.term) && live.Has(c.term.ID) && !slices.ContainsFunc(facts, func(l learnt) bool { return l.term == c.term }) {
				facts = append(facts, learnt{c.term, c.term.normal(c.fact)})
			}
		}
		if !slices.ContainsFunc(cases, func(other []learnt) bool { return slices.Equal(other, facts) }) {
			cases = append(cases, facts)
		}
	}
	return cases
}

func (st *Store) numbered(cases [][]learnt) [][]update {
	all := make([][]update, len(cases))
	for i, facts := range cases {
		all[i] = make([]update, len(facts))
		for k, l := range facts {
			all[i][k] = update{l.term, st.number(l.term, l.fact)}
		}
	}
	return all
}
