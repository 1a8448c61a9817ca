package deploy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// neverThrows has many tests, each of which could end the process but for its data.
var neverThrows = wrap("scope",
	`<variables><variable name="n" type="xsd:int" xmlns:xsd="http://www.w3.org/2001/XMLSchema"><from>0</from></variable></variables>`,
	seq(strings.Repeat(wrap("if", "<condition>$n = 1</condition>", throw), 13)))

// With so many tests, a slice of a lone process would take them as free choices.
// Here that would open a way out of an endless run.
func TestEndlessRunsThatNeedDataAndAPartner(t *testing.T) {
	when := func(path, then string) string { return wrap("if", "<condition>$v/"+path+" = 1</condition>", then) }
	var tests string
	for i := range 8 {
		tests += strings.Repeat(when(fmt.Sprint("p", i), exit), 2)
	}
	again := wrap("onAlarm", "<repeatEvery>'PT1S'</repeatEvery>", wrap("scope", when("late", exit)))
	cancel := wrap(`onEvent partnerLink="Bank" operation="done"`, wrap("scope", exit))
	waiting := func(how string) []string {
		return []string{shop(tests, send("Bank", "ask"), how), service("Bank", either(send("client", "done"), empty))}
	}
	for name, processes := range map[string][]string{
		"no message comes in a loop":        waiting(forever(pick(on("Bank", "done", exit), alarm(when("late", exit))))),
		"no message comes around a loop":    waiting(wrap("scope", wrap("eventHandlers", cancel), wrap("while", "<condition>$v/late = 1</condition>", empty))),
		"no message comes beside a handler": waiting(wrap("scope", wrap("eventHandlers", again), receive("Bank", "done"))),
		"a partner never fails":             {shop(forever(call("Bank", "ask"))), service("Bank", neverThrows, reply("ask"))},
	} {
		want, _, _ := violations(t, compose(t, processes), engines[1])
		got, _, _ := violations(t, compose(t, processes), engines[0])
		assert.Contains(t, want, "can-finish", name)
		assert.Equal(t, want, got, name)
	}
}
