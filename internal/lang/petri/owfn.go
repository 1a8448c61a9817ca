package petri

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// maxNesting limits the brackets and negations of a final condition.
const maxNesting = 1000

// An owfnReader reads the format of Fiona, Wendy and the Petri Net API.
type owfnReader struct {
	scanner
	net         *net
	places      map[string]*place
	transitions map[string]bool
}

func parseOWFN(path string, data []byte) (*net, error) {
	file, err := source.Decode(path, data)
	if err != nil {
		return nil, err
	}
	r := &owfnReader{
		scanner: scanner{file: file, rest: file.Text, line: 1},
		net:     &net{file: path, line: 1}, places: map[string]*place{}, transitions: map[string]bool{},
	}
	r.next()
	if r.token != "PLACE" && r.token != "INTERFACE" {
		r.expected(`"PLACE" or "INTERFACE"`)
	}
	r.declarations()
	r.require("INITIALMARKING")
	r.counts(func(p *place, count int64) { p.initial += count })
	r.end()
	for r.token != "" {
		r.transition()
	}
	return r.net, r.err
}

func (r *owfnReader) skipNames() { r.list(func() { r.word() }) }

func (r *owfnReader) declarations() {
	current := internal
	for {
		switch {
		case r.accept("INTERFACE"):
		case r.accept("PLACE"), r.accept("INTERNAL"):
			current = internal
		case r.accept("INPUT"):
			current = input
		case r.accept("OUTPUT"):
			current = output
		case r.accept("PORT"):
			r.word()
		case r.accept("SYNCHRONOUS"), r.accept("ROLES"):
			r.skipNames()
		case r.accept("PORTS"):
			for r.atName() {
				r.next()
				r.require(":")
				r.skipNames()
			}
		case r.accept("SAFE"): // a promise about the net, not a limit on it
			if r.token != ":" {
				r.number()
			}
			r.require(":")
		case r.atName() || r.token == ";":
			r.list(func() { r.declare(current) })
		default:
			return
		}
	}
}

func (r *owfnReader) declare(as role) {
	if r.places[r.token] != nil {
		r.fail("the place %q is declared twice", r.token)
	}
	p := &place{node: node{line: r.line, endLine: r.line}, role: as}
	p.id = r.word()
	r.places[p.id], r.net.places = p, append(r.net.places, p)
}

func (r *owfnReader) place() *place {
	p := r.places[r.token]
	if p == nil && r.atName() {
		r.fail("the place %q is not declared", r.token)
	}
	r.word()
	if p == nil {
		return &place{}
	}
	return p
}

// counts reads a list of places, each with a number that is 1 if left out.
func (r *owfnReader) counts(use func(*place, int64)) {
	r.list(func() {
		p, count := r.place(), int64(1)
		if r.accept(":") {
			count = r.number()
		}
		if count > 0 {
			use(p, count)
		}
	})
}

func (r *owfnReader) end() {
	switch {
	case r.accept("NOFINALMARKING"):
		r.net.endless = true
		r.accept(";")
	case r.accept("FINALMARKING"):
		for more := true; more; more = r.atName() {
			final := marking{}
			r.counts(func(p *place, count int64) { final[p] += count })
			r.net.finals = append(r.net.finals, final)
		}
	case r.accept("FINALCONDITION"):
		if r.token != ";" {
			r.net.condition = r.disjunction(0)
		}
		r.require(";")
	}
}

func (r *owfnReader) disjunction(depth int) *condition {
	c := &condition{op: anyOf}
	for more := true; more; more = r.accept("OR") {
		c.parts = append(c.parts, r.conjunction(depth))
	}
	return c
}

// conjunction gives "all other places" the meaning: those that it does not name.
func (r *owfnReader) conjunction(depth int) *condition {
	c, othersEmpty := &condition{op: allOf}, false
	for more := true; more; more = r.accept("AND") {
		switch {
		case r.accept("ALL_OTHER_PLACES_EMPTY"), r.accept("ALL_OTHER_INTERNAL_PLACES_EMPTY"), r.accept("ALL_PLACES_EMPTY"):
			othersEmpty = true
		case r.accept("ALL_OTHER_EXTERNAL_PLACES_EMPTY"): // messages left are judged apart
		default:
			c.parts = append(c.parts, r.factor(depth))
		}
	}
	if othersEmpty {
		c.emptyOthers(r.net.places)
	}
	return c
}

func (r *owfnReader) factor(depth int) *condition {
	switch {
	case depth > maxNesting:
		r.fail("the condition is nested more than %d deep", maxNesting)
		return &condition{op: anyOf}
	case r.accept("NOT"):
		return &condition{op: noneOf, parts: []*condition{r.factor(depth + 1)}}
	case r.accept("("):
		defer r.require(")")
		return r.disjunction(depth + 1)
	case r.accept("TRUE"):
		return &condition{op: allOf}
	case r.accept("FALSE"):
		return &condition{op: anyOf}
	}
	c := &condition{op: compare, place: r.place()}
	c.signs = relations[r.token]
	if c.signs == [3]bool{} {
		r.expected("a comparison such as =")
	}
	r.next()
	c.count = r.number()
	return c
}

func (r *owfnReader) transition() {
	t := &transition{node: node{line: r.line}}
	r.require("TRANSITION")
	if r.transitions[r.token] {
		r.fail("the transition %q is declared twice", r.token)
	}
	t.id = r.word()
	r.transitions[t.id] = true
	for r.accept("COST") || r.accept("ROLES") {
		r.skipNames()
	}
	for kind, keyword := range []string{consume: "CONSUME", produce: "PRODUCE"} {
		r.require(keyword)
		t.endLine = r.line
		r.counts(func(p *place, count int64) {
			t.arcs = append(t.arcs, arc{kind: arcKind(kind), place: p, weight: count})
		})
	}
	if r.accept("SYNCHRONIZE") {
		r.list(func() { t.channels = append(t.channels, r.word()) })
		slices.Sort(t.channels)
		t.channels = slices.Compact(t.channels)
	}
	if r.accept("CONSTRAIN") {
		r.skipNames()
	}
	r.net.transitions = append(r.net.transitions, t)
}
