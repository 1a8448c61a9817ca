package bpmn

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

var kinds = map[string]kind{
	"task": task, "userTask": task, "serviceTask": task, "scriptTask": task, "manualTask": task,
	"businessRuleTask": task, "sendTask": task, "receiveTask": task,
	"subProcess": subProcess, "transaction": subProcess, "adHocSubProcess": subProcess, "callActivity": call,
	"exclusiveGateway": exclusive, "parallelGateway": parallel, "inclusiveGateway": inclusive,
	"complexGateway": inclusive, "eventBasedGateway": eventBased,
	"startEvent": start, "intermediateCatchEvent": catch, "boundaryEvent": boundary,
	"intermediateThrowEvent": throw, "implicitThrowEvent": throw, "endEvent": end,
}

// maxErrors is how many mistakes in one file are reported.
const maxErrors = 20

type reader struct {
	*diagram
	root *source.Element
	// isCallee says that only what a caller runs is needed, so other pools are the environment.
	isCallee bool
	// written has every element of the model that has an id.
	written  map[string]*source.Element
	elements map[*node]*source.Element
	byID     map[string]*node
	errs     source.List
}

func newReader(in source.Input, finder *project.Finder) *reader {
	d := &diagram{
		in: in, finder: finder, info: system.Info{File: in.Path, Language: system.BPMN, Steps: []system.Step{{}}},
		signalled: map[string]bool{}, shared: map[string]bool{}, gaps: map[string]bool{}, pools: map[*system.Activity]string{},
		steps: map[system.Step]system.StepID{}, similar: map[system.Step]system.StepID{},
	}
	return &reader{diagram: d, written: map[string]*source.Element{}, elements: map[*node]*source.Element{}, byID: map[string]*node{}}
}

func (r *reader) readFile(root *source.Element) error {
	if root.Name != "definitions" || !strings.Contains(strings.ToUpper(root.Space), "BPMN") {
		return root.Errorf(codeInvalid, "this is not a BPMN 2.0 file: expected <definitions> in the namespace http://www.omg.org/spec/BPMN/20100524/MODEL")
	}
	r.root, r.platform = root, cmp.Or(platform(r.in.Platform), platformOf(root))
	for e := range root.Descendants() {
		if id := e.Attr("id"); id != "" && e.Space == root.Space {
			r.written[id] = e
		}
	}
	top := r.activity(root, nil, system.Graph)
	r.readPools(top)
	if len(r.errs) == 0 {
		r.connect(top)
		r.describeWork()
		r.readData(r.in)
	}
	r.name(top)
	return r.errs.Err()
}

func (r *reader) fail(e *source.Element, code, format string, args ...any) {
	if len(r.errs) < maxErrors {
		r.errs = append(r.errs, e.Errorf(code, format, args...))
	}
}

// name calls a diagram after its only process, or else after itself.
func (r *reader) name(top *system.Activity) {
	file, _, _ := strings.Cut(filepath.Base(r.info.File), ".bpmn")
	r.info.Name = cmp.Or(top.Name, file)
	if len(r.processes) == 1 {
		r.info.Name = r.processes[0].Process
	}
	top.Name, top.Aliases = r.info.Name, nil
}

// tidy puts a label on one line.
func tidy(text string) string { return strings.Join(strings.Fields(text), " ") }

func isSet(e *source.Element, attribute string, otherwise bool) bool {
	value, err := strconv.ParseBool(strings.TrimSpace(e.Attr(attribute)))
	return value || err != nil && otherwise
}

// ref returns the id in a reference, which may be a qualified name.
func (r *reader) ref(text string) string {
	text = strings.TrimSpace(text)
	if _, local, qualified := strings.Cut(text, ":"); qualified && r.written[text] == nil {
		return local
	}
	return text
}

func (r *reader) activity(e *source.Element, parent *system.Activity, shape system.Shape) *system.Activity {
	id := e.Attr("id")
	a := &system.Activity{
		ID: len(r.info.Activities), Parent: parent, Shape: shape, Tag: e.Name, Name: tidy(e.Attr("name")), Key: id,
		File: r.info.File, Line: e.Line, EndLine: e.EndLine,
	}
	if id != "" {
		a.Aliases = []string{id}
	}
	if r.written[id] != e {
		a.Key += "#" + strconv.Itoa(a.ID)
	}
	if parent != nil {
		a.Process, parent.Children = parent.Process, append(parent.Children, a)
	}
	r.info.Activities = append(r.info.Activities, a)
	return a
}

func (r *reader) readPools(top *system.Activity) {
	pools := map[string]*source.Element{}
	for collaboration := range r.root.All("collaboration") {
		for e := range collaboration.All("participant") {
			if id := r.ref(e.Attr("processRef")); r.written[id] != nil {
				pools[id] = e
			} else {
				pool := r.activity(e, top, system.Graph)
				pool.Process = pool.Title()
				r.byID[e.Attr("id")] = &node{Activity: pool}
			}
		}
	}
	for e := range r.root.All("process") {
		p := r.add(e, &node{Activity: r.activity(e, top, system.Graph)})
		if pool := pools[e.Attr("id")]; pool != nil {
			p.pooled, r.byID[pool.Attr("id")], r.pools[p.Activity] = true, p, pool.Attr("id")
			if name := tidy(pool.Attr("name")); name != "" && name != p.Name {
				p.Name, p.Aliases = name, append(p.Aliases, cmp.Or(p.Name, pool.Attr("id")))
			}
		}
		p.Process, p.executable = p.Title(), isSet(e, "isExecutable", false)
		r.processes = append(r.processes, p)
		r.readMembers(e, p, 0)
	}
	for e := range r.root.All("choreography") {
		r.gap(r.activity(e, top, system.Graph), "kind", "is not checked; only processes and collaborations are")
	}
	if len(r.processes) == 0 {
		r.gap(top, "empty", "has no process")
	}
}

func (r *reader) add(e *source.Element, n *node) *node {
	if id := e.Attr("id"); id != "" {
		if other := r.byID[id]; other != nil && other.parent == n.parent {
			r.fail(e, codeInvalid, "the id %q is used twice", id)
		}
		r.byID[id] = n
	}
	n.home, r.nodes, r.elements[n] = r.diagram, append(r.nodes, n), e
	return n
}

func (r *reader) readMembers(container *source.Element, parent *node, depth int) {
	if depth > maxNesting {
		r.fail(container, source.CodeLimit, "sub-processes are nested more than %d deep", maxNesting)
		return
	}
	for _, e := range container.Children {
		k, known := kinds[e.Name]
		if !known || e.Space != r.root.Space {
			continue
		}
		n := r.add(e, &node{Activity: r.activity(e, parent.Activity, system.Event), kind: k, parent: parent, takes: 1, gives: 1})
		parent.members = append(parent.members, n)
		n.instantiates = isSet(e, "instantiate", false)
		switch {
		case n.isActivity():
			r.readActivity(e, n, depth)
		case k < start:
			r.readGateway(e, n)
		default:
			n.interrupting = isSet(e, "cancelActivity", true) && isSet(e, "isInterrupting", true)
		}
	}
}

func (r *reader) readGateway(e *source.Element, n *node) {
	n.Shape = system.Gateway
	if e.Name == "complexGateway" {
		r.gap(n.Activity, "kind", "is treated as an inclusive gateway that need not wait for all its tokens")
	}
	if e.Attr("eventGatewayType") == "Parallel" {
		n.kind = parallel
		r.gap(n.Activity, "kind", "is taken to start at once, and then to wait for all of its events")
	}
}

func (r *reader) readActivity(e *source.Element, n *node, depth int) {
	n.Shape, n.Work = system.Basic, true
	n.byEvent, n.forCompensation = n.kind == subProcess && isSet(e, "triggeredByEvent", false), isSet(e, "isForCompensation", false)
	n.takes, n.gives = r.quantity(e, "startQuantity"), r.quantity(e, "completionQuantity")
	n.loop = readLoop(e)
	if n.kind == subProcess {
		r.readMembers(e, n, depth+1)
	}
	if len(n.members) == 0 {
		return
	}
	n.Shape, n.body = system.Graph, n
	if e.Name == "adHocSubProcess" {
		n.loop = &loop{most: -1, concurrent: e.Attr("ordering") != "Sequential"}
		if r.platform != camunda8 { // where a job worker may really do so
			r.gap(n.Activity, "kind", "is taken to run its activities any number of times in any order")
		}
	}
}

// quantity reads a number of tokens. Tools write 0 for the default, which is 1.
func (r *reader) quantity(e *source.Element, attribute string) int64 {
	text := cmp.Or(strings.TrimSpace(e.Attr(attribute)), "1")
	n := count(text)
	if n < 0 {
		r.fail(e, codeInvalid, "the %s has to be a whole number up to %d, not %q", attribute, maxCount, text)
	}
	return max(n, 1)
}

// maxCount is the largest number of rounds or tokens that is followed exactly.
const maxCount = 1000

// count reads a number such as 3, ${3} or =3. It returns -1 for anything else.
func count(text string) int64 {
	n, err := strconv.ParseInt(strings.Trim(text, "$#{}= \t\n"), 10, 64)
	if err != nil || n < 0 || n > maxCount {
		return -1
	}
	return n
}

func readLoop(activity *source.Element) *loop {
	if e := activity.Child("standardLoopCharacteristics"); e != nil {
		l := &loop{least: 1, most: count(e.Attr("loopMaximum"))}
		if l.most == 0 { // what tools write for no maximum
			l.most = -1
		}
		if isSet(e, "testBefore", false) {
			l.least = 0
		}
		return l
	}
	e := activity.Child("multiInstanceLoopCharacteristics")
	if e == nil {
		return nil
	}
	l := &loop{most: count(e.Child("loopCardinality").Value()), concurrent: !isSet(e, "isSequential", false)}
	l.least, l.abandons = max(l.most, 0), e.Child("completionCondition").Value() != ""
	if l.abandons {
		l.least = min(l.least, 1)
	}
	return l
}
