package scene

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// play makes a frame of each step of the run.
func (s *Scene) play(culprits []*system.Activity) {
	run := s.Run
	s.Opening, s.Decisive, s.Loop, s.Assumed = run.Decisive, run.Decisive, run.Loop, slices.Clone(run.Assumed)
	if s.Opening < 0 {
		s.Opening = len(run.Steps) - 1
	}
	if step := fullest(run, culprits); step >= 0 && run.Steps[s.Opening].Activity == nil {
		s.Opening = step
	}
	s.NeedsFault = run.NeedsFault
	edges := map[*system.Activity][]int{}
	for i, e := range s.Info.Edges {
		edges[e.From], edges[e.To] = append(edges[e.From], i), append(edges[e.To], i)
	}
	s.findFlows()
	s.move(&s.Start, run.Tokens, 0)
	var waiting []string
	for i := range run.Steps {
		step := &run.Steps[i]
		f := Preview(step)
		if !slices.Equal(step.Waiting, waiting) {
			waiting = step.Waiting
			f.Waiting = new(append([]string{}, waiting...))
		}
		if happens(step.Step) {
			for _, a := range s.record(&f, i) {
				s.follow(&f, step.Step, edges[a])
			}
		}
		s.move(&f, step.Tokens, i+1)
		if i == len(run.Steps)-1 && run.Loop < 0 || run.Loop >= 0 && i == max(run.Loop, s.Opening) {
			s.block(&f, run.Waits)
		}
		if i == s.Opening {
			s.blame(&f, culprits)
		}
		s.Frames = append(s.Frames, f)
	}
	s.findLastSteps()
}

// happens is false for the end of a run, and for an activity that is skipped.
func happens(step *system.Step) bool {
	return step != nil && step.Kind != system.Silent && (!step.Instead || step.Kind == system.Fault)
}

// record lights the activity of a step, and those around it that the run had
// not yet entered. It returns them all.
func (s *Scene) record(f *Frame, index int) []*system.Activity {
	step, a, number := s.Run.Steps[index].Step, s.Info.Activities[f.At], index+1
	v := s.light(f, a, s.toneOfStep(index))
	v.message = v.message || step.IsListed()
	if step.Kind != system.Link {
		v.Steps = append(v.Steps, number)
	}
	if step.Kind == system.Fault {
		v.Fault = step.Fault
	} else if step.Kind != system.Invoke || step.Queued { // any other invoke is left by its response
		v.Left = true
	}
	lit := []*system.Activity{a}
	for up := a; up != nil && !s.At(up).Reached; up = up.Parent {
		entered := s.light(f, up, Passed)
		entered.Reached, entered.First = true, number
		if len(s.order) > 0 {
			entered.Before = s.order[len(s.order)-1]
		}
		if up != a {
			lit = append(lit, up)
		}
	}
	s.order = append(s.order, a)
	return lit
}

func (s *Scene) toneOfStep(index int) Tone {
	switch step := &s.Run.Steps[index]; {
	case index == s.Decisive && s.violation:
		return Decisive
	case step.Step.Kind == system.Fault:
		return Failing
	case index == s.Decisive, len(step.Matches) > 0:
		return Relevant
	default:
		return Passed
	}
}

// follow lights those of the edges that the run has taken with this step, and their places.
func (s *Scene) follow(f *Frame, step *system.Step, edges []int) {
	for _, i := range edges {
		e := &s.Info.Edges[i]
		if s.taken[i] || !s.leadsAlong(step, i) {
			continue
		}
		s.take(f, i)
		for _, end := range []*system.Activity{e.From, e.To} {
			if end.Shape == system.Place {
				s.light(f, end, Passed)
			}
		}
	}
}

func (s *Scene) leadsAlong(step *system.Step, edge int) bool {
	switch e := &s.Info.Edges[edge]; {
	case step.Link != "" && step.Link == e.Name && step.At == e.From:
		return true
	case s.played[edge], s.announced[link{e.From, e.Name}]:
		return false
	case e.From.Shape == system.Place:
		return s.At(e.To).Reached
	case e.To.Shape == system.Place:
		return s.At(e.From).Reached
	case s.Info.Language == system.BPEL && e.Label != "": // its target may run although the condition is false
		return false
	default:
		return s.At(e.From).Reached && s.At(e.To).Reached && (e.Message || step.At != e.From)
	}
}

// findLastSteps goes backwards, so that it climbs through each activity once.
func (s *Scene) findLastSteps() {
	for i, f := range slices.Backward(s.Frames) {
		if !happens(s.Run.Steps[i].Step) {
			continue
		}
		for a := s.Info.Activities[f.At]; a != nil && s.visits[a].Last == 0; a = a.Parent {
			s.visits[a].Last = i + 1
		}
	}
}
