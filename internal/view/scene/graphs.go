package scene

import (
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// members draws the children of a graph: the elements of a diagram or net, or
// the processes of a composition, each in its lane.
func (d *drawing) members(graph *system.Activity) {
	hidden := 0
	for _, a := range graph.Children {
		switch {
		case !d.view.open[a.ID]:
			hidden += d.view.size[a.ID]
		case a.Shape == system.Graph && len(a.Children) > 0:
			d.cluster(heading(a), d.run.at[a.ID].tone, func() {
				if d.links.ends[a] {
					d.own(a, handlerShape)
				}
				d.members(a)
			})
		case len(a.Children) > 0:
			d.cluster(heading(a), d.run.at[a.ID].tone, func() { d.process(a, false) })
		default:
			d.member(a)
		}
	}
	if hidden > 0 {
		d.node(foldShape, idle, printable.Count(hidden, "more element"), "not shown")
	}
}

func (d *drawing) member(a *system.Activity) {
	switch t := d.run.at[a.ID].tone; a.Shape {
	case system.Place:
		if d.Info.Language == system.Net || d.links.ends[a] {
			d.anchor[a] = d.node(placeShape, max(t, d.run.tone(d.links.marked[a])), a.Title())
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
	// marked are the places next to a transition that the run fires.
	marked map[*system.Activity]bool
	// decided says whether the run makes a link true, for those that it has a step of.
	decided map[linkKey]bool
}

type linkKey struct {
	from *system.Activity
	name string
}

func (d *drawing) findLinks() *links {
	set := func() map[*system.Activity]bool { return map[*system.Activity]bool{} }
	l := &links{set(), set(), set(), set(), map[linkKey]bool{}}
	for _, e := range d.Info.Edges {
		l.ends[e.From], l.ends[e.To] = true, true
		if e.From.Parent == e.To.Parent {
			l.from[e.From], l.into[e.To] = true, true
		}
		if e.From.Shape == system.Place && d.run.at[e.To.ID].reached {
			l.marked[e.From] = true
		}
		if e.To.Shape == system.Place && d.run.at[e.From.ID].reached {
			l.marked[e.To] = true
		}
	}
	for _, s := range d.Steps {
		if s.Link != "" {
			l.decided[linkKey{s.At, s.Link}] = true
		}
	}
	return l
}

// taken reports whether the run goes along e.
func (d *drawing) taken(e system.Edge) bool {
	from, to := &d.run.at[e.From.ID], &d.run.at[e.To.ID]
	switch {
	case e.From.Shape == system.Place:
		return to.reached
	case e.To.Shape == system.Place:
		return from.reached
	case d.Info.Language == system.BPEL && e.Label != "":
		return d.links.decided[linkKey{e.From, e.Name}]
	default:
		return from.reached && to.reached
	}
}

// connections draws links, flows, arcs and wires between the nodes that show
// their ends, and how the run enters handlers.
func (d *drawing) connections() {
	type pair struct{ from, to string }
	var order []pair
	best := map[pair]system.Edge{}
	for _, e := range d.Info.Edges {
		p := pair{d.nodeFor(e.From), d.nodeFor(e.To)}
		if p.from == "" || p.to == "" || p.from == p.to && e.From != e.To {
			continue
		}
		old, seen := best[p]
		if !seen {
			order = append(order, p)
		}
		if !seen || d.taken(e) && !d.taken(old) {
			best[p] = e
		}
	}
	for _, p := range order {
		e := best[p]
		text, attributes := e.Label, ""
		if e.Message {
			attributes = "style=dashed arrowhead=empty constraint=false"
		}
		d.edge(p.from, p.to, d.run.tone(d.taken(e)), text, attributes)
	}
	for _, r := range d.raised {
		if from, to := d.nodeFor(r[0]), d.nodeFor(r[1]); from != "" && to != "" && from != to {
			d.edge(from, to, failing, "", "style=dashed")
		}
	}
}
