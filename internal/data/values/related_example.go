package values

import (
	"maps"
	"slices"
	"strconv"

	"github.com/bpelcheck/bpelcheck/internal/data/difference"
)

// A tie is a link between the values that its terms had at some point of a run.
type tie struct {
	link
	sides [2]*symbol
}

// maxTies bounds the work for the examples of a long run. Later ones are not heeded.
const maxTies = 200

// A tiedValues has the symbols of some ties, in the order of their first use.
type tiedValues struct {
	ties    []tie
	symbols []*symbol
	terms   map[*symbol]*Term
}

// relatedExamples returns values for the tied symbols that obey their facts and their ties together.
func relatedExamples(ties []tie) map[*symbol]string {
	v := tiedValues{ties: ties[:min(len(ties), maxTies)], terms: map[*symbol]*Term{}}
	for _, t := range v.ties {
		for i, s := range t.sides {
			if v.terms[s] == nil {
				v.symbols, v.terms[s] = append(v.symbols, s), []*Term{t.left, t.right}[i]
			}
		}
	}
	shown := v.numbers(true)
	if len(shown) == 0 {
		shown = v.numbers(false)
	}
	for _, s := range v.symbols {
		if shown[s] == "" {
			v.pickText(s, shown)
		}
	}
	return shown
}

func (v *tiedValues) classes(s *symbol) Set { return v.terms[s].domain.first(s.fact).Minus(noNode) }

// same lists s and the symbols that are equal to it, and the classes that all of them allow.
func (v *tiedValues) same(s *symbol) (list []*symbol, classes Set) {
	list, classes = []*symbol{s}, v.classes(s)
	for i := 0; i < len(list); i++ { // the list grows
		for _, t := range v.ties {
			if side := slices.Index(t.sides[:], list[i]); side >= 0 && t.identity && t.relation == "=" && !slices.Contains(list, t.sides[1-side]) {
				list, classes = append(list, t.sides[1-side]), classes.And(v.classes(t.sides[1-side]))
			}
		}
	}
	return list, classes
}

// numbers solves for the symbols that can be nothing but numbers, and if eager for those that are used as such.
func (v *tiedValues) numbers(eager bool) map[*symbol]string {
	var list []comparison
	variables := map[*symbol]int{}
	for i, s := range v.symbols {
		d := v.terms[s].domain
		same, classes := v.same(s)
		numbers := classes.And(d.where(class.isNumber))
		isRanked := slices.ContainsFunc(v.ties, func(t tie) bool {
			return !t.identity && (slices.Contains(same, t.sides[0]) || slices.Contains(same, t.sides[1]))
		})
		if numbers != "" && (numbers == classes || eager && (isRanked || v.terms[s].numeric)) {
			variables[s] = i + 1
			list = slices.Concat(list, d.hull(numbers, i+1), d.holes(numbers, i+1), []comparison{{Left: i + 1, Relation: "=", Right: i + 1}})
		}
	}
	for _, t := range v.ties {
		if a, b := variables[t.sides[0]], variables[t.sides[1]]; a != 0 && b != 0 {
			list = append(list, comparison{Left: a, Relation: t.relation, Right: b, Plus: t.plus})
		}
	}
	example := difference.Example(list, func(int) bool { return true })
	if example == nil {
		example = difference.Example(list, nil)
	}
	shown := map[*symbol]string{}
	for s, variable := range variables {
		if n, ok := example[variable]; ok {
			shown[s] = n.String()
		}
	}
	return shown
}

// holes excludes the literal numbers that a variable in some classes is not, though its neighbours are.
func (d *domain) holes(classes Set, variable int) (list []comparison) {
	for i, c := range d.classes {
		n, exact := difference.NumberOf(c.number)
		if c.literal && exact && !classes.Has(i) && classes.Meets(d.where(func(x class) bool { return x.low < x.high && (x.low == c.number || x.high == c.number) })) {
			list = append(list, comparison{Left: variable, Relation: "!=", Plus: n})
		}
	}
	return list
}

// pickText gives s and its equals a value that no unequal symbol has, if there is one.
func (v *tiedValues) pickText(s *symbol, shown map[*symbol]string) {
	t := v.terms[s]
	same, classes := v.same(s)
	taken := slices.Collect(maps.Values(shown))
	if other := t.domain.classes[len(t.domain.classes)-1]; classes.Has(len(t.domain.classes) - 1) {
		for n, stem := 2, other.text; slices.Contains(taken, t.show(other)); n++ {
			other.text = t.domain.unused(stem+strconv.Itoa(n), "s")
		}
		for _, equal := range same {
			shown[equal] = t.show(other)
		}
		return
	}
	for _, tie := range v.ties {
		for side, unequal := range tie.sides {
			if tie.relation == "!=" && slices.Contains(same, tie.sides[1-side]) {
				classes = classes.Minus(t.domain.where(func(c class) bool { return t.show(c) == shown[unequal] }))
			}
		}
	}
	for _, equal := range same {
		if classes != "" {
			shown[equal] = t.plainest(classes)
		}
	}
}
