package audit

import (
	"slices"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/rules/monitor"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A part is an expression with what it takes to judge it.
type part struct {
	*Audit
	expr     *propols.Expr
	matching func(propols.Event) []int
	monitor  *monitor.Monitor
	facts    bool
	// read marks the letters that can matter, and suspect those that can be at fault.
	read, suspect []bool
	// brief is room for a case without the other letters.
	brief trace
	// automaton accepts the cases that keep it, and excusing also those in which only excused
	// steps are at fault. Both give nil if there can be none: automata read no times or people.
	automaton, excusing func() *automaton
	groups              map[*system.Activity]*group
}

func (a *Audit) newPart(e *propols.Expr, matching func(propols.Event) []int) *part {
	letters := a.naming.letters
	p := &part{
		Audit: a, expr: e, matching: matching, monitor: monitor.New(monitor.Rule{Expr: e}, matching),
		read: make([]bool, len(letters)), suspect: make([]bool, len(letters)), groups: map[*system.Activity]*group{},
	}
	p.facts = p.monitor.ReadsFacts()
	compile := func(excuse bool) func() *automaton {
		return sync.OnceValue(func() *automaton {
			if p.facts {
				return nil
			}
			return newAlphabet(e, letters, matching).automaton(e, excuse)
		})
	}
	p.automaton, p.excusing = compile(false), compile(true)
	for pattern := range e.Patterns() {
		for i, event := range pattern.Events() {
			for _, l := range matching(event) {
				p.read[l], p.suspect[l] = true, p.suspect[l] || e.Op == propols.Leaf && i < len(pattern.P)+len(pattern.Q)
			}
		}
		for l := range letters {
			if pattern.Kind == patterns.Universal && letters[l].request {
				p.read[l], p.suspect[l] = true, e.Op == propols.Leaf
			}
		}
	}
	return p
}

// follow returns the monitor as it stands after the case.
func (p *part) follow(t *trace) *monitor.Monitor {
	p.monitor.Reset()
	for _, o := range t.word {
		if p.read[o.letter] {
			p.tell(t, o)
			p.monitor.Advance(o.letter, p.naming.letters[o.letter].request)
		}
	}
	p.pause(t)
	return p.monitor
}

// tell gives the monitor the time and the performer of the next letter. The end has the time of the last event.
func (p *part) tell(t *trace, o occurrence) {
	switch {
	case !p.facts || len(t.Events) == 0:
	case o.event < len(t.Events):
		e := &t.Events[o.event]
		p.monitor.At(monitor.Facts{Time: e.Time.UTC(), Performer: p.performers[e.Resource]})
	default:
		p.monitor.At(monitor.Facts{Time: t.Events[o.event-1].Time.UTC()})
	}
}

// pause lets the deadlines of an open case run until the log ends.
func (p *part) pause(t *trace) {
	if t.open && p.facts {
		p.monitor.Wait(p.log.Last.UTC())
	}
}

// lostAt returns the place of the letter after which nothing can repair the case, or -1.
func (p *part) lostAt(t *trace) int {
	if p.automaton() == nil {
		return -1
	}
	_, lost := p.automaton().read(t.word, none)
	return lost
}

// breaksAlone reports whether the case breaks the part if all but one activity are excused, and from which letter on.
func (p *part) breaksAlone(t *trace, at *system.Activity) (breaks bool, lost int) {
	accepted, lost := p.excusing().read(t.word, func(l int) bool { return at == nil || p.naming.letters[l].at != at })
	return !accepted && (!t.open || lost >= 0), lost
}

// offenders lists the activities that each suffice to break the part. If none is to blame, it lists nil.
func (p *part) offenders(t *trace) []*system.Activity {
	nobody := []*system.Activity{nil}
	var suspects []*system.Activity
	p.brief.word, p.brief.open = p.brief.word[:0], t.open
	for _, o := range t.word {
		if p.read[o.letter] {
			p.brief.word = append(p.brief.word, o)
		}
		if at := p.naming.letters[o.letter].at; p.suspect[o.letter] && at != nil && !slices.Contains(suspects, at) {
			suspects = append(suspects, at)
		}
	}
	switch {
	case len(suspects) == 0:
		return nobody
	case p.facts:
		return []*system.Activity{p.soleOffender()}
	case p.excusing() == nil:
		return nobody
	}
	if breaks, _ := p.breaksAlone(&p.brief, nil); breaks {
		return nobody
	}
	suspects = slices.DeleteFunc(suspects, func(at *system.Activity) bool {
		breaks, _ := p.breaksAlone(&p.brief, at)
		return !breaks
	})
	if len(suspects) == 0 {
		return nobody
	}
	return suspects
}

// soleOffender returns the activity that starts a deadline, or that has to be done by another, if the pattern names only one.
func (p *part) soleOffender() *system.Activity {
	operand := p.expr.Pattern.P
	if p.expr.Pattern.Kind != patterns.LeadsTo {
		operand = p.expr.Pattern.Q
	}
	if letters := p.matching(operand[len(operand)-1]); len(letters) == 1 {
		return p.naming.letters[letters[0]].at
	}
	return nil
}
