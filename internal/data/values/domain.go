package values

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A class is a kind of value that no test of its domain can divide: one
// literal, the other spellings of a number, the numbers between two literals,
// or all other text.
type class struct {
	// text and number are those of one member. Unless literal is set, no test names that text.
	text    string
	number  float64
	literal bool
	// low and high bound its numbers, and are NaN if it has none.
	low, high float64
	// whole marks the integers of a range. They lie in the range's other class
	// too, and are kept apart only so that a counter cannot jump over an integer.
	whole bool
	// mentioned marks a literal that is foreseen.
	mentioned bool
}

// missing is the class of a path that selects no node. It converts like "".
const missing = 0

var noNode = SetOf(missing)

// A domain divides the values of the terms that are copied to or compared with each other.
type domain struct {
	classes []class
	byText  map[string]int
	// values are all classes but missing.
	values Set
	// counts says that its values are added to.
	counts bool
	// blocks, unless nil, divide values as coarsely as the tests allow.
	blocks []Set
}

const (
	// maxCount is the widest gap between two literals that a counter crosses step
	// by step, and maxCounted the most numbers that one domain gets that way.
	maxCount, maxCounted = 128, 512
	// maxLiterals keeps tests × classes small. A domain with more is not followed.
	maxLiterals = 2000
)

var numberSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?([0-9]+\.?[0-9]*|\.[0-9]+)$`) })

// ToNumber is the function number() of XPath 1.0.
func ToNumber(text string) float64 {
	text = strings.Trim(text, " \t\r\n")
	if !numberSyntax().MatchString(text) {
		return math.NaN()
	}
	n, _ := strconv.ParseFloat(text, 64) // one that is too large is infinite
	return n
}

// ToText is the function string() of XPath 1.0, for a finite number.
func ToText(n float64) string {
	if n == 0 {
		return "0"
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// isDisputed reports whether engines differ on which number a text is, as for "1e3" or "+1".
func isDisputed(text string) bool {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return err == nil && n != ToNumber(text) || math.Abs(ToNumber(text)) > 1<<53
}

// newDomain splits all values at the literals. If counts is set, it also keeps
// the integers between them apart.
func newDomain(literals []string, counts bool) *domain {
	nan := math.NaN()
	d := &domain{classes: []class{{number: nan, low: nan, high: nan}}, byText: map[string]int{}, counts: counts}
	var points []float64
	for _, text := range append([]string{""}, literals...) {
		if n := d.addLiteral(text); !math.IsNaN(n) {
			points = append(points, n)
		}
	}
	slices.Sort(points)
	points = slices.Compact(points)
	if counts {
		points = withIntegers(points)
	}
	low := math.Inf(-1)
	for _, n := range points {
		d.addLiteral(ToText(n))
		d.addRange(low, n)
		d.add(class{text: d.unused(ToText(n)+pointIfWhole(n), "0"), number: n, low: n, high: n})
		low = n
	}
	d.addRange(low, math.Inf(1))
	d.add(class{text: d.unused("other", "s"), number: nan, low: nan, high: nan})
	d.values = d.where(func(class) bool { return true }).Minus(noNode)
	return d
}

func pointIfWhole(n float64) string {
	if n == math.Trunc(n) {
		return ".0"
	}
	return "0"
}

func withIntegers(points []float64) []float64 {
	all := slices.Clone(points)
	for i := 1; i < len(points); i++ {
		if gap := points[i] - points[i-1]; gap <= maxCount && len(all)+int(gap) <= len(points)+maxCounted {
			for n := math.Floor(points[i-1]) + 1; n < points[i]; n++ {
				all = append(all, n)
			}
		}
	}
	slices.Sort(all)
	return all
}

func (d *domain) add(c class) { d.classes = append(d.classes, c) }

func (d *domain) addLiteral(text string) float64 {
	n := ToNumber(text)
	if _, known := d.byText[text]; !known {
		d.byText[text] = len(d.classes)
		d.add(class{text: text, number: n, literal: true, low: n, high: n})
	}
	return n
}

// addRange adds the numbers strictly between two, with a whole one for an example if there is one.
func (d *domain) addRange(low, high float64) {
	n := math.Floor(low) + 1
	switch {
	case math.IsInf(low, -1):
		n = min(0, math.Ceil(high)-1)
		if high > 1 && !math.IsInf(high, 1) {
			n = math.Ceil(high) - 1
		}
	case n >= high:
		n = (low + high) / 2
	}
	d.add(class{text: ToText(n), number: n, low: low, high: high})
	if d.counts && n == math.Trunc(n) {
		d.add(class{text: ToText(n), number: n, low: low, high: high, whole: true})
	}
}

// unused lengthens a text until it is no literal.
func (d *domain) unused(text, filler string) string {
	for d.byText[text] != 0 {
		text += filler
	}
	return text
}

// where returns the classes, missing included, that pass a test.
func (d *domain) where(test func(class) bool) Set {
	var members []int
	for i, c := range d.classes {
		if test(c) {
			members = append(members, i)
		}
	}
	return SetOf(members...)
}

// plus returns the classes that the sum of a value and k can be in. A sum is
// spelled as XPath spells it. The bounds of a range count, because of rounding.
func (d *domain) plus(from Set, k float64) (sums Set) {
	for i := range from.All() {
		low, high := d.classes[i].low, d.classes[i].high
		whole := d.counts && k == math.Trunc(k) && (d.classes[i].whole || low == high && low == math.Trunc(low))
		if d.classes[i].whole {
			low, high = math.Floor(low)+1, math.Ceil(high)-1
		}
		low, high = low+k, high+k
		sums = sums.Or(d.where(func(c class) bool {
			switch {
			case math.IsNaN(low):
				return math.IsNaN(c.number) && !c.literal && c.text != ""
			case c.low == c.high:
				return c.literal && c.text == ToText(c.number) && low <= c.number && c.number <= high
			default:
				return c.low < high && low < c.high && (c.whole || !whole)
			}
		}))
	}
	return sums
}

// only returns the class of a set that has just one.
func (d *domain) only(s Set) (c class, ok bool) {
	for i := range s.All() {
		return d.classes[i], s == SetOf(i)
	}
	return c, false
}
