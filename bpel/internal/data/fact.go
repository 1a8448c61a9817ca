package data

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
	notFirst set
	// none are the classes that no node is in.
	none set
	// some packs sets of classes, each of which has a node.
	some string
}

// exactly is the fact of one node in one of some classes.
func (d *domain) exactly(classes set) fact {
	return fact{one: true, notFirst: d.values.minus(classes).or(noNode)}
}

// empty is the fact of no node.
func (d *domain) empty() fact { return fact{notFirst: d.values, none: d.values} }

// or returns what is known if one of two facts is true.
func (f fact) or(g fact) fact {
	both := fact{one: f.one && g.one, notFirst: f.notFirst.and(g.notFirst), none: f.none.and(g.none)}
	if f.some == g.some {
		both.some = f.some
	}
	return both
}

// first returns the classes that the first node can be in, or missing.
func (d *domain) first(f fact) set { return d.values.or(noNode).minus(f.notFirst) }

// alone returns the classes that the node can be in if there is exactly one.
func (d *domain) alone(f fact) set {
	classes := d.values.minus(f.notFirst)
	for _, s := range unpack(f.some) {
		classes = classes.and(s)
	}
	return classes
}

// The three ways to narrow a fact report whether it can still be true.

func (d *domain) withFirst(f fact, classes set) (fact, bool) {
	f.notFirst = f.notFirst.or(d.first(f).minus(classes))
	return f, d.first(f) != ""
}

func (d *domain) withSome(f fact, classes set) (fact, bool) {
	classes = classes.minus(f.none).minus(noNode)
	if f.one || d.first(f).minus(classes) == "" {
		return d.withFirst(f, classes)
	}
	sets := unpack(f.some)
	if !slices.ContainsFunc(sets, func(s set) bool { return s.minus(classes) == "" }) && classes != d.values.minus(f.none) {
		f.some = pack(append(sets, classes))
	}
	f, ok := d.withFirst(f, d.values)
	return f, ok && classes != ""
}

func (d *domain) withNone(f fact, classes set) (fact, bool) {
	classes = classes.minus(noNode)
	if !f.one {
		f.none = f.none.or(classes)
	}
	sets := unpack(f.some)
	for i, s := range sets {
		sets[i] = s.minus(classes)
		if sets[i] == "" {
			return f, false
		}
	}
	f.some = pack(sets)
	return d.withFirst(f, d.first(f).minus(classes))
}

func pack(sets []set) string {
	slices.Sort(sets)
	var packed []byte
	for _, s := range slices.Compact(sets) {
		packed = append(binary.BigEndian.AppendUint16(packed, uint16(len(s))), s...)
	}
	return string(packed)
}

func unpack(packed string) (sets []set) {
	for packed != "" {
		end := 2 + int(packed[0])<<8 + int(packed[1])
		sets, packed = append(sets, set(packed[2:end])), packed[end:]
	}
	return sets
}
