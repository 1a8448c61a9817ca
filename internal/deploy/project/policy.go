package project

import (
	"cmp"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A Policy says what the engine does about a fault before the process sees it.
type Policy struct {
	Place
	ID string
	// Conditions are in the order of the file.
	Conditions []Condition
}

// A Condition chooses an action for a fault.
type Condition struct {
	Place
	// Fault is zero if no name is given.
	Fault Name
	// Test is an XPath expression about the fault, or empty.
	Test   string
	Action *Action
}

// An ActionKind is the name of the element that defines an action.
type ActionKind string

// The actions that bear on a process. The others dispose of rejected messages.
const (
	RetryAction       ActionKind = "retry"
	RethrowFault      ActionKind = "rethrowFault"
	Abort             ActionKind = "abort"
	ReplayScope       ActionKind = "replayScope"
	HumanIntervention ActionKind = "humanIntervention"
	JavaAction        ActionKind = "javaAction"
	// Undefined is the kind of an action that is referred to and defined nowhere.
	Undefined ActionKind = ""
)

// An Action is what is done about a fault. Actions can lead to each other in a circle.
type Action struct {
	Place
	ID   string
	Kind ActionKind
	// Retry is for a RetryAction, after which OnSuccess or OnFailure follows unless it is nil.
	Retry                Retry
	OnSuccess, OnFailure *Action
	// Choices are the actions that may follow a JavaAction.
	Choices []*Action
}

type policyFile struct {
	byID map[string]*Policy
	err  error
}

func readPolicies(path string) *policyFile {
	root, err := readXML(path)
	if err != nil {
		return &policyFile{err: err}
	}
	file := &policyFile{byID: map[string]*Policy{}}
	for _, e := range append([]*source.Element{root}, root.Children...) {
		if e.Name == "faultPolicy" && file.byID[attr(e, "id")] == nil {
			file.byID[attr(e, "id")] = readPolicy(e)
		}
	}
	return file
}

func readPolicy(e *source.Element) *Policy {
	p := &Policy{Place: placeOf(e), ID: attr(e, "id")}
	defined := actions{}
	for a := range e.Child("Actions").All("Action") {
		defined[attr(a, "id")] = &Action{Place: placeOf(a), ID: attr(a, "id")}
	}
	for a := range e.Child("Actions").All("Action") {
		defined.fill(a)
	}
	for fault := range e.Child("Conditions").All("faultName") {
		for c := range fault.All("condition") {
			action := cmp.Or(defined.at(c.Child("action"), "ref"), &Action{Place: placeOf(c)})
			p.Conditions = append(p.Conditions, Condition{placeOf(c), qualified(fault, fault.Attr("name")), c.Child("test").Value(), action})
		}
	}
	return p
}

// actions are those of one policy, by their ids.
type actions map[string]*Action

// at returns the action that an attribute refers to, or nil if there is no such attribute.
func (as actions) at(e *source.Element, name string) *Action {
	id := attr(e, name)
	if id == "" {
		return nil
	}
	return cmp.Or(as[id], &Action{Place: placeOf(e), ID: id})
}

func (as actions) fill(definition *source.Element) {
	if len(definition.Children) == 0 {
		return
	}
	a, e := as[attr(definition, "id")], definition.Children[0]
	a.Kind = ActionKind(e.Name)
	if a.Kind == RetryAction {
		a.Retry = Retry{Place: a.Place, Count: Count(e.Child("retryCount").Value()), Interval: Seconds(e.Child("retryInterval").Value())}
		if backoff := e.Child("exponentialBackoff"); backoff != nil && !strings.EqualFold(backoff.Value(), "false") {
			a.Retry.Backoff = 2
		}
		a.OnSuccess, a.OnFailure = as.at(e.Child("retrySuccessAction"), "ref"), as.at(e.Child("retryFailureAction"), "ref")
	}
	if a.Kind == JavaAction {
		for value := range e.All("returnValue") {
			a.Choices = append(a.Choices, cmp.Or(as.at(value, "ref"), &Action{Place: placeOf(value)}))
		}
		a.Choices = append(a.Choices, cmp.Or(as.at(e, "defaultAction"), &Action{Place: placeOf(e)}))
	}
}
