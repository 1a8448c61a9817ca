package data

import "math"

// An action gives a term a new value. With only its target set, it forgets the old one.
type action struct {
	target *term
	// literals are the texts of which the target gets one.
	literals []string
	// source is the term whose value it gets, in the way that takes says.
	source *term
	takes  taking
	plus   float64
	// step, unless nil, is a term whose value plus is multiplied by.
	step *term
	// counter, unless nil, has to be a number for ifTrue and ifFalse to apply.
	counter *term
	// test is a condition whose value it gets, written as text.
	test *formula
	text string
	// received, unless nil, makes the copy happen only while that flag is not
	// set, and then makes given true first.
	received *term
	given    *formula
}

type taking uint8

const (
	allNodes  taking = iota // the same nodes, as below a copied element
	onlyNode                // the one node that the source has to select
	someNode                // the value of any of them
	firstNode               // the value of the first, or ""
	sum                     // that value as a number, with plus added
	noNodes                 // nothing, and there is no source
	noValue                 // what a variable is before its first write, and there is no source
	ifTrue                  // the value of a test if that is true, and otherwise any
	ifFalse                 // the same if it is false
)

// A stage is one copy or message. Its actions all read before any writes.
type stage []action

// spoiled returns a stage that forgets the variables which s writes.
func (s stage) spoiled() (spoiled stage) {
	for _, a := range s {
		if len(a.target.reads) > 0 {
			spoiled = append(spoiled, action{target: a.target})
		}
	}
	return spoiled
}

func (a *action) reads() (list []*term) {
	for _, t := range []*term{a.source, a.step, a.counter} {
		if t != nil {
			list = append(list, t)
		}
	}
	if a.test != nil {
		list = append(list, a.test.terms()...)
	}
	if a.received != nil {
		list = append(append(list, a.received), a.given.terms()...)
	}
	return list
}

// value returns what the action makes known, if it has no test.
func (a *action) value(w world) fact {
	d := a.target.domain
	var classes set
	switch {
	case a.takes == noNodes:
		return d.empty()
	case a.takes == noValue:
		classes = d.unset(a.target.place.kind())
	case a.takes == ifTrue || a.takes == ifFalse:
		if w.knows(a.source, func(c class) bool { return nonEmpty(c) == (a.takes == ifTrue) }) &&
			(a.counter == nil || w.get(a.counter).one && w.knows(a.counter, func(c class) bool { return !math.IsNaN(c.number) })) {
			classes = d.first(w.get(a.source))
		}
	case a.source == nil:
		classes = d.literals(a.literals...)
	case a.takes == allNodes:
		return w.get(a.source)
	case a.takes == onlyNode:
		classes = d.alone(w.get(a.source))
	case a.takes == someNode:
		classes = d.values.minus(w.get(a.source).none)
		if f := w.get(a.source); f.one {
			classes = d.alone(f)
		}
	case a.takes == firstNode:
		classes = d.first(w.get(a.source))
		if classes.has(missing) {
			classes = classes.minus(noNode).or(d.literals(""))
		}
	case a.step != nil:
		if c, ok := a.step.domain.only(a.step.domain.first(w.get(a.step))); ok && c.literal && !math.IsNaN(c.number) {
			classes = d.plus(d.first(w.get(a.source)), a.plus*c.number)
		}
	default:
		classes = d.plus(d.first(w.get(a.source)), a.plus)
	}
	if classes == "" { // nothing is known, or the copy would have failed
		return fact{}
	}
	return d.exactly(classes)
}

// knows reports whether the first node of a term passes a test in every case.
func (w world) knows(t *term, test func(class) bool) bool {
	return t.domain.first(w.get(t)).minus(t.domain.where(test)) == ""
}

// literals returns the classes of some texts, or none if one is not told apart.
func (d *domain) literals(texts ...string) (classes set) {
	for _, text := range texts {
		if d.byText[text] == missing {
			return ""
		}
		classes = classes.or(setOf(d.byText[text]))
	}
	return classes
}

// unset returns the classes of a simple variable that has never been written.
// The standard raises a fault on reading it. Engines that go on take it as
// empty, zero or false, or as equal to nothing.
func (d *domain) unset(k kind) set {
	return d.where(func(c class) bool {
		isDefault := k != text && c.text == "0" || k == boolean && c.text == "false"
		return c.literal && (c.text == "" || isDefault) || !c.literal && math.IsNaN(c.number) ||
			k != text && c.low < 0 && 0 < c.high
	}).minus(noNode)
}

// A draft is a stage under way: what has been read, and what is to be written.
type draft struct {
	world
	writes []change
}

func (d draft) write(c change) draft {
	c.written = true
	return draft{d.world, append(d.writes[:len(d.writes):len(d.writes)], c)}
}

// ways lists the cases after a stage, at most so many unless a given needs more.
// A source that is in shared is split as it is copied, so that later tests of it
// and of its copy agree. So is a counter as it counts: whether its loop can end
// must not depend on which other tests a slice has kept.
func (s stage) ways(w world, most int, shared set) []world {
	drafts := []draft{{world: w}}
	for i := range s {
		var next []draft
		for _, d := range drafts {
			next = append(next, s[i].ways(d, most/len(drafts), shared)...)
		}
		drafts = next
	}
	worlds := make([]world, len(drafts))
	for i, d := range drafts {
		worlds[i] = d.world
		worlds[i].changes = append(d.changes[:len(d.changes):len(d.changes)], d.writes...)
	}
	return worlds
}

func (a *action) ways(d draft, most int, shared set) (drafts []draft) {
	cases, domain := []world{d.world}, a.target.domain
	switch {
	case a.test != nil:
		return a.testWays(d, most)
	case a.received != nil && d.get(a.received) != a.received.normal(fact{}):
		return []draft{d.write(change{term: a.target})}
	case a.received != nil:
		if obeying := a.given.ways(d.world, true, nil); len(obeying) > 0 {
			cases = obeying
		}
	case a.source != nil && a.takes <= sum && shared.has(a.source.id):
		if split := a.split(d.world, domain); len(split) > 0 && len(split) <= most {
			cases = split
		}
	}
	for _, w := range cases {
		c := change{term: a.target, fact: a.value(w)}
		if a.takes < sum {
			c.from = a.source
		}
		drafts = append(drafts, draft{w, d.writes}.write(c))
	}
	return drafts
}

func (a *action) split(w world, d *domain) (cases []world) {
	known := w.get(a.source)
	if !known.one && a.takes != onlyNode {
		return nil
	}
	for _, block := range d.blocks {
		classes := d.alone(known).and(block)
		cases = w.narrowed(cases, a.source, d.exactly(classes), classes != "")
	}
	return cases
}

func (a *action) testWays(d draft, most int) (drafts []draft) {
	for _, value := range []bool{true, false} {
		result := action{target: a.target, literals: booleans[value][:1]}
		for _, w := range a.test.ways(d.world, value, nil) {
			drafts = append(drafts, draft{w, d.writes}.write(change{term: a.target, fact: result.value(w)}))
		}
	}
	if len(drafts) > max(most, 1) {
		result := action{target: a.target, literals: []string{"true", "false"}}
		return []draft{d.write(change{term: a.target, fact: result.value(d.world)})}
	}
	return drafts
}
