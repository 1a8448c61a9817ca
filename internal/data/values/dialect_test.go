package values_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/infix"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// The answers are those of the languages' specifications: T, F, or TF where either is kept.
// F stands for all but true.
func TestDialects(t *testing.T) {
	parsers := map[values.Dialect]func(string) (*expr.Expr, error){
		values.JUEL: func(s string) (*expr.Expr, error) { return infix.JUEL("${" + s + "}") }, values.FEEL: infix.FEEL, values.Groovy: infix.Groovy,
	}
	for dialect, rows := range map[values.Dialect][][4]string{
		values.JUEL: {
			{`null`, `0`, `x == false`, "F"}, {`null`, `0`, `!x`, "T"}, {`null`, `0`, `x == 0`, "F"}, {`null`, `0`, `x == ''`, "F"},
			{`null`, `0`, `x <= 1`, "F"}, {`null`, `0`, `!(x > 1)`, "T"}, {`null`, `0`, `empty x`, "T"}, {`''`, `0`, `empty x`, "T"},
			{`'TRUE'`, `0`, `x == true`, "T"}, {`'no'`, `0`, `x == false`, "T"}, {`false`, `0`, `x == 'no'`, "T"}, {`true`, `0`, `x == 'true'`, "T"},
			{`true`, `0`, `x.equals('true')`, "F"}, {`'5'`, `0`, `x == 5`, "T"}, {`5`, `0`, `x == '5'`, "T"}, {`'10'`, `0`, `x > 9`, "T"},
			{`'05'`, `0`, `x == '5'`, "F"}, {`''`, `0`, `x == 0`, "T"}, {`1`, `2`, `x < y`, "T"}, {`1`, `2`, `x >= y`, "F"},
			{`'a'`, `x`, `x != y`, "F"}, {`null`, `x + 1`, `y == 1`, "TF"}, {`1`, `x + 1`, `y == 2`, "T"}, {`null`, `x > 1`, `y == false`, "T"},
			{`null`, `0`, `execution.hasVariable('x')`, "TF"}, {`1`, `0`, `execution.hasVariable('x')`, "T"},
		},
		values.FEEL: {
			{`null`, `0`, `not(x)`, "F"}, {`null`, `0`, `x != "a"`, "T"}, {`null`, `0`, `x or true`, "T"}, {`null`, `0`, `not(x and false)`, "T"},
			{`null`, `0`, `not(x or false)`, "F"}, {`"true"`, `0`, `x`, "F"}, {`"5"`, `0`, `x = 5`, "F"}, {`"5"`, `0`, `x != 5`, "TF"},
			{`null`, `not(x)`, `y = null`, "T"}, {`true`, `not(x)`, `y = false`, "T"}, {`null`, `not(x)`, `y = false`, "F"}, {`1.0`, `0`, `x = 1`, "T"},
		},
		values.Groovy: {
			{`'true'`, `0`, `x == true`, "F"}, {`'no'`, `0`, `x == false`, "F"}, {`55`, `0`, `x == '55'`, "F"}, {`null`, `0`, `x < 1`, "TF"},
		},
	} {
		for _, row := range rows {
			p := values.NewProgram("empty", "has variable")
			p.Dialect = dialect
			tree := func(text string) *expr.Expr {
				e, err := parsers[dialect](text)
				require.NoError(t, err)
				return e
			}
			x, y := p.Declare("x", values.Dynamic), p.Declare("y", values.Dynamic)
			ops := []values.Op{{Stage: p.Assign(x, tree(row[0]), "")}, {Stage: p.Assign(y, tree(row[1]), "")}, {Test: p.Condition(tree(row[2]))}}
			require.NoError(t, p.Finish())
			got := ""
			for _, letter := range "TF" {
				ops[2].Value = letter == 'T'
				store := p.NewStore(p.Terms(), values.IDs(p.Terms()))
				if store.Ways(make(values.Cells, len(store.Terms())), store.Run(ops, "")) > 0 {
					got += string(letter)
				}
			}
			assert.Equal(t, row[3], got, "dialect %d: x = %s; y = %s; %s", dialect, row[0], row[1], row[2])
		}
	}
}
