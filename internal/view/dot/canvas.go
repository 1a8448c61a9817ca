package dot

import (
	"fmt"
	"html"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/view/scene"
)

var palette = [...]struct {
	line, fill, text string
	width            float64
}{
	scene.Idle:     {"#b6bcc4", "#f6f8fa", "#6e7781", 1},
	scene.Neutral:  {"#57606a", "#ffffff", "#1f2328", 1},
	scene.Passed:   {"#0969da", "#eef6ff", "#1f2328", 1.5},
	scene.Relevant: {"#0969da", "#b6e3ff", "#1f2328", 2.5},
	scene.Failing:  {"#bc4c00", "#fff1e5", "#1f2328", 2},
	scene.Decisive: {"#cf222e", "#ffcecb", "#1f2328", 3},
}

// The outlines of nodes.
const (
	taskShape    = `shape=box style="rounded,filled"`
	foldShape    = `shape=box style="dashed,filled"`
	choiceShape  = `shape=hexagon style=filled margin="0.02,0.02"`
	handlerShape = `shape=tab style=filled`
	eventShape   = `shape=ellipse style=filled margin="0.02,0.02"`
	placeShape   = `shape=circle style=filled width=0.3 margin=0`
	barShape     = `shape=box style=filled width=1 height=0.06`
)

const (
	labelWidth   = 40  // characters in a line of a node
	captionWidth = 100 // characters in a line of the caption
	// Graphviz slows down badly on deep clusters, and nobody reads them.
	maxClusterDepth = 8
)

// A canvas writes DOT. Edges come last, because an edge inside a cluster would
// pull its ends in.
type canvas struct {
	body, edges     strings.Builder
	nodes, clusters int
	depth           int
}

func (c *canvas) begin(name string, caption []string) {
	fmt.Fprintf(&c.body, "digraph \"%s\" {\n", strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(printable.Short(name, captionWidth)))
	fmt.Fprintf(&c.body, "graph [fontname=Helvetica fontsize=14 labelloc=t nodesep=0.35 ranksep=0.28 newrank=true label=%s]\n", label(caption, captionWidth))
	c.body.WriteString("node [fontname=Helvetica fontsize=12 height=0.3]\nedge [fontname=Helvetica fontsize=10 arrowsize=0.7]\n")
}

func (c *canvas) end() string { return c.body.String() + c.edges.String() + "}\n" }

// node adds a node and returns its id.
func (c *canvas) node(shape string, t scene.Tone, lines ...string) string {
	id, p := c.nextNode(), palette[t]
	c.nodes++
	fmt.Fprintf(&c.body, "%s [%s color=%q fillcolor=%q fontcolor=%q penwidth=%g label=%s]\n",
		id, shape, p.line, p.fill, p.text, p.width, label(lines, labelWidth))
	return id
}

func (c *canvas) nextNode() string { return fmt.Sprintf("n%d", c.nodes) }

func (c *canvas) edge(from, to string, t scene.Tone, text, attributes string) {
	p := palette[t]
	fmt.Fprintf(&c.edges, "%s -> %s [color=%q penwidth=%g", from, to, p.line, p.width)
	text = markup(condition(text), labelWidth)
	if text != "" {
		fmt.Fprintf(&c.edges, " fontcolor=%q label=< %s >", p.text, text)
	}
	if attributes != "" {
		c.edges.WriteString(" " + attributes)
	}
	c.edges.WriteString("]\n")
}

// cluster puts a frame around what draw adds.
func (c *canvas) cluster(title string, t scene.Tone, draw func()) {
	if c.depth == maxClusterDepth {
		draw()
		return
	}
	c.clusters++
	c.depth++
	line := palette[scene.Idle].line
	if t == scene.Decisive {
		line = palette[t].line
	}
	fmt.Fprintf(&c.body, "subgraph cluster%d {\ngraph [style=rounded labeljust=l fontsize=11 color=%q fontcolor=%q label=%s]\n",
		c.clusters, line, palette[scene.Neutral].line, label([]string{title}, captionWidth/2))
	draw()
	c.body.WriteString("}\n")
	c.depth--
}

// label sets the first line in bold and the others smaller.
func label(lines []string, width int) string {
	var parts []string
	for _, line := range lines {
		switch text := markup(line, width); {
		case text == "":
		case len(parts) == 0:
			parts = append(parts, "<b>"+text+"</b>")
		default:
			parts = append(parts, `<font point-size="10">`+text+"</font>")
		}
	}
	if len(parts) == 0 {
		return `""`
	}
	return "<" + strings.Join(parts, "<br/>") + ">"
}

// condition shortens a text in its middle, because a comparison comes last.
func condition(text string) string { return printable.Ends(text, labelWidth) }

// markup escapes text for an HTML-like label, in which Graphviz also expands
// backslash sequences such as \N.
func markup(text string, width int) string {
	return strings.ReplaceAll(html.EscapeString(printable.Short(text, width)), `\`, `\\`)
}
