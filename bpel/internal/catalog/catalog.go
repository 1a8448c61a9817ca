// Package catalog lists what can happen in a process: its steps, which faults
// each activity can raise in which mode, and where they go. All of it is read
// off the tree, once, and shared by every machine made of that process.
package catalog

import (
	"sync"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Catalog belongs to one process. It is safe for concurrent use.
type Catalog struct {
	Process *tree.Process
	Info    *system.Info
	// Facts is indexed by Node.ID, which the copies in a slice keep.
	Facts []Facts
	Links map[*tree.Link]*LinkFacts
	// Faults is indexed by tree.FaultID.
	Faults []tree.Fault
	// Mode gives the first fault mode in which each step can happen.
	Mode []system.Faults

	// Jumps says that some fault is a rewriting's jump, which no catchAll stops.
	Jumps bool
	// InCycle says that the process is in a composition whose members may keep
	// each other going for ever. It must be set before data is followed.
	InCycle bool

	// The faults that control flow raises.
	JoinFailure, MissingReply, MissingRequest, ConflictingReceive, ConflictingRequest,
	CompletionFailure, InvalidBranches, ForcedTermination tree.FaultID

	faultIDs map[tree.Fault]tree.FaultID
	replies  map[RequestKey][]*tree.Node
	partners Partners
	unset    map[*tree.Variable]bool

	mu    sync.Mutex
	after map[int]map[int]bool // see Before
}

// Facts are the steps and static properties of one node. A step that the node
// does not have is system.Tau.
type Facts struct {
	// Wired says that it trades with another process of a composition, which
	// unlike the environment may not do its part.
	Wired bool
	// Act is the node's own step. For a Branch or a loop it is the condition
	// found true, and Else the condition found false.
	Act, Else system.StepID
	Response  system.StepID
	// Enter, Done and Failed are on demand. Failed passes a fault on from a
	// Scope or a Compensate, and Handled ends a Scope that has caught one.
	Enter, Done, Failed, Handled system.StepID
	// Skip and JoinFailure are the two results of a false join condition.
	Skip, JoinFailure system.StepID
	// Conflict raises conflictingReceive. Misuse raises conflictingRequest at a
	// receive, missingRequest at a reply, completionConditionFailure at a
	// forEach. Unanswered raises missingReply for a receive.
	Conflict, Misuse, Unanswered system.StepID
	// Repeat compensates a Scope or loop that ran more often than is remembered.
	Repeat system.StepID
	// Early are faults in place of the node's step, Late in place of its response.
	Early, Late []Raise
	// Caught are on demand, and start a Catch in place of Enter. See [Facts.CaughtSteps].
	Caught []Raise
	// Recovery, unless nil, has the faults that the engine holds back.
	Recovery *Recovery

	// Concurrent says that something else can run while the node does.
	Concurrent bool
	// Contested marks a receive that may wait while another waits for the same message.
	Contested bool
	// Starts says that the node is or contains a start activity.
	Starts bool
	// Compensable says that the node contains a compensation handler that an
	// enclosing scope can reach.
	Compensable bool
	// Linked says that the node or one below it is the source of a link.
	Linked bool
	// Excludes lists the isolated scopes that this one cannot overlap with.
	Excludes []*tree.Node
	// Subject is the Scope whose children a Compensate here compensates.
	Subject *tree.Node

	// catcher is the child of a Scope, at or above the node, through which a
	// fault raised here reaches that scope. reach is the outermost activity
	// that such a fault ends.
	catcher, reach *tree.Node
}

// LinkFacts are the steps of a link.
type LinkFacts struct {
	True, False system.StepID
	Early       []Raise
	Flow        *tree.Node
	// Crosses says that a scope lies between the source and the flow.
	Crosses bool
}

// A Raise is a fault that can be raised from some fault mode on.
type Raise struct {
	Fault tree.FaultID
	Step  system.StepID
	Mode  system.Faults
}

// Partners says what is known of the other side of some partner links, which a
// composition has wired to processes: the faults that each operation answers with.
type Partners func(m *tree.Message) []tree.Fault

// New builds the catalog of p, in time linear in its size. partners may be nil.
// unset lists the variables that some run may read before a write.
func New(p *tree.Process, partners Partners, unset ...*tree.Variable) *Catalog {
	c := &Catalog{
		Process:  p,
		Facts:    make([]Facts, len(p.Nodes)),
		Links:    map[*tree.Link]*LinkFacts{},
		faultIDs: map[tree.Fault]tree.FaultID{},
		replies:  map[RequestKey][]*tree.Node{},
		after:    map[int]map[int]bool{},
		partners: partners,
		unset:    map[*tree.Variable]bool{},
	}
	for _, v := range unset {
		c.unset[v] = !v.Optional
	}
	c.nameControlFaults()
	c.describe()
	c.survey()
	c.findRivals()
	c.findExclusions()
	c.listSteps()
	c.Info.Abrupt = c.isAbrupt()
	return c
}

// Of returns the facts of a node.
func (c *Catalog) Of(n *tree.Node) *Facts { return &c.Facts[n.ID] }

// Original returns the node that n is, or is a slice's copy of.
func (c *Catalog) Original(n *tree.Node) *tree.Node { return c.Process.Nodes[n.ID] }

// NodeOf returns the node at which a step happens, or nil for Tau.
func (c *Catalog) NodeOf(s system.StepID) *tree.Node {
	if at := c.Info.Steps[s].At; at != nil {
		return c.Process.Nodes[at.ID]
	}
	return nil
}
