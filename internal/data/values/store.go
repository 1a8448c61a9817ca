package values

import (
	"slices"
)

// An Env is the data of one state: cells of integers, by scope. A cell holds the
// number of a fact, and 0 if nothing is known.
type Env interface {
	Get(scope, cell int) int32
	Set(scope, cell int, value int32)
	// View returns the first n cells for reading, or nil if the scope is not around.
	View(scope, n int) []int32
}

// Cells is the Env of a model with one scope. It can be a part of a state vector.
type Cells []int32

// Get implements [Env].
func (c Cells) Get(_, cell int) int32 { return c[cell] }

// Set implements [Env].
func (c Cells) Set(_, cell int, value int32) { c[cell] = value }

// View implements [Env].
func (c Cells) View(_, n int) []int32 { return c[:n] }

// A Store says what the cells of an [Env] mean. It belongs to one search, and is
// not safe for concurrent use.
type Store struct {
	stored []*Term
	// cell has, by the ID of a term, its cell or -1.
	cell    []int
	scopes  []scopeCells
	facts   []fact
	numbers map[fact]int32
	key     []byte
}

type scopeCells struct {
	scope int
	terms []*Term
}

// NewStore gives cells to the tested terms, and to all that their values come
// from, as far as they are in worthwhile. Any other term is unknown at every read.
func (ts *Table) NewStore(tested []*Term, worthwhile Set) *Store {
	st := &Store{cell: slices.Repeat([]int{-1}, len(ts.list)), facts: []fact{{}}, numbers: map[fact]int32{{}: 0}}
	index := map[int]int{}
	add := func(terms []*Term) {
		for _, t := range terms {
			if st.stores(t) || t.Volatile || !worthwhile.Has(t.ID) {
				continue
			}
			if _, known := index[t.Scope]; !known {
				index[t.Scope], st.scopes = len(st.scopes), append(st.scopes, scopeCells{scope: t.Scope})
			}
			s := &st.scopes[index[t.Scope]]
			st.cell[t.ID], s.terms, st.stored = len(s.terms), append(s.terms, t), append(st.stored, t)
		}
	}
	add(tested)
	for i := 0; i < len(st.stored); i++ { // the list grows
		for _, a := range st.stored[i].actions {
			add(a.Reads())
		}
	}
	return st
}

// Terms lists the terms that have a cell. A scope needs one cell for each of its own.
func (st *Store) Terms() []*Term { return st.stored }

func (st *Store) stores(t *Term) bool { return st.cell[t.ID] >= 0 }

func (st *Store) set(env Env, t *Term, f fact) {
	if st.stores(t) {
		env.Set(t.Scope, st.cell[t.ID], st.number(t, f))
	}
}

// Havoc forgets the value of a term.
func (st *Store) Havoc(env Env, t *Term) { st.set(env, t, fact{}) }

// Spoil forgets the values of the variables that a stage writes.
func (st *Store) Spoil(env Env, s Stage) {
	for _, c := range s.Havoc().ways(st.worldOf(env), 1, "")[0].changes {
		st.set(env, c.term, c.fact)
	}
}

// Fill makes a term exactly one node, of which nothing else is known.
func (st *Store) Fill(env Env, t *Term) { st.set(env, t, t.domain.exactly(t.domain.values)) }

// Forget forgets all terms but the live ones, so that states which differ only
// in what nothing will read are one.
func (st *Store) Forget(env Env, live Set) {
	for _, s := range st.scopes {
		for cell, known := range env.View(s.scope, len(s.terms)) {
			if known != 0 && !live.Has(s.terms[cell].ID) {
				env.Set(s.scope, cell, 0)
			}
		}
	}
}

// Interrupt is for a write that may have stopped anywhere. It keeps of each target
// what is true of it before the stages and after every one.
func (st *Store) Interrupt(env Env, stages []Stage) {
	start := st.worldOf(env)
	known, worlds := start, []world{start}
	for _, s := range stages {
		var next []world
		for _, w := range worlds {
			next = append(next, s.ways(w, maxSplit/len(worlds), "")...)
		}
		worlds = next
		for _, a := range s {
			for _, w := range worlds {
				known = known.with(change{term: a.Target, fact: known.get(a.Target).or(w.get(a.Target))})
			}
		}
	}
	for _, c := range known.changes {
		st.set(env, c.term, c.fact)
	}
}

func (st *Store) worldOf(env Env) world {
	return world{before: func(t *Term) fact {
		if st.stores(t) {
			return st.facts[env.Get(t.Scope, st.cell[t.ID])]
		}
		return fact{}
	}}
}

func (st *Store) number(x *Term, f fact) int32 {
	if f == x.normal(fact{}) {
		return 0
	}
	n, ok := st.numbers[f]
	if !ok {
		n = int32(len(st.facts))
		st.facts, st.numbers[f] = append(st.facts, f), n
	}
	return n
}
