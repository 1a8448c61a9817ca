package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A separation is the SeparateFrom that a pattern is a part of.
type separation struct {
	sentence string
	// earlier are the steps after which the pattern forbids others.
	earlier []system.StepID
}

// separate returns the tree that a pattern means in the model. Who may perform an
// activity is written there, so SeparateFrom comes down to this: once a step of one
// side has happened, no step of the other follows that the same person may perform.
func (b *Binding) separate(p *propols.Pattern, n *scope) *propols.Expr {
	if p.Kind != patterns.SeparateFrom {
		return &propols.Expr{Pattern: p}
	}
	if b.separations == nil {
		b.separations = map[*propols.Pattern]*separation{}
		b.assumes = append(b.assumes, "Roles, groups and lanes of different names have no member in common, and no task is handed on.")
	}
	all := &propols.Expr{Op: propols.And}
	for _, sides := range [][2]propols.Event{{p.P[0], p.Q[0]}, {p.Q[0], p.P[0]}} {
		// This part is always true, and vacuous unless the second side follows the first.
		never := propols.Pattern{Kind: patterns.Absent, Scope: patterns.Between, P: []propols.Event{n.make("by", "nobody", nil)}, Open: sides[0], Close: sides[1]}
		all.Args = append(all.Args, &propols.Expr{Pattern: &never})
		later := n.resolve(sides[1]).Steps
		for _, group := range byPerformer(b.info, n.resolve(sides[0]).Steps) {
			at := b.info.Steps[group[0]].At
			same := slices.DeleteFunc(slices.Clone(later), func(id system.StepID) bool { return !mayShare(at, b.info.Steps[id].At) })
			if len(same) == 0 {
				continue
			}
			part := &propols.Pattern{Kind: patterns.Absent, Scope: patterns.After}
			part.Open, part.P = both(sides[0], n.make("by", performer(at), group)), []propols.Event{both(sides[1], n.make("by", "perhaps the same person", same))}
			b.separations[part] = &separation{p.String(), group}
			all.Args = append(all.Args, &propols.Expr{Pattern: part})
		}
	}
	return all
}

func both(a, b propols.Event) propols.Event {
	return propols.Event{{Kind: propols.AllOf, Compound: &propols.Compound{Events: []propols.Event{a, b}}}}
}

// byPerformer groups the steps whose activities say the same about who performs them.
func byPerformer(info *system.Info, steps []system.StepID) (groups [][]system.StepID) {
	place := map[string]int{}
	for _, id := range steps {
		at := info.Steps[id].At
		key := fmt.Sprintf("%q %q %q", at.Assignees, at.Roles, at.Lanes)
		if _, ok := place[key]; !ok {
			place[key], groups = len(groups), append(groups, nil)
		}
		groups[place[key]] = append(groups[place[key]], id)
	}
	return groups
}

// mayShare reports whether one person may perform both activities. They are known to
// differ only where they can be compared: person with person, role with role, or lane with lane.
func mayShare(a, b *system.Activity) bool {
	switch {
	case len(a.Assignees) > 0 || len(b.Assignees) > 0:
		return mayMeet(a.Assignees, b.Assignees)
	case len(a.Roles) > 0 && len(b.Roles) > 0:
		return mayMeet(a.Roles, b.Roles)
	case len(a.Lanes) == 0 || len(b.Lanes) == 0:
		return true
	}
	// A lane holds those within it.
	own := func(a *system.Activity) []string { return append(slices.Clip(a.Roles), a.Lanes[len(a.Lanes)-1]) }
	return mayMeet(own(a), b.Lanes) || mayMeet(own(b), a.Lanes)
}

func mayMeet(a, b []string) bool {
	return len(a) == 0 || len(b) == 0 || slices.ContainsFunc(a, func(x string) bool {
		return slices.ContainsFunc(b, func(y string) bool {
			return x == system.Anybody || y == system.Anybody || names.Fold(x) == names.Fold(y)
		})
	})
}

// performer says who performs an activity.
func performer(a *system.Activity) string {
	switch {
	case slices.Contains(a.Assignees, system.Anybody), len(a.Assignees) == 0 && slices.Contains(a.Roles, system.Anybody):
		return "somebody who is chosen at run time"
	case len(a.Assignees) > 0:
		return strings.Join(a.Assignees, " or ")
	case len(a.Roles) > 0:
		return "the role " + strings.Join(a.Roles, " or ")
	case len(a.Lanes) > 0:
		return "the lane " + a.Lanes[len(a.Lanes)-1]
	}
	return "anybody"
}

// explain names the two activities of a run that one person may perform.
func (s *separation) explain(t *engine.Trace, b *Binding) string {
	first := b.info.Steps[s.earlier[0]].At
	if t == nil || t.Offence < 0 || t.Offence >= len(t.Steps) {
		return fmt.Sprintf("One person may perform both sides of “%s”.", s.sentence)
	}
	if i := slices.IndexFunc(t.Steps, func(id system.StepID) bool { return slices.Contains(s.earlier, id) }); i >= 0 {
		first = b.info.Steps[t.Steps[i]].At
	}
	second := b.info.Steps[t.Steps[t.Offence]].At
	return fmt.Sprintf("One person may perform both %q, which goes to %s, and %q, which goes to %s.", first.Title(), performer(first), second.Title(), performer(second))
}
