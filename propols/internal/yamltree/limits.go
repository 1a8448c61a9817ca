package yamltree

import (
	"fmt"
	"strings"

	"github.com/goccy/go-yaml/token"
)

// The limits. The YAML parser takes time and memory in proportion to the square
// of a map's width and of the nesting, so these are tested before it runs.
const (
	MaxDepth = 1_000   // lists and maps within each other
	MaxKeys  = 5_000   // in one map
	MaxMarks = 250_000 // lines, and the characters that separate or open values
	// MaxAliased bounds the values and bytes that aliases add to a document.
	MaxAliased = 1_000_000

	// maxWork bounds, in bytes, what the parser copies for a document that is
	// within all the other limits, but near several of them at once.
	maxWork = 400 << 20
)

// marks is an upper bound on half the number of tokens, found without making them.
func marks(text string) int {
	n := 0
	for _, mark := range []string{"\n", ",", "[", "]", "{", "}", "- ", "-\t", ": ", ":\t", "? ", "&", "!", "'", " *"} {
		n += strings.Count(text, mark)
	}
	return n
}

// A level is a list or map that is open.
type level struct {
	opener token.Type
	column int // 0 in brackets and braces
	keys   int
	path   int // the length of the name that the parser gives to what is inside
}

// A gauge follows the nesting of a document from its tokens.
type gauge struct {
	levels []level
	work   int
}

// exceeded returns the first token that is past a limit, and says which.
func exceeded(tokens token.Tokens) (*token.Token, string) {
	g := gauge{levels: []level{{column: -1}}}
	for i, t := range tokens {
		g.follow(t)
		g.work += g.top().path
		if g.lacksValue(tokens[i:]) {
			g.work += 16 * len(tokens)
		}
		switch {
		case len(g.levels) > MaxDepth+1:
			return t, fmt.Sprintf("lists and maps are nested deeper than the limit of %d", MaxDepth)
		case g.top().keys > MaxKeys:
			return t, fmt.Sprintf("a map has more keys than the limit of %d", MaxKeys)
		case g.work > maxWork:
			return t, "the file is past the limit on wide maps, deep nesting and empty values taken together; split it"
		}
	}
	return nil, ""
}

func (g *gauge) top() *level { return &g.levels[len(g.levels)-1] }

func (g *gauge) pop() { g.levels = g.levels[:max(1, len(g.levels)-1)] }

func (g *gauge) push(opener token.Type, column int) {
	g.levels = append(g.levels, level{opener: opener, column: column, path: g.top().path + len("[1000]")})
}

func (g *gauge) follow(t *token.Token) {
	switch t.Type {
	case token.SequenceStartType, token.MappingStartType:
		g.push(t.Type, 0)
	case token.SequenceEndType, token.MappingEndType:
		for g.top().column > 0 {
			g.pop()
		}
		g.pop()
	case token.CollectEntryType:
		for len(g.levels) > 2 && g.top().column > 0 {
			g.pop()
		}
	case token.SequenceEntryType, token.MappingKeyType:
		g.enter(t.Type, t.Position.Column)
	case token.MappingValueType:
		if t.Prev == nil {
			return
		}
		if g.top().opener != token.MappingStartType {
			g.enter(t.Type, t.Prev.Position.Column)
		}
		m := g.top()
		m.keys++
		m.path = g.levels[len(g.levels)-2].path + len(t.Prev.Value) + 1
		g.work += 8 * m.keys
	}
}

// enter goes to the indented list or map that has an entry in this column.
func (g *gauge) enter(opener token.Type, column int) {
	column = max(column, 1)
	for g.top().column > column || g.top().column == column && g.top().opener != opener && opener == token.MappingValueType {
		g.pop()
	}
	if g.top().column != column || g.top().opener != opener {
		g.push(opener, column)
	}
}

// lacksValue reports whether a value is left out after the first of the tokens.
// The parser moves all later tokens to make room for it.
func (g *gauge) lacksValue(tokens token.Tokens) bool {
	if len(tokens) < 3 {
		return false
	}
	t, next := tokens[0], tokens[1]
	switch t.Type {
	case token.CollectEntryType:
		return g.top().opener == token.MappingStartType && tokens[2].Type != token.MappingValueType
	case token.SequenceEntryType, token.MappingValueType, token.MappingKeyType:
		if next.Type == token.CollectEntryType || next.Type == token.MappingEndType {
			return true
		}
		opensList := t.Type == token.MappingValueType && next.Type == token.SequenceEntryType && next.Position.Column == g.top().column
		return next.Position.Column <= g.top().column && next.Position.Line > t.Position.Line && !opensList
	}
	return false
}
