package network

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// findListeners marks the ports after which their member can take a message on
// the same partner link. After any other the caller does not mean to await a
// callback, and one that comes is dropped.
func (m *member) findListeners(n *Network) {
	for _, p := range m.ports {
		for _, in := range m.inboxes {
			p.listens = p.listens || in.Link == p.Link && slices.ContainsFunc(in.takes, func(s system.StepID) bool {
				return mayFollow(p.at, n.activity(m, m.info.Steps[s].At))
			})
		}
	}
}

// mayFollow reports whether b can happen after a in one instance. Only a no is certain.
func mayFollow(a, b *system.Activity) bool {
	towardA := map[*system.Activity]*system.Activity{}
	for ; a.Parent != nil; a = a.Parent {
		towardA[a.Parent] = a
	}
	if towardA[b] != nil { // b is the arm or handler in which a lies
		return repeats(b)
	}
	for towardA[b.Parent] == nil {
		b = b.Parent
	}
	switch fork := b.Parent; fork.Shape {
	case system.Sequence:
		return towardA[fork].ID < b.ID || repeats(fork)
	case system.Choice:
		return repeats(fork)
	default:
		return true
	}
}

// repeats reports whether an instance may get to an activity more than once.
func repeats(a *system.Activity) bool {
	for ; a != nil; a = a.Parent {
		inGraph := a.Shape == system.Graph && a.Parent != nil // its edges may go round; the root is the composition
		if a.Shape == system.Loop || a.Shape == system.Handler || inGraph || restarts(a) {
			return true
		}
	}
	return false
}

// restarts reports whether a may be a scope that a handler runs again. Such a
// handler is not written, and stands at the very place of its scope.
func restarts(a *system.Activity) bool {
	return a.Shape == system.Scope && len(a.Children) > 1 && a.Children[1].Line == a.Line && a.Children[1].Shape == system.Handler
}

// isUnheard reports whether a callback is dropped that reaches the sender of a port at an inbox.
func (p *port) isUnheard(callback *port, in *inbox) bool {
	return !p.listens && !callback.Waits && in.member == p.member && in.Link == p.Link
}
