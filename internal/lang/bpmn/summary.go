package bpmn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A summary says how a process can end, as its caller sees that. It is read off the
// flows, with every condition taken as a free choice, so it leaves no way out.
type summary struct {
	returns bool
	// thrown are the errors and escalations that leave it, and a terminate event that ends its callers too.
	thrown []trigger
}

// anyCode is the code of an error or escalation of which nothing is known.
const anyCode = "${any}"

func isExpression(text string) bool {
	return strings.HasPrefix(text, "=") || strings.Contains(text, "${") || strings.Contains(text, "#{")
}

// isDynamic reports whether an expression chooses the process that a node calls.
func (n *node) isDynamic() bool { return isExpression(n.calls) }

// targets lists the processes that a node may call.
func (n *node) targets() []*node {
	if n.kind == call && n.body != nil {
		return []*node{n.body}
	}
	return n.callees
}

func (n *node) throws(kind string) bool { return (n.kind == throw || n.kind == end) && n.has(kind) }

// add notes what is thrown. An escalation that is thrown in two places may be thrown twice.
func (s *summary) add(thrown ...trigger) {
	for _, t := range thrown {
		i := slices.IndexFunc(s.thrown, func(known trigger) bool {
			return known.kind == t.kind && known.code == t.code && known.name == t.name
		})
		if i < 0 {
			s.thrown = append(s.thrown, t)
		} else {
			s.thrown[i].repeats, s.thrown[i].guessed = true, s.thrown[i].guessed && t.guessed
		}
	}
}

// size grows with whatever a summary comes to allow.
func (s summary) size() (size int) {
	for _, t := range s.thrown {
		size += 1 + bit(t.repeats) + bit(!t.guessed)
	}
	return size + bit(s.returns)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// summarise finds the least summaries of processes that may call each other. So one
// that cannot end without calling itself never returns.
func summarise(processes []*node) {
	for grew := true; grew; {
		grew = false
		for _, p := range processes {
			s := summaryOfMembers(p)
			grew = grew || s.size() > p.summary.size()
			p.summary = s
		}
	}
}

// summaryOfCall joins those of the processes that a node may call. An expression
// may name one that is not in the repository.
func summaryOfCall(n *node) (s summary) {
	s.returns = len(n.targets()) == 0 || n.isDynamic()
	if n.isDynamic() {
		s.add(trigger{kind: "escalation", code: anyCode, repeats: true})
	}
	for _, p := range n.targets() {
		s.returns = s.returns || p.summary.returns
		for _, t := range p.summary.thrown {
			t.guessed = t.guessed || n.isDynamic()
			s.add(t)
		}
	}
	return s
}

func summaryOfMembers(container *node) (s summary) {
	agenda := slices.DeleteFunc(slices.Clone(container.members), func(n *node) bool {
		return n.kind != start && (len(n.in)+len(n.links) > 0 || n.kind == boundary)
	})
	s.returns = len(agenda) == 0 || container.Tag == "adHocSubProcess"
	for seen := map[*node]bool{}; len(agenda) > 0; agenda = agenda[1:] {
		n := agenda[0]
		if seen[n] {
			continue
		}
		seen[n] = true
		own := summaryOfNode(n)
		for _, t := range own.thrown {
			t.repeats = t.kind == "escalation" && (t.repeats || n.byEvent || mayRepeat(n) || crowded(container)[n])
			if !n.catches(t) {
				s.add(t)
			}
		}
		if !own.returns {
			agenda = append(agenda, n.boundaries...)
			continue
		}
		n.successors(func(next *node) { agenda = append(agenda, next) })
		mayDie := n.Shape != system.Gateway && slices.ContainsFunc(n.out, func(f *flow) bool { return f.conditional })
		s.returns = s.returns || mayDie || len(n.out) == 0 && (n.kind == catch || len(n.links) == 0)
	}
	return s
}

func summaryOfNode(n *node) summary {
	s := summary{returns: true}
	switch t := mainTrigger(n); {
	case n.kind == call:
		s = summaryOfCall(n)
	case n.kind == subProcess:
		s = summaryOfMembers(n)
	case n.throws("error"):
		t.name = cmp.Or(t.name, n.Name)
		return summary{thrown: []trigger{t}}
	case n.throws("escalation") && t.kind == "escalation", n.throws("terminate") && t.endsAll:
		t.repeats = false
		s.add(t)
	}
	ignorable := n.home.platform == camunda7 && slices.ContainsFunc(s.thrown, func(t trigger) bool { return t.kind == "error" })
	s.returns = s.returns || ignorable || n.loop != nil && n.loop.least == 0 || n.data.skip != nil
	return s
}

// catches reports whether what is thrown at or in a node is sure to be caught by one of
// its boundary events, or by an event sub-process beside it.
func (n *node) catches(thrown trigger) bool {
	around := n.boundaries
	if n.parent != nil && !n.byEvent {
		around = slices.Concat(around, handlerStarts(n.parent))
	}
	return slices.ContainsFunc(around, func(e *node) bool {
		return slices.ContainsFunc(e.triggers, func(t trigger) bool {
			return t.kind == thrown.kind && (t.code == "" || t.code == thrown.code)
		})
	})
}

// isGuarded reports whether what a node throws is caught within its process.
func (n *node) isGuarded(thrown trigger) bool {
	return n != nil && (n.catches(thrown) || n.parent.isGuarded(thrown))
}
