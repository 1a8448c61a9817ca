// Package turn finds where runs turn away from what is asked of them: the steps
// before which a good end can still be reached, and after which only bad ones can.
package turn

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Choice is where a run turns away. At is nil if no run ever had a good end ahead.
type Choice struct {
	At *system.Activity
	// Note tells the choices at one activity apart.
	Note string
}

// Fault is the note of the choice that a call fails.
const Fault = "a fault"

// A Route is a path from the start through a choice to a bad state.
type Route struct {
	Choice
	// End is the last activity from the choice on that the question marks, or nil.
	End   *system.Activity
	State int32
	last  *visit
}

// A Question sorts the states of a space that is explored in full.
type Question struct {
	Space *graph.Space
	Info  *system.Info
	// Good lists states in which a run has done what was asked, and Bad those in
	// which it has failed to. Other ends count for neither.
	Good []int32
	Bad  map[int32]bool
	// Mark, unless nil, returns the activity that a step after a choice points at, or nil.
	Mark func(step *system.Step, choice Choice) *system.Activity
}

type visit struct {
	state, edge int32 // the edge is -1 at the start
	end         *system.Activity
	before      *visit
}

// Routes lists a route for each choice, end and bad state that go together.
// Every path to a bad state passes one of their choices.
func (q *Question) Routes() (routes []Route) {
	g := q.Space.Graph()
	hopeful := q.hopeful(g)
	if !hopeful[0] {
		return q.follow(g, Choice{}, []*visit{{edge: -1}})
	}
	var choices []Choice
	first := map[Choice][]*visit{}
	for state := range int32(g.Len()) {
		for e := g.First[state]; hopeful[state] && e < g.First[state+1]; e++ {
			if hopeful[g.To[e]] {
				continue
			}
			c := q.choice(q.Space.Step[e], q.Space.Step[g.First[state]:g.First[state+1]])
			if first[c] == nil {
				choices = append(choices, c)
			}
			first[c] = append(first[c], q.take(g, c, &visit{state: state, edge: -1}, e))
		}
	}
	for _, c := range choices {
		routes = append(routes, q.follow(g, c, first[c])...)
	}
	return routes
}

// Edges returns the path of a route.
func (q *Question) Edges(r Route) (edges []int32) {
	v := r.last
	for ; v.edge >= 0; v = v.before {
		edges = append(edges, v.edge)
	}
	slices.Reverse(edges)
	return append(q.Space.PathTo(v.state), edges...)
}

// hopeful marks the states that lead to a good one without passing a bad one.
func (q *Question) hopeful(g *graph.Graph) []bool {
	reversed, _ := g.Reverse()
	hopeful := make([]bool, g.Len())
	for todo := slices.Clone(q.Good); len(todo) > 0; todo = todo[1:] {
		if state := todo[0]; !hopeful[state] && !q.Bad[state] {
			hopeful[state] = true
			todo = append(todo, reversed.Successors(state)...)
		}
	}
	return hopeful
}

// choice names a step, which is one of those open in a state. Whether a call
// fails is put down to the scope that handles faults there, so that one more
// call under the same handlers is no new choice.
func (q *Question) choice(taken system.StepID, open []system.StepID) Choice {
	step := &q.Info.Steps[taken]
	fails := func(s system.StepID) bool { return q.Info.Steps[s].Injected && q.Info.Steps[s].At == step.At }
	switch {
	case step.At == nil:
		return Choice{At: q.Info.Activities[0]}
	case step.Injected:
		return Choice{q.guard(step.At), Fault}
	case step.Kind == system.Branch && step.When != "":
		return Choice{step.At, "true"}
	case step.Kind == system.Link, step.Kind == system.Branch:
		return Choice{step.At, step.Event()}
	case slices.ContainsFunc(open, fails):
		return Choice{q.guard(step.At), "no fault"}
	default:
		return Choice{At: step.At}
	}
}

// guard returns the nearest scope around a that has handlers for its body, or the process.
// In a diagram, each activity has handlers of its own.
func (q *Question) guard(a *system.Activity) *system.Activity {
	isHandler := func(child *system.Activity) bool { return child.Shape == system.Handler }
	for q.Info.Language != system.BPMN && a.Parent != nil && !slices.ContainsFunc(a.Children, isHandler) {
		a = a.Parent
	}
	return a
}

func (q *Question) take(g *graph.Graph, c Choice, from *visit, edge int32) *visit {
	v := &visit{g.To[edge], edge, from.end, from}
	if step := &q.Info.Steps[q.Space.Step[edge]]; q.Mark != nil && step.At != nil {
		if end := q.Mark(step, c); end != nil {
			v.end = end
		}
	}
	return v
}

// follow searches breadth first for the bad states behind a choice.
func (q *Question) follow(g *graph.Graph, c Choice, todo []*visit) (routes []Route) {
	seen := map[visit]bool{}
	for ; len(todo) > 0; todo = todo[1:] {
		v := todo[0]
		key := visit{state: v.state, end: v.end}
		if seen[key] {
			continue
		}
		seen[key] = true
		if q.Bad[v.state] {
			routes = append(routes, Route{c, v.end, v.state, v})
			continue
		}
		for e := g.First[v.state]; e < g.First[v.state+1]; e++ {
			todo = append(todo, q.take(g, c, v, e))
		}
	}
	return routes
}
