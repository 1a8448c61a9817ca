package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Change is an element that an edit has added, removed, moved or altered.
type Change struct {
	// Text is a sentence that names its line in each version.
	Text string
	// Lines are those in the old and the new version, or 0.
	Lines [2]int
	// written is what it says in both versions, where that differs.
	written string
}

// An item is an activity that means something by itself.
type item struct {
	*system.Activity
	part
	// elsewhere is its file, unless that is the process's own.
	elsewhere string
	// partner is the same item in the other version, and order its own position.
	partner *item
	order   int
}

func (v *version) items() (items []*item) {
	for _, a := range v.info.Activities {
		p := v.parts[a.ID]
		isStep := a.Shape == system.Basic && a.Tag != "empty" || a.Shape == system.Event || a.Shape == system.Handler || a.Shape == system.Gateway
		if v.owned[p.element] == a && (isStep || p.content != "" || p.condition != "" || a.Shape == system.Place) || v.info.Language == system.Net && a.Work {
			it := &item{Activity: a, part: p, order: len(items)}
			if a.File != v.info.File {
				it.elsewhere = a.File
			}
			items = append(items, it)
		}
	}
	return items
}

func (it *item) String() string {
	switch {
	case it.Tag == "invoke" && it.Port != nil:
		return "the call of " + it.Port.String()
	case it.Tag == "sequenceFlow":
		return "the flow " + it.Label
	case it.Name != "":
		return fmt.Sprintf("the %s %q", it.Tag, it.Name)
	case it.Port != nil:
		return "the " + it.Tag + " of " + it.Port.String()
	default:
		return "the " + it.Tag
	}
}

func (it *item) at(line int) string {
	if it.elsewhere != "" {
		return fmt.Sprintf("line %d of %s", line, it.elsewhere)
	}
	return fmt.Sprint("line ", line)
}

// likenesses say which items are the same one, from the surest on. "" matches nothing.
var likenesses = []func(*item) string{
	func(it *item) string { return it.Key + it.Label + it.content + it.condition },
	func(it *item) string { return it.String() + it.content + it.condition },
	func(it *item) string { return it.content + it.condition },
	func(it *item) string { return it.Name },
	func(it *item) string {
		if it.Port != nil {
			return ""
		}
		return it.Key
	},
	func(it *item) string {
		if it.Port == nil {
			return ""
		}
		return it.Port.String()
	},
}

func align(before, after []*item) {
	for _, likeness := range likenesses {
		waiting := map[string][]*item{}
		for _, it := range after {
			if key := likeness(it); it.partner == nil && key != "" {
				waiting[it.Tag+" "+key] = append(waiting[it.Tag+" "+key], it)
			}
		}
		for _, it := range before {
			if key := it.Tag + " " + likeness(it); it.partner == nil && len(waiting[key]) > 0 {
				it.partner, waiting[key] = waiting[key][0], waiting[key][1:]
				it.partner.partner = it
			}
		}
	}
}

// inPlace returns a longest list of items whose partners are in the same order.
func inPlace(items []*item) map[*item]bool {
	var tails []*item
	previous := map[*item]*item{}
	for _, it := range items {
		if it.partner == nil {
			continue
		}
		i, _ := slices.BinarySearchFunc(tails, it, func(a, b *item) int { return a.partner.order - b.partner.order })
		if i > 0 {
			previous[it] = tails[i-1]
		}
		if i == len(tails) {
			tails = append(tails, nil)
		}
		tails[i] = it
	}
	kept := map[*item]bool{}
	if len(tails) > 0 {
		for it := tails[len(tails)-1]; it != nil; it = previous[it] {
			kept[it] = true
		}
	}
	return kept
}

// changes lists what the edit did. It explains a verdict, and decides none.
func changes(versions [2]*version) (list []Change) {
	before, after := versions[0].items(), versions[1].items()
	align(before, after)
	kept := inPlace(before)
	for _, it := range before {
		if it.partner != nil {
			moved := (!kept[it] || surroundings(it.Activity) != surroundings(it.partner.Activity)) && versions[0].info.Language == system.BPEL
			list = append(list, it.changes(moved)...)
		} else if it.Shape != system.Place || it.condition != "" {
			list = append(list, Change{Text: fmt.Sprintf("%s at %s is gone", it, it.at(it.Line)), Lines: [2]int{it.Line, 0}})
		}
	}
	for _, it := range after {
		if it.partner == nil && (it.Shape != system.Place || it.condition != "") {
			list = append(list, Change{Text: fmt.Sprintf("%s at %s is new", it, it.at(it.Line)), Lines: [2]int{0, it.Line}})
		}
	}
	list = append(list, linkChanges(versions)...)
	slices.SortStableFunc(list, func(a, b Change) int { return cmp.Or(a.Lines[0], a.Lines[1]) - cmp.Or(b.Lines[0], b.Lines[1]) })
	return list
}

// surroundings returns the shape of the nearest choice, loop, flow or handler around an activity.
func surroundings(a *system.Activity) system.Shape {
	for a = a.Parent; a != nil; a = a.Parent {
		if a.Shape != system.Sequence && a.Shape != system.Scope {
			return a.Shape
		}
	}
	return system.Sequence
}

// linkChanges lists the links of a process and the arcs of a net that only one version has.
func linkChanges(versions [2]*version) (list []Change) {
	if versions[0].info.Language == system.BPMN { // its flows are items
		return nil
	}
	ends := func(e system.Edge) string { return fmt.Sprintf("from %q to %q", e.From.Title(), e.To.Title()) }
	for i, v := range versions {
		others := map[string]bool{}
		for _, e := range versions[1-i].info.Edges {
			others[ends(e)], others[fmt.Sprint(e.From.ID, e.To.ID, e.Name)] = true, true
		}
		for _, e := range v.info.Edges {
			if !others[ends(e)] && !others[fmt.Sprint(e.From.ID, e.To.ID, e.Name)] {
				c := Change{Text: fmt.Sprintf("the link %s at line %d is %s", ends(e), e.To.Line, [2]string{"gone", "new"}[i])}
				c.Lines[i] = e.To.Line
				list = append(list, c)
			}
		}
	}
	return list
}

func (it *item) changes(moved bool) (list []Change) {
	p := it.partner
	if it.condition != p.condition {
		lines := [2]int{cmp.Or(it.line, it.Line), cmp.Or(p.line, p.Line)}
		list = append(list, Change{fmt.Sprintf("the condition at %s was %s, and at %s is %s",
			it.at(lines[0]), cmp.Or(it.condition, "absent"), p.at(lines[1]), cmp.Or(p.condition, "absent")), lines, it.condition + " " + p.condition})
	}
	c := Change{Lines: [2]int{it.Line, p.Line}}
	switch {
	case it.content != p.content && digest.ReplaceAllString(it.content, "") == digest.ReplaceAllString(p.content, ""):
		c.Text = "uses a transformation whose file has changed"
	case it.content != p.content && it.Parent == nil:
		c.Text = "has other declarations or settings"
	case it.content != p.content:
		c.Text, c.written = "has changed", it.content+" "+p.content
	case moved:
		c.Text = "has moved"
	case it.Shape == system.Place && it.Label != p.Label:
		c.Text = "leads " + p.Label
	case it.Name != p.Name:
		c.Text = fmt.Sprintf("is renamed %q", p.Name)
	default:
		return list
	}
	c.Text = fmt.Sprintf("%s at %s %s (%s in the new version)", it, it.at(it.Line), c.Text, p.at(p.Line))
	return append(list, c)
}
