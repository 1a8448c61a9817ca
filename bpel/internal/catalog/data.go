package catalog

import (
	"iter"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// Variables yields the variables that the node itself reads or writes, some
// more than once.
func Variables(n *tree.Node) iter.Seq[*tree.Variable] {
	return func(yield func(*tree.Variable) bool) {
		refs := append(n.Reads[:len(n.Reads):len(n.Reads)], n.Writes...)
		exprs := append(Evaluates(n), Conditions(n)...)
		for _, c := range n.Copies {
			exprs = append(exprs, c.From.Expr, c.ToExpr)
			for _, r := range []*tree.Ref{c.From.Ref, c.To} {
				if r != nil {
					refs = append(refs, *r)
				}
			}
		}
		for _, r := range refs {
			if r.Variable != nil && !yield(r.Variable) {
				return
			}
		}
		for _, e := range exprs {
			if e == nil {
				continue
			}
			for _, v := range e.Variables {
				if v != nil && !yield(v) {
					return
				}
			}
		}
	}
}

// Conditions lists the node's own condition and those of its outgoing links.
func Conditions(n *tree.Node) []*tree.Expr {
	var conds []*tree.Expr
	if n.Cond != nil {
		conds = append(conds, n.Cond)
	}
	for _, l := range n.Sources {
		if l.Cond != nil {
			conds = append(conds, l.Cond)
		}
	}
	return conds
}

// Evaluates lists the node's deadlines and loop bounds.
func Evaluates(n *tree.Node) []*tree.Expr {
	exprs := n.Exprs[:len(n.Exprs):len(n.Exprs)]
	if n.Each != nil {
		for _, e := range []*tree.Expr{n.Each.Start, n.Each.Final, n.Each.Branches} {
			if e != nil {
				exprs = append(exprs, e)
			}
		}
	}
	return exprs
}

// canFail reports whether evaluating e is more than reading a literal.
func canFail(e *tree.Expr) bool {
	if e == nil || e.Constant != tree.Unknown {
		return false
	}
	text := strings.TrimSpace(e.Text)
	if _, ok := integer(e); ok || text == "" {
		return false
	}
	quote := text[:1]
	return quote != "'" && quote != `"` || strings.Index(text[1:], quote) != len(text)-2
}

// integer reads a literal count, quoted or not.
func integer(e *tree.Expr) (int, bool) {
	if e == nil {
		return 0, false
	}
	n, err := strconv.ParseUint(strings.Trim(e.Text, " \t\r\n'\"()"), 10, 32)
	return int(n), err == nil
}

// Unknown stands for a count that is not written as a literal.
const Unknown = -1

// Rounds returns how often a ForEach runs its scope, or Unknown.
func Rounds(e *tree.Each) int {
	first, ok1 := integer(e.Start)
	last, ok2 := integer(e.Final)
	if !ok1 || !ok2 || last-first >= tree.MaxRounds {
		return Unknown
	}
	return max(0, last-first+1)
}

// Needed returns how many rounds a ForEach's completion condition asks for, or
// Unknown. Engines differ on when zero is tested, so that is unknown too.
func Needed(e *tree.Each) int {
	if n, ok := integer(e.Branches); ok && n > 0 && n <= tree.MaxRounds {
		return n
	}
	return Unknown
}
