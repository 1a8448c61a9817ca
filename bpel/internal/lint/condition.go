package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// constant returns the value of a condition, which may be nil, if it has only one.
// meant says that it is written as a switch.
func (l linter) constant(cond *tree.Expr) (value tree.Truth, meant bool) {
	switch {
	case cond == nil:
		return tree.Unknown, false
	case cond.Constant != tree.Unknown || cond.Foreign:
		return cond.Constant, true
	}
	value = l.truth(cond)
	if value == tree.Unknown && !strings.Contains(cond.Text, "concat") {
		return value, false
	}
	e, err := xpath.Parse(cond.Text)
	if err == nil && expr.IsText(e) {
		value = tree.True
	}
	return value, err == nil && expr.IsSwitch(e)
}

func (l linter) constants() {
	for _, n := range l.nodes {
		for _, cond := range catalog.Conditions(n) {
			value, meant := l.constant(cond)
			if value == tree.Unknown || meant {
				continue
			}
			why := "whatever the data"
			if e, err := xpath.Parse(cond.Text); err == nil && expr.IsText(e) {
				why = "as is any text that is not empty"
			}
			l.confirm(system.Suspect{
				At: l.tester(n), Part: oneLine(cond),
				Message: fmt.Sprintf("A condition is always %t, %s: %s", value == tree.True, why, oneLine(cond)),
			})
		}
	}
}

// tester returns the activity that a condition of n is written in: for a first arm, its if.
func (l linter) tester(n *tree.Node) *system.Activity {
	if n.Tag == "then" {
		n = n.Parent
	}
	return l.activity(n)
}

func oneLine(cond *tree.Expr) string { return strings.Join(strings.Fields(cond.Text), " ") }

func (l linter) isSwitch(cond *tree.Expr, to tree.Truth) bool {
	value, meant := l.constant(cond)
	return meant && value == to
}

// switches offers what each switch keeps runs out of, the outermost first.
func (l linter) switches() {
	offer := func(at *tree.Node, cond *tree.Expr, off ...*tree.Node) {
		s := system.Suspect{At: l.tester(at), Harmless: true, Message: fmt.Sprintf("The condition %s switches off", oneLine(cond))}
		for _, n := range l.downstream(off) {
			s.Covers = append(s.Covers, l.Info.Activities[n.ID:n.End]...)
		}
		l.confirm(s)
	}
	for _, n := range l.nodes {
		switch {
		case n.Kind != tree.RepeatUntil && l.isSwitch(n.Cond, tree.False):
			offer(n, n.Cond, n.Children...)
		case n.Kind == tree.Branch && l.isSwitch(n.Cond, tree.True):
			offer(n, n.Cond, n.Parent.Children[slices.Index(n.Parent.Children, n)+1:]...)
		}
		for _, link := range n.Sources {
			if l.isSwitch(link.Cond, tree.False) {
				offer(n, link.Cond, link.Target)
			}
			if last := n.Sources[len(n.Sources)-1]; last.Otherwise && l.isSwitch(link.Cond, tree.True) {
				offer(n, link.Cond, last.Target)
			}
		}
	}
}

// downstream adds to some nodes those that their links lead to.
func (l linter) downstream(nodes []*tree.Node) []*tree.Node {
	nodes, seen := slices.Clone(nodes), map[*tree.Node]bool{}
	for i := 0; i < len(nodes); i++ {
		for _, n := range l.within(nodes[i]) {
			for _, link := range n.Sources {
				if !seen[link.Target] {
					seen[link.Target], nodes = true, append(nodes, link.Target)
				}
			}
		}
	}
	return nodes
}
