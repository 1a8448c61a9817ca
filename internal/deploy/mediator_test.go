package deploy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func plan(cases ...string) string {
	return wrap(`Mediator name="Hub" xmlns:t="urn:t"`, wrap(`operation name="ask"`, wrap("switch", cases...)))
}

func route(attributes, filter string, actions ...string) string {
	if filter != "" {
		filter = wrap("condition", wrap("expression", filter))
	}
	return wrap("case "+attributes, filter, wrap("action", actions...))
}

func to(reference, operation string, handlers ...string) string {
	return wrap(`invoke reference="`+reference+`" operation="`+operation+`"`, handlers...)
}

// behindHub is a shop that reaches a bank through a mediator.
func behindHub(shop, plan, bank string) files {
	return files{
		"Shop.bpel": shop, "Hub.mplan": plan, "Bank.bpel": bank,
		"composite.xml": composite("App", component("Shop"), component("Bank"), `<component name="Hub"><implementation.mediator src="Hub.mplan"/></component>`,
			wire("Shop/Hub", "Hub/Hub"), wire("Hub/bank", "Bank/client")),
	}
}

func TestMediators(t *testing.T) {
	a, b, next, undo := to("out", "a"), to("out", "b"), send("outside", "next"), send("outside", "undo")
	sending, calling := shop(send("Hub", "ask"), next), shop(catching("refused", seq(call("Hub", "ask"), next), undo))
	awaiting := shop(send("Hub", "ask"), receive("Hub", "done"), next)
	idle, toBank := service("Bank"), route("", "", to("bank", "ask"))
	replying := wrap("onReply", "<reply/>")
	callingBack := wrap(`onCallback operation="done"`, `<callback operation="done"/>`)
	for name, c := range map[string]struct{ shop, plan, bank, want string }{
		"sequential cases run in order, in the caller's thread": {sending, plan(route("", "", a), route("", "", b), toBank), idle, "a b next completed"},
		"every case runs whose filter holds": {
			sending, plan(route("", "x", a), route("", "y", b), toBank), idle, "a b next completed | a next completed | b next completed | next completed",
		},
		"a default runs instead of the others": {
			sending, plan(route("", "x", a), route(`defaultRule="true"`, "", b), toBank), idle, "a next completed | b next completed | next completed",
		},
		"so does one in an element of its own": {
			sending, plan(route("", "x", a), wrap("default", wrap("action", b)), toBank), idle, "a next completed | b next completed | next completed",
		},
		"a timeout ends the wait for a callback": {
			shop(send("Hub", "ask")), plan(route("", "", to("bank", "ask", wrap(`onCallback operation="done"`, a, wrap("onTimeout", b))))), idle, "b completed",
		},
		"parallel cases come after, and hold nobody up": {
			shop(send("Hub", "ask")), plan(route(`executionType="parallel"`, "", a), route(`executionType="direct"`, "", b), toBank), idle, "b a completed",
		},
		"a reply is passed back": {calling, plan(route("", "", to("bank", "ask", replying))), service("Bank", reply("ask")), "next completed"},
		"an echo answers":        {calling, plan(route("", "", "<echo/>"), toBank), idle, "next completed"},
		"a reply is forwarded": {
			sending, plan(route("", "", to("bank", "ask", wrap("onReply", `<forward reference="out" operation="a"/>`)))), service("Bank", reply("ask")), "a next completed",
		},
		"a fault is passed back, and stops the later cases": {
			calling, plan(route("", "", to("bank", "ask", replying, wrap(`onFault type="t:refused"`, `<fault type="t:refused"/>`))), route("", "", a)),
			service("Bank", either(reply("ask"), refuse)), "a next completed | undo completed",
		},
		"a callback is passed back, and holds up no later case": {
			awaiting, plan(route("", "", to("bank", "ask", callingBack)), route("", "", a)),
			service("Bank", either(send("client", "done"), empty)), "a next completed | a stuck | next a completed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, shortRuns(t, deployed(t, behindHub(c.shop, c.plan, c.bank)), "a", "b", "next", "undo"))
		})
	}
}

func TestAParallelCaseMayBeTriedAgain(t *testing.T) {
	for kind, want := range map[string]engine.Verdict{"parallel": engine.Violated, "sequential": engine.Holds} {
		m := deployed(t, behindHub(shop(send("Hub", "ask")), plan(route(`executionType="`+kind+`"`, "", to("out", "pay"))), service("Bank")))
		assert.Equal(t, want, modeltest.Verdict(t, m, "Hub/out.pay Exists at most 1 times", engine.Config{Faults: system.AutoFaults}), kind)
	}
}

func TestWithoutItsRoutingPlanNoRuleIsProved(t *testing.T) {
	for _, text := range []string{"missing", "", "<Mediator", "<other/>", `<Mediator name="Hub"/>`, plan(route("", "", "<invoke/>"))} {
		repository := behindHub(shop(send("Hub", "ask")), text, service("Bank", send("outside", "pay")))
		if text == "missing" {
			delete(repository, "Hub.mplan")
		}
		assert.Equal(t, engine.Undecided, modeltest.Verdict(t, deployed(t, repository), "outside.pay Exists at most 1 times", engine.Config{}), text)
	}
}
