package deploy_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// service is a process that another starts with the operation "ask".
func service(name string, body ...string) string {
	return process(name, start("client", "ask"), seq(body...))
}

func subprocess(body ...string) string {
	return process("Sub", `<extensionActivity><tibex:receiveEvent name="Start" createInstance="yes"/></extensionActivity>`, seq(body...))
}

func callProcess(attrs string) string {
	return `<extensionActivity><tibex:extActivity><tibex:CallProcess subProcessName="Sub" ` + attrs + `/></tibex:extActivity></extensionActivity>`
}

func TestRuns(t *testing.T) {
	work, undo := send("outside", "work"), send("outside", "undo")
	for name, c := range map[string]struct {
		processes []string
		want      string // without the first step, and with kinds cut to a letter
	}{
		"a call waits for its reply": {
			[]string{shop(call("Bank", "ask"), undo), service("Bank", work, reply("ask"))},
			"i:Bank.ask r:client.ask i:outside.work y:client.ask i:outside.undo => completed",
		},
		"a one-way message does not": {
			[]string{shop(send("Bank", "ask"), undo), service("Bank")},
			"i:Bank.ask i:outside.undo r:client.ask => completed|i:Bank.ask r:client.ask i:outside.undo => completed",
		},
		"a fault reply is the caller's fault": {
			[]string{shop(catching("refused", call("Bank", "ask"), undo)), service("Bank", either(reply("ask"), refuse))},
			"i:Bank.ask r:client.ask y:client.ask => completed|i:Bank.ask r:client.ask y:client.ask i:outside.undo => completed",
		},
		"a fault reply that nothing catches": {
			[]string{shop(call("Bank", "ask"), undo), service("Bank", refuse)},
			"i:Bank.ask r:client.ask y:client.ask => faulted",
		},
		"a fault that escapes reaches the caller": {
			[]string{shop(try(call("Bank", "ask"), undo)), service("Bank", throw, reply("ask"))},
			"i:Bank.ask r:client.ask i:outside.undo => faulted",
		},
		"an exit leaves the caller waiting": {
			[]string{shop(call("Bank", "ask")), service("Bank", exit, reply("ask"))},
			"i:Bank.ask r:client.ask => stuck",
		},
		"a callback returns on the partner link that called": {
			[]string{
				shop(send("Bank", "ask"), receive("Bank", "done"), send("Bank'", "ask"), pick(on("Bank", "done", undo), on("Bank'", "done", work))),
				service("Bank", send("client", "done")),
			},
			"i:Bank.ask r:client.ask i:client.done r:Bank.done i:Bank'.ask r:client.ask i:client.done r:Bank'.done i:outside.work => completed",
		},
		"a third process calls back": {
			[]string{
				process("Shop", start("outside", "go"), send("Pay", "ask"), receive("client", "done")),
				service("Pay", send("Bank", "ask")),
				service("Bank", send("Shop", "done")),
			},
			"r:outside.go i:Pay.ask r:client.ask i:Bank.ask r:client.ask i:Shop.done r:client.done => completed",
		},
		"a later message goes to the instance that was started": {
			[]string{shop(call("Bank", "ask"), call("Bank", "more")), service("Bank", reply("ask"), receive("client", "more"), reply("more"))},
			"i:Bank.ask r:client.ask y:client.ask i:Bank.more r:client.more y:client.more => completed",
		},
		"a subprocess returns when it ends": {
			[]string{shop(callProcess(""), undo), subprocess(work)},
			"c:Sub r:Start i:outside.work i:outside.undo => completed",
		},
		"its fault is its caller's alone": {
			[]string{shop(catching("broken", callProcess(""), undo)), subprocess(throw)},
			"c:Sub r:Start i:outside.undo => completed",
		},
		"one that is spawned is not waited for": {
			[]string{shop(callProcess(`spawn="true"`), undo), subprocess("Sub")},
			"c:Sub i:outside.undo r:Start => completed|c:Sub r:Start i:outside.undo => completed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			short := strings.NewReplacer("receive:client.go ", "", "invoke:", "i:", "receive:", "r:", "reply:", "y:", "call:", "c:")
			for _, cfg := range []engine.Config{{}, {Reference: true}} {
				runs, _, err := engine.Runs(t.Context(), compose(t, c.processes), cfg, -1)
				require.NoError(t, err)
				assert.Equal(t, c.want, short.Replace(strings.Join(runs, "|")))
			}
		})
	}
}

// Each defect is found, and is absent from its repaired twin.
func TestDefects(t *testing.T) {
	ask, done := send("Bank", "ask"), send("client", "done")
	clock := process("Clock", start("client", "go"), forever(`<wait><for>'PT1S'</for></wait>`))
	for name, c := range map[string]struct {
		broken, repaired []string
		checks, says     string
		remain           string
	}{
		"a callback is missing on one path": {
			broken:   []string{shop(ask, receive("Bank", "done")), service("Bank", either(done, empty))},
			repaired: []string{shop(ask, receive("Bank", "done")), service("Bank", either(done, done))},
			checks:   "deadlock can-finish", says: "of Shop waits for ever for the message done from Bank",
		},
		"each waits for the other": {
			broken:   []string{shop(ask, receive("Bank", "done"), send("Bank", "more")), service("Bank", receive("client", "more"), done)},
			repaired: []string{shop(ask, send("Bank", "more"), receive("Bank", "done")), service("Bank", receive("client", "more"), done)},
			checks:   "deadlock can-finish dead-activity", says: "of Bank waits for ever for the message more from Shop",
		},
		"two wait while a third keeps running": {
			broken:   []string{shop(send("Clock", "go"), ask, receive("Bank", "done")), service("Bank", either(done, empty)), clock},
			repaired: []string{shop(send("Clock", "go"), ask, receive("Bank", "done")), service("Bank", done), clock},
			checks:   "deadlock can-finish", says: "waits for ever for the message done from Bank", remain: "can-finish",
		},
		"a callback is never sent": {
			broken:   []string{shop(ask, receive("Bank", "done")), service("Bank")},
			repaired: []string{shop(ask, receive("Bank", "done")), service("Bank", done)},
			checks:   "deadlock can-finish dead-activity", says: "the message done, which no partner sends",
		},
		"a reply is missing": {
			broken:   []string{shop(call("Bank", "ask")), service("Bank", either(reply("ask"), empty))},
			repaired: []string{shop(call("Bank", "ask")), service("Bank", reply("ask"))},
			checks:   "deadlock can-finish missing-reply", says: "the reply to ask from Bank",
		},
		"a late answer is left": {
			broken:   []string{shop(ask, pick(on("Bank", "done", empty), alarm(empty))), service("Bank", done)},
			repaired: []string{shop(ask, pick(on("Bank", "done", empty), alarm(receive("Bank", "done")))), service("Bank", done)},
			checks:   "proper-completion", says: "Shop never takes the done that Bank sends",
		},
		"a message is sent twice": {
			broken:   []string{shop(ask, send("Bank", "more"), send("Bank", "more")), service("Bank", receive("client", "more"))},
			repaired: []string{shop(ask, send("Bank", "more")), service("Bank", receive("client", "more"))},
			checks:   "proper-completion", says: "Bank never takes the more that Shop sends",
		},
		"an arm waits for what is never sent": {
			broken:   []string{shop(ask, pick(on("Bank", "done", empty), on("Bank", "sorry", empty))), service("Bank", done)},
			repaired: []string{shop(ask, pick(on("Bank", "done", empty), on("Bank", "sorry", empty))), service("Bank", either(done, send("client", "sorry")))},
			checks:   "dead-activity", says: "Bank.sorry",
		},
		"a fault reply is not caught": {
			broken:   []string{shop(call("Bank", "ask")), service("Bank", either(reply("ask"), refuse))},
			repaired: []string{shop(try(call("Bank", "ask"), empty)), service("Bank", either(reply("ask"), refuse))},
			checks:   "unhandled-fault", says: "the fault refused",
		},
		"a process that is never started is not stuck": {
			broken:   []string{shop(either(ask, empty)), service("Bank", receive("client", "more"))},
			repaired: []string{shop(either(seq(ask, send("Bank", "more")), empty)), service("Bank", receive("client", "more"))},
			checks:   "deadlock can-finish dead-activity", says: "of Bank waits for ever",
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, cfg := range engines {
				checks, messages, _ := violations(t, compose(t, c.broken), cfg)
				assert.Equal(t, c.checks, checks)
				assert.Contains(t, messages, c.says)
				checks, _, _ = violations(t, compose(t, c.repaired), cfg)
				assert.Equal(t, c.remain, checks)
			}
		})
	}
}

// A bound that is met is reported, and never shows as a deadlock.
func TestBounds(t *testing.T) {
	more, take := send("Bank", "more"), receive("client", "more")
	for name, c := range map[string]struct {
		processes []string
		bounded   bool
	}{
		"calls in a loop":   {[]string{shop(loop(call("Bank", "ask"))), service("Bank", reply("ask"))}, false},
		"workers in a loop": {[]string{shop(loop(send("Bank", "ask"))), service("Bank")}, true},
		"a full buffer": {[]string{
			shop(send("Bank", "ask"), wrap(`forEach parallel="no"`, "<startCounterValue>1</startCounterValue><finalCounterValue>4</finalCounterValue>", more), send("Bank", "go")),
			service("Bank", receive("client", "go"), take, take, take, take),
		}, true},
		"recursion": {[]string{shop(callProcess("")), subprocess(either(callProcess(""), empty))}, true},
	} {
		t.Run(name, func(t *testing.T) {
			for _, cfg := range engines {
				checks, _, bounded := violations(t, compose(t, c.processes), cfg)
				assert.Empty(t, checks)
				assert.Equal(t, c.bounded, bounded)
			}
		})
	}
}

func TestCallbackFindsItsCaller(t *testing.T) {
	caller := func(name string) string {
		return process(name, start("client", "go"), send("Bank", "ask"), receive("Bank", "done"))
	}
	m := compose(t, []string{caller("A"), caller("B"), service("Bank", send("client", "done"))})
	for _, cfg := range engines {
		checks, _, _ := violations(t, m, cfg)
		assert.Empty(t, checks)
		r, err := engine.CheckRule(t.Context(), m, modeltest.Rule(t, m, "A/invoke:Bank.ask Then invoke:client.done Precedes A/receive:Bank.done"), cfg)
		require.NoError(t, err)
		assert.Equal(t, engine.Holds, r.Verdict)
	}
}

func TestWiredInvokeFailsOnItsOwnOnlyUnderAllFaults(t *testing.T) {
	m := compose(t, []string{shop(try(call("Bank", "ask"), send("outside", "undo"))), service("Bank", reply("ask"))})
	for faults, want := range map[system.Faults]engine.Verdict{system.NoFaults: engine.Holds, system.ExpectedFaults: engine.Holds, system.AllFaults: engine.Violated} {
		r, err := engine.CheckRule(t.Context(), m, modeltest.Rule(t, m, "receive:client.ask Precedes invoke:outside.undo"), engine.Config{Faults: faults})
		require.NoError(t, err)
		assert.Equal(t, want, r.Verdict)
		assert.Equal(t, want == engine.Holds, r.Vacuous)
	}
}

func TestWiredCallsFailUnderAutoWhereTheyAreCaught(t *testing.T) {
	m := compose(t, []string{shop(try(call("Bank", "ask"), send("outside", "undo"))), service("Bank", reply("ask"))})
	assert.Equal(t, engine.Violated, modeltest.Verdict(t, m, "outside.undo IsAbsent", engine.Config{Faults: system.AutoFaults}))
}

func TestProcessesThatOnlyStartEachOther(t *testing.T) {
	m := compose(t, []string{service("A", send("outside", "pay"), either(send("B", "ask"), empty)), service("B", send("outside", "approve"), send("A", "ask"))})
	for _, cfg := range engines {
		assert.Equal(t, engine.Violated, modeltest.Verdict(t, m, "outside.approve Precedes outside.pay", cfg))
		assert.Equal(t, engine.Violated, modeltest.Verdict(t, m, "outside.approve Exists", cfg))
		assert.Equal(t, engine.Holds, modeltest.Verdict(t, m, "outside.pay Exists", cfg))
	}
}
