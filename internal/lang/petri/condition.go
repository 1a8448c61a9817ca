package petri

import (
	"cmp"

	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
)

type operator uint8

const (
	compare operator = iota
	allOf
	anyOf
	noneOf
)

// A condition says which markings are final.
type condition struct {
	op    operator
	parts []*condition
	// A comparison of place with count is true if signs is set for less, equal or more.
	place *place
	count int64
	signs [3]bool
}

var relations = map[string][3]bool{
	"<": {true, false, false}, "<=": {true, true, false}, "=": {false, true, false}, ">=": {false, true, true},
	">": {false, false, true}, "<>": {true, false, true}, "!=": {true, false, true}, "#": {true, false, true},
}

func equals(p *place, count int64) *condition {
	return &condition{op: compare, place: p, count: count, signs: relations["="]}
}

// final returns the condition that is true of the net's final markings.
func (n *net) final() *condition {
	if n.condition != nil {
		return n.condition
	}
	c := &condition{op: anyOf}
	for _, m := range n.finals {
		exact := &condition{op: allOf}
		for _, p := range n.places {
			if m[p] > 0 && p.role == internal {
				exact.parts = append(exact.parts, equals(p, m[p]))
			}
		}
		exact.emptyOthers(n.places)
		c.parts = append(c.parts, exact)
	}
	return c
}

func (c *condition) visit(f func(*place)) {
	if c.op == compare {
		f(c.place)
	}
	for _, part := range c.parts {
		part.visit(f)
	}
}

// emptyOthers adds to a conjunction that the places which it does not name are empty.
func (c *condition) emptyOthers(places []*place) {
	named := map[*place]bool{}
	c.visit(func(p *place) { named[p] = true })
	for _, p := range places {
		if !named[p] && p.role == internal {
			c.parts = append(c.parts, equals(p, 0))
		}
	}
}

// A valuation reads the places of one marking. Interface places count as empty.
type valuation struct {
	ids     map[*place]tokens.PlaceID
	marking tokens.Marking
}

func (v valuation) holds(c *condition) bool {
	if c.op == compare {
		var count int64
		if c.place.role == internal {
			count = v.marking[v.ids[c.place]]
		}
		return c.signs[cmp.Compare(count, c.count)+1]
	}
	for _, part := range c.parts {
		if v.holds(part) != (c.op == allOf) {
			return c.op == anyOf
		}
	}
	return c.op != anyOf
}

// reasons appends places of which one must change for c to change its value.
func (v valuation) reasons(c *condition, buf []tokens.PlaceID) []tokens.PlaceID {
	if c.op == compare && c.place.role == internal {
		return append(buf, v.ids[c.place])
	}
	for _, part := range c.parts {
		if v.holds(part) != (c.op == allOf) {
			return v.reasons(part, buf)
		}
	}
	for _, part := range c.parts {
		buf = v.reasons(part, buf)
	}
	return buf
}
