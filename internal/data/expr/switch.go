package expr

import (
	"slices"
	"strings"
)

// IsSwitch reports whether a condition that has only one value is plainly written
// to have it: true(), 1=2, 'a'='b', or one of those joined to a test by "and" or "or".
func IsSwitch(e *Expr) bool {
	if e.Kind == Operator && (e.Text == "and" || e.Text == "or") {
		return slices.ContainsFunc(e.Args, IsSwitch)
	}
	if e.Kind == Call && len(e.Args) == 1 && (e.Text == "not" || e.Text == "boolean") {
		return IsSwitch(e.Args[0])
	}
	if e.Kind == String { // any other text is true as well, which its author did not mean
		return e.Text == "" || strings.EqualFold(e.Text, "true")
	}
	return isLiteral(e) && e.Text != "concat"
}

func isLiteral(e *Expr) bool {
	return e.Kind != Variable && e.Kind != Path && !slices.ContainsFunc(e.Args, func(a *Expr) bool { return !isLiteral(a) }) &&
		(e.Kind != Call || slices.Contains([]string{"true", "false", "not", "boolean", "string", "number"}, e.Text))
}

// IsText reports whether e gives a text that is never empty, which XPath takes as true.
func IsText(e *Expr) bool {
	return e.Kind == String && e.Text != "" || e.Kind == Call && e.Text == "concat" && slices.ContainsFunc(e.Args, IsText)
}
