package data

import (
	"encoding/binary"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/store"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// A point is a write, or a test with one of its values. A search meets it with
// few different facts, so it works out its cases once for each.
type point struct {
	ways func(world) []world
	// reads are the stored terms that its cases depend on.
	reads []*term
	live  set
	known map[string][][]update
}

type pointKey struct {
	cond  *tree.Expr
	value bool
	node  *tree.Node
}

// An update sets the cell of a term.
type update struct {
	term *term
	fact int32
}

// maxSplit is the most cases that the copies of one activity make.
const maxSplit = 64

func (p *plan) newPoint(reads []*term, live set, ways func(world) []world) *point {
	reads = slices.DeleteFunc(reads, func(x *term) bool { _, stored := p.cell[x]; return !stored })
	return &point{ways, reads, live, map[string][][]update{}}
}

func (p *plan) test(cond *tree.Expr, value bool) *point {
	key := pointKey{cond: cond, value: value}
	if p.points[key] == nil {
		f, live := p.tests[cond], p.live.afterTest[cond][0]
		if value {
			live = p.live.afterTest[cond][1]
		}
		p.points[key] = p.newPoint(f.terms(), live, func(w world) []world { return f.ways(w, value, nil) })
	}
	return p.points[key]
}

func (p *plan) write(n *tree.Node) *point {
	key := pointKey{node: n}
	if p.points[key] == nil {
		var reads []*term
		var live set
		for i, s := range p.writers[n] {
			live = p.live.afterStage[n][i]
			for _, a := range s {
				reads = append(reads, a.reads()...)
			}
		}
		p.points[key] = p.newPoint(reads, live, func(w world) []world { return p.afterStages(n, w) })
	}
	return p.points[key]
}

func (p *plan) afterStages(n *tree.Node, w world) []world {
	worlds, most := []world{w}, maxSplit
	if n.Kind == tree.Scope {
		most = 1
	}
	for i, s := range p.writers[n] {
		var next []world
		for _, w := range worlds {
			next = append(next, s.ways(w, most/len(worlds), p.live.afterStage[n][i])...)
		}
		worlds = next
	}
	return worlds
}

func (p *plan) cases(env store.Env, at *point) [][]update {
	p.key = p.key[:0]
	for _, x := range at.reads {
		p.key = binary.AppendUvarint(p.key, uint64(env.Get(x.home, p.cell[x])))
	}
	cases, known := at.known[string(p.key)]
	if !known {
		cases = p.distinct(at.live, at.ways(p.worldOf(env)))
		at.known[string(p.key)] = cases
	}
	return cases
}

func (p *plan) worldOf(env store.Env) world {
	return world{before: func(x *term) fact {
		if cell, stored := p.cell[x]; stored {
			return p.facts[env.Get(x.home, cell)]
		}
		return fact{}
	}}
}

// distinct turns worlds into updates of the live terms, without repeats.
func (p *plan) distinct(live set, worlds []world) (cases [][]update) {
	for _, w := range worlds {
		var updates []update
		for _, c := range slices.Backward(w.changes) {
			_, stored := p.cell[c.term]
			if stored && live.has(c.term.id) && !slices.ContainsFunc(updates, func(u update) bool { return u.term == c.term }) {
				updates = append(updates, update{c.term, p.number(c.term, c.fact)})
			}
		}
		if !slices.ContainsFunc(cases, func(other []update) bool { return slices.Equal(other, updates) }) {
			cases = append(cases, updates)
		}
	}
	return cases
}

func (p *plan) number(x *term, f fact) int32 {
	if f == x.normal(fact{}) {
		return 0
	}
	n, ok := p.numbers[f]
	if !ok {
		n = int32(len(p.facts))
		p.facts, p.numbers[f] = append(p.facts, f), n
	}
	return n
}

// take makes one case true, and forgets what nothing will read.
func (p *plan) take(env store.Env, at *point, way int) {
	updates := p.cases(env, at)[way]
	for _, home := range p.scopes {
		terms := p.cells[home]
		for cell, known := range env.View(home, len(terms)) {
			if known != 0 && !at.live.has(terms[cell].id) {
				env.Set(home, cell, 0)
			}
		}
	}
	for _, u := range updates {
		env.Set(u.term.home, p.cell[u.term], u.fact)
	}
}
