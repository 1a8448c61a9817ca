package export

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A syntax is how a language spells formulas.
type syntax struct {
	and, or, always, eventually, equal, yes, no string
	// choice formats a condition and its two values.
	choice string
}

func (s syntax) all(parts ...string) string { return joined(parts, s.and, s.yes) }
func (s syntax) any(parts ...string) string { return joined(parts, s.or, s.no) }

func joined(parts []string, operator, none string) string {
	switch len(parts) {
	case 0:
		return none
	case 1:
		return parts[0]
	default:
		return "(" + strings.Join(parts, " "+operator+" ") + ")"
	}
}

func not(f string) string {
	if strings.HasPrefix(f, "!") { // "!!" is an operator of Promela
		return "!(" + f + ")"
	}
	return "!" + f
}

func (s syntax) is(variable string, value int) string {
	return fmt.Sprintf("(%s %s %d)", variable, s.equal, value)
}
func (s syntax) choose(cond string, then, otherwise any) string {
	return fmt.Sprintf(s.choice, cond, then, otherwise)
}
func (s syntax) ever(f string) string       { return "(" + s.eventually + " " + f + ")" }
func (s syntax) throughout(f string) string { return "(" + s.always + " " + f + ")" }

// over is the proposition that is true for ever once the last step is past.
const over = "over"

// A claim is a rule as a formula of LTL.
type claim struct {
	Rule
	number      int // rules are written in this order
	id, formula string
	// props are true just after certain steps, and history are updated in this
	// order at each step, from the props of the step before.
	props   []prop
	history []variable
}

type prop struct {
	id, text string
	symbols  []symbol
}

// A variable is a number from 0 to most or, if that is 0, a boolean.
type variable struct {
	id, start, next string
	most            int
}

func (c *claim) watched() (steps []system.StepID) {
	for _, p := range c.props {
		steps = append(steps, p.symbols...)
	}
	return slices.DeleteFunc(steps, func(s symbol) bool { return s < 0 })
}

// A translator gives every name in a file a number of its own.
type translator struct {
	syntax
	job    *Job
	serial int
	c      *claim
}

func (t *translator) fresh(prefix string) string {
	t.serial++
	return fmt.Sprint(prefix, t.serial)
}

func (t *translator) identifier(name string) string {
	name = strings.Trim(regexp.MustCompile(`[^A-Za-z0-9]+`).ReplaceAllString(name, "_"), "_")
	return t.fresh("r") + "_" + name[:min(len(name), 40)]
}

// prop returns the name for some symbols.
func (t *translator) prop(text string, symbols []symbol) string {
	for _, p := range t.c.props {
		if p.text == text {
			return p.id
		}
	}
	t.c.props = append(t.c.props, prop{t.fresh("e"), text, symbols})
	return t.c.props[len(t.c.props)-1].id
}

func (t *translator) symbols(e propols.Event) []symbol {
	match := t.c.Pattern.Resolve(e)
	symbols := slices.Clone(match.Steps)
	for _, o := range match.Ends {
		symbols = append(symbols, endOf(o))
	}
	return symbols
}

func (t *translator) event(e propols.Event) string {
	if e == nil {
		return t.no
	}
	return t.prop(e.String(), t.symbols(e))
}

func (t *translator) request() string {
	return t.prop("any request", t.job.steps((*system.Step).IsRequest))
}

// claim says that the rule is true of every judged run that ends.
func (t *translator) claim(r Rule) *claim {
	t.c = &claim{Rule: r, number: t.serial, id: t.identifier(r.Name)}
	var ends []symbol
	for o := range system.Endless {
		if len(r.Pattern.Outcomes) == 0 || slices.Contains(r.Pattern.Outcomes, o) {
			ends = append(ends, endOf(o))
		}
	}
	judged := []string{t.ever(t.prop("an end that is judged", ends))}
	if r.Pattern.Unless != nil {
		judged = append(judged, t.throughout(not(t.event(r.Pattern.Unless))))
	}
	t.c.formula = t.all(judged...) + " -> " + t.rule(r.Pattern.Expr)
	return t.c
}

// Spin's translation of a formula is exponential, so only so many patterns are
// temporal formulas of their own. The rest are read off history variables.
const maxTemporal = 4

func (t *translator) rule(e *propols.Expr) string {
	leaves := slices.Collect(e.Patterns())
	if len(leaves) <= maxTemporal && !slices.ContainsFunc(leaves, func(p *propols.Pattern) bool { return !t.isPlain(p) }) && xors(e) <= 1 {
		return t.combine(e, t.temporal, func(a, b string) string { return t.any(t.all(a, not(b)), t.all(not(a), b)) })
	}
	verdict := t.combine(e, t.monitor, func(a, b string) string { return "(" + a + " != " + b + ")" })
	holds := variable{id: t.fresh("holds"), start: t.no, next: verdict}
	t.c.history = append(t.c.history, holds)
	return t.ever(t.throughout(t.all(over, holds.id)))
}

func xors(e *propols.Expr) (count int) {
	if e.Op == propols.Xor {
		count = len(e.Args) - 1
	}
	for _, a := range e.Args {
		count += xors(a)
	}
	return count
}

func (t *translator) combine(e *propols.Expr, leaf func(*propols.Pattern) string, xor func(a, b string) string) string {
	var parts []string
	for _, a := range e.Args {
		parts = append(parts, t.combine(a, leaf, xor))
	}
	switch e.Op {
	case propols.Leaf:
		return leaf(e.Pattern)
	case propols.Not:
		return "(" + not(parts[0]) + ")"
	case propols.And:
		return t.all(parts...)
	case propols.Or:
		return t.any(parts...)
	case propols.Imply:
		return t.any(not(parts[0]), parts[1])
	}
	parity := parts[0]
	for _, p := range parts[1:] {
		parity = xor(parity, p)
	}
	return parity
}

// isPlain reports whether a pattern has a short formula that needs no "next".
func (t *translator) isPlain(p *propols.Pattern) bool {
	switch {
	case p.Scope != patterns.Globally || len(p.P) > 1 || len(p.Q) > 1:
		return false
	case p.Kind == patterns.LeadsTo || p.Kind == patterns.PLeadsTo: // a step must not answer itself
		answers := t.symbols(p.Q[0])
		return !slices.ContainsFunc(t.symbols(p.P[0]), func(s symbol) bool { return slices.Contains(answers, s) })
	default:
		return p.Kind != patterns.AtMost && p.Kind != patterns.Exactly && (p.Kind != patterns.AtLeast || p.Count == 1)
	}
}

func (t *translator) temporal(p *propols.Pattern) string {
	first := t.event(p.P[0])
	switch p.Kind {
	case patterns.Absent:
		return t.throughout(not(first))
	case patterns.Universal:
		return t.throughout(t.any(not(t.request()), first))
	case patterns.AtLeast:
		return t.ever(first)
	}
	var parts []string
	second := t.event(p.Q[0])
	if p.Kind != patterns.LeadsTo {
		parts = append(parts, "(!(("+not(first)+") U "+second+"))")
	}
	if p.Kind != patterns.Precedes {
		parts = append(parts, t.throughout("("+first+" -> "+t.ever(second)+")"))
	}
	return t.all(parts...)
}
