package bpmn

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

const codeCompose = "cannot-compose"

// A joiner is a diagram that is composed with others by the names of its messages.
type joiner struct{ *model }

// reread gives a diagram as it was before it was translated.
func (d *diagram) reread() (*reader, error) {
	root, err := source.ParseXML(d.in.Path, d.text, withoutLayout)
	if err != nil {
		return nil, err
	}
	r := newReader(d.in, d.finder)
	return r, r.readFile(root)
}

// Join makes one collaboration of several files.
func (j joiner) Join(others []system.Model) (system.Model, error) {
	all := newReader(j.in, j.finder)
	all.platform = standard
	top := &system.Activity{Shape: system.Graph, Tag: "composition", File: j.info.File}
	all.info.Activities = []*system.Activity{top}
	var names []string
	for _, m := range append([]system.Model{j}, others...) {
		member, ok := m.(joiner)
		if !ok {
			return nil, source.Errorf(m.Info().File, 0, codeCompose,
				"this cannot be composed with %s, which is joined only with other diagrams, by the names of messages", j.info.File)
		}
		r, err := member.reread()
		if err != nil {
			return nil, err
		}
		if all.platform != standard && r.platform != standard && r.platform != all.platform {
			return nil, source.Errorf(r.info.File, 0, codeCompose, "this is for %s and another diagram for %s; choose one with platform:", r.platform, all.platform)
		}
		all.absorb(r.diagram)
		names = append(names, r.info.Name)
	}
	all.info.Name = strings.Join(names, " + ")
	top.Name = all.info.Name
	all.callMembers()
	all.wireMessages()
	m, err := all.finish()
	if err != nil {
		return nil, err
	}
	return m, nil
}

// absorb takes over the pools of a diagram that has not been translated.
func (d *diagram) absorb(part *diagram) {
	top := d.info.Activities[0]
	for _, a := range part.info.Activities[1:] {
		if a.Parent == part.info.Activities[0] {
			a.Parent, top.Children = top, append(top.Children, a)
		}
		a.ID, d.info.Activities = len(d.info.Activities), append(d.info.Activities, a)
	}
	for _, n := range part.nodes {
		n.home = d
	}
	d.processes, d.nodes = append(d.processes, part.processes...), append(d.nodes, part.nodes...)
	d.info.Edges, d.info.Gaps = append(d.info.Edges, part.info.Edges...), append(d.info.Gaps, part.info.Gaps...)
	d.compensates = d.compensates || part.compensates
	maps.Copy(d.signalled, part.signalled)
	for signal, shared := range part.shared {
		d.shared[signal] = d.shared[signal] || shared
	}
	if part.platform != standard {
		d.platform = part.platform
	}
}

// callMembers lets a call run a process of the composition, whose messages are then wired too.
func (d *diagram) callMembers() {
	byID := map[string][]*node{}
	for _, p := range d.processes {
		if len(p.members) > 0 {
			byID[p.Key] = append(byID[p.Key], p)
		}
	}
	for _, n := range d.nodes {
		if found := byID[n.calls]; n.calls != "" && len(found) == 1 {
			n.body, found[0].called, found[0].pooled = found[0], true, len(messageStarts(found[0])) > 0
		}
	}
}

func messageStarts(p *node) []*node {
	return slices.DeleteFunc(poolStarts(p), func(n *node) bool { return n.message == "" })
}

// wireMessages joins the nodes that send a message of some name to those that wait for it. They
// share one flow, so each message is taken once. A message that is drawn goes where it is drawn.
func (d *diagram) wireMessages() {
	senders, receivers := map[string][]*node{}, map[string][]*node{}
	for _, n := range d.nodes {
		switch {
		case n.message == "":
		case n.kind == throw || n.kind == end || n.Tag == "sendTask":
			if len(n.sends) == 0 {
				senders[n.message] = append(senders[n.message], n)
			}
		default:
			receivers[n.message] = append(receivers[n.message], n)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(senders)) {
		if isExpression(name) || len(receivers[name]) == 0 {
			continue
		}
		d.wire(name, senders[name], receivers[name])
	}
	// A computed name may be that of any message.
	computed := slices.ContainsFunc(slices.Collect(maps.Keys(senders)), isExpression)
	for _, n := range d.nodes {
		n.open = n.open || computed
	}
	d.openUnstarted()
}

func (d *diagram) wire(name string, senders, receivers []*node) {
	top, first := d.info.Activities[0], senders[0]
	f := &flow{from: first, to: receivers[0], Activity: &system.Activity{
		ID: len(d.info.Activities), Parent: top, Shape: system.Place, Tag: "messageFlow", Name: name, Key: "message " + name,
		File: first.File, Line: first.Line, EndLine: first.EndLine,
	}}
	d.info.Activities, top.Children = append(d.info.Activities, f.Activity), append(top.Children, f.Activity)
	for _, to := range receivers {
		to.receives = append(to.receives, f)
	}
	for _, from := range senders {
		from.sends = append(from.sends, f)
		for _, to := range receivers {
			d.info.Edges = append(d.info.Edges, system.Edge{From: from.Activity, To: to.Activity, Name: name, Label: name, Message: true})
			d.info.Wiring = append(d.info.Wiring, fmt.Sprintf("%s.%s -> %s.%s (message %s)", from.Process, from.Title(), to.Process, to.Title(), name))
		}
	}
}

// openUnstarted lets the environment start the pools that only start each other.
func (d *diagram) openUnstarted() {
	started := map[*node]bool{}
	sent := map[*flow]bool{}
	for grew := true; grew; {
		grew = false
		for _, p := range d.processes {
			starts := poolStarts(p)
			if started[p] || len(starts) > 0 && !slices.ContainsFunc(starts, func(n *node) bool {
				return n.open || len(n.receives) == 0 || slices.ContainsFunc(n.receives, func(f *flow) bool { return sent[f] })
			}) {
				continue
			}
			started[p], grew = true, true
		}
		for _, n := range d.nodes {
			for _, f := range n.sends {
				sent[f] = started[outermost(n)] || sent[f]
			}
		}
	}
	for _, p := range d.processes {
		for _, n := range poolStarts(p) {
			n.open = n.open || !started[p]
		}
	}
}
