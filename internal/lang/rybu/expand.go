package rybu

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// An expander makes the model of a design: for each agent a tree of activities and a
// graph of positions, in which each call has its own copy of the service's actions.
type expander struct {
	*mistakes
	*model
	agent string
	// open are the transitions that lead to whatever comes next, and ending those that end the agent.
	open, ending []*transition
	// active are the calls around the present one, and called all that there are.
	active []service
	called map[service]bool
}

type service struct {
	*instance
	name string
}

func (s service) port() *system.Port {
	return &system.Port{PartnerLink: s.instance.name, PortType: s.server.name.text, Operation: s.name, TwoWay: true}
}

// A site is where code is written out.
type site struct {
	*owner
	parent *system.Activity
	// key starts the keys of its activities.
	key string
	// call is nil in a process.
	call *call
}

func (s site) under(parent *system.Activity) site {
	s.parent, s.key = parent, parent.Key
	return s
}

// A call collects the transitions that return from it, by answer. That is "" at the end of an action.
type call struct {
	service
	answers map[string][]*transition
}

func expand(d *design, log *mistakes) *model {
	path := log.file.Path
	x := &expander{mistakes: log, called: map[service]bool{}, model: &model{design: d, positions: []position{ended: {}}, info: system.Info{
		Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), File: path, Language: system.Rybu, Steps: []system.Step{{}},
		Aspects: []system.Aspect{system.Waits, system.Ends}, Marks: []system.Mark{system.UncaughtFaults}, Abrupt: true,
	}}}
	// The root has no name, which could be taken for an agent's.
	root := x.activity(site{}, token{line: 1}, system.Activity{Shape: system.Parallel, Tag: "system", Key: "system"})
	for _, g := range d.groups {
		at := site{owner: &g.owner, parent: root}
		if g.name != "" && len(g.agents) > 0 {
			at.parent = x.activity(at, g.at, system.Activity{Shape: system.Parallel, Tag: "group", Name: g.name, Key: "group " + g.name})
		}
		for _, a := range g.agents {
			x.expandAgent(at, a)
		}
	}
	x.listUncalled(root)
	if len(d.delays) > 0 {
		x.info.Gaps = []system.Gap{{File: path, Line: d.delays[0].line, Key: "delays", Message: "Delays are not followed, so steps can come in orders that their times rule out."}}
	}
	return x.model
}

// activity adds one to the tree. Unless it has a key, it gets one from its place among those of its kind.
func (x *expander) activity(at site, written token, a system.Activity) *system.Activity {
	a.ID, a.Parent, a.Process, a.File, a.Line = len(x.info.Activities), at.parent, x.agent, x.info.File, written.line
	a.EndLine = max(a.EndLine, a.Line)
	if at.parent != nil {
		if a.Key == "" {
			a.Key = fmt.Sprintf("%s/%s %d", at.key, a.Tag, len(at.parent.Children)+1)
		}
		at.parent.Children = append(at.parent.Children, &a)
	}
	x.affords(written, weight(a.Key+a.Name))
	x.info.Activities = append(x.info.Activities, &a)
	return &a
}

func (x *expander) step(s system.Step) system.StepID {
	x.info.Steps = append(x.info.Steps, s)
	return system.StepID(len(x.info.Steps) - 1)
}

func (x *expander) fault(at *system.Activity, name, note string) system.StepID {
	return x.step(system.Step{Kind: system.Fault, At: at, Fault: name, Note: note, Shows: system.UncaughtFaults})
}

// position adds one, to which the open transitions lead.
func (x *expander) position() int32 {
	x.positions = append(x.positions, position{})
	id := int32(len(x.positions) - 1)
	x.leadTo(id)
	return id
}

func (x *expander) leadTo(id int32) {
	for _, t := range x.open {
		t.to = id
	}
	x.open = nil
}

// leave adds a transition from a position, and makes it the only open one.
func (x *expander) leave(from int32, t transition) *transition {
	x.positions[from].transitions = append(x.positions[from].transitions, &t)
	x.open = []*transition{&t}
	return &t
}

// local adds a position that is left by one step, which uses no variable.
func (x *expander) local(s system.Step) int32 {
	id := x.position()
	x.leave(id, transition{step: x.step(s)})
	x.positions[id].local = true
	return id
}

// close returns the open transitions, and leaves none.
func (x *expander) close() []*transition {
	open := x.open
	x.open = nil
	return open
}

func (x *expander) expandAgent(at site, a agent) {
	x.agent, x.ending = a.name, nil
	name := a.decl.name
	process := x.activity(at, name, system.Activity{Shape: system.Sequence, Tag: "process", Name: a.name, Key: "process " + name.text, EndLine: a.decl.body.end.line})
	if a.name != name.text {
		process.Aliases = []string{name.text}
	}
	x.starts = append(x.starts, int32(len(x.positions)))
	x.code(at.under(process), a.body)
	x.open = append(x.open, x.ending...)
	x.local(system.Step{Kind: system.Leave, At: process, Done: true})
	x.leadTo(ended)
	x.agent = ""
}

func (x *expander) code(at site, code []instruction) {
	for i := 0; i < len(code) && !x.found(); i++ {
		switch in := &code[i]; in.verb {
		case assigns:
			a := x.work(at, in, system.Activity{Tag: "assign", Label: in.written})
			step := x.step(system.Step{Kind: system.Act, At: a, Effect: true, Done: true, Note: in.written})
			x.leave(x.position(), transition{step: step, first: at.first, writes: x.writes(at, a, code[i:i+1])})
		case waits:
			a, from := x.work(at, in, system.Activity{Tag: "wait", Label: in.value.written}), x.position()
			x.positions[from].wait = x.wait(a, in.value.written)
			x.leave(from, transition{step: x.step(system.Step{Kind: system.Branch, At: a, When: a.Label}), first: at.first, test: in.computed})
		case terminates:
			x.local(system.Step{Kind: system.Act, At: x.work(at, in, system.Activity{Tag: "terminate"}), Effect: true})
			x.ending = append(x.ending, x.close()...)
		case returns:
			x.answer(at, in.first, in.word.text)
		case tests:
			x.branch(at, in)
		case loops:
			x.loop(at, in)
		case calls:
			answers := x.call(at, in)
			for _, list := range answers {
				x.open = append(x.open, list...)
			}
		case matches:
			x.match(at, in, x.call(at, in))
		}
	}
}

func (x *expander) work(at site, in *instruction, a system.Activity) *system.Activity {
	a.Work = true
	return x.activity(at, in.first, a)
}

func (x *expander) wait(at *system.Activity, condition string) system.Wait {
	x.affords(token{line: at.Line}, weight(condition+x.agent)-1)
	return system.Wait{At: at, For: condition + ", which blocks " + x.agent}
}

func (x *expander) writes(at site, a *system.Activity, assignments []instruction) (writes []write) {
	for i := range assignments {
		in := &assignments[i]
		v := x.variables[at.first+in.slot]
		if !x.affords(in.first, weight(in.written+v.name+v.written)) {
			break
		}
		w := write{instruction: in}
		if !in.safe {
			w.fault = x.fault(a, "outOfRange", fmt.Sprintf("%s takes %s outside %s", in.written, v.name, v.written))
		}
		writes = append(writes, w)
	}
	return writes
}

// arm adds an alternative to a choice, and returns it with the site of its body.
func (x *expander) arm(at site, choice *system.Activity, written token, tag, label string) (*system.Activity, site) {
	a := x.activity(at.under(choice), written, system.Activity{Shape: system.Arm, Tag: tag, Label: label})
	return a, x.sequence(at.under(a), written)
}

func (x *expander) sequence(at site, written token) site {
	return at.under(x.activity(at, written, system.Activity{Shape: system.Sequence, Tag: "block"}))
}

// body writes out code that is all of a sequence, which must not stay empty.
func (x *expander) body(at site, code []instruction) {
	if len(code) == 0 {
		at.parent.Shape, at.parent.Tag = system.Basic, "empty"
	}
	x.code(at, code)
}

func (x *expander) branch(at site, in *instruction) {
	choice, from := x.activity(at, in.first, system.Activity{Shape: system.Choice, Tag: "if"}), x.position()
	then, inside := x.arm(at, choice, in.first, "then", in.value.written)
	x.leave(from, transition{step: x.step(system.Step{Kind: system.Branch, At: then, When: then.Label}), first: at.first, test: in.computed})
	x.body(inside, in.bodies[0])
	afterThen := x.close()

	written, code := in.first, []instruction(nil)
	if len(in.arms) > 1 {
		written, code = in.arms[1].label, in.bodies[1]
	}
	_, inside = x.arm(at, choice, written, "else", "else")
	fails := func(variables []int64) int64 { return 1 - in.computed(variables) }
	x.leave(from, transition{step: x.step(system.Step{Kind: system.Branch, At: then, Note: "else"}), first: at.first, test: fails})
	x.body(inside, code)
	x.open = append(x.open, afterThen...)
}

func (x *expander) loop(at site, in *instruction) {
	a := x.activity(at, in.first, system.Activity{Shape: system.Loop, Tag: "loop", EndLine: in.arms[0].end.line})
	head := x.local(system.Step{Kind: system.Branch, At: a, Note: "starts a round"})
	x.positions[head].local = len(in.bodies[0]) > 0 // see [state.Stubborn]
	x.body(x.sequence(at.under(a), in.first), in.bodies[0])
	x.leadTo(head)
}

// call returns the transitions by which the call is answered.
func (x *expander) call(at site, in *instruction) map[string][]*transition {
	c := &call{service{at.partners[in.slot], in.word.text}, map[string][]*transition{}}
	if slices.Contains(x.active, c.service) {
		x.add(in.word, codeRecursion, "%s calls itself, so its calls could nest without end; repeat with loop", c.port())
		return nil
	}
	if len(x.active) == maxDepth {
		x.add(in.word, source.CodeLimit, "calls are nested deeper than the limit of %d", maxDepth)
		return nil
	}
	x.active, x.called[c.service] = append(x.active, c.service), true
	defer func() { x.active = x.active[:len(x.active)-1] }()

	sender := x.work(at, in, system.Activity{Tag: "call", Port: c.port()})
	x.local(system.Step{Kind: system.Invoke, At: sender, Queued: true})
	actions, from := c.server.services[c.name], x.position()
	if condition := needs(actions); condition != "" {
		x.positions[from].wait = x.wait(sender, condition)
	}
	var choice *system.Activity
	if len(actions) > 1 {
		choice = x.activity(at, in.word, system.Activity{Shape: system.Choice, Tag: "service"})
	}
	for i, a := range actions {
		if x.found() {
			break
		}
		inside := site{owner: &c.owner, parent: at.parent, key: at.key, call: c}
		if choice != nil {
			_, inside = x.arm(inside, choice, a.service, "either", "")
		} else {
			inside = x.sequence(inside, a.service)
		}
		inside.parent.Tag, inside.key = "server", c.key(i)
		x.action(inside, from, a)
	}
	return c.answers
}

// key is that of one of the service's actions, whoever calls it at whichever instance.
func (s service) key(action int) string {
	return fmt.Sprintf("action %s.%s %d", s.server.name.text, s.name, action+1)
}

// taking adds the activity and the step at which an action takes a call.
func (x *expander) taking(at site, s service, a *action) (*system.Activity, system.StepID) {
	taker := x.activity(at, a.service, system.Activity{Tag: "action", Key: at.key, Port: s.port(), Work: true})
	if a.guard != nil {
		taker.Label = a.guard.written
	}
	return taker, x.step(system.Step{Kind: system.Receive, At: taker})
}

func (x *expander) action(at site, from int32, a *action) {
	taker, step := x.taking(at, at.call.service, a)
	atomic := 0
	for ; atomic < len(a.code) && a.code[atomic].verb == assigns; atomic++ {
		taker.EndLine = a.code[atomic].first.line
	}
	x.leave(from, transition{step: step, first: at.first, test: a.test, writes: x.writes(at, taker, a.code[:atomic])})
	x.code(at, a.code[atomic:])
	if len(x.open) > 0 {
		x.answer(at, a.body.end, "")
	}
}

// answer returns from a call. An answer has a name by which rules can tell it from the others.
func (x *expander) answer(at site, written token, answer string) {
	a := system.Activity{Tag: "return", Port: at.call.port()}
	if answer != "" {
		a.Name = a.Port.String() + "." + answer[1:]
		a.Work = at.parent.Tag != "server" || len(at.parent.Children) > 1 // or else it is dead only with its action
	}
	x.local(system.Step{Kind: system.Reply, At: x.activity(at, written, a), Effect: true})
	at.call.answers[answer] = append(at.call.answers[answer], x.close()...)
}

func (x *expander) match(at site, in *instruction, answers map[string][]*transition) {
	choice := x.activity(at, in.first, system.Activity{Shape: system.Choice, Tag: "match"})
	var after []*transition
	for i, written := range in.arms {
		answer := written.label.text
		a, inside := x.arm(at, choice, written.label, "on", answer)
		x.open = answers[answer]
		delete(answers, answer)
		x.local(system.Step{Kind: system.Branch, At: a, When: "answer == " + answer})
		x.body(inside, in.bodies[i])
		after = append(after, x.close()...)
	}
	if len(in.arms) == 0 {
		choice.Shape = system.Basic
	}
	for _, list := range answers {
		x.open = append(x.open, list...)
	}
	if len(x.open) > 0 {
		x.leave(x.position(), transition{step: x.fault(choice, "noMatch", "no arm matches the answer")}).to = faulted
	}
	x.open = after
}

// listUncalled adds the services that nothing calls, so that rules can name them and they are found dead.
func (x *expander) listUncalled(root *system.Activity) {
	var list *system.Activity
	for _, in := range x.instances {
		for _, d := range in.server.actions {
			s := service{in, d.service.text}
			if !x.affords(d.service, 1) {
				return
			}
			if x.called[s] {
				continue
			}
			x.called[s] = true
			if list == nil {
				list = x.activity(site{parent: root}, d.service, system.Activity{Shape: system.Parallel, Tag: "uncalled", Key: "uncalled"})
			}
			for i, a := range in.server.services[s.name] {
				x.taking(site{parent: list, key: s.key(i)}, s, a)
			}
		}
	}
}
