// Package xpath parses XPath 1.0, and the comparison words of XPath 2.0.
//
// It descends by hand because a repository has thousands of expressions, and a
// grammar library takes a hundred times as long for each.
package xpath

import (
	"fmt"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// maxDepth bounds nesting, and maxTokens the chains of operators that nest
// without brackets. Real conditions stay below 10 and 300.
const maxDepth, maxTokens = 100, 5000

// Parse parses one whole expression.
func Parse(text string) (*expr.Expr, error) {
	tokens, err := split(text)
	if err != nil {
		return nil, err
	}
	p := &parser{tokens: tokens}
	e := p.expression()
	if p.err == nil && len(p.tokens) > 0 {
		p.err = fmt.Errorf("%q is not expected", p.tokens[0].text)
	}
	if p.err != nil {
		return nil, p.err
	}
	return e, nil
}
