package bpmn

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A meaning says what the markings of a diagram's net mean.
type meaning struct {
	roles []role // by place
	// ends has the places that are marked once some process has ended so.
	ends map[system.Outcome]placeID
}

type role struct {
	// work marks a token of the diagram; a run has not ended while there is one.
	work bool
	// message is the flow whose messages lie here, or nil.
	message *flow
	// waiter, unless nil, may wait with a token here: for reason, or else for its
	// other inputs.
	waiter *node
	reason string
	inputs []placeID
}

// Shows implements [tokens.Painter].
func (m *meaning) Shows(p placeID) bool { return m.roles[p].work || m.roles[p].message != nil }

func quote(n *node) string { return strconv.Quote(n.Title()) }

// blocks says what a token on a place may wait for.
func (m *meaning) blocks(p placeID, n *node, reason string) {
	if r := &m.roles[p]; r.waiter == nil {
		r.waiter, r.reason = n, reason
	}
}

func (m *meaning) joins(n *node, inputs []placeID) {
	if len(n.in) < 2 {
		return
	}
	for _, p := range inputs {
		m.roles[p].waiter, m.roles[p].inputs = n, inputs[:len(n.in)]
	}
}

// Outcome is the worst of those of the processes.
func (m *meaning) Outcome(s *tokens.State) system.Outcome {
	for p := range s.Marked() {
		if m.roles[p].work {
			return system.Stuck
		}
	}
	for _, o := range []system.Outcome{system.Faulted, system.Exited, system.Handled} {
		if p, ok := m.ends[o]; ok && s.Marking[p] > 0 {
			return o
		}
	}
	return system.Completed
}

func (m *meaning) IsWork(p placeID) bool { return m.roles[p].work }

func (m *meaning) Ends(marked []bool) (outcomes []system.Outcome, leftovers bool) {
	outcomes = []system.Outcome{system.Completed}
	for o, p := range m.ends {
		if marked[p] {
			outcomes = append(outcomes, o)
		}
	}
	for p, r := range m.roles {
		leftovers = leftovers || marked[p] && r.message != nil
	}
	return outcomes, leftovers
}

func (m *meaning) Leftovers(s *tokens.State, buf []system.Alert) []system.Alert {
	if m.Outcome(s) == system.Stuck || len(s.Enabled()) > 0 {
		return buf
	}
	for p := range s.Marked() {
		if f := m.roles[p].message; f != nil {
			message := fmt.Sprintf("A run ends with a message from %s that %s never takes.", quote(f.from), quote(f.to))
			buf = append(buf, system.Alert{At: f.Activity, Other: f.to.Activity, Message: message})
		}
	}
	return buf
}

func (m *meaning) Waits(s *tokens.State, buf []system.Wait) []system.Wait {
	for p := range s.Marked() {
		r := &m.roles[p]
		if r.waiter == nil || s.CanLeave(p) || slices.ContainsFunc(buf, func(w system.Wait) bool { return w.At == r.waiter.Activity }) {
			continue
		}
		wait := system.Wait{At: r.waiter.Activity, For: r.reason}
		if i := slices.IndexFunc(r.inputs, func(q placeID) bool { return s.Marking[q] == 0 }); i >= 0 {
			wait.For = "a token from " + quote(r.waiter.in[i].from)
		}
		buf = append(buf, wait)
	}
	return buf
}
