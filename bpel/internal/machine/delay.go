package machine

import (
	"slices"
	"time"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Delay implements [system.Clocked]. A thread that stands at a unit has one clock
// for all its moves. Each arm of a pick, and each event handler, has its own.
func (s *State) Delay(m system.Move) system.Delay {
	u, p := s.locate(m.Who)
	o, way := decode(m)
	d := system.Delay{Clock: int64(m.Who)}
	switch {
	case p == awaiting && catalog.IsSlow(u.node):
		d.Span = system.AnyTime
	case p == awaiting && u.kind != tree.Opaque:
		d.Call = s.Catalog.Info.Activities[u.node.ID]
	case p == recovering:
		d.Span = s.pause(u, o, way)
	case p == running && u.kind == tree.ForEach && u.rounds == catalog.Unknown && s.v[u.live] > 0 && !s.startsAllAtOnce(u):
		d.Span = system.AnyTime // there may be no further round
	case p != acting:
	case u.kind == tree.Receive, u.kind == tree.OnMessage:
		d.Span = system.AnyTime
	case u.kind == tree.Wait, u.kind == tree.OnAlarm:
		return s.timer(u, o)
	}
	return d
}

// startsAllAtOnce reports whether a forEach of unknown count has to say that it has no more
// rounds before any time passes. Otherwise each round could start as another ends, and
// parallel rounds would take as long as serial ones, which only isolated ones do.
func (s *State) startsAllAtOnce(u *unit) bool {
	n := s.Catalog.Original(u.node)
	return s.Timed && u.rounds == catalog.Unknown && n.Each.Parallel && n.Each.Branches == nil &&
		!slices.ContainsFunc(s.Catalog.Process.Nodes[n.ID:n.End], func(n *tree.Node) bool { return n.Isolated })
}

// timer is the delay of a wait or an alarm.
func (s *State) timer(u *unit, o option) system.Delay {
	exprs := s.Catalog.Original(u.node).Exprs
	if o != proceed || len(exprs) == 0 {
		return system.Delay{Span: system.AnyTime}
	}
	d := system.Delay{Span: system.SpanOf(exprs[0].Text), Clock: int64(u.at(acting))}
	if u.node.Repeats {
		d.Again = new(system.SpanOf(exprs[len(exprs)-1].Text))
	}
	if u.kind == tree.OnAlarm && isEvent(u) {
		for _, instances := range u.parent.events {
			if instances[0].node.ID == u.node.ID {
				d.Clock = int64(instances[0].at(acting)) // whichever instance is idle
			}
		}
	}
	return d
}

// pause is the time before the engine acts on a failed call. It may have decided on
// any of its options, so none is due before the slowest.
func (s *State) pause(u *unit, o option, way int) (span system.Span) {
	for i, option := range s.options(u) {
		if s.allows(u, option) {
			own := s.pauseOf(u, option)
			span.Max = max(span.Max, own.Max)
			if o == decline && i == way {
				span.Min = own.Min
			}
		}
	}
	return span
}

func (s *State) pauseOf(u *unit, o catalog.Option) system.Span {
	switch {
	case o.Manual, o.Kind == tree.Retry && o.Interval < 0, o.Backoff > 1 && o.Until == catalog.Unbounded:
		return system.AnyTime
	case o.Kind != tree.Retry:
		return system.Span{}
	}
	made := s.v[u.lo+retriesSlot]
	if o.Inner {
		made = s.v[u.lo+innerSlot]
	}
	span := system.Span{Min: o.Interval, Max: o.Interval}
	for ; made > 0 && o.Backoff > 1; made-- {
		if span.Max > system.LongestSpan/time.Duration(o.Backoff) {
			return system.AnyTime
		}
		span.Max *= time.Duration(o.Backoff)
	}
	// An adapter may cap its pauses, and the retries of several remedies share a counter.
	if !o.Inner && o.Until == o.Count {
		span.Min = span.Max
	}
	return span
}
