package annotated

import (
	"maps"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/lang/annotated/turtle"
)

// A graph is a token or a pattern.
type graph []turtle.Triple

// A binding gives variables their values.
type binding map[turtle.Term]turtle.Term

func (b binding) value(t turtle.Term) turtle.Term {
	if value, bound := b[t]; bound {
		return value
	}
	return t
}

// filled returns the token that a pattern makes: sorted, and with no triple twice.
func (g graph) filled(b binding) graph {
	token := make(graph, len(g))
	for i, t := range g {
		token[i] = turtle.Triple{b.value(t[0]), b.value(t[1]), b.value(t[2])}
	}
	slices.SortFunc(token, func(x, y turtle.Triple) int { return slices.CompareFunc(x[:], y[:], turtle.Term.Compare) })
	return slices.Compact(token)
}

// A match is one way in which tokens contain patterns. Where a parameter meets
// another term, it holds only if the two are equal.
type match struct {
	binding binding
	needs   []*condition
}

// extend visits each way in which the token also contains the pattern.
func (m match) extend(pattern, token graph, visit func(match)) {
	if len(pattern) == 0 {
		visit(m)
		return
	}
	for _, triple := range token {
		if next, ok := m.unify(pattern[0], triple); ok {
			next.extend(pattern[1:], token, visit)
		}
	}
}

func (m match) unify(pattern, triple turtle.Triple) (match, bool) {
	for i, got := range triple {
		switch want := m.binding.value(pattern[i]); {
		case want == got:
		case want.Kind == turtle.Variable:
			wider := binding{want: got}
			maps.Copy(wider, m.binding)
			m.binding = wider
		case want.Kind == turtle.Parameter || got.Kind == turtle.Parameter:
			m.needs = append(slices.Clip(m.needs), equal(got, want))
		default:
			return m, false
		}
	}
	return m, true
}

// maxMatches limits the ways in which one token from each input place may fit a transition's
// patterns. Matching takes time exponential in the size of a pattern at worst.
const maxMatches = 100_000

// mostMatches bounds the ways in which a token can contain the pattern, given the
// graphs that tokens are made of. It stops counting past maxMatches.
func (g graph) mostMatches(makers []graph) int {
	isOpen := func(t turtle.Term) bool { return t.Kind == turtle.Variable || t.Kind == turtle.Parameter }
	ways := 1
	for _, wanted := range g {
		most := 1
		for _, maker := range makers {
			fitting := 0
			for _, triple := range maker {
				if slices.EqualFunc(wanted[:], triple[:], func(a, b turtle.Term) bool { return a == b || isOpen(a) || isOpen(b) }) {
					fitting++
				}
			}
			most = max(most, fitting)
		}
		ways = min(ways*most, maxMatches+1)
	}
	return ways
}
