package dot

import (
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/view/scene"
)

// members draws the children of a graph: the elements of a diagram or net, or
// the processes of a composition, each in its lane.
func (d *drawing) members(graph *system.Activity) {
	hidden := 0
	for _, a := range graph.Children {
		switch {
		case !d.folding.Open[a.ID]:
			hidden += d.folding.Size[a.ID]
		case a.Shape == system.Graph && len(a.Children) > 0:
			d.cluster(heading(a), d.At(a).Tone, func() {
				if d.links.ends[a] {
					d.own(a, handlerShape)
				}
				d.members(a)
			})
		case len(a.Children) > 0:
			d.cluster(heading(a), d.At(a).Tone, func() { d.process(a, false) })
		default:
			d.member(a)
		}
	}
	if hidden > 0 {
		d.node(foldShape, scene.Idle, printable.Count(hidden, "more element"), "not shown")
	}
}

// callees draws the processes in other files that the run enters.
func (d *drawing) callees() {
	for id, a := range scene.Callees(d.Info) {
		if a != nil && a.ID == id && d.At(a).Reached {
			d.cluster(heading(a), d.At(a).Tone, func() { d.members(a) })
		}
	}
}

func (d *drawing) member(a *system.Activity) {
	switch a.Shape {
	case system.Place:
		if d.Info.Language == system.Net || d.links.ends[a] {
			d.anchor[a] = d.node(placeShape, d.At(a).Tone, append([]string{joinWords(" ", a.Title(), d.tokens(a))}, d.history(a)...)...)
		}
	case system.Gateway:
		d.own(a, choiceShape)
	case system.Event:
		d.own(a, eventShape)
	default:
		d.own(a, taskShape)
	}
}

// links is what the edges of a model say about its activities.
type links struct {
	// ends have an edge. Into and from have one from, and to, a sibling that is shown.
	ends, into, from map[*system.Activity]bool
}

func findLinks(info *system.Info) *links {
	set := func() map[*system.Activity]bool { return map[*system.Activity]bool{} }
	l := &links{set(), set(), set()}
	for _, e := range info.Edges {
		l.ends[e.From], l.ends[e.To] = true, true
		if e.From.Parent == e.To.Parent {
			l.from[e.From], l.into[e.To] = true, true
		}
	}
	return l
}

// connections draws links, flows, arcs and wires between the nodes that show
// their ends, and how the run enters handlers.
func (d *drawing) connections() {
	type pair struct{ from, to string }
	var order []pair
	best, flows := map[pair]int{}, scene.Flows(d.Info)
	tone := func(edge int) scene.Tone {
		if flows[edge] == nil {
			return d.Tone(d.Takes(edge))
		}
		return max(d.Tone(d.Takes(edge)), d.At(flows[edge]).Tone)
	}
	for i, e := range d.Info.Edges {
		p := pair{d.nodeFor(e.From), d.nodeFor(e.To)}
		if p.from == "" || p.to == "" || p.from == p.to && e.From != e.To {
			continue
		}
		old, seen := best[p]
		if !seen {
			order = append(order, p)
		}
		if !seen || tone(i) > tone(old) {
			best[p] = i
		}
	}
	for _, p := range order {
		e := d.Info.Edges[best[p]]
		text, attributes := e.Label, ""
		if flow := flows[best[p]]; flow != nil {
			text = joinWords(" ", d.tokens(flow), text)
		}
		if e.Message {
			attributes = "style=dashed arrowhead=empty constraint=false"
		}
		d.edge(p.from, p.to, tone(best[p]), text, attributes)
	}
	for _, r := range d.raised {
		if from, to := d.nodeFor(r[0]), d.nodeFor(r[1]); from != "" && to != "" && from != to {
			d.edge(from, to, scene.Failing, "", "style=dashed")
		}
	}
}
