package timed_test

import (
	"fmt"
	"strings"
)

// A writer spells a term in either language. unit is the letter that stands for a second.
type writer struct {
	unit string
	ids  int
}

func (w *writer) id() string {
	w.ids++
	return fmt.Sprint("n", w.ids)
}

func (w *writer) duration(t *term) string { return fmt.Sprintf("PT%d%s", t.seconds, w.unit) }

func process(body string) string {
	return `<process name="Test" targetNamespace="urn:t" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable">
<partnerLinks><partnerLink name="client" myRole="me"/><partnerLink name="bank" partnerRole="bank"/></partnerLinks>
<sequence><receive name="Start" partnerLink="client" operation="start" createInstance="yes"/>` + body + `</sequence></process>`
}

func (w *writer) bpel(t *term) string {
	duration := "<for>'" + w.duration(t) + "'</for>"
	switch t.kind {
	case "wait":
		return "<wait>" + duration + "</wait>"
	case "call":
		return fmt.Sprintf(`<invoke name="call%d" partnerLink="bank" operation="op"/>`, t.seconds)
	case "message":
		return `<receive partnerLink="client" operation="` + w.id() + `"/>`
	case "sequence":
		return "<sequence>" + w.bpel(t.a) + w.bpel(t.b) + "</sequence>"
	case "parallel":
		return "<flow>" + w.bpel(t.a) + w.bpel(t.b) + "</flow>"
	case "choice":
		return "<if><condition>f()</condition>" + w.bpel(t.a) + "<else>" + w.bpel(t.b) + "</else></if>"
	case "pick":
		return `<pick><onMessage partnerLink="client" operation="` + w.id() + `">` + w.bpel(t.a) + "</onMessage><onAlarm>" + duration + w.bpel(t.b) + "</onAlarm></pick>"
	case "alarm":
		return "<scope><eventHandlers><onAlarm>" + duration + "<scope>" + w.bpel(t.b) + "</scope></onAlarm></eventHandlers>" + w.bpel(t.a) + "</scope>"
	case "twice":
		return `<forEach counterName="i" parallel="no"><startCounterValue>1</startCounterValue><finalCounterValue>2</finalCounterValue><scope>` +
			w.bpel(t.a) + "</scope></forEach>"
	default:
		return `<empty name="` + t.kind + `"/>`
	}
}

func diagram(body string) string {
	return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="Test">` + body + `</process></definitions>`
}

func (w *writer) flow(ids ...string) (text string) {
	for i := range ids[1:] {
		text += fmt.Sprintf(`<sequenceFlow id="%s" sourceRef="%s" targetRef="%s"/>`, w.id(), ids[i], ids[i+1])
	}
	return text
}

// between writes a term from a start event, with its attributes and content, to an end event.
func (w *writer) between(start string, t *term) string {
	from, to := w.id(), w.id()
	return `<startEvent id="` + from + `"` + start + `</startEvent><endEvent id="` + to + `"/>` + w.bpmn(t, from, to)
}

func (w *writer) bpmn(t *term, from, to string) string {
	var text strings.Builder
	node := func(tag, rest string) string {
		id := w.id()
		fmt.Fprintf(&text, `<%s id="%s"%s</%s>`, tag, id, rest, tag)
		return id
	}
	timer := "><timerEventDefinition><timeDuration>" + w.duration(t) + "</timeDuration></timerEventDefinition>"
	var rest string
	switch t.kind {
	case "wait":
		rest = w.flow(from, node("intermediateCatchEvent", timer), to)
	case "call":
		rest = w.flow(from, node("serviceTask", fmt.Sprintf(` name="call%d">`, t.seconds)), to)
	case "message":
		rest = w.flow(from, node("userTask", ">"), to)
	case "sequence":
		middle := node("exclusiveGateway", ">")
		rest = w.bpmn(t.a, from, middle) + w.bpmn(t.b, middle, to)
	case "parallel", "choice":
		tag := map[string]string{"parallel": "parallelGateway", "choice": "exclusiveGateway"}[t.kind]
		split, join := node(tag, ">"), node(tag, ">")
		rest = w.flow(from, split) + w.bpmn(t.a, split, join) + w.bpmn(t.b, split, join) + w.flow(join, to)
	case "pick":
		var message, alarm string
		join := node("exclusiveGateway", ">")
		if t.seconds%2 == 0 {
			split := node("eventBasedGateway", ">")
			message, alarm = node("intermediateCatchEvent", "><messageEventDefinition/>"), node("intermediateCatchEvent", timer)
			rest = w.flow(from, split, message) + w.flow(split, alarm)
		} else {
			message = node("userTask", ">")
			alarm, rest = node("boundaryEvent", ` attachedToRef="`+message+`"`+timer), w.flow(from, message)
		}
		rest += w.bpmn(t.a, message, join) + w.bpmn(t.b, alarm, join) + w.flow(join, to)
	case "alarm":
		handler := `<subProcess id="` + w.id() + `" triggeredByEvent="true">` + w.between(` isInterrupting="false"`+timer, t.b) + "</subProcess>"
		rest = w.flow(from, node("subProcess", ">"+w.between(">", t.a)+handler), to)
	case "twice":
		const loop = `<multiInstanceLoopCharacteristics isSequential="true"><loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics>`
		if t.a.kind == "call" {
			rest = w.flow(from, node("serviceTask", fmt.Sprintf(` name="call%d">`, t.a.seconds)+loop), to)
		} else {
			rest = w.flow(from, node("subProcess", ">"+loop+w.between(">", t.a)), to)
		}
	default:
		rest = w.flow(from, node("intermediateThrowEvent", ` name="`+t.kind+`">`), to)
	}
	return text.String() + rest
}
