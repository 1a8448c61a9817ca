package guarded

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// restrict makes a condition true of the first values written, and of the start values of
// variables that are never written. Each written variable gets a copy, which is any value that
// fits until a flag says that it has the first one.
func (n *Net) restrict(start *step, given *expr.Expr) error {
	var written []int
	open, flags := false, map[int]int{}
	later, atStart := &compiler{n, map[int]int{}, &open}, &compiler{n, map[int]int{}, &open}
	for _, name := range Names(given) {
		x := n.byName[name]
		switch {
		case x == 0:
			return fmt.Errorf("the net has no variable $%s", name)
		case atStart.renamed[x] != 0:
		case slices.ContainsFunc(n.steps, func(s *step) bool { return slices.Contains(s.writes, x) }):
			first := n.bounded(n.at(x).Variable)
			first.hidden, first.Initial = true, nil
			later.renamed[x] = -n.declare(first)
			atStart.renamed[x], flags[x], written = later.renamed[x], n.flag(&expr.Expr{Kind: expr.Call, Text: "false"}), append(written, x)
			start.writes, start.guard = append(start.writes, -later.renamed[x], flags[x]), and(start.guard, isSet(-flags[x], false))
		default:
			atStart.renamed[x], n.at(x).unread = -x, false
		}
	}
	start.guard = and(start.guard, atStart.formula(given, true))
	condition := later.formula(given, true)
	if open {
		return errors.New("for a net, the condition can only compare a variable with a constant, or with another plus a constant")
	}
	for _, s := range n.steps {
		if !slices.ContainsFunc(written, func(x int) bool { return slices.Contains(s.writes, x) }) {
			continue
		}
		s.guard = and(s.guard, condition)
		for _, x := range written {
			first, unset := -later.renamed[x], isSet(flags[x], false)
			if slices.Contains(s.writes, x) {
				unset = and(unset, equal(-first, -x, 0))
				s.writes, s.guard = append(s.writes, flags[x]), and(s.guard, isSet(-flags[x], true))
			}
			s.writes, s.guard = append(s.writes, first), and(s.guard, or(unset, and(isSet(flags[x], true), equal(-first, first, 0))))
		}
	}
	return nil
}
