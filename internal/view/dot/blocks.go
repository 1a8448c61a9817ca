package dot

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/view/scene"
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
	if !withEnd || d.Run == nil {
		return
	}
	end := d.outcome()
	if !d.Run.Partial && (d.Run.Outcome == system.Completed || d.Run.Outcome == system.Handled) {
		d.join(out, end, true)
		return
	}
	for _, step := range slices.Backward(d.Run.Steps) {
		if step.Activity == nil {
			continue
		}
		if last := d.nodeFor(step.Activity); last != "" {
			d.edge(last, end, scene.Failing, "", "style=dashed")
		}
		return
	}
}

// outcome draws how the run ends.
func (d *drawing) outcome() string {
	if d.Run == nil {
		return ""
	}
	id := d.node(eventShape+" peripheries=2", d.EndTone(), d.ending)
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
		d.edge(e.from, to, d.Tone(e.taken && reached), e.label, attributes)
	}
}

// block draws a after the exits and returns its own.
func (d *drawing) block(a *system.Activity, in []exit) []exit {
	if !d.folding.Open[a.ID] {
		return d.fold([]*system.Activity{a}, in)
	}
	inner, levels := d.innermost(a)
	if levels > maxNesting {
		title := printable.Count(levels, "nested block")
		id := d.node(foldShape, d.Tone(d.At(a).Reached), title, "from "+a.Title()+" inwards", lineRange(a, a))
		d.anchor[a] = id
		d.join(in, id, d.At(a).Reached)
		return d.block(inner, []exit{{from: id, taken: d.At(a).Reached}})
	}
	if a.Shape != system.Basic {
		first := d.nextNode()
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
		d.cluster(heading(a), d.At(a).Tone, func() { in = d.scope(a, in) })
		return in
	default:
		return d.basic(a, in)
	}
}

// innermost follows a chain of blocks that each show one child and nothing else.
func (d *drawing) innermost(a *system.Activity) (inner *system.Activity, levels int) {
	for inner = a; !d.folding.Kept[a.ID] || a.Shape == system.Arm; {
		a = d.folding.OnlyOpenChild(a)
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
	v := d.At(a)
	if scene.LabelOf(a).Implied && !v.Reached {
		return in
	}
	id := d.own(a, taskShape)
	d.join(in, id, v.Reached)
	if slices.Contains([]string{"throw", "rethrow", "exit", "terminate"}, a.Tag) {
		return nil
	}
	return []exit{{from: id, taken: v.Left}}
}

func (d *drawing) sequence(list []*system.Activity, in []exit) []exit {
	for len(list) > 0 {
		n := 1
		if first := list[0]; d.folding.Open[first.ID] {
			in = d.block(first, in)
		} else {
			for n < len(list) && !d.folding.Open[list[n].ID] && d.At(list[n]).Reached == d.At(first).Reached {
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
	d.join(in, id, d.At(a).Reached)
	shown, folded := d.sideBySide(a.Children)
	for _, arm := range shown {
		v := d.At(arm)
		from := []exit{{id, arm.Label, v.Reached}}
		if arm.Label == "" || v.Tone > scene.Passed { // it waits for a message or an alarm, or the rule is about it
			node := d.own(arm, taskShape)
			d.join([]exit{{from: id, taken: v.Reached}}, node, v.Reached)
			from = []exit{{from: node, taken: v.Reached}}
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
		case d.folding.Open[c.ID]:
			shown = append(shown, c)
		case d.At(c).Reached:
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
	reached := d.At(a).Reached
	id := d.own(a, choiceShape)
	d.join(in, id, reached)
	for _, e := range d.sequence(a.Children, []exit{{from: id, taken: reached}}) {
		d.edge(e.from, id, d.Tone(e.taken), e.label, "constraint=false")
	}
	return []exit{{id, "done", reached}}
}

// parallel draws a fork and a join. Branches that links lead to, or from, need
// no edge from the fork, or to the join.
func (d *drawing) parallel(a *system.Activity, in []exit) []exit {
	v := d.At(a)
	fork := d.node(barShape, v.Tone)
	d.join(in, fork, v.Reached)
	var out []exit
	shown, folded := d.sideBySide(a.Children)
	for _, c := range shown {
		from := []exit{{from: fork, taken: v.Reached}}
		if d.links.into[c] {
			from = nil
		}
		ends := d.block(c, from)
		if !d.links.from[c] {
			out = append(out, ends...)
		}
	}
	for _, group := range folded {
		out = append(out, d.fold(group, []exit{{fork, printable.Count(len(group), "branch"), v.Reached}})...)
	}
	join := d.node(barShape, d.Tone(v.Reached))
	d.join(out, join, true)
	return []exit{{from: join, taken: v.Reached}}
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
	v := d.At(h)
	if v.Before != nil {
		d.raised = append(d.raised, [2]*system.Activity{v.Before, h})
	}
	if !d.folding.Open[h.ID] && !v.Reached {
		d.fold([]*system.Activity{h}, nil)
		return nil
	}
	out := d.sequence(h.Children, []exit{{from: d.own(h, handlerShape), taken: v.Reached}})
	if h.Tag != "catch" && h.Tag != "catchAll" {
		return nil
	}
	return out
}
