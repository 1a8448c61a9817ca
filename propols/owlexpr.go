package propols

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols/internal/rdf"
)

// maxWork bounds the properties that are read. An individual is read once for
// each use, so a few that refer to each other twice can stand for a vast tree.
const maxWork = 10 * MaxPatterns

// enter starts to read an individual, and reports false if that must not be done.
// Otherwise the caller deletes it from r.open when it is through.
func (r *owlReader) enter(res *rdf.Resource, at rdf.Property) bool {
	r.visited[res] = true
	r.work += 1 + len(res.Properties)
	switch {
	case r.work > maxWork || r.patterns > MaxPatterns:
		r.work = maxWork + 1
		r.tooMany(elementPos(at.At))
	case r.open[res]:
		r.fail(elementPos(at.At), codeCycle, "%s is a part of itself", cite(title(res)))
	case len(r.open) > MaxDepth+2: // a pattern and its events are individuals too
		r.tooDeep(elementPos(at.At))
	default:
		r.open[res] = true
		return true
	}
	return false
}

// constraint reads an operator or a pattern, which may have the extra
// properties. It returns nil, or a tree with gaps, after a mistake.
func (r *owlReader) constraint(p rdf.Property, extra []string) *Expr {
	res, class := r.object(p, ruleClasses)
	if class == "" || !r.enter(res, p) {
		return nil
	}
	defer delete(r.open, res)
	e := &Expr{Op: And, Pos: elementPos(res.At)}
	var operands []rdf.Property
	switch {
	case class == "CTL":
		r.fail(e.Pos, codeSyntax, "a CTL formula has to be the whole rule")
		return nil
	case class == "ConstraintList":
		operands = r.constraints(res, extra)
	case slices.Contains(allVerbs, class):
		return r.owlPattern(res, class, extra)
	default:
		r.allow(res, class, slices.Concat(operandProperties, extra)...)
		e.Op, operands = Op(slices.Index(opNames[:], class)), r.operands(res)
	}
	if len(operands) == 0 {
		r.fail(e.Pos, codeMissingKey, "%s has no operand", class)
	}
	for _, operand := range operands {
		e.Args = append(e.Args, r.constraint(operand, r.partProperties(operand)))
	}
	return r.operator(e)
}

// partProperties lists what a part of a rule may have besides its operands.
// Settings on it would have no effect, so they are refused, unless it is also a
// rule in its own right.
func (r *owlReader) partProperties(p rdf.Property) []string {
	if r.isRule[p.Object] {
		return ruleProperties
	}
	return ruleProperties[:2]
}

func (r *owlReader) owlPattern(res *rdf.Resource, class string, extra []string) *Expr {
	shape, pos := Pattern{Kind: verbKinds[class]}, elementPos(res.At)
	allowed := slices.Concat(operandProperties, []string{"scope", "within"}, extra)
	if class == "Exists" {
		allowed = append(allowed, texts(countKeys, camel)...)
	}
	r.allow(res, class, allowed...)
	if scope, ok := r.one(res, "scope"); ok {
		r.owlScope(scope, &shape)
	}
	if within, ok := r.one(res, "within"); ok {
		shape.Within = new(r.duration(r.text(literal(within), "a duration")))
	}
	if !shape.Kind.Binary() {
		counts := r.fields(record(res, countKeys...), class, countKeys)
		if len(counts) == 0 && slices.ContainsFunc(res.Types, func(uri string) bool { return strings.HasPrefix(rdf.Local(uri), "Bounded") }) {
			r.fail(pos, codeMissingKey, "a bounded pattern needs atLeast, atMost or exactly")
		}
		return r.counted(shape, r.eventOperands(res, class, 1)[0], counts, pos)
	}
	sides := r.eventOperands(res, class, 2)
	if class == "RespondsTo" {
		slices.Reverse(sides)
	}
	return r.instantiate(shape, sides[0], sides[1], pos)
}

// eventOperands returns exactly n operands, which are empty after a mistake.
func (r *owlReader) eventOperands(res *rdf.Resource, class string, n int) []operand {
	operands, written := make([]operand, n), r.operands(res)
	if len(written) != n {
		needs := [...]string{"no operand", "one operand", "a firstOperand and a secondOperand"}[n]
		r.fail(elementPos(res.At), codeMissingKey, "%s takes %s, and has %d", class, needs, len(written))
		return operands
	}
	for i, p := range written {
		operands[i] = r.events(p)
	}
	return operands
}

func (r *owlReader) owlScope(p rdf.Property, shape *Pattern) {
	// The one scope without operands is often named rather than described.
	if (p.Object == nil || len(classOf(p.Object, scopeClasses)) == 0) && spelling(rdf.Local(literal(p).Text), []string{"Global", "Globally"}) != "" {
		return
	}
	res, class := r.object(p, scopeClasses)
	if class == "" {
		return
	}
	r.allow(res, class, operandProperties...)
	shape.Scope = patterns.Scope(slices.Index(scopeClasses, class))
	ends := [...][]*Event{{}, {&shape.Close}, {&shape.Open}, {&shape.Open, &shape.Close}, {&shape.Open, &shape.Close}}[shape.Scope]
	for i, o := range r.eventOperands(res, class, len(ends)) {
		*ends[i] = r.single(o, "a scope")
	}
}

// events reads an Operation, a Chain, or an And or Or of those.
func (r *owlReader) events(p rdf.Property) operand {
	if p.Object == nil {
		return r.operandText(literal(p))
	}
	res, class := r.object(p, append([]string{"And", "Or"}, eventClasses...))
	if class == "" || !r.enter(res, p) {
		return operand{}
	}
	defer delete(r.open, res)
	if class == "Operation" {
		return r.operation(res)
	}
	r.allow(res, class, operandProperties...)
	var parts []operand
	for _, member := range r.operands(res) {
		parts = append(parts, r.events(member))
	}
	switch {
	case len(parts) == 0:
		r.fail(elementPos(res.At), codeMissingKey, "%s has no operand", class)
		return operand{}
	case class == "Chain":
		return r.join("Then", parts)
	}
	return r.join(class, parts)
}

func (r *owlReader) operation(res *rdf.Resource) operand {
	pos := elementPos(res.At)
	r.allow(res, "Operation", "provider", "conceptReference", "selector", "name", "description")
	provider, hasProvider := r.one(res, "provider")
	concept, hasConcept := r.one(res, "conceptReference")
	selector, hasSelector := r.one(res, "selector")
	switch {
	case hasSelector && !hasProvider && !hasConcept:
		return r.operandText(literal(selector))
	case hasSelector || !hasProvider || !hasConcept:
		r.fail(pos, codeMissingKey, "an Operation has a provider (* for any) and a conceptReference, or else a selector")
		return operand{}
	}
	who := r.text(literal(provider), "a partner link or port type").Value
	if provider.Object != nil || strings.Contains(who, "#") {
		who = rdf.Local(who)
	}
	what := literal(concept)
	what.Text = rdf.Local(what.Text)
	return operand{events: []Event{{{Name: who + "." + r.text(what, "a concept").Value, Pos: pos}}}, pos: pos}
}
