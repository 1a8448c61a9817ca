package values

import (
	"math"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// Assign returns the action that gives target the value of e, which is written as text.
func (cp *Compiler) Assign(target *Term, e *expr.Expr, text string) Action {
	if cp.isTest(e) {
		target.literals = append(target.literals, "true", "false")
		return Action{Target: target, test: cp.Condition(e), text: text}
	}
	a := Action{Target: target}
	if o, ok := cp.summand(e, &a); ok {
		return a.OfOperand(o)
	}
	return Action{Target: target}
}

// OfLiterals returns the action that gives a's target one of some texts.
func (a Action) OfLiterals(texts ...string) Action {
	isBoolean := a.Target.Kind == Boolean
	for _, text := range texts {
		if isDisputed(text) || isBoolean && !slices.Contains(slices.Concat(booleans[true], booleans[false]), text) {
			return Action{Target: a.Target}
		}
	}
	return Action{Target: a.Target, Literals: texts}
}

// OfOperand returns the action that gives a's target the value of an operand.
func (a Action) OfOperand(o Operand) Action {
	switch {
	case o.literal != nil && a.Takes == Sum:
		return a.OfLiterals(ToText(ToNumber(*o.literal) + a.Plus))
	case o.literal != nil:
		return a.OfLiterals(*o.literal)
	case o.spelled, o.Kind == Boolean && a.Takes == Sum, o.TextNodes && !o.Term.Single && (o.cast || a.Takes == Sum):
		return Action{Target: a.Target}
	case a.Takes == Sum, o.cast && o.Kind == Number:
		a.Takes = Sum
	case o.cast:
		a.Takes = FirstNode
	case o.TextNodes:
		a.Takes = SomeNode
	default:
		a.Takes = OnlyNode
	}
	a.Source = o.Term
	return a
}

// summand reads an operand, and notes in a what is added to it, if anything.
func (cp *Compiler) summand(e *expr.Expr, a *Action) (Operand, bool) {
	if e.Kind != expr.Operator || len(e.Args) != 2 || e.Text != "+" && e.Text != "-" {
		return cp.operand(e)
	}
	o, okO := cp.operand(e.Args[0])
	step, okStep := cp.operand(e.Args[1])
	if e.Text == "+" && step.literal == nil && (o.literal != nil || step.Term == a.Target) {
		o, step = step, o
	}
	if !okO || !okStep {
		return o, false
	}
	a.Takes, a.Plus = Sum, 1
	if e.Text == "-" {
		a.Plus = -1
	}
	if step.literal != nil {
		a.Plus *= ToNumber(*step.literal)
		return o, !math.IsNaN(a.Plus)
	}
	a.Step = step.Term
	return o, o.Term == a.Target && step.Term.Assignable && step.Kind != Boolean && !step.spelled && !step.TextNodes
}

// Informs returns the terms of which an action can make something known.
func (a *Action) Informs(live Set) Set {
	reads := IDs(a.Reads())
	switch {
	case a.Received != nil, a.relates():
		return reads
	case a.follows != nil:
		return ""
	case a.Literals != nil || a.test != nil || a.Takes == NoNodes || a.Takes == NoValue:
		return reads.And(live).Or(SetOf(a.Target.ID))
	default:
		return reads.And(live)
	}
}
