package values

import (
	"slices"
	"strconv"
)

// A Table has the terms of one model. Conditions and actions are added first, and
// then [Table.Finish] is called once. After that it is safe for concurrent use.
// The zero Table is empty.
type Table struct {
	list  []*Term
	byKey map[string]*Term
	atoms []*Formula
	pairs []*Formula
}

// Terms lists the terms by their IDs.
func (ts *Table) Terms() []*Term { return ts.list }

// Intern returns the term with a key, which it creates at the first call.
func (ts *Table) Intern(key string, create func() Term) *Term {
	if t := ts.byKey[key]; t != nil {
		return t
	}
	if ts.byKey == nil {
		ts.byKey = map[string]*Term{}
	}
	t := create()
	t.ID, t.group = len(ts.list), &t
	ts.list, ts.byKey[key] = append(ts.list, &t), &t
	return &t
}

// Add enters an action, so that its terms share a domain which has its literals.
// Every action that is run has to be entered, unless it only forgets.
func (ts *Table) Add(a Action) {
	if a.Source != nil {
		a.Target.join(a.Source)
	}
	if a.Step != nil {
		a.Target.join(a.Step)
	}
	a.Target.literals = append(a.Target.literals, a.Literals...)
	a.Target.mention(a.Literals...)
	a.Target.counts = a.Target.counts || a.Takes == Sum && a.Plus != 0
	a.Target.actions = append(a.Target.actions, a)
}

// AsReceived returns f over terms that nothing writes, and calls paired with each
// of its terms and the one that stands for its first value. An input then copies
// that one: see [Action.Received].
func (ts *Table) AsReceived(f *Formula, paired func(t, first *Term)) *Formula {
	firstValue := func(t *Term) *Term {
		if t == nil {
			return nil
		}
		value := ts.Intern("given "+strconv.Itoa(t.ID), func() Term { return Term{Single: true, Auxiliary: true} })
		value.join(t)
		paired(t, value)
		return value
	}
	g := *f
	g.term, g.other, g.args = firstValue(f.term), firstValue(f.other), nil
	for _, a := range f.args {
		g.args = append(g.args, ts.AsReceived(a, paired))
	}
	if g.passes != nil {
		ts.atoms = append(ts.atoms, &g)
	}
	if g.op == pair {
		g.given, ts.pairs = true, append(ts.pairs, &g)
	}
	return &g
}

// Related returns the terms that share a domain with one of known, and are not volatile.
func (ts *Table) Related(known Set) Set {
	groups := map[*domain]bool{}
	for id := range known.All() {
		groups[ts.list[id].domain] = true
	}
	return IDs(slices.DeleteFunc(slices.Clone(ts.list), func(t *Term) bool { return t.Volatile || !groups[t.domain] }))
}

// atom returns a test of a term, which has to tell the literals from all else.
func (ts *Table) atom(o op, t *Term, test func(class) bool, literals ...string) *Formula {
	t.literals = append(t.literals, literals...)
	f := &Formula{op: o, term: t, passes: test}
	ts.atoms = append(ts.atoms, f)
	return f
}

// maxBlocks is the most cases that a copy splits a value into, so that later
// tests of its source and of its target agree.
const maxBlocks = 16

// Finish gives every group its domain, and every atom its classes. Each stage then needs [Stage.WithRelations].
func (ts *Table) Finish() {
	for _, t := range ts.list {
		if l := t.leader(); l != t {
			l.literals = append(l.literals, t.literals...)
			l.mentions = append(l.mentions, t.mentions...)
			l.counts, l.numeric = l.counts || t.counts, l.numeric || t.numeric
		}
	}
	tooLarge := map[*domain]bool{}
	for _, t := range ts.list {
		l := t.leader()
		if l.domain == nil {
			slices.Sort(l.literals)
			l.literals = slices.Compact(l.literals)
			l.domain = newDomain(l.literals[:min(len(l.literals), maxLiterals)], l.counts)
			l.domain.blocks, tooLarge[l.domain] = []Set{l.domain.values}, len(l.literals) > maxLiterals
			for _, text := range l.mentions {
				if i := l.domain.byText[text]; i != missing {
					l.domain.classes[i].mentioned = true
				}
			}
		}
		t.domain, t.numeric, t.Volatile = l.domain, l.numeric, t.Volatile || tooLarge[l.domain]
	}
	for _, f := range ts.atoms {
		d := f.term.domain
		if tooLarge[d] {
			*f = *anything
			continue
		}
		f.classes = d.where(f.passes)
		d.splitAt(f.classes)
		if f.fails != nil {
			f.failing = d.where(f.fails)
			d.splitAt(f.failing)
		}
	}
	for _, t := range ts.list {
		if t.leader() == t && t.counts {
			t.domain.splitByOrder(t.literals)
		}
	}
	ts.findFamilies()
}

// splitByOrder parts a counter that has passed a literal from one that has not,
// as far as maxBlocks allows. Only one of them may come to it by counting on.
func (d *domain) splitByOrder(literals []string) {
	for _, text := range literals {
		coarser, n := d.blocks, ToNumber(text)
		d.splitAt(d.where(func(c class) bool { return c.number > n }))
		if d.blocks == nil {
			d.blocks = coarser
		}
	}
}

func (d *domain) splitAt(classes Set) {
	var blocks []Set
	for _, b := range d.blocks {
		blocks = append(blocks, b.And(classes), b.Minus(classes))
	}
	d.blocks = slices.DeleteFunc(blocks, func(b Set) bool { return b == "" })
	if len(d.blocks) > maxBlocks {
		d.blocks = nil
	}
}
