package infix_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/infix"
)

type parse = func(string) (*expr.Expr, error)

// trees has "" for what is refused.
var trees = []struct {
	parse      parse
	text, tree string
}{
	{infix.JUEL, `${a == 'x' || b ne 2 && !c}`, `or(=($a, "x"), and(!=($b, 2), not($c)))`},
	{infix.JUEL, ` #{execution.getVariable("a").equals("it\"s")} `, `.equals($a, "it\"s")`},
	{infix.JUEL, `${not empty order.customer.name}`, `not(empty($order/customer/name))`},
	{infix.JUEL, `${execution.hasVariable('a') ? -1.5 : null}`, `if(has variable($a), -(1.5), null())`},
	{infix.JUEL, `${a - 1 - 2 * b lt 3}`, `<(-(-($a, 1), *(2, $b)), 3)`},
	{infix.JUEL, `${"or" == a}`, `=("or", $a)`},
	{infix.JUEL, `${a} and ${b}`, ``},
	{infix.JUEL, `${a = 1}`, ``},
	{infix.JUEL, `${}`, ``},
	{infix.JUEL, `a`, ``},
	{infix.JUEL, "${" + strings.Repeat("(", 200) + "a" + strings.Repeat(")", 200) + "}", ``},
	{infix.FEEL, `= a.b = "x" and not(c)`, `and(=($a/b, "x"), not($c))`},
	{infix.FEEL, `list contains([1, 2], a) or b`, `or(list contains(list(1, 2), $a), $b)`},
	{infix.FEEL, `a in ("x", "y")`, `or(=($a, "x"), =($a, "y"))`},
	{infix.FEEL, `a in (1..5]`, `and(>($a, 1), <=($a, 5))`},
	{infix.FEEL, `a between 1 and 5 and b`, `and(and(>=($a, 1), <=($a, 5)), $b)`},
	{infix.FEEL, `if a then (b) else false`, `if($a, $b, false())`},
	{infix.FEEL, `a in (list)`, ``},
	{infix.FEEL, `a == 1`, ``},
	{infix.FEEL, `a = 'x'`, ``},
	{infix.FEEL, `the order is large`, ``},
	{infix.Groovy, `execution.setVariable("a", true);`, `set variable($a, true())`},
	{infix.Groovy, `a == "$b"`, ``},
	{infix.Groovy, `a == 010`, ``},
}

func TestTrees(t *testing.T) {
	for _, c := range trees {
		e, err := c.parse(c.text)
		if c.tree == "" {
			assert.Error(t, err, c.text)
		} else if assert.NoError(t, err, c.text) {
			assert.Equal(t, c.tree, e.String(), c.text)
		}
	}
}

func fuzz(f *testing.F, p parse) {
	for _, c := range trees {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := p(text)
		require.NotEqual(t, e == nil, err == nil)
		if e != nil {
			require.LessOrEqual(t, len(e.String()), 20*len(text)*len(text), "the tree is out of proportion")
		}
	})
}

func FuzzJUEL(f *testing.F)   { fuzz(f, infix.JUEL) }
func FuzzFEEL(f *testing.F)   { fuzz(f, infix.FEEL) }
func FuzzGroovy(f *testing.F) { fuzz(f, infix.Groovy) }
