package yamltree

import (
	"fmt"
	"slices"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A converter turns the parser's tree into Nodes.
type converter struct {
	text     string
	places   map[*token.Token]place
	anchors  map[string]*anchor
	defined  []*anchor
	aliased  int
	mistakes []Mistake
}

type anchor struct {
	name string
	node *Node
	pos  Pos
	used bool
}

func (c *converter) fail(pos Pos, format string, args ...any) *Node {
	c.mistakes = append(c.mistakes, Mistake{pos, CodeMalformed, fmt.Sprintf(format, args...)})
	return &Node{Kind: Invalid, Pos: pos}
}

// pos returns the place of the first of the tokens that is not nil.
func (c *converter) pos(tokens ...*token.Token) Pos {
	for _, t := range tokens {
		if p, ok := c.places[t]; ok {
			return p.Pos
		} else if t != nil && t.Position != nil {
			return Pos{Line: t.Position.Line}
		}
	}
	return Pos{Line: 1}
}

func (c *converter) convert(n ast.Node) *Node {
	switch n := n.(type) {
	case nil:
		return &Node{}
	case *ast.NullNode:
		return &Node{Pos: c.pos(n.Token), weight: 1}
	case *ast.LiteralNode:
		return c.scalar(n.Value.Token)
	case *ast.SequenceNode:
		list := &Node{Kind: List, Flow: n.IsFlowStyle, Pos: c.pos(n.Start), End: c.pos(n.End), weight: 1}
		for _, value := range n.Values {
			item := c.convert(value)
			list.Items, list.weight = append(list.Items, item), list.weight+item.weight
		}
		return list
	case *ast.MappingNode:
		return c.mapping(n)
	case *ast.MappingKeyNode:
		return c.convert(n.Value)
	case *ast.AnchorNode:
		name := n.Name.GetToken().Value
		a := &anchor{name: name, node: c.convert(n.Value), pos: c.sigil(n.Start, name)}
		c.anchors[name], c.defined = a, append(c.defined, a)
		return a.node
	case *ast.AliasNode:
		return c.alias(n)
	case *ast.TagNode:
		return c.fail(c.pos(n.Start), "YAML takes %q for a tag and drops it; put the text in single quotes, and write Not for a negation", n.Start.Value)
	default:
		return c.scalar(n.GetToken())
	}
}

// sigil returns the place of an anchor or alias with its name.
func (c *converter) sigil(t *token.Token, name string) Pos {
	pos := c.pos(t)
	pos.Length = 1 + len([]rune(name))
	return pos
}

func (c *converter) scalar(t *token.Token) *Node {
	n := &Node{Kind: Scalar, Text: t.Value, Pos: c.pos(t), weight: 1 + len(t.Value)}
	if p, ok := c.places[t]; ok {
		n.written = c.text[p.offset:]
	}
	if quoted := t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType; quoted && n.written != "" && t.Value != "" {
		n.written, n.Pos.Column, n.Pos.Length = n.written[1:], n.Pos.Column+1, max(1, n.Pos.Length-2)
	}
	return n
}

func (c *converter) mapping(n *ast.MappingNode) *Node {
	m := &Node{Kind: Map, Flow: n.IsFlowStyle, Pos: c.pos(n.Start), weight: 1}
	var merged []*Node
	for _, pair := range n.Values {
		key, value := c.convert(pair.Key), c.convert(pair.Value)
		m.weight += key.weight + value.weight
		if value.Kind == Null {
			value = &Node{Pos: key.Pos}
		}
		switch {
		case pair.Key.IsMergeKey() && value.Kind == List:
			merged = append(merged, value.Items...)
		case pair.Key.IsMergeKey():
			merged = append(merged, value)
		case key.Kind == Scalar:
			m.Entries = append(m.Entries, Entry{key, value})
		case key.Kind != Invalid:
			c.fail(key.Pos, "a key has to be a text")
		}
	}
	if !m.Flow && len(m.Entries) > 0 {
		m.Pos = m.Entries[0].Key.Pos
	}
	if len(merged) > 0 {
		c.merge(m, merged)
	}
	return m
}

// merge adds to m the entries of the other maps that it lacks.
func (c *converter) merge(m *Node, others []*Node) {
	has := map[string]bool{}
	for _, e := range m.Entries {
		has[e.Key.Text] = true
	}
	for _, other := range others {
		if other.Kind != Map && other.Kind != Invalid {
			c.fail(other.Pos, "only a map can be merged with <<")
		}
		for _, e := range other.Entries {
			if !has[e.Key.Text] {
				has[e.Key.Text], m.Entries = true, append(m.Entries, e)
			}
		}
	}
}

func (c *converter) alias(n *ast.AliasNode) *Node {
	name := n.Value.GetToken().Value
	pos, a := c.sigil(n.Start, name), c.anchors[name]
	if a == nil {
		return c.fail(pos, "YAML takes *%s for an alias, and there is no &%[1]s before it; if it is a name with a wildcard, write '*%[1]s'", name)
	}
	a.used = true
	if c.aliased > MaxAliased {
		return &Node{Kind: Invalid}
	}
	c.aliased += a.node.weight
	if c.aliased > MaxAliased {
		message := fmt.Sprintf("YAML aliases repeat more than the limit of %d values and characters", MaxAliased)
		c.mistakes = append(c.mistakes, Mistake{pos, source.CodeLimit, message})
		return &Node{Kind: Invalid}
	}
	return a.node
}

func (c *converter) reportUnusedAnchors() {
	for _, a := range slices.DeleteFunc(c.defined, func(a *anchor) bool { return a.used }) {
		c.fail(a.pos, "YAML takes &%s for an anchor and drops it, and no alias uses it; remove it, or put the text in single quotes", a.name)
	}
}
