package values

// A computation is a test and a write in one, on terms whose facts only its owner can read.
type computation struct {
	reads, writes []*Term
	ways          func(known []string) [][]string
}

// Computed returns an op for a language that divides values in a way of its own. What is known of each
// term is then a string, which is empty at first and once nothing will read it. From those of the terms
// read, ways lists those that the terms written can get, without repeats and always in the same order.
// The op has to be the only one of its step, and [Table.Explain] passes over it.
func Computed(reads, writes []*Term, ways func(known []string) [][]string) Op {
	return Op{Test: &Formula{op: computed, computation: &computation{reads, writes, ways}}, Value: true}
}

func (op Op) computation() *computation {
	if op.Test == nil {
		return nil
	}
	return op.Test.computation
}

func (c *computation) point(live Set) *Point {
	return &Point{reads: c.reads, live: live, known: map[string][][]update{}, computation: c}
}

func (st *Store) compute(c *computation, w world) (cases [][]update) {
	known := make([]string, len(c.reads))
	for i, t := range c.reads {
		known[i] = w.get(t).relations
	}
	for _, way := range c.ways(known) {
		updates := make([]update, len(way))
		for i, t := range c.writes {
			updates[i] = update{t, st.number(t, fact{relations: way[i]})}
		}
		cases = append(cases, updates)
	}
	return cases
}
