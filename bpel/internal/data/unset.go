package data

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/store"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// An access is a read or a write of a variable, or with nil a write of any.
// A variable counts as written once any part of it is.
type access struct {
	variable *tree.Variable
	writes   bool
}

type accesses []access

func (list *accesses) read(e *tree.Expr, except *tree.Variable) {
	if e == nil || e.Foreign {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(e.Variables)) {
		if v := e.Variables[name]; v != except {
			*list = append(*list, access{variable: v})
		}
	}
}

func (list *accesses) copy(c tree.Copy) {
	if !c.Optional {
		list.read(c.From.Expr, nil)
		if c.From.Ref != nil {
			*list = append(*list, access{variable: c.From.Ref.Variable})
		}
	}
	if c.To != nil {
		*list = append(*list, access{c.To.Variable, true})
		return
	}
	var target *tree.Variable
	for name, v := range c.ToExpr.Variables {
		if strings.HasPrefix(strings.TrimLeft(c.ToExpr.Text, "( "), "$"+name) && (target == nil || len(name) > len(target.Name)) {
			target = v
		}
	}
	if target != nil {
		list.read(c.ToExpr, target)
	}
	*list = append(*list, access{target, true})
}

// ownAccesses lists in order what a node does, apart from setting its links.
func ownAccesses(n *tree.Node) (list accesses) {
	if n.Clobbers {
		list = append(list, access{nil, true})
	}
	for _, v := range n.Variables {
		if v.Init != nil {
			list.copy(tree.Copy{From: *v.Init, To: &tree.Ref{Variable: v}})
		}
	}
	for _, ref := range n.Reads {
		list = append(list, access{variable: ref.Variable})
	}
	list.read(n.Cond, nil)
	if n.Kind != tree.OnAlarm {
		for _, e := range catalog.Evaluates(n) {
			list.read(e, nil)
		}
	}
	for _, arm := range n.Children {
		for _, e := range arm.Exprs {
			if n.Kind == tree.Pick {
				list.read(e, nil)
			}
		}
	}
	for _, c := range n.Copies {
		list.copy(c)
	}
	for _, ref := range n.Writes {
		list = append(list, access{ref.Variable, true})
	}
	return list
}

func accessesOf(p *tree.Process, n *tree.Node) accesses {
	return append(linkReads(p, n), ownAccesses(n)...)
}

// linkReads lists the variables that n's links read and nothing within n writes.
// They count as read when n starts.
func linkReads(p *tree.Process, n *tree.Node) (late accesses) {
	for _, l := range n.Sources {
		late.read(l.Cond, nil)
	}
	if len(late) > 0 {
		for _, inner := range p.Nodes[n.ID:n.End] {
			own := ownAccesses(inner)
			late = slices.DeleteFunc(late, func(a access) bool { return own.writes(a.variable) })
		}
	}
	return late
}

func (list accesses) writes(v *tree.Variable) bool {
	return slices.ContainsFunc(list, func(a access) bool { return a.writes && cmp.Or(a.variable, v) == v })
}

// readsFirst reports whether v is read before it is written.
func (list accesses) readsFirst(v *tree.Variable) bool {
	i := slices.IndexFunc(list, func(a access) bool { return cmp.Or(a.variable, v) == v })
	return i >= 0 && !list[i].writes
}

// An unsetPlan adds a cell that says whether one variable has been written.
type unsetPlan struct {
	*plan
	variable *tree.Variable
	home     *tree.Node
	uses     map[*tree.Node]accesses
}

func newUnsetPlan(p *plan, v *tree.Variable) *unsetPlan {
	u := &unsetPlan{p, v, homeOf(v), map[*tree.Node]accesses{}}
	for _, n := range p.process.Nodes[u.home.ID:u.home.End] {
		if list := p.accesses()[n.ID]; list.writes(v) || list.readsFirst(v) {
			u.uses[n] = list
		}
	}
	if handler := u.home.Parent; handler != nil && inReach(handler, u.home) && ownAccesses(handler).writes(v) {
		u.uses[handler] = ownAccesses(handler)
	}
	return u
}

func (u *unsetPlan) Cells(scope *tree.Node) int {
	if scope == u.home {
		return u.plan.Cells(scope) + 1
	}
	return u.plan.Cells(scope)
}

func (u *unsetPlan) Writers() []*tree.Node {
	all := slices.AppendSeq(u.plan.Writers(), maps.Keys(u.uses))
	slices.SortFunc(all, func(a, b *tree.Node) int { return cmp.Compare(a.ID, b.ID) })
	return slices.Compact(all)
}

func (u *unsetPlan) Write(env store.Env, n *tree.Node, way int) {
	u.plan.Write(env, n, way)
	if u.uses[n].writes(u.variable) {
		env.Set(u.home, u.plan.Cells(u.home), 1)
	}
}

func (u *unsetPlan) Alerts(env store.Env, n *tree.Node, buf []*tree.Variable) []*tree.Variable {
	if u.uses[n].readsFirst(u.variable) && env.Get(u.home, u.plan.Cells(u.home)) == 0 {
		return append(buf, u.variable)
	}
	return buf
}
