package scene

import "github.com/bpelcheck/bpelcheck/internal/system"

// Flows says, for each of Info.Edges, which activity it stands for, or nil. The
// flows of a diagram hold tokens and can be to blame, but are drawn as arrows.
func Flows(info *system.Info) []*system.Activity {
	// A process that may call itself is there twice, so a file does not tell flows apart.
	type key struct {
		callee   *system.Activity
		file, id string
	}
	callees := Callees(info)
	places := map[key]*system.Activity{}
	for _, a := range info.Activities {
		if a.Shape == system.Place && len(a.Aliases) > 0 {
			places[key{callees[a.ID], a.File, a.Aliases[0]}] = a
		}
	}
	flows := make([]*system.Activity, len(info.Edges))
	for i, e := range info.Edges {
		if e.From.Shape != system.Place && e.To.Shape != system.Place {
			flows[i] = places[key{callees[e.From.ID], e.From.File, e.Name}]
		}
	}
	return flows
}

// Callees says, by Activity.ID, in which called process an activity lies, or nil. Such
// a process comes from another file. It has the root as its parent, but is not among its children.
func Callees(info *system.Info) []*system.Activity {
	callees, own := make([]*system.Activity, len(info.Activities)), map[*system.Activity]bool{}
	for _, a := range info.Activities {
		switch {
		case a.Parent == nil:
			for _, child := range a.Children {
				own[child] = true
			}
		case a.Parent.Parent != nil:
			callees[a.ID] = callees[a.Parent.ID]
		case a.Shape == system.Graph && !own[a]:
			callees[a.ID] = a
		}
	}
	return callees
}
