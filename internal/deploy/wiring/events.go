package wiring

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Delivery is one copy of a business event, which starts an instance.
type Delivery struct {
	Member int
	// Optional says that it need not be made: a filter may reject the event, or
	// it repeats a delivery that is made at least once.
	Optional bool
}

// wireEvents finds the subscribers of each event that some process publishes.
// A process that also awaits the event when it is running is left to the
// environment, because nothing keeps an event for a receive that comes later.
func (f *finder) wireEvents(plan *Plan) {
	plan.Deliveries = map[system.QName][]Delivery{}
	publishers := map[system.QName][]*Process{}
	for _, p := range f.processes {
		for _, out := range p.Outbound {
			if out.Event.Local != "" && !slices.Contains(publishers[out.Event], p) {
				publishers[out.Event] = append(publishers[out.Event], p)
			}
		}
	}
	for i, p := range f.processes {
		seen := map[system.QName]bool{}
		for _, in := range p.Inbound {
			event := in.Event
			if len(publishers[event]) == 0 || seen[event] {
				continue
			}
			seen[event] = true
			if slices.ContainsFunc(p.Inbound, func(x system.Inbound) bool { return x.Event.Local == event.Local && (!x.Starts || x.Event != event) }) {
				f.unwired = append(f.unwired, fmt.Sprintf("%s.%s -> none (a running instance awaits the event, which may come at any time)", p.Name, event.Local))
				continue
			}
			plan.Deliveries[event] = append(plan.Deliveries[event], p.deliveries(i, event)...)
			for _, from := range publishers[event] {
				f.lines = append(f.lines, fmt.Sprintf("%s -> %s (event %s)", from.Name, p.Name, event.Local))
			}
			if f.isPublishedOutside(p, event) {
				plan.Public[i] = append(plan.Public[i], "")
			}
		}
	}
}

func (p *Process) deliveries(member int, event system.QName) []Delivery {
	list := []Delivery{{Member: member}}
	for _, c := range p.components {
		for _, s := range c.Subscribes {
			if s.Name != project.Name(event) {
				continue
			}
			list[0].Optional = list[0].Optional || s.Filtered
			if s.Consistency == "guaranteed" && len(list) == 1 {
				list = append(list, Delivery{member, true})
			}
		}
	}
	return list
}

// isPublishedOutside reports whether a component that is not composed publishes
// an event. Another copy of a composite that is composed does not count.
func (f *finder) isPublishedOutside(subscriber *Process, event system.QName) bool {
	composed := map[[2]string]bool{}
	for c := range f.implementing {
		composed[[2]string{c.Composite.Name, c.Name}] = true
	}
	return len(subscriber.components) > 0 && slices.ContainsFunc(f.project.Composites(subscriber.File), func(in *project.Composite) bool {
		return slices.ContainsFunc(in.Components, func(c *project.Component) bool {
			return !composed[[2]string{in.Name, c.Name}] && slices.ContainsFunc(c.Publishes, func(e project.Event) bool { return e.Name == project.Name(event) })
		})
	})
}
