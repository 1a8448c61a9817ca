// Package lint finds the places in a process's tree that look flawed. It runs
// nothing: with each place it says which run would prove the flaw.
package lint

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Flaws are those that it looks for.
var Flaws = []system.Flaw{
	system.NoCallback, system.IgnoredFault, system.BadCorrelation, system.SharedVariable, system.ConstantTest,
	system.SwitchedOffPart, system.BlankMessage, system.PromptReply,
}

type linter struct {
	*catalog.Catalog
	nodes   []*tree.Node
	truth   func(*tree.Expr) tree.Truth
	confirm func(system.Suspect) bool
}

// Suspects is [system.Linter.Suspects]. truth gives the value of a condition that data cannot change.
func Suspects(c *catalog.Catalog, truth func(*tree.Expr) tree.Truth, flaw system.Flaw, confirm func(system.Suspect) bool) {
	l := linter{c, c.Process.Nodes, truth, confirm}
	switch flaw {
	case system.NoCallback:
		l.callbacks()
	case system.IgnoredFault:
		l.idleHandlers()
	case system.BadCorrelation:
		l.routing()
		l.initiation()
	case system.SharedVariable:
		l.races()
	case system.ConstantTest:
		l.constants()
	case system.SwitchedOffPart:
		l.switches()
	case system.BlankMessage:
		l.blankMessages()
	case system.PromptReply:
		l.promptReplies()
	}
}

func (l linter) activity(n *tree.Node) *system.Activity { return l.Info.Activities[n.ID] }

// the names a node within a sentence.
func (l linter) the(n *tree.Node) string { return l.activity(n).Phrase() }

func (l linter) within(n *tree.Node) []*tree.Node { return l.nodes[n.ID:n.End] }

// acts lists the steps by which nodes take effect.
func (l linter) acts(nodes ...*tree.Node) (steps []system.StepID) {
	for _, n := range nodes {
		steps = append(steps, l.Of(n).Act, l.Of(n).Else)
	}
	return slices.DeleteFunc(steps, func(s system.StepID) bool { return s == system.Tau })
}

func filter(nodes []*tree.Node, keep func(*tree.Node) bool) (kept []*tree.Node) {
	for _, n := range nodes {
		if keep(n) {
			kept = append(kept, n)
		}
	}
	return kept
}

// around returns the nearest node above n that passes a test, or nil.
func around(n *tree.Node, test func(*tree.Node) bool) *tree.Node {
	for n = n.Parent; n != nil && !test(n); {
		n = n.Parent
	}
	return n
}

func inOrder(lists ...[]system.StepID) [][]system.StepID { return lists }
