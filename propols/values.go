package propols

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/propols/internal/yamltree"
)

type node = yamltree.Node

func posOf(n *node) Pos { return Pos(n.Pos) }

// isEmpty reports whether a value is absent, or has no text, items or entries.
func isEmpty(n *node) bool { return n == nil || n.Text == "" && len(n.Items)+len(n.Entries) == 0 }

// expected reports a value of the wrong kind.
func (r *reader) expected(n *node, what string) {
	if n.Kind != yamltree.Invalid {
		found := [...]string{"nothing", cite(n.Text), "a list", "a map"}[n.Kind]
		r.fail(posOf(n), codeValue, "expected %s, found %s", what, found)
	}
}

// fields returns the entries of a map by their keys, which ignore letter case.
// It reports keys that are repeated or not among those given.
func (r *reader) fields(n *node, owner string, keys []string) map[string]yamltree.Entry {
	if n.Kind != yamltree.Map {
		r.expected(n, owner+", as a map with the keys "+enumerate(keys, "and"))
	}
	fields := make(map[string]yamltree.Entry, len(n.Entries))
	for _, e := range n.Entries {
		key := spelling(e.Key.Text, keys)
		if first, repeated := fields[key]; repeated {
			r.repeated(posOf(e.Key), "the key", key, first.Key.Pos.Line)
		} else if key != "" {
			fields[key] = e
		} else if !r.full() {
			r.fail(posOf(e.Key), codeUnknownKey, "unknown key %s in %s; %s", cite(e.Key.Text), owner, advise(e.Key.Text, keys))
		}
	}
	return fields
}

// require reports the keys that a map lacks, unless they seem to be misspelt,
// which has been reported.
func (r *reader) require(n *node, owner string, fields map[string]yamltree.Entry, keys ...string) {
	for _, key := range keys {
		misspelt := func(e yamltree.Entry) bool {
			_, known := fields[strings.ToLower(e.Key.Text)]
			return !known && closest(e.Key.Text, []string{key}) != ""
		}
		if _, ok := fields[key]; !ok && n.Kind == yamltree.Map && !slices.ContainsFunc(n.Entries, misspelt) {
			r.fail(posOf(n), codeMissingKey, "%s needs the key %q", owner, key)
		}
	}
}

func (r *reader) repeated(pos Pos, what, name string, firstLine int) {
	r.fail(pos, codeDuplicate, "%s %s is already used on line %d", what, cite(name), firstLine)
}

// text returns a scalar that is not blank, without white space around it. An
// absent value, here and below, is nil and gives the zero value.
func (r *reader) text(n *node, what string) Text {
	if n == nil {
		return Text{}
	}
	value := strings.TrimSpace(n.Text)
	if value == "" {
		r.expected(n, what)
	}
	return Text{value, posOf(n)}
}

// prose returns a text that may be empty.
func (r *reader) prose(n *node) string {
	if n == nil || n.Kind <= yamltree.Scalar && strings.TrimSpace(n.Text) == "" {
		return ""
	}
	return r.text(n, "a text").Value
}

// choice returns one of the choices, or "".
func (r *reader) choice(n *node, what string, choices []string) string {
	t := r.text(n, enumerate(choices, "or"))
	chosen := spelling(t.Value, choices)
	if chosen == "" && t.Value != "" {
		r.fail(t.Pos, codeValue, "%s is no %s; %s", cite(t.Value), what, advise(t.Value, choices))
	}
	return chosen
}

func (r *reader) integer(n *node, least, most int) int {
	if t := r.text(n, "a whole number"); t.Value != "" {
		return r.number(t.Value, t.Pos, least, most)
	}
	return 0
}

// list returns the items of a list that may be empty.
func (r *reader) list(n *node, what string) []*node {
	if n == nil {
		return nil
	}
	if n.Kind != yamltree.List && n.Kind != yamltree.Null {
		r.expected(n, "a list of "+what)
	}
	return n.Items
}

// entries returns the entries of a map that may be empty, and whose keys the
// user chooses.
func (r *reader) entries(n *node, what string) []yamltree.Entry {
	if n == nil {
		return nil
	}
	if n.Kind != yamltree.Map && n.Kind != yamltree.Null {
		r.expected(n, "a map from "+what)
	}
	var entries []yamltree.Entry
	lines := map[string]int{}
	for _, e := range n.Entries {
		if line, repeated := lines[e.Key.Text]; repeated {
			r.repeated(posOf(e.Key), "the key", e.Key.Text, line)
		} else {
			lines[e.Key.Text], entries = e.Key.Pos.Line, append(entries, e)
		}
	}
	return entries
}

// oneOrMore returns the items of a list that is not empty, or else the value itself.
func (r *reader) oneOrMore(n *node, what string) []*node {
	switch {
	case n == nil:
		return nil
	case n.Kind != yamltree.List:
		return []*node{n}
	case len(n.Items) == 0:
		r.fail(posOf(n), codeValue, "the list is empty; expected at least one %s", what)
	}
	return n.Items
}

// operandValue reads a value that is not a list as an operand.
func (r *reader) operandValue(n *node) operand {
	if n.Kind == yamltree.Map && len(n.Entries) == 1 && n.Entries[0].Value.Kind == yamltree.Scalar {
		// With a space after its colon, a selector is a map to YAML.
		if kind := spelling(n.Entries[0].Key.Text, kinds); kind != "" {
			value := n.Entries[0].Value
			s := Selector{Kind: Kind(kind), Name: value.Text, Pos: posOf(n.Entries[0].Key).through(posOf(value))}
			words := strings.Fields(kind + ":" + s.Name)
			if s.Kind == When || !strings.Contains(s.Name, "|") && !strings.ContainsFunc(s.Name, isQuote) && (len(words) == 1 || isLabel(words, r.aliasNames)) {
				return operand{events: []Event{{r.checked(s)}}, pos: s.Pos}
			}
		}
	}
	if n.Kind != yamltree.Scalar {
		r.expected(n, "an event")
		return operand{}
	}
	return r.operandText(n)
}

// event reads one event, or a list that matches what any of its events matches.
func (r *reader) event(n *node) Event {
	var event Event
	for _, item := range r.oneOrMore(n, "event") {
		event = append(event, r.single(r.operandValue(item), "this key")...)
	}
	return event
}
