// Package tree is the core of BPEL: the activity tree that every version and
// dialect is rewritten to as it is read. It knows no vendor and no XML.
package tree

import "github.com/bpelcheck/bpelcheck/internal/system"

// A Process is one BPEL process. It does not change once it has been read.
type Process struct {
	Name      string
	Namespace string // its target namespace
	File      string
	// Root is a Scope. Nodes lists it and all below it, indexed by Node.ID.
	Root  *Node
	Nodes []*Node
	// Legacy selects the rules of BPEL4WS 1.1: termination is the fault
	// forcedTermination, and compensation reverses the order of completion.
	Legacy bool
	// EngineFaults can be raised by any invoke that a catch of them covers,
	// even if they have another known source.
	EngineFaults []QName
	// Lenient says that its engine runs all branches on one thread, and that designers
	// send messages there which they never write. That changes no run, only severities.
	Lenient bool
	// Unstartable marks an executable process that waits for a message, though
	// none creates an instance. Its runs are those that it would have.
	Unstartable bool
	Gaps        []system.Gap
	Warnings    []string
}

// Kind is the kind of a node. The comments give its children.
type Kind uint8

// The basic activities, the structured ones, and their arms and handlers.
const (
	Empty       Kind = iota
	Assign           // anything that only reads and writes data
	Wait             //
	Opaque           // a step that is not understood, or is left open
	Receive          //
	Reply            //
	Invoke           //
	Call             // a vendor step that calls out
	Throw            //
	Rethrow          //
	Exit             //
	Compensate       // of Target, or of all enclosed scopes
	Sequence         // one or more activities
	Flow             // one or more activities
	If               // Branches; the last one, and no other, has no Cond
	Pick             // OnMessages and OnAlarms
	While            // one activity
	RepeatUntil      // one activity
	ForEach          // one Scope
	Scope            // one activity, then Catches, OnMessages, OnAlarms and the two other handlers

	Branch              // one activity
	OnMessage           // one activity; under a Scope it is an event handler, and that activity a Scope
	OnAlarm             // as OnMessage
	Catch               // one activity
	CompensationHandler // one activity
	TerminationHandler  // one activity

	// Summary stands in a slice for activities that nobody watches. Its
	// Outline says how they can end.
	Summary
)

// IsBasic reports whether k is a basic activity.
func (k Kind) IsBasic() bool { return k <= Compensate }

// A Node is an activity, an arm of a choice, or a handler.
type Node struct {
	// ID numbers the nodes in preorder, and End is the ID after the last one
	// below. [Process.Index] sets them and Parent.
	ID, End  int
	Parent   *Node
	Children []*Node
	Kind     Kind

	// Tag is the element as written, Name its name, Aliases its other names.
	Tag     string
	Name    string
	Aliases []string
	// Synthetic marks a node that a rewriting added. Rules cannot name it, and
	// it is never reported as dead.
	Synthetic bool
	// File, Line and Column are those of the start tag. Copies of one written
	// activity, as in an inlined subprocess, have the same.
	File                  string
	Line, Column, EndLine int

	// Targets and Sources are the links into and out of an activity. Join is
	// nil for the default: some link is true.
	Targets, Sources []*Link
	Join             *Join
	// SuppressJoinFailure is the value in force here, inherited or not.
	SuppressJoinFailure bool
	// Links are those that a Flow declares.
	Links []*Link

	// Cond is the condition of a Branch, While or RepeatUntil.
	Cond *Expr
	// Message belongs to a Receive, Reply, Invoke or OnMessage.
	Message *Message
	// Callee belongs to a Call.
	Callee *Callee
	// Work may be nil.
	Work *Work
	// Fault is what a Throw raises or a Reply carries.
	Fault *Fault
	// Faults are those that a Call is declared to end with, as Message.Faults are for an Invoke.
	Faults []Fault
	// Recovery, unless nil, is what the engine does when an Invoke or a Call fails.
	Recovery *Recovery
	// Target is the Scope that a Compensate names.
	Target *Node
	// Catches belongs to a Catch.
	Catches *Catches
	// Each belongs to a ForEach.
	Each *Each
	// Outline belongs to a Summary.
	Outline *Outline
	// Repeats marks an OnAlarm event handler that fires again and again.
	Repeats bool

	// Isolated and ExitOnStandardFault (the value in force) belong to a Scope.
	Isolated, ExitOnStandardFault bool
	// PartnerLinks and Exchanges are those that a Scope declares.
	PartnerLinks []*PartnerLink
	Exchanges    []*Exchange

	// Fallible marks an activity with an error transition of its own, which
	// can fail whatever its kind.
	Fallible bool
	// Cutoff marks an Opaque step that stands for a subprocess too large to copy.
	Cutoff bool

	// Variables are those that a Scope or Catch declares. The counter of a
	// ForEach and the message of an event handler belong to its Scope.
	Variables []*Variable
	// Copies are the writes of an Assign whose source is known, in order.
	Copies []Copy
	// Reads are the variables read outside Copies and expressions. Writes get
	// values that are not known: from a message, or after the Copies.
	Reads, Writes []Ref
	// Exprs are expressions that steer nothing, such as a deadline.
	Exprs []*Expr
	// Clobbers marks code that may write any variable in reach.
	Clobbers bool
}

// Contains reports whether m is n or lies below it.
func (n *Node) Contains(m *Node) bool { return n.ID <= m.ID && m.ID < n.End }

// Index fills Nodes and sets ID, End and Parent of every node.
func (p *Process) Index() {
	p.Nodes = p.Nodes[:0]
	var visit func(n, parent *Node)
	visit = func(n, parent *Node) {
		n.ID, n.Parent = len(p.Nodes), parent
		p.Nodes = append(p.Nodes, n)
		for _, c := range n.Children {
			visit(c, n)
		}
		n.End = len(p.Nodes)
	}
	visit(p.Root, nil)
}

// A Link orders two activities within a Flow.
type Link struct {
	Name           string
	Line           int
	Source, Target *Node
	// Cond is the transition condition, or nil for true.
	Cond *Expr
	// Otherwise makes the link true exactly when no link of the same source
	// that has a Cond is. Such links come last in Sources.
	Otherwise bool
}

// A Join is a join condition.
type Join struct {
	Op   JoinOp
	Link *Link   // for JoinLink
	Args []*Join // for JoinNot, JoinAnd and JoinOr
}

// JoinOp is the operator of a Join.
type JoinOp uint8

// The operators. JoinAnd of nothing is true, and JoinOr of nothing false.
const (
	JoinLink JoinOp = iota
	JoinNot
	JoinAnd
	JoinOr
	JoinUnknown // goes either way
)

// MaxRounds is the largest literal count of a ForEach that is counted exactly.
const MaxRounds = 10_000

// Each describes a ForEach.
type Each struct {
	Parallel bool
	// Start and Final are nil where the count is not written as a range.
	Start, Final *Expr
	Counter      *Variable // or nil
	// Branches is the completion condition, or nil.
	Branches       *Expr
	SuccessfulOnly bool
}

// A Callee is what a Call calls.
type Callee struct {
	// Names are its target, if it has one, and then its type.
	Names []string
	// Process is the name of the process called, if it is one. Spawn says that
	// the caller does not wait for it.
	Process string
	Spawn   bool
}
