package deploy_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/deploy"
	"github.com/bpelcheck/bpelcheck/internal/lang"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

const (
	rollback = `<throw faultName="bpelx:rollback"/>`
	pause    = `<wait><for>'PT1S'</for></wait>`
	publish  = `<invoke bpelx:eventName="t:Ordered"/>`
	onEvent  = `<receive bpelx:eventName="t:Ordered" createInstance="yes"/>`
	inline   = `<property name="bpel.config.oneWayDeliveryPolicy">sync</property>`
	ownWork  = `<property name="bpel.config.transaction">requiresNew</property>`
)

type files map[string]string

// deployed writes a repository, and composes its processes.
func deployed(t testing.TB, repository files) system.Model {
	t.Helper()
	m, err := tryDeploying(t, repository)
	require.NoError(t, err)
	return m
}

func tryDeploying(t testing.TB, repository files) (system.Model, error) {
	t.Helper()
	root := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(root, ".git"), 0o700))
	for name, text := range repository {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o600))
	}
	var models []system.Model
	cache := new(source.Cache)
	for _, name := range slices.Sorted(maps.Keys(repository)) {
		if lang.IsProcess(name) {
			m, err := lang.Read(source.Input{Path: filepath.Join(root, name), Cache: cache})
			require.NoError(t, err)
			models = append(models, m)
		}
	}
	return deploy.Compose(t.Context(), models, deploy.Options{Cache: cache})
}

func composite(name string, inside ...string) string {
	return wrap(`composite name="`+name+`" xmlns:t="urn:t"`, inside...)
}

// component lies in the file of its name.
func component(name string, inside ...string) string {
	return wrap(`component name="`+name+`"`, append(inside, `<implementation.bpel src="`+name+`.bpel"/>`)...)
}

func wire(from, to string) string {
	return "<wire><source.uri>" + from + "</source.uri><target.uri>" + to + "</target.uri></wire>"
}

func public(name string) string {
	return `<service name="` + name + `_ep"/>` + wire(name+"_ep", name+"/client")
}

// reference leads the partner link of a process to an address.
func reference(process, link, address string) string {
	return fmt.Sprintf(`<reference name="%s%s"><binding.ws location=%q/></reference>`, process, link, address) + wire(process+"/"+link, process+link)
}

func addressOf(name string) string {
	return "http://soa.example/soa-infra/services/default/" + name + "/" + name + "_ep?WSDL"
}

// shortRuns lists the runs, cut down to some operations and the outcome.
func shortRuns(t *testing.T, m system.Model, keep ...string) string {
	t.Helper()
	var results []string
	for _, cfg := range []engine.Config{{}, {Reference: true}} {
		runs, _, err := engine.Runs(t.Context(), m, cfg, -1)
		require.NoError(t, err)
		for i, run := range runs {
			steps, outcome, _ := strings.Cut(run, "=> ")
			var words []string
			for _, step := range strings.Fields(steps) {
				if word := step[strings.LastIndexAny(step, ".:")+1:]; slices.Contains(keep, word) {
					words = append(words, word)
				}
			}
			runs[i] = strings.Join(append(words, outcome), " ")
		}
		slices.Sort(runs)
		results = append(results, strings.Join(slices.Compact(runs), " | "))
	}
	require.Equal(t, results[1], results[0])
	return results[0]
}

func TestTransactions(t *testing.T) {
	work, next, undo := send("outside", "work"), send("outside", "next"), send("outside", "undo")
	guarded := func(step string) string { return shop(try(seq(step, next), undo)) }
	awaiting := shop(send("Bank", "ask"), receive("Bank", "done"), next)
	done := send("client", "done")
	for name, c := range map[string]struct{ shop, bank, settings, want string }{
		"a rollback ends a caller in its transaction":   {guarded(call("Bank", "ask")), service("Bank", rollback, reply("ask")), "", "faulted | undo faulted"},
		"and is a fault to any other":                   {guarded(call("Bank", "ask")), service("Bank", rollback, reply("ask")), ownWork, "undo faulted"},
		"a fault can overtake the reply":                {guarded(call("Bank", "ask")), service("Bank", reply("ask"), throw), ownWork, "next faulted | undo faulted"},
		"unless the callee has waited since":            {guarded(call("Bank", "ask")), service("Bank", reply("ask"), pause, throw), ownWork, "next faulted"},
		"a rollback can take a message back":            {awaiting, service("Bank", done, rollback), "", "next faulted | stuck"},
		"but not after a wait":                          {awaiting, service("Bank", done, pause, rollback), "", "next faulted"},
		"and no other fault does":                       {awaiting, service("Bank", done, throw), "", "next faulted"},
		"a buffered message hides the callee's fault":   {guarded(send("Bank", "ask")), service("Bank", throw), ownWork, "next faulted"},
		"synchronous delivery hands it on":              {guarded(send("Bank", "ask")), service("Bank", throw), inline + ownWork, "undo faulted"},
		"or may, within one transaction":                {guarded(send("Bank", "ask")), service("Bank", throw), inline, "next faulted | undo faulted"},
		"it holds the caller until the callee ends":     {guarded(send("Bank", "ask")), service("Bank", work), inline, "work next completed"},
		"or until the callee waits":                     {shop(send("Bank", "ask"), send("Bank", "more"), next), service("Bank", receive("client", "more")), inline, "next completed"},
		"a process that is taken back does not run":     {shop(send("Bank", "ask"), rollback), service("Bank", work), "", "faulted | work faulted"},
		"a callback that nothing awaits is thrown away": {shop(send("Bank", "ask"), next), service("Bank", done), "", "next completed"},
	} {
		t.Run(name, func(t *testing.T) {
			m := deployed(t, files{
				"Shop.bpel": c.shop, "Bank.bpel": c.bank,
				"composite.xml": composite("App", component("Shop"), component("Bank", c.settings), wire("Shop/Bank", "Bank/client")),
			})
			assert.Equal(t, c.want, shortRuns(t, m, "work", "next", "undo"))
		})
	}
}

func TestARollbackPassesThroughCallersThatShareIt(t *testing.T) {
	for settings, want := range map[string]string{"": "faulted | next faulted", ownWork: "next faulted | undo faulted"} {
		m := deployed(t, files{
			"Shop.bpel": shop(try(seq(call("Pay", "ask"), send("outside", "next")), send("outside", "undo"))),
			"Pay.bpel":  service("Pay", try(call("Bank", "ask"), empty), reply("ask")),
			"Bank.bpel": service("Bank", rollback, reply("ask")),
			"composite.xml": composite("App", component("Shop"), component("Pay", settings), component("Bank"),
				wire("Shop/Pay", "Pay/client"), wire("Pay/Bank", "Bank/client")),
		})
		assert.Equal(t, want, shortRuns(t, m, "next", "undo"), settings)
	}
}

func TestOnlyCallbacksThatAreAwaitedCountAsLeft(t *testing.T) {
	ask, take := send("Bank", "ask"), receive("Bank", "done")
	for want, caller := range map[string]string{"": shop(ask, take, ask), "proper-completion": shop(ask, ask, take)} {
		for _, cfg := range engines {
			failed, _, _ := violations(t, compose(t, []string{caller, service("Bank", send("client", "done"))}), cfg)
			assert.Equal(t, want, failed)
		}
	}
}

func TestEvents(t *testing.T) {
	subscription := func(attributes, inside string) string {
		return wrap("business-events", wrap(`subscribe name="t:Ordered" `+attributes, inside))
	}
	for settings, want := range map[string]string{
		subscription("", ""):                         "bill ship completed | ship bill completed",
		subscription("", "<filter/>"):                "bill ship completed | ship bill completed | ship completed",
		subscription(`consistency="guaranteed"`, ""): "bill bill ship completed | bill ship bill completed | bill ship completed | ship bill bill completed | ship bill completed",
	} {
		m := deployed(t, files{
			"Shop.bpel": shop(publish), "Ship.bpel": process("Ship", onEvent, send("outside", "ship")), "Bill.bpel": process("Bill", onEvent, send("outside", "bill")),
			"composite.xml": composite("App", component("Shop"), component("Ship"), component("Bill", settings)),
		})
		assert.Equal(t, want, shortRuns(t, m, "ship", "bill"))
	}
	other := process("Ship", strings.Replace(onEvent, "t:", "tibex:", 1), send("outside", "ship"))
	assert.Equal(t, engine.Violated, modeltest.Verdict(t, compose(t, []string{shop(publish), other}), "invoke:Ordered Precedes outside.ship", engine.Config{}),
		"an event of another namespace comes from elsewhere")
}

func TestAddresses(t *testing.T) {
	bank := func(folder string) files {
		return files{folder + "/Bank.bpel": service("Bank", reply("ask")), folder + "/composite.xml": composite("Bank", component("Bank"), public("Bank"))}
	}
	for name, c := range map[string]struct {
		address string
		folders []string
		want    string
	}{
		"another composite":  {addressOf("Bank"), []string{"bank"}, "Shop.Bank -> Bank.client (its address, in the composite Bank)"},
		"the nearer copy":    {addressOf("Bank"), []string{"trunk/bank", "tag/bank"}, "Shop.Bank -> Bank.client (its address, in the composite Bank)"},
		"two copies as near": {addressOf("Bank"), []string{"a", "b"}, ""},
		"another company":    {"https://me:secret@bank.example/pay?key=1", []string{"bank"}, "Shop.Bank -> none (an outside address: https://bank.example/pay)"},
		"a missing one":      {addressOf("Other"), []string{"bank"}, "Shop.Bank -> none (the repository has no such service of the composite Other)"},
	} {
		t.Run(name, func(t *testing.T) {
			repository := files{
				"trunk/shop/Shop.bpel":     shop(call("Bank", "ask")),
				"trunk/shop/composite.xml": composite("Shop", component("Shop"), reference("Shop", "Bank", c.address)),
			}
			for _, folder := range c.folders {
				maps.Copy(repository, bank(folder))
			}
			if c.want == "" {
				_, err := tryDeploying(t, repository)
				assert.ErrorContains(t, err, "Shop.Bank could be wired to")
				return
			}
			assert.Equal(t, []string{c.want}, deployed(t, repository).Info().Wiring)
		})
	}
}

func TestACallByAddressIsExpectedToFailOnTheWay(t *testing.T) {
	m := deployed(t, files{
		"shop/Shop.bpel":     shop(try(call("Bank", "ask"), send("outside", "undo"))),
		"shop/composite.xml": composite("Shop", component("Shop"), reference("Shop", "Bank", addressOf("Bank"))),
		"bank/Bank.bpel":     service("Bank", reply("ask")), "bank/composite.xml": composite("Bank", component("Bank"), public("Bank")),
	})
	for _, cfg := range engines {
		assert.Equal(t, engine.Violated, modeltest.Verdict(t, m, "receive:client.ask Precedes outside.undo", cfg))
	}
}

// A count, or an order, can be broken by two entry points together and by neither alone.
func TestRulesAboutSeveralEntryPoints(t *testing.T) {
	entry := func(name string) string {
		return process(name, start("client", "go"), send("outside", "open"), call("Bank", "ask"), send("outside", "close"))
	}
	m := compose(t, []string{entry("A"), entry("B"), service("Bank", reply("ask")), process("C", start("client", "go"), either(throw, empty))})
	for sentence, want := range map[string]engine.Verdict{
		"Bank/receive:client.ask Exists at most 1 times":                   engine.Violated,
		"Bank/receive:client.ask Exists at least 2 times":                  engine.Holds,
		"outside.open IsAbsent After outside.close":                        engine.Violated,
		"A/outside.open IsAbsent Or B/outside.open IsAbsent":               engine.Violated,
		"A/outside.open Precedes B/outside.open":                           engine.Violated,
		"outside.open Precedes outside.close":                              engine.Holds,
		"A/outside.open LeadsTo end:completed":                             engine.Violated,
		"A/outside.open LeadsTo B/outside.close":                           engine.Violated,
		"outside.open LeadsTo outside.close And end:exited IsAbsent":       engine.Holds,
		"A/outside.close LeadsTo B/outside.close Or A/outside.open Exists": engine.Holds,
	} {
		for _, cfg := range engines {
			assert.Equal(t, want, modeltest.Verdict(t, m, sentence, cfg), sentence)
		}
	}
}

func TestCallsThatAlwaysRecurCannotFinish(t *testing.T) {
	for _, cfg := range engines {
		failed, _, _ := violations(t, compose(t, []string{shop(callProcess("")), subprocess(callProcess(""))}), cfg)
		assert.Equal(t, "can-finish", failed)
	}
}
