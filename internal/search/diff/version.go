package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A version is one side of a comparison.
type version struct {
	*text
	model system.Model
	info  *system.Info
	// guards is indexed by step, and nil for one that tests nothing.
	guards []*guard
	// literals has what each term is compared with.
	literals map[string][]value
}

// A guard is what has to be true for a step.
type guard struct {
	*condition
	// opposite is the step for the test's other answer, or Tau if there is none.
	opposite system.StepID
}

func newVersion(model system.Model) *version {
	return &version{text: readText(model.Info()), model: model, info: model.Info(), literals: map[string][]value{}}
}

// outline spells the files, and the steps that the files around them add.
func (v *version) outline() string {
	var b strings.Builder
	b.WriteString(v.whole)
	for _, s := range v.info.Steps[1:] {
		fmt.Fprintln(&b, s.Kind, s.At.ID, s.Fault, s.Injected, s.At.Port != nil && s.At.Port.TwoWay)
	}
	for _, e := range v.info.Edges {
		fmt.Fprintln(&b, e.From.ID, e.To.ID)
	}
	return b.String()
}

// readGuards finds the guard of each step. A flow with only a label is an answer
// to its gateway's question, which titles gives by the gateway's key.
func (v *version) readGuards(titles map[string]string) {
	v.guards = make([]*guard, len(v.info.Steps))
	type answer struct {
		at      *system.Activity
		assumed string
	}
	answers, defaults := map[answer]system.StepID{}, map[*system.Activity]string{}
	for i, s := range v.info.Steps {
		answers[answer{s.At, s.Assumed}] = system.StepID(i)
	}
	for _, e := range v.info.Edges {
		if e.Name != "" && v.parts[e.From.ID].element.Attr("default") == e.Name {
			defaults[e.From] = "to " + e.To.Title()
		}
	}
	others, earlier := map[*system.Activity]*condition{}, map[*system.Activity][]*condition{}
	for at := range defaults {
		others[at] = &condition{op: "or"}
	}
	for i, s := range v.info.Steps {
		var g guard
		if text, ok := strings.CutSuffix(s.Assumed, " is true"); ok {
			g = guard{parseCondition(text), answers[answer{s.At, text + " is false"}]}
			if s.At.Tag == "exclusiveGateway" { // it takes the first flow whose condition is true
				missed := negation(&condition{op: "or", args: slices.Clip(earlier[s.At])})
				earlier[s.At] = append(earlier[s.At], g.condition)
				g.condition = &condition{op: "and", args: []*condition{g.condition, missed}}
			}
		} else if text, ok := strings.CutSuffix(s.Assumed, " is false"); ok {
			g = guard{negation(parseCondition(text)), answers[answer{s.At, text + " is true"}]}
		} else if s.Kind == system.Branch && s.Note != "" && s.Note == defaults[s.At] {
			v.guards[i] = &guard{condition: negation(others[s.At])}
			continue
		} else if s.Kind == system.Branch && s.Link != "" {
			g.condition = flag(fmt.Sprintf("%q at %q", strings.ToLower(s.Link), cmp.Or(titles[s.At.Key], s.At.Title())))
		} else {
			continue
		}
		v.guards[i] = &g
		g.comparisons(func(c *condition) { v.literals[c.term] = append(v.literals[c.term], c.with) })
		if rest := others[s.At]; rest != nil {
			rest.args = append(rest.args, g.condition)
		}
	}
}

// event is the word for a step that those around the process can notice: a
// message, call or task, an event with a trigger, or a wait. It is "" for any other.
func (v *version) event(s *system.Step) string {
	switch {
	case s.Kind == system.Reply && s.Fault != "":
		return s.Event() + "(fault " + s.Fault + ")"
	case s.IsListed():
		return s.Event()
	case s.Kind == system.Alarm:
		return "alarm(" + v.trigger(s.At) + ")"
	case !s.Effect || s.Kind == system.Fault:
		return ""
	case s.At.Tag == "wait":
		return "wait(" + v.trigger(s.At) + ")"
	case s.At.Shape == system.Event && s.At.Label != "" && s.At.Label != "link":
		direction := ""
		if s.At.Tag == "endEvent" || strings.HasSuffix(s.At.Tag, "ThrowEvent") {
			direction = "throw-"
		}
		return direction + s.At.Label + "(" + cmp.Or(v.trigger(s.At), s.At.Name) + ")"
	}
	return ""
}

// effect is the word for a step that can do anything at all, such as write a
// variable. It has all that is written of the activity and of those around it.
func (v *version) effect(s *system.Step) string {
	w := v.event(s)
	switch {
	case s.At == nil || s.OnDemand && w == "":
		return ""
	case s.Kind == system.Fault:
		w = s.Event()
	case w != "":
	case s.Kind == system.Response, s.Kind == system.Leave && s.At.Shape == system.Basic:
		w = fmt.Sprint("end ", s.Failed != nil)
	case s.Kind == system.Branch && s.At.Shape == system.Loop && s.When == "" && s.Assumed == "":
		w = s.Note // the counter moves on
	case s.Effect && s.At.Shape != system.Gateway && (v.parts[s.At.ID].content != "" || s.At.Shape == system.Basic && s.At.Tag != "empty"):
		w = s.At.Tag
	default:
		return ""
	}
	w += " " + s.At.Tag
	for a := s.At; a != nil; a = a.Parent {
		// What the root says is the same for all steps, and is compared once.
		if content := v.parts[a.ID].content; content != "" && a.Parent != nil {
			w += "\n" + content
		}
	}
	return w
}

// contents is the set of what the elements say, whether or not a step shows it.
func (v *version) contents() map[string]bool {
	set := map[string]bool{}
	for _, p := range v.parts {
		set[p.content] = true
	}
	delete(set, "")
	return set
}
