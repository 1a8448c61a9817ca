package scene

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Marked says how many tokens lie somewhere after the step with a number, and until the next change.
type Marked struct{ Step, Count int }

// Tokens counts those that lie here after the step with a number.
func (v Visit) Tokens(step int) (count int) {
	for _, m := range v.Marked {
		if m.Step <= step {
			count = m.Count
		}
	}
	return count
}

// HasTokens reports whether the run says where its tokens go.
func (s *Scene) HasTokens() bool {
	return s.Run != nil && (s.Run.Tokens != nil || slices.ContainsFunc(s.Run.Steps, func(step result.Step) bool { return step.Tokens != nil }))
}

// A link is an edge by its source and name.
type link struct {
	from *system.Activity
	name string
}

// findFlows notes the edges of which the run itself tells whether it takes them.
// That it comes to both ends of such an edge means nothing.
func (s *Scene) findFlows() {
	s.flows, s.played, s.announced = map[*system.Activity]int{}, map[int]bool{}, map[link]bool{}
	if s.HasTokens() {
		for i, flow := range Flows(s.Info) {
			if flow != nil {
				s.flows[flow], s.played[i] = i, true
			}
		}
	}
	for i := range s.Info.Steps {
		if step := &s.Info.Steps[i]; step.Link != "" && !step.OnDemand && step.At.Shape == system.Gateway && s.Run.Case == "" {
			s.announced[link{step.At, step.Link}] = true
		}
	}
}

func (s *Scene) take(f *Frame, edge int) {
	if !s.taken[edge] {
		s.taken[edge], f.Edges = true, append(f.Edges, edge)
	}
}

// move puts the changes of the marking into the frame of the step with a number.
func (s *Scene) move(f *Frame, changes []system.Tokens, step int) {
	for _, change := range changes {
		a := change.At
		if a.Shape == system.Graph && len(a.Children) > 0 { // its tokens lie within it
			continue
		}
		if edge, ok := s.flows[a]; ok && change.Count > 0 {
			s.take(f, edge)
		}
		if f.Tokens == nil {
			f.Tokens = map[int]int{}
		}
		v := s.visit(a)
		if last := len(v.Marked) - 1; last >= 0 && v.Marked[last].Step == step {
			v.Marked = v.Marked[:last]
		}
		f.Tokens[a.ID], v.Marked = change.Count, append(v.Marked, Marked{step, change.Count})
	}
}

// fullest returns the index of the step after which a culprit holds the most tokens, if
// those are several and some are gone at the end. Otherwise it returns -1.
func fullest(run *result.Run, culprits []*system.Activity) int {
	at, most, last := -1, 1, 0
	for i := range run.Steps {
		for _, change := range run.Steps[i].Tokens {
			if len(culprits) == 0 || change.At != culprits[0] {
				continue
			}
			last = change.Count
			if last > most {
				at, most = i, last
			}
		}
	}
	if last == most {
		return -1
	}
	return at
}

// block shows who waits for what.
func (s *Scene) block(f *Frame, waits []system.Wait) {
	for _, w := range waits {
		if w.At == nil {
			continue
		}
		if f.Waits == nil {
			f.Waits = map[int]string{}
		}
		f.Waits[w.At.ID], s.light(f, w.At, Failing).Waits = w.For, w.For
	}
}

// holders lists what waits, and what has a token at the opening.
func (s *Scene) holders() (list []*system.Activity) {
	for a, v := range s.visits {
		if v.Waits != "" || v.Tokens(s.Opening+1) > 0 {
			list = append(list, a)
		}
	}
	slices.SortFunc(list, func(a, b *system.Activity) int { return a.ID - b.ID })
	return list
}
