package monitor

import (
	"cmp"
	"slices"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
)

// Facts are what a log adds to a step. Either is zero if it is not known. A
// monitor that is given none reads Within as a plain LeadsTo, and finds no fault with SeparateFrom.
type Facts struct {
	Time      time.Time
	Performer string
}

// evidence is what the facts of a segment have shown.
type evidence struct {
	// since has, for each number of members of Q that have followed it, the earliest P that is not yet answered.
	since []obligation
	// performers has those of P and those of Q.
	performers [2]map[string]bool
	// offence says why the facts make the segment bad, and delay by how much an answer was late.
	offence string
	delay   time.Duration
}

type obligation struct {
	open bool
	time time.Time
}

func (o *obligation) merge(other obligation) {
	if other.open && (!o.open || other.time.Before(o.time)) {
		*o = other
	}
}

// ReadsFacts reports whether times or performers matter to the rule.
func (m *Monitor) ReadsFacts() bool {
	return slices.ContainsFunc(m.trackers, func(t tracker) bool { return t.Within != nil || t.Kind == patterns.SeparateFrom })
}

// At gives the facts of the steps from here on.
func (m *Monitor) At(f Facts) {
	for i := range m.trackers {
		m.trackers[i].now = f
	}
}

// Doubt names a fact that was needed and not known, or is empty.
func (m *Monitor) Doubt() (fact string) {
	for i := range m.trackers {
		fact = cmp.Or(fact, m.trackers[i].doubt)
	}
	return fact
}

// Delay returns by how much the first late answer has missed its deadline, or the worst of several patterns.
func (m *Monitor) Delay() (most time.Duration) {
	for i := range m.trackers {
		if t := &m.trackers[i]; !t.value() {
			most = max(most, t.delay)
		}
	}
	return most
}

// Wait lets time pass without a step, so that deadlines may run out.
func (m *Monitor) Wait(until time.Time) {
	for i := range m.trackers {
		t := &m.trackers[i]
		for _, o := range t.since {
			if !o.open || o.time.IsZero() || t.breach != "" || t.offence != "" || until.Sub(o.time) <= t.Within.Value {
				continue
			}
			t.offence = chain(t.Q) + " has still not followed " + chain(t.P) + " after " + Spell(until.Sub(o.time)) + ", and the deadline is " + t.Within.Text
			if !t.needsClose() {
				t.breach = t.offence
			}
		}
	}
}

// clock follows the deadline of a LeadsTo, which has just made a move.
func (t *tracker) clock(r patterns.Roles, made move) move {
	if t.Within == nil {
		return made
	}
	if t.since == nil {
		t.since = make([]obligation, len(t.Q))
	}
	for k := len(t.Q) - 1; k >= 0; k-- {
		o := t.since[k]
		if !o.open || !r.Q[k] {
			continue
		}
		t.since[k] = obligation{}
		switch taken := t.now.Time.Sub(o.time); {
		case k+1 < len(t.Q):
			t.since[k+1].merge(o)
		case o.time.IsZero() || t.now.Time.IsZero():
			t.doubt = "a time"
		case taken > t.Within.Value && t.offence == "":
			t.delay = taken - t.Within.Value
			t.offence = chain(t.Q) + " comes " + Spell(taken) + " after " + chain(t.P) + ", which is " + Spell(t.delay) + " too late"
		}
	}
	if made == obliges {
		t.since[0].merge(obligation{true, t.now.Time})
	}
	return made
}

// separate follows a SeparateFrom. A step is never in conflict with itself.
func (t *tracker) separate(r patterns.Roles) move {
	who, is := t.now.Performer, [2]bool{r.P[0], r.Q[0]}
	for side := range is {
		switch others := t.performers[1-side]; {
		case !is[side] || len(others) == 0:
		case who != "" && others[who]:
			t.offence = cmp.Or(t.offence, who+" performs both "+chain(t.P)+" and "+chain(t.Q))
		case who == "" || others[""]:
			t.doubt = "a performer"
		}
	}
	for side := range is {
		if is[side] && t.performers[side] == nil {
			t.performers[side] = map[string]bool{}
		}
		if is[side] {
			t.performers[side][who] = true
		}
	}
	return nothing
}

// Spell writes a duration, without the fraction of a second if it is long.
func Spell(d time.Duration) string {
	if d >= time.Minute {
		d = d.Round(time.Second)
	}
	return system.Spell(d)
}
