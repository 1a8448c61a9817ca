package annotated

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/lang/annotated/turtle"
)

// satisfiable reports whether some values of the parameters make c true beside what is
// known. What is known is satisfiable, so only the part that bears on c is looked at.
func (g *game) satisfiable(known []int32, c *condition) bool {
	if c.offset == nil && len(c.args) == 0 {
		return c.op == "&&"
	}
	key := fmt.Sprint(known, c.spell(nil))
	answer, met := g.decided[key]
	if !met {
		answer = solve(g.bearingOn(c, known), nil)
		g.decided[key] = answer
	}
	return answer
}

// A literal is a condition with the value that it has to have.
type literal struct {
	*condition
	value bool
}

// bearingOn returns c, and the known conditions that a chain of parameters ties to it.
func (g *game) bearingOn(c *condition, known []int32) []literal {
	goals, rest := []literal{{c, true}}, slices.Clone(known)
	for i := 0; i < len(goals); i++ {
		for t := range goals[i].terms {
			rest = slices.DeleteFunc(rest, func(k int32) bool {
				tied := t.Kind == turtle.Parameter && slices.Contains(slices.Collect(g.conditions[k].terms), t)
				if tied {
					goals = append(goals, literal{g.conditions[k], true})
				}
				return tied
			})
		}
	}
	return goals
}

// solve is a tableau: it takes in all that the goals force, and then tries each way to meet the first choice.
func solve(goals, comparisons []literal) bool {
	var choices []literal
	for goals = slices.Clone(goals); len(goals) > 0; goals = goals[1:] {
		switch l := goals[0]; {
		case l.offset != nil:
			comparisons = append(slices.Clip(comparisons), l)
		case l.op == "!":
			goals = append(goals, literal{l.args[0], !l.value})
		case (l.op == "&&") == l.value:
			for _, arg := range l.args {
				goals = append(goals, literal{arg, l.value})
			}
		default:
			choices = append(choices, l)
		}
	}
	if !consistent(comparisons) {
		return false
	}
	return len(choices) == 0 || slices.ContainsFunc(choices[0].args, func(arg *condition) bool {
		return solve(append([]literal{{arg, choices[0].value}}, choices[1:]...), comparisons)
	})
}

// isName reports whether a term is a value and no number.
func isName(t turtle.Term) bool { return t.Kind != turtle.Number && t.Kind != turtle.Parameter }

// consistent decides a conjunction of comparisons. The equalities say which parameters
// are names or texts. All others can be taken as numbers, of which there are enough.
func consistent(comparisons []literal) bool {
	names := binding{}
	for grown := true; grown; {
		grown = false
		for _, l := range comparisons {
			a, b := names.value(l.left), names.value(l.right)
			if isName(a) {
				a, b = b, a
			}
			if l.op == "=" && l.value && a.Kind == turtle.Parameter && isName(b) {
				names[a], grown = b, true
			}
		}
	}
	var numeric []literal
	for _, l := range comparisons {
		if a, b := names.value(l.left), names.value(l.right); !isName(a) && !isName(b) {
			numeric = append(numeric, l)
		} else if value, decided := l.ofNames(a, b); decided && value != l.value {
			return false
		}
	}
	return haveSolution(numeric)
}

// ofNames evaluates a comparison of which a side is no number. Two literals of one type,
// such as dates, are in the order of their texts; whether a parameter lies before one is left open.
func (c *condition) ofNames(a, b turtle.Term) (value, decided bool) {
	switch {
	case c.offset.Sign() != 0:
		return false, true
	case c.op == "=":
		return a == b, true
	case a.Kind == turtle.Literal && b.Kind == turtle.Literal && a.Type == b.Type:
		return a.Value < b.Value || c.op == "<=" && a == b, true
	default:
		return false, a.Kind != turtle.Parameter && b.Kind != turtle.Parameter
	}
}

// A bound is a limit on a difference. Nil stands for none.
type bound struct {
	limit  *big.Rat
	strict bool
}

func (b bound) tighter(c bound) bool {
	return b.limit != nil && (c.limit == nil || b.limit.Cmp(c.limit) < 0 || b.limit.Cmp(c.limit) == 0 && b.strict && !c.strict)
}

// haveSolution decides comparisons of real numbers by the shortest paths of their difference
// bounds. The solutions are convex, so inequalities fail together only if one fails alone.
func haveSolution(comparisons []literal) bool {
	nodes := []turtle.Term{{}} // the first is zero
	at := func(t turtle.Term) (int, *big.Rat) {
		if t.Kind == turtle.Number {
			return 0, t.Rat()
		}
		if !slices.Contains(nodes, t) {
			nodes = append(nodes, t)
		}
		return slices.Index(nodes, t), new(big.Rat)
	}
	bounds := map[[2]int]bound{{0, 0}: {new(big.Rat), false}}
	limit := func(x, y int, b bound) {
		if b.tighter(bounds[[2]int{x, y}]) {
			bounds[[2]int{x, y}] = b
		}
	}
	var unequal []func() bool
	for _, l := range comparisons {
		x, a := at(l.left)
		y, b := at(l.right)
		gap := b.Add(b, l.offset).Sub(b, a) // of x - y
		back := new(big.Rat).Neg(gap)
		limit(x, x, bound{new(big.Rat), false})
		switch {
		case l.op == "=" && !l.value:
			unequal = append(unequal, func() bool {
				return bound{gap, false}.tighter(bounds[[2]int{x, y}]) || bound{back, false}.tighter(bounds[[2]int{y, x}])
			})
		case l.op == "=":
			limit(x, y, bound{gap, false})
			limit(y, x, bound{back, false})
		case l.value:
			limit(x, y, bound{gap, l.op == "<"})
		default:
			limit(y, x, bound{back, l.op == "<="})
		}
	}
	for via := range nodes {
		for x := range nodes {
			for y := range nodes {
				if first, second := bounds[[2]int{x, via}], bounds[[2]int{via, y}]; first.limit != nil && second.limit != nil {
					limit(x, y, bound{new(big.Rat).Add(first.limit, second.limit), first.strict || second.strict})
				}
			}
			if bounds[[2]int{x, x}].tighter(bound{new(big.Rat), false}) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(unequal, func(canHold func() bool) bool { return !canHold() })
}
