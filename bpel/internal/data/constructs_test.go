package data_test

import (
	"fmt"
	"slices"
	"strings"
)

// This file makes the activities, other than assign, that write variables.

// These entries of a memory say why a statement has stopped: by a fault, or at what
// the model takes not to happen: a value that is not of its variable's type, or
// several nodes for an optional copy.
const faulted, refused = "faulted", "refused"

// writers can put any value into the variable NAME, without an invoke of their own.
var writers = []string{
	`<receive partnerLink="c" operation="ID" variable="NAME"/>`,
	`<receive partnerLink="c" operation="ID"><fromParts><fromPart part="p" toVariable="NAME"/></fromParts></receive>`,
	`<receive partnerLink="c" operation="ID" x:headerVariable="other NAME"/>`,
	`<receive partnerLink="c" operation="ID"><x:fromProperties><x:fromProperty name="n" variable="NAME"/></x:fromProperties></receive>`,
	`<receive partnerLink="c" operation="ID"><x:fromProperties><x:fromProperty name="n">$NAME</x:fromProperty></x:fromProperties></receive>`,
	`<receive partnerLink="c" operation="ID"><wpc:output><wpc:parameter name="p" variable="NAME"/></wpc:output></receive>`,
	`<pick><onMessage partnerLink="c" operation="ID" variable="NAME"><empty/></onMessage></pick>`,
	`<scope><eventHandlers><onMessage partnerLink="c" operation="ID" variable="NAME"><empty/></onMessage></eventHandlers><wait><for>'PT1S'</for></wait></scope>`,
	`<extensionActivity><x:exec language="java">run();</x:exec></extensionActivity>`,
	`<extensionActivity><x:bindEntity variable="NAME"/></extensionActivity>`,
	`<extensionActivity><t:unheardOf/></extensionActivity>`,
	`<extensionActivity><people:peopleActivity name="ID" outputVariable="NAME"/></extensionActivity>`,
	`<extensionActivity><rest:GET uri="ID" statusCode="NAME"/></extensionActivity>`,
	`<extensionActivity><tibex:extActivity name="ID" outputVariable="NAME"><tibex:GetSharedVariable/></tibex:extActivity></extensionActivity>`,
	`<invoke partnerLink="null" operation="null"><wpc:script><wpc:javaCode>run();</wpc:javaCode></wpc:script></invoke>`,
	`<assign><copy><from x:language="js">run()</from><to variable="other"/></copy></assign>`,
	`<scope><faultHandlers><catch faultName="t:f" faultVariable="NAME"><empty/></catch></faultHandlers><throw faultName="t:f" faultVariable="NAME"/></scope>`,
}

func (a *author) someName() string {
	name, _, _ := strings.Cut(one(a.Rand, a.variables...)[1:], ".")
	return name
}

func (a *author) id() string {
	a.serial++
	return fmt.Sprint("a", a.serial)
}

func (a *author) writer() statement {
	name := a.someName()
	xml := strings.NewReplacer("NAME", name, "ID", a.id()).Replace(one(a.Rand, writers...))
	return statement{xml, func(m memory, step func(string) bool) bool {
		defer a.arrive(m, name)
		return step("")
	}}
}

// guarded runs a handler if the body faults.
func (a *author) guarded(body, handler statement) statement {
	a.guards = true
	xml := "<scope><faultHandlers><catchAll>" + handler.xml + "</catchAll></faultHandlers>" + body.xml + "</scope>"
	return statement{xml, func(m memory, step func(string) bool) bool {
		if ok := body.run(m, step); ok || m[faulted] == nil || m[refused] != nil {
			return ok
		}
		delete(m, faulted)
		return handler.run(m, step)
	}}
}

// withOwn runs a statement with a variable that hides the one of the process.
func withOwn(name string, first value, body statement, m memory, step func(string) bool) bool {
	hidden := m[name]
	defer func() { m[name] = hidden }()
	m[name] = first
	return body.run(m, step)
}

// hiding declares a variable of its own: a counter, a fault's data or an event's part.
func (a *author) hiding(body statement) statement {
	format := `<forEach counterName="i" parallel="no"><startCounterValue>1</startCounterValue><finalCounterValue>2</finalCounterValue><scope>%s</scope></forEach>`
	switch a.IntN(3) {
	case 0:
		format = `<scope><faultHandlers><catch faultName="t:f" faultVariable="s" faultElement="t:e">%s</catch></faultHandlers><throw faultName="t:f" faultVariable="e"/></scope>`
		return statement{fmt.Sprintf(format, body.xml), func(m memory, step func(string) bool) bool {
			return withOwn("$s", []string{one(a.dice, received...)}, body, m, step)
		}}
	case 1:
		format = `<scope><eventHandlers><onEvent partnerLink="c" operation="` + a.id() + `"><fromParts><fromPart part="p" toVariable="i"/></fromParts>` +
			`<scope><variables><variable name="i" type="xsd:int"/></variables>%s</scope></onEvent></eventHandlers><wait><for>'PT1S'</for></wait></scope>`
		return statement{fmt.Sprintf(format, body.xml), func(m memory, step func(string) bool) bool {
			return withOwn("$i", asNumber(one(a.dice, received...)), body, m, step)
		}}
	}
	return statement{fmt.Sprintf(format, body.xml), func(m memory, step func(string) bool) bool {
		for round := range 2 {
			if !withOwn("$i", float64(round+1), body, m, step) {
				return false
			}
		}
		return true
	}}
}

// called runs a subprocess whose parameter p is $i, by value or by reference, and counts it up.
func (a *author) called() statement {
	name, byValue := a.id(), a.IntN(2) == 0
	a.declared += `<x:inlineSubProcess name="` + name + `"><variables><variable name="p" type="xsd:int"/></variables>` +
		`<assign><copy><from>$p + 1</from><to>$p</to></copy></assign></x:inlineSubProcess>`
	param := one(a.Rand, `<x:param name="p" copyByValue="no" variable="i"/>`, `<x:param name="p" copyByValue="no">$i</x:param>`)
	if byValue {
		param = strings.Replace(param, `"no"`, `"yes"`, 1)
	}
	return statement{`<extensionActivity><x:call target="` + name + `">` + param + `</x:call></extensionActivity>`, func(m memory, step func(string) bool) bool {
		ok := step("")
		if !byValue {
			m["$i"] = asNumber(m["$i"]) + 1
		}
		return ok
	}}
}

// failing is a step of TIBCO that may fail, and then fills its error variable.
func (a *author) failing() statement {
	name := a.id()
	a.errors = append(a.errors, "$_error_"+name)
	xml := `<extensionActivity><tibex:activityExtension name="` + name + `"><tibex:config><BWActivity activityTypeID="bw.jdbc.update"/>` +
		`</tibex:config></tibex:activityExtension></extensionActivity>`
	return statement{xml, func(m memory, step func(string) bool) bool {
		if ok := step(""); !ok || a.dice.IntN(2) == 0 {
			return ok
		}
		m["$_error_"+name], m["$_error"], m[faulted] = one(a.dice, received...), one(a.dice, received...), true
		return false
	}}
}

// errorTest asks whether one of the latest steps has failed, or with what.
func (a *author) errorTest() expression {
	names := append(slices.Clone(a.errors[max(0, len(a.errors)-2):]), "$_error")
	e := variable(one(a.Rand, names...))
	if a.IntN(3) == 0 {
		return e.apply("(%s/Msg = 'A')", func(v value) value { return v == "A" })
	}
	return e.apply("exists(%s)", func(v value) value { return v != nil })
}

// construct returns one of this file's statements. Those with variables of their
// own stay out of flows, whose branches share one memory.
func (a *author) construct(depth int) statement {
	switch n := a.IntN(8); {
	case n < 3 && depth < 2 && a.tibco:
		return a.guarded(sequence(a.failing(), a.assign(), a.failing()), a.block(2))
	case n < 3 && depth < 2:
		return a.guarded(sequence(a.assign(), a.assign()), a.block(2))
	case n == 3 && depth < 1:
		return a.hiding(a.block(2))
	case n == 4:
		return a.called()
	default:
		return a.writer()
	}
}
