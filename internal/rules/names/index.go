// Package names finds the steps of a model that a name or selector matches.
package names

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// An Index answers for one model. Its tables are built when first needed, each
// in one pass, after which a name without a wildcard costs as much as it matches.
// It belongs to one goroutine.
type Index struct {
	info    *system.Info
	broader func(concept string) []string
	tables  map[string]*table
	// meanings are the steps of the bare names that have been listed.
	meanings map[string][]system.StepID
	// place and after give, by activity, the range of places within it.
	place, after []int32
	byPlace      []*system.Activity
	// hasStart says, by activity, whether a step is marked as its start.
	hasStart []bool
}

// New returns the index of a model. Unless it is nil, broader lists the other
// concepts that an operation with a given concept also falls under.
func New(info *system.Info, broader func(concept string) []string) *Index {
	n := len(info.Activities)
	x := &Index{
		info: info, broader: broader, tables: map[string]*table{}, meanings: map[string][]system.StepID{},
		place: make([]int32, n), after: make([]int32, n), byPlace: make([]*system.Activity, n),
	}
	x.number()
	x.hasStart = make([]bool, n)
	for i := range info.Steps {
		if s := &info.Steps[i]; s.Started {
			x.hasStart[s.At.ID] = true
		}
	}
	return x
}

// number relies only on parents coming before their children.
func (x *Index) number() {
	all := x.info.Activities
	size := make([]int32, len(all))
	for i := len(all) - 1; i >= 0; i-- {
		size[i]++
		if p := all[i].Parent; p != nil {
			size[p.ID] += size[i]
		}
	}
	var top int32
	for i, a := range all {
		next := &top
		if a.Parent != nil {
			next = &x.after[a.Parent.ID]
		}
		x.place[i], x.after[i] = *next, *next+1
		x.byPlace[*next] = a
		*next += size[i]
	}
}

// The tables that are not simply those of a selector's prefix.
const (
	requests  = "request"
	scopes    = "scope"
	processes = "process"
	// wide, after the name of a table of ports, adds port types and concepts.
	wide = "+"
)

func (x *Index) table(kind string) *table {
	if t, ok := x.tables[kind]; ok {
		return t
	}
	t := newTable()
	for id := 1; id < len(x.info.Steps); id++ {
		x.listStep(t, kind, system.StepID(id))
	}
	for _, a := range x.info.Activities {
		x.listWritten(t, kind, a)
	}
	x.tables[kind] = t.seal()
	return t
}

func (x *Index) listStep(t *table, kind string, id system.StepID) {
	s := &x.info.Steps[id]
	if s.At == nil {
		return
	}
	here := hit{place: x.place[s.At.ID], step: id}
	kind, isWide := strings.CutSuffix(kind, wide)
	if s.At.Port != nil && atPort(kind, s) {
		x.addPort(t, s.At.Port, isWide, here)
	}
	switch {
	case kind == "activity" && s.Effect, kind == "done" && s.Done, kind == "recovery" && s.Kind == system.Recovery,
		kind == string(Transition) && (s.Effect || s.Kind == system.Silent):
		x.addActivity(t, s.At, id)
	case kind == "started" && (s.Started || s.Effect && !x.hasStart[s.At.ID]):
		x.addActivity(t, s.At, id)
	case kind == "alarm" && s.Kind == system.Alarm && s.At.Parent != nil:
		x.addActivity(t, s.At.Parent, id)
	case kind == "failed" && s.Failed != nil:
		for a := s.At; a != nil && a != s.Failed.Parent; a = a.Parent {
			x.addActivity(t, a, id)
		}
	case kind == "call" && s.Kind == system.Call:
		for _, name := range s.At.Calls {
			t.add(tidy(name), here)
		}
	case (kind == "invoke" || kind == requests) && s.Kind == system.Call && s.At.Tag == "invoke":
		// A vendor step that is written as an invoke has PL.OP for its last name.
		if name := s.At.Calls[len(s.At.Calls)-1]; strings.Contains(name, ".") {
			t.add(tidy(name), here)
		}
	case kind == "fault" && s.Kind != system.Reply && !s.IsCatch(), kind == "catch" && s.IsCatch():
		t.add(tidy(s.Fault), here)
	case kind == "catch" && s.Effect:
		for _, fault := range s.At.Catches {
			t.add(tidy(fault), here)
		}
	case kind == "kind" && s.Effect:
		for _, k := range s.At.Kinds {
			t.add(string(k), here)
		}
	case kind == "lane" && s.Effect:
		here.label = true
		for _, lane := range lanes(s.At) {
			t.add(tidy(lane), here)
		}
	case kind == "link":
		t.add(tidy(s.Link), here)
	case kind == "when":
		t.add(squeeze(s.When), here)
	}
}

// lanes lists the names by which lane: matches an activity. Gateways and events
// are drawn in lanes too, but nobody performs them.
func lanes(a *system.Activity) []string {
	if a.Shape == system.Gateway || a.Shape == system.Event {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(a.Lanes, a.Roles), func(name string) bool { return name == system.Anybody })
}

// atPort reports whether a selector of this kind, with the name of the port, matches s.
func atPort(kind string, s *system.Step) bool {
	switch kind {
	case requests:
		return s.IsRequest()
	case "receive":
		return s.Kind == system.Receive
	case "invoke":
		return s.Kind == system.Invoke
	case "response":
		return s.Kind == system.Response
	case "reply":
		return s.Kind == system.Reply
	case "reply-ok":
		return s.Kind == system.Reply && s.Fault == ""
	case "reply-fault":
		return s.Kind == system.Reply && s.Fault != ""
	case "recovery":
		return s.Kind == system.Recovery
	case "failed":
		return s.Failed != nil && s.At.Tag == "invoke"
	}
	return false
}

// listWritten adds the names that are spelt right even if no step has them.
func (x *Index) listWritten(t *table, kind string, a *system.Activity) {
	here := hit{place: x.place[a.ID], step: system.Tau}
	switch kind {
	case scopes:
		x.addActivity(t, a, system.Tau)
		fallthrough
	case processes:
		if a.Parent == nil || a.Parent.Process != a.Process {
			t.add(tidy(a.Process), here)
		}
	case string(Place):
		if a.Shape == system.Place {
			x.addActivity(t, a, system.Tau)
		}
	case "failed":
		if a.Work {
			x.addActivity(t, a, system.Tau)
		}
	case "fault":
		if a.Tag == "catch" {
			t.add(tidy(LocalName(a.Label)), here)
		}
	}
}

func (x *Index) addActivity(t *table, a *system.Activity, id system.StepID) {
	h := hit{place: x.place[a.ID], step: id, label: true}
	t.add(tidy(a.Name), h)
	for _, alias := range a.Aliases {
		h.label = strings.Contains(tidy(alias), " ") // an id has no spaces
		t.add(tidy(alias), h)
	}
}

func (x *Index) addPort(t *table, p *system.Port, isWide bool, h hit) {
	if !isWide {
		t.add(tidy(p.String()), h)
		return
	}
	for _, name := range PortNames(p, x.broader) {
		t.add(tidy(name), h)
	}
}

// PortNames lists every A.B that names the port: partner link or port type,
// then operation or concept. The first is the plain PL.OP.
func PortNames(p *system.Port, broader func(concept string) []string) []string {
	seconds := []string{p.Operation}
	for _, ref := range p.Concepts {
		seconds = append(seconds, LocalName(ref))
		if broader != nil {
			seconds = append(seconds, broader(LocalName(ref))...)
		}
	}
	var list []string
	for _, second := range seconds {
		list = append(list, (&system.Port{PartnerLink: p.PartnerLink, Operation: second}).String())
		if p.PortType != "" {
			list = append(list, p.PortType+"."+second)
		}
	}
	return list
}

// LocalName returns the last part of a URI or a qualified name.
func LocalName(ref string) string { return ref[strings.LastIndexAny(ref, "#/:}")+1:] }
