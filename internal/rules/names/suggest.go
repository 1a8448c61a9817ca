package names

import (
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A Guess keeps the candidate that is nearest to a misspelt name.
type Guess struct {
	// Best is empty if no candidate was near enough to be worth saying.
	Best     string
	name     string
	distance int
}

// NewGuess starts a search for what was meant by name.
func NewGuess(name string) *Guess {
	return &Guess{name: strings.ToLower(name), distance: max(2, min(len(name)/3, 12)) + 1}
}

// Consider offers a candidate, and what to suggest if it is the nearest.
func (g *Guess) Consider(candidate, suggestion string) {
	lower, distance := strings.ToLower(candidate), g.distance
	switch gap := len(lower) - len(g.name); {
	case strings.HasSuffix(lower, "."+g.name): // the partner link was left out
		distance = 1
	case max(gap, -gap) < g.distance && len(lower) < maxGuessed:
		distance = levenshtein.ComputeDistance(g.name, lower)
	}
	if distance < g.distance {
		g.Best, g.distance = suggestion, distance
	}
}

// maxGuessed is the length from which names are not compared, as that is quadratic.
const maxGuessed = 300

// Suggest offers g the model's names of the selector's kind, and then those
// that a selector of another kind would find.
func (x *Index) Suggest(s propols.Selector, g *Guess) {
	if s.Kind == propols.End {
		for _, name := range system.OutcomeNames[:system.Endless] {
			g.Consider(name, "end:"+name)
		}
		return
	}
	x.offer(s.Kind, g)
	if s.Kind == Place || s.Kind == Transition {
		return
	}
	for _, kind := range []propols.Kind{
		propols.Invoke, propols.Receive, propols.Reply, propols.Call, propols.Activity, propols.Fault, propols.Link,
	} {
		x.offer(kind, g)
	}
}

func (x *Index) offer(kind propols.Kind, g *Guess) {
	shown := kind
	if kind == Place || kind == Transition {
		shown = propols.Bare
	}
	for _, r := range x.readings(propols.Selector{Kind: kind}) {
		if r.fold {
			return
		}
		for _, name := range x.table(r.kind).names() {
			before := g.distance
			g.Consider(name, name)
			if g.distance < before {
				g.Best = propols.Selector{Kind: shown, Name: name}.String()
			}
		}
	}
}
