package data_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/data"
	"github.com/bpelcheck/bpelcheck/bpel/internal/model"
	"github.com/bpelcheck/bpelcheck/bpel/internal/read"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// parse reads a process. extensions are further children of its root.
func parse(t *testing.T, variables, body string, extensions ...string) system.Model {
	xml := `<process name="P" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:t="urn:t" xmlns:u="urn:t"
xmlns:xsd="http://www.w3.org/2001/XMLSchema" xmlns:x="http://schemas.oracle.com/bpel/extension" xmlns:xvar="http://ode.apache.org/externalVariables"
xmlns:tibex="http://www.tibco.com/bpel/2007/extensions" xmlns:wpc="http://www.ibm.com/xmlns/prod/websphere/business-process/6.0.0/"
xmlns:people="http://docs.oasis-open.org/ns/bpel4people/bpel4people/200803" xmlns:rest="urn:x/bpel4restlight">
<partnerLinks><partnerLink name="c" myRole="me"/><partnerLink name="p" partnerRole="it"/></partnerLinks>
<variables>` + variables + "</variables>" + strings.Join(extensions, "") + "<sequence>" + body + "</sequence></process>"
	p, err := read.Bytes("p.bpel", []byte(xml), read.Options{})
	require.NoError(t, err, xml)
	p.Gaps = nil // it has no WSDL, which does not matter here
	return model.New(p, nil)
}

// shorthand spells out a process. Statements end in ";".
var shorthand = [][2]string{
	{`call (\w+) into (\w+);`, `<invoke partnerLink="p" operation="$1" outputVariable="$2"/>`},
	{`call (\w+) with (\w+);`, `<invoke name="$1" partnerLink="p" operation="$1" inputVariable="$2"/>`},
	{`call (\w+);`, `<invoke partnerLink="p" operation="$1"/>`},
	{`set (\S+) = ([^;]+);`, `<assign><copy><from>$2</from><to>$1</to></copy></assign>`},
	{`java;`, `<extensionActivity><x:exec language="java">run();</x:exec></extensionActivity>`},
	{`\}(if|while)`, `</sequence></$1>`},
	{`(if|while) ([^{]+)\{`, `<$1><condition>$2</condition><sequence>`},
	{` < `, ` &lt; `},
}

func process(t *testing.T, text string) system.Model {
	for _, rule := range shorthand {
		text = regexp.MustCompile(rule[0]).ReplaceAllString(text, rule[1])
	}
	return parse(t, declarations+`<variable name="db" type="xsd:int" xvar:id="row"/>`, `<receive partnerLink="c" operation="go" variable="in" createInstance="yes"/>`+text)
}

var tracking = engine.Config{Data: true, Faults: system.ExpectedFaults}

// twice has a run with b and no earlier a unless the second test implies the first.
func twice(first, between, second string) string {
	return "if " + first + "{ call a; }if " + between + " if " + second + "{ call b; }if"
}

const (
	retry     = `set $i = 0; while $i < %s{ call a; set $i = $i + 1; }while`
	rescued   = `set $i = 0; <scope><faultHandlers><catchAll><sequence>if $i = 1{ call b; }if</sequence></catchAll></faultHandlers><sequence>%s</sequence></scope>`
	undone    = `set $i = 0; <scope><faultHandlers><catchAll><compensate/></catchAll></faultHandlers><sequence><scope>%s<compensationHandler>if $i = 1{ call b; }if</compensationHandler><empty/></scope> set $i = 1; <throw faultName="t:f"/></sequence></scope>`
	ownI      = `<variables><variable name="i" type="xsd:int"><from>0</from></variable></variables>`
	renaming  = `<assign><copy keepSrcElementName=%q><from>$out.p/card</from><to>$in.p/cash</to></copy></assign>`
	bothFromE = `<assign><copy ignoreMissingFromData=%q><from>$e</from><to>$s</to></copy><copy ignoreMissingFromData=%[1]q><from>$e</from><to>$j</to></copy></assign>`
	dates     = `set $s = '2020-01-01'; set $other = '2021-01-01'; `
	eachRound = `<forEach counterName="n" parallel="no"><startCounterValue>1</startCounterValue><finalCounterValue>3</finalCounterValue><scope><sequence>if $n = %d{ call a; }if if $n = 2{ call b; }if</sequence></scope></forEach>`
)

func fromHeader(to, query string) string {
	return `<assign><copy><from variable="in" header="auth">` + query + `</from><to variable="` + to + `"/></copy></assign>`
}

// Each rule holds of the first process only because of data, and is truly violated by its twin.
func TestFalseAlarmsGoAndTheirTwinsStay(t *testing.T) {
	const ordered = "p.a Precedes p.b"
	const status = "$in.p/t:s = 'OK'"
	for name, c := range map[string][3]string{
		"repeated test":     {ordered, twice(status, "call x;", status), twice(status, "call x into in;", status)},
		"write beside":      {ordered, twice(status, "set $in.p/t:other = 1;", status), twice(status, "set $in.p = $out.p;", status)},
		"Java":              {ordered, twice(status, "set $i = 1;", status), twice(status, "java;", status)},
		"spellings":         {ordered, twice(status, "", `string(($in.p/u:s)/text()) = "OK"`), twice(status, "", "$in.p/s = 'OK'")},
		"getVariableData":   {ordered, twice("$in.p > '5'", "", "number(t:getVariableData('in', 'p')) > 5"), twice("$in.p > '5'", "", "t:getVariableData('in', 'q') > 5")},
		"flag":              {ordered, "set $f = false(); if t:x(){ call a; set $f = true(); }if if $f{ call b; }if", "set $f = t:y(); if t:x(){ call a; set $f = true(); }if if $f{ call b; }if"},
		"quoted flag":       {ordered, "set $f = 'false'; if t:x(){ call a; set $f = true(); }if if $f = 'true'{ call b; }if", "set $s = 'false'; if t:x(){ call a; }if if $s{ call b; }if"},
		"computed flag":     {ordered, "set $f = $in.p > 5; " + twice("$f", "", "$in.p > 6"), "set $f = $in.p > 5; " + twice("$f", "", "$in.p > 4")},
		"ranges":            {ordered, twice("$in.p > 5", "", "$in.p >= 6"), twice("$in.p >= 6", "", "$in.p > 5")},
		"not a number":      {ordered, twice("not($in.p < 5)", "", "$in.p >= 5"), twice("$in.p >= 5", "", "not($in.p < 5)")},
		"several nodes":     {ordered, twice("not($in.p = 'A')", "", "$in.p = 'B'"), twice("not($in.p/s = 'A')", "", "$in.p/s = 'B'")},
		"missing node":      {ordered, twice("$in.p != 'A'", "", "not($in.p = 'A')"), twice("$in.p/s != 'A'", "", "not($in.p/s = 'A')")},
		"presence":          {ordered, twice("count($in.p/s) > 0", "", "$in.p/s = 'A'"), twice("$in.p/s != ''", "", "exists($in.p/s)")},
		"emptiness":         {ordered, twice("$in.p != ''", "", "string-length($in.p) > 3"), twice("string-length($in.p) > 3", "", "$in.p != ''")},
		"and, or":           {ordered, twice("$in.p = 1 or $in.q = 1", "", "$in.q = 1 and $in.r = 1"), twice("$in.p = 1 and $in.q = 1", "", "$in.q = 1 or $in.r = 1")},
		"other tests":       {ordered, twice("contains($in.p, $in.q)", "", "contains($in.p,$in.q)"), twice("t:contains($in.p, $in.q)", "", "t:contains($in.p, $in.q)")},
		"predicate":         {ordered, twice("$in.p/s[$i] = 1", "set $j = 1;", "$in.p/s[$i] = 1"), twice("$in.p/s[$i] = 1", "set $i = t:x();", "$in.p/s[$i] = 1")},
		"copy":              {ordered, "set $s = $in.p/s; " + twice("$s = 'A'", "", "$in.p/s = 'A'"), "set $s = $in.p/s; " + twice("$s = 'A'", "", "$in.p/r = 'A'")},
		"copied message":    {ordered, twice("$in.p/s = 1", "set $out = $in;", "$out.p/s = 1"), twice("$in.p/s = 1", "set $in = $out;", "$in.p/s = 1")},
		"parallel write":    {ordered, "<flow>set $j = 1; <sequence>" + twice("$i = 1", "", "$i = 1") + "</sequence></flow>", "<flow>set $i = 1; <sequence>" + twice("$i = 1", "", "$i = 1") + "</sequence></flow>"},
		"database":          {ordered, twice("$i = 1", "", "$i = 1"), twice("$db = 1", "", "$db = 1")},
		"two values":        {ordered, twice("$i < $j + 2", "", "$j > $i"), twice("$j > $i", "", "$i < $j + 2")},
		"three values":      {ordered, twice("$in.p = $in.r", "", "$in.p = $in.q and $in.q = $in.r"), twice("$in.p = $in.r", "", "$in.p != $in.q and $in.q != $in.r")},
		"related copy":      {ordered, twice("$in.p < $in.q", "set $s = $in.p;", "$in.q > number($s)"), twice("$in.p < $in.q", "set $s = $in.r;", "$in.q > number($s)")},
		"retries":           {"p.a Exists exactly 3 times", fmt.Sprintf(retry, "3"), fmt.Sprintf(retry, "3.5")},
		"limit in variable": {"p.a Exists at most 3 times", "set $j = 3;" + fmt.Sprintf(retry, "$j"), "call x into j;" + fmt.Sprintf(retry, "$j")},
		"large counter":     {"p.a Exists at most 100 times", fmt.Sprintf(retry, "100"), fmt.Sprintf(retry, "100000")},
		"forEach counter":   {ordered, fmt.Sprintf(eachRound, 1), fmt.Sprintf(eachRound, 3)},
		"failure":           {"p.b IsAbsent", fmt.Sprintf(rescued, "call x into i;"), fmt.Sprintf(rescued, `<extensionActivity><x:exec language="java">throw e</x:exec></extensionActivity>`)},
		"header fields": {ordered, fromHeader("s", "") + fromHeader("other", "") + twice("$s = 'Y'", "", "$other = 'Y'"),
			fromHeader("s", "<query>t:x</query>") + fromHeader("other", "<query>t:y</query>") + twice("$s = 'Y'", "", "$other = 'Y'")},
		"renaming copy":   {ordered, twice("$in.p/card", fmt.Sprintf(renaming, "no"), "$in.p/card"), twice("$in.p/card", fmt.Sprintf(renaming, "yes"), "$in.p/card")},
		"optional copies": {ordered, fmt.Sprintf(bothFromE, "no") + twice("$s = 1", "", "$j = 1"), "call x into s; call x into j;" + fmt.Sprintf(bothFromE, "yes") + twice("$s = 1", "", "$j = 1")},
		"attributes":      {ordered, twice("$e/@id = 1", "set $in.p/x = $e;", "$in.p/x/@id = 1"), twice("$in.q/@id = 1", "set $in.p/x = $in.q;", "$in.p/x/@id = 1")},
		"dates":           {"p.b IsAbsent", dates + "if $other < $s{ call b; }if", dates + "if $s < $other{ call b; }if"},
		"durations":       {"p.b IsAbsent", "set $s = '10'; set $other = '9'; if $s < $other{ call b; }if", "set $s = 'P9D'; set $other = 'P10D'; if $s < $other{ call b; }if"},
		"no value":        {"p.b IsAbsent", "if $s = 'A' or $i = 1{ call b; }if", "if $s != ''{ if $i = 0{ call b; }if }if"},
		"no node":         {ordered, twice("exists($e)", "", "count($e) > 0"), twice("exists($e)", "", "true()")},
		"snapshot":        {"p.b IsAbsent", fmt.Sprintf(undone, ownI), fmt.Sprintf(undone, "")},
	} {
		t.Run(name, func(t *testing.T) {
			reference := tracking
			reference.Reference = true
			for _, cfg := range []engine.Config{tracking, reference} {
				assert.Equal(t, engine.Holds, modeltest.Verdict(t, process(t, c[1]), c[0], cfg))
				assert.Equal(t, engine.Violated, modeltest.Verdict(t, process(t, c[2]), c[0], cfg), "the twin")
			}
			assert.Equal(t, engine.Violated, modeltest.Verdict(t, process(t, c[1]), c[0], engine.Config{Faults: tracking.Faults}), "without data")
		})
	}
}

func check(t *testing.T, text, sentence, given string) (*engine.Result, error) {
	m := process(t, text)
	rule := modeltest.Rule(t, m, sentence)
	rule.Given = given
	return engine.CheckRule(t.Context(), m, rule, tracking)
}

func TestGiven(t *testing.T) {
	const approval = "if $in.p/t:amount > 100{ call a; }if call b;"
	for _, c := range []struct {
		text, given string
		want        engine.Verdict
	}{
		{approval, "$in.p/amount > 100", engine.Holds},
		{approval, "$in.p/amount >= 100", engine.Violated},
		{approval, "$in.p/other > 100", engine.Violated},
		{"if $in.p/amount > 100{ call a; }if if $in.p/t:amount > 100{ call b; }if", "$in.p/amount > 100", engine.Violated},
		{"call x into in;" + approval, "$in.p/amount > 100", engine.Violated},
		{"set $i = $in.p/t:amount; if $i > 100{ call a; }if call b;", "$in.p/amount = 200", engine.Holds},
		{"if t:getVariableData('in', 'p', '/t:order/t:amount') > 100{ call a; }if call b;", "$in.p/amount > 100", engine.Holds},
		{"if not($in.p/s = 'A'){ call a; }if call b;", "$in.p/s = 'B'", engine.Holds},
		{"call x into i; if $i > 1 or $in.p = 1{ call a; }if call b;", "$in.p = 1 or $i = 2", engine.Holds},
		{"call x into i; if $i > 1 and $in.p = 1{ call a; }if call b;", "$in.p = 1 or $i = 2", engine.Violated},
	} {
		r, err := check(t, c.text, "p.a Precedes p.b", c.given)
		require.NoError(t, err)
		assert.Equal(t, c.want, r.Verdict, c)
	}
	for given, want := range map[string]string{
		"$inn.p > 1":              `receives no variable "inn"; it receives: in`,
		"$in.p >":                 "not XPath",
		"amount > 1":              "start each path with a variable",
		"$in.p > 2 and $in.p < 1": "can never be true",
	} {
		_, err := check(t, approval, "p.a Exists", given)
		assert.ErrorContains(t, err, want)
	}
}

func TestCounterexampleShowsInputsAndAssumesOnlyTheRest(t *testing.T) {
	r, err := check(t, "set $i = $in.p/amount; if $i > 100 and $in.q != 'A'{ if t:x(){ if not($in.p/id) and $i < 101{ call b; }if }if }if", "p.b IsAbsent", "")
	require.NoError(t, err)
	run := r.Findings[0].Trace
	var inputs []string
	for _, v := range run.Values {
		if v.Input {
			inputs = append(inputs, v.Name+" = "+v.Value)
		}
	}
	assert.ElementsMatch(t, []string{"$in.p/amount = 100.5", "$in.q = 'other'", "$in.p/id = (missing)"}, inputs)
	assert.Equal(t, []string{"t:x() is true"}, run.Assumed)
}

func TestUninitializedVariable(t *testing.T) {
	for text, want := range map[string]string{
		"call a with out;":                                                     "uninitialized-variable(a)",
		"set $out.p = 1; call a with out;":                                     "",
		"if t:x(){ set $out.p = 1; }if call a with out;":                       "uninitialized-variable(a)",
		"if $in.p = 1{ set $out.p = 1; }if if $in.p = 1{ call a with out; }if": "",
		"<flow>set $out.p = 1; call a with out;</flow>":                        "uninitialized-variable(a)",
		"java; call a with out;":                                               "",
		"set $i = $i + 1;":                                                     "uninitialized-variable(assign)",
		"<scope><eventHandlers><onAlarm><for>'PT1S'</for><scope>call a with out;</scope></onAlarm></eventHandlers>set $out.p = 1;</scope>": "uninitialized-variable(a)",
	} {
		assert.Equal(t, want, modeltest.Faults(t, process(t, text), tracking), text)
	}
	assert.Equal(t, "uninitialized-variable(a)", modeltest.Faults(t, process(t, "call a with out;"), engine.Config{}), "without data")
}

// With so many tests side by side, slices first take them as free choices.
func TestLoopsDoNotFreeEachOtherByTestsThatCannotPass(t *testing.T) {
	const fail = `<throw faultName="t:f"/>`
	for branch, trapped := range map[string]bool{
		"while true(){ if $i < 2{ " + fail + " }if }while":               true,
		"while $i = 0{ if $i < 2{ call a; }if }while set $i = 1;":        true,
		"while $i = 0{ if $i < 2{ call a; }if }while " + fail:            true,
		"while $i = 0{ if $i < 2{ set $i = 1; }if }while":                false,
		"while $i = 0{ if $i < 2{ call a into i; }if }while set $i = 1;": false,
	} {
		m := process(t, "call read into i; <flow>"+strings.Repeat("<sequence>"+branch+"</sequence>", 4)+"</flow>")
		found := modeltest.Faults(t, m, engine.Config{Data: true, Faults: system.NoFaults})
		assert.Equal(t, trapped, strings.Contains(found, "can-finish"), "%s: %s", branch, found)
	}
}

func TestACounterThatMovesAwayFromItsExitCannotFinish(t *testing.T) {
	for text, trapped := range map[string]bool{
		"call x into i; while $i != 1{ set $i = $i + 1; }while":                                   true,
		"call x into i; while $i != 0{ set $i = $i - 1; }while":                                   true,
		"call x into i; set $j = 5; while $i != $j{ set $i = $i + 1; }while":                      true,
		"call x into i; while $i < 9{ set $i = $i - 1; }while":                                    true,
		"call x into i; while $i < 9{ set $i = $i + 1; }while":                                    false,
		"set $i = 0; set $j = -1; while $i < 9{ set $i = $i + $j; }while":                         true,
		"set $i = 0; set $j = 2; while $i < 9{ set $i = $j + $i; }while":                          false,
		"set $out.p/n = 1; while $out.p/n < $in.p/n{ set $out.p/n = $out.p/n - 1; }while":         true,
		"set $out.p/n = 1; while number($out.p/n) < $in.p/n{ set $out.p/n = $out.p/n - 1; }while": true,
		"set $out.p/n = 1; while $out.p/n < $in.p/n{ set $out.p/n = $out.p/n + 1; }while":         false,
		"set $i = 0; while $i != 1000{ set $i = $i + 1; }while":                                   false,
		"set $i = 0; while $i != 1001{ set $i = $i + 2; }while":                                   true,
		"set $i = 1; while $i &lt;= count($in.p/x){ set $i = $i - 1; }while":                      true,
		"set $i = 1; while $i &lt;= count($in.p/x){ set $i = $i + 1; }while":                      false,
		"call x into i; call x into j; while $i > $j{ set $i = $i + 1; }while":                    true,
		"call x into i; call x into j; while $i > $j{ set $j = $j + 1; }while":                    false,
		"call x into i; call x into j; while not($i > $j){ set $j = $j + 1; }while":               true,
	} {
		for _, reference := range []bool{false, true} {
			found := modeltest.Faults(t, process(t, text), engine.Config{Data: true, Faults: system.NoFaults, Reference: reference})
			assert.Equal(t, trapped, strings.Contains(found, "can-finish"), "%s: %s", text, found)
		}
	}
}

func TestAnAssignCanFailHalfWay(t *testing.T) {
	const guarded = `set $i = 0; <scope><faultHandlers><catch faultName="selectionFailure"><sequence>if $i = %d{ call b; }if</sequence></catch></faultHandlers>` +
		`<assign><copy><from>1</from><to>$i</to></copy><copy><from>$in.p/x</from><to>$s</to></copy><copy><from>2</from><to>$i</to></copy></assign></scope>`
	for value, want := range []engine.Verdict{engine.Violated, engine.Violated, engine.Holds, engine.Holds} {
		assert.Equal(t, want, modeltest.Verdict(t, process(t, fmt.Sprintf(guarded, value)), "p.b IsAbsent", tracking), value)
	}
}

func TestErrorVariablesSayWhichStepHasFailed(t *testing.T) {
	const variables = `<variable name="_error_Book" element="t:e"/><variable name="_error_Pay" element="t:e"/>`
	const guarded = `<scope><faultHandlers><catchAll><if><condition>%s</condition><invoke partnerLink="p" operation="alert"/></if></catchAll></faultHandlers>` +
		`<sequence><invoke name="Book" partnerLink="p" operation="book"/><invoke name="Pay" partnerLink="p" operation="pay"/></sequence></scope>`
	for condition, want := range map[string]engine.Verdict{
		"exists($_error_Pay)":       engine.Holds,
		"not($_error_Book)":         engine.Holds,
		"exists($_error_Book)":      engine.Violated,
		"empty($_error_Pay)":        engine.Violated,
		"exists($_error_Pay/t:Msg)": engine.Violated,
	} {
		m := parse(t, variables, fmt.Sprintf(guarded, condition), "<tibex:ProcessInfo/>")
		assert.Equal(t, want, modeltest.Verdict(t, m, "failed:Pay LeadsTo p.alert", tracking), condition)
	}
}

// A counter that has passed the only value that ends its loop never comes back to it.
func TestSlicesKnowAsMuchOfACounterAsTheWholeProcess(t *testing.T) {
	const count = "while $i != 1{ if t:x(){ set $i = $i + 1; }if }while call a;"
	for _, other := range []string{"if $i < 2{ call b; }if", "set $j = $i; if $j < 2{ call b; }if"} {
		m := process(t, "call read into i; <flow><sequence>"+count+"</sequence><sequence>"+other+"</sequence></flow>")
		for _, reference := range []bool{false, true} {
			cfg := engine.Config{Data: true, Faults: system.NoFaults, Reference: reference}
			assert.Equal(t, engine.Violated, modeltest.Verdict(t, m, "p.a Exists", cfg), other)
		}
	}
}

// Without forgetting, each test would double the states.
func TestDeadValuesAreForgotten(t *testing.T) {
	var tests strings.Builder
	for i := range 60 {
		tests.WriteString(twice(fmt.Sprintf("$in.p%d = 1", i), "", fmt.Sprintf("$in.p%d = 1", i)))
	}
	cfg := tracking
	cfg.Limits = graph.Limits{MaxStates: 5000}
	assert.Equal(t, engine.Holds, modeltest.Verdict(t, process(t, "while t:x(){ call x into in;"+tests.String()+"}while"), "p.a Precedes p.b", cfg))
}

func TestMostRealConditionsAreReduced(t *testing.T) {
	const corpus = "../../../../shared/corpus/bpel"
	if _, err := os.Stat(corpus); err != nil {
		t.Skip(err)
	}
	all, reduced := 0, 0
	require.NoError(t, filepath.WalkDir(corpus, func(path string, _ fs.DirEntry, err error) error {
		if ext := filepath.Ext(path); ext != ".bpel" && ext != ".bwp" {
			return err
		}
		if p, _ := read.File(path, read.Options{}); p != nil {
			tracker := data.New(p)
			for _, n := range p.Nodes {
				for _, cond := range catalog.Conditions(n) {
					all++
					if cond.Constant != tree.Unknown || tracker.Reduced(cond) {
						reduced++
					}
				}
			}
		}
		return nil
	}))
	t.Logf("%d of %d conditions are reduced to comparisons or constants", reduced, all)
	assert.GreaterOrEqual(t, reduced*100, all*70)
}

// The limit might be no number, but that is no reason for an alarm.
func TestALoopUpToAnUnknownLimitEnds(t *testing.T) {
	m := process(t, "set $i = 0; while not($i > $in.p){ call a; set $i = $i + 1; }while")
	assert.NotContains(t, modeltest.Faults(t, m, tracking), "can-finish")
}

func TestExamplesObeyRelations(t *testing.T) {
	m := process(t, "if $in.p/t:a = $in.p/t:b and $in.p/t:x > $in.p/t:y + 50 and $in.p/t:y > 100{ call a; }if")
	for _, given := range []string{"", "$in.p/a = $in.p/b"} {
		rule := modeltest.Rule(t, m, "p.a IsAbsent")
		rule.Given = given
		result, err := engine.CheckRule(t.Context(), m, rule, tracking)
		require.NoError(t, err)
		shown := map[string]string{}
		for _, v := range result.Findings[0].Trace.Values {
			shown[v.Name] = v.Value
		}
		assert.Equal(t, map[string]string{"$in.p/a": "'other'", "$in.p/b": "'other'", "$in.p/x": "152", "$in.p/y": "101"}, shown, given)
		assert.Empty(t, result.Findings[0].Trace.Assumed, given)
	}
}
