package values

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/difference"
)

// WithRelations returns s with one more action for each family whose members it writes. Every
// stage of a finished table needs that. The action has a target of its own, so it is
// kept wherever the relations are live, even if the member that is written is not.
func (s Stage) WithRelations() Stage {
	var added Stage
	for _, a := range s {
		if a.Target.family == nil {
			continue
		}
		i := slices.IndexFunc(added, func(b Action) bool { return b.Target == a.Target.family.term })
		if i < 0 {
			i, added = len(added), append(added, Action{Target: a.Target.family.term})
		}
		added[i].follows = append(added[i].follows, a)
	}
	for i, a := range added {
		if fam := a.follows[0].Target.family; !a.relates() && IDs(fam.members).Minus(a.follows.Writes()) == "" {
			added[i].follows = nil // it only forgets
		}
	}
	return append(slices.Clip(s), added...)
}

// relates reports whether an action on relations can make a new one.
func (a *Action) relates() bool {
	return slices.ContainsFunc(a.follows, func(b Action) bool { return b.link() != nil })
}

// link returns how the new value of the target can relate to the source, or nil.
func (a *Action) link() *link {
	if a.Source == nil || a.Target.family == nil || a.Source.family != a.Target.family || a.Step != nil {
		return nil
	}
	plus, exact := difference.NumberOf(a.Plus)
	if a.Takes > Sum || a.Takes == SomeNode || !exact {
		return nil
	}
	return &link{left: a.Target, relation: "=", right: a.Source, plus: plus, identity: a.Takes != Sum}
}

// linkIn is link, if that holds in w. A sum that is no number can have any rank, unless it may be
// compared as a text, which is "NaN" whatever was added.
func (a *Action) linkIn(w world) *link {
	switch {
	case a.Received != nil && w.get(a.Received) != a.Received.normal(fact{}):
		return nil
	case a.Takes == Sum && a.link() != nil && a.Target.Kind != Number && a.Target.Kind != Numeral && !w.knows(a.Source, class.isNumber):
		return nil
	default:
		return a.link()
	}
}

// relationReads lists what an action on relations depends on.
func (a *Action) relationReads() []*Term {
	list := []*Term{a.Target}
	for _, b := range a.follows {
		if b.Received != nil {
			list = append(list, b.Received)
		}
		if b.Takes == Sum && b.link() != nil {
			list = append(list, b.Source)
		}
	}
	return list
}

// relationsAfter gives the old values of the written members other variables, links the
// new ones to their sources, and keeps what follows for the members as they then are.
func (a *Action) relationsAfter(w world) fact {
	const old = 1 << 30
	fam, written := a.follows[0].Target.family, a.follows.Writes()
	before := func(variable int) int {
		switch {
		case !written.Has(max(variable, -variable) - 1):
			return variable
		case variable < 0:
			return variable - old
		default:
			return variable + old
		}
	}
	list := unpackRelations(w.get(fam.term).relations)
	for i, c := range list {
		list[i].Left, list[i].Right = before(c.Left), before(c.Right)
	}
	for i, b := range a.follows {
		if l := b.linkIn(w); l != nil && !a.follows[i+1:].Writes().Has(b.Target.ID) {
			list = append(list, l.comparisons(l.left.rank(), before(l.right.rank()))...)
		}
	}
	list, _ = difference.Project(list, nil, func(variable int) bool { return -old < variable && variable < old })
	unsure := slices.DeleteFunc(unpackRelations(w.get(fam.term).ifNumbers), func(c comparison) bool {
		return before(c.Left) != c.Left || before(c.Right) != c.Right
	})
	return fact{relations: fam.pack(list), ifNumbers: fam.pack(unsure)}
}
