package propols

import (
	"iter"
	"slices"
	"strings"
)

// A Compound holds the operands of a selector of the kind [AllOf] or [Except].
type Compound struct{ Events []Event }

// Simple yields the selectors of the event that are not compound, however deeply they lie.
func (e Event) Simple() iter.Seq[Selector] {
	return func(yield func(Selector) bool) { e.walk(map[*Compound]bool{}, yield) }
}

// walk enters each compound once, since expanded aliases share theirs.
func (e Event) walk(seen map[*Compound]bool, yield func(Selector) bool) bool {
	for _, s := range e {
		switch {
		case s.Compound == nil:
			if !yield(s) {
				return false
			}
		case !seen[s.Compound]:
			seen[s.Compound] = true
			if !slices.Concat(s.Compound.Events...).walk(seen, yield) {
				return false
			}
		}
	}
	return true
}

// compoundString puts parentheses around the operands that bind less tightly.
func (s Selector) compoundString() string {
	return strings.Join(texts(s.Compound.Events, func(e Event) string {
		if len(e) > 1 && s.Kind == AllOf || len(e) == 1 && (e[0].Kind == Except || e[0].Kind == s.Kind) {
			return "(" + e.String() + ")"
		}
		return e.String()
	}), " "+string(s.Kind)+" ")
}

// value returns the event as it is written outside a sentence.
func (e Event) value() string {
	if len(e) == 1 && e[0].Compound != nil && !strings.Contains(e.String(), "(") && isLabel(strings.Fields(e.String()), nil) {
		return "(" + e.String() + ")"
	}
	return e.String()
}

// isLabel reports whether several words outside a sentence, where a name needs
// no quotes, are one name. "Pick & Pack" is, and "failed:* & kind:service" is not.
func isLabel(words []string, aliases map[string]bool) bool {
	isOperator := func(word string) bool { return word == string(AllOf) || strings.EqualFold(word, string(Except)) }
	isSelector := func(word string) bool {
		return aliases[word] || hasKind(word) || strings.Contains(word, "*") || strings.Contains(word, "${") || strings.Contains(strings.Trim(word, "."), ".")
	}
	for i := 1; i+1 < len(words); i++ {
		if !isOperator(words[i]) {
			continue
		}
		left, right := words[i-1], words[i+1]
		if hasKind(right) || strings.HasPrefix(left, string(OfKind)+":") || len(words) == 3 && isSelector(left) && words[i] != string(AllOf) ||
			isSelector(left) && isSelector(right) {
			return false
		}
	}
	return true
}

// hasKind reports whether a text starts with a kind of selector and its colon.
func hasKind(text string) bool {
	const longest = len(ReplyFault) + 1
	kind, _, ok := strings.Cut(text[:min(len(text), longest)], ":")
	return ok && spelling(kind, kinds) != ""
}
