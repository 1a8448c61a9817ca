package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/search/turn"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var missingReply = &Check{
	Name:         "missing-reply",
	Doc:          "Every request that expects a reply gets one.",
	Severity:     propols.Error,
	Aspect:       system.OpenRequests,
	NamedByOther: true,
	Run: func(p *engine.Pass) error {
		pointing := engine.Pointing{LastStep: true}
		requests, err := p.Inspect(engine.Inspection{Alert: asWorded, Pointing: pointing})
		if err != nil || len(requests) == 0 {
			p.Report(requests...)
			return err
		}
		// The places at which runs end or turn away from the reply are to blame. In a
		// model too large to find them, the request itself is.
		survey, err := p.Survey(pointing)
		prompt := harmless(p, system.PromptReply)
		for _, request := range requests {
			request.Other, request.Part = request.At, request.At.Key
			var found []engine.Finding
			if survey != nil {
				found = endsOf(p.Info, survey, request.At)
			}
			if len(found) == 0 {
				found = []engine.Finding{request}
			}
			for _, f := range found {
				f.Note = f.Mild && prompt[request.At]
				p.Report(f)
			}
		}
		return err
	},
}

// endsOf returns a finding for each activity that leaves a request open.
func endsOf(info *system.Info, s *engine.Survey, request *system.Activity) (found []engine.Finding) {
	question, alerts := unanswered(info, s, request)
	index := map[engine.Offender]int{}
	routes := question.Routes()
	// A finding shows its gravest route, and of those one without a fault.
	weight := func(r turn.Route) int {
		return slices.Index([]bool{!alerts[r.State].Mild && r.Note != turn.Fault, !alerts[r.State].Mild, r.Note != turn.Fault, true}, true)
	}
	slices.SortStableFunc(routes, func(a, b turn.Route) int { return cmp.Compare(weight(a), weight(b)) })
	for _, r := range routes {
		alert, at := alerts[r.State], cmp.Or(r.End, r.At, request)
		i, known := index[engine.OffenderOf(at)]
		if !known {
			i, index[engine.OffenderOf(at)] = len(found), len(found)
			found = append(found, engine.Finding{At: at, Other: request, Part: request.Key, Message: alert.Message, Mild: alert.Mild})
			if r.End == nil && r.At != nil {
				found[i].Message += fmt.Sprintf(" The run turns away from the reply at %s.", describe(choiceOf(at)))
			}
		}
		f := &found[i]
		if slices.ContainsFunc(f.Ways, func(w engine.Way) bool { return w.At == r.At && w.Note == r.Note }) {
			continue
		}
		t := s.RunAlong(question.Edges(r), r.State, request)
		f.Trace, f.Ways = cmp.Or(f.Trace, t), append(f.Ways, engine.Way{At: r.At, Note: r.Note, Trace: t})
	}
	return found
}

// unanswered asks where runs turn away from answering a request, and returns
// the alert of each state in which they have.
func unanswered(info *system.Info, s *engine.Survey, request *system.Activity) (*turn.Question, map[int32]system.Alert) {
	question := &turn.Question{Space: s.Space, Info: info, Bad: map[int32]bool{}}
	question.Mark = func(step *system.Step, c turn.Choice) *system.Activity {
		if turn.IsExit(step.At) || step.Kind == system.Receive && engine.OffenderOf(step.At) == engine.OffenderOf(request) {
			return step.At
		}
		if handler := turn.LastHandler(step.At); handler != turn.LastHandler(c.At) {
			return handler
		}
		return nil
	}
	alerts := map[int32]system.Alert{}
	for id := range int32(s.Space.Len()) {
		all := s.Space.At(id).Alerts(nil)
		if i := slices.IndexFunc(all, func(a system.Alert) bool { return engine.OffenderOf(a.At) == engine.OffenderOf(request) }); i >= 0 {
			question.Bad[id], alerts[id] = true, all[i]
		} else if s.Space.IsFinal(id) && s.Space.At(id).Outcome() != system.Faulted {
			question.Good = append(question.Good, id)
		}
	}
	for _, trap := range s.Traps {
		question.Good = append(question.Good, trap[0])
	}
	return question, alerts
}

// choiceOf returns the if or pick of an arm, and any other activity itself.
func choiceOf(a *system.Activity) *system.Activity {
	if a.Shape == system.Arm {
		return a.Parent
	}
	return a
}
