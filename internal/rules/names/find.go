package names

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// Kinds of name that only the formulas of CTL have.
const (
	Transition propols.Kind = "transition"
	Place      propols.Kind = "place"
)

// IsWild reports whether the selector has a wildcard. In a condition a star
// may as well multiply, so there it counts as one only at either end.
func IsWild(s propols.Selector) bool {
	if s.Kind == propols.When {
		return strings.Contains(s.Process, "*") || strings.Trim(s.Name, "*") != s.Name
	}
	return strings.Contains(s.Process+s.Name, "*")
}

// A Match is what a selector matches in one model.
type Match struct {
	// Steps are sorted.
	Steps []system.StepID
	// Ends are the outcomes whose end: step is matched.
	Ends []system.Outcome
	// Places are what a name of the kind Place matches.
	Places []*system.Activity
	// Written is set if the selector names something, even if no step has it.
	Written bool
}

// Find resolves a selector. Aliases are the caller's business.
func (x *Index) Find(s propols.Selector) Match {
	if s.Kind == "end" {
		return ends(s.Name)
	}
	for _, q := range x.readings(s) {
		if hits := q.run(s); len(hits) > 0 {
			if s.Kind == propols.Bare && slices.ContainsFunc(hits, x.isStep) {
				hits = slices.DeleteFunc(hits, func(h hit) bool { return !x.isStep(h) })
			}
			return x.matchOf(hits, s.Kind == Place)
		}
	}
	return Match{}
}

// isStep tells a step from a gateway, and from the start of a container.
func (x *Index) isStep(h hit) bool {
	shape := x.byPlace[h.place].Shape
	return shape == system.Basic || shape == system.Event || shape != system.Gateway && x.info.Steps[h.step].Kind != system.Enter
}

func ends(pattern string) Match {
	var m Match
	for o := system.Completed; o < system.Endless; o++ {
		if Glob(pattern, o.String()) {
			m.Ends, m.Written = append(m.Ends, o), true
		}
	}
	return m
}

func (x *Index) matchOf(hits []hit, places bool) Match {
	m := Match{Written: true}
	for _, h := range hits {
		if h.step != system.Tau {
			m.Steps = append(m.Steps, h.step)
		} else if places {
			m.Places = append(m.Places, x.byPlace[h.place])
		}
	}
	slices.SortFunc(m.Places, func(a, b *system.Activity) int { return a.ID - b.ID })
	m.Places = slices.Compact(m.Places)
	slices.Sort(m.Steps)
	m.Steps = slices.Compact(m.Steps)
	return m
}

// A reading is one way to understand a selector.
type reading struct {
	*Index
	kind string
	fold bool
}

// readings lists the ways to understand s. The first that matches anything counts.
func (x *Index) readings(s propols.Selector) []reading {
	switch s.Kind {
	case propols.Bare:
		return x.twice(requests+wide, "reply"+wide, "activity")
	case "receive", "invoke", "response", "reply", "reply-ok", "reply-fault", "failed":
		return x.twice(string(s.Kind), string(s.Kind)+wide)
	}
	return x.twice(string(s.Kind))
}

// twice reads the tables with identifiers as they are written, and then folded.
func (x *Index) twice(kinds ...string) []reading {
	var list []reading
	for _, fold := range []bool{false, true} {
		for _, kind := range kinds {
			list = append(list, reading{x, kind, fold})
		}
	}
	return list
}

func (r reading) run(s propols.Selector) []hit {
	var lists [][]hit
	if r.kind == "when" {
		lists = r.conditions(squeeze(s.Name))
	} else {
		lists = r.path(r.kind, tidy(s.Name))
	}
	if s.Process != "" {
		lists = r.inside(r.path(scopes, tidy(s.Process)), lists)
	}
	return slices.Concat(lists...)
}

// conditions prefers the text as it stands, in which * multiplies.
func (r reading) conditions(text string) [][]hit {
	t := r.table("when")
	if list, ok := t.hits[text]; ok {
		return [][]hit{list}
	}
	return t.find(text)
}

// path looks up Name or Outer/Inner/Name. Names may hold slashes themselves, so
// each slash is tried in turn, the longest name first.
func (r reading) path(kind, text string) [][]hit {
	if found := r.name(kind, text); len(found) > 0 {
		return found
	}
	for i, c := range text {
		if c != '/' || i == 0 {
			continue
		}
		if found := r.name(kind, text[i+1:]); len(found) > 0 {
			return r.inside(r.path(scopes, text[:i]), found)
		}
	}
	return nil
}

// name looks up a name, which for an activity may be Process.Name.
func (r reading) name(kind, text string) [][]hit {
	found := r.lookup(kind, text)
	if kind != "activity" && kind != "started" && kind != "done" && kind != "failed" {
		return found
	}
	for i, c := range text {
		if c != '.' {
			continue
		}
		if owners := r.lookup(processes, text[:i]); len(owners) > 0 {
			found = append(found, r.inside(owners, r.lookup(kind, text[i+1:]))...)
		}
	}
	return found
}

// lookup always folds labels. In a formula, places and transitions count as identifiers.
func (r reading) lookup(kind, pattern string) [][]hit {
	t := r.table(kind)
	if r.fold {
		return t.loosely(pattern)
	}
	found := t.find(pattern)
	if kind == string(Place) || kind == string(Transition) {
		return found
	}
	for _, list := range t.loosely(pattern) {
		if labels := slices.DeleteFunc(slices.Clone(list), func(h hit) bool { return !h.label }); len(labels) > 0 {
			found = append(found, labels)
		}
	}
	return found
}

// inside keeps the hits that lie within one of the outer activities.
func (r reading) inside(outer, lists [][]hit) [][]hit {
	var kept [][]hit
	from := func(list []hit, place int32) int {
		i, _ := slices.BinarySearchFunc(list, place, func(h hit, p int32) int { return cmp.Compare(h.place, p) })
		return i
	}
	for _, o := range slices.Concat(outer...) {
		a, first := r.byPlace[o.place], o.place+1
		if len(a.Children) == 0 && a.Parent != nil && a.Parent.Process != a.Process {
			first = o.place // all that its process has here
		}
		for _, list := range lists {
			if part := list[from(list, first):from(list, r.after[a.ID])]; len(part) > 0 {
				kept = append(kept, part)
			}
		}
	}
	return kept
}
