package bpmn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

var workKinds = map[string]system.ActivityKind{
	"userTask": system.UserKind, "manualTask": system.UserKind, "scriptTask": system.ScriptKind,
	"serviceTask": system.ServiceKind, "sendTask": system.ServiceKind, "businessRuleTask": system.ServiceKind,
	"subProcess": system.SubprocessKind, "transaction": system.SubprocessKind, "adHocSubProcess": system.SubprocessKind,
	"callActivity": system.SubprocessKind,
}

// describeWork says of each node what sort of work it is, who does it, and what it catches.
func (r *reader) describeWork() {
	lanes := map[*source.Element]map[string][]string{} // by container, then by id
	var thrown []*node
	for _, n := range r.nodes {
		if n.kind > boundary && n.has("error") {
			thrown = append(thrown, n)
		}
	}
	splits := map[*system.Activity]*node{}
	d := r.diagram
	r.info.Unmet = func(s *system.Step) []string { return d.unmet(splits[s.At], s) }
	for _, n := range r.nodes {
		splits[n.Activity] = n
		e := r.elements[n]
		if n.parent == nil || e == nil {
			continue
		}
		if lanes[e.Parent] == nil {
			lanes[e.Parent] = map[string][]string{}
			for set := range e.Parent.All("laneSet") {
				r.readLanes(set, nil, lanes[e.Parent])
			}
		}
		n.Lanes = slices.Concat(n.parent.Lanes, lanes[e.Parent][e.Attr("id")])
		if n.parent.pooled && len(lanes[e.Parent]) == 0 {
			n.Lanes = []string{n.parent.Title()} // a pool without lanes is one
		}
		if k, ok := workKinds[e.Name]; ok {
			n.Kinds = []system.ActivityKind{k}
		}
		switch {
		case n.kind == catch && n.has("timer"):
			n.Kinds = []system.ActivityKind{system.WaitKind}
		case n.kind == task && n.waits():
			r.readPerformers(e, n.Activity)
		case n.kind == task:
			n.Kinds = append(n.Kinds, project.HTTPAccess(httpMethod(e)).Kinds()...)
		case n.kind == boundary || n.kind == start:
			n.Catches = catchable(n, thrown)
		}
	}
}

// unmet lists the conditions on the flows from n, which may be nil, that are false when a step happens there.
func (d *diagram) unmet(n *node, s *system.Step) (conditions []string) {
	if n == nil {
		return nil
	}
	isTaken := func(f *flow) bool {
		b := branch(f)
		return s.Kind == b.Kind && s.Link == b.Link && s.When == b.When && s.Note == b.Note
	}
	taken := slices.DeleteFunc(slices.Clone(n.out), func(f *flow) bool { return !isTaken(f) })
	if len(taken) != 1 && s.Fault != "noWayOut" {
		return nil
	}
	earlier := true
	for _, f := range n.out {
		earlier = earlier && !isTaken(f)
		if f.condition == "" || f.isDefault || isTaken(f) {
			continue
		}
		if len(taken) == 0 || taken[0].isDefault || earlier && n.kind == exclusive && (&builder{diagram: d}).triesFirst(f, taken[0]) {
			conditions = append(conditions, f.condition)
		}
	}
	return conditions
}

// readLanes notes, for each id, the named lanes that hold it, the outermost first.
func (r *reader) readLanes(set *source.Element, outer []string, lanes map[string][]string) {
	for lane := range set.All("lane") {
		path := slices.Clip(outer)
		if name := tidy(lane.Attr("name")); name != "" && len(path) < maxNesting {
			path = append(path, name)
		}
		for member := range lane.All("flowNodeRef") {
			lanes[r.ref(member.Value())] = path
		}
		r.readLanes(lane.Child("childLaneSet"), path, lanes)
	}
}

// readPerformers reads the attributes of the vendors, and the resources of the standard.
func (r *reader) readPerformers(task *source.Element, a *system.Activity) {
	isAssigned := false
	for _, e := range []*source.Element{task, task.Child("extensionElements").Child("assignmentDefinition")} {
		if e == nil {
			continue
		}
		a.Assignees = append(a.Assignees, performers(cmp.Or(vendorAttr(e, "assignee"), vendorAttr(e, "candidateUsers")))...)
		a.Roles = append(a.Roles, performers(vendorAttr(e, "candidateGroups"))...)
		isAssigned = isAssigned || vendorAttr(e, "assignee") != ""
	}
	for _, e := range task.Children {
		if e.Name != "humanPerformer" && e.Name != "potentialOwner" && e.Name != "performer" {
			continue
		}
		if resource := r.written[r.ref(e.Child("resourceRef").Value())]; resource != nil {
			a.Roles = append(a.Roles, cmp.Or(tidy(resource.Attr("name")), resource.Attr("id")))
		}
		for _, name := range performers(e.Child("resourceAssignmentExpression").Child("formalExpression").Value()) {
			if user, ok := strings.CutPrefix(name, "user("); ok || e.Name == "humanPerformer" {
				a.Assignees, isAssigned = append(a.Assignees, strings.TrimSuffix(user, ")")), isAssigned || e.Name == "humanPerformer"
			} else {
				a.Roles = append(a.Roles, strings.TrimSuffix(strings.TrimPrefix(name, "group("), ")"))
			}
		}
	}
	if !isAssigned && len(a.Assignees) > 0 && len(a.Roles) > 0 {
		a.Assignees = []string{system.Anybody} // one of the users, or any member of the groups
	}
}

// performers splits a list of names. An expression may give anybody.
func performers(text string) (list []string) {
	text = tidy(text)
	if literal := strings.TrimSpace(strings.TrimPrefix(text, "=")); literal != text && strings.Count(literal, `"`) == 2 && literal[0] == '"' && strings.HasSuffix(literal, `"`) {
		text = strings.Trim(literal, `"`)
	}
	if strings.HasPrefix(text, "=") || strings.ContainsAny(text, "${") {
		return []string{system.Anybody}
	}
	for name := range strings.SplitSeq(text, ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			list = append(list, name)
		}
	}
	return list
}

// httpMethod returns that of a connector or an HTTP task, or "".
func httpMethod(task *source.Element) string {
	for e := range task.Child("extensionElements").Descendants() {
		if name := cmp.Or(e.Attr("target"), e.Attr("name")); name == "method" || name == "requestMethod" {
			return strings.Trim(cmp.Or(e.Attr("source"), e.Attr("stringValue"), e.Child("string").Value(), e.Value()), `=" `)
		}
	}
	return ""
}

// catchable names the errors that an event may catch. One that takes any gets
// those of tasks, and perhaps those that are thrown elsewhere.
func catchable(n *node, thrown []*node) (names []string) {
	for _, t := range n.triggers {
		if t.kind != "error" {
			continue
		}
		names = append(names, cmp.Or(t.name, "unforeseen"))
		if t.code != "" {
			continue
		}
		for _, source := range thrown {
			if n.host == nil || n.host.body != nil {
				names = append(names, cmp.Or(mainTrigger(source).name, source.Name, "unforeseen"))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
