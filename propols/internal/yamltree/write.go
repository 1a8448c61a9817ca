package yamltree

import (
	"strconv"
	"strings"
	"unicode"
)

// Plain is the kind of a scalar that is written as it stands, such as a number.
// [Parse] gives none.
const Plain Kind = Invalid + 1

// Block returns a list or map as lines that start with indent. What is marked
// Flow stays on one line.
func (n *Node) Block(indent string) string {
	var b strings.Builder
	n.block(&b, indent, indent)
	return b.String()
}

// block starts its first line with lead, and the others with indent.
func (n *Node) block(b *strings.Builder, lead, indent string) {
	for _, item := range n.Items {
		if item.oneLine() {
			b.WriteString(lead + "- " + item.inline(false) + "\n")
		} else {
			item.block(b, lead+"- ", indent+"  ")
		}
		lead = indent
	}
	for _, e := range n.Entries {
		b.WriteString(lead + e.Key.inline(true) + ":")
		if e.Value.oneLine() {
			b.WriteString(" " + e.Value.inline(false) + "\n")
		} else {
			b.WriteString("\n")
			e.Value.block(b, indent+"  ", indent+"  ")
		}
		lead = indent
	}
}

func (n *Node) oneLine() bool { return n.Flow || len(n.Items)+len(n.Entries) == 0 }

// Inline returns the node as it is written within brackets.
func (n *Node) Inline() string { return n.inline(true) }

func (n *Node) inline(inFlow bool) string {
	var parts []string
	switch n.Kind {
	case List:
		for _, item := range n.Items {
			parts = append(parts, item.Inline())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Map:
		for _, e := range n.Entries {
			parts = append(parts, e.Key.Inline()+": "+e.Value.Inline())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case Plain:
		return n.Text
	}
	return quote(n.Text, inFlow)
}

// quote leaves a text bare only if every version of YAML reads it as that text.
func quote(text string, inFlow bool) string {
	if strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsPrint(c) }) {
		return strconv.Quote(text)
	}
	signs := " ._-/()|*$=<>!:;+,"
	if inFlow {
		signs = " ._-/()|*:"
	}
	special := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune(signs, c)
	}
	switch strings.ToLower(text) {
	case "", "null", "true", "false", "yes", "no", "on", "off", "y", "n":
	default:
		opens := unicode.IsLetter([]rune(text)[0]) || text[0] == '(' || text[0] == '$'
		breaks := strings.Contains(text+" ", ": ") || strings.HasSuffix(text, " ") || strings.Contains(text, "<<") || strings.Contains(text, " -")
		if opens && !breaks && !strings.ContainsFunc(text, special) {
			return text
		}
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
