package fsa

import (
	"fmt"
	"io"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/graph/dot"
)

// WriteDOT draws the automaton in the language of Graphviz. Final states have a
// double outline, states that can never accept are grey, and the letters that
// lead from one state to another share an arrow. The title and the names of the
// letters are shown as they are, whatever characters they hold.
func (d *DFA) WriteDOT(w io.Writer, title string, name func(Letter) string) error {
	var b strings.Builder
	fmt.Fprintf(&b, "digraph {\n\tlabel=%s\n\tlabelloc=t\n\trankdir=LR\n", dot.Quote(title))
	b.WriteString("\tnode [shape=circle]\n\tstart [shape=point]\n\tstart -> 0\n")
	for s, fate := range d.Fates() {
		switch {
		case d.final[s]:
			fmt.Fprintf(&b, "\t%d [shape=doublecircle]\n", s)
		case fate == Rejected:
			fmt.Fprintf(&b, "\t%d [style=filled, fillcolor=lightgrey]\n", s)
		}
		var targets []State
		names := map[State][]string{}
		for l, to := range d.row(State(s)) {
			if names[to] == nil {
				targets = append(targets, to)
			}
			names[to] = append(names[to], name(Letter(l)))
		}
		for _, to := range targets {
			label := strings.Join(names[to], "\n")
			if len(targets) == 1 && d.letters > 1 {
				label = "anything"
			}
			fmt.Fprintf(&b, "\t%d -> %d [label=%s]\n", s, to, dot.Quote(label))
		}
	}
	b.WriteString("}\n")
	_, err := io.WriteString(w, b.String())
	return err
}
