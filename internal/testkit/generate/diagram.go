package generate

import (
	"fmt"
	"strings"
)

// Diagrams make BPMN benchmarks of size 3 or more, in all of which tokens or instances
// multiply. The first rule of each holds.
var Diagrams = map[string]func(n int) *Benchmark{
	"rework":    func(n int) *Benchmark { return rework(n, "inclusiveGateway") },
	"complex":   func(n int) *Benchmark { return rework(n, "complexGateway") },
	"reminders": reminders,
	"flood":     flood,
}

// A drawing is the text of a diagram in the making.
type drawing struct {
	pools, messages strings.Builder
	flows           int
}

func (d *drawing) pool(id string, draw func()) {
	fmt.Fprintf(&d.pools, "<process id=%q>\n", id)
	draw()
	d.pools.WriteString("</process>\n")
}

func (d *drawing) add(tag string, ids ...string) {
	for _, id := range ids {
		fmt.Fprintf(&d.pools, "<%s id=%q name=%q/>\n", tag, id, id)
	}
}

// path joins each element to the next.
func (d *drawing) path(ids ...string) {
	for i := range len(ids) - 1 {
		d.flows++
		fmt.Fprintf(&d.pools, "<sequenceFlow id=\"f%d\" sourceRef=%q targetRef=%q/>\n", d.flows, ids[i], ids[i+1])
	}
}

func (d *drawing) message(from, to string) {
	d.flows++
	fmt.Fprintf(&d.messages, "<messageFlow id=\"f%d\" sourceRef=%q targetRef=%q/>\n", d.flows, from, to)
}

func (d *drawing) benchmark(rules ...Rule) *Benchmark {
	const frame = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">` + "\n%s<collaboration id=\"c\">\n%s</collaboration>\n</definitions>\n"
	return &Benchmark{BPMN: fmt.Sprintf(frame, &d.pools, &d.messages), Faults: "expected", Rules: rules}
}

// rework has any of n reviews done at once, each of which can start them all again.
func rework(n int, join string) *Benchmark {
	d := &drawing{}
	d.pool("Rework", func() {
		d.add("startEvent", "start")
		d.add("exclusiveGateway", "again")
		d.add("inclusiveGateway", "fork")
		d.add(join, "join")
		d.add("userTask", "p.fix", "p.approve", "p.pay")
		d.path("start", "again", "fork")
		d.path("p.fix", "again")
		d.path("join", "p.approve", "p.pay")
		for i := range n {
			review, decision := fmt.Sprint("p.review", i), fmt.Sprint("decision", i)
			d.add("userTask", review)
			d.add("exclusiveGateway", decision)
			d.path("fork", review, decision, "join")
			d.path(decision, "p.fix")
		}
	})
	return d.benchmark(
		rule("approved-first", true, "Precedes", "approve", "pay"), rule("approved-is-paid", true, "LeadsTo", "approve", "pay"),
		rule("first-review-first", false, "Precedes", "review0", "pay"), rule("paid-once", false, "once", "pay", ""))
}

// reminders has n cyclic timers on one task that do not interrupt it.
func reminders(n int) *Benchmark {
	const timer = `<boundaryEvent id=%q attachedToRef="p.approve" cancelActivity="false">` +
		"<timerEventDefinition><timeCycle>R/P1D</timeCycle></timerEventDefinition></boundaryEvent>\n"
	d := &drawing{}
	d.pool("Reminders", func() {
		d.add("startEvent", "start")
		d.add("userTask", "p.approve", "p.pay")
		d.path("start", "p.approve", "p.pay")
		for i := range n {
			event, remind, note := fmt.Sprint("timer", i), fmt.Sprint("p.remind", i), fmt.Sprint("p.note", i)
			fmt.Fprintf(&d.pools, timer, event)
			d.add("userTask", remind, note)
			d.path(event, remind, note)
		}
	})
	return d.benchmark(
		rule("approved-first", true, "Precedes", "approve", "pay"), rule("reminder-noted", true, "LeadsTo", "remind0", "note0"),
		rule("reminded-once", false, "once", "remind0", ""))
}

// flood has a chain of n pools, each of which takes one message and sends the next any number.
func flood(n int) *Benchmark {
	d := &drawing{}
	for i := range n {
		id := func(name string) string { return fmt.Sprint(name, i) }
		d.pool(id("Pool"), func() {
			d.add("startEvent", id("start"))
			d.add("task", id("p.read"), id("p.send"), id("p.close"))
			d.add("exclusiveGateway", id("more"))
			d.path(id("start"), id("p.read"), id("p.send"), id("more"), id("p.close"))
			d.path(id("more"), id("p.send"))
		})
		if i > 0 {
			d.message(fmt.Sprint("p.send", i-1), id("p.read"))
		}
	}
	return d.benchmark(
		rule("sent-first", true, "Precedes", "send0", fmt.Sprint("close", n-1)), rule("read-is-closed", true, "LeadsTo", "read1", "close1"),
		rule("each-is-read", false, "LeadsTo", "send0", "read1"))
}
