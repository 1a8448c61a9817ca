// Package store is the seam between control flow and data. The machine keeps
// cells of integers in its state and asks a [Plan] what they mean.
package store

import "github.com/bpelcheck/bpelcheck/bpel/internal/tree"

// An Env gives the cells of the scope instances around the activity at hand.
// A scope's cells are zero when it starts. Its compensation handler sees them
// as they were when it completed.
type Env interface {
	Get(scope *tree.Node, cell int) int32
	Set(scope *tree.Node, cell int, value int32)
	// View returns the first n cells for reading, or nil if the scope is not around.
	View(scope *tree.Node, n int) []int32
}

// A Plan tracks the values that some conditions depend on.
//
// An evaluation or a write can go several ways, where it splits what is known
// into cases. The ways are counted first, without a write to the Env, and then
// one is taken by its number.
type Plan interface {
	// Cells says how many cells a Scope needs. Those of a Catch's variable
	// belong to the Scope that the Catch is in.
	Cells(scope *tree.Node) int
	// Writers lists the nodes whose Write changes a cell, or that can Alert.
	Writers() []*tree.Node
	// Tracks reports whether a condition reads cells. Any other goes either way.
	Tracks(cond *tree.Expr) bool

	// Tests counts the ways in which a tracked condition can have this value.
	// It is not zero for both values.
	Tests(env Env, cond *tree.Expr, value bool) int
	Test(env Env, cond *tree.Expr, value bool, way int)

	// Writes counts the ways, at least one, in which a writer can take effect:
	// a Scope, Catch or other structured activity starts, a Receive or
	// OnMessage takes its message, an Invoke or Call succeeds, another basic
	// activity runs. A Scope always has exactly one.
	Writes(env Env, n *tree.Node) int
	Write(env Env, n *tree.Node, way int)
	// Spoil forgets what a writer may have changed though it has not succeeded.
	Spoil(env Env, n *tree.Node)
	// Fail takes the effects of a fault that leaves a writer: its error variable
	// is filled, and if it was copying, some of its copies may have been made.
	Fail(env Env, n *tree.Node, copying bool)

	// Alerts appends the variables that writer n would read before anything
	// has written them, if it started now.
	Alerts(env Env, n *tree.Node, buf []*tree.Variable) []*tree.Variable
}

// An Event is a test or a write along a run.
type Event struct {
	Step int // index into the run's steps
	// Node is the writer, or the node that has the condition.
	Node *tree.Node
	// Cond is nil for a write.
	Cond  *tree.Expr
	Value bool
	// Undo marks the start of the compensation of the Scope in Node.
	Undo bool
	// Spoils marks a writer that has started, and may never succeed.
	Spoils bool
	// Fails marks a basic activity that raises a fault.
	Fails bool
}
