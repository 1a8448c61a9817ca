package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/audit/replay"
	"github.com/bpelcheck/bpelcheck/internal/eventlog"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A fit asks of each case whether it is a run of the model. Only completions are replayed.
type fit struct {
	*Audit
	replayer *replay.Replayer
	groups   map[deviation]*group
	// expectations spells what the model expects at each point at which a case has left it.
	expectations map[replay.Point]string
}

// A deviation is a place in the model, and what comes there in place of what it expects.
type deviation struct {
	at       *system.Activity
	expected string
}

func (a *Audit) newFit(ctx context.Context, config engine.Config, budget *graph.Budget) (*fit, error) {
	n, info := a.naming, a.model.Info()
	r := &replay.Replayer{Steps: make([]replay.Visibility, n.modelled)}
	// A case that took a handler fits. One that broke off does not, as it would if anything could fail unhandled.
	query := system.Query{Faults: config.Faults, Reduce: system.Slice, Bounds: config.Bounds}
	if query.Faults == system.AutoFaults {
		query.Faults = system.CaughtFaults
	}
	if config.Data {
		query.Precision = system.Exact
	}
	for id := range r.Steps {
		if n.recorded[id] {
			r.Steps[id], query.Watch = replay.Recorded, append(query.Watch, system.StepID(id))
		} else if info.Steps[id].Shows == system.NoWayOut {
			r.Steps[id] = replay.Excluded
		}
	}
	for _, own := range n.own {
		r.Symbols = append(r.Symbols, n.letters[own].steps)
	}
	hasEnd := info.Language != system.Net || slices.Contains(info.Aspects, system.Ends)
	r.Ends = func(o system.Outcome) bool { return o != system.Stuck || !hasEnd }
	sys, err := a.model.System(ctx, query)
	if err != nil {
		return nil, err
	}
	return &fit{a, r, map[deviation]*group{}, map[replay.Point]string{}}, r.Start(sys, budget)
}

func (f *fit) readsFacts() bool { return false }

// replay also returns the index of the first event that the model cannot follow, or the number of events.
func (f *fit) replay(t *trace) (r replay.Result, leaves int, err error) {
	var symbols []int32
	var events []int
	for i, e := range t.Events {
		if f.log.Classes[e.Class].Transition == eventlog.Complete {
			symbols, events = append(symbols, e.Class), append(events, i)
		}
	}
	r, err = f.replayer.Replay(symbols)
	return r, append(events, len(t.Events))[r.Fitting], err
}

func (f *fit) judge(t *trace) (verdict, error) {
	r, leaves, err := f.replay(t)
	var d deviation
	if leaves < len(t.Events) {
		d.at = f.activity(t.Events[leaves])
	}
	switch gap := slices.IndexFunc(f.naming.info.Gaps, func(g system.Gap) bool { return g.Missing != "" }); {
	case err != nil:
		return verdict{}, err
	case d.at == nil && r.CanEnd:
		return verdict{status: kept}, nil
	case d.at == nil && t.open:
		return verdict{status: pending}, nil
	case gap >= 0:
		return verdict{status: unsure, doubt: "the missing file " + f.naming.info.Gaps[gap].Missing + " may explain"}, nil
	case r.Bounded && f.isModelled(d.at):
		return verdict{status: unsure, doubt: "a bound of the model, such as --max-instances, may be too low for"}, nil
	case f.isModelled(d.at):
		d.expected = f.expectation(r)
	}
	if f.groups[d] == nil {
		reason := f.reason(d)
		f.groups[d] = &group{at: d.at, part: d.expected, explain: func(t *trace) (string, *result.Run) { return reason, f.show(t, reason) }}
	}
	return verdict{status: violated, groups: []*group{f.groups[d]}}, nil
}

// shownExpected activities are named as possible next ones.
const shownExpected = 6

func (f *fit) expectation(r replay.Result) string {
	text, ok := f.expectations[r.Point]
	if ok {
		return text
	}
	var next []string
	for _, id := range f.replayer.Expected(r.Point) {
		s := &f.naming.info.Steps[id]
		if s.At.Name == "" && s.At.Port != nil {
			next = append(next, "“"+s.Event()+"”")
		} else {
			next = append(next, "“"+s.At.Title()+"”")
		}
	}
	slices.Sort(next)
	next = slices.Compact(next)
	if len(next) > shownExpected {
		next = append(next[:shownExpected-1], fmt.Sprintf("one of %d other activities", len(next)-shownExpected+1))
	}
	if r.CanEnd {
		next = append(next, "the end of the case")
	}
	f.expectations[r.Point] = series(next, "or")
	return f.expectations[r.Point]
}

func (f *fit) reason(d deviation) string {
	what := "the case ends"
	if d.at != nil {
		what = "“" + d.at.Title() + "” happens"
	}
	switch {
	case !f.isModelled(d.at):
		return what + ", which the model does not have"
	case d.expected == "":
		return what + " where the model is stuck"
	}
	return what + " where the model expects " + d.expected
}

func (f *fit) show(t *trace, reason string) *result.Run {
	run := f.newRun(t)
	_, run.Decisive, _ = f.replay(t) // which has been done before, and so takes no more room
	run.Steps[run.Decisive].Remark = strings.TrimSuffix(rules.AsSentence(reason), ".")
	return run
}
