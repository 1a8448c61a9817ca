package audit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
)

func write(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// csvOf makes a log of cases such as "A@1/ann +B C=5; A". They are numbered from 1.
// An event has its hour, its performer and its value of x, and "+" makes it a start.
func csvOf(cases string) string {
	text := "case,activity,time,resource,x,lifecycle\n"
	for id, events := range strings.Split(cases, ";") {
		hour := "0"
		for event := range strings.FieldsSeq(events) {
			event, x, _ := strings.Cut(event, "=")
			event, who, _ := strings.Cut(event, "/")
			event, at, timed := strings.Cut(event, "@")
			event, starts := strings.CutPrefix(event, "+")
			if timed {
				hour = at
			}
			text += fmt.Sprintf("%d,%s,2024-01-01 %s:00,%s,%q,%s\n", id+1, event, hour, who, x, map[bool]string{true: "start"}[starts])
		}
	}
	return text
}

func run(t testing.TB, log, rulesText string, opts session.LogOptions) *result.Report {
	t.Helper()
	judging := session.Options{NoSearch: true}
	if rulesText != "" {
		judging.Rules = []rules.Source{{Path: "rules.yaml", Text: []byte(rulesText)}}
	}
	return session.Audit(t.Context(), []string{log}, judging, opts)
}

// outcome spells the first result as its violating cases, or else its verdict, and then the number of pending ones.
func outcome(r *result.Report) string {
	if len(r.Errors) > 0 {
		return r.Errors[0].Message
	}
	first := r.Processes[0].Results[0]
	text := strings.Join(first.Cases.Violating, " ")
	if first.Vacuous {
		text = "vacuous"
	} else if text == "" {
		text = string(first.Verdict)
	}
	if first.Cases.Pending > 0 {
		text += fmt.Sprintf(", %d pending", first.Cases.Pending)
	}
	return text
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct{ rule, ends, cases, want string }{
		{"A Precedes B", "", "A B; B A; C; +A B", "2 4"},
		{"started:A Precedes B", "", "+A B A; A B", "2"},
		{"started:A Precedes B", "", "A B", "holds"},
		{"A | B IsUniversal", "", "A +C B; A C", "2"},
		{"A LeadsTo end:completed", "", "A", "holds"},
		{"a LeadsTo B", "", "A b; A", "2"},
		{"B LeadsTo C After A", "", "B A; C", "vacuous"},
		{"Aprove Exists", "", "Approve", `nothing in the processes matches "Aprove"; did you mean "Approve"?`},
		{"{rule: A Exists, unless: C}", "", "A; C; B", "3"},
		{"{rule: A Exists, outcomes: [faulted]}", "", "A; B", "vacuous"},
		{"activity:* Except B IsAbsent After A", "", "A B B; A C; C A", "2"},
		{"{for-each: {x: A | B}, rule: '${x} Exists at most 1 times'}", "", "A B; B C B; C C", "2"},
		{"{for-each: {x: A | B}, rule: '${x} SeparateFrom C'}", "", "A/ann B/bob C/bob; A/ann B/ann C/bob", "1"},
		{"kind:user IsAbsent", "", "A", "undecided"},
		{"{for-each: {x: 'kind:write'}, rule: '${x} IsAbsent'}", "", "A", "undecided"},

		{"A LeadsTo B", "Z", "A B Z; A Z; A; C", "2, 1 pending"},
		{"A Precedes B", "Z", "B; A; A B Z", "1"},
		{"A Exists Xor B Exists", "Z", "A B; A; C; Z", "1 4, 1 pending"},
		{"(A Exists Imply B Exists) And B IsAbsent After C", "Z", "A C; A; A B Z", "1, 1 pending"},
		{"A IsAbsent Before B", "Z", "A; A B; Z", "2"},
		{"{rule: A IsAbsent, unless: C}", "Z", "A; A Z; A C", "2, 1 pending"},
		{"A Exists", "Y", "A Z", `--ends: nothing that the log records matches "Y"`},

		{"A LeadsTo B Within 2h", "", "A@1 B@3; A@1 B@4; A@1 A@3 B@4; A@1 B@2 A@8 B@9; A", "2 3 5"},
		{"A LeadsTo B Then C Within 2h", "", "A@1 B@2 A@2 C@3 B@4 C@4; A@1 B@2 C@4", "2"},
		{"A LeadsTo B Within 1h Between C And D", "", "C A@1 B@5; C A@1 B@5 D; A@1 B@5 C D", "2"},
		{"Not A LeadsTo B Within 1h", "", "A@1 B@2; A@1 B@3", "1"},
		{"A LeadsTo B Within 2h", "Z", "A@1; A@8; A@7 B@9 Z", "1, 1 pending"},
		{"C Exists Imply A LeadsTo B Within 2h", "Z", "C A@1; A@1; B@9 Z", "1"},
		{"A SeparateFrom B", "", "A/ann B/bob; B/Ann A/ann; A/ann A/bob B/bob; A/ann", "2 3"},
		{"A SeparateFrom A", "", "A/ann A/bob; A/ann A/ann; A/ann", "2"},
		{"A SeparateFrom B", "", "A/ann B", "undecided"},
		{"A SeparateFrom B", "", "A/ann; B/ann", "vacuous"},

		{"{rule: B Exists, given: $x >= 70}", "", "A=70; A=9 A=80; A; A A=100; A=70,5; B", "1 4 5"},
		{`{rule: B Exists, given: "$x = 'eu' or not($x != 'us')"}`, "", "A=eu; A=us; A=ch; B=eu", "1 2"},
		{"{rule: B Exists, given: $x = true()}", "", "A=True; A=false; A=1; B", "1 3"},
		{`{rule: B Exists, given: "$x < '2024-02-01'"}`, "", "A=2024/01/31; A=2024/02/01; B", "1"},
		{"{rule: B Exists, given: $order.payload/x * 2 > 9}", "", "A=5; A=4; B", "1"},
		{"{rule: B Exists, given: $x > 1}", "", "B=1,234", `in the case "1", on line 2: "1,234" is no number`},
		{"{rule: B Exists, given: $y > 1}", "", "B", "the log has no attribute $y"},
	} {
		opts := session.LogOptions{Ends: strings.Fields(c.ends)}
		report := run(t, write(t, "log.csv", csvOf(c.cases)), "rules:\n- "+c.rule, opts)
		if len(report.Errors) > 0 && len(c.want) > 20 {
			assert.Contains(t, outcome(report), c.want)
		} else {
			assert.Equal(t, c.want, outcome(report), "%s on %s", c.rule, c.cases)
		}
	}
}

func TestAViolationShowsItsShortestCase(t *testing.T) {
	log := write(t, "log.csv", csvOf("A@1 C B@9; A@1/ann B@4/bob; A@1 B@2; A@1 C C B@5"))
	r := run(t, log, "rules: [A LeadsTo B Within 1h]", session.LogOptions{}).Processes[0].Results[0]
	assert.Equal(t, "3 of 4 cases (75%) break the rule: 1, 2 and 4. In 3 cases the answer is late, by 2h to 7h; the median is 3h."+
		" In case 2, B comes 3h after A, which is 2h too late.", r.Message)
	late := r.Counterexample.Steps[r.Counterexample.Decisive]
	assert.Equal(t, "2 B by bob at 2024-01-01 04:00:00", r.Counterexample.Case+" "+late.Actor()+late.Entry.String())
	assert.Equal(t, result.Location{File: log, Line: 6}, r.Lead.Location)
	assert.Equal(t, []int{3, 0, 0, 0, 0, 0, 0, 0, 0}, r.Cases.ByPeriod)
}

func TestAWaiverOfOneActivityHidesNoOther(t *testing.T) {
	const rulesText = "rules: [{name: r, rule: A | B IsAbsent}]\nwaivers: [{rule: r, activity: A, reason: known, expires: 2999-01-01}]"
	for cases, status := range map[string]int{"A; C A": result.ExitClean, "A B": result.ExitViolated} {
		assert.Equal(t, status, run(t, write(t, "log.csv", csvOf(cases)), rulesText, session.LogOptions{}).ExitStatus(), cases)
	}
}

const purchase = "../../examples/purchase/purchase.bpel"

func TestRulesForAModelReadItsLog(t *testing.T) {
	log := write(t, "log.csv", csvOf("takeorder CheckOrder Reject; Customer.placeOrder invoke:Customer.rejectNotif Phone"))
	for rule, want := range map[string]string{
		"Manufacturer.CheckOrder Precedes Customer.RejectOrder":                     "2",
		"invoke:Manufacturer.verifyOrder LeadsTo response:Manufacturer.verifyOrder": "holds",
		"Bank.Deposit IsAbsent":          "holds",
		"kind:service & Reject IsAbsent": "1 2",
		"Phone IsAbsent":                 "2",
		"failed:CheckOrder IsAbsent":     "undecided",
		"OutOfStock IsAbsent":            "undecided",
	} {
		assert.Equal(t, want, outcome(run(t, log, "rules:\n- "+rule, session.LogOptions{Model: purchase})), rule)
	}
}

func TestDeviationsAreGroupedByPlace(t *testing.T) {
	log := write(t, "log.csv", csvOf("TakeOrder CheckOrder Reject; TakeOrder Reject; TakeOrder Reject Reject; TakeOrder CheckOrder; TakeOrder Phone Phone"))
	var messages []string
	for _, f := range run(t, log, "", session.LogOptions{Model: purchase}).Processes[0].Results[0].Findings {
		messages = append(messages, f.Message)
	}
	assert.Equal(t, []string{
		"2 of 5 cases (40%) leave the model in this way: 2 and 3. In case 2, “Reject” happens where the model expects “CheckOrder”.",
		"1 of 5 cases (20%) leaves the model in this way: 4. In case 4, the case ends where the model expects “Confirm” or “Reject”.",
		"1 of 5 cases (20%) leaves the model in this way: 5. In case 5, “Phone” happens, which the model does not have.",
	}, messages)
	open := session.LogOptions{Model: purchase, Ends: []string{"Reject | CollectMoney"}}
	assert.Equal(t, "2 3 5, 1 pending", outcome(run(t, log, "", open)))
}
