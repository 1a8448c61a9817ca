package network

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A port is an activity that sends to another member.
type port struct {
	Send
	index   int32
	member  *member
	at      *system.Activity // in the network's Info
	targets []*inbox
	route   route
	// once says that an instance sends here at most once.
	once bool
	// ownLink says that its messages are only for instances that were started
	// over its partner link, and sole that there is at most one that they can be for.
	ownLink, sole bool
	// closed says that the call may be inert; see [Network.isClosed].
	closed bool
	// provisional says that an answer can be overruled until the callee commits.
	provisional bool
	// A broadcast has a port for each receiver. The first stands for the activity, and
	// lists them all as its copies. A port that is no broadcast lists itself.
	copies []*port
	// optional says that its receiver may not get the message.
	optional bool
	// listens says that a receive on its partner link may follow it.
	listens bool
}

// letsGo reports whether an inline call may return before its callee ends: when
// that first waits, or when the message has been handed over at an address.
func (p *port) letsGo() bool { return p.Inline && (p.Remote || len(p.targets[0].member.Commits) > 0) }

// A route says which instance gets a message.
type route uint8

const (
	toNew      route = iota // one that is started for it
	toAncestor              // the nearest one that, directly or not, started the sender
	toChild                 // any that the sender has started
	toAny                   // any at all
)

// An inbox is an operation on which a member takes messages.
type inbox struct {
	Address
	index   int32
	member  *member
	feeders []*port
	// takes and replies are the member's steps at it.
	takes, replies []system.StepID
	// starts says that a message can start an instance, and later that one that
	// is running can take it.
	starts, later bool
	// outside says that the root instance gets it from the environment.
	outside bool
}

// spawns reports whether the port can start an instance. Unless its route is
// toNew, it does so only if no instance is running that the message can be for.
func (p *port) spawns() bool { return p.route != toAncestor && p.targets[0].starts }

// An effect is what a step does to the network.
type effect struct {
	kind  effectKind
	port  *port
	inbox *inbox
	// commits says that the step also commits the transaction.
	commits bool
}

type effectKind uint8

const (
	private      effectKind = iota
	sending                 // it puts a message on its way
	succeeding              // it ends a send
	failing                 // as succeeding
	taking                  // it takes a message from a member
	starting                // it takes a start message from the environment
	replying                // it answers a message
	missingReply            // it raises missingReply
	rollingBack             // it rolls the transaction back
)

func (m *member) setEffect(s system.StepID, r effect) {
	m.effects[s], m.wired = r, append(m.wired, s)
}

func (n *Network) connect() {
	inboxes := map[Address]*inbox{}
	inboxAt := func(a Address) *inbox {
		if inboxes[a] == nil {
			m := n.members[a.Member]
			inboxes[a] = &inbox{Address: a, index: int32(len(n.inboxes)), member: m}
			n.inboxes, m.inboxes = append(n.inboxes, inboxes[a]), append(m.inboxes, inboxes[a])
		}
		return inboxes[a]
	}
	for _, m := range n.members {
		for _, send := range m.Sends {
			n.addSend(m, send, inboxAt)
		}
	}
	for _, m := range n.members {
		m.markReceipts(func(p *system.Port) *inbox {
			if a := (Address{m.index, p.PartnerLink, p.Operation}); inboxes[a] != nil || slices.Contains(m.Fed, a.Link) {
				return inboxAt(a)
			}
			return nil
		})
		m.findRoot()
		m.findListeners(n)
	}
	for _, p := range n.ports {
		n.draw(p)
	}
	n.findTransactions()
	n.findRoutes()
	n.findEntries()
	n.passOnFaults()
}

func (n *Network) addSend(m *member, send Send, inboxAt func(Address) *inbox) {
	var copies []*port
	if send.Broadcast {
		for i := range send.To {
			one := send
			one.To = send.To[i : i+1]
			copies = append(copies, n.addPort(m, one, inboxAt))
			copies[i].optional = send.Optional[i]
		}
	} else {
		copies = []*port{n.addPort(m, send, inboxAt)}
	}
	p := copies[0]
	p.copies = copies
	m.setEffect(send.Request, effect{kind: sending, port: p})
	m.setEffect(send.Response, effect{kind: succeeding, port: p})
	for _, s := range send.Failures {
		m.setEffect(s, effect{kind: failing, port: p})
	}
}

func (n *Network) addPort(m *member, send Send, inboxAt func(Address) *inbox) *port {
	p := &port{Send: send, index: int32(len(n.ports)), member: m, at: n.activity(m, m.info.Steps[send.Request].At)}
	p.once = !send.Retried && !repeats(p.at)
	for _, a := range send.To {
		in := inboxAt(a)
		p.targets, in.feeders = append(p.targets, in), append(in.feeders, p)
	}
	n.ports, m.ports, m.repeats = append(n.ports, p), append(m.ports, p), m.repeats || !p.once
	return p
}

// markReceipts gives their effects to the steps at ports where messages arrive.
// inboxOf returns nil for a port that faces the environment.
func (m *member) markReceipts(inboxOf func(*system.Port) *inbox) {
	var first *system.Activity
	for i, s := range m.info.Steps {
		id := system.StepID(i)
		if s.Kind != system.Receive && s.Kind != system.Reply && (s.Kind != system.Fault || s.Fault != "missingReply" || s.At.Port == nil) {
			continue
		}
		in, creates := inboxOf(s.At.Port), s.Kind == system.Receive && s.At.Port.Creates
		switch {
		case in == nil && creates:
			m.setEffect(id, effect{kind: starting})
		case in == nil:
		case s.Kind == system.Receive:
			m.setEffect(id, effect{kind: taking, inbox: in})
			in.takes, in.starts, in.later = append(in.takes, id), in.starts || creates, in.later || !creates
		case s.Kind == system.Reply:
			m.setEffect(id, effect{kind: replying, inbox: in})
			in.replies = append(in.replies, id)
		default:
			m.setEffect(id, effect{kind: missingReply, inbox: in})
		}
		if creates && first == nil {
			first = s.At
		}
		m.multiStart = m.multiStart || creates && choiceOf(s.At) != choiceOf(first)
	}
	m.root = first == nil
}

// choiceOf returns the pick that a is an arm of, or else a itself.
func choiceOf(a *system.Activity) *system.Activity {
	if a.Shape == system.Arm {
		return a.Parent
	}
	return a
}

// findRoot decides whether the environment starts the member. It does if no
// other member feeds one of its start activities; a call to itself is no start.
func (m *member) findRoot() {
	for _, s := range m.wired {
		m.root = m.root || m.effects[s].kind == starting
	}
	for _, start := range m.inboxes {
		start.later = start.later || start.starts && m.multiStart
		if !start.starts || len(start.feeders) == 0 || slices.ContainsFunc(start.feeders, func(p *port) bool { return p.member != m }) {
			continue
		}
		m.root = true
		m.open(start.Link)
	}
}

// open lets the environment send to the root instance on a partner link.
func (m *member) open(link string) {
	for _, in := range m.inboxes {
		in.outside = in.outside || in.Link == link
	}
}

// draw adds the edges of a port.
func (n *Network) draw(p *port) {
	for _, in := range p.targets {
		for _, s := range in.takes {
			to := n.activity(in.member, in.member.info.Steps[s].At)
			n.info.Edges = append(n.info.Edges, system.Edge{From: p.at, To: to, Name: in.Operation, Message: true})
		}
	}
}
