package lint

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// idleHandlers suspects the fault handlers that do nothing, after which the run goes on.
func (l linter) idleHandlers() {
	for _, h := range l.nodes {
		if h.Kind != tree.Catch || h.Synthetic || h.Parent == l.Process.Root || slices.ContainsFunc(l.within(h)[1:], leavesTrace) {
			continue
		}
		for _, call := range l.within(h.Parent.Children[0]) {
			s := system.Suspect{
				At: l.activity(h), Other: l.activity(call), Through: inOrder(l.FailuresInto(call, h)),
				Message: fmt.Sprintf("When %s fails, %s tells nobody and records nothing, and the run goes on.", l.the(call), l.the(h)),
			}
			if steps := l.acts(l.within(h)...); len(steps) > 0 {
				s.Through = append(s.Through, steps)
			}
			if len(s.Through[0]) > 0 && l.confirm(s) {
				break
			}
		}
	}
}

// leavesTrace reports whether anything can tell afterwards that n has run.
func leavesTrace(n *tree.Node) bool {
	if n.Kind == tree.Assign {
		return n.Clobbers || len(n.Copies)+len(n.Writes) > 0
	}
	return n.Kind.IsBasic() && n.Kind != tree.Empty && n.Kind != tree.Wait || len(n.Sources) > 0 && !n.Parent.Contains(n.Sources[0].Target)
}
