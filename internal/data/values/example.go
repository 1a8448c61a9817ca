package values

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// example returns values that a fact allows: one if that will do.
func (t *Term) example(f fact) string {
	d := t.domain
	switch {
	case d.alone(f) != "":
		return t.plainest(d.alone(f))
	case d.first(f).Has(missing):
		return "(missing)"
	}
	values := []string{t.plainest(d.first(f))}
	for _, classes := range unpack(f.some) {
		values = append(values, t.plainest(classes))
	}
	return strings.Join(slices.Compact(values), " and ") + " (several nodes)"
}

// plainest shows the value of a set that a reader would least wonder about.
func (t *Term) plainest(classes Set) string {
	oddness := func(c class) int {
		isNumber := !math.IsNaN(c.number)
		switch {
		case t.isBoolean():
			return -slices.Index([]string{"1", "0", "false", "true"}, c.text)
		case t.Kind == Dynamic && c.mentioned && c.text != null:
			return -1
		case c.text == oddTrue && t.Kind == Dynamic:
			return 6
		case t.Kind == Dynamic && isNumber && !t.numeric:
			return 4
		case c.text == "":
			return 3
		case isNumber && !c.literal && c.low == c.high: // another spelling
			return 5
		case isNumber != t.numeric && !c.literal:
			return 4
		case isNumber != t.numeric:
			return 2
		case !c.literal:
			return 1
		default:
			return 0
		}
	}
	var members []class
	for i := range classes.All() {
		members = append(members, t.domain.classes[i])
	}
	best := slices.MinFunc(members, func(a, b class) int { return oddness(a) - oddness(b) })
	if t.isBoolean() && !slices.Contains(booleans[true], best.text) {
		return "false"
	}
	return t.show(best)
}

func (t *Term) isBoolean() bool { return t.Kind == Boolean }

func (t *Term) show(c class) string {
	if t.Kind == Dynamic && c.literal {
		return cmp.Or(c.text, "null")
	}
	if t.isBoolean() || c.text == ToText(c.number) && !math.IsNaN(c.number) {
		return c.text
	}
	return "'" + c.text + "'"
}
