package audit

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/eventlog"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A naming says which steps the events of a log are, so that rules find them
// as they find the steps of a model. It is the model to which rules are bound.
type naming struct {
	// info has what the log's model has, if there is one, and then the activities that only the log has.
	info *system.Info
	// modelled counts the steps that come from the model.
	modelled int
	// letters are what rules read. The last is the end of a case.
	letters []letter
	// spelling lists the letters of each class, and own the one that the event itself is.
	spelling [][]int
	own      []int
	// lettersOf lists, by step, the letters that include it.
	lettersOf [][]int
	// recorded marks the steps of the model that cannot happen without an event.
	recorded []bool
}

// A letter is all the steps that one name can be. Several activities may share a name.
type letter struct {
	steps   []system.StepID
	request bool
	at      *system.Activity
}

func (n *naming) Info() *system.Info { return n.info }

func (n *naming) System(context.Context, system.Query) (system.System, error) {
	return nil, errors.New("a log has cases, and no states to search")
}

func (n *naming) end() int { return len(n.letters) - 1 }

// newNaming takes the Info of a model, or nil.
func newNaming(log *eventlog.Log, model *system.Info) *naming {
	n := &naming{info: &system.Info{
		Name: log.Name, File: log.Path, Steps: []system.Step{{}},
		Activities: []*system.Activity{{Shape: system.Graph, Tag: "log", Name: log.Name, Key: "log", File: log.Path}},
	}}
	if model != nil {
		*n.info = *model
		n.info.Activities, n.info.Steps = slices.Clip(model.Activities), slices.Clip(model.Steps)
	}
	n.info.Language, n.modelled = system.Log, len(n.info.Steps)
	at := map[*system.Activity][]system.StepID{}
	for id, s := range n.info.Steps {
		at[s.At] = append(at[s.At], system.StepID(id))
	}
	n.spell(log.Classes, n.resolve(log, at), at)
	n.lettersOf = make([][]int, len(n.info.Steps))
	for i, l := range n.letters {
		for _, id := range l.steps {
			n.lettersOf[id] = append(n.lettersOf[id], i)
		}
	}
	n.findRecorded()
	return n
}

// resolve returns the steps of each class, and adds those that the model lacks.
func (n *naming) resolve(log *eventlog.Log, at map[*system.Activity][]system.StepID) [][]system.StepID {
	written := *n.info
	index, byName, starts := names.New(&written, nil), map[string][]system.StepID{}, map[string][]system.StepID{}
	classes := make([][]system.StepID, len(log.Classes))
	for i, c := range log.Classes {
		name := names.Fold(c.Activity)
		if byName[name] == nil {
			byName[name] = n.find(index, c.Activity)
		}
		if byName[name] == nil {
			byName[name] = []system.StepID{n.addStep(system.Step{Kind: system.Task, At: n.addActivity(c.Activity, log.Path), Effect: true, Done: true})}
		}
		steps := byName[name]
		switch c.Transition {
		case eventlog.Complete:
			// What has parts takes effect as it starts, and its event is its end.
			ends := n.beside(steps, at, func(own, s *system.Step) bool { return own.Kind == system.Enter && s.Done })
			classes[i] = append(ends, slices.DeleteFunc(slices.Clone(steps), func(id system.StepID) bool { return len(ends) > 0 && n.info.Steps[id].Kind == system.Enter })...)
			slices.Sort(classes[i])
		case eventlog.Start:
			if starts[name] == nil {
				starts[name] = n.beside(steps, at, func(_, s *system.Step) bool { return s.Started && !s.Effect || s.Kind == system.Enter })
			}
			if starts[name] == nil {
				starts[name] = []system.StepID{n.addStep(system.Step{Kind: system.Enter, At: n.info.Steps[steps[0]].At, Started: true})}
			}
			classes[i] = starts[name]
		}
	}
	return classes
}

// find reads the name of an event as a rule would, but a star in it is no wildcard.
func (n *naming) find(index *names.Index, name string) []system.StepID {
	steps := index.Find(propols.Selector{Name: name}).Steps
	if kind, rest, ok := strings.Cut(name, ":"); ok && len(steps) == 0 && slices.Contains(selectorKinds, propols.Kind(kind)) {
		steps = index.Find(propols.Selector{Kind: propols.Kind(kind), Name: rest}).Steps
	}
	if strings.Contains(name, "*") {
		steps = slices.DeleteFunc(steps, func(id system.StepID) bool { return names.Fold(n.info.Steps[id].At.Title()) != names.Fold(name) })
	}
	if len(steps) == 0 {
		return nil
	}
	return steps
}

// selectorKinds may start the name of an event, as in the listing of "runs".
var selectorKinds = []propols.Kind{
	propols.Receive, propols.Reply, propols.ReplyOK, propols.ReplyFault, propols.Invoke, propols.Response,
	propols.Call, propols.Activity, propols.Failed, propols.Fault, propols.Alarm,
}

func (n *naming) addActivity(name, file string) *system.Activity {
	a := &system.Activity{ID: len(n.info.Activities), Tag: "activity", Name: name, Key: "activity " + names.Fold(name), File: file}
	if root := n.info.Activities[0]; root.File == file { // the tree of a model stays as it is
		a.Parent, root.Children = root, append(root.Children, a)
	}
	n.info.Activities = append(n.info.Activities, a)
	return a
}

func (n *naming) addStep(s system.Step) system.StepID {
	n.info.Steps = append(n.info.Steps, s)
	return system.StepID(len(n.info.Steps) - 1)
}

// beside lists, sorted, the steps at the activities of some steps that keep accepts.
func (n *naming) beside(steps []system.StepID, at map[*system.Activity][]system.StepID, keep func(own, other *system.Step) bool) []system.StepID {
	var found []system.StepID
	for _, own := range steps {
		for _, other := range at[n.info.Steps[own].At] {
			if keep(&n.info.Steps[own], &n.info.Steps[other]) {
				found = append(found, other)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// spell gives each class its letters. An activity that has completed has also
// started and succeeded, so its event stands for those steps too, unless the log has them.
func (n *naming) spell(classes []eventlog.Class, steps [][]system.StepID, at map[*system.Activity][]system.StepID) {
	logged := map[*system.Step]bool{}
	for _, id := range slices.Concat(steps...) {
		logged[&n.info.Steps[id]] = true
	}
	n.spelling, n.own = make([][]int, len(classes)), make([]int, len(classes))
	for class, own := range steps {
		add := func(steps []system.StepID) {
			if len(steps) > 0 {
				request := slices.ContainsFunc(steps, func(id system.StepID) bool { return n.info.Steps[id].IsRequest() })
				n.spelling[class], n.letters = append(n.spelling[class], len(n.letters)), append(n.letters, letter{steps, request, n.info.Steps[steps[0]].At})
			}
		}
		implied := func(is func(*system.Step) bool) []system.StepID {
			return n.beside(own, at, func(event, s *system.Step) bool {
				return classes[class].Transition == eventlog.Complete && event.Effect && !s.Effect && !logged[s] && is(s)
			})
		}
		add(implied(func(s *system.Step) bool { return s.Started }))
		n.own[class] = len(n.letters)
		add(own)
		if len(own) == 0 { // no case has it
			n.letters = append(n.letters, letter{})
		}
		add(implied(succeeds))
	}
	n.letters = append(n.letters, letter{})
}

func succeeds(s *system.Step) bool { return s.Done || s.Kind == system.Response }

// findRecorded takes a log to record all the requests of each process that it
// mentions, all its replies if it has any, and whatever else it names.
func (n *naming) findRecorded() {
	n.recorded = make([]bool, len(n.info.Steps))
	processes, replies := map[string]bool{}, false
	for _, own := range n.own {
		for _, id := range n.letters[own].steps {
			if s := &n.info.Steps[id]; int(id) < n.modelled && s.Kind != system.Enter {
				n.recorded[id], processes[s.At.Process], replies = true, true, replies || s.Kind == system.Reply
			}
		}
	}
	for id := range n.info.Steps {
		s := &n.info.Steps[id]
		if (s.IsRequest() || replies && s.Kind == system.Reply) && (processes[s.At.Process] || len(processes) == 0 || id >= n.modelled) {
			n.recorded[id] = true
		}
	}
}

// observable marks the steps of which the log would show it if they happened.
func (n *naming) observable() []bool {
	recorded := map[*system.Activity]bool{}
	for id, s := range n.info.Steps {
		recorded[s.At] = recorded[s.At] || n.recorded[id] && s.Effect
	}
	marks := make([]bool, len(n.info.Steps))
	for id := range marks {
		s := &n.info.Steps[id]
		marks[id] = n.recorded[id] || len(n.lettersOf[id]) > 0 || recorded[s.At] && (s.Started || succeeds(s))
	}
	return marks
}

// matching lists the letters that have one of the steps, or one of the ends.
func (n *naming) matching(steps []system.StepID, ends []system.Outcome) []int {
	var letters []int
	for _, id := range steps {
		letters = append(letters, n.lettersOf[id]...)
	}
	if slices.Contains(ends, system.Completed) {
		letters = append(letters, n.end())
	}
	slices.Sort(letters)
	return slices.Compact(letters)
}
