package xpath_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"
)

var parsed = map[string]string{
	`$a.b/c:d = 'x'`:             `=($a.b/c:d, "x")`,
	`$n-1 - 1`:                   `-($n-1, 1)`,
	`1 + 2 * 3 < 4 or $a and $b`: `or(<(+(1, *(2, 3)), 4), and($a, $b))`,
	`div div div`:                `div(./div, ./div)`,
	`* * *`:                      `*(./*, ./*)`,
	`- - .5`:                     `-(-(.5))`,
	`f:g ('a', "it's")/text()`:   `f:g("a", "it's")/text()`,
	`($v)[1]//a[@b != ../c][2]`:  `$v/self::node()[1]/descendant-or-self::node()/a[!=(./attribute::b, ./parent::node()/c)][2]`,
	`/a/child::p:*|b`:            `|(/a/p:*, ./b)`,
	`'and' eq "or"`:              `eq("and", "or")`,
	`/`:                          ``,
}

func TestParse(t *testing.T) {
	for text, want := range parsed {
		e, err := xpath.Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, e.String(), text)
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		``:                        "a value or a name is missing at the end",
		`1 2`:                     `"2" is not expected`,
		`f(1,`:                    "a value or a name is missing at the end",
		`($a`:                     `")" is missing at the end`,
		`$a == 1`:                 `a value or a name is expected before "="`,
		`$a && $b`:                `'&' is not expected`,
		`'open`:                   "a quotation mark is not closed",
		`$1`:                      `the name of a variable is expected before "1"`,
		strings.Repeat("(", 200):  "it is nested more than 100 deep",
		strings.Repeat("-", 9000): "it has more than 5000 words and signs",
	} {
		_, err := xpath.Parse(text)
		assert.EqualError(t, err, want, text)
	}
}

func FuzzParse(f *testing.F) {
	for text := range parsed {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := xpath.Parse(text)
		require.NotEqual(t, e == nil, err == nil)
		if e != nil {
			require.NotPanics(t, func() { _ = e.String() })
		}
	})
}
