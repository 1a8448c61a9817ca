package deploy_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/checks"
	"github.com/bpelcheck/bpelcheck/internal/deploy"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// The processes of these tests have no WSDL. A partner link is wired by its
// name: "client" offers the process's own service, one named like another
// process uses that one's, and "outside" faces the environment.

func start(link, op string) string {
	return fmt.Sprintf(`<receive partnerLink=%q operation=%q createInstance="yes"/>`, link, op)
}

func receive(link, op string) string {
	return fmt.Sprintf(`<receive partnerLink=%q operation=%q/>`, link, op)
}

func send(link, op string) string {
	return fmt.Sprintf(`<invoke partnerLink=%q operation=%q/>`, link, op)
}

func call(link, op string) string {
	return fmt.Sprintf(`<invoke partnerLink=%q operation=%q outputVariable="v"/>`, link, op)
}

func reply(op string) string { return fmt.Sprintf(`<reply partnerLink="client" operation=%q/>`, op) }

const (
	empty  = `<empty/>`
	refuse = `<reply partnerLink="client" operation="ask" faultName="t:refused"/>`
	exit   = `<exit/>`
	throw  = `<throw faultName="t:broken"/>`
)

func wrap(tag string, inside ...string) string {
	name, _, _ := strings.Cut(tag, " ")
	return "<" + tag + ">\n" + strings.Join(inside, "\n") + "\n</" + name + ">"
}

func seq(inside ...string) string  { return wrap("sequence", inside...) }
func flow(inside ...string) string { return wrap("flow", inside...) }
func pick(arms ...string) string   { return wrap("pick", arms...) }
func either(a, b string) string {
	return wrap("if", "<condition>t:open()</condition>", a, wrap("else", b))
}
func loop(body string) string    { return wrap("while", "<condition>t:open()</condition>", body) }
func forever(body string) string { return wrap("while", "<condition>true()</condition>", body) }
func alarm(body string) string   { return wrap("onAlarm", "<for>'PT1S'</for>", body) }

func on(link, op, body string) string {
	return wrap(fmt.Sprintf("onMessage partnerLink=%q operation=%q", link, op), body)
}

func try(body, handler string) string {
	return wrap("scope", wrap("faultHandlers", wrap("catchAll", handler)), body)
}

func catching(fault, body, handler string) string {
	return wrap("scope", wrap("faultHandlers", wrap(`catch faultName="t:`+fault+`"`, handler)), body)
}

var usedLink = regexp.MustCompile(`partnerLink="([^"]*)"`)

func process(name string, body ...string) string {
	var links []string
	for _, m := range usedLink.FindAllStringSubmatch(strings.Join(body, ""), -1) {
		kind, mine, theirs := strings.TrimRight(m[1], "'"), "user", "service"
		if kind == "client" {
			kind, mine, theirs = name, theirs, mine
		}
		link := fmt.Sprintf(`<partnerLink name=%q partnerLinkType="t:%s" myRole=%q partnerRole=%q/>`, m[1], kind, mine, theirs)
		if !slices.Contains(links, link) {
			links = append(links, link)
		}
	}
	return wrap(`process name="`+name+`" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:t="urn:t" xmlns:tibex="http://www.tibco.com/bpel/2007/extensions" xmlns:bpelx="http://schemas.oracle.com/bpel/extension"`,
		wrap("partnerLinks", links...), `<variables><variable name="v"/></variables>`, seq(body...))
}

// shop is a process that the environment starts.
func shop(body ...string) string { return process("Shop", start("client", "go"), seq(body...)) }

func parse(t testing.TB, texts ...string) []system.Model {
	t.Helper()
	var processes []system.Model
	for i, text := range texts {
		p, err := bpel.Parse(fmt.Sprintf("/nowhere/p%d.bpel", i), []byte(text), bpel.Options{})
		require.NoError(t, err)
		processes = append(processes, system.ModelOf(p))
	}
	return processes
}

func compose(t testing.TB, texts []string) system.Model {
	t.Helper()
	c, err := deploy.Compose(t.Context(), parse(t, texts...), deploy.Options{})
	require.NoError(t, err)
	return c
}

var soundness = slices.DeleteFunc(slices.Clone(checks.All), func(c *checks.Check) bool {
	return !slices.Contains([]string{"deadlock", "can-finish", "missing-reply", "double-reply", "unhandled-fault", "dead-activity", "proper-completion"}, c.Name)
})

func runCheck(t testing.TB, check *checks.Check, m system.Model, cfg engine.Config) *engine.Result {
	r, err := check.Decide(t.Context(), m, cfg)
	require.NoError(t, err)
	return r
}

var engines = []engine.Config{{Faults: system.ExpectedFaults, Data: true}, {Faults: system.ExpectedFaults, Data: true, Reference: true}}

// violations returns the checks that fail, and what they say.
func violations(t testing.TB, m system.Model, cfg engine.Config) (failed, messages string, bounded bool) {
	t.Helper()
	for _, check := range soundness {
		r := runCheck(t, check, m, cfg)
		require.NotEqual(t, engine.Undecided, r.Verdict, check.Name)
		bounded = bounded || r.Bounded
		if r.Verdict == engine.Violated {
			failed += " " + check.Name
		}
		for _, f := range r.Findings {
			messages += f.Message + "\n"
		}
	}
	return strings.TrimSpace(failed), messages, bounded
}
