package annotated

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// OverApproximates implements [system.Lifter].
func (g *game) OverApproximates() bool { return false }

// Lift implements [system.Lifter]. The values of a run are the graphs on each place
// that a step changes, and it assumes what it has learnt of the parameters.
func (g *game) Lift(moves []system.Move, loop int) (*system.Run, error) {
	s, run := g.Start().(*cursor), &system.Run{Outcome: system.Endless, Loop: loop}
	shown := make([]string, len(g.places))
	show := func(step int) {
		for p := range g.places {
			if text := s.spellPlace(p); text != shown[p] {
				shown[p] = text
				run.Values = append(run.Values, system.Value{Step: step, Name: g.places[p].at.Title(), Value: cmp.Or(text, "no graph"), Input: step < 0})
			}
		}
	}
	show(-1)
	for i, move := range moves {
		s.Apply(move)
		run.Steps = append(run.Steps, move.Step)
		show(i)
	}
	for i := range run.Values {
		run.Values[i].Step = max(run.Values[i].Step, 0)
	}
	for _, c := range s.now.known {
		run.Assumed = append(run.Assumed, g.conditions[c].spell(g.prefixes))
	}
	if loop < 0 {
		run.Outcome = s.Outcome()
	}
	return run, nil
}

// spellPlace writes the tokens on a place that are not empty, each in braces.
func (s *cursor) spellPlace(place int) string {
	var texts []string
	for _, t := range s.now.tokens {
		if int(t.place) == place && len(s.graphs[t.graph]) > 0 {
			text := "{ " + s.prefixes.SpellGraph(s.graphs[t.graph]) + " }"
			if t.count > 1 {
				text = strconv.FormatInt(t.count, 10) + " × " + text
			}
			texts = append(texts, text)
		}
	}
	slices.Sort(texts)
	return strings.Join(texts, ", ")
}

// Play implements [system.Player].
func (s *cursor) Play(moves []system.Move) (changes []system.Tokens) {
	counts := make([]int, len(s.places))
	note := func(step int) {
		for i, p := range s.places {
			if count := s.Tokens(p.at); count != counts[i] {
				counts[i], changes = count, append(changes, system.Tokens{Step: step, At: p.at, Count: count})
			}
		}
	}
	note(-1)
	for i, move := range moves {
		s.Apply(move)
		note(i)
	}
	return changes
}
