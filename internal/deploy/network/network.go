// Package network runs several models as one system.
//
// It is a layer over the System seam. Each member is explored on its own, as if
// all its partners were the environment; the network then allows a step at a
// wired port only when the message for it is there.
//
// The environment starts each root member at most once. A message to a start activity
// makes a new instance, a child of its sender, and that family tree stands in
// for correlation: callbacks go up it, and later messages down.
package network

import (
	"slices"
	"strings"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Member is one process of a composition.
type Member struct {
	Model system.Model
	// Sends are its activities whose messages go to other members.
	Sends []Send
	// Fed lists its partner links whose messages come from members alone.
	Fed []string
	// Public lists those on which the environment can start it all the same.
	Public []string
	Transaction
	// Rollbacks and Commits are as in [system.Wired].
	Rollbacks, Commits []system.StepID
}

// A Send is an activity that sends to another member, in its own model's terms.
type Send struct {
	system.SendSteps
	// Link is the partner link that it uses, and To where that leads. There are
	// several places only for a callback to whichever member has called.
	Link string
	To   []Address
	// Waits says that it waits for an answer. The answer of a Subprocess is its end.
	Waits, Subprocess bool
	// Inline says that it is one-way, and Waits because the receiver runs in its
	// thread. Remote says that it goes by an address.
	Inline, Remote bool
	// Broadcast says that each of To gets a copy, and Optional which of them may not.
	Broadcast bool
	Optional  []bool
}

// An Address is where a message arrives.
type Address struct {
	Member          int
	Link, Operation string
}

// A Network is a composition. It is a [system.Model], a [system.Prover] and a [system.Divisible].
type Network struct {
	info    system.Info
	members []*member
	ports   []*port
	inboxes []*inbox
	// owners gives the member of each step, and nil for Tau.
	owners  []*member
	entries []*entry
	// apart says that each run uses one of the entries.
	// separate, that the others still count for its outcome.
	apart, separate bool
	// memos holds what has been found out about calls and entries; see [memoised].
	memos *sync.Map
}

type member struct {
	Member
	index int
	info  *system.Info
	// The member's activity and step 0 would have these numbers in the network.
	activityBase int
	stepBase     system.StepID
	// effects says what each of its steps does to the network. wired lists those that do anything.
	effects []effect
	wired   []system.StepID
	ports   []*port
	inboxes []*inbox
	// root says that the environment starts it, and multiStart that one
	// instance takes several start messages.
	root, multiStart bool
	// optional says that the environment may also leave this root alone.
	optional bool
	// reach says which members an instance can start, directly or not.
	reach []bool
	// repeats says that an instance can send at one port more than once.
	repeats bool
	// joinable says that where a message goes can depend on whether an instance still runs.
	joinable bool
	// global says that it, or a member that it starts, trades messages with
	// instances that have no ancestor in common with it.
	global bool
	// undoable says that a rollback can undo what an instance has done.
	// transacts says that its commits matter, for that reason or to its callers.
	undoable, transacts bool
	// standsAlone is as [Network.standsAlone] says of a root.
	standsAlone bool
}

// New composes the members, in the order given.
func New(members []Member) *Network {
	n := &Network{owners: []*member{nil}, memos: new(sync.Map)}
	n.info = system.Info{Language: system.Composition, Steps: []system.Step{{}}, Aspects: []system.Aspect{system.Leftovers}}
	root := &system.Activity{Shape: system.Graph, Tag: "composition", Key: "composition"}
	n.info.Activities = []*system.Activity{root}
	var names []string
	for i, given := range members {
		m := &member{Member: given, index: i, info: given.Model.Info()}
		m.effects = make([]effect, len(m.info.Steps))
		n.members, names = append(n.members, m), append(names, m.info.Name)
		n.describe(m, root)
	}
	n.info.Name, n.info.File = jointName(names), n.members[0].info.File
	root.File = n.info.File
	slices.Sort(n.info.Aspects)
	slices.Sort(n.info.Marks)
	n.info.Aspects, n.info.Marks = slices.Compact(n.info.Aspects), slices.Compact(n.info.Marks)
	n.connect()
	return n
}

// Info describes all members under one root.
func (n *Network) Info() *system.Info { return &n.info }

func jointName(names []string) string {
	const shown = 4
	if len(names) > shown {
		names = append(names[:shown-1], "others")
	}
	return strings.Join(names, " + ")
}

// describe copies what is written in a member into the network's Info.
func (n *Network) describe(m *member, root *system.Activity) {
	info := &n.info
	m.activityBase, m.stepBase = len(info.Activities), system.StepID(len(info.Steps)-1)
	for _, a := range m.info.Activities {
		c := *a
		c.ID, c.Parent, c.Children = len(info.Activities), root, nil
		if a.Parent != nil {
			c.Parent = n.activity(m, a.Parent)
		}
		c.Parent.Children = append(c.Parent.Children, &c)
		info.Activities = append(info.Activities, &c)
	}
	for _, s := range m.info.Steps[1:] {
		s.At, s.Failed = n.activity(m, s.At), n.activity(m, s.Failed)
		info.Steps, n.owners = append(info.Steps, s), append(n.owners, m)
	}
	for _, e := range m.info.Edges {
		e.From, e.To = n.activity(m, e.From), n.activity(m, e.To)
		info.Edges = append(info.Edges, e)
	}
	info.Marks = append(info.Marks, m.info.Marks...)
	info.Aspects, info.Gaps = append(info.Aspects, m.info.Aspects...), append(info.Gaps, m.info.Gaps...)
	for _, w := range m.info.Warnings {
		info.Warnings = append(info.Warnings, m.info.Name+": "+w)
	}
}

// activity returns the network's copy of a member's activity, or nil for nil.
func (n *Network) activity(m *member, a *system.Activity) *system.Activity {
	if a == nil {
		return nil
	}
	return n.info.Activities[m.activityBase+a.ID]
}

// step returns the network's number for a member's step.
func (m *member) step(local system.StepID) system.StepID {
	if local == system.Tau {
		return system.Tau
	}
	return m.stepBase + local
}

// split sorts steps of the network by member, under the members' own numbers.
func (n *Network) split(steps []system.StepID) [][]system.StepID {
	parts := make([][]system.StepID, len(n.members))
	for _, s := range steps {
		if m := n.owners[s]; m != nil {
			parts[m.index] = append(parts[m.index], s-m.stepBase)
		}
	}
	return parts
}
