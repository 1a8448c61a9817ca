package bpmn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/infix"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// An expression is something that an engine evaluates, as opposed to a label in prose.
type expression struct {
	text    string
	dialect values.Dialect
	// tree is nil if it is not understood. acts says that it runs code, which may write anything.
	tree *expr.Expr
	acts bool
}

// pure lists the functions and methods whose results depend on their arguments alone.
var pure = []string{
	"empty", "has variable", ".equals", ".equalsIgnoreCase", ".isEmpty", ".size", ".length", ".contains", ".containsKey", ".startsWith",
	".endsWith", ".matches", ".trim", ".toLowerCase", ".toUpperCase", ".toString", ".name", ".get",
	".prop", ".hasProp", ".value", ".stringValue", ".numberValue", ".boolValue",
	"string", "number", "boolean", "count", "sum", "mean", "min", "max", "abs", "floor", "ceiling", "round", "contains", "matches", "substring",
	"starts with", "ends with", "string length", "upper case", "lower case", "list contains", "is defined", "is empty", "get or else", "all", "any",
	"exists", "concat", "starts-with", "ends-with", "string-length", "normalize-space", "upper-case", "lower-case", "compare", "compare-ignore-case",
}

// readExpression returns nil for prose. language may be empty.
func readExpression(text, language string) *expression {
	x, err := &expression{text: tidy(text)}, error(nil)
	text, language = strings.TrimSpace(text), strings.ToLower(language)
	switch {
	case text == "":
		return nil
	case language == "groovy":
		x.dialect = values.Groovy
		x.tree, err = infix.Groovy(text)
	case strings.Contains(language, "script") || language == "js" || strings.HasSuffix(language, "ython") || strings.HasSuffix(language, "ruby"):
		x.acts = true
		return x
	case strings.HasPrefix(text, "=") || strings.Contains(language, "feel"):
		x.dialect = values.FEEL
		x.tree, _ = infix.FEEL(text)
		return x
	case strings.Contains(text, "${") || strings.Contains(text, "#{"):
		x.dialect = values.JUEL
		x.tree, err = infix.JUEL(text)
	case strings.Contains(text, "getDataObject("):
		if tree, err := xpath.Parse(text); err == nil {
			x.tree = rewrite(tree, plainXPath)
		}
		return x
	default:
		return nil
	}
	x.acts = err != nil || contains(x.tree, isImpure)
	return x
}

// conditionIn reads the expression in an element, which may be nil.
func conditionIn(e *source.Element) *expression {
	if e == nil {
		return nil
	}
	if vendorAttr(e, "resource") != "" {
		return &expression{text: vendorAttr(e, "resource"), acts: true}
	}
	x := readExpression(e.Value(), e.Attr("language"))
	if x != nil && x.tree != nil && (x.tree.Kind == expr.Number || x.tree.Kind == expr.String) {
		return nil // a label such as "= 1000"
	}
	return x
}

// vendorAttr returns an attribute in any namespace.
func vendorAttr(e *source.Element, name string) string {
	if i := slices.IndexFunc(e.Attrs, func(a source.Attr) bool { return a.Name == name }); i >= 0 {
		return e.Attrs[i].Value
	}
	return ""
}

func isImpure(e *expr.Expr) bool {
	return e.Kind == expr.Call && !slices.Contains(pure, e.Text) && !slices.Contains([]string{"not", "true", "false", "null", "if"}, e.Text)
}

func contains(e *expr.Expr, is func(*expr.Expr) bool) bool {
	return e != nil && (is(e) || slices.ContainsFunc(e.Args, func(a *expr.Expr) bool { return contains(a, is) }))
}

func isVariable(e *expr.Expr) bool { return e.Kind == expr.Variable }

// rewrite returns a copy of e with each part changed, the inner ones first.
func rewrite(e *expr.Expr, change func(*expr.Expr) *expr.Expr) *expr.Expr {
	c := *e
	c.Args = make([]*expr.Expr, len(e.Args))
	for i, a := range e.Args {
		c.Args[i] = rewrite(a, change)
	}
	return change(&c)
}

// renamed returns a copy of e with other names for its variables.
func renamed(e *expr.Expr, name func(string) string) *expr.Expr {
	return rewrite(e, func(e *expr.Expr) *expr.Expr {
		if isVariable(e) {
			e.Text = name(e.Text)
		}
		return e
	})
}

// plainXPath replaces what Oracle BPM writes by what XPath has for it.
func plainXPath(e *expr.Expr) *expr.Expr {
	prefix, local, _ := strings.Cut(e.Text, ":")
	switch {
	case e.Kind == expr.Call && cmp.Or(local, prefix) == "getDataObject" && len(e.Args) == 1 && e.Args[0].Kind == expr.String:
		return &expr.Expr{Kind: expr.Variable, Text: e.Args[0].Text}
	case e.Kind == expr.Call && (prefix == "xp20" || prefix == "oraext") && slices.Contains(pure, local):
		e.Text = local
	case e.Kind == expr.Operator && (e.Text == "=" || e.Text == "!=") && e.Args[1].Kind == expr.Number && values.ToNumber(e.Args[1].Text) == 0:
		if c := e.Args[0]; c.Kind == expr.Call && len(c.Args) == 2 && strings.HasPrefix(c.Text, "compare") {
			e.Args = []*expr.Expr{compared(c, 0), compared(c, 1)}
		}
	}
	return e
}

// compared returns an argument of compare or compare-ignore-case as the text that counts.
func compared(call *expr.Expr, i int) *expr.Expr {
	arg := call.Args[i]
	switch {
	case call.Text == "compare":
		return &expr.Expr{Kind: expr.Call, Text: "string", Args: []*expr.Expr{arg}}
	case arg.Kind == expr.String:
		return &expr.Expr{Kind: expr.String, Text: strings.ToLower(arg.Text)}
	default:
		return &expr.Expr{Kind: expr.Call, Text: "lower-case", Args: []*expr.Expr{arg}}
	}
}

// onlyValue returns the value of a condition that has only one.
func (x *expression) onlyValue() (value, ok bool) {
	p, kind := values.NewProgram(pure...), values.Dynamic
	if x.dialect == values.XPath {
		kind = values.Untyped
	}
	p.Dialect = x.dialect
	f := p.Condition(renamed(x.tree, func(name string) string { return p.Declare(name, kind).Name }))
	p.Table.Finish()
	return f.CanBe(true), f.CanBe(true) != f.CanBe(false)
}
