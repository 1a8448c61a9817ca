package structure

import "slices"

// Shorten leaves detours out of a run. What remains is a run to the same marking.
// It may take as much work as the walks were allowed.
func (w *Walker) Shorten(run []int32) []int32 {
	n := w.net
	w.work.extend()
	for before := len(run) + 1; len(run) < before; {
		before = len(run)
		marking := slices.Clone(n.Initial)
		for i := 0; i < len(run) && !w.work.spent(); {
			if kept, replaced := n.detour(marking, run[i:], &w.work); replaced > 0 {
				run = slices.Replace(run, i, i+replaced, kept...)
			} else {
				n.Transitions[run[i]].add(marking)
				i++
			}
		}
	}
	return run
}

// detour plays a run from a marking without its first step, and without the later ones that
// are then disabled or would move tokens that are then missing. If that comes to the same
// marking as some steps of the run do, it returns what it has kept of them, and their number.
func (n *Net) detour(from []int64, run []int32, work *allowance) (kept []int32, replaced int) {
	marking, missing, differing := slices.Clone(from), make([]int64, len(from)), 0
	work.left -= len(from)
	for i, id := range run {
		t := &n.Transitions[id]
		work.left -= 4 + len(t.Needs) + 2*len(t.Effect)
		if i > 0 && t.enabled(marking) && !takesMissing(t, missing) {
			t.add(marking)
			kept = append(kept, id)
			continue
		}
		for _, c := range t.Effect {
			switch missing[c.Place] {
			case 0:
				differing++
			case -c.By:
				differing--
			}
			missing[c.Place] += c.By
		}
		if differing == 0 {
			return kept, i + 1
		}
	}
	return nil, 0
}

func takesMissing(t *Transition, missing []int64) bool {
	return slices.ContainsFunc(t.Effect, func(c Change) bool { return c.By < 0 && missing[c.Place] > 0 })
}
