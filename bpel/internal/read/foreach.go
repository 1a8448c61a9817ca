package read

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

func (r *reader) forEach(e *source.Element) *tree.Node {
	n := r.node(tree.ForEach, e)
	completion := e.Child("completionCondition")
	branches := completion.Child("branches")
	n.Each = &tree.Each{
		Parallel: yes(e, "parallel"),
		Start:    r.expression(e, "startCounterValue"), Final: r.expression(e, "finalCounterValue"),
		Branches:       r.expression(completion, "branches"),
		SuccessfulOnly: yes(branches, "successfulBranchesOnly") || yes(branches, "countCompletedBranchesOnly"),
	}
	r.withRounds(n, e, "startCounterValue", "finalCounterValue", "completionCondition")
	return r.withoutRounds(r.withJumps(n, e), n.Each, e)
}

// withRounds gives a ForEach its scope, which declares the counter.
func (r *reader) withRounds(n *tree.Node, e *source.Element, parts ...string) *tree.Node {
	n.Children = []*tree.Node{r.bodyScope(e, parts, func(scope *tree.Node) {
		if n.Each.Parallel {
			r.declareDefaultExchange(scope)
		}
		if name := cmp.Or(attr(e, "counterName"), attr(e, "indexVariable")); name != "" {
			n.Each.Counter = &tree.Variable{Name: name, Line: e.Line, Type: counterType, Implicit: true}
			r.declareVariable(scope, n.Each.Counter)
		}
	})}
	return n
}

var counterType = tree.QName{Space: "http://www.w3.org/2001/XMLSchema", Local: "unsignedInt"}

// withoutRounds adds the ways in which a ForEach ends before its first round
// (WS-BPEL 2.0, section 11.7). Engines differ on each, so the rounds stay possible.
func (r *reader) withoutRounds(n *tree.Node, each *tree.Each, e *source.Element) *tree.Node {
	first, hasFirst := literalCount(each.Start)
	last, hasLast := literalCount(each.Final)
	needed, hasNeeded := literalCount(each.Branches)
	standard := func(local string) *tree.Node { return r.raise(e, tree.QName{Space: tree.Standard, Local: local}) }
	switch {
	case !isCount(first) || !isCount(last) || !isCount(needed):
		return r.either(e, openExpr(e, "the engine refuses a bound that is no count"), standard("invalidExpressionValue"), n)
	case !hasFirst || !hasLast || each.Branches == nil:
		return n
	case !hasNeeded || needed == 0:
		none := r.node(tree.Sequence, e)
		none.Children = r.activities(e, nil)
		return r.either(e, openExpr(e, "the completion condition asks for no round"), none, n)
	case needed > tree.MaxRounds && needed > last-first+1: // the machine tests a smaller one
		return r.either(e, openExpr(e, "more rounds are needed than there are"), standard("invalidBranchCondition"), n)
	default:
		return n
	}
}

var literalPattern = regexp.MustCompile(`^(-?[0-9.]+|'[^']*'|"[^"]*")$`)

// literalCount reports whether x is a literal, and returns its value: NaN for a
// text that is no number, and zero for what is no literal.
func literalCount(x *tree.Expr) (float64, bool) {
	if x == nil {
		return 0, false
	}
	text := strings.Trim(x.Text, "() \t\r\n")
	if !literalPattern.MatchString(text) {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Trim(text, `'" `), 64)
	if err != nil {
		return math.NaN(), true
	}
	return value, true
}

func isCount(value float64) bool {
	return value >= 0 && value <= math.MaxUint32 && value == math.Trunc(value)
}
