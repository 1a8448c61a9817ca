package scene

import "github.com/bpelcheck/bpelcheck/internal/system"

// Flows says, for each of Info.Edges, which activity it stands for, or nil. The
// flows of a diagram hold tokens and can be to blame, but are drawn as arrows.
func Flows(info *system.Info) []*system.Activity {
	type key struct{ file, id string }
	places := map[key]*system.Activity{}
	for _, a := range info.Activities {
		if a.Shape == system.Place && len(a.Aliases) > 0 {
			places[key{a.File, a.Aliases[0]}] = a
		}
	}
	flows := make([]*system.Activity, len(info.Edges))
	for i, e := range info.Edges {
		if e.From.Shape != system.Place && e.To.Shape != system.Place {
			flows[i] = places[key{e.From.File, e.Name}]
		}
	}
	return flows
}
