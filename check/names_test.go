package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/check"
)

// optionalApproval approves only large orders, inside an if of the same name.
const optionalApproval = `<process name="Order" targetNamespace="urn:p" xmlns:x="urn:x"
  xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable">
<partnerLinks><partnerLink name="c" myRole="me"/><partnerLink name="bank" partnerRole="you"/></partnerLinks>
<sequence><receive partnerLink="c" operation="start" createInstance="yes"/>
<if name="Approve"><condition>x:large()</condition><invoke name="approve" partnerLink="bank" operation="approve"/></if>
<scope name="Settle"><invoke name="Pay" partnerLink="bank" operation="transfer"/></scope>
<reply partnerLink="c" operation="start"/></sequence></process>`

// twoPayments has a payment after the approval, and one that bypasses it under the label given.
func twoPayments(label string) string {
	return fmt.Sprintf(`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p">
<startEvent id="s"/><exclusiveGateway id="x" name="Approve"/><task id="a" name="Approve"/>
<task id="t1" name="Pay café’s bill"/><task id="t2" name="%s"/>
<sequenceFlow id="f1" sourceRef="s" targetRef="x"/><sequenceFlow id="f2" sourceRef="x" targetRef="a"/>
<sequenceFlow id="f3" sourceRef="a" targetRef="t1"/><sequenceFlow id="f4" sourceRef="x" targetRef="t2"/>
</process></definitions>`, label)
}

// verdict returns that of one rule, or the error.
func verdict(t *testing.T, file, model, rule string) string {
	dir := t.TempDir()
	file, rules := filepath.Join(dir, file), filepath.Join(dir, "rules.yaml")
	require.NoError(t, os.WriteFile(file, []byte(model), 0o600))
	require.NoError(t, os.WriteFile(rules, []byte("rules:\n- "+rule), 0o600))
	r, err := check.Paths(t.Context(), []string{file}, check.Options{Rules: []string{rules}, NoBuiltins: true, Faults: "none"})
	if err != nil {
		for _, p := range r.Processes {
			assert.Empty(t, p.Results, "a rule with a mistake has no verdict")
		}
		return err.Error()
	}
	return r.Processes[0].Results[0].Verdict
}

func TestNamesInAProcess(t *testing.T) {
	for rule, want := range map[string]string{
		"Approve Precedes Pay":                  "violated",
		"Appr* Precedes Pay":                    "violated",
		"activity:Approve Precedes Pay":         "holds",
		"Settle Precedes Pay":                   "holds",
		"started:Settle Precedes started:Pay":   "holds",
		"started:Pay Precedes started:Settle":   "violated",
		"invoke:Bank.Transfer IsAbsent":         "violated",
		"Approve Precedes bnak.*":               "nothing in the processes matches",
		"bnak.* IsAbsent":                       `did you mean "bank.approve"`,
		"bank.trasnfer IsAbsent":                `did you mean "bank.transfer"`,
		"transfer IsAbsent":                     `did you mean "bank.transfer"`,
		"invoke:Pay IsAbsent":                   `did you mean "activity:Pay"`,
		"Setle/Pay IsAbsent":                    `did you mean "Settle/Pay"`,
		"Settle/Pya IsAbsent":                   `did you mean "Pay"`,
		"reply-fault:c.strat IsAbsent":          `did you mean "reply-fault:c.start"`,
		"Order.Aprove IsAbsent":                 `did you mean "Approve"`,
		"invoke:bank IsAbsent":                  `did you mean "invoke:bank.*"`,
		"Approve,Pay IsAbsent":                  `did you mean "Approve"`,
		"call:bank.approve IsAbsent":            `did you mean "invoke:bank.approve"`,
		"done:bank.approve IsAbsent":            `did you mean "response:bank.approve"`,
		"fault:Pay IsAbsent":                    `did you mean "failed:Pay"`,
		"end:falt* IsAbsent":                    "nothing in the processes matches",
		"bank.refund IsAbsent":                  "holds",
		"legacy.* IsAbsent":                     "holds",
		"reply-fault:c.start IsAbsent":          "holds",
		"invoke:c.start IsAbsent":               "holds",
		"{rule: Pay IsAbsent, applies-if: zz*}": "nothing in the processes matches",
		"{rule: Pay IsAbsent, unless: zz*}":     "nothing in the processes matches",
	} {
		assert.Contains(t, verdict(t, "p.bpel", optionalApproval, rule), want, rule)
	}
}

func TestSpellingsOfALabel(t *testing.T) {
	const rule = `Approve Precedes "Pay café's bill"`
	for _, label := range []string{"PAY CAFÉ'S BILL", "Pay&#10;café’s&#160; bill ", "Pay cafe\u0301's bill", "PayCafé'sBill", "Ｐay ca\u00adfé's bill"} {
		assert.Equal(t, "violated", verdict(t, "p.bpmn", twoPayments(label), rule), label)
	}
	assert.Equal(t, "holds", verdict(t, "p.bpmn", twoPayments("Pay rent"), rule))
	assert.Equal(t, "holds", verdict(t, "p.bpmn", twoPayments("Payroll"), `Approve Precedes "pay *"`), "a space beside a wildcard counts")
	assert.Equal(t, "holds", verdict(t, "p.bpmn", twoPayments("A"), `A IsAbsent Or Approve IsAbsent`), "the label A is not the id a")
}

func TestTypographicQuotes(t *testing.T) {
	for _, rule := range []string{
		"“Pay café’s bill” IsAbsent", "„Pay café’s bill“ IsAbsent", "‘Pay café’s bill’ IsAbsent", "activity:“Approve” IsAbsent",
		"rule: {absent: “Pay café’s bill”}", "rule: {ctl: AG !“Pay café’s bill”}",
	} {
		assert.Equal(t, "violated", verdict(t, "p.bpmn", twoPayments("Other"), rule), rule)
	}
}

func TestGivenIsNeverIgnored(t *testing.T) {
	const net = `<pnml><net id="n"><page id="g"><place id="i"><initialMarking><text>1</text></initialMarking></place><place id="o"/>
<transition id="Approve"/><arc id="a" source="i" target="Approve"/><arc id="b" source="Approve" target="o"/></page></net></pnml>`
	refusals := map[string]string{"p.bpmn": "no condition or mapping of the diagram has the variable $a", "p.pnml": "given: cannot be judged"}
	for file, model := range map[string]string{"p.bpmn": twoPayments("Other"), "p.pnml": net} {
		for _, rule := range []string{"Approve Exists", "{ctl: EF Approve}"} {
			assert.Contains(t, verdict(t, file, model, "{given: $a > 1, rule: "+rule+"}"), refusals[file])
			assert.Contains(t, verdict(t, file, model, "{given: $a >> (, rule: "+rule+"}"), "not XPath")
		}
	}
}

func TestAVendorStepWrittenAsAnInvokeHasItsName(t *testing.T) {
	const task = `<process name="P" targetNamespace="urn:p" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"
  xmlns:bpelx="http://schemas.oracle.com/bpel/extension">
<partnerLinks><partnerLink name="c" myRole="me"/><partnerLink name="task" myRole="me" partnerRole="you"/></partnerLinks>
<sequence><receive partnerLink="c" operation="start" createInstance="yes"/>
<scope name="Approve"><bpelx:annotation><bpelx:pattern patternName="bpelx:workflow"/></bpelx:annotation><sequence>
<invoke partnerLink="task" operation="initiateTask"/><receive partnerLink="task" operation="onTaskCompleted"/>
</sequence></scope></sequence></process>`
	for _, rule := range []string{"invoke:task.* IsAbsent", "task.initiateTask IsAbsent"} {
		assert.Equal(t, "violated", verdict(t, "p.bpel", task, rule), rule)
	}
}
