package rules

import "github.com/bpelcheck/bpelcheck/internal/system"

// maxPossible is how many states a walker keeps open at once. They differ in
// bookkeeping and in data, which the user does not choose.
const maxPossible = 2000

// A walker follows chosen steps through one system.
type walker struct {
	info  *system.Info
	state system.State
	// next has the packed states to which each step or end can lead.
	next map[int][]string
	// left is the number of the first move that the system lacks, or 0.
	left       int
	incomplete bool
}

func newWalker(info *system.Info, sys system.System) *walker {
	w := &walker{info: info, state: sys.Start()}
	w.expand([]string{string(w.state.Pack(nil))})
	return w
}

func (w *walker) take(letter, number int) {
	states, ok := w.next[letter]
	if !ok && w.left == 0 {
		w.left = number
	}
	w.expand(states)
}

// expand finds where each move leads from any of the packed states, after any number of silent steps.
func (w *walker) expand(from []string) {
	w.next = map[int][]string{}
	seen := map[string]bool{}
	var queue []string
	reach := func(packed string) {
		switch {
		case seen[packed]:
		case len(queue) == maxPossible:
			w.incomplete = true
		default:
			seen[packed], queue = true, append(queue, packed)
		}
	}
	for _, packed := range from {
		reach(packed)
	}
	for i := 0; i < len(queue); i++ {
		w.state.Load([]byte(queue[i]))
		moves := w.state.Moves(nil)
		w.incomplete = w.incomplete || w.state.Bounded()
		if len(moves) == 0 {
			w.next[endLetter(w.state.Outcome())] = nil
		}
		for _, m := range moves {
			w.state.Apply(m)
			packed := string(w.state.Pack(nil))
			if w.info.Steps[m.Step].Kind == system.Silent {
				reach(packed)
			} else {
				w.next[int(m.Step)] = append(w.next[int(m.Step)], packed)
			}
			w.state.Revert()
		}
	}
}
