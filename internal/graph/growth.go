package graph

import "github.com/bpelcheck/bpelcheck/internal/system"

// Growth recognises an infinite system by a state that exceeds an earlier one
// on its path (Karp and Miller 1969). Comparing every state with its whole path
// would be quadratic, so it looks at a sample, at a constant cost per state.
type Growth struct {
	cursor system.State
	grower system.Grower
	credit int
}

const (
	// firstCredit lets a small pump be found at once, by its shortest path.
	firstCredit = 1024
	// comparisonCost is the number of states that pay for one comparison.
	comparisonCost = 8
	// earliestPump is how much of a path is searched for an earlier pump.
	earliestPump = 256
)

// A Layer is a state that wraps another.
type Layer interface {
	// Grower returns what tells whether the layer grows, or nil if it cannot.
	Grower() system.Grower
}

// GrowerOf returns nil for a state of a system that has finitely many.
func GrowerOf(cursor system.State) system.Grower {
	switch cursor := cursor.(type) {
	case Layer:
		return cursor.Grower()
	case system.Grower:
		return cursor
	}
	return nil
}

// NewGrowth watches the system of a cursor.
func NewGrowth(cursor system.State) Growth { return Growth{cursor, GrowerOf(cursor), firstCredit} }

// Due counts a state, and reports whether to call Find on its path.
func (g *Growth) Due() bool {
	g.credit++
	return g.grower != nil && g.credit > 0
}

// Find looks for a pump on a path of states, packed as key(0) to key(last).
// Unless at is nil, state to exceeds state from there. It moves the cursor.
func (g *Growth) Find(last int, key func(int) []byte) (from, to int, at *system.Activity) {
	g.credit -= comparisonCost * last
	from, at = g.exceeded(last, key)
	if at == nil { // the path may have left the loop by its end
		last /= 2
		from, at = g.exceeded(last, key)
	}
	if at == nil {
		return 0, 0, nil
	}
	for i := 1; i < min(last, earliestPump); i++ {
		if from, at := g.exceeded(i, key); at != nil {
			return from, i, at
		}
	}
	return from, last, at
}

func (g *Growth) exceeded(to int, key func(int) []byte) (int, *system.Activity) {
	g.cursor.Load(key(to))
	for from := to - 1; from >= 0; from-- {
		if at := g.grower.Exceeds(key(from)); at != nil {
			return from, at
		}
	}
	return 0, nil
}
