package bpel_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// shop logs in, and then reserves and pays within a scope that alerts if the
// bank cannot be reached. The gaps take attributes of the process and content of the payment.
const shop = `<process name="Shop" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"
	xmlns:x="http://schemas.oracle.com/bpel/extension" xmlns:ode="http://ode.apache.org/activityRecovery"
	xmlns:wpc="http://www.ibm.com/xmlns/prod/websphere/business-process/6.0.0/" %s>
	<partnerLinks><partnerLink name="c"/><partnerLink name="bank"/><partnerLink name="ops"/></partnerLinks>
	<sequence><receive partnerLink="c" operation="start" createInstance="yes"/><empty name="Login"/>
	<scope><faultHandlers><catch faultName="x:remoteFault"><empty name="Alert"/></catch></faultHandlers>
	<sequence><empty name="Reserve"/><invoke name="Pay" partnerLink="bank" operation="pay">%s</invoke><empty name="Ship"/></sequence></scope>
	<invoke name="Log" partnerLink="ops" operation="log"/></sequence></process>`

func deployed(t *testing.T, files map[string]string) system.Model {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	p, err := bpel.Read(filepath.Join(dir, "p.bpel"), bpel.Options{})
	require.NoError(t, err)
	return system.ModelOf(p)
}

// expectVerdicts takes rules that hold, and after "!" ones that are violated.
func expectVerdicts(t *testing.T, m system.Model, rules string) {
	t.Helper()
	for rule := range strings.SplitSeq(rules, "; ") {
		sentence, violated := strings.CutPrefix(rule, "!")
		want := engine.Holds
		if violated {
			want = engine.Violated
		}
		assert.Equal(t, want, modeltest.Verdict(t, m, sentence, engine.Config{Faults: system.AutoFaults}), sentence)
	}
}

func oracle(reference, link, conditions string) map[string]string {
	return map[string]string{
		"p.bpel": fmt.Sprintf(shop, "", ""),
		"composite.xml": `<composite><component name="Shop"><implementation.bpel src="p.bpel"/></component><reference name="bank">` + reference +
			`</reference><wire><source.uri>Shop/bank</source.uri><target.uri>bank</target.uri></wire></composite>`,
		"fault-bindings.xml": `<faultPolicyBindings><reference faultPolicy="P"><name>` + link + `</name></reference></faultPolicyBindings>`,
		"fault-policies.xml": `<faultPolicy id="P" xmlns:x="http://schemas.oracle.com/bpel/extension"><Conditions>` + conditions + `</Conditions><Actions>
			<Action id="twice"><retry><retryCount>2</retryCount><retryFailureAction ref="raise"/></retry></Action>
			<Action id="open"><retry><retryCount>1</retryCount></retry></Action>
			<Action id="regret"><retry><retryCount>1</retryCount><retryFailureAction ref="raise"/><retrySuccessAction ref="stop"/></retry></Action>
			<Action id="java"><javaAction defaultAction="stop"><returnValue ref="raise"/></javaAction></Action>
			<Action id="stop"><abort/></Action><Action id="raise"><rethrowFault/></Action>
			<Action id="replay"><replayScope/></Action><Action id="park"><humanIntervention/></Action></Actions></faultPolicy>`,
	}
}

func on(fault, test, action string) string {
	return fmt.Sprintf(`<faultName name="%s"><condition><test>%s</test><action ref="%s"/></condition></faultName>`, fault, test, action)
}

func TestOraclePolicies(t *testing.T) {
	const remote, adapter = "x:remoteFault", `<property name="jca.retry.count">1</property>`
	const parked = "!Pay Exists at most 5 times; !response:bank.pay Precedes Ship; !Alert IsAbsent; !end:exited IsAbsent; !Reserve Exists at most 1 times"
	for name, c := range map[string]struct{ reference, link, conditions, rules string }{
		"none":         {"", "bank", "", "Pay Exists at most 1 times; !Alert IsAbsent"},
		"retry":        {"", "bank", on(remote, "", "twice"), "Pay Exists at most 3 times; !Pay Exists at most 2 times; Log Exists at most 1 times; Reserve LeadsTo Log"},
		"failed":       {"", "bank", on(remote, "", "twice"), "!Pay IsAbsent After failed:Pay; response:bank.pay Precedes Ship; !Alert IsAbsent"},
		"exhausted":    {"", "bank", on(remote, "", "open"), parked},
		"parked":       {"", "bank", on(remote, "", "park"), parked + "; Login Exists at most 1 times"},
		"undefined":    {"", "bank", on(remote, "", "misspelt"), parked},
		"abort":        {"", "bank", on(remote, "", "stop"), "Alert IsAbsent; !Reserve LeadsTo Log; Pay Exists at most 1 times"},
		"rethrow":      {"", "bank", on(remote, "", "raise"), "!Alert IsAbsent; Reserve LeadsTo Log"},
		"replay":       {"", "bank", on(remote, "", "replay"), "!Reserve Exists at most 1 times; Login Exists at most 1 times; Alert IsAbsent"},
		"replay all":   {"", "ops", on(remote, "", "replay"), "!Login Exists at most 1 times; Login Precedes Pay"},
		"java":         {"", "bank", on(remote, "", "java"), "!Alert IsAbsent; !end:exited IsAbsent; Pay Exists at most 1 times"},
		"on success":   {"", "bank", on(remote, "", "regret"), "!response:bank.pay LeadsTo Ship"},
		"test":         {"", "bank", on(remote, "$fault.code=1", "stop"), "!Alert IsAbsent; !end:exited IsAbsent"},
		"wildcard":     {"", "bank", on("x:runtimeFault", "", "stop"), "!Alert IsAbsent; !fault:remoteFault LeadsTo Alert"},
		"other fault":  {"", "bank", on("x:bindingFault", "", "stop"), "fault:remoteFault LeadsTo Alert; !Reserve LeadsTo Log"},
		"adapter":      {adapter, "bank", "", "Pay Exists at most 2 times; !Pay Exists at most 1 times; Reserve LeadsTo Log"},
		"both retries": {adapter, "bank", on(remote, "", "twice"), "Pay Exists at most 6 times; !Pay Exists at most 5 times"},
	} {
		t.Run(name, func(t *testing.T) { expectVerdicts(t, deployed(t, oracle(c.reference, c.link, c.conditions)), c.rules) })
	}
}

func TestUnknownPoliciesProveNothing(t *testing.T) {
	for name, text := range map[string]string{
		"composite.xml": `<composite><property name="oracle.composite.faultPolicyFile">oramds:/apps/p.xml</property>
			<component name="Shop"><implementation.bpel src="p.bpel"/></component></composite>`,
		"fault-policies.xml": `<faultPolicies>`,
	} {
		files := oracle("", "bank", "")
		files[name] = text
		verdict := modeltest.Verdict(t, deployed(t, files), "Pay Exists at most 1 times", engine.Config{})
		assert.Equal(t, engine.Undecided, verdict, name)
	}
}

func TestODEAndIBMRecoveries(t *testing.T) {
	for name, c := range map[string]struct{ process, payment, rules string }{
		"retryFor": {
			"", `<ode:failureHandling><ode:retryFor>1</ode:retryFor></ode:failureHandling>`,
			"!Pay Exists at most 1 times; !response:bank.pay Precedes Ship; Log Exists at most 1 times",
		},
		"faultOnFailure": {
			"", `<ode:failureHandling><ode:faultOnFailure>true</ode:faultOnFailure><ode:retryFor>1</ode:retryFor></ode:failureHandling>`,
			"Pay Exists at most 1 times; !Reserve LeadsTo Log",
		},
		"stop":      {`wpc:continueOnError="no"`, "", "!Pay Exists at most 1 times; !response:bank.pay Precedes Ship; fault:remoteFault LeadsTo Alert; Reserve LeadsTo Log"},
		"caught":    {`wpc:continueOnError="no"`, "<catchAll><empty/></catchAll>", "Pay Exists at most 1 times; !Log Exists at most 1 times"},
		"go on":     {`wpc:continueOnError="yes"`, "", "Pay Exists at most 1 times"},
		"microflow": {`wpc:continueOnError="no" wpc:executionMode="microflow"`, "", "Pay Exists at most 1 times"},
	} {
		t.Run(name, func(t *testing.T) {
			expectVerdicts(t, deployed(t, map[string]string{"p.bpel": fmt.Sprintf(shop, c.process, c.payment)}), c.rules)
		})
	}
}

func TestDeployXMLSetsFailureHandling(t *testing.T) {
	files := map[string]string{"p.bpel": fmt.Sprintf(shop, "", ""), "deploy.xml": `<deploy><process name="Shop"><invoke partnerLink="bank">
		<failureHandling><retryFor>1</retryFor></failureHandling></invoke></process></deploy>`}
	expectVerdicts(t, deployed(t, files), "!Pay Exists at most 1 times; Log Exists at most 1 times")
	files["deploy.xml"] = "<deploy>"
	assert.Equal(t, engine.Undecided, modeltest.Verdict(t, deployed(t, files), "Pay Exists at most 1 times", engine.Config{}))
}

func TestSubprocessHasTheRetriesOfItsOwnWire(t *testing.T) {
	const spaces = `xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:x="http://schemas.oracle.com/bpel/extension"`
	m := deployed(t, map[string]string{
		"p.bpel": `<process name="P" ` + spaces + `><extensionActivity><x:call target="S"/></extensionActivity></process>`,
		"s.sbpel": `<x:subProcess name="S" ` + spaces + `><partnerLinks><partnerLink name="db"/></partnerLinks>
			<invoke name="Store" partnerLink="db" operation="insert"/></x:subProcess>`,
		"composite.xml": `<composite><component name="P"><implementation.bpel src="p.bpel"/></component>
			<component name="S"><implementation.sbpel src="s.sbpel"/></component>
			<reference name="table"><property name="jca.retry.count">1</property></reference>
			<wire><source.uri>S/db</source.uri><target.uri>table</target.uri></wire></composite>`,
	})
	expectVerdicts(t, m, "Store Exists at most 2 times; !Store Exists at most 1 times")
}

func TestWSDLIsFoundOrBlamed(t *testing.T) {
	const composite = `<composite><import namespace="urn:t" location="http://bank.example/ws/Bank?wsdl"/>
		<component name="P"><implementation.bpel src="p.bpel"/></component></composite>`
	gaps := func(space string) []system.Gap {
		return deployed(t, map[string]string{
			"composite.xml": composite,
			"p.bpel": `<process name="P" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:t="urn:t">
				<partnerLinks><partnerLink name="bank"/></partnerLinks><invoke partnerLink="bank" portType="t:Bank" operation="pay"/></process>`,
			"Bank.wsdl": `<definitions targetNamespace="` + space + `"><portType name="Bank"><operation name="pay"/></portType></definitions>`,
		}).Info().Gaps
	}
	assert.Empty(t, gaps("urn:t"))
	found := gaps("urn:another")
	require.Len(t, found, 1)
	assert.Equal(t, "composite.xml", filepath.Base(found[0].File))
	assert.Contains(t, found[0].Message, "as Bank.wsdl, or give --map http://bank.example/ws/=FOLDER")
}

func TestAMessageWithoutContentNeedsNoWrite(t *testing.T) {
	const xs = `xmlns="http://www.w3.org/2001/XMLSchema" xmlns:t="urn:t" targetNamespace="urn:t"`
	for part, want := range map[string]engine.Verdict{
		`element="t:Ping"`: engine.Holds, `element="t:ByType"`: engine.Holds, `type="t:Nothing"`: engine.Holds,
		`element="t:Order"`: engine.Violated, `element="t:Text"`: engine.Violated, `element="t:Unknown"`: engine.Violated,
	} {
		m := deployed(t, map[string]string{
			"p.bpel": `<process name="P" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:t="urn:t">
				<import namespace="urn:t" location="p.wsdl" importType="http://schemas.xmlsoap.org/wsdl/"/>
				<partnerLinks><partnerLink name="c"/></partnerLinks><variables><variable name="v" messageType="t:M"/></variables>
				<sequence><receive partnerLink="c" operation="go" createInstance="yes"/><invoke partnerLink="c" operation="ping" inputVariable="v"/></sequence></process>`,
			"p.wsdl": `<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:t="urn:t" targetNamespace="urn:t">
				<types><schema ` + xs + `><include schemaLocation="gone.xsd"/><include schemaLocation="a.xsd"/></schema></types>
				<message name="M"><part name="p" ` + part + `/></message></definitions>`,
			"a.xsd": `<schema ` + xs + `><include schemaLocation="b.xsd"/><element name="ByType" type="t:Nothing"/>
				<element name="Order"><complexType><sequence><element name="id"/></sequence></complexType></element></schema>`,
			"b.xsd": `<schema ` + xs + `><include schemaLocation="a.xsd"/><complexType name="Nothing"><annotation/><sequence/></complexType>
				<element name="Ping"><complexType/></element><element name="Text"><complexType mixed="true"/></element></schema>`,
		})
		assert.Equal(t, want, modeltest.Builtins(t, m, engine.Config{})["builtin/uninitialized-variable"].Verdict, part)
	}
}
