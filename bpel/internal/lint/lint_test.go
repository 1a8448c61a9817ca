package lint_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/check"
)

const head = `<process name="P" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:t="urn:t"
 xmlns:xsd="http://www.w3.org/2001/XMLSchema" xmlns:bpelx="http://schemas.oracle.com/bpel/extension" xmlns:ora="http://schemas.oracle.com/xpath/extension">
<partnerLinks><partnerLink name="c" myRole="me" partnerRole="caller"/><partnerLink name="d" myRole="me"/><partnerLink name="p" myRole="me" partnerRole="it"/></partnerLinks>
<variables><variable name="in" element="t:e"/><variable name="x" element="t:e"/></variables>
<correlationSets><correlationSet name="k" properties="t:id"/></correlationSets>
<sequence><receive name="Start" partnerLink="c" operation="go" variable="in" createInstance="yes"/>`

// findings names the activities that a check blames, with "?" after a note.
func findings(t *testing.T, name, body string) string {
	file := filepath.Join(t.TempDir(), "p.bpel")
	require.NoError(t, os.WriteFile(file, []byte(head+body+"</sequence></process>"), 0o600))
	report, err := check.Paths(t.Context(), []string{file}, check.Options{})
	require.NoError(t, err)
	for _, r := range report.Processes[0].Results {
		if r.Rule != "builtin/"+name {
			continue
		}
		var blamed []string
		for _, f := range r.Findings {
			blamed = append(blamed, f.Activity+map[bool]string{true: "?"}[f.Severity == "note"])
		}
		return strings.Join(blamed, " ")
	}
	return "not checked"
}

func set(name, from, to string) string {
	return `<assign name="` + name + `"><copy><from>` + from + `</from><to>` + to + `</to></copy></assign>`
}

func when(cond, then string) string {
	return `<if><condition>` + cond + `</condition>` + then + `</if>`
}
func in(tag string, parts ...string) string {
	name, _, _ := strings.Cut(tag, " ")
	return "<" + tag + ">" + strings.Join(parts, "") + "</" + name + ">"
}

func call(name, initiate string) string {
	return `<invoke name="` + name + `" partnerLink="p" operation="o"><correlations><correlation set="k" initiate="` + initiate + `"/></correlations></invoke>`
}

func TestFindings(t *testing.T) {
	const (
		back  = `<invoke partnerLink="c" operation="done"/>`
		send  = `<invoke name="Send" partnerLink="p" operation="o" inputVariable="x"/>`
		more  = `<condition>$in/more</condition>`
		twice = `<startCounterValue>1</startCounterValue><finalCounterValue>2</finalCounterValue>`
		own   = `<correlationSets><correlationSet name="k" properties="t:id"/></correlationSets>`
	)
	catching := func(handler string) string { return in("scope", in("faultHandlers", in("catchAll", handler)), send) }
	rounds := func(body ...string) string {
		return in(`forEach parallel="yes" counterName="i"`, twice, in("scope", in("sequence", body...)))
	}
	for name, c := range map[string][3]string{
		"always called back":       {"missing-callback", back + "<exit/>", ""},
		"a branch without":         {"missing-callback", when("$in/a", back), "Start"},
		"an exit before":           {"missing-callback", when("$in/a", `<exit name="Stop"/>`) + back, "Stop"},
		"a fault is no finding":    {"missing-callback", when("$in/a", `<throw faultName="t:f"/>`) + back, ""},
		"data rules the exit out":  {"missing-callback", when("$in/a = 1", back) + when("not($in/a = 1)", back), ""},
		"no callback at all":       {"missing-callback", "", "Start?"},
		"an idle handler":          {"swallowed-fault", catching("<empty/>"), "catchAll?"},
		"a handler that records":   {"swallowed-fault", catching(set("A", "1", "$x/failed")), ""},
		"an inner handler is used": {"swallowed-fault", in("scope", in("faultHandlers", in("catchAll", "<empty/>")), catching("<exit/>")), ""},

		"initiated on one branch": {"correlation", when("$in/a", call("A", "yes")) + call("B", "no"), "B"},
		"initiated on both":       {"correlation", when("$in/a", call("A", "yes")+in("else", call("B", "yes"))) + call("C", "no"), ""},
		"initiated twice":         {"correlation", call("A", "yes") + call("B", "yes"), "B"},
		"joined":                  {"correlation", call("A", "yes") + call("B", "join"), ""},
		"initiated in a loop":     {"correlation", in("while", more, call("A", "yes")), "A"},
		"a set for each round":    {"correlation", in("while", more, in("scope", own, call("A", "yes"))), ""},
		"an answer to a call":     {"correlation", send + `<receive partnerLink="p" operation="r"/>`, ""},
		"no route":                {"correlation", `<receive name="R" partnerLink="d" operation="r"/>`, "R"},

		"write and send":     {"data-race", in("flow", set("A", "$in/a", "$x/a"), send), "A"},
		"different fields":   {"data-race", in("flow", set("A", "$in/a", "$x/a"), set("B", "$in/b", "$x/b")) + send, ""},
		"one field":          {"data-race", in("flow", set("A", "$in/a", "$x/a"), set("B", "$in/b", "$x/a")) + send, "A"},
		"equal constants":    {"data-race", in("flow", set("A", "1", "$x/a"), set("B", "1", "$x/a")) + send, ""},
		"counting":           {"data-race", in("flow", set("A", "$x/a + 1", "$x/a"), set("B", "$x/a + 2", "$x/a")) + send, "A?"},
		"exclusive branches": {"data-race", in("flow", when("$in/a = 1", set("A", "1", "$x/a")), when("not($in/a = 1)", send)), ""},
		"isolated":           {"data-race", in("flow", in(`scope isolated="yes"`, set("A", "1", "$x/a")), in(`scope isolated="yes"`, send)), ""},
		"rounds":             {"data-race", rounds(set("A", "$i", "$x/a"), send), "A"},
		"a slot per round":   {"data-race", rounds(set("A", "$i", "$x/a[$i]")) + send, ""},
		"ordered by a link": {"data-race", in("flow", `<links><link name="l"/></links>`, in("sequence", `<sources><source linkName="l"/></sources>`, set("A", "1", "$x/a")),
			in("sequence", `<targets><target linkName="l"/></targets>`, send)), ""},

		"a quoted test":      {"constant-condition", when(`"$in/a = 1"`, send), "if"},
		"a quoted false":     {"constant-condition", when(`'false'`, send), "if"},
		"a contradiction":    {"constant-condition", when("string($in/a) = 'x' and string($in/a) = 'y'", send), "if"},
		"a switch":           {"constant-condition", when("$in/a and 'a' = 'b'", send), ""},
		"switched off":       {"dead-activity", when("$in/a and 1 = 2", in("sequence", send, back)), "if?"},
		"dead by mistake":    {"dead-activity", "<exit/>" + send, "Send"},
		"a preference twice": {"dead-activity", when("ora:getPreference('a') = 'Y'", when("ora:getPreference('a') = 'N'", send)), "Send"},
		"two preferences":    {"dead-activity", when("ora:getPreference('a') = 'Y'", when("ora:getPreference('b') = 'N'", send)), ""},
		"a blank message":    {"uninitialized-variable", send, "Send?"},
		"written too late":   {"uninitialized-variable", send + set("A", "1", "$x/a"), "Send"},
	} {
		assert.Equal(t, c[2], findings(t, c[0], c[1]), name)
	}
}
