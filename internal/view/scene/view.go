package scene

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// room is how many activities are shown one by one. With the folds between
// them that makes a picture of two or three screens.
const room = 30

// graphRoom is the same for diagrams and nets, whose elements cannot be folded
// into blocks, and for a picture that has nothing to focus on.
const graphRoom = 90

// A view says which activities are shown. Both lists are by Activity.ID.
type view struct {
	// kept activities have a node of their own. Open ones are kept or have a
	// kept one within, and are not folded.
	kept, open []bool
	// size counts the basic activities at and within each one.
	size []int
}

// chooseView keeps everything if it fits. Otherwise it keeps what breaks the
// rule and then, while there is room, what the rule names, the run's messages
// and the rest of the run; of each, the latest first.
func chooseView(info *system.Info, run *trail) *view {
	n := len(info.Activities)
	v := &view{kept: make([]bool, n), open: make([]bool, n), size: sizes(info)}
	v.open[0] = true
	left := room
	if info.Language == system.BPMN || info.Language == system.Net || len(run.order) == 0 {
		left = graphRoom
	}
	if v.size[0] <= left {
		for _, a := range info.Activities {
			v.keep(a)
		}
		return v
	}
	for _, a := range byImportance(info, run, left) {
		v.keep(a)
	}
	v.keepNeighbours(info, graphRoom)
	return v
}

// byImportance lists at most n activities. It leaves out a whole class of less
// important ones when only a part of it would fit.
func byImportance(info *system.Info, run *trail, n int) []*system.Activity {
	if len(run.order) == 0 {
		return info.Activities[:n]
	}
	var classes [4][]*system.Activity
	for _, a := range slices.Backward(run.order) {
		class := 3
		switch v := &run.at[a.ID]; {
		case v.tone == decisive:
			class = 0
		case v.tone > passed:
			class = 1
		case v.message:
			class = 2
		}
		classes[class] = append(classes[class], a)
	}
	var list []*system.Activity
	for i, class := range classes {
		if i == len(classes)-1 && len(list)+len(class) > n && len(list) > 0 && len(class) > 0 && class[0].Parent != nil && class[0].Parent.Shape != system.Graph {
			break
		}
		list = append(list, class...)
	}
	return list[:min(len(list), n)]
}

func (v *view) keep(a *system.Activity) {
	v.kept[a.ID] = true
	for ; a != nil && !v.open[a.ID]; a = a.Parent {
		v.open[a.ID] = true
	}
}

// keepNeighbours keeps up to n members of graphs that are next to a kept one,
// so that places join their transitions and the ways not taken show.
func (v *view) keepNeighbours(info *system.Info, n int) {
	was := slices.Clone(v.kept)
	for _, e := range info.Edges {
		for _, pair := range [][2]*system.Activity{{e.From, e.To}, {e.To, e.From}} {
			if a := pair[1]; n > 0 && was[pair[0].ID] && !v.kept[a.ID] && a.Parent != nil && a.Parent.Shape == system.Graph {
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

// onlyOpenChild returns the child through which all that is shown of a lies, or nil.
func (v *view) onlyOpenChild(a *system.Activity) *system.Activity {
	var only *system.Activity
	for _, c := range a.Children {
		if v.open[c.ID] {
			if only != nil {
				return nil
			}
			only = c
		}
	}
	return only
}
