package petri

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/lang/annotated"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// annotatedModel makes the net the skeleton of an annotated one. Each graph that is written on a place is a token.
func annotatedModel(n *net) (system.Model, error) {
	if slices.ContainsFunc(n.places, func(p *place) bool { return p.role != internal }) {
		return nil, n.element.Errorf(codeUnsupported, "an annotated net cannot have interface places")
	}
	for _, p := range n.places {
		p.initial = max(p.initial, int64(len(annotated.Tokens(p.element))))
	}
	n.assumeWorkflow()
	m := newModel([]*net{n})
	written, numbers := annotated.Net{Skeleton: m, Element: n.element}, map[*place]int{}
	for i, p := range n.places {
		numbers[p] = i
		written.Places = append(written.Places, annotated.Place{At: m.activities[&p.node], Element: p.element, Initial: p.initial})
	}
	for _, t := range n.transitions {
		own := annotated.Transition{Step: m.steps[t], Element: t.element}
		for _, a := range t.arcs {
			own.Arcs = append(own.Arcs, annotated.Arc{
				Place: numbers[a.place], Element: a.element, Weight: a.weight,
				Takes: a.kind == consume || a.kind == read, Gives: a.kind == produce || a.kind == read, Resets: a.kind == reset,
			})
		}
		written.Transitions = append(written.Transitions, own)
	}
	return annotated.New(written)
}
