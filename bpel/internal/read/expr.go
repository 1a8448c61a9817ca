package read

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// expression reads the child or attribute of e with this name. It returns nil
// if there is none, or it is blank.
func (r *reader) expression(e *source.Element, name string) *tree.Expr {
	if c := e.Child(name); c != nil {
		return r.content(c)
	}
	return r.text(e, e.Attr(name))
}

// condition reads a condition that e has to have.
func (r *reader) condition(e *source.Element) *tree.Expr {
	if x := r.expression(e, "condition"); x != nil {
		return x
	}
	if r.root.Space != bpelAbstract {
		r.gap(e, "condition of "+e.Name+" "+attr(e, "name"), "this <%s> has no condition, and goes either way", e.Name)
	}
	return openExpr(e, "(no condition)")
}

// openExpr returns an expression of which nothing is known.
func openExpr(e *source.Element, text string) *tree.Expr {
	return &tree.Expr{Text: text, Line: e.Line, Foreign: true}
}

func isOpaque(e *source.Element) bool { return yes(e, "opaque") }

// content reads the expression that an element holds, or returns nil.
func (r *reader) content(e *source.Element) *tree.Expr {
	if isOpaque(e) {
		return openExpr(e, opaque)
	}
	if x := r.text(e, e.Value()); x != nil {
		return x
	}
	for _, c := range e.Children {
		switch {
		case c.Name == "documentation" || c.Name == "annotation":
		case c.Space == wpc && (c.Name == "true" || c.Name == "false"):
			return r.text(c, c.Name+"()")
		default:
			return openExpr(c, cmp.Or(c.Value(), "<"+c.Name+">"))
		}
	}
	return nil
}

// text reads an expression written in or on e, or returns nil if it is blank.
func (r *reader) text(e *source.Element, text string) *tree.Expr {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil
	}
	language := r.language(e)
	x := &tree.Expr{
		Text: text, Line: e.Line, Namespace: e.Namespaces.Lookup, Constant: constant(text),
		Foreign: !strings.Contains(language, "xpath") || text == opaque,
		Later:   strings.Contains(language, "xpath2") || strings.Contains(language, "xpath3"),
	}
	if x.Foreign && x.Constant == tree.Unknown {
		x.Constant = javaConstant(text)
	}
	r.findVariables(x)
	return x
}

// language returns, in lower case, that of the expressions in and on e.
func (r *reader) language(e *source.Element) string {
	setting := "expressionLanguage"
	if e.Name == "query" {
		setting = "queryLanguage"
	}
	return strings.ToLower(cmp.Or(attr(e, setting), e.AttrNS(bpelx, "language"), attr(r.root, setting), "xpath"))
}

// constant recognises the conditions that designers write for "always" and "never".
func constant(text string) tree.Truth {
	const longest = 64
	if len(text) > longest {
		return tree.Unknown
	}
	text = strings.TrimSpace(text)
	if name, rest, ok := strings.Cut(text, "("); ok && strings.HasSuffix(rest, ")") {
		argument := strings.TrimSpace(strings.TrimSuffix(rest, ")"))
		name = strings.TrimPrefix(strings.TrimSpace(name), "fn:")
		switch {
		case argument == "" && (name == "true" || name == "false"):
			return truth(name == "true")
		case name == "" || name == "boolean":
			return constant(argument)
		case name == "not":
			return constant(argument).Not()
		}
	}
	left, right, _ := strings.Cut(text, "=")
	a, errA := strconv.ParseUint(strings.TrimSpace(left), 10, 32)
	b, errB := strconv.ParseUint(strings.TrimSpace(right), 10, 32)
	if errA != nil || errB != nil {
		return tree.Unknown
	}
	return truth(a == b)
}

func truth(b bool) tree.Truth {
	if b {
		return tree.True
	}
	return tree.False
}

// javaConstant recognises code that only returns true or false.
func javaConstant(code string) tree.Truth {
	var words []string
	for line := range strings.Lines(code) {
		line, _, _ = strings.Cut(line, "//")
		words = append(words, strings.Fields(line)...)
	}
	switch strings.Join(words, " ") {
	case "return true;":
		return tree.True
	case "return false;":
		return tree.False
	default:
		return tree.Unknown
	}
}

// findVariables fills x.Variables from "$name", from the functions that take a
// variable's name, and in other languages from every word.
func (r *reader) findVariables(x *tree.Expr) {
	note := func(name string) bool {
		v := r.variables[name]
		if v != nil {
			if x.Variables == nil {
				x.Variables = map[string]*tree.Variable{}
			}
			x.Variables[name] = v
		}
		return v != nil
	}
	if x.Foreign {
		for word := range strings.FieldsFuncSeq(x.Text, func(c rune) bool { return c == '.' || c == '-' || !isNameChar(c) }) {
			note(word)
		}
	}
	for rest := x.Text; ; {
		i := strings.IndexAny(rest, `$'"`)
		if i < 0 {
			return
		}
		before, mark := rest[:i], rest[i:i+1]
		rest = rest[i+1:]
		if mark == "$" {
			// A dot starts the name of a part, unless a designer has put one in the variable's.
			name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isNameChar))]
			for name != "" && !note(name) {
				name = name[:max(0, strings.LastIndexByte(name, '.'))]
			}
			continue
		}
		var literal string
		literal, rest, _ = strings.Cut(rest, mark)
		if takesVariable(before) {
			note(literal)
		}
	}
}

func isNameChar(c rune) bool {
	return c == '_' || c == '-' || c == '.' || unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c)
}

// takesVariable reports whether text ends where a function expects a variable's name.
func takesVariable(text string) bool {
	text, ok := strings.CutSuffix(strings.TrimSpace(text), "(")
	text = strings.TrimSpace(text)
	switch text[len(strings.TrimRightFunc(text, isNameChar)):] {
	case "getVariableData", "getVariableProperty", "getContainerData", "getContainerProperty", "countNodes", "getElement", "getNodes":
		return ok
	default:
		return false
	}
}
