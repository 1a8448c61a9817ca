package data

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"
)

// A reader understands the names in one expression. It is a [values.Resolver].
type reader struct {
	*terms
	source *tree.Expr
	// frozen, unless nil, is a scope outside which no variable is followed. A
	// compensation handler of BPEL4WS 1.1 sees a snapshot of them, or on some
	// engines their current values.
	frozen *tree.Node
}

// A selection is what a path selects.
type selection struct {
	place
	// text says that it ends in text().
	text bool
	// beyond are the steps that the place leaves out because they are not plain.
	// The place then holds all that they can reach.
	beyond []expr.Step
	from   place
}

func (s selection) isPlain() bool { return len(s.beyond) == 0 }

func (r *reader) variable(name string) *tree.Variable {
	if v := r.source.Variables[name]; v != nil && r.follows(v) {
		return v
	}
	return nil
}

func (r *reader) follows(v *tree.Variable) bool {
	return !v.External && (r.frozen == nil || r.frozen.Contains(v.Scope))
}

func (r *reader) qname(name string) tree.QName {
	prefix, local, ok := strings.Cut(name, ":")
	if !ok {
		return tree.QName{Local: name}
	}
	if r.source.Namespace != nil && r.source.Namespace(prefix) != "" {
		prefix = r.source.Namespace(prefix)
	}
	return tree.QName{Space: prefix, Local: local}
}

// selects understands a variable, a path below one, and the function for both.
func (r *reader) selects(e *expr.Expr) (s selection, ok bool) {
	switch {
	case e.Kind == expr.Variable:
		for i := len(e.Text); i > 0; i = strings.LastIndexByte(e.Text[:i], '.') {
			if name := e.Text[:i]; r.source.Variables[name] != nil {
				s.variable, s.part = r.variable(name), strings.TrimPrefix(e.Text[i:], ".")
				return s, s.variable != nil
			}
		}
	case e.Kind == expr.Path && len(e.Args) == 1:
		s, ok = r.selects(e.Args[0])
		if ok {
			return r.descend(s, e.Steps), true
		}
	case e.Kind == expr.Call && slices.Contains([]string{"getVariableData", "getContainerData"}, r.qname(e.Text).Local):
		return r.variableData(e.Args)
	}
	return s, false
}

// variableData reads the arguments: a variable, then a part or a query or both.
func (r *reader) variableData(args []*expr.Expr) (s selection, ok bool) {
	if len(args) == 0 || len(args) > 3 || slices.ContainsFunc(args, func(a *expr.Expr) bool { return a.Kind != expr.String }) {
		return s, false
	}
	s.variable = r.variable(args[0].Text)
	if s.variable == nil {
		return s, false
	}
	args = args[1:]
	if len(args) == 2 || len(args) == 1 && !strings.Contains(args[0].Text, "/") {
		s.part, args = args[0].Text, args[1:]
	}
	if len(args) == 0 || strings.TrimSpace(args[0].Text) == "" {
		return s, true
	}
	return r.query(s, args[0].Text)
}

// query follows a location path from a part or a variable.
func (r *reader) query(s selection, text string) (selection, bool) {
	e, err := xpath.Parse(text)
	if err != nil || e.Kind != expr.Path || len(e.Args) > 0 {
		return s, false
	}
	if e.Absolute && len(e.Steps) > 0 {
		s.rooted = isName(e.Steps[0]) && len(e.Steps[0].Predicates) == 0
		if !s.rooted {
			s.from, s.beyond = s.place, append([]expr.Step{{Axis: "root"}}, e.Steps...)
			return s, true
		}
	}
	return r.descend(s, e.Steps), true
}

func isName(s expr.Step) bool {
	return (s.Axis == "child" || s.Axis == "attribute") && !strings.ContainsAny(s.Test, "*(")
}

func (r *reader) stepName(s expr.Step) tree.QName {
	name := r.qname(s.Test)
	if s.Axis == "attribute" {
		name.Local = "@" + name.Local
	}
	return name
}

func (r *reader) descend(s selection, steps []expr.Step) selection {
	for _, step := range steps {
		switch plain := s.isPlain() && !s.text && len(step.Predicates) == 0; {
		case plain && step.Axis == "self" && step.Test == "node()":
		case plain && step.Axis == "child" && step.Test == "text()":
			s.text = true
		case plain && isName(step):
			s.place = s.below(r.stepName(step))
		case !s.isPlain():
			s.beyond = append(slices.Clip(s.beyond), step)
		default:
			s.from, s.beyond = s.place, []expr.Step{step}
			if s.text {
				s.text, s.beyond = false, []expr.Step{{Axis: "child", Test: "text()"}, step}
			} else if isName(step) {
				s.place = s.below(r.stepName(step))
			}
		}
	}
	if len(r.givens) > 0 && r.source.Namespace != nil {
		r.named = append(r.named, s.relative())
	}
	if slices.ContainsFunc(s.beyond, climbs) {
		s.place = place{variable: s.variable}
	}
	return s
}

// climbs reports whether a step may look outside the node that it starts from.
func climbs(s expr.Step) bool {
	var escapes func(*expr.Expr) bool
	escapes = func(e *expr.Expr) bool {
		return e.Absolute || slices.ContainsFunc(e.Args, escapes) || slices.ContainsFunc(e.Steps, climbs)
	}
	return !slices.Contains([]string{"child", "attribute", "self", "descendant", "descendant-or-self"}, s.Axis) ||
		slices.ContainsFunc(s.Predicates, escapes)
}

// reference understands the variable, part and query of a from or a to.
func (r *reader) reference(ref *tree.Ref) (s selection, ok bool) {
	s.variable, s.part = ref.Variable, ref.Part
	if ref.Property != "" || !r.follows(ref.Variable) || ref.Query != nil && ref.Query.Foreign {
		return s, false
	}
	if ref.Query == nil {
		return s, true
	}
	return r.of(ref.Query).query(s, ref.Query.Text)
}

// of returns a reader for another expression at the same activity.
func (r *reader) of(source *tree.Expr) *reader {
	return &reader{terms: r.terms, source: source, frozen: r.frozen}
}
