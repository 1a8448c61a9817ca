package propols

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/bpelcheck/bpelcheck/propols/internal/yamltree"
)

// YAML returns a rules file that [Parse] reads as f again, positions aside.
// Each rule is written as a sentence.
func (f *File) YAML() []byte {
	m := mapNode()
	put(m, "version", intNode(Version))
	put(m, "name", textNode(f.Name))
	put(m, "description", textNode(f.Description))
	put(m, "extends", flowNode(values(f.Extends)))
	put(m, "without", flowNode(values(f.Without)))
	put(m, "platform", textNode(f.Platform))
	f.putInto(m)
	put(m, "ontology", textNode(f.Ontology.Value))
	imports := mapNode()
	for _, mapping := range f.Map {
		put(imports, mapping.Prefix, textNode(mapping.Folder.Value))
	}
	put(m, "exclude", flowNode(values(f.Exclude)))
	put(m, "map", imports)
	put(m, "baseline", textNode(f.Baseline.Value))
	put(m, "fail-on", textNode(string(f.FailOn)))
	events, builtins, wiring, bounds := mapNode(), mapNode(), mapNode(), mapNode()
	for _, a := range f.Events {
		put(events, a.Name, textNode(a.Event.value()))
	}
	for _, name := range slices.Sorted(maps.Keys(f.Builtins)) {
		put(builtins, name, textNode(string(f.Builtins[name])))
	}
	for _, w := range f.Wiring {
		put(wiring, w.From.Value, textNode(w.target()))
	}
	for i, bound := range f.Bounds.values() {
		put(bounds, boundKeys[i], intNode(bound))
	}
	put(m, "events", events)
	put(m, "may-be-absent", flowNode(Event(f.MayBeAbsent).values()))
	put(m, "builtins", builtins)
	put(m, "wiring", wiring)
	put(m, "bounds", bounds)
	put(m, "rules", listNode(f.Rules, (*Rule).node))
	put(m, "waivers", listNode(f.Waivers, Waiver.node))
	return []byte(m.Block(""))
}

func (s *Settings) putInto(m *node) {
	put(m, "applies-to", flowNode(values(s.AppliesTo)))
	put(m, "applies-if", textNode(s.AppliesIf.value()))
	put(m, "faults", textNode(s.Faults))
	put(m, "outcomes", flowNode(s.Outcomes))
	put(m, "unless", textNode(s.Unless.value()))
	put(m, "never-fails", flowNode(s.NeverFails.values()))
	put(m, "assume", listNode(values(s.Assume), textNode))
	durations := mapNode()
	for _, d := range s.Durations {
		put(durations, d.Calls.value(), textNode(d.Longest.Text))
	}
	put(m, "durations", durations)
}

func values(list []Text) []string { return texts(list, func(t Text) string { return t.Value }) }

// values returns the selectors as the items of a list.
func (e Event) values() []string {
	return texts(e, func(s Selector) string { return Event{s}.value() })
}

func (r *Rule) node() *node {
	body, m := textNode(r.Expr.String()), mapNode()
	if r.Expr == nil {
		body = &node{Kind: yamltree.Map, Flow: true}
		put(body, "ctl", textNode(r.CTL.Value))
	}
	if r.Name != squeeze(body.Text) {
		put(m, "name", textNode(r.Name))
	}
	put(m, "description", textNode(r.Description))
	if r.Severity != Error {
		put(m, "severity", textNode(string(r.Severity)))
	}
	r.putInto(m)
	put(m, "given", textNode(r.Given.Value))
	variables := mapNode()
	for _, v := range r.ForEach {
		put(variables, v.Name, textNode(v.Event.value()))
	}
	put(m, "for-each", variables)
	put(m, "rule", body)
	put(m, "examples", examplesNode(r.Examples))
	if len(m.Entries) == 1 {
		return body
	}
	return m
}

// examplesNode lists the examples under their two keys, the first one's first.
func examplesNode(examples []Example) *node {
	m := mapNode()
	for _, e := range examples {
		i := slices.IndexFunc(m.Entries, func(entry yamltree.Entry) bool { return entry.Key.Text == e.key() })
		if i < 0 {
			i, m.Entries = len(m.Entries), append(m.Entries, yamltree.Entry{Key: textNode(e.key()), Value: &node{Kind: yamltree.List}})
		}
		runs := m.Entries[i].Value
		runs.Items = append(runs.Items, flowNode(Event(e.Steps).values()))
	}
	return m
}

func (e Example) key() string {
	if e.Holds {
		return "holds"
	}
	return "fails"
}

// values are in the order of waiverKeys.
func (w Waiver) values() []string {
	return []string{w.Rule, w.File, w.Activity, w.Reason, w.Expires.Format(time.DateOnly)}
}

// values are in the order of boundKeys.
func (b Bounds) values() []int { return []int{b.Instances, b.Compensations, b.Buffer} }

func (w Wire) target() string {
	if w.To.Value == "" {
		return "none"
	}
	return w.To.Value
}

func (w Waiver) node() *node {
	m := mapNode()
	for i, value := range w.values() {
		put(m, waiverKeys[i], textNode(value))
	}
	return m
}

// put adds an entry to a map, unless its value is empty.
func put(m *node, key string, value *node) {
	if !isEmpty(value) {
		m.Entries = append(m.Entries, yamltree.Entry{Key: textNode(key), Value: value})
	}
}

func mapNode() *node { return &node{Kind: yamltree.Map} }

func textNode(text string) *node { return &node{Kind: yamltree.Scalar, Text: text} }

// intNode is empty for zero.
func intNode(n int) *node {
	if n == 0 {
		return &node{}
	}
	return &node{Kind: yamltree.Plain, Text: strconv.Itoa(n)}
}

func listNode[T any](items []T, convert func(T) *node) *node {
	list := &node{Kind: yamltree.List}
	for _, item := range items {
		list.Items = append(list.Items, convert(item))
	}
	return list
}

func flowNode(items []string) *node {
	list := listNode(items, textNode)
	list.Flow = true
	return list
}
