package lts

import (
	"fmt"
	"io"
	"strings"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/graph/dot"
)

// WriteDOT draws the system in the language of Graphviz. Final states have a
// double outline, and silent transitions are dashed. The title and the names of
// the labels are shown as they are, whatever characters they hold.
func (l *LTS) WriteDOT(w io.Writer, title string, name func(fsa.Letter) string) error {
	var b strings.Builder
	fmt.Fprintf(&b, "digraph {\n\tlabel=%s\n\tlabelloc=t\n", dot.Quote(title))
	b.WriteString("\tnode [shape=circle]\n\tstart [shape=point]\n\tstart -> 0\n")
	for s, final := range l.final {
		if final {
			fmt.Fprintf(&b, "\t%d [shape=doublecircle]\n", s)
		}
	}
	for _, t := range l.transitions {
		if t.Label == Silent {
			fmt.Fprintf(&b, "\t%d -> %d [style=dashed]\n", t.From, t.To)
		} else {
			fmt.Fprintf(&b, "\t%d -> %d [label=%s]\n", t.From, t.To, dot.Quote(name(t.Label)))
		}
	}
	b.WriteString("}\n")
	_, err := io.WriteString(w, b.String())
	return err
}
