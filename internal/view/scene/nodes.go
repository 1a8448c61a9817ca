package scene

import (
	"fmt"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// own draws the node of a single activity.
func (d *drawing) own(a *system.Activity, shape string) string {
	v := &d.run.at[a.ID]
	lines := []string{a.Title(), detail(a), a.Label, joinWords(" · ", v.steps(), lineRange(a, nil))}
	if v.fault != "" && v.fault != a.Label {
		lines = append(lines, "fails with "+v.fault)
	}
	d.anchor[a] = d.node(shape, v.tone, lines...)
	return d.anchor[a]
}

// detail says what kind of activity a is, unless its title does.
func detail(a *system.Activity) string {
	tag := a.Tag
	if tag == a.Title() {
		tag = ""
	}
	switch {
	case a.Port != nil:
		return joinWords(" ", tag, a.Port.String())
	case len(a.Calls) > 0:
		return "call " + a.Calls[0]
	default:
		return tag
	}
}

func heading(a *system.Activity) string {
	if a.Title() == a.Tag {
		return joinWords(", ", a.Tag, lineRange(a, nil))
	}
	return a.Tag + " " + a.Title()
}

// fold draws one node for siblings of which the run reaches all or none.
func (d *drawing) fold(list []*system.Activity, in []exit) []exit {
	first, last := list[0], list[len(list)-1]
	if len(list) == 1 && first.Shape == system.Basic {
		return d.basic(first, in)
	}
	size, from, to := 0, 0, 0
	for _, a := range list {
		size += d.view.size[a.ID]
		if v := &d.run.at[a.ID]; v.reached {
			if from == 0 || v.first < from {
				from = v.first
			}
			to = max(to, v.last)
		}
	}
	if size == 0 && from == 0 {
		return in
	}
	title := joinWords(" ", first.Title(), handles(first))
	if len(list) > 1 {
		title = printable.Short(title, labelWidth/2-2) + " … " + printable.Short(last.Title(), labelWidth/2-2)
	}
	id := d.node(foldShape, d.run.tone(from > 0), title,
		printable.Count(size, "activity"), joinWords(" · ", span("step", from, to), lineRange(first, last)))
	for _, a := range list {
		d.anchor[a] = id
	}
	d.join(in, id, from > 0)
	return []exit{{from: id, taken: from > 0}}
}

func handles(a *system.Activity) string {
	if a.Shape == system.Handler {
		return a.Label
	}
	return ""
}

// lineRange says where first starts and, unless it is nil, where last ends.
func lineRange(first, last *system.Activity) string {
	if last == nil {
		return span("line", first.Line, 0)
	}
	return span("line", first.Line, max(last.Line, last.EndLine))
}

func span(noun string, from, to int) string {
	switch {
	case from == 0:
		return ""
	case to <= from:
		return fmt.Sprintf("%s %d", noun, from)
	default:
		return fmt.Sprintf("%ss %d–%d", noun, from, to)
	}
}

// joinWords joins those words that are not empty.
func joinWords(separator string, words ...string) string {
	var kept []string
	for _, w := range words {
		if w != "" {
			kept = append(kept, w)
		}
	}
	return strings.Join(kept, separator)
}
