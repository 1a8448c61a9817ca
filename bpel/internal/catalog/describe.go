package catalog

import (
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// describe fills Info with one activity for each node, under the same ID.
func (c *Catalog) describe() {
	p := c.Process
	c.Info = &system.Info{
		Name: p.Name, File: p.File, Language: system.BPEL,
		Aspects: []system.Aspect{system.Waits, system.Ends, system.OpenRequests, system.UnsetReads},
		Marks:   []system.Mark{system.UnaskedReplies, system.CompetingReceives, system.UncaughtFaults, system.UntimedWaits},
		Gaps:    p.Gaps, Warnings: p.Warnings, Unstartable: p.Unstartable,
		Activities: make([]*system.Activity, len(p.Nodes)),
	}
	all := make([]system.Activity, len(p.Nodes))
	keys := keyMaker{byPlace: map[place]string{}, count: map[string]int{}}
	for i, n := range p.Nodes {
		a := &all[i]
		*a = system.Activity{
			ID: i, Shape: shape(n), Tag: n.Tag, Label: label(n), Process: p.Name,
			File: n.File, Line: n.Line, EndLine: n.EndLine, Port: port(n.Message),
		}
		if !n.Synthetic {
			a.Name, a.Aliases = n.Name, n.Aliases
			a.Work = n.Kind.IsBasic() || n.Kind == tree.OnMessage
		}
		if n.Callee != nil {
			a.Calls = n.Callee.Names
		}
		describeWork(n, a)
		if n.Parent != nil {
			a.Parent = &all[n.Parent.ID]
			a.Parent.Children = append(a.Parent.Children, a)
		}
		a.Key = keys.key(n, a)
		c.Info.Activities[i] = a
		for _, l := range n.Links {
			c.Info.Edges = append(c.Info.Edges, system.Edge{
				From: &all[l.Source.ID], To: &all[l.Target.ID], Name: l.Name, Label: linkLabel(l),
			})
		}
	}
}

func shape(n *tree.Node) system.Shape {
	switch n.Kind {
	case tree.Sequence:
		return system.Sequence
	case tree.Flow:
		return system.Parallel
	case tree.If, tree.Pick:
		return system.Choice
	case tree.While, tree.RepeatUntil, tree.ForEach:
		return system.Loop
	case tree.Scope:
		return system.Scope
	}
	switch {
	case n.Kind.IsBasic():
		return system.Basic
	case n.Parent.Kind == tree.Scope:
		return system.Handler
	default:
		return system.Arm
	}
}

func label(n *tree.Node) string {
	switch {
	case n.Cond != nil:
		return oneLine(n.Cond.Text)
	case n.Kind == tree.Branch:
		return "else"
	case n.Kind == tree.Throw:
		return n.Fault.Name.Local
	case n.Kind == tree.ForEach && n.Each.Start != nil && n.Each.Final != nil:
		return oneLine(n.Each.Start.Text) + " to " + oneLine(n.Each.Final.Text)
	case n.Kind == tree.Catch:
		return n.Catches.Name.Local
	default:
		return ""
	}
}

func linkLabel(l *tree.Link) string {
	switch {
	case l.Otherwise:
		return "otherwise"
	case l.Cond != nil:
		return oneLine(l.Cond.Text)
	default:
		return ""
	}
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

func port(m *tree.Message) *system.Port {
	if m == nil {
		return nil
	}
	return &system.Port{
		PartnerLink: m.Partner.Name, PortType: m.PortType.Local, Operation: m.Operation,
		Concepts: m.Concepts, TwoWay: m.TwoWay, Creates: m.CreateInstance,
	}
}

// A keyMaker names activities by what they are, and numbers those that are
// alike, so that a key survives lines that move.
type keyMaker struct {
	byPlace map[place]string // copies of one written activity share a key
	count   map[string]int
}

type place struct {
	file         string
	line, column int
	what         string
}

func (k *keyMaker) key(n *tree.Node, a *system.Activity) string {
	what := a.Tag
	if a.Name != "" {
		what += " " + a.Name
	}
	if a.Port != nil {
		what += " " + a.Port.String()
	}
	if n.Kind == tree.Throw {
		what += " " + a.Label
	}
	if n.Synthetic {
		what += " (implied)"
	}
	at := place{n.File, n.Line, n.Column, what}
	if key, ok := k.byPlace[at]; ok && n.Line > 0 {
		return key
	}
	key := what
	k.count[what]++
	if k.count[what] > 1 {
		key += " #" + strconv.Itoa(k.count[what])
	}
	k.byPlace[at] = key
	return key
}
