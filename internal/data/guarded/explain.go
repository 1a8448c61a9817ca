package guarded

import (
	"maps"
	"slices"
	"strconv"

	"github.com/bpelcheck/bpelcheck/internal/data/difference"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Explain returns values that lead to a run, and the guards that it has to take for true. Who is the
// transition of each move, and Arg its way. Where the cases are exact, any values of one case lead
// on to the next, so they are chosen as the run goes.
func (n *Net) Explain(moves []system.Move) (examples []system.Value, assumed []string) {
	cases, now, others := map[*group]string{}, map[int]difference.Number{}, []difference.Number(nil)
	for i, m := range moves {
		s := n.steps[m.Who]
		reads, writes := s.followed()
		known := make([]string, len(reads))
		for j, g := range reads {
			known[j] = cases[g]
		}
		next := n.ways(s, known)[m.Arg]
		for j, g := range writes {
			cases[g] = next[j]
		}
		point := n.solve(s, now, next)
		if text := s.Text + " is true"; (point == nil || s.open) && s.Text != "" && !slices.Contains(assumed, text) {
			assumed = append(assumed, text)
		}
		for _, x := range s.writes {
			if point == nil {
				delete(now, x)
				continue
			}
			now[x] = point[s.locals[-x]]
			if v := n.at(x); !v.hidden && (i > 0 || !v.unread) {
				examples = append(examples, system.Value{Step: i, Name: v.Name, Value: n.show(v, now[x], &others), Input: !s.guard.fixes(x)})
			}
		}
		maps.DeleteFunc(now, func(x int, _ difference.Number) bool { return !s.live.Has(x) })
	}
	return examples, assumed
}

// solve returns values for the locals of a step that leads from some values to some cases, or nil.
func (n *Net) solve(s *step, now map[int]difference.Number, next []string) []difference.Number {
	_, writes := s.followed()
	condition := and()
	for x, value := range now {
		if s.locals[x] != 0 {
			condition.args = append(condition.args, equal(x, 0, value))
		}
	}
	z, _ := n.zone(s)
	z, _ = s.within(z, writes, next, true)
	for _, part := range s.solutions(z, and(condition, s.guard)) {
		if point, ok := part.Point(); ok {
			return point
		}
	}
	return nil
}

// show numbers the texts that no guard has in the order in which they are met.
func (n *Net) show(v *variable, value difference.Number, others *[]difference.Number) string {
	code := int(value/difference.One) - 1
	switch {
	case v.Type == Boolean:
		return strconv.FormatBool(value != 0)
	case v.Type != Text:
		return value.String()
	case value%difference.One == 0 && code >= 0 && code < len(n.texts):
		return "'" + n.texts[code] + "'"
	}
	if !slices.Contains(*others, value) {
		*others = append(*others, value)
	}
	text := "other" + strconv.Itoa(slices.Index(*others, value)+1)
	for slices.Contains(n.texts, text) {
		text += "s"
	}
	return "'" + text + "'"
}
