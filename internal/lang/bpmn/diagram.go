package bpmn

import (
	"fmt"
	"slices"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A diagram is a file as it was written. Once sealed it does not change.
type diagram struct {
	in   source.Input
	text []byte
	// finder searches the repository. It is nil for a diagram that stands alone.
	finder    *project.Finder
	info      system.Info
	platform  platform
	processes []*node
	nodes     []*node
	// signalled has the signals that some event throws. The others come from outside,
	// and those in shared can too.
	signalled, shared map[string]bool
	// compensates says that some event asks for compensation.
	compensates bool
	// pools gives the id under which a process is drawn.
	pools map[*system.Activity]string

	// library is nil unless the diagram needs it. callees are the processes in it that can be called.
	library *library
	callees []*node
	// adopted gives the diagram's copy of each of their activities, and stepOwners the process of each of their steps.
	adopted    map[*system.Activity]*system.Activity
	stepOwners map[system.StepID]*node
	// asCallee compiles a diagram of the library, and hanging keeps what searches of it have found.
	asCallee func() (*model, error)
	hanging  sync.Map

	// similar is like steps, for steps without their context.
	steps, similar map[system.Step]system.StepID
	gaps           map[string]bool
	sealed         bool
}

type kind uint8

const (
	process kind = iota
	task
	subProcess
	call
	exclusive
	parallel
	inclusive
	eventBased
	start
	catch
	boundary
	throw
	end
)

// A node is a process, an activity, a gateway or an event.
type node struct {
	*system.Activity
	kind   kind
	parent *node
	home   *diagram
	// members are the nodes of a process or sub-process.
	members []*node
	in, out []*flow

	// receives and sends are the message flows whose other end is modelled. Open
	// is set if a message can also come from outside.
	receives, sends []*flow
	open            bool

	// message is the name of the message that it sends or waits for, and correlation its key.
	message, correlation string

	// exchange is nil except in a conversation of Oracle BPM.
	exchange *exchange

	// triggers are what an event catches or throws.
	triggers               []trigger
	interrupting, needsAll bool
	// host is the activity that a boundary event is attached to.
	host       *node
	boundaries []*node
	// links are the events that a link event throws to or catches from.
	links []*node

	// body is the node whose members run inside an activity, or nil.
	body *node
	// calls is the id that a call activity names, and callees are the processes in other files that it may run.
	calls   string
	callees []*node
	loop    *loop
	// takes and gives are how many tokens an activity needs, and puts on each flow.
	takes, gives int64
	// handler compensates the activity.
	handler *node

	byEvent, forCompensation, instantiates, isGlobalTask bool
	// pooled and called say how a process is used.
	pooled, called, executable bool
	summary                    summary
	data                       nodeData
}

// A flow is a sequence flow or a message flow.
type flow struct {
	*system.Activity
	from, to  *node
	condition string
	// conditional may be set without a condition, where the text is left empty.
	conditional, isDefault bool
	data                   flowData
}

// A trigger is an event definition.
type trigger struct {
	kind string // as in "timer" for timerEventDefinition
	// code says which error, escalation, signal or link it is, and name is what
	// it is called. Both are empty for any.
	code, name string
	// repeats is false for a timer that fires once.
	repeats bool
	timer   timer
	// target is the one activity to compensate, or nil.
	target *node
	// detached says that the token goes on while the compensation runs.
	detached bool
	// guessed marks what is thrown by a process that an expression may or may not choose.
	guessed bool
	// endsAll says that a terminate event ends the outermost instance, and endsRounds all instances of an activity.
	endsAll, endsRounds bool
}

// A loop says how often an activity's body runs.
type loop struct {
	least, most int64 // most is negative where there is no limit
	concurrent  bool
	// abandons says that a completion condition may cut instances short.
	abandons bool
}

func (n *node) isActivity() bool { return n.kind == task || n.kind == subProcess || n.kind == call }

func (n *node) canSend() bool {
	return n.isActivity() && !n.byEvent || n.kind == throw || n.kind == end
}

func (n *node) canReceive() bool {
	return n.isActivity() && !n.byEvent || n.kind == start || n.kind == catch || n.kind == boundary
}

func (n *node) has(kind string) bool {
	return slices.ContainsFunc(n.triggers, func(t trigger) bool { return t.kind == kind })
}

// listeners returns the boundary events that can fire while the activity runs.
func (n *node) listeners() []*node {
	return slices.DeleteFunc(slices.Clone(n.boundaries), func(e *node) bool { return e.has("compensate") })
}

// isAtomic reports whether an activity is a single step.
func (n *node) isAtomic() bool {
	return n.body == nil && !n.leadsOut() && !n.isWiredSend() && n.loop == nil && len(n.listeners()) == 0 && (len(n.receives) == 0 || n.receivesFirst())
}

// receivesFirst tells an activity that starts on a message from one that sends
// a request and then waits for the answer.
func (n *node) receivesFirst() bool {
	return len(n.receives) > 0 && (n.Tag == "receiveTask" || len(n.sends) == 0)
}

// successors yields the nodes that a token can go to from n.
func (n *node) successors(yield func(*node)) {
	for _, f := range n.out {
		yield(f.to)
	}
	for _, next := range n.boundaries {
		yield(next)
	}
	if n.kind != catch {
		for _, next := range n.links {
			yield(next)
		}
	}
}

func (n *node) predecessors(yield func(*node)) {
	for _, f := range n.in {
		yield(f.from)
	}
	if n.host != nil {
		yield(n.host)
	}
	if n.kind == catch {
		for _, before := range n.links {
			yield(before)
		}
	}
}

// reach lists from, and the nodes that edges lead to from there without entering stop.
func reach(from, stop *node, edges func(*node, func(*node))) []*node {
	if from == stop {
		return nil
	}
	found, seen := []*node{from}, map[*node]bool{from: true, stop: true}
	for i := 0; i < len(found); i++ {
		edges(found[i], func(next *node) {
			if !seen[next] {
				seen[next], found = true, append(found, next)
			}
		})
	}
	return found
}

// step numbers a step. Copies of a node share theirs.
func (d *diagram) step(s system.Step) system.StepID {
	s = d.atPort(s)
	id, known := d.steps[s]
	switch {
	case known:
	case d.sealed:
		id = d.similar[withoutContext(s)]
	default:
		id = system.StepID(len(d.info.Steps))
		d.steps[s], d.similar[withoutContext(s)], d.info.Steps = id, id, append(d.info.Steps, s)
	}
	return id
}

// gap notes that something about an element is left out or approximated.
func (d *diagram) gap(at *system.Activity, topic, what string) {
	if key := at.Key + " " + topic; !d.sealed && !d.gaps[key] {
		d.gaps[key] = true
		message := fmt.Sprintf("The %s %q %s.", at.Tag, at.Title(), what)
		d.info.Gaps = append(d.info.Gaps, system.Gap{File: at.File, Line: at.Line, Key: key, Message: message})
	}
}

// seal gives a step to each node that no run can reach, so that rules can name it.
func (d *diagram) seal() {
	named := make([]bool, len(d.info.Activities))
	for _, s := range d.info.Steps[1:] {
		named[s.At.ID] = named[s.At.ID] || s.Effect
	}
	for _, n := range d.nodes {
		if !named[n.ID] && n.kind != process {
			d.step(n.wholeStep())
			if n.isActivity() {
				d.step(n.otherEnd())
			}
		}
	}
	d.info.Aspects = []system.Aspect{system.Waits, system.Ends, system.Leftovers, system.TokenCounts}
	d.info.Abrupt = len(d.processes) == 1 && !slices.ContainsFunc(d.nodes, func(n *node) bool { return len(n.receives) > 0 }) && len(d.signalled) == 0 &&
		(d.platform != camunda7 || !slices.ContainsFunc(d.nodes, func(n *node) bool { return n.throws("error") || n.leadsOut() }))
	if slices.ContainsFunc(d.nodes, func(n *node) bool { return n.throws("error") }) ||
		slices.ContainsFunc(d.info.Steps, func(s system.Step) bool { return s.Shows == system.UncaughtFaults }) {
		d.info.Marks = []system.Mark{system.UncaughtFaults}
	}
	if d.isSteered() {
		d.info.Marks = append(d.info.Marks, system.NoWayOut)
	}
	if !d.platform.buffers() && slices.ContainsFunc(d.nodes, func(n *node) bool { return len(n.receives) > 0 && outermost(n).executable }) {
		d.info.Marks = append(d.info.Marks, system.LostMessages)
	}
	if d.platform != standard && slices.ContainsFunc(d.nodes, func(n *node) bool { return n.message != "" && n.kind != start && n.canReceive() }) {
		d.info.Marks = append(d.info.Marks, system.CompetingReceives)
	}
	slices.SortStableFunc(d.info.Gaps, func(a, b system.Gap) int { return a.Line - b.Line })
	d.sealed = true
}

// wholeStep is the step at which a node takes effect.
func (n *node) wholeStep() system.Step {
	s := system.Step{Kind: system.Act, At: n.Activity, Effect: true, Done: true}
	if n.isActivity() {
		s.Kind, s.Done = system.Task, n.waits() || n.isEvent()
	}
	return s
}
