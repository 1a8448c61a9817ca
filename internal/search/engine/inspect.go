package engine

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// The checks in this file look at every state of a system: for who waits, for
// loops that cannot be left, and for alerts.

func (q *question) inspectParts(check system.Aspect) error {
	opts, parts := q.opts, 1
	opts.Aspect = check
	if p, ok := q.model.(system.Prover); ok {
		parts = p.Parts(opts)
	}
	for opts.Part = range parts {
		if err := retrying(opts, q.inspectPlainFirst); err != nil {
			return err
		}
	}
	return nil
}

// inspectPlainFirst replaces runs with injected faults by runs without, where there are any.
func (q *question) inspectPlainFirst(opts system.Query) error {
	found, err := q.inspect(opts)
	var plain []Finding
	if err == nil && slices.ContainsFunc(found, func(f Finding) bool { return f.Trace != nil && q.needsFault(f.Trace) }) {
		opts.Faults = system.NoFaults
		plain, _ = q.inspect(opts) // the first runs stand, whatever stops this search
	}
	for _, f := range found {
		i := slices.IndexFunc(plain, func(p Finding) bool { return p.At == f.At && p.Part == f.Part && p.Mild == f.Mild && p.Trace != nil })
		if i >= 0 && (plain[i].Trace.Outcome != system.Endless || !q.canFail(plain[i].Trace.Steps[plain[i].Trace.Loop:])) {
			f = plain[i]
		}
		q.report(f)
	}
	return err
}

// An inspection is one pass over the states of a system.
type inspection struct {
	*search
	check system.Aspect
	sites []site
	known map[siteKey]bool
	traps [][]int32
}

// A site is the first state that shows a finding.
type site struct {
	Finding
	state int32
}

type siteKey struct {
	offender
	part string
	mild bool
}

func (q *question) inspect(opts system.Query) ([]Finding, error) {
	sys, err := q.model.System(q.ctx, opts)
	if err != nil {
		return nil, err
	}
	for {
		in := &inspection{search: q.newSearch(sys, goal{against: never(), opts: opts}), check: opts.Aspect, known: map[siteKey]bool{}}
		err := in.explore()
		// Even a part of the space shows true traps, if no move was left out.
		in.traps = in.space.Graph().Traps()
		if len(in.traps) > 0 && in.product.reduced {
			if err == nil {
				opts.Reduce &^= system.Stubborn
				continue
			}
			in.traps = nil
		}
		in.inspectTraps()
		found, failed := in.findings()
		if failed != nil {
			return nil, failed
		}
		if pump := in.space.Pump; pump != nil && in.check == system.TokenCounts {
			return in.withPump(found, pump)
		}
		return found, err
	}
}

func (in *inspection) explore() error {
	var alerts []system.Alert
	for !in.space.Complete() {
		id, err := in.space.Expand()
		in.result.Bounded = in.result.Bounded || in.space.Bounded
		if err != nil {
			return err
		}
		switch {
		case in.check != system.Waits && in.check != system.Ends:
			alerts = in.product.Alerts(alerts[:0])
			for _, a := range alerts {
				in.note(id, Finding{At: a.At, Other: a.Other, Message: a.Message, Mild: a.Mild, Part: a.Part})
			}
		case in.space.IsFinal(id) && in.product.Outcome() == system.Stuck:
			in.noteStuck(id)
		}
		if in.space.Pump != nil && in.space.Len() > pumpGrace {
			return in.space.Pump.Err()
		}
	}
	return nil
}

func (in *inspection) note(state int32, f Finding) {
	if key := (siteKey{offenderOf(f.At), f.Part, f.Mild}); !in.known[key] {
		in.known[key] = true
		in.sites = append(in.sites, site{f, state})
	}
}

func (in *inspection) noteStuck(id int32) {
	waits := in.product.Waits(nil)
	if len(waits) == 0 || in.check == system.Ends {
		in.note(id, Finding{Message: "A run gets stuck: nothing can happen, and it has not ended."})
		return
	}
	in.noteWaits(id, waits)
}

func (in *inspection) noteWaits(id int32, waits []system.Wait) {
	for i, w := range waits {
		f := Finding{At: w.At, Message: in.waiting(w)}
		if other := waits[(i+1)%len(waits)]; len(waits) > 1 {
			f.Other, f.Message = other.At, f.Message+" "+in.waiting(other)
		}
		in.note(id, f)
	}
}

func (in *inspection) inspectTraps() {
	for _, trap := range in.traps {
		switch in.check {
		case system.Waits:
			in.noteWaits(trap[0], in.lastingWaits(trap))
		case system.Ends:
			f := Finding{At: in.loopOf(trap), Message: "A run enters a loop that it can never leave."}
			if f.At != nil && f.At.Shape == system.Loop {
				f.Message = fmt.Sprintf("A run can never leave %s.", describe(f.At))
			}
			in.note(trap[0], f)
		}
	}
}

// lastingWaits lists who waits in every state of a trap.
func (in *inspection) lastingWaits(trap []int32) []system.Wait {
	lasting := in.space.At(trap[0]).Waits(nil)
	var waits []system.Wait
	for _, id := range trap[1:] {
		if len(lasting) == 0 {
			break
		}
		waits = in.space.At(id).Waits(waits[:0])
		lasting = slices.DeleteFunc(lasting, func(w system.Wait) bool {
			return !slices.ContainsFunc(waits, func(x system.Wait) bool { return x.At == w.At })
		})
	}
	// A wait that a step of the trap ends, and another starts again, is none.
	for _, step := range in.stepsIn(trap) {
		lasting = slices.DeleteFunc(lasting, func(w system.Wait) bool { return w.At == in.info.Steps[step].At })
	}
	return lasting
}

func (in *inspection) stepsIn(trap []int32) (steps []system.StepID) {
	g := in.space.Graph()
	for _, id := range trap {
		steps = append(steps, in.space.Step[g.First[id]:g.First[id+1]]...)
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}

// loopOf returns the first loop that turns in a trap or, without one, its first activity.
func (in *inspection) loopOf(trap []int32) (first *system.Activity) {
	for _, step := range in.stepsIn(trap) {
		switch a := in.info.Steps[step].At; {
		case a == nil:
		case first == nil, a.Shape == system.Loop && first.Shape != system.Loop, (a.Shape == system.Loop) == (first.Shape == system.Loop) && a.ID < first.ID:
			first = a
		}
	}
	return first
}

// findings gives each site a run through it.
func (in *inspection) findings() ([]Finding, error) {
	found := make([]Finding, len(in.sites))
	for i, s := range in.sites {
		found[i] = s.Finding
		if !in.canShow() {
			continue
		}
		t, err := in.lift(in.through(in.space.PathTo(s.state), s.state))
		if err != nil {
			return nil, err
		}
		in.point(t, s.At)
		found[i].Trace = t
	}
	return found, nil
}

// point marks the step of the offending activity, and what settles the verdict.
func (in *inspection) point(t *Trace, at *system.Activity) {
	for i, s := range t.Steps {
		if step := &in.info.Steps[s]; at != nil && step.At == at && step.Kind != system.Silent && (t.Offence < 0 || in.check == system.OpenRequests) {
			t.Offence = i
		}
	}
	t.Decisive = t.end()
	if in.check == system.UnsetReads && t.Offence >= 0 {
		t.Decisive = t.Offence
	}
}

// through goes on from the edges that lead to a state, to a whole run if one is known.
func (in *inspection) through(edges []int32, state int32) *path {
	trapped := map[int32]bool{}
	for _, trap := range in.traps {
		trapped[trap[0]] = true
	}
	last := state
	rest, ok := in.space.Graph().Path(state, func(n int32) bool {
		last = n
		return trapped[n] || in.space.IsFinal(n)
	})
	edges = append(edges, rest...)
	switch {
	case !ok:
		return &path{sys: in.sys, moves: in.space.Moves(edges), loop: -1, partial: true}
	case trapped[last]:
		return lasso(in.sys, in.space, edges, last, nil)
	default:
		return &path{sys: in.sys, moves: in.space.Moves(edges), loop: -1, outcome: in.space.At(last).Outcome()}
	}
}

// withPump puts the run that fills a place without end in front of the other findings.
func (in *inspection) withPump(found []Finding, pump *graph.Pump) ([]Finding, error) {
	t, err := in.lift(&path{sys: in.sys, moves: pump.Moves, loop: pump.Loop, outcome: system.Endless, partial: true})
	if err != nil {
		return nil, err
	}
	message := fmt.Sprintf("The model is unbounded: each time that the repeated steps run, %s gains a token.", describe(pump.At))
	return append([]Finding{{At: pump.At, Message: message, Trace: t}}, found...), nil
}
