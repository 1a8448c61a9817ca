package diff

import (
	"context"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A side is a version's behaviour, with a word for each label or "".
type side struct {
	*version
	*engine.Behaviour
	words []string
}

// A search compares guarded strings: words, with a valuation before each. It goes
// through both versions at once by the subset construction. Between two words all
// tests see one valuation, which is filled in only as far as they ask.
type search struct {
	ctx   context.Context
	sides [2]side
	cases map[string][]value
	work  int
	// A parting is a last word that only one version can add. only has the first
	// that is firm, for each side. parted says that
	// there is one of any kind.
	only   [2]*pair
	parted bool
	// doubtful has the first of the other partings.
	doubtful []*pair
}

// A pair is where the versions can be after the same words and valuations.
type pair struct {
	states [2][]int32
	before *pair
	// values held between before and word, and tests were asked of them.
	values valuation
	tests  []*guard
	word   string
}

const maxDoubtful = 200

// maxWork bounds the transitions that one search looks at.
const maxWork = 30_000_000

func newSearch(ctx context.Context, versions [2]*version, cfg engine.Config, word func(*version, *system.Step) string) (*search, error) {
	s := &search{ctx: ctx, cases: map[string][]value{}}
	for i, v := range versions {
		x := side{version: v}
		var watch []system.StepID
		for id := range v.info.Steps {
			x.words = append(x.words, word(v, &v.info.Steps[id]))
			if x.words[id] != "" || v.guards[id] != nil {
				watch = append(watch, system.StepID(id))
			}
		}
		for _, outcome := range system.OutcomeNames {
			x.words = append(x.words, "=> "+outcome)
		}
		var err error
		x.Behaviour, err = engine.Explore(ctx, v.model, cfg, watch)
		if err != nil {
			return nil, err
		}
		s.sides[i] = x
	}
	return s, nil
}

var (
	counted = regexp.MustCompile(`^(\w+:)?(count|countNodes|string-length)\([^()]*(\([^()]*\))?\)$`)
	path    = regexp.MustCompile(`^\$[^ ]*/|^(\w+:)?getVariableData\(.*/`)
)

// casesOf lists the values of a term that the tests of both versions tell apart.
func (s *search) casesOf(term string) []value {
	if s.cases[term] == nil {
		a, b := s.sides[0], s.sides[1]
		whole := counted.MatchString(term) || a.integers[term] && b.integers[term]
		cases := representatives(slices.Concat(a.literals[term], b.literals[term]), whole)
		if path.MatchString(term) {
			cases = append(cases, value{text: "(missing)", number: math.NaN(), missing: true})
		}
		if a.info.Language != system.BPMN && !whole && !math.IsNaN(cases[0].number) {
			cases = append(cases, word("(not a number)"))
		}
		s.cases[term] = cases
	}
	return s.cases[term]
}

func (x *side) guard(label int) *guard {
	if label < len(x.guards) {
		return x.guards[label]
	}
	return nil
}

// An outlook is what a side can do next under a valuation.
type outlook struct {
	next  map[string][]int32
	tests []*guard
	// needs is a term without a value, at which the work has stopped.
	needs string
	// contradicted says that the valuation denies what the model knows of a test.
	contradicted bool
}

func (s *search) look(x *side, from []int32, values valuation) outlook {
	o, seen := outlook{next: map[string][]int32{}}, map[int32]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		transitions := x.From(queue[0])
		for _, t := range transitions {
			s.work++
			if g := x.guard(int(t.Label)); g != nil {
				var passes bool
				passes, o.needs = g.eval(values)
				if o.needs != "" {
					return o
				}
				if !slices.Contains(o.tests, g) {
					o.tests = append(o.tests, g)
				}
				if !passes {
					open := g.opposite == system.Tau
					for _, other := range transitions {
						open = open || system.StepID(other.Label) == g.opposite
					}
					o.contradicted = o.contradicted || !open
					continue
				}
			}
			if w := x.words[t.Label]; w != "" {
				o.next[w] = append(o.next[w], t.To)
			} else if !seen[t.To] {
				seen[t.To], queue = true, append(queue, t.To)
			}
		}
	}
	return o
}

// run searches breadth first. With first it stops at any parting.
func (s *search) run(first bool) error {
	queue, seen := []*pair{{states: [2][]int32{{0}, {0}}}}, map[string]bool{}
	for ; len(queue) > 0 && (!first || !s.parted) && (s.only[0] == nil || s.only[1] == nil); queue = queue[1:] {
		err := s.expand(queue[0], valuation{}, func(p *pair) {
			if key := fmt.Sprint(p.states); !seen[key] {
				seen[key], queue, s.work = true, append(queue, p), s.work+50
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *search) expand(p *pair, values valuation, add func(*pair)) error {
	if s.ctx.Err() != nil || s.work > maxWork {
		return &graph.LimitError{Reason: "the conditions have too many cases to be compared within the limits"}
	}
	var outlooks [2]outlook
	for i := range outlooks {
		outlooks[i] = s.look(&s.sides[i], p.states[i], values)
		if term := outlooks[i].needs; term != "" {
			defer delete(values, term)
			for _, v := range s.casesOf(term) {
				values[term] = v
				if err := s.expand(p, values, add); err != nil {
					return err
				}
			}
			return nil
		}
	}
	fixed, tests := maps.Clone(values), slices.Concat(outlooks[0].tests, outlooks[1].tests)
	for i, o := range outlooks {
		for _, w := range slices.Sorted(maps.Keys(o.next)) {
			next := &pair{before: p, values: fixed, tests: tests, word: w}
			for j := range outlooks {
				next.states[j] = slices.Compact(slices.Sorted(slices.Values(outlooks[j].next[w])))
			}
			if len(next.states[1-i]) > 0 {
				add(next)
				continue
			}
			s.parted = true
			if s.only[i] == nil && !o.contradicted && !outlooks[1-i].contradicted && s.isFirm(next) {
				s.only[i] = next
			} else if len(s.doubtful) < maxDoubtful {
				s.doubtful = append(s.doubtful, next)
			}
		}
	}
	return nil
}

// isFirm reports whether inputs can be expected to lead to a parting. They cannot
// if an earlier test has ruled its values out, which then must have been written
// since, or if one term may only be another's copy or spelling.
func (s *search) isFirm(p *pair) bool {
	var own [2]bool
	for term := range p.values {
		for i, x := range s.sides {
			isName := x.info.Language == system.BPMN && !strings.ContainsAny(term, `("`)
			own[i] = own[i] || s.sides[1-i].literals[term] == nil && !isName
		}
	}
	if own[0] && own[1] || s.mixesCopies(p) {
		return false
	}
	for earlier := p.before; earlier != nil; earlier = earlier.before {
		values := valuation{}
		maps.Copy(values, earlier.values)
		maps.Copy(values, p.values)
		for _, g := range earlier.tests {
			then, _ := g.eval(earlier.values)
			if still, needs := g.eval(values); needs == "" && still != then {
				return false
			}
		}
	}
	return true
}

// along returns the first value of each term on the way to p.
func (p *pair) along() valuation {
	values := valuation{}
	for ; p != nil; p = p.before {
		maps.Copy(values, p.values)
	}
	return values
}

func (s *search) mixesCopies(p *pair) bool {
	for other := range p.along() {
		for term := range p.values {
			a, b := variableIn(term), variableIn(other)
			for _, x := range s.sides {
				if a != b && a != "" && b != "" && (x.copied[[2]string{a, b}] || x.copied[[2]string{b, a}]) {
					return true
				}
			}
		}
	}
	return false
}

// witness completes the parting of one side to a shortest run that ends. Where
// none does, it has no trace.
func (s *search) witness(i int) (*Run, error) {
	var pairs []*pair
	for p := s.only[i]; p.before != nil; p = p.before {
		pairs = append(pairs, p)
	}
	slices.Reverse(pairs)
	run := &Run{}
	for _, p := range pairs {
		run.Words = append(run.Words, p.word)
	}
	for _, term := range slices.Sorted(maps.Keys(s.only[i].values)) {
		run.Inputs = append(run.Inputs, term+" = "+s.only[i].values[term].String())
	}
	choices := s.sides[i].follow(pairs)
	if choices == nil {
		return run, nil
	}
	var err error
	run.Trace, err = s.sides[i].Trace(choices)
	if err == nil {
		// The model's own examples lead to the run, but perhaps in both versions.
		run.Trace.Values = slices.DeleteFunc(run.Trace.Values, func(v system.Value) bool { return v.Input })
	}
	return run, err
}

// follow finds a path to the last state that starts as the pairs say.
func (x *side) follow(pairs []*pair) (choices []int) {
	type node struct {
		state int32
		done  int
	}
	type origin struct {
		node
		choice int
	}
	origins := map[node]origin{{}: {}}
	for queue := []node{{}}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if int(n.state) == x.States()-1 && n.done == len(pairs) {
			for ; n != (node{}); n = origins[n].node {
				choices = append(choices, origins[n].choice)
			}
			slices.Reverse(choices)
			return choices
		}
		for choice, t := range x.From(n.state) {
			next := node{t.To, n.done}
			if n.done < len(pairs) {
				passes, w := true, x.words[t.Label]
				if g := x.guard(int(t.Label)); g != nil {
					passes, _ = g.eval(pairs[n.done].values)
				}
				if !passes || w != "" && w != pairs[n.done].word {
					continue
				}
				if w != "" {
					next.done++
				}
			}
			if _, seen := origins[next]; !seen {
				origins[next], queue = origin{n, choice}, append(queue, next)
			}
		}
	}
	return nil
}
