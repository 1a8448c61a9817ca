package values

import (
	"encoding/binary"
	"slices"
)

// A fact is what a run has found out about the nodes that a term selects. The
// zero fact says nothing. Tests narrow it, so that a value is split into cases
// only as far as the run has asked.
type fact struct {
	// one says that there is exactly one node.
	one bool
	// notFirst are the classes that the first node is not in; with missing, there is one.
	notFirst Set
	// none are the classes that no node is in.
	none Set
	// some packs sets of classes, each of which has a node.
	some string
	// relations packs those of a family, for its own term, or is what a computation knows.
	// ifNumbers packs those that hold only if both their sides are numbers, which is not known yet.
	relations, ifNumbers string
}

// exactly is the fact of one node in one of some classes.
func (d *domain) exactly(classes Set) fact {
	return fact{one: true, notFirst: d.values.Minus(classes).Or(noNode)}
}

// empty is the fact of no node.
func (d *domain) empty() fact { return fact{notFirst: d.values, none: d.values} }

// or returns what is known if one of two facts is true.
func (f fact) or(g fact) fact {
	both := fact{one: f.one && g.one, notFirst: f.notFirst.And(g.notFirst), none: f.none.And(g.none)}
	if f.some == g.some {
		both.some = f.some
	}
	if f.relations == g.relations && f.ifNumbers == g.ifNumbers {
		both.relations, both.ifNumbers = f.relations, f.ifNumbers
	}
	return both
}

// first returns the classes that the first node can be in, or missing.
func (d *domain) first(f fact) Set { return d.values.Or(noNode).Minus(f.notFirst) }

// alone returns the classes that the node can be in if there is exactly one.
func (d *domain) alone(f fact) Set {
	classes := d.values.Minus(f.notFirst)
	for _, s := range unpack(f.some) {
		classes = classes.And(s)
	}
	return classes
}

// The three ways to narrow a fact report whether it can still be true.

func (d *domain) withFirst(f fact, classes Set) (fact, bool) {
	f.notFirst = f.notFirst.Or(d.first(f).Minus(classes))
	return f, d.first(f) != ""
}

func (d *domain) withSome(f fact, classes Set) (fact, bool) {
	classes = classes.Minus(f.none).Minus(noNode)
	if f.one || d.first(f).Minus(classes) == "" {
		return d.withFirst(f, classes)
	}
	sets := unpack(f.some)
	if !slices.ContainsFunc(sets, func(s Set) bool { return s.Minus(classes) == "" }) && classes != d.values.Minus(f.none) {
		f.some = pack(append(sets, classes))
	}
	f, ok := d.withFirst(f, d.values)
	return f, ok && classes != ""
}

func (d *domain) withNone(f fact, classes Set) (fact, bool) {
	classes = classes.Minus(noNode)
	if !f.one {
		f.none = f.none.Or(classes)
	}
	sets := unpack(f.some)
	for i, s := range sets {
		sets[i] = s.Minus(classes)
		if sets[i] == "" {
			return f, false
		}
	}
	f.some = pack(sets)
	return d.withFirst(f, d.first(f).Minus(classes))
}

func pack(sets []Set) string {
	slices.Sort(sets)
	var packed []byte
	for _, s := range slices.Compact(sets) {
		packed = append(binary.BigEndian.AppendUint16(packed, uint16(len(s))), s...)
	}
	return string(packed)
}

func unpack(packed string) (sets []Set) {
	for packed != "" {
		end := 2 + int(packed[0])<<8 + int(packed[1])
		sets, packed = append(sets, Set(packed[2:end])), packed[end:]
	}
	return sets
}
