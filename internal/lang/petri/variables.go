package petri

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/infix"
	"github.com/bpelcheck/bpelcheck/internal/data/guarded"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A guard is the data of a transition.
type guard struct {
	// tree is nil if there is no condition. text is how that is written.
	tree *expr.Expr
	text string
	// unread says that the condition could not be parsed.
	unread bool
	writes []string
}

// variableTypes has the Java classes without their packages, and the words that other tools use.
var variableTypes = map[string]guarded.Type{
	"double": guarded.Real, "float": guarded.Real, "real": guarded.Real, "rational": guarded.Real, "bigdecimal": guarded.Real,
	"integer": guarded.Whole, "int": guarded.Whole, "long": guarded.Whole, "short": guarded.Whole, "byte": guarded.Whole, "date": guarded.Whole,
	"boolean": guarded.Boolean, "bool": guarded.Boolean, "string": guarded.Text,
}

// property returns what an attribute or a child of that name says.
func property(e *source.Element, name string) string {
	return strings.TrimSpace(cmp.Or(e.Attr(name), label(e.Child(name))))
}

func (n *net) variable(name string) int {
	return slices.IndexFunc(n.variables, func(v guarded.Variable) bool { return v.Name == name })
}

func (r *pnmlReader) readVariables(list *source.Element) {
	for e := range list.All("variable") {
		class := strings.ToLower(property(e, "type"))
		kind, known := variableTypes[class[strings.LastIndex(class, ".")+1:]]
		v := guarded.Variable{Name: property(e, "name"), Type: kind}
		switch {
		case v.Name == "":
			r.fail(e, codeStructure, "this variable has no name")
		case r.variable(v.Name) >= 0:
			r.fail(e, codeStructure, "the variable %q is declared twice", v.Name)
		case !known:
			r.fail(e, codeUnsupported, "the type %q is not known; use java.lang.Long, Double, Boolean or String, or java.util.Date", property(e, "type"))
		}
		v.Initial = r.readValue(e, "initialValue", kind)
		if kind == guarded.Real || kind == guarded.Whole {
			v.Min, v.Max = r.readValue(e, "minValue", guarded.Real), r.readValue(e, "maxValue", guarded.Real)
		}
		if v.Min != nil && v.Max != nil && numberIn(v.Min.Text) > numberIn(v.Max.Text) {
			r.fail(e, codeStructure, "the minValue of %q is above its maxValue", v.Name)
		}
		r.variables = append(r.variables, v)
	}
}

func numberIn(text string) float64 {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return n
}

func (r *pnmlReader) readValue(e *source.Element, name string, kind guarded.Type) *expr.Expr {
	text := property(e, name)
	switch n := numberIn(text); {
	case text == "" || text == "null":
		return nil
	case kind == guarded.Text:
		return &expr.Expr{Kind: expr.String, Text: strings.Trim(text, `"`)}
	case kind == guarded.Boolean && (strings.EqualFold(text, "true") || strings.EqualFold(text, "false")):
		return &expr.Expr{Kind: expr.Call, Text: strings.ToLower(text)}
	case kind == guarded.Real && !math.IsNaN(n), kind == guarded.Whole && n == math.Trunc(n):
		return &expr.Expr{Kind: expr.Number, Text: text}
	default:
		r.fail(e, codeStructure, "the %s %q does not fit the type of this variable", name, text)
		return nil
	}
}

func (r *pnmlReader) readGuard(t *transition, e *source.Element) {
	for written := range e.All("writeVariable") {
		t.guard.writes = append(t.guard.writes, label(written))
	}
	if foreign := cmp.Or(e.Child("condition"), tool(e, "guard")); foreign != nil {
		r.gapAt(t, "has a <%s> of a kind that is not read; it is taken to be true", foreign.Name)
	}
	text := strings.Join(strings.Fields(property(e, "guard")), " ")
	if text == "" || strings.EqualFold(text, "true") {
		return
	}
	tree, err := infix.Guard(property(e, "guard"))
	if err != nil {
		r.gapAt(t, "has a guard that cannot be read, and is taken to be true: %v", err)
		tree = &expr.Expr{Kind: expr.Call, Text: "unread"}
	}
	t.guard.tree, t.guard.text, t.guard.unread = tree, text, err != nil
	for _, name := range guarded.Names(tree) {
		if plain, isWritten := strings.CutSuffix(name, "'"); isWritten {
			t.guard.writes = append(t.guard.writes, plain)
		}
	}
}

func (n *net) gapAt(t *transition, format string, args ...any) {
	n.gaps = append(n.gaps, n.gapOf(t, fmt.Sprintf(format, args...)))
}

func (n *net) gapOf(t *transition, what string) system.Gap {
	return system.Gap{File: n.file, Line: t.line, Key: "guard " + t.id, Message: fmt.Sprintf("the transition %q %s", cmp.Or(t.name, t.id), what)}
}

// declareRest declares what transitions use and the file does not. One that is not
// written either may be an attribute of any event, so every transition can change it.
func (n *net) declareRest() {
	types := map[string]guarded.Type{}
	for _, t := range n.transitions {
		inferTypes(t.guard.tree, types)
	}
	for _, t := range n.transitions {
		for _, name := range t.guard.writes {
			if n.variable(name) < 0 {
				n.variables = append(n.variables, guarded.Variable{Name: name, Type: types[name]})
			}
		}
	}
	for _, t := range n.transitions {
		for _, name := range guarded.Names(t.guard.tree) {
			if strings.HasSuffix(name, "'") || n.variable(name) >= 0 {
				continue
			}
			n.variables = append(n.variables, guarded.Variable{Name: name, Type: types[name]})
			n.gaps = append(n.gaps, system.Gap{File: n.file, Line: t.line, Key: "variable " + name,
				Message: fmt.Sprintf("the variable %q is neither declared nor written; every transition is taken to change it", name)})
			for _, writer := range n.transitions {
				writer.guard.writes = append(writer.guard.writes, name)
			}
		}
	}
}

// inferTypes goes by the literals that variables are compared with, and by their use as tests.
func inferTypes(e *expr.Expr, types map[string]guarded.Type) {
	switch {
	case e == nil:
	case e.Kind == expr.Variable:
		types[strings.TrimSuffix(e.Text, "'")] = guarded.Boolean
	case e.Text == "and" || e.Text == "or" || e.Text == "not":
		for _, a := range e.Args {
			inferTypes(a, types)
		}
	case e.Text == "=" || e.Text == "!=":
		for i, side := range e.Args {
			kind := map[expr.Kind]guarded.Type{expr.String: guarded.Text, expr.Call: guarded.Boolean}[side.Kind]
			if other := e.Args[1-i]; other.Kind == expr.Variable && kind != guarded.Real && side.Text != "null" && len(side.Args) == 0 {
				types[strings.TrimSuffix(other.Text, "'")] = kind
			}
		}
	}
}
