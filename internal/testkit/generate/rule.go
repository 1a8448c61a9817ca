package generate

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Sentence returns a random rule over the selectors.
func Sentence(random *rand.Rand, selectors []string) string {
	m := &maker{Rand: random, selectors: selectors}
	return m.sentence(2)
}

func (m *maker) sentence(depth int) string {
	if depth == 0 || m.IntN(3) > 0 {
		return m.pattern() + m.scopeOfPattern()
	}
	operator := m.pick("And", "And", "Or", "Xor", "Imply", "Not")
	if operator == "Not" {
		return "Not (" + m.sentence(depth-1) + ")"
	}
	return fmt.Sprintf("(%s) %s (%s)", m.sentence(depth-1), operator, m.sentence(depth-1))
}

func (m *maker) event() string {
	if m.IntN(8) == 0 {
		return m.pick(m.selectors...) + " | " + m.pick(m.selectors...)
	}
	return m.pick(m.selectors...)
}

func (m *maker) chain() string {
	if m.IntN(8) == 0 {
		return m.event() + " Then " + m.event()
	}
	return m.event()
}

func (m *maker) pattern() string {
	switch kind := m.pick("Precedes", "Precedes", "LeadsTo", "LeadsTo", "PLeadsTo", "IsAbsent", "Exists", "Exists at most", "Exists exactly", "IsUniversal"); {
	case strings.HasSuffix(kind, "LeadsTo"), kind == "Precedes":
		return m.chain() + " " + kind + " " + m.chain()
	case strings.HasPrefix(kind, "Exists "):
		return fmt.Sprintf("%s %s %d times", m.event(), kind, 1+m.IntN(2))
	default:
		return m.event() + " " + kind
	}
}

func (m *maker) scopeOfPattern() string {
	switch m.IntN(10) {
	case 0:
		return " Before " + m.event()
	case 1:
		return " After " + m.event()
	case 2:
		return " Between " + m.event() + " And " + m.event()
	case 3:
		return " After " + m.event() + " Until " + m.event()
	default:
		return ""
	}
}
