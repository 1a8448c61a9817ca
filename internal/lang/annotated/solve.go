package annotated

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/difference"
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

func (l literal) contradicts(m literal) bool {
	return l.value != m.value && l.op == m.op && l.left == m.left && l.right == m.right && l.offset.Cmp(m.offset) == 0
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
	for i, l := range comparisons {
		if slices.ContainsFunc(comparisons[:i], l.contradicts) { // even one that is left open has one value
			return false
		}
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

// haveSolution decides comparisons of real numbers. One whose constant is too fine
// or too large for package difference is left open.
func haveSolution(comparisons []literal) bool {
	split := func(t turtle.Term) (string, *big.Rat) {
		if t.Kind == turtle.Number {
			return "", t.Rat()
		}
		return t.Value, new(big.Rat)
	}
	var list []difference.Comparison[string]
	for _, l := range comparisons {
		x, a := split(l.left)
		y, b := split(l.right)
		gap := b.Add(b, l.offset).Sub(b, a)
		if x == y { // only the sign matters
			gap.SetInt64(int64(gap.Sign()))
		}
		relation := l.op
		if !l.value {
			relation = map[string]string{"=": "!=", "<": ">=", "<=": ">"}[l.op]
		}
		rounded, _ := gap.Float64()
		if plus, ok := difference.NumberOf(rounded); ok && gap.Mul(gap, big.NewRat(int64(difference.One), 1)).IsInt() {
			list = append(list, difference.Comparison[string]{Left: x, Relation: relation, Right: y, Plus: plus})
		}
	}
	_, ok := difference.Simplify(list, nil)
	return ok
}
