package rybu

import (
	"fmt"
	"maps"
	"slices"

	"github.com/agnivade/levenshtein"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A scope has the names that some code can use.
type scope struct {
	variables *table[*domain]
	partners  *table[*server]
	// index, unless empty, names the number of this copy of a process.
	index  string
	number int64
}

// A table gives slots to names, and to the elements of arrays. The type in a
// slot is nil if its declaration has a mistake, and nothing more is said of it.
type table[T any] struct {
	of    string // such as "variable"
	slots map[string]int
	// arrays has the names that need an index.
	arrays map[string]bool
	names  []string
	types  []T
}

func newTable[T any](of string) *table[T] {
	return &table[T]{of: of, slots: map[string]int{}, arrays: map[string]bool{}}
}

func (t *table[T]) declare(r *resolver, at token, names []string, is T) {
	for _, name := range names {
		_, taken := t.slots[name]
		_, isPlain := t.slots[at.text]
		if taken || isPlain || name == at.text && t.arrays[name] {
			r.add(at, codeDuplicate, "there is already another %s %q", t.of, name)
		}
		t.arrays[at.text] = name != at.text
		t.slots[name], t.names, t.types = len(t.names), append(t.names, name), append(t.types, is)
	}
}

// find returns the slots that a reference names, and none after a mistake.
func (t *table[T]) find(r *resolver, s *scope, ref reference) (slots []int) {
	for _, name := range r.elements(s, ref) {
		slot, ok := t.slots[name]
		isArray, known := t.arrays[ref.text]
		switch {
		case ok:
			slots = append(slots, slot)
			continue
		case !known:
			unknown(r, ref.token, t.of, t.arrays)
		case !isArray:
			r.add(ref.token, codeType, "%s is no array", ref.token)
		case ref.low == nil:
			r.add(ref.token, codeType, "%s is an array, and needs an index", ref.token)
		default:
			r.add(ref.token, codeType, "the array %s has no element %s", ref.token, name)
		}
		return nil
	}
	return slots
}

// one is find for a single slot.
func (t *table[T]) one(r *resolver, s *scope, ref reference) (slot int, is T) {
	if ref.high != nil {
		r.add(ref.token, codeType, "expected one element of %s, not a range", ref.token)
	} else if slots := t.find(r, s, ref); slots != nil {
		return slots[0], t.types[slots[0]]
	}
	return 0, is
}

// elements spells the names that a reference stands for.
func (r *resolver) elements(s *scope, ref reference) []string {
	if ref.low == nil {
		return []string{ref.text}
	}
	low, ok := r.constant(s, ref.low)
	high := low
	if ok && ref.high != nil {
		high, ok = r.constant(s, ref.high)
	}
	if !ok {
		return nil
	}
	return r.span(ref.token, low, high)
}

// array spells the elements of a declaration, which count from 1.
func (r *resolver) array(name token, length *term) []string {
	if length == nil {
		return []string{name.text}
	}
	if n, ok := r.constant(r.top, length); ok {
		return r.span(name, 1, n)
	}
	return nil
}

func (r *resolver) span(name token, low, high int64) (names []string) {
	switch {
	case high < low:
		r.add(name, codeType, "%s has no elements", name)
	case high-low >= maxArray:
		r.add(name, source.CodeLimit, "%s has more than the limit of %d elements", name, maxArray)
	case r.affords(name, int(high-low+1)*weight(name.text)):
		for i := low; i <= high; i++ {
			names = append(names, fmt.Sprintf("%s[%d]", name.text, i))
		}
	}
	return names
}

// unknown reports a name that is not among the known ones, with the nearest of those.
func unknown[T any](r *resolver, name token, of string, known map[string]T) {
	const longest = 100 // comparing names is quadratic
	if r.seen[name] || len(r.list) == maxMistakes {
		return
	}
	hint, nearest := "", min(3, len(name.text))
	for _, other := range slices.Sorted(maps.Keys(known)) {
		if max(len(name.text), len(other)) > longest {
			continue
		}
		if distance := levenshtein.ComputeDistance(name.text, other); distance < nearest {
			hint, nearest = fmt.Sprintf("; did you mean %q?", other), distance
		}
	}
	r.add(name, codeUnknown, "there is no %s %s%s", of, name, hint)
}

// define adds a name to a map, unless it is taken.
func define[T any](r *resolver, name token, of string, known map[string]T, value T) {
	if _, taken := known[name.text]; taken {
		r.add(name, codeDuplicate, "there is already another %s %s", of, name)
		return
	}
	known[name.text] = value
}

func lookUp[T any](r *resolver, name token, of string, known map[string]T) T {
	value, ok := known[name.text]
	if !ok {
		unknown(r, name, of, known)
	}
	return value
}
