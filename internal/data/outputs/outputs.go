// Package outputs reads which values a decision table or a form can give.
package outputs

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// A Field is a column of a table or a field of a form.
type Field struct {
	// Name may have dots, which lead into an object.
	Name string
	// Values are the constants that are written down for it.
	Values []*expr.Expr
	// Open says that it can have other values too, and Nullable that it can be null.
	Open, Nullable bool
}

// Merge returns what is true of the fields of either of two versions.
func Merge(a, b []Field) []Field {
	merged := slices.Clone(a)
	for i := range merged {
		f := &merged[i]
		j := slices.IndexFunc(b, func(g Field) bool { return g.Name == f.Name })
		if j < 0 || len(a) != len(b) {
			f.Open = true
			continue
		}
		f.Values, f.Open, f.Nullable = slices.Concat(f.Values, b[j].Values), f.Open || b[j].Open, f.Nullable || b[j].Nullable
	}
	return merged
}

// Text returns a string constant.
func Text(s string) *expr.Expr { return &expr.Expr{Kind: expr.String, Text: s} }
