package catalog

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A lister fills Info.Steps, and the facts that point into it.
type lister struct {
	*injector
	timed []bool
}

func (c *Catalog) listSteps() {
	l := lister{newInjector(c), c.timed()}
	c.Info.Steps = make([]system.Step, 1, 4*len(c.Facts))
	c.Mode = make([]system.Faults, 1, cap(c.Info.Steps))
	for _, n := range c.Process.Nodes {
		l.own(n)
		l.time(n)
		l.named(n)
		l.links(n)
		l.faults(n)
	}
	// A rethrow needs to know all the others.
	raised := map[*tree.Node][]tree.FaultID{}
	for _, n := range c.Process.Nodes {
		if n.Kind == tree.Rethrow {
			l.rethrows(n, raised)
		}
	}
	for _, n := range c.Process.Nodes {
		if n.Kind == tree.Catch {
			l.caught(n, raised)
		}
	}
}

func (l lister) add(n *tree.Node, s system.Step) system.StepID {
	s.At = l.Info.Activities[n.ID]
	l.Info.Steps = append(l.Info.Steps, s)
	l.Mode = append(l.Mode, system.NoFaults)
	return system.StepID(len(l.Info.Steps) - 1)
}

// own lists the steps by which n takes effect.
func (l lister) own(n *tree.Node) {
	f := l.Of(n)
	switch n.Kind {
	case tree.Receive, tree.OnMessage:
		s := system.Step{Kind: system.Receive, Effect: true}
		if untimed(n, l.timed) {
			s.Shows = system.UntimedWaits
		}
		f.Act = l.add(n, s)
	case tree.Reply:
		s := system.Step{Kind: system.Reply, Effect: true}
		if n.Fault != nil {
			s.Fault = n.Fault.Name.Local
		}
		f.Act = l.add(n, s)
	case tree.Invoke:
		f.Act = l.add(n, system.Step{Kind: system.Invoke, Effect: true})
		f.Response = l.add(n, system.Step{Kind: system.Response, Done: true})
	case tree.Call:
		f.Act = l.add(n, system.Step{Kind: system.Call, Effect: true})
	case tree.Empty, tree.Assign, tree.Wait, tree.Opaque, tree.Exit, tree.Compensate:
		if !n.Synthetic || n.Kind == tree.Exit {
			f.Act = l.add(n, system.Step{Kind: system.Act, Effect: true})
		}
	case tree.OnAlarm:
		f.Act = l.add(n, system.Step{Kind: system.Alarm})
	case tree.Branch:
		l.branch(n)
	case tree.While:
		f.Act, f.Else = l.test(n, n.Cond, "the loop runs", "the loop ends")
	case tree.RepeatUntil:
		f.Act, f.Else = l.test(n, n.Cond, "the loop ends", "the loop repeats")
	case tree.ForEach:
		f.Act = l.add(n, system.Step{Kind: system.Branch, Note: "a round starts"})
		if Rounds(n.Each) == Unknown {
			f.Else = l.add(n, system.Step{Kind: system.Branch, Note: "no more rounds"})
		}
	}
	if repeats := n.Kind == tree.While || n.Kind == tree.RepeatUntil || n.Kind == tree.ForEach || IsEventHandler(n); repeats && f.Compensable {
		f.Repeat = l.add(n, system.Step{
			Kind: system.Branch, Note: "an earlier round is compensated", Instead: true,
			Assumed: l.Info.Activities[n.ID].Title() + " ran often enough for each compensation shown",
		})
	}
}

// branch lists the test of one arm. Going on to the next test takes no branch.
func (l lister) branch(n *tree.Node) {
	if n.Cond == nil {
		return
	}
	f := l.Of(n)
	f.Act, f.Else = l.test(n, n.Cond, "", "else")
	if next := n.Parent.Children[childIndex(n.Parent, n)+1]; next.Cond != nil {
		l.Info.Steps[f.Else].Kind = system.Silent
	}
}

func (l lister) test(n *tree.Node, cond *tree.Expr, ifTrue, ifFalse string) (yes, no system.StepID) {
	text := oneLine(cond.Text)
	t := system.Step{Kind: system.Branch, When: text, Note: ifTrue}
	f := system.Step{Kind: system.Branch, Note: ifFalse}
	if cond.Constant == tree.Unknown {
		t.Assumed, f.Assumed = text+" is true", text+" is false"
	}
	return l.add(n, t), l.add(n, f)
}

// named lists the steps that only a rule which names n can see.
func (l lister) named(n *tree.Node) {
	f, a := l.Of(n), l.Info.Activities[n.ID]
	if n.Kind == tree.Scope || n.Kind == tree.Compensate {
		f.Failed = l.add(n, system.Step{Kind: system.Leave, Failed: l.reach(n), OnDemand: true})
	}
	if a.Name == "" && len(a.Aliases) == 0 || n.Parent == nil {
		return
	}
	if !n.Kind.IsBasic() && n.Kind != tree.OnMessage {
		f.Enter = l.add(n, system.Step{Kind: system.Enter, Effect: true, OnDemand: true})
	}
	if n.Kind != tree.Invoke {
		f.Done = l.add(n, system.Step{Kind: system.Leave, Done: true, OnDemand: true})
	}
	if n.Kind == tree.Scope {
		f.Handled = l.add(n, system.Step{Kind: system.Leave, Failed: a, OnDemand: true, Note: "its fault was handled"})
	}
}

func (l lister) reach(n *tree.Node) *system.Activity { return l.Info.Activities[l.Of(n).reach.ID] }

func (l lister) links(n *tree.Node) {
	f := l.Of(n)
	if len(n.Targets) > 0 && n.SuppressJoinFailure {
		f.Skip = l.add(n, system.Step{Kind: system.Silent, Note: "skipped", Instead: true})
	} else if len(n.Targets) > 0 {
		f.JoinFailure = l.raise(n, l.JoinFailure, system.NoMark)
		l.Info.Steps[f.JoinFailure].Instead = true
	}
	for _, link := range n.Sources {
		lf := l.Links[link]
		switch {
		case link.Cond != nil:
			lf.True, lf.False = l.test(n, link.Cond, "", "link "+link.Name+" is not taken")
			l.Info.Steps[lf.False].Kind = system.Link
		case link.Otherwise:
			lf.True = l.add(n, system.Step{Note: "otherwise"})
		default:
			lf.True = l.add(n, system.Step{OnDemand: true})
		}
		l.Info.Steps[lf.True].Kind, l.Info.Steps[lf.True].Link = system.Link, link.Name
		if canFail(link.Cond) {
			lf.Early = l.raises(n, l.ofLink(link))
		}
	}
}

// faults lists the steps at which n raises a fault.
func (l lister) faults(n *tree.Node) {
	f := l.Of(n)
	if n.Parent != nil && !isRecovery(n) {
		f.Early = l.raises(n, l.early(n))
	}
	if n.Recovery != nil {
		l.recovery(n, l.late(n))
	} else if callsOut(n) {
		f.Late = l.raises(n, l.late(n))
	}
	if f.Contested {
		f.Conflict = l.raise(n, l.ConflictingReceive, system.CompetingReceives)
	}
	switch {
	case n.Kind == tree.Reply:
		f.Misuse = l.raise(n, l.MissingRequest, system.UnaskedReplies)
	case Opens(n):
		f.Misuse = l.raise(n, l.ConflictingRequest, system.NoMark)
		f.Unanswered = l.unanswered(n)
	case n.Kind == tree.ForEach && n.Each.Branches != nil:
		f.Misuse = l.raise(n, l.CompletionFailure, system.NoMark)
		if rounds := Rounds(n.Each); rounds != Unknown && Needed(n.Each) > rounds {
			f.Early = []Raise{{l.InvalidBranches, l.raise(n, l.InvalidBranches, system.NoMark), system.NoFaults}}
		}
	}
}

// unanswered lists missingReply at the receive, though a scope raises it.
func (l lister) unanswered(n *tree.Node) system.StepID {
	s := system.Step{Kind: system.Fault, Fault: "missingReply", Note: "this request was never answered"}
	if owner := l.Owner(KeyOf(n.Message)); !l.stops(owner, l.MissingReply) && l.escapes(owner, l.MissingReply) {
		s.Shows = system.UncaughtFaults
	}
	return l.add(n, s)
}

func (l lister) raise(n *tree.Node, f tree.FaultID, mark system.Mark) system.StepID {
	if mark == system.NoMark && l.escapes(n, f) {
		mark = system.UncaughtFaults
	}
	s := system.Step{Kind: system.Fault, Fault: l.Faults[f].Name.Local, Failed: l.reach(n), Shows: mark}
	return l.add(n, s)
}

// raises makes one step for each fault, with the first mode that has it.
func (l lister) raises(n *tree.Node, sources []source) []Raise {
	var list []Raise
	for _, s := range sources {
		id := l.faultID(s.fault)
		if slices.ContainsFunc(list, func(r Raise) bool { return r.Fault == id }) {
			continue
		}
		step := l.raise(n, id, system.NoMark)
		l.Mode[step] = s.mode
		st := &l.Info.Steps[step]
		st.Injected, st.Mode = s.mode != system.NoFaults, s.mode
		st.Effect = !st.Injected
		if l.IsJump(id) {
			st.Kind, st.Fault, st.Failed = system.Act, "", nil
		}
		list = append(list, Raise{id, step, s.mode})
	}
	for i, r := range list {
		if r.Mode > system.ExpectedFaults && !l.tellsApart(r.Fault) {
			// Its step keeps the name. Scopes hold one fault for all such, which saves states.
			list[i].Fault = l.faultID(tree.Fault{Name: unforeseen})
		}
	}
	return list
}

// rethrows lists a step for every fault that the enclosing catch may be handling.
func (l lister) rethrows(n *tree.Node, raised map[*tree.Node][]tree.FaultID) {
	handler := n
	for handler.Kind != tree.Catch {
		handler = handler.Parent
	}
	scope := handler.Parent
	var sources []source
	for _, f := range l.reaching(scope, raised) {
		if l.Select(scope, f) == handler {
			sources = append(sources, source{l.Faults[f], system.NoFaults})
		}
	}
	l.Of(n).Early = l.raises(n, sources)
}

// reaching lists the faults that may reach a scope. raised remembers the answers.
func (l lister) reaching(scope *tree.Node, raised map[*tree.Node][]tree.FaultID) []tree.FaultID {
	origin := scope // within a catch, a rethrow may bring in a fault from further out
	for up := scope; up != nil; up = up.Parent {
		if up.Kind == tree.Catch {
			origin = up.Parent
		}
	}
	if _, ok := raised[origin]; !ok {
		raised[origin] = l.raisedWithin(origin)
	}
	return raised[origin]
}

// raisedWithin lists all faults that may reach the scope, and some that do not.
func (l lister) raisedWithin(scope *tree.Node) []tree.FaultID {
	var all tree.Ends
	for f := range l.ForcedTermination + 1 {
		all = all.With(f)
	}
	add := func(lists ...[]Raise) {
		for _, r := range slices.Concat(lists...) {
			all = all.With(r.Fault)
		}
	}
	for _, n := range l.Process.Nodes[scope.ID:scope.End] {
		add(l.Of(n).Early, l.Of(n).Late)
		all = all.Or(l.Of(n).Recovery.Ends(system.AllFaults))
		for _, link := range n.Sources {
			add(l.Links[link].Early)
		}
	}
	return all.Faults
}
