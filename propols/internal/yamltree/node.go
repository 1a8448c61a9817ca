// Package yamltree reads YAML into a plain tree of texts, lists and maps that
// know exactly where they were written.
//
// Scalars keep their spelling: 010 and off are texts like any other. Whatever
// YAML would drop or change in silence is an error.
package yamltree

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is the kind of a node.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Scalar
	List
	Map
	Invalid // its mistake has been reported
)

// A Pos is a stretch of one line. Columns and lengths count characters.
type Pos struct{ Line, Column, Length int }

// A Node is a value. One that YAML aliases refer to occurs several times.
type Node struct {
	Kind    Kind
	Text    string
	Items   []*Node
	Entries []Entry
	// Flow marks a list or map that is written in brackets or braces.
	Flow bool
	// Pos is the first line of a scalar's text, or what opens a list or map.
	Pos Pos
	// End is the bracket that closes a Flow list.
	End Pos

	written string // the source from the start of a scalar's text on
	weight  int    // its nodes and bytes, with aliases followed
}

// An Entry is a scalar key with its value.
type Entry struct{ Key, Value *Node }

// longestEscapes is how much of the source may stand for no visible character.
const longestEscapes = 12

// Locator returns a function that says where Text[from:to] was written. The
// values of from must not fall from one call to the next.
func (n *Node) Locator() func(from, to int) Pos {
	if n.written == "" {
		return func(int, int) Pos { return n.Pos }
	}
	rest, done, at := n.written, 0, n.Pos
	// The text is the source less its folds and escapes, so each visible
	// character of it is found a little further on.
	seek := func(r rune) {
		for i, skipped := 0, 0; i < len(rest) && skipped < longestEscapes; {
			c, size := utf8.DecodeRuneInString(rest[i:])
			if c == r {
				at, rest = at.after(rest[:i]), rest[i:]
				return
			}
			i += size
			if !unicode.IsSpace(c) {
				skipped++
			}
		}
	}
	return func(from, to int) Pos {
		for _, r := range n.Text[done:from] {
			if unicode.IsSpace(r) {
				continue
			}
			seek(r)
			if strings.HasPrefix(rest, string(r)) {
				rest = rest[utf8.RuneLen(r):]
				at.Column++
			}
		}
		done = from
		if from < to {
			first, _ := utf8.DecodeRuneInString(n.Text[from:])
			seek(first)
		}
		return Pos{at.Line, at.Column, utf8.RuneCountInString(n.Text[from:to])}
	}
}

// Verbatim returns a scalar for a text that is a file of its own.
func Verbatim(text string) *Node {
	return &Node{Kind: Scalar, Text: text, Pos: Pos{1, 1, utf8.RuneCountInString(text)}, written: text}
}

// after returns the position that follows text, which starts at p.
func (p Pos) after(text string) Pos {
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p.Line, p.Column, text = p.Line+strings.Count(text, "\n"), 1, text[last+1:]
	}
	p.Column += utf8.RuneCountInString(text)
	return p
}
