package values

// A value is foreseen if an equality test, an assignment or an enumeration mentions
// it for its term, or for one that shares its domain. A flag has both its values.
func (t *Term) mention(texts ...string) {
	for _, text := range texts {
		t.mentions = append(t.mentions, text)
		if text == "true" || text == "false" {
			t.mentions = append(t.mentions, "true", "false")
		}
	}
}

// Foreseen returns the condition that f has a value, and that foreseen values suffice for that.
func (ts *Table) Foreseen(f *Formula, value bool) *Formula {
	switch f.op {
	case not:
		return ts.Foreseen(f.args[0], !value)
	case every, either:
		args := make([]*Formula, len(f.args))
		for i, a := range f.args {
			args[i] = ts.Foreseen(a, value)
		}
		if (f.op == every) == value {
			return and(args...)
		}
		return or(args...)
	case free, pair:
		return never
	default:
		return and(ts.atom(first, f.term, func(c class) bool { return c.mentioned }), f.is(value))
	}
}
