package timed_test

import (
	"fmt"
	"math/rand/v2"
)

// A term is a process, and what is left of it as it runs. The oracle rewrites terms one
// step or one second at a time, and shares nothing with the readers or the zones.
type term struct {
	kind    string
	seconds int
	a, b    *term // nil has ended
}

func randomTerm(r *rand.Rand, depth int) *term {
	kinds := []string{"P", "Q", "Q", "wait", "wait", "call", "call", "message"}
	if depth > 0 && r.IntN(6) > 0 {
		kinds = []string{"sequence", "sequence", "sequence", "parallel", "choice", "pick", "alarm", "twice"}
		return &term{kinds[r.IntN(len(kinds))], r.IntN(4), randomTerm(r, depth-1), randomTerm(r, depth-1)}
	}
	return &term{kind: kinds[r.IntN(len(kinds))], seconds: r.IntN(4)}
}

func (t *term) String() string {
	if t == nil {
		return "."
	}
	return fmt.Sprintf("%s%d(%v %v)", t.kind, t.seconds, t.a, t.b)
}

func (t *term) with(a, b *term) *term { return &term{t.kind, t.seconds, a, b} }

type step struct {
	event string
	rest  *term
}

// steps lists what can happen without time passing.
func (t *term) steps() (list []step) {
	if t == nil {
		return nil
	}
	if t.kind == "sequence" || t.kind == "parallel" || t.kind == "alarm" {
		for _, s := range t.a.steps() {
			list = append(list, step{s.event, t.with(s.rest, t.b)})
		}
	}
	when := func(possible bool, rest *term) {
		if possible {
			list = append(list, step{t.kind, rest})
		}
	}
	switch t.kind {
	case "sequence":
		when(t.a == nil, t.b)
	case "parallel":
		for _, s := range t.b.steps() {
			list = append(list, step{s.event, t.with(t.a, s.rest)})
		}
		when(t.a == nil && t.b == nil, nil)
	case "alarm":
		when(t.a == nil, nil)
		when(t.seconds == 0, &term{"parallel", 0, t.a, t.b})
	case "choice", "pick":
		when(true, t.a)
		when(t.kind == "choice" || t.seconds == 0, t.b)
	case "twice":
		when(true, &term{"sequence", 0, t.a, t.a})
	default:
		when(t.kind != "wait" || t.seconds == 0, nil)
	}
	return list
}

// tick returns the term a second later, unless something has to happen first.
func (t *term) tick() (*term, bool) {
	if t == nil {
		return nil, true
	}
	switch t.kind {
	case "message":
		return t, true
	case "wait", "call", "pick":
		return &term{t.kind, t.seconds - 1, t.a, t.b}, t.seconds > 0
	case "sequence":
		a, ok := t.a.tick()
		return t.with(a, t.b), ok && a != nil
	case "alarm":
		a, ok := t.a.tick()
		return &term{t.kind, t.seconds - 1, a, t.b}, ok && a != nil && t.seconds > 0
	case "parallel":
		a, left := t.a.tick()
		b, right := t.b.tick()
		return t.with(a, b), left && right && (a != nil || b != nil)
	default:
		return nil, false
	}
}

// longestWait returns the most seconds that a P waits for a Q, or more than the limit.
func (t *term) longestWait(limit int) (longest int) {
	const none = -1
	seen := map[string]bool{}
	var visit func(t *term, waited int)
	visit = func(t *term, waited int) {
		longest = max(longest, waited)
		if t == nil && waited != none {
			longest = limit + 1
		}
		key := fmt.Sprint(waited, t)
		if t == nil || longest > limit || seen[key] {
			return
		}
		seen[key] = true
		for _, s := range t.steps() {
			switch s.event {
			case "P":
				visit(s.rest, max(waited, 0))
			case "Q":
				visit(s.rest, none)
			default:
				visit(s.rest, waited)
			}
		}
		if later, ok := t.tick(); ok && waited == none {
			visit(later, none)
		} else if ok {
			visit(later, waited+1)
		}
	}
	visit(t, none)
	return longest
}
