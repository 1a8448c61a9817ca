package lint

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/data"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// races suspects the uses of one place that nothing orders, until one pair is proved
// for each variable. Event handlers are left out: to see a variable change is their job.
func (l linter) races() {
	if !slices.ContainsFunc(l.nodes, func(n *tree.Node) bool { return n.Kind == tree.Flow && len(n.Children) > 1 || isParallelLoop(n) }) {
		return
	}
	for _, uses := range data.Uses(l.Process) {
		if !l.race(uses, false) {
			l.race(uses, true)
		}
	}
}

func isParallelLoop(n *tree.Node) bool { return n.Kind == tree.ForEach && n.Each.Parallel }

// race tries the pairs among the uses of one variable that are harmless, or those that are not.
func (l linter) race(uses []data.Use, harmless bool) bool {
	shared := slices.DeleteFunc(slices.Clone(uses), func(u data.Use) bool { return !l.Of(u.Node).Concurrent || len(l.acts(u.Node)) == 0 })
	for _, w := range shared {
		if !w.Writes {
			continue
		}
		isRead := slices.ContainsFunc(uses, func(u data.Use) bool { return !u.Writes && u.Overlaps(w) })
		for _, u := range slices.Backward(shared) {
			if !w.Overlaps(u) || w.Commutes(u) || harmless != (!isRead || w.Updates && u.Updates) {
				continue
			}
			if where := l.beside(w, u); where != "" && l.confirm(l.racing(w, u, where, harmless)) {
				return true
			}
		}
	}
	return false
}

// beside says how two uses of one instance of a variable can run side by side, or returns "".
func (l linter) beside(w, u data.Use) string {
	a, b := w.Node, u.Node
	isolated := func(n *tree.Node) bool { return n.Isolated && !n.Contains(w.Variable.Scope) }
	if around(a, isolated) != nil && around(b, isolated) != nil {
		return ""
	}
	fork := catalog.CommonAncestor(a, b)
	if fork.Kind == tree.Flow && fork != a && fork != b && !l.Before(a, b) && !l.Before(b, a) {
		return "branch"
	}
	if loop := around(fork, isParallelLoop); loop != nil && !loop.Contains(w.Variable.Scope) {
		return "round"
	}
	return ""
}

func (l linter) racing(w, u data.Use, where string, harmless bool) system.Suspect {
	verb := "reads"
	if u.Writes {
		verb = "writes"
	}
	s := system.Suspect{
		At: l.activity(w.Node), Other: l.activity(u.Node), Part: w.Variable.Name, Harmless: harmless,
		Through: inOrder(l.acts(w.Node), l.acts(u.Node)),
		Message: fmt.Sprintf("The variable %q is written by %s while %s %s it in a parallel %s, so the result depends on which is first.",
			w.Variable.Name, l.the(w.Node), l.the(u.Node), verb, where),
	}
	if where == "round" && w.Node != u.Node {
		s.Through = inOrder(l.acts(w.Node), l.acts(w.Node), l.acts(u.Node))
	}
	return s
}
