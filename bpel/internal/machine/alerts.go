package machine

import (
	"fmt"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

func (m *Machine) activity(u *unit) *system.Activity { return m.Catalog.Info.Activities[u.node.ID] }

// Waits lists the activities that wait for a link or for an isolated scope.
func (s *State) Waits(buf []system.Wait) []system.Wait {
	s.visit(s.root, func(u *unit, p phase) {
		switch {
		case p == joining:
			if l := s.unsettled(u); l != nil {
				buf = append(buf, system.Wait{At: s.activity(u), For: fmt.Sprintf("the link %q", l.Name)})
			}
		case p == entering && u.kind == tree.Scope:
			if x := s.excluded(u); x != nil {
				buf = append(buf, system.Wait{At: s.activity(u), For: fmt.Sprintf("the isolated scope %q", s.activity(x).Title())})
			}
		}
	})
	return buf
}

// Alerts lists how the state breaks the check at hand.
func (s *State) Alerts(buf []system.Alert) []system.Alert {
	switch {
	case s.Aspect == system.OpenRequests:
		return s.missingReplies(buf)
	case s.Aspect == system.UnsetReads && s.Plan != nil:
		s.visit(s.root, func(u *unit, p phase) {
			if p == acting && !u.startsAtEntry() || p == entering && u.startsAtEntry() {
				buf = s.unsetReads(u, buf)
			}
		})
	}
	return buf
}

func (s *State) unsetReads(u *unit, buf []system.Alert) []system.Alert {
	if !u.writes {
		return buf
	}
	for _, v := range s.Plan.Alerts(s.env(u), s.Catalog.Original(u.node), nil) {
		at := s.activity(u)
		who := fmt.Sprintf("The %s %q", at.Tag, at.Name)
		if u.node.Cond != nil {
			who = "The condition"
		} else if at.Name == "" {
			who = "The " + at.Tag
		}
		buf = append(buf, system.Alert{At: at, Part: v.Name, Message: fmt.Sprintf("%s reads the variable %q, which nothing has written yet.", who, v.Name)})
	}
	return buf
}
