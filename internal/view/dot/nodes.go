package dot

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/view/scene"
)

// own draws the node of a single activity.
func (d *drawing) own(a *system.Activity, shape string) string {
	v := d.At(a)
	lines := []string{joinWords(" ", d.tokens(a), a.Title()), detail(a), condition(scene.LabelOf(a).Note), joinWords(" · ", stepNumbers(v.Steps), lineRange(a, nil))}
	if v.Fault != "" && v.Fault != a.Label {
		lines = append(lines, "fails with "+v.Fault)
	}
	lines = append(lines, waitsFor(v.Waits)...)
	d.anchor[a] = d.node(shape, v.Tone, lines...)
	return d.anchor[a]
}

// detail says what kind of activity a is, unless its title does.
func detail(a *system.Activity) string {
	l := scene.LabelOf(a)
	if l.Tag == a.Title() {
		l.Tag = ""
	}
	if a.Port == nil && l.Target != "" {
		return "call " + l.Target
	}
	return joinWords(" ", l.Tag, l.Target)
}

// stepNumbers spells "step 3" and "steps 3, 4, 9, 12 … 20".
func stepNumbers(numbers []int) string {
	const shown = 4
	var words []string
	for _, n := range numbers[:min(len(numbers), shown)] {
		words = append(words, strconv.Itoa(n))
	}
	list := strings.Join(words, ", ")
	switch {
	case len(words) == 0:
		return ""
	case len(words) == 1:
		return "step " + list
	case len(numbers) > shown:
		return "steps " + list + " … " + strconv.Itoa(numbers[len(numbers)-1])
	default:
		return "steps " + list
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
		size += d.folding.Size[a.ID]
		if v := d.At(a); v.Reached {
			if from == 0 || v.First < from {
				from = v.First
			}
			to = max(to, v.Last)
		}
	}
	if size == 0 && from == 0 {
		return in
	}
	title := joinWords(" ", first.Title(), handles(first))
	if len(list) > 1 {
		title = printable.Short(title, labelWidth/2-2) + " … " + printable.Short(last.Title(), labelWidth/2-2)
	}
	id := d.node(foldShape, d.Tone(from > 0), title,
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
