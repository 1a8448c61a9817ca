package workbench

import (
	"maps"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// An offer has the selectors that the builder suggests for one process. Each matches something there.
type offer struct {
	// Picks has, by activity, those that name it, the best first.
	Picks [][]pick `json:"picks"`
	// General are the rest: aliases, kinds, lanes and ends.
	General []string `json:"general"`
}

type pick struct {
	Selector string `json:"selector"`
	Shared   bool   `json:"shared,omitempty"`
}

func newOffer(info *system.Info, files []*propols.File, target string) offer {
	index, aliases, general := names.New(info, nil), map[string]bool{}, map[string]bool{}
	add := func(s propols.Selector, meaning ...propols.Selector) {
		if m := index.Resolve(meaning); len(m.Steps)+len(m.Ends) > 0 {
			general[s.String()] = true
		}
	}
	for _, f := range files {
		for _, alias := range f.Events {
			aliases[alias.Name] = true
			if sameFile(f.Path, target) {
				add(propols.Selector{Name: alias.Name}, f.Expand(alias.Event)...)
			}
		}
	}
	groups := map[propols.Selector]bool{}
	for _, a := range info.Activities {
		for _, kind := range a.Kinds {
			groups[propols.Selector{Kind: propols.OfKind, Name: string(kind)}] = true
		}
		for _, lane := range slices.Concat(a.Lanes, a.Roles) {
			groups[propols.Selector{Kind: propols.Lane, Name: lane}] = lane != system.Anybody
		}
	}
	for _, kind := range []propols.Kind{propols.Invoke, propols.Receive, propols.Reply, propols.Failed, propols.Fault, propols.Catch} {
		groups[propols.Selector{Kind: kind, Name: "*"}] = true
	}
	for _, outcome := range system.OutcomeNames[:system.Endless] {
		groups[propols.Selector{Kind: propols.End, Name: outcome}] = true
	}
	for s, wanted := range groups {
		if wanted {
			add(s, s)
		}
	}
	o := offer{General: slices.Sorted(maps.Keys(general))}
	for _, list := range index.Picks(aliases) {
		picks := []pick{}
		for _, p := range list {
			picks = append(picks, pick(p))
		}
		o.Picks = append(o.Picks, picks)
	}
	return o
}
