package scene

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Folding says which activities are shown. Its lists are by Activity.ID.
type Folding struct {
	// Kept activities have a node of their own. Open ones are kept or have a
	// kept one within, and are not folded.
	Kept, Open []bool
	// Size counts the basic activities at and within each one.
	Size []int
}

// Fold keeps everything if there is room for so many activities. Otherwise it
// keeps what breaks the rule and then, while there is room, what the rule names,
// the run's messages and the rest of the run; of each, the latest first. A scene
// in which nothing is lit keeps the outermost activities.
func (s *Scene) Fold(room int) *Folding {
	n := len(s.Info.Activities)
	v := &Folding{Kept: make([]bool, n), Open: make([]bool, n), Size: sizes(s.Info)}
	v.Open[0] = true
	kept := s.Info.Activities
	switch {
	case v.Size[0] <= room:
	case s.Blank():
		kept = outermost(s.Info, room)
	default:
		kept = s.byImportance(room)
	}
	for _, a := range kept {
		v.keep(a)
	}
	v.keepNeighbours(s.Info, room)
	return v
}

// Blank reports whether nothing is lit.
func (s *Scene) Blank() bool { return len(s.order) == 0 }

// outermost lists at most n activities, level by level.
func outermost(info *system.Info, n int) []*system.Activity {
	list := []*system.Activity{info.Activities[0]}
	for i := 0; i < len(list) && len(list) < n; i++ {
		list = append(list, list[i].Children...)
	}
	return list[:min(len(list), n)]
}

// byImportance lists at most n activities. It leaves out a whole class of less
// important ones when only a part of it would fit.
func (s *Scene) byImportance(n int) []*system.Activity {
	var classes [4][]*system.Activity
	seen := map[*system.Activity]bool{}
	for _, a := range slices.Backward(s.order) {
		if seen[a] {
			continue
		}
		seen[a] = true
		class := 3
		switch v := s.At(a); {
		case v.Tone == Decisive:
			class = 0
		case v.Tone > Passed:
			class = 1
		case v.message:
			class = 2
		}
		classes[class] = append(classes[class], a)
	}
	list, rest := slices.Concat(classes[:3]...), classes[3]
	// Blocks can be folded as a whole, but the members of a graph can only be left out.
	inGraph := len(rest) > 0 && (rest[0].Parent == nil || rest[0].Parent.Shape == system.Graph)
	if len(list) == 0 || len(list)+len(rest) <= n || inGraph {
		list = append(list, rest...)
	}
	return list[:min(len(list), n)]
}

// Whole reports whether every child of an activity is shown.
func (v *Folding) Whole(a *system.Activity) bool {
	return !slices.ContainsFunc(a.Children, func(c *system.Activity) bool { return !v.Open[c.ID] })
}

func (v *Folding) keep(a *system.Activity) {
	v.Kept[a.ID] = true
	for ; a != nil && !v.Open[a.ID]; a = a.Parent {
		v.Open[a.ID] = true
	}
}

// keepNeighbours keeps up to n members of graphs that are next to a kept one,
// so that places join their transitions and the ways not taken show.
func (v *Folding) keepNeighbours(info *system.Info, n int) {
	was, flows := slices.Clone(v.Kept), Flows(info)
	for i, e := range info.Edges {
		if flows[i] != nil && was[flows[i].ID] { // an arrow needs its ends
			v.keep(e.From)
			v.keep(e.To)
		}
		for _, pair := range [][2]*system.Activity{{e.From, e.To}, {e.To, e.From}} {
			if a := pair[1]; n > 0 && was[pair[0].ID] && !v.Kept[a.ID] && a.Parent != nil && a.Parent.Shape == system.Graph {
				v.keep(a)
				n--
			}
		}
	}
}

func sizes(info *system.Info) []int {
	size := make([]int, len(info.Activities))
	for _, a := range slices.Backward(info.Activities) {
		if a.Work || a.Shape == system.Gateway || a.Shape == system.Event || a.Shape == system.Place && info.Language == system.Net {
			size[a.ID]++
		}
		if a.Parent != nil {
			size[a.Parent.ID] += size[a.ID]
		}
	}
	return size
}

// OnlyOpenChild returns the child through which all that is shown of a lies, or nil.
func (v *Folding) OnlyOpenChild(a *system.Activity) *system.Activity {
	var only *system.Activity
	for _, c := range a.Children {
		if v.Open[c.ID] {
			if only != nil {
				return nil
			}
			only = c
		}
	}
	return only
}
