package bpmn

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/outputs"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// nodeData is what a node has to do with variables.
type nodeData struct {
	// unknown says that it may write anything. hooked says that listeners or mappings
	// that are not understood may do so, both as it starts and as it ends.
	unknown, hooked bool
	// writes are made in order when it completes, after the unknown ones.
	writes []write
	// locals are the names that mean a variable of its own inside it.
	locals []string
	// Each of these may be nil. awaited is the condition of a conditional event.
	skip, again, completion, awaited *expression
	// The rest is for a process. steered says that it has a condition, usesXPath that
	// one is in XPath, and beans are the names that stand for code.
	steered, usesXPath bool
	beans              map[string]bool
}

// flowData is the same for a sequence flow.
type flowData struct {
	test   *expression
	hooked bool
	// rank is its place among the <outgoing> elements of its source, or -1.
	rank int
}

// A write gives a variable the value of an expression, or one of a field's. With neither, it gives any.
type write struct {
	target string
	value  *expression
	field  *outputs.Field
}

// A dataReader finds out what the elements of a diagram read and write.
type dataReader struct {
	*reader
	in source.Input
}

func (r *reader) readData(in source.Input) {
	d := dataReader{r, in}
	for _, p := range r.processes {
		p.data.beans = map[string]bool{"execution": true, "task": true, "authenticatedUserId": true}
	}
	for _, n := range r.nodes {
		d.readConditions(n, r.elements[n])
	}
	// Inner nodes come first, since a sub-process writes what they do.
	for _, n := range slices.Backward(r.nodes) {
		d.readWrites(n, r.elements[n])
	}
}

// note records what an expression shows of its process.
func (n *node) note(x *expression, steers bool) *expression {
	if x == nil {
		return nil
	}
	p := &outermost(n).data
	p.steered, p.usesXPath = p.steered || steers, p.usesXPath || steers && x.tree != nil && x.dialect == values.XPath
	contains(x.tree, func(e *expr.Expr) bool {
		if isImpure(e) && strings.HasPrefix(e.Text, ".") && isVariable(e.Args[0]) {
			p.beans[e.Args[0].Text] = true
		}
		return false
	})
	return x
}

func (r dataReader) readConditions(n *node, e *source.Element) {
	ranks := map[string]int{}
	for out := range e.All("outgoing") {
		ranks[r.ref(out.Value())] = len(ranks) + 1
	}
	for _, f := range n.out {
		written := r.written[f.Key]
		f.data = flowData{hooked: isHooked(written), rank: ranks[f.Key] - 1}
		if written == nil || f.isDefault {
			continue
		}
		f.data.test = n.note(conditionIn(written.Child("conditionExpression")), true)
		if skip := vendorAttr(written, "skipExpression"); skip != "" && f.data.test != nil { // it may stand in for the condition
			f.data.test = &expression{text: f.data.test.text, acts: true}
		}
	}
	n.data.skip = n.note(readExpression(vendorAttr(e, "skipExpression"), ""), true)
	n.data.again = n.note(conditionIn(e.Child("standardLoopCharacteristics").Child("loopCondition")), true)
	n.data.completion = n.note(conditionIn(e.Child("multiInstanceLoopCharacteristics").Child("completionCondition")), true)
	if len(n.triggers) == 1 {
		n.data.awaited = n.note(conditionIn(e.Child("conditionalEventDefinition").Child("condition")), true)
	}
	n.note(thrownCode(n), true)
}

// inert lists the extension elements that write nothing, or whose writes are read here.
var inert = []string{
	"properties", "property", "ioMapping", "inputOutput", "script", "calledDecision", "calledElement", "in", "out",
	"formData", "formProperty", "formDefinition", "userTaskForm", "userTask", "assignmentDefinition", "taskSchedule", "priorityDefinition",
	"versionTag", "taskDefinition", "taskHeaders", "failedJobRetryTimeCycle", "OracleExtensions", "signavioMetaData", "signavioLabel", "signavioDiagramMetaData",
}

func isHooked(e *source.Element) bool {
	extensions := e.Child("extensionElements")
	return extensions != nil && slices.ContainsFunc(extensions.Children, func(c *source.Element) bool { return !slices.Contains(inert, c.Name) })
}

func (r dataReader) readWrites(n *node, e *source.Element) {
	d, extensions := &n.data, e.Child("extensionElements")
	d.hooked = isHooked(e) || e.Child("dataOutputAssociation") != nil || !n.isActivity() && e.Child("dataInputAssociation") != nil
	r.readLocals(n, e)
	switch {
	case n.instantiates && len(n.in) == 0: // its message brings the first values
	case n.kind == task:
		d.unknown = !r.readScript(n, e) && !r.readDecision(n, e)
	case n.kind == call:
		d.unknown = !r.readReturns(n, e)
	case n.kind == subProcess:
		// Unknown code may have made a local variable, which has hidden the outer one until now.
		d.unknown = n.body == nil || slices.ContainsFunc(n.members, func(m *node) bool {
			return m.data.unknown || m.data.hooked || m.has("terminate")
		})
	case n.kind == boundary, n.kind == start && n.parent.byEvent:
		d.hooked = true // what they interrupt may have written already
	case n.kind > start:
		d.unknown = slices.ContainsFunc(n.triggers, func(t trigger) bool {
			return t.kind == "message" || n.kind == catch && t.kind != "timer" && t.kind != "link"
		}) || n.kind == catch && len(n.triggers) == 0
	}
	for _, f := range r.formFields(e) {
		d.writes = append(d.writes, write{target: f.Name, field: &f})
	}
	r.readOutputs(n, extensions)
	if e.Child("multiInstanceLoopCharacteristics") != nil {
		d.unknown, d.writes = true, nil
	}
	d.unknown = d.unknown || d.hooked
}

func (r dataReader) readLocals(n *node, e *source.Element) {
	d, extensions := &n.data, e.Child("extensionElements")
	add := func(name string) { d.locals = append(d.locals, rootOf(name)) }
	for input := range extensions.Child("ioMapping").All("input") {
		add(input.Attr("target"))
	}
	for input := range extensions.Child("inputOutput").All("inputParameter") {
		add(input.Attr("name"))
		d.hooked = d.hooked || r.parameter(n, input).acts
	}
	for object := range e.All("dataObject") {
		if n.kind != process {
			add(cmp.Or(object.Attr("name"), object.Attr("id")))
		}
	}
	if n.loop != nil {
		add("loopCounter")
	}
	if each := e.Child("multiInstanceLoopCharacteristics"); each != nil {
		zeebe := each.Child("extensionElements").Child("loopCharacteristics")
		d.locals = append(d.locals, vendorAttr(each, "elementVariable"), vendorAttr(each, "elementIndexVariable"),
			each.Child("inputDataItem").Attr("name"), zeebe.Attr("inputElement"), rootOf(strings.Trim(zeebe.Attr("outputElement"), "= ")))
		// These change while an instance runs.
		for _, name := range []string{"nrOf", "numberOf"} {
			for _, count := range []string{"Instances", "ActiveInstances", "CompletedInstances", "TerminatedInstances"} {
				outermost(n).data.beans[name+count] = true
			}
		}
	}
}

func rootOf(name string) string {
	root, _, _ := strings.Cut(name, ".")
	return root
}

// parameter reads the value of an input or output parameter of Camunda 7.
func (dataReader) parameter(n *node, e *source.Element) *expression {
	text := strings.TrimSpace(e.Value())
	switch x := n.note(readExpression(text, "juel"), false); {
	case len(e.Children) > 0:
		return &expression{acts: true}
	case x != nil && x.dialect == values.JUEL:
		return x
	case text == "":
		return &expression{}
	default:
		return &expression{text: text, dialect: values.JUEL, tree: outputs.Text(text)}
	}
}

func (r dataReader) readOutputs(n *node, extensions *source.Element) {
	d := &n.data
	for output := range extensions.Child("inputOutput").All("outputParameter") {
		x := r.parameter(n, output)
		d.hooked = d.hooked || x.acts
		d.writes = append(d.writes, write{target: output.Attr("name"), value: x})
		if x.acts { // it may undo those before it
			d.writes = nil
		}
	}
	mappings := slices.Collect(extensions.Child("ioMapping").All("output"))
	if len(mappings) == 0 {
		return
	}
	// In Camunda 8, all that an element with output mappings gets or computes stays with it.
	// Such variables are given names of their own here.
	hides := n.kind != subProcess && n.kind != call
	own := func(name string) string { return n.Key + ":" + name }
	isOwn := map[string]bool{}
	for i, w := range d.writes {
		isOwn[rootOf(w.target)], d.writes[i].target = true, own(w.target)
	}
	var forgotten []write
	for _, m := range mappings {
		w := write{target: rootOf(m.Attr("target"))}
		if x := readExpression(m.Attr("source"), ""); x != nil && x.tree != nil && w.target == m.Attr("target") {
			x.tree, w.value = renamed(x.tree, func(name string) string {
				if d.unknown || d.hooked || n.kind == call || n.kind == start && len(n.triggers) > 0 {
					forgotten = append(forgotten, write{target: own(name)})
				} else if !isOwn[name] {
					return name
				}
				return own(name)
			}), x
		}
		d.writes = append(d.writes, w)
	}
	d.writes, d.unknown = append(forgotten, d.writes...), d.unknown && !hides
}

// readScript reports whether a task does nothing but evaluate expressions that it understands.
func (dataReader) readScript(n *node, e *source.Element) bool {
	if s := e.Child("extensionElements").Child("script"); s != nil && s.Attr("expression") != "" {
		n.data.writes = []write{{target: s.Attr("resultVariable"), value: readExpression(s.Attr("expression"), "feel")}}
		return true
	}
	text, language := vendorAttr(e, "expression"), ""
	if n.Tag == "scriptTask" {
		text, language = e.Child("script").Value(), strings.ToLower(e.Attr("scriptFormat"))
	}
	statements, isJavaScript := []string{text}, language == "javascript"
	if language == "groovy" || isJavaScript {
		statements, language = strings.FieldsFunc(text, func(c rune) bool { return c == '\n' || c == ';' }), "groovy"
		statements = slices.DeleteFunc(statements, func(s string) bool { return strings.TrimSpace(s) == "" })
	}
	result := cmp.Or(vendorAttr(e, "resultVariable"), vendorAttr(e, "resultVariableName"))
	var writes []write
	for _, statement := range statements {
		x := n.note(readExpression(statement, language), false)
		if x == nil || x.tree == nil {
			return false
		}
		w := write{target: result, value: x}
		if x.tree.Kind == expr.Call && x.tree.Text == "set variable" && result == "" {
			w.target, x.tree = x.tree.Args[0].Text, x.tree.Args[1]
		}
		// Only constants mean the same in JavaScript.
		if w.target == "" || x.dialect != values.FEEL && contains(x.tree, isImpure) || isJavaScript && len(x.tree.Args) > 0 || result != "" && len(statements) > 1 {
			return false
		}
		writes = append(writes, w)
	}
	n.data.writes = writes
	return len(writes) > 0
}

// readDecision reports whether a task does nothing but evaluate a decision.
func (r dataReader) readDecision(n *node, e *source.Element) bool {
	id, result, shape := vendorAttr(e, "decisionRef"), vendorAttr(e, "resultVariable"), vendorAttr(e, "mapDecisionResult")
	called := e.Child("extensionElements").Child("calledDecision")
	if called != nil {
		id, result = called.Attr("decisionId"), called.Attr("resultVariable")
	}
	if id == "" || result == "" {
		return false
	}
	n.data.writes = []write{{target: result}}
	if r.finder == nil {
		return true
	}
	columns := r.files().Decision(r.finder.WithExtension(r.root.File.Path, ".dmn"), id)
	for _, c := range columns {
		switch {
		case len(columns) == 1 && (called != nil || shape == "singleEntry"):
			n.data.writes = append(n.data.writes, write{target: result, field: &c})
		case called != nil || shape == "singleResult":
			n.data.writes = append(n.data.writes, write{target: result + "." + c.Name, field: &c})
		}
	}
	return true
}

func (r dataReader) files() *outputs.Files {
	return source.Shared(r.in.Cache, func() *outputs.Files { return new(outputs.Files) })
}

// readReturns reports whether a call activity takes back only the variables that it names.
func (r dataReader) readReturns(n *node, e *source.Element) bool {
	extensions := e.Child("extensionElements")
	if called := extensions.Child("calledElement"); called != nil {
		return !isSet(called, "propagateAllChildVariables", true)
	}
	var writes []write
	for m := range extensions.All("out") {
		if m.Attr("target") == "" || m.Attr("variables") != "" {
			return false
		}
		writes = append(writes, write{target: m.Attr("target")})
	}
	for m := range extensions.All("in") {
		if x := n.note(readExpression(m.Attr("sourceExpression"), ""), false); x != nil && x.acts {
			return false
		}
	}
	n.data.writes = writes
	return (r.platform == camunda7 || r.platform == flowable) && vendorAttr(e, "variableMappingClass")+vendorAttr(e, "variableMappingDelegateExpression") == ""
}

// formFields lists the enumerations in the form of a task or a start event.
func (r dataReader) formFields(e *source.Element) []outputs.Field {
	definition := e.Child("extensionElements").Child("formDefinition")
	key := cmp.Or(definition.Attr("formKey"), vendorAttr(e, "formKey"))
	if id := cmp.Or(definition.Attr("formId"), vendorAttr(e, "formRef")); id != "" && r.finder != nil {
		return r.files().Form(r.finder.WithExtension(r.root.File.Path, ".form"), id)
	}
	if name, ok := strings.CutPrefix(key, "camunda-forms:deployment:"); ok && r.finder != nil {
		return r.files().Form(r.finder.Named(r.root.File.Path, path.Base(name)), "")
	}
	if id, ok := strings.CutPrefix(key, "camunda-forms:bpmn:"); ok {
		for form := range r.root.Descendants() {
			if form.Name == "userTaskForm" && form.Attr("id") == id {
				_, fields, _ := outputs.Form([]byte(form.Value())) // one that is broken restricts nothing
				return fields
			}
		}
	}
	return outputs.Inline(e.Child("extensionElements"))
}
