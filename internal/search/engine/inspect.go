package engine

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// An Inspection says what to make of the states of a model. Each function may be nil.
type Inspection struct {
	// Alert is called for each alert of each state.
	Alert func(system.Alert) Finding
	// Stuck is called for each state that is no proper end and has no moves.
	Stuck func(waits []system.Wait) []Finding
	// Trap is called for each loop that cannot be left.
	Trap func(Trap) []Finding
	// Unbounded is called for a place or flow that fills up without end. If it is
	// nil, such a model leaves the check undecided.
	Unbounded func(*system.Activity) Finding
	Pointing
}

// Pointing says which steps of a finding's run are marked. By default the offence
// is the first step of the finding's activity, and the end of the run is decisive.
type Pointing struct {
	// LastStep makes the activity's last step the offence.
	LastStep bool
	// AtOnce makes the offence decisive.
	AtOnce bool
}

// Inspect looks at every state, and returns the first finding for each activity and
// part, with a run through its state. With a limit it returns those found so far.
func (p *Pass) Inspect(how Inspection) (all []Finding, err error) {
	if err := p.q.budget.Err(); err != nil {
		return nil, err
	}
	opts := p.q.opts
	opts.Aspect = p.aspect
	parts := system.Parts(p.q.ctx, p.q.model, opts)
	if parts > 1 {
		p.q.encore = 0 // each part deserves a verdict
	}
	index := findingIndex{}
	for ; opts.Part < parts && err == nil; opts.Part++ {
		err = retrying(opts, func(opts system.Query) error {
			found, err := p.q.inspectPlainFirst(opts, how)
			for _, f := range found {
				all = index.add(all, f)
			}
			return err
		})
	}
	return all, err
}

// inspectPlainFirst replaces runs with injected faults by runs without, where there are any.
func (q *question) inspectPlainFirst(opts system.Query, how Inspection) ([]Finding, error) {
	found, err := q.inspect(opts, how)
	var plain []Finding
	if err == nil && slices.ContainsFunc(found, func(f Finding) bool { return f.Trace != nil && q.needsFault(f.Trace) }) {
		opts.Faults = system.NoFaults
		plain, _ = q.inspect(opts, how) // the first runs stand, whatever stops this search
	}
	for at, f := range found {
		i := slices.IndexFunc(plain, func(p Finding) bool { return p.At == f.At && p.Part == f.Part && p.Mild == f.Mild && p.Trace != nil })
		if i >= 0 && (plain[i].Trace.Outcome != system.Endless || !q.canFail(plain[i].Trace.Steps[plain[i].Trace.Loop:])) {
			found[at] = plain[i]
		}
	}
	return found, err
}

// An inspection is one pass over the states of a system.
type inspection struct {
	*search
	Inspection
	sites []site
	known map[siteKey]bool
	traps [][]int32
	asked shortcuts
	// walked are the findings at the ends of a shortcut's paths.
	walked []Finding
}

// A site is the first state that shows a finding.
type site struct {
	Finding
	state int32
	// path, unless nil, is the run, and was found in an abstraction.
	path *path
}

type siteKey struct {
	Offender
	part string
	mild bool
}

func keyOf(f Finding) siteKey { return siteKey{OffenderOf(f.At), f.Part, f.Mild} }

func (q *question) inspect(opts system.Query, how Inspection) ([]Finding, error) {
	var earlier []Finding
	once, settled := &refinement{question: q}, false
	refined := func(states int) bool {
		if once.due(opts, states) {
			var found []Finding
			found, settled = q.inspectByRefining(opts, how)
			earlier = append(found, earlier...)
		}
		return settled
	}
	if refined(0) {
		return earlier, nil
	}
	sys, err := q.system(opts)
	if err != nil {
		return earlier, err
	}
	for {
		in := q.newInspection(sys, opts, how)
		err := in.explore(refined)
		if settled {
			return earlier, nil
		}
		// Even a part of the space shows true traps, if no move was left out.
		in.traps = in.space.Graph().Traps()
		doubtful := len(in.traps) > 0 && in.product.reduced
		if doubtful {
			in.traps = nil
		}
		in.inspectTraps()
		found, failed := in.findings()
		if failed != nil {
			return nil, failed
		}
		if doubtful && err == nil && !in.proved {
			opts.Reduce &^= system.Stubborn
			earlier = append(earlier, found...)
			continue
		}
		if err != nil { // more work must not lose what less has found
			found = append(found, earlier...)
		}
		if pump := in.space.Pump; pump != nil && in.Unbounded != nil {
			return in.withPump(found, pump)
		}
		return found, err
	}
}

func (q *question) newInspection(sys system.System, opts system.Query, how Inspection) *inspection {
	return &inspection{search: q.newSearch(sys, goal{against: never(), opts: opts}), Inspection: how, known: map[siteKey]bool{}}
}

// explore stops early if needless, which may be nil, says so of the number of states.
func (in *inspection) explore(needless func(states int) bool) error {
	var alerts []system.Alert
	for !in.space.Complete() && (needless == nil || !needless(in.space.Len())) {
		id, err := in.space.Expand()
		in.result.Bounded = in.result.Bounded || in.space.Bounded
		if err != nil {
			return err
		}
		if in.Alert != nil {
			alerts = in.product.Alerts(alerts[:0])
			for _, a := range alerts {
				in.note(id, in.Alert(a))
			}
		}
		if in.Stuck != nil && in.space.IsFinal(id) && in.product.Outcome() == system.Stuck {
			in.note(id, in.Stuck(in.product.Waits(nil))...)
		}
		if in.encore > 0 && in.isSettled() {
			in.budget.Limits().Work.Curb(in.encore)
		}
		if in.provedClean() {
			return nil
		}
		if in.abstractionDue() && in.abstractFindings() {
			return nil
		}
		if in.space.Pump != nil && in.space.Len() > pumpGrace {
			return in.space.Pump.Err()
		}
		if err := in.overflow(); err != nil {
			return err
		}
	}
	return nil
}

// isSettled reports whether the first finding is certain, and as grave as any.
func (in *inspection) isSettled() bool {
	isGrave := len(in.sites) > 0 && !in.sites[0].Mild || len(in.walked) > 0 && !in.walked[0].Mild
	return isGrave && !system.OverApproximates(in.sys)
}

func (in *inspection) note(state int32, findings ...Finding) {
	for _, f := range findings {
		if key := keyOf(f); !in.known[key] {
			in.known[key] = true
			in.sites = append(in.sites, site{Finding: f, state: state})
		}
	}
}

func (in *inspection) inspectTraps() {
	if in.Trap == nil {
		return
	}
	for _, states := range in.traps {
		in.note(states[0], in.Trap(Trap{in.search, states})...)
	}
}

// findings gives each site a run through it.
func (in *inspection) findings() ([]Finding, error) {
	found := make([]Finding, len(in.sites))
	for i, s := range in.sites {
		found[i] = s.Finding
		if !in.canShow() {
			continue
		}
		if s.path == nil {
			s.path = in.through(in.space.PathTo(s.state), s.state)
		}
		t, err := in.lift(s.path)
		if err != nil {
			return nil, err
		}
		in.point(t, s.At)
		found[i].Trace = t
	}
	return in.withWalked(found), nil
}

// point marks the step of the offending activity, and what settles the verdict.
func (in *inspection) point(t *Trace, at *system.Activity) {
	for i, s := range t.Steps {
		if step := &in.info.Steps[s]; at != nil && step.At == at && step.Kind != system.Silent && (t.Offence < 0 || in.LastStep) {
			t.Offence = i
		}
	}
	t.Decisive = t.end()
	if in.AtOnce && t.Offence >= 0 {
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
	f := in.Unbounded(pump.At)
	f.Trace = t
	return append([]Finding{f}, found...), nil
}
