package values

import (
	"math"
	"slices"
)

// An Action gives a term a new value. With only its target set, it forgets the old one.
type Action struct {
	Target *Term
	// Literals are the texts of which the target gets one.
	Literals []string
	// Source is the term whose value it gets, in the way that Takes says.
	Source *Term
	Takes  Transfer
	Plus   float64
	// Step, unless nil, is a term whose value Plus is multiplied by.
	Step *Term
	// Counter, unless nil, has to be a number for IfTrue and IfFalse to apply.
	Counter *Term
	// test is a condition whose value it gets, written as text.
	test *Formula
	text string
	// untrue, unless nil, is the condition that the test is false. If it is neither, the target gets null.
	untrue *Formula
	// Received, unless nil, makes the copy happen only while that flag is not
	// set, and then makes Given true first.
	Received *Term
	Given    *Formula
	// follows, unless nil, are the actions on the members of a family whose relations the target has.
	follows Stage
}

// A Transfer says what an action takes from its source.
type Transfer uint8

// The transfers.
const (
	AllNodes  Transfer = iota // the same nodes, as below a copied element
	OnlyNode                  // the one node that the source has to select
	SomeNode                  // the value of any of them
	FirstNode                 // the value of the first, or ""
	Sum                       // that value as a number, with Plus added
	NoNodes                   // nothing, and there is no source
	NoValue                   // what a variable is before its first write, and there is no source
	IfTrue                    // the value of a test if that is true, and otherwise any
	IfFalse                   // the same if it is false
)

// A Stage is one copy or message. Its actions all read before any writes.
type Stage []Action

// Havoc returns a stage that forgets the values of variables which s writes.
func (s Stage) Havoc() (forgets Stage) {
	for _, a := range s {
		if follows := a.follows.Havoc(); !a.Target.Auxiliary && (follows != nil || a.follows == nil) {
			forgets = append(forgets, Action{Target: a.Target, follows: follows})
		}
	}
	return forgets
}

// Reads lists the terms that its actions read.
func (s Stage) Reads() (list []*Term) {
	for i := range s {
		list = append(list, s[i].Reads()...)
	}
	return list
}

// Writes returns the targets of its actions.
func (s Stage) Writes() Set {
	ids := make([]int, len(s))
	for i := range s {
		ids[i] = s[i].Target.ID
	}
	return SetOf(ids...)
}

// Reads lists the terms that the result depends on, some more than once.
func (a *Action) Reads() (list []*Term) {
	if a.follows != nil {
		return a.relationReads()
	}
	for _, t := range []*Term{a.Source, a.Step, a.Counter} {
		if t != nil {
			list = append(list, t)
		}
	}
	if a.test != nil {
		list = append(list, a.test.Terms()...)
	}
	if a.untrue != nil {
		list = append(list, a.untrue.Terms()...)
	}
	if a.Received != nil {
		list = append(append(list, a.Received), a.Given.Terms()...)
	}
	return list
}

// value returns what the action makes known, if it has no test.
func (a *Action) value(w world) fact {
	d := a.Target.domain
	var classes Set
	switch {
	case a.Takes == NoNodes:
		return d.empty()
	case a.Takes == NoValue:
		classes = d.unset(a.Target.Kind)
	case a.Takes == IfTrue || a.Takes == IfFalse:
		if w.knows(a.Source, func(c class) bool { return nonEmpty(c) == (a.Takes == IfTrue) }) &&
			(a.Counter == nil || w.get(a.Counter).one && w.knows(a.Counter, func(c class) bool { return !math.IsNaN(c.number) })) {
			classes = d.first(w.get(a.Source))
		}
	case a.Source == nil:
		classes = d.literals(a.Literals...)
	case a.Takes == AllNodes:
		return w.get(a.Source)
	case a.Takes == OnlyNode:
		classes = d.alone(w.get(a.Source))
	case a.Takes == SomeNode:
		classes = d.values.Minus(w.get(a.Source).none)
		if f := w.get(a.Source); f.one {
			classes = d.alone(f)
		}
	case a.Takes == FirstNode:
		classes = d.first(w.get(a.Source))
		if classes.Has(missing) {
			classes = classes.Minus(noNode).Or(d.literals(""))
		}
	case a.Target.Kind == Dynamic && !w.knows(a.Source, class.isNumber): // the dialects differ on what else can be added to
	case a.Step != nil:
		if c, ok := a.Step.domain.only(a.Step.domain.first(w.get(a.Step))); ok && c.literal && !math.IsNaN(c.number) {
			classes = d.plus(d.first(w.get(a.Source)), a.Plus*c.number)
		}
	default:
		classes = d.plus(d.first(w.get(a.Source)), a.Plus)
	}
	if classes == "" { // nothing is known, or the copy would have failed
		return fact{}
	}
	return d.exactly(classes)
}

// knows reports whether the first node of a term passes a test in every case.
func (w world) knows(t *Term, test func(class) bool) bool {
	return t.domain.first(w.get(t)).Minus(t.domain.where(test)) == ""
}

// literals returns the classes of some texts, or none if one is not told apart.
func (d *domain) literals(texts ...string) (classes Set) {
	for _, text := range texts {
		if d.byText[text] == missing {
			return ""
		}
		classes = classes.Or(SetOf(d.byText[text]))
	}
	return classes
}

// unset returns the classes of a simple variable that has never been written.
// The standard raises a fault on reading it. Engines that go on take it as
// empty, zero or false, or as equal to nothing.
func (d *domain) unset(k Kind) Set {
	return d.where(func(c class) bool {
		isDefault := k != Text && c.text == "0" || k == Boolean && c.text == "false"
		return c.literal && (c.text == "" || isDefault) || !c.literal && math.IsNaN(c.number) ||
			k != Text && c.low < 0 && 0 < c.high
	}).Minus(noNode)
}

// A draft is a stage under way: what has been read, and what is to be written.
type draft struct {
	world
	writes []change
}

// write may use the room in d.writes, which is why a draft that is split gives that up.
func (d draft) write(c change) draft {
	c.written = true
	return draft{d.world, append(d.writes, c)}
}

// ways lists the cases after a stage, at most so many unless a given needs more.
// A source that is in shared is split as it is copied, so that later tests of it
// and of its copy agree. So is a counter as it counts: whether its loop can end
// must not depend on which other tests a slice has kept.
func (s Stage) ways(w world, most int, shared Set) []world {
	if len(s) == 0 {
		return []world{w}
	}
	drafts, next := []draft{{world: w, writes: make([]change, 0, len(s))}}, []draft(nil)
	for i := range s {
		for _, d := range drafts {
			next = s[i].ways(d, most/len(drafts), shared, next)
		}
		drafts, next = next, drafts[:0]
	}
	worlds := make([]world, len(drafts))
	for i, d := range drafts {
		worlds[i] = d.world
		worlds[i].changes = append(d.changes[:len(d.changes):len(d.changes)], d.writes...)
	}
	return worlds
}

// ways appends the cases after the action.
func (a *Action) ways(d draft, most int, shared Set, drafts []draft) []draft {
	cases, domain := []world{d.world}, a.Target.domain
	switch {
	case a.follows != nil:
		return append(drafts, d.write(change{term: a.Target, fact: a.relationsAfter(d.world)}))
	case a.test != nil:
		d.writes = slices.Clip(d.writes)
		return append(drafts, a.testWays(d, most)...)
	case a.Received != nil && d.get(a.Received) != a.Received.normal(fact{}):
		return append(drafts, d.write(change{term: a.Target}))
	case a.Received != nil:
		if obeying := a.Given.ways(d.world, true, nil); len(obeying) > 0 {
			cases = obeying
		}
	case a.Source != nil && a.Takes <= Sum && shared.Has(a.Source.ID):
		if split := a.split(d.world, domain); len(split) > 0 && len(split) <= most {
			cases = split
		}
	}
	if len(cases) > 1 {
		d.writes = slices.Clip(d.writes)
	}
	for _, w := range cases {
		c := change{term: a.Target, fact: a.value(w)}
		if a.Takes < Sum {
			c.from = a.Source
		} else {
			c.link = a.linkIn(w)
		}
		drafts = append(drafts, draft{w, d.writes}.write(c))
	}
	return drafts
}

func (a *Action) split(w world, d *domain) (cases []world) {
	known := w.get(a.Source)
	if !known.one && a.Takes != OnlyNode {
		return nil
	}
	for _, block := range d.blocks {
		classes := d.alone(known).And(block)
		cases = w.narrowed(cases, a.Source, d.exactly(classes), classes != "")
	}
	return cases
}

func (a *Action) testWays(d draft, most int) (drafts []draft) {
	texts, tests := []string{"true", "false"}, []*Formula{a.test, negate(a.test)}
	if a.untrue != nil {
		texts, tests = append(texts, null), []*Formula{a.test, a.untrue, negate(or(a.test, a.untrue))}
	}
	for i, test := range tests {
		result := Action{Target: a.Target, Literals: texts[i : i+1]}
		for _, w := range test.ways(d.world, true, nil) {
			drafts = append(drafts, draft{w, d.writes}.write(change{term: a.Target, fact: result.value(w)}))
		}
	}
	if len(drafts) > max(most, 1) {
		result := Action{Target: a.Target, Literals: texts}
		return []draft{d.write(change{term: a.Target, fact: result.value(d.world)})}
	}
	return drafts
}
