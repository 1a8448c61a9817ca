package values

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/bpelcheck/bpelcheck/internal/data/difference"
)

// A family is the terms of one domain and one scope, if two of them are compared with each
// other. What a run knows of how its members relate is the fact of one more term, so it is
// stored, kept live and forgotten like any other. A model without such comparisons has none.
//
// The relations are comparisons between the first nodes of members. Each has two variables in
// them: its identity, which only tells equal values from unequal ones, and its rank. The rank of
// a number is that number. Any other value has some rank too, such that texts and dates keep their
// order. So a bound on a rank restricts a member only as far as that is a number.
type family struct {
	term    *Term
	members []*Term
	// reach is the largest constant that a relation keeps. That makes them finitely many.
	reach difference.Number
	// typed says that values carry their types, so that equal numbers are equal values.
	// mixed says that they have several types, and hasText that a literal is no number.
	typed, mixed, hasText bool
}

type comparison = difference.Comparison[int]

// maxMembers keeps a family's relations cheap to work with.
const maxMembers = 12

// rank numbers the variable for that. The one for the identity is its negative.
func (t *Term) rank() int { return t.ID + 1 }

func (fam *family) member(variable int) *Term {
	return fam.members[slices.IndexFunc(fam.members, func(t *Term) bool { return t.rank() == max(variable, -variable) })]
}

// findFamilies takes the compared terms first, and then those that their values can pass through.
func (ts *Table) findFamilies() {
	type key struct {
		*domain
		scope int
	}
	families := map[key]*family{}
	admit := func(t *Term) {
		if fam := families[key{t.domain, t.Scope}]; fam != nil && t.family == nil && t.canRelate() && len(fam.members) < maxMembers {
			t.family, fam.members = fam, append(fam.members, t)
			for _, a := range t.actions {
				fam.widen(a.Plus)
			}
		}
	}
	for _, f := range ts.pairs {
		k := key{f.term.domain, f.term.Scope}
		if f.other.Scope != k.scope || !f.term.canRelate() || !f.other.canRelate() {
			continue
		}
		if families[k] == nil {
			families[k] = ts.newFamily(f.term, f.gives != nil)
		}
		families[k].widen(f.plus.Float())
		admit(f.term)
		admit(f.other)
	}
	for _, t := range ts.list {
		admit(t)
	}
}

func (t *Term) canRelate() bool { return !t.Volatile && !t.Unrelated }

func (ts *Table) newFamily(t *Term, typed bool) *family {
	term := ts.Intern("relations of "+strconv.Itoa(t.ID), func() Term { return Term{Scope: t.Scope, Unrelated: true, domain: t.domain} })
	fam, types := &family{term: term, typed: typed}, map[[2]bool]bool{}
	for _, c := range t.domain.classes {
		if c.literal && c.text != null && c.text != oddTrue {
			types[[2]bool{c.isNumber(), c.isBoolean()}], fam.hasText = true, fam.hasText || !c.isNumber()
		}
	}
	fam.mixed = typed && len(types) > 1
	return fam
}

func (fam *family) widen(by float64) {
	if n, ok := difference.NumberOf(math.Abs(by) + fam.reach.Float()); ok {
		fam.reach = n
	} else if n, ok := difference.NumberOf(math.Ceil(math.Abs(by) + fam.reach.Float())); ok {
		fam.reach = n
	}
}

var relationSigns = []string{"=", "!=", "<", "<=", ">", ">="}

// pack loosens the comparisons whose constants are out of reach, which only adds runs.
func (fam *family) pack(list []comparison) string {
	var packed []byte
	for _, c := range list {
		if c.Plus > fam.reach || c.Plus < -fam.reach {
			outward := map[bool]string{true: ">", false: "<"}[c.Plus > 0]
			if c.Relation != "=" && c.Relation[:1] != outward {
				continue
			}
			c.Relation, c.Plus = outward, min(max(c.Plus, -fam.reach), fam.reach)
		}
		for _, n := range []int64{int64(c.Left), int64(slices.Index(relationSigns, c.Relation)), int64(c.Right), int64(c.Plus)} {
			packed = binary.AppendVarint(packed, n)
		}
	}
	return string(packed)
}

func unpackRelations(text string) (list []comparison) {
	packed := []byte(text)
	next := func() int64 {
		n, size := binary.Varint(packed)
		packed = packed[size:]
		return n
	}
	for len(packed) > 0 {
		list = append(list, comparison{Left: int(next()), Relation: relationSigns[next()], Right: int(next()), Plus: difference.Number(next())})
	}
	return list
}

// A link is a relation that a test or a sum brings about.
type link struct {
	left, right *Term
	relation    string
	plus        difference.Number
	// identity says that it compares the values as wholes, and not their ranks.
	// ifNumbers says that it holds only if both are numbers.
	identity, ifNumbers bool
}

func (l link) comparisons(left, right int) []comparison {
	ranks := comparison{Left: left, Relation: l.relation, Right: right, Plus: l.plus}
	identities := comparison{Left: -left, Relation: l.relation, Right: -right}
	switch {
	case !l.identity:
		return []comparison{ranks}
	case l.relation == "=":
		return []comparison{identities, ranks}
	default:
		return []comparison{identities}
	}
}

// linked appends the world in which a link holds as well, if that is possible.
func (w world) linked(buf []world, l link) []world {
	fam, added := l.left.family, l.comparisons(l.left.rank(), l.right.rank())
	known, possible := w.get(fam.term), true
	if l.ifNumbers {
		list := append(unpackRelations(known.ifNumbers), added...)
		slices.SortFunc(list, difference.Compare)
		known.ifNumbers = fam.pack(slices.Compact(list))
	} else {
		known, possible = fam.adding(known, added)
	}
	if possible {
		known, possible = w.promoted(fam, known)
	}
	switch {
	case !possible:
		return buf
	case known == w.get(fam.term):
		return append(buf, w)
	default:
		return w.with(change{term: fam.term, fact: known, link: &l}).settled(buf, fam)
	}
}

func (fam *family) adding(known fact, more []comparison) (_ fact, possible bool) {
	list, possible := difference.Simplify(append(unpackRelations(known.relations), more...), nil)
	known.relations = fam.pack(list)
	return known, possible
}

// promoted takes the condition from each relation whose sides have turned out to be numbers.
func (w world) promoted(fam *family, known fact) (_ fact, possible bool) {
	var sure, unsure []comparison
	for _, c := range unpackRelations(known.ifNumbers) {
		if w.knows(fam.member(c.Left), class.isNumber) && w.knows(fam.member(c.Right), class.isNumber) {
			sure = append(sure, c)
		} else {
			unsure = append(unsure, c)
		}
	}
	if sure == nil {
		return known, true
	}
	known.ifNumbers = fam.pack(unsure)
	return fam.adding(known, sure)
}

// settled appends w with the facts of a family narrowed to what its relations allow, unless
// that is nothing. So when a member is overwritten, the others keep what followed from it.
func (w world) settled(buf []world, fam *family) []world {
	for again := w.get(fam.term) != (fact{}); again; {
		known, possible := w.promoted(fam, w.get(fam.term))
		allowed, ok := w.allowed(fam, unpackRelations(known.relations))
		if !possible || !ok {
			return buf
		}
		if known != w.get(fam.term) {
			w = w.with(change{term: fam.term, fact: known, implied: true})
		}
		again = false
		for _, t := range fam.members {
			f, possible := t.domain.withFirst(w.get(t), allowed[t])
			if !possible {
				return buf
			}
			if f != w.get(t) {
				w, again = w.with(change{term: t, fact: f, implied: true}), true
			}
		}
	}
	return append(buf, w)
}

// allowed returns the classes of each member that fit the facts of the others.
func (w world) allowed(fam *family, relations []comparison) (map[*Term]Set, bool) {
	d, allowed, ranks := fam.term.domain, map[*Term]Set{}, []comparison(nil)
	for _, t := range fam.members {
		allowed[t] = d.first(w.get(t))
		ranks = append(ranks, d.hull(allowed[t], t.rank())...)
	}
	for _, c := range relations {
		switch a, b := fam.member(c.Left), fam.member(c.Right); {
		case c.Left > 0:
			ranks = append(ranks, c)
		case c.Relation == "=":
			allowed[a], allowed[b] = allowed[a].And(d.alike(allowed[b])), allowed[b].And(d.alike(allowed[a]))
		default:
			allowed[a], allowed[b] = allowed[a].Minus(d.sole(allowed[b])), allowed[b].Minus(d.sole(allowed[a]))
			if fam.typed && w.knows(a, class.isNumber) && w.knows(b, class.isNumber) {
				ranks = append(ranks, comparison{Left: a.rank(), Relation: "!=", Right: b.rank()})
			}
		}
	}
	ranks, ok := difference.Simplify(ranks, nil)
	for _, c := range ranks {
		if c.Right == 0 {
			t := fam.member(c.Left)
			allowed[t] = allowed[t].And(d.where(func(x class) bool { return !x.isNumber() || x.admits(c.Relation, c.Plus.Float()) }))
		}
	}
	return allowed, ok
}

// admits reports whether some number of a class stands in a relation to n.
func (c class) admits(relation string, n float64) bool {
	switch {
	case c.low == c.high:
		return compareNumbers(c.number, relation, n)
	case relation == "!=":
		return true
	default:
		return (relation[0] == '>' || c.low < n) && (relation[0] == '<' || c.high > n)
	}
}

// hull bounds a variable that lies in some classes, if all of them are numbers.
func (d *domain) hull(classes Set, variable int) (bounds []comparison) {
	low, high, above, below := math.Inf(1), math.Inf(-1), ">", "<"
	for i := range classes.All() {
		low, high = min(low, d.classes[i].low), max(high, d.classes[i].high)
	}
	for i := range classes.All() {
		if d.classes[i].high == low {
			above = ">="
		}
		if d.classes[i].low == high {
			below = "<="
		}
	}
	if n, ok := difference.NumberOf(low); ok {
		bounds = append(bounds, comparison{Left: variable, Relation: above, Plus: n})
	}
	if n, ok := difference.NumberOf(high); ok {
		bounds = append(bounds, comparison{Left: variable, Relation: below, Plus: n})
	}
	return bounds
}

// alike returns the classes whose values some engine can find equal to one in these.
func (d *domain) alike(classes Set) Set {
	spans, empty := map[[2]float64]bool{}, d.literals("").Or(noNode)
	for i := range classes.All() {
		if c := d.classes[i]; c.isNumber() {
			spans[[2]float64{c.low, c.high}] = true
		}
	}
	if classes.Meets(empty) {
		classes = classes.Or(empty)
	}
	return classes.Or(d.where(func(c class) bool { return spans[[2]float64{c.low, c.high}] }))
}

// sole returns classes if they are one literal, and otherwise none.
func (d *domain) sole(classes Set) Set {
	if c, ok := d.only(classes); ok && c.literal {
		return classes
	}
	return ""
}
