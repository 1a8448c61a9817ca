package scene

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// An exit is a loose end of what has been drawn, waiting for the next node.
type exit struct {
	from, label string
	taken       bool
}

const (
	// maxSiblings is how many folded arms or branches are drawn side by side.
	maxSiblings = 3
	// maxNesting is how many blocks around a single shown thing are drawn.
	maxNesting = 16
)

// process draws a block-structured process, and how the run ends if withEnd.
func (d *drawing) process(root *system.Activity, withEnd bool) {
	out := d.scope(root, nil)
	if !withEnd || !d.run.exists {
		return
	}
	end := d.outcome()
	if d.Outcome == system.Completed.String() || d.Outcome == system.Handled.String() {
		d.join(out, end, true)
	} else if len(d.Steps) > 0 {
		if last := d.nodeFor(d.Steps[len(d.Steps)-1].At); last != "" {
			d.edge(last, end, failing, "", "style=dashed")
		}
	}
}

// outcome draws how the run ends.
func (d *drawing) outcome() string {
	if !d.run.exists {
		return ""
	}
	t := passed
	if d.EndDecides {
		t = decisive
	}
	id := d.node(eventShape+" peripheries=2", t, d.Outcome)
	d.body.WriteString("{rank=sink " + id + "}\n")
	return id
}

// join leads the exits to a node.
func (d *drawing) join(in []exit, to string, reached bool) {
	for _, e := range in {
		attributes := ""
		if e.taken && reached {
			attributes = "weight=5" // keeps the run straight
		}
		d.edge(e.from, to, d.run.tone(e.taken && reached), e.label, attributes)
	}
}

// block draws a after the exits and returns its own.
func (d *drawing) block(a *system.Activity, in []exit) []exit {
	if !d.view.open[a.ID] {
		return d.fold([]*system.Activity{a}, in)
	}
	if inner, levels := d.innermost(a); levels > maxNesting {
		title := printable.Count(levels, "nested block")
		id := d.node(foldShape, d.run.tone(d.run.at[a.ID].reached), title, "from "+a.Title()+" inwards", lineRange(a, a))
		d.anchor[a] = id
		d.join(in, id, d.run.at[a.ID].reached)
		return d.block(inner, []exit{{from: id, taken: d.run.at[a.ID].reached}})
	}
	if first := d.nextNode(); a.Shape != system.Basic {
		defer func() {
			if d.anchor[a] == "" && d.nextNode() != first {
				d.anchor[a] = first
			}
		}()
	}
	switch a.Shape {
	case system.Sequence:
		return d.sequence(a.Children, in)
	case system.Choice:
		return d.choice(a, in)
	case system.Loop:
		return d.loop(a, in)
	case system.Parallel:
		return d.parallel(a, in)
	case system.Scope:
		d.cluster(heading(a), d.run.at[a.ID].tone, func() { in = d.scope(a, in) })
		return in
	default:
		return d.basic(a, in)
	}
}

// innermost follows a chain of blocks that each show one child and nothing else.
func (d *drawing) innermost(a *system.Activity) (inner *system.Activity, levels int) {
	for inner = a; !d.view.kept[a.ID] || a.Shape == system.Arm; {
		a = d.view.onlyOpenChild(a)
		if a == nil || a.Shape == system.Handler {
			break
		}
		if a.Shape != system.Arm {
			inner = a
			levels++
		}
	}
	return inner, levels
}

func (d *drawing) basic(a *system.Activity, in []exit) []exit {
	v := &d.run.at[a.ID]
	if !a.Work && !v.reached && a.Name == "" {
		return in // implied, such as the body of an else that is not written
	}
	id := d.own(a, taskShape)
	d.join(in, id, v.reached)
	if slices.Contains([]string{"throw", "rethrow", "exit", "terminate"}, a.Tag) {
		return nil
	}
	return []exit{{from: id, taken: v.left}}
}

func (d *drawing) sequence(list []*system.Activity, in []exit) []exit {
	for len(list) > 0 {
		n := 1
		if first := list[0]; d.view.open[first.ID] {
			in = d.block(first, in)
		} else {
			for n < len(list) && !d.view.open[list[n].ID] && d.run.at[list[n].ID].reached == d.run.at[first.ID].reached {
				n++
			}
			in = d.fold(list[:n], in)
		}
		list = list[n:]
	}
	return in
}

func (d *drawing) choice(a *system.Activity, in []exit) (out []exit) {
	id := d.own(a, choiceShape)
	d.join(in, id, d.run.at[a.ID].reached)
	shown, folded := d.sideBySide(a.Children)
	for _, arm := range shown {
		v := &d.run.at[arm.ID]
		from := []exit{{id, arm.Label, v.reached}}
		if arm.Label == "" || v.tone > passed { // it waits for a message or an alarm, or the rule is about it
			node := d.own(arm, taskShape)
			d.join([]exit{{from: id, taken: v.reached}}, node, v.reached)
			from = []exit{{from: node, taken: v.reached}}
		}
		out = append(out, d.sequence(arm.Children, from)...)
	}
	for _, group := range folded {
		out = append(out, d.fold(group, []exit{{id, printable.Count(len(group), "other branch"), true}})...)
	}
	return out
}

// sideBySide picks the children that are drawn one by one. If there are many
// others, it groups them by whether the run reaches them.
func (d *drawing) sideBySide(children []*system.Activity) (shown []*system.Activity, folded [][]*system.Activity) {
	var ran, rest []*system.Activity
	for _, c := range children {
		switch {
		case d.view.open[c.ID]:
			shown = append(shown, c)
		case d.run.at[c.ID].reached:
			ran = append(ran, c)
		default:
			rest = append(rest, c)
		}
	}
	if len(ran)+len(rest) <= maxSiblings {
		return children, nil
	}
	for _, group := range [][]*system.Activity{ran, rest} {
		if len(group) > 1 {
			folded = append(folded, group)
		} else {
			shown = append(shown, group...)
		}
	}
	return shown, folded
}

func (d *drawing) loop(a *system.Activity, in []exit) []exit {
	reached := d.run.at[a.ID].reached
	id := d.own(a, choiceShape)
	d.join(in, id, reached)
	for _, e := range d.sequence(a.Children, []exit{{from: id, taken: reached}}) {
		d.edge(e.from, id, d.run.tone(e.taken), e.label, "constraint=false")
	}
	return []exit{{id, "done", reached}}
}

// parallel draws a fork and a join. Branches that links lead to, or from, need
// no edge from the fork, or to the join.
func (d *drawing) parallel(a *system.Activity, in []exit) []exit {
	v := &d.run.at[a.ID]
	fork := d.node(barShape, v.tone)
	d.join(in, fork, v.reached)
	var out []exit
	shown, folded := d.sideBySide(a.Children)
	for _, c := range shown {
		from := []exit{{from: fork, taken: v.reached}}
		if d.links.into[c] {
			from = nil
		}
		if ends := d.block(c, from); !d.links.from[c] {
			out = append(out, ends...)
		}
	}
	for _, group := range folded {
		out = append(out, d.fold(group, []exit{{fork, printable.Count(len(group), "branch"), v.reached}})...)
	}
	join := d.node(barShape, d.run.tone(v.reached))
	d.join(out, join, true)
	return []exit{{from: join, taken: v.reached}}
}

// scope draws the body, and beside it the handlers.
func (d *drawing) scope(a *system.Activity, in []exit) []exit {
	if a.Shape != system.Scope {
		return d.block(a, in)
	}
	out := d.block(a.Children[0], in)
	shown, folded := d.sideBySide(a.Children[1:])
	for _, h := range shown {
		out = append(out, d.handler(h)...)
	}
	for _, group := range folded {
		d.fold(group, nil)
	}
	return out
}

// handler returns exits only for a fault handler, after which the process goes on.
func (d *drawing) handler(h *system.Activity) []exit {
	v := &d.run.at[h.ID]
	if v.before != nil {
		d.raised = append(d.raised, [2]*system.Activity{v.before, h})
	}
	if !d.view.open[h.ID] && !v.reached {
		d.fold([]*system.Activity{h}, nil)
		return nil
	}
	out := d.sequence(h.Children, []exit{{from: d.own(h, handlerShape), taken: v.reached}})
	if h.Tag != "catch" && h.Tag != "catchAll" {
		return nil
	}
	return out
}
