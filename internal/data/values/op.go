package values

import "slices"

// An Op is a test or a write, as a transition of a net has them.
type Op struct {
	// Test, unless nil, has to have the Value. Text is how it is written, if it is.
	Test  *Formula
	Value bool
	Text  string
	// Stage, unless nil, is a write. Input says that its values come from outside.
	Stage *Stage
	Input bool
}

// Effects sums up a list of ops.
type Effects struct {
	// Reads are the terms whose earlier values matter. Reading one can narrow it.
	Reads, Writes Set
	// Forgets says that the ops only make terms unknown. Such lists commute.
	Forgets bool
}

// EffectsOf is for ops whose table is finished.
func EffectsOf(ops []Op) Effects {
	e := Effects{Forgets: true}
	for _, op := range ops {
		if c := op.computation(); c != nil {
			return Effects{Reads: IDs(c.reads), Writes: IDs(c.writes)}
		}
		if op.Test != nil {
			e.Reads, e.Forgets = e.Reads.Or(IDs(op.Test.Terms()).Minus(e.Writes)), false
			continue
		}
		reads := op.Stage.Reads()
		e.Reads, e.Writes = e.Reads.Or(IDs(reads).Minus(e.Writes)), e.Writes.Or(op.Stage.Writes())
		e.Forgets = e.Forgets && len(reads) == 0 && !slices.ContainsFunc(*op.Stage, func(a Action) bool { return a.Literals != nil || a.test != nil })
	}
	return e
}

// Run returns the point that does some ops in order, as one step.
func (st *Store) Run(ops []Op, reads Set) *Point {
	all := IDs(st.stored)
	if len(ops) == 1 && ops[0].computation() != nil {
		return ops[0].computation().point(all)
	}
	terms := slices.DeleteFunc(slices.Clone(st.stored), func(t *Term) bool { return !reads.Has(t.ID) })
	return st.newPoint(terms, all, func(w world) []world {
		worlds := []world{w}
		for _, op := range ops {
			var next []world
			for _, w := range worlds {
				if op.Test != nil {
					next = op.Test.ways(w, op.Value, next)
				} else {
					next = append(next, op.Stage.ways(w, maxSplit/len(worlds), all)...)
				}
			}
			// With too many cases a test is passed without learning from it, which adds runs.
			if op.Test == nil || len(next) <= maxWays {
				worlds = next
			}
		}
		return worlds
	})
}

// Event returns the op as a part of a run.
func (op Op) Event(step int) Event {
	if op.computation() != nil {
		return Event{Step: step}
	}
	if op.Test != nil {
		return Event{Step: step, Test: op.Test, Text: op.Text, Value: op.Value}
	}
	return Event{Step: step, Stage: *op.Stage, Message: op.Input, Input: op.Input}
}
