package rules

import (
	"cmp"
	"fmt"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// describe says what happens at a step, in words that can follow the activity's name.
func describe(s *system.Step) string {
	switch s.Kind {
	case system.Silent:
		return cmp.Or(s.Note, "goes on")
	case system.Receive:
		return "receives " + s.At.Port.String()
	case system.Reply:
		if s.Fault != "" {
			return "answers " + s.At.Port.String() + " with the fault " + s.Fault
		}
		return "answers " + s.At.Port.String()
	case system.Invoke:
		return "calls " + s.At.Port.String()
	case system.Response:
		return "the call succeeds"
	case system.Call:
		return "calls " + s.At.Calls[0]
	case system.Enter:
		return "starts"
	case system.Leave:
		if s.Failed != nil {
			return noted("ends in a fault", s.Note)
		}
		return "is done"
	case system.Fault:
		return noted(describeFault(s), s.Note)
	case system.Recovery:
		return s.Note
	case system.Alarm:
		return "time runs out"
	case system.Branch, system.Link:
		return describeChoice(s)
	}
	return noted(cmp.Or(actions[s.At.Tag], "takes place"), s.Note)
}

var actions = map[string]string{
	"assign": "sets variables", "empty": "does nothing", "wait": "waits",
	"exit": "stops the process", "terminate": "stops the process",
	"compensate": "starts undoing finished work", "compensateScope": "starts undoing finished work",
}

func describeFault(s *system.Step) string {
	switch {
	case s.Fault == "unforeseen" && !s.Injected:
		return "passes the fault on"
	case s.Fault == "unforeseen":
		return "fails unexpectedly"
	case s.Injected:
		return "fails with " + s.Fault
	}
	return "raises the fault " + s.Fault
}

func describeChoice(s *system.Step) string {
	switch {
	case s.Link != "" && s.When != "" && s.When != s.Link:
		return fmt.Sprintf("takes the link %s, as %s is true", s.Link, s.When)
	case s.Link != "":
		return noted("takes the link "+s.Link, s.Note)
	case s.When != "":
		return noted(s.When+" is true", s.Note)
	case s.Note == "else" && s.At.Label != "" && s.At.Label != "else":
		return s.At.Label + " is false"
	case s.Note == "else":
		return "takes the other branch"
	}
	return cmp.Or(s.Note, "takes this branch")
}

func noted(text, note string) string {
	if note == "" {
		return text
	}
	return text + ": " + note
}

// describeEnd says how a run ends.
func describeEnd(o system.Outcome) string {
	return [...]string{
		system.Completed: "the process ends normally",
		system.Handled:   "the process ends in its fault handler",
		system.Faulted:   "the process ends with a fault that nothing handles",
		system.Exited:    "the process is stopped",
		system.Stuck:     "the process is stuck",
		system.Endless:   "the process goes on for ever",
	}[o]
}
