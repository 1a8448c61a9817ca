package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/search/turn"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// CheckBuiltins decides built-in checks, each within the limits of its own.
// Findings are in the order of their activities. IncompleteModel needs no
// search, and always holds here.
func CheckBuiltins(ctx context.Context, model system.Model, checks []system.Aspect, cfg Config) ([]*Result, error) {
	results := make([]*Result, len(checks))
	for i, check := range checks {
		q := ask(ctx, model, cfg)
		r, err := q.answer(q.builtin(check))
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Compare(rank(a), rank(b)) })
		results[i] = r
	}
	return results, nil
}

func rank(f Finding) int {
	if f.At == nil {
		return -1
	}
	return f.At.ID
}

func (q *question) builtin(check system.Aspect) error {
	switch check {
	case system.Gaps:
		return nil
	case system.Occurrence:
		return q.findDead()
	case system.UncaughtFaults:
		return q.findUnhandled()
	case system.UnaskedReplies, system.CompetingReceives, system.UntimedWaits:
		return q.findBreaking(check)
	case system.OpenRequests:
		if err := q.inspectParts(check); err != nil || len(q.result.Findings) == 0 {
			return err
		}
		return q.blameEnds()
	default:
		return q.inspectParts(check)
	}
}

// prover returns the model's own knowledge, if it has some and may use it.
func (q *question) prover() system.Prover {
	if p, ok := q.model.(system.Prover); ok && q.opts.Reduce.Has(system.Prove) {
		return p
	}
	return nil
}

// blameEnds replaces each request that is left open by the places at which its
// runs end or turn away from the reply. In a model too large for that, the
// request itself stays the one to blame.
func (q *question) blameEnds() error {
	requests := q.result.Findings
	q.result.Findings, q.blamed = nil, map[blamed]int{}
	opts := q.opts
	opts.Aspect = system.OpenRequests
	in, err := q.survey(goal{against: never(), opts: opts}, new(int))
	for _, request := range requests {
		request.Other, request.Part = request.At, request.At.Key
		var found []Finding
		if in != nil {
			found = in.endsOf(request.At)
		}
		if len(found) == 0 {
			found = []Finding{request}
		}
		for _, f := range found {
			q.report(f)
		}
	}
	return err
}

// endsOf returns a finding for each activity that leaves a request open.
func (in *inspection) endsOf(request *system.Activity) (found []Finding) {
	question, alerts := in.unanswered(request)
	index := map[offender]int{}
	routes := question.Routes()
	// A finding shows its gravest route, and of those one without a fault.
	weight := func(r turn.Route) int {
		return slices.Index([]bool{!alerts[r.State].Mild && r.Note != turn.Fault, !alerts[r.State].Mild, r.Note != turn.Fault, true}, true)
	}
	slices.SortStableFunc(routes, func(a, b turn.Route) int { return cmp.Compare(weight(a), weight(b)) })
	for _, r := range routes {
		alert, at := alerts[r.State], cmp.Or(r.End, r.At, request)
		i, known := index[offenderOf(at)]
		if !known {
			i, index[offenderOf(at)] = len(found), len(found)
			found = append(found, Finding{At: at, Other: request, Part: request.Key, Message: alert.Message, Mild: alert.Mild})
			if r.End == nil && r.At != nil {
				found[i].Message += fmt.Sprintf(" The run turns away from the reply at %s.", describe(choiceOf(at)))
			}
		}
		f := &found[i]
		if slices.ContainsFunc(f.Ways, func(w Way) bool { return w.At == r.At && w.Note == r.Note }) {
			continue
		}
		var t *Trace
		if in.canShow() {
			t = in.show(in.through(question.Edges(r), r.State), request)
		}
		f.Trace, f.Ways = cmp.Or(f.Trace, t), append(f.Ways, Way{r.At, r.Note, t})
	}
	return found
}

// unanswered asks where runs turn away from answering a request, and returns
// the alert of each state in which they have.
func (in *inspection) unanswered(request *system.Activity) (*turn.Question, map[int32]system.Alert) {
	question := &turn.Question{Space: in.space, Info: in.info, Bad: map[int32]bool{}}
	question.Mark = func(step *system.Step, c turn.Choice) *system.Activity {
		if isExit(step.At) || step.Kind == system.Receive && offenderOf(step.At) == offenderOf(request) {
			return step.At
		}
		if handler := lastHandler(step.At); handler != lastHandler(c.At) {
			return handler
		}
		return nil
	}
	alerts := map[int32]system.Alert{}
	for id := range int32(in.space.Len()) {
		all := in.space.At(id).Alerts(nil)
		if i := slices.IndexFunc(all, func(a system.Alert) bool { return offenderOf(a.At) == offenderOf(request) }); i >= 0 {
			question.Bad[id], alerts[id] = true, all[i]
		} else if in.space.IsFinal(id) && in.product.Outcome() != system.Faulted {
			question.Good = append(question.Good, id)
		}
	}
	for _, trap := range in.traps {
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

func isExit(a *system.Activity) bool { return a.Tag == "exit" || a.Tag == "terminate" }

// lastHandler returns the fault handler of a whole process that a lies in, or nil.
func lastHandler(a *system.Activity) *system.Activity {
	for ; a != nil && a.Parent != nil; a = a.Parent {
		if (a.Tag == "catch" || a.Tag == "catchAll") && a.Parent.Tag == "process" {
			return a
		}
	}
	return nil
}
