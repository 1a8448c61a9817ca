package catalog

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// describeWork says what sort of work a node is, and who does it.
func describeWork(n *tree.Node, a *system.Activity) {
	if n.Work != nil {
		a.Kinds, a.Assignees, a.Roles = slices.Clone(n.Work.Kinds), n.Work.Assignees, n.Work.Roles
	}
	switch m := n.Message; {
	case n.Synthetic, slices.Contains(a.Kinds, system.ScriptKind):
	case slices.Contains(a.Calls, "humanTask"), len(a.Assignees)+len(a.Roles) > 0 && n.Kind == tree.Call:
		a.Kinds = append(a.Kinds, system.UserKind)
	case slices.Contains(a.Calls, "subProcess"):
		a.Kinds = append(a.Kinds, system.SubprocessKind)
	case n.Kind == tree.Invoke, n.Kind == tree.Call:
		a.Kinds = append(a.Kinds, system.ServiceKind)
	case n.Kind == tree.Assign && a.Tag == "assign":
		a.Kinds = append(a.Kinds, system.AssignKind)
	case n.Kind == tree.Wait:
		a.Kinds = append(a.Kinds, system.WaitKind)
	case m != nil && m.CreateInstance && !m.TwoWay && m.Partner.PartnerRole != "":
		a.Kinds = append(a.Kinds, system.AsyncRequestKind)
	}
}
