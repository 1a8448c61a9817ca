package monitor

import (
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A tracker follows one pattern. It accepts what the pattern's automaton does,
// but keeps its state in terms that can be put into words.
type tracker struct {
	*propols.Pattern
	events  []propols.Event
	matched []bool // which of the events the current step matches

	inside bool // of a segment
	over   bool // no other segment can open
	// breach says what was wrong, once no later step can put it right.
	breach string
	// now are the facts of the current step, and doubt names one that was needed and not known.
	now   Facts
	doubt string
	segment
}

// A segment is what has been seen since the scope opened.
type segment struct {
	count int
	// earlier counts the members of P seen in order before Q began, and early
	// those of a Q that began too soon.
	earlier, early int
	// begun[i] says that some P has come as far as its member i.
	begun []bool
	// owed counts the members of Q that the latest complete P still needs.
	owed int
	evidence
}

// A move is what a step does to a tracker.
type move uint8

const (
	nothing  move = iota
	opens         // the scope
	closes        // the scope
	counts        // one more P
	offends       // a step that the pattern forbids
	prepares      // P is complete, so that Q may come
	obliges       // P is complete, so that Q must come
	answers       // Q is complete, as was owed
	breaks        // the breach is final
)

func newTracker(p *propols.Pattern) tracker {
	events := p.Events()
	return tracker{Pattern: p, events: events, matched: make([]bool, len(events))}
}

func (t *tracker) reset() {
	t.inside, t.over, t.breach = t.Scope == patterns.Globally || t.Scope == patterns.Before, false, ""
	t.now, t.doubt = Facts{}, ""
	t.startSegment()
}

func (t *tracker) startSegment() {
	clear(t.begun)
	t.segment = segment{begun: t.begun}
}

func (t *tracker) step(r patterns.Roles) move {
	switch {
	case t.over || t.breach != "":
		return nothing
	case !t.inside && !r.Open:
		return nothing
	case !t.inside:
		t.inside = true
		t.startSegment()
		return opens
	case r.Close:
		if t.spoilt() || t.lacking() {
			t.breach = t.complaint()
			return breaks
		}
		t.inside, t.over = r.Open, t.Scope == patterns.Before
		t.startSegment()
		return closes
	}
	spoilt := t.spoilt()
	m := t.within(r)
	switch {
	case spoilt:
		return nothing
	case !t.spoilt():
		return m
	case t.needsClose():
		return offends
	}
	t.breach = t.complaint()
	return breaks
}

func (t *tracker) within(r patterns.Roles) move {
	switch t.Kind {
	case patterns.Precedes:
		return t.precedes(r)
	case patterns.LeadsTo:
		return t.clock(r, t.leadsTo(r))
	case patterns.SeparateFrom:
		return t.separate(r)
	case patterns.PLeadsTo:
		return max(t.precedes(r), t.leadsTo(r))
	}
	counted := r.P[0]
	if t.Kind == patterns.Universal {
		counted = r.Request && !r.P[0]
	}
	if !counted {
		return nothing
	}
	t.count++
	return counts
}

func (t *tracker) precedes(r patterns.Roles) move {
	switch {
	case t.earlier == len(t.P):
	case t.early < len(t.Q) && r.Q[t.early]:
		t.early++
	case t.early == 0 && r.P[t.earlier]:
		t.earlier++
		if t.earlier == len(t.P) {
			return prepares
		}
	}
	return nothing
}

func (t *tracker) leadsTo(r patterns.Roles) move {
	last := len(t.P) - 1
	if t.begun == nil {
		t.begun = make([]bool, last+1)
	}
	for i := last; i >= 0; i-- {
		if r.P[i] && (i == 0 || t.begun[i-1]) {
			t.begun[i] = true
			if i > 0 {
				t.begun[i-1] = false
			}
		}
	}
	if t.begun[last] {
		t.begun[last], t.owed = false, len(t.Q)
		return obliges
	}
	if t.owed > 0 && r.Q[len(t.Q)-t.owed] {
		t.owed--
		if t.owed == 0 {
			return answers
		}
	}
	return nothing
}

// spoilt reports whether the segment is bad whatever follows in it.
func (t *tracker) spoilt() bool {
	switch t.Kind {
	case patterns.Absent, patterns.Universal:
		return t.count > 0
	case patterns.AtMost, patterns.Exactly:
		return t.count > t.Count
	case patterns.Precedes, patterns.PLeadsTo:
		return t.early == len(t.Q)
	}
	return t.offence != ""
}

// lacking reports whether the segment needs more steps to become good.
func (t *tracker) lacking() bool {
	return t.owed > 0 || (t.Kind == patterns.AtLeast || t.Kind == patterns.Exactly) && t.count < t.Count
}

// needsClose reports whether a segment counts only once it is closed.
func (t *tracker) needsClose() bool {
	return t.Scope == patterns.Before || t.Scope == patterns.Between
}

// value is whether the pattern is true of a run that ends here.
func (t *tracker) value() bool {
	return t.breach == "" && (!t.inside || t.needsClose() || !t.spoilt() && !t.lacking())
}

// pending reports whether the pattern waits for something.
func (t *tracker) pending() bool {
	if !t.inside || t.breach != "" {
		return false
	}
	return t.spoilt() || t.lacking() || (t.Kind == patterns.Precedes || t.Kind == patterns.PLeadsTo) && t.earlier < len(t.P)
}
