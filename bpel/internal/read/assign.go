package read

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

func (r *reader) assign(e *source.Element) *tree.Node {
	n := r.node(tree.Assign, e)
	for _, c := range r.contents(e) {
		operations := []*source.Element{c}
		if c.Name == "extensionAssignOperation" {
			operations = r.contents(c)
		}
		for _, op := range operations {
			r.assignOperation(n, op)
		}
	}
	for i := range n.Copies {
		n.Copies[i].Validated = yes(e, "validate")
	}
	return n
}

func (r *reader) assignOperation(n *tree.Node, e *source.Element) {
	switch {
	case e.Name == "copy" && isStandard(e):
		r.copy(n, e)
	case e.Space == bpelx && slices.Contains(oracleEdits, e.Name):
		r.edit(n, e)
	default:
		n.Clobbers = true
		r.gap(e, "element "+e.Space+" "+e.Name, "the assign operation %s is not understood, and may write any variable", describeElement(e))
	}
}

func (r *reader) copy(n *tree.Node, e *source.Element) {
	c := tree.Copy{From: r.from(e.Child("from")), Optional: isOptional(e) || isOptional(r.root), Renames: yes(e, "keepSrcElementName")}
	n.Clobbers = n.Clobbers || r.hasSideEffects(e.Child("from"), c.From.Expr)
	to := e.Child("to")
	c.To = r.ref(to)
	if c.To == nil && to != nil && attr(to, "partnerLink") == "" {
		c.ToExpr = cmp.Or(r.content(to), r.text(to, to.Attr("expression")))
	}
	switch {
	case c.To != nil || c.ToExpr != nil && len(c.ToExpr.Variables) > 0:
		n.Copies = append(n.Copies, c)
	case attr(to, "partnerLink") == "": // the target is left open
		n.Clobbers = true
	}
}

// mutators are Oracle's XPath functions that change a node which they are given.
var mutators = []string{"appendToList", "copyList", "addChildNode", "mergeChildNodes", "setNodeValue", "setVariableData"}

// hasSideEffects reports whether the source of a copy may write variables: a
// script, which in OpenESB lists its outputVars, or a call of a mutator.
func (r *reader) hasSideEffects(from *source.Element, x *tree.Expr) bool {
	if x == nil {
		return attr(from, "outputVars") != ""
	}
	language := r.language(from)
	return attr(from, "outputVars") != "" || strings.HasSuffix(language, "js") || strings.Contains(language, "script") ||
		slices.ContainsFunc(mutators, func(name string) bool { return strings.Contains(x.Text, ":"+name) })
}

// isOptional reports whether e lets a copy pass whose source is missing.
// Vendors say so in namespaces of their own.
func isOptional(e *source.Element) bool {
	return slices.ContainsFunc(e.Attrs, func(a source.Attr) bool {
		return (strings.HasPrefix(a.Name, "ignoreMissing") || a.Name == "ignoreUninitializedFromVariable" ||
			a.Name == "disableSelectionFailure") && isYes(a.Value)
	})
}

// edit reads an operation that changes its target in a way that is not followed.
func (r *reader) edit(n *tree.Node, e *source.Element) {
	from := tree.Source{Expr: openExpr(e, e.Name)}
	if read := r.from(e.Child("from")); read.Expr != nil {
		from.Expr.Variables = read.Expr.Variables
	} else if read.Ref != nil {
		from.Expr.Variables = map[string]*tree.Variable{read.Ref.Variable.Name: read.Ref.Variable}
	}
	to := cmp.Or(e.Child("to"), e.Child("target"), e)
	if ref := r.ref(to); ref != nil {
		n.Copies = append(n.Copies, tree.Copy{From: from, To: &tree.Ref{Variable: ref.Variable, Part: ref.Part}})
		return
	}
	x := cmp.Or(r.content(to), r.text(to, to.Attr("expression")), &tree.Expr{})
	n.Clobbers = n.Clobbers || len(x.Variables) == 0
	for _, name := range slices.Sorted(maps.Keys(x.Variables)) {
		n.Copies = append(n.Copies, tree.Copy{From: from, To: &tree.Ref{Variable: x.Variables[name]}})
	}
}

// ref reads a from or a to that names a variable, or returns nil.
func (r *reader) ref(e *source.Element) *tree.Ref {
	v := r.variable(e, cmp.Or(attr(e, "variable"), attr(e, "container")))
	if v == nil {
		return nil
	}
	ref := &tree.Ref{Variable: v, Part: attr(e, "part"), Query: r.expression(e, "query"), Property: attr(e, "property")}
	for _, a := range e.Attrs {
		if a.Name == "header" || a.Name == "nmProperty" { // what travels beside the parts
			ref.Property = a.Name + " " + a.Value
		}
	}
	if path := cmp.Or(attr(e, "expression"), e.Value()); path != "" { // it may select only a piece of the variable
		ref.Query = openExpr(e, path)
	}
	return ref
}

// targets lists the variables that e may write, whether it names one or holds an expression.
func (r *reader) targets(e *source.Element) []tree.Ref {
	refs := r.refs(e, "variable")
	if x := r.text(e, cmp.Or(attr(e, "expression"), e.Value())); x != nil && refs == nil {
		for _, name := range slices.Sorted(maps.Keys(x.Variables)) {
			refs = append(refs, tree.Ref{Variable: x.Variables[name]})
		}
	}
	return refs
}

func (r *reader) from(e *source.Element) tree.Source {
	if ref := r.ref(e); ref != nil {
		return tree.Source{Ref: ref}
	}
	if e == nil || isOpaque(e) || attr(e, "partnerLink") != "" {
		return tree.Source{}
	}
	if x := r.expression(e, "expression"); x != nil {
		return tree.Source{Expr: x}
	}
	literal := e.Child("literal")
	if literal == nil && r.process.Legacy {
		literal = e
	}
	switch {
	case literal == nil:
		return tree.Source{Expr: r.text(e, e.Value())}
	case len(literal.Children) > 0:
		return tree.Source{}
	default:
		text := literal.Text
		return tree.Source{Literal: &text}
	}
}

// java makes n stand for code, which can write anything. Code that raises
// faults fails wherever a call could.
func (r *reader) java(n *tree.Node, code string) *tree.Node {
	n.Clobbers = true
	for word := range strings.FieldsFuncSeq(code, func(c rune) bool { return c == '.' || !isNameChar(c) }) {
		if word == "throw" || word == "raiseFault" {
			n.Kind = tree.Opaque
			r.callsOut++
			break
		}
	}
	return n
}
