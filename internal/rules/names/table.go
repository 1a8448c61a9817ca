package names

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A hit is something that a name matches.
type hit struct {
	// place is the position of its activity in a walk of the tree, so that all
	// that lies within a scope is one range.
	place int32
	// step is Tau where the thing is written but has no step.
	step system.StepID
	// label marks a name that people write freely, unlike an id or an operation.
	label bool
}

// A table maps names to hits, which are sorted by place.
type table struct {
	hits   map[string][]hit
	sorted []string // the names; nil until needed
	// folded has the same hits by [Fold], and tight by that without spaces. They are nil until needed.
	folded, tight *table
}

func newTable() *table { return &table{hits: map[string][]hit{}} }

func (t *table) add(name string, h hit) {
	if name != "" {
		t.hits[name] = append(t.hits[name], h)
	}
}

// seal sorts the hits, after the last add.
func (t *table) seal() *table {
	for _, list := range t.hits {
		slices.SortFunc(list, func(a, b hit) int { return cmp.Compare(a.place, b.place) })
	}
	return t
}

func (t *table) names() []string {
	if t.sorted == nil {
		t.sorted = slices.Sorted(maps.Keys(t.hits))
	}
	return t.sorted
}

// loosely is find for folded names. Next to a wildcard a space counts, so that
// "Pay *" is no payment.
func (t *table) loosely(pattern string) [][]hit {
	if t.folded == nil {
		t.folded = t.rekey(Fold)
		t.tight = t.folded.rekey(squeeze)
	}
	if strings.Contains(pattern, "*") {
		return t.folded.find(Fold(pattern))
	}
	return t.tight.find(squeeze(Fold(pattern)))
}

func (t *table) rekey(key func(string) string) *table {
	other := newTable()
	for name, list := range t.hits {
		name = key(name)
		other.hits[name] = append(other.hits[name], list...)
	}
	return other.seal()
}

// find returns the hits of each name that the pattern matches. A wildcard costs
// a look at the names that start as the pattern does.
func (t *table) find(pattern string) [][]hit {
	prefix, _, wild := strings.Cut(pattern, "*")
	if !wild {
		if list, ok := t.hits[pattern]; ok {
			return [][]hit{list}
		}
		return nil
	}
	var found [][]hit
	names, parts := t.names(), strings.Split(pattern, "*")
	from, _ := slices.BinarySearch(names, prefix)
	for _, name := range names[from:] {
		if !strings.HasPrefix(name, prefix) {
			break
		}
		if matchParts(parts, name) {
			found = append(found, t.hits[name])
		}
	}
	return found
}

// Glob reports whether name matches the pattern, in which * stands for any run
// of characters.
func Glob(pattern, name string) bool { return matchParts(strings.Split(pattern, "*"), name) }

func matchParts(parts []string, name string) bool {
	last := len(parts) - 1
	if last == 0 {
		return name == parts[0]
	}
	rest, ok := strings.CutPrefix(name, parts[0])
	for i := 1; ok && i < last; i++ {
		_, rest, ok = strings.Cut(rest, parts[i])
	}
	return ok && strings.HasSuffix(rest, parts[last])
}
