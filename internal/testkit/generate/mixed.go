package generate

import (
	"fmt"
	"strings"
)

// mixedRules is how many rules the mixed family has.
const mixedRules = 50

// mixed is modelled on company code: a request is answered after a flow of n
// branches of about 28 activities. Each branch is a compensable scope with a
// retry loop on a counter, tests of a status, a timeout and a catchAll, which in
// turn carries on, rethrows, or exits.
func mixed(n int, faults string) *Benchmark {
	var variables, branches strings.Builder
	for i := range n {
		numbered := strings.NewReplacer("#", fmt.Sprint(i), "RECOVER", recoveries[i%len(recoveries)])
		variables.WriteString(numbered.Replace(`<variable name="tries#" type="xsd:int"/><variable name="status#" type="xsd:string"/>` + "\n"))
		branches.WriteString(numbered.Replace(expand(mixedBranch)))
	}
	b := &Benchmark{Faults: faults, BPEL: document("<variables>\n"+variables.String()+"</variables>\n", strings.Replace(expand(mixedFrame), "BRANCHES", branches.String(), 1))}
	for k := range mixedRules {
		i, j := k%n, (k+1)%n
		r := []Rule{
			rule("reserved-first", true, "Precedes", op("reserve", i), op("commit", i)),
			rule("undone-only-if-done", true, "Precedes", op("reserve", i), op("release", i)),
			rule("validated-first", true, "Precedes", "validate", op("poll", i)),
			rule("always-committed", false, "LeadsTo", op("reserve", i), op("commit", i)),
			rule("released-once", true, "once", op("release", i), ""),
			rule("across-branches", false, "Precedes", op("commit", i), op("reserve", j)),
			rule("polled-once", false, "once", op("poll", i), ""),
		}[k%7]
		r.Name = fmt.Sprint(r.Name, "-", k)
		b.Rules = append(b.Rules, r)
	}
	return b
}

// expand turns each line "@name" into an invoke, and each line "v := e" into an assign.
func expand(template string) string {
	lines := strings.Split(template, "\n")
	for i, line := range lines {
		if operation, ok := strings.CutPrefix(line, "@"); ok {
			lines[i] = strings.TrimSpace(call(operation).xml)
		} else if to, from, ok := strings.Cut(line, " := "); ok {
			lines[i] = `<assign><copy><from>` + from + `</from><to variable="` + to + `"/></copy></assign>`
		}
	}
	return strings.Join(lines, "\n")
}

const mixedFrame = `<faultHandlers><catchAll><sequence>
<reply partnerLink="p" operation="start" faultName="b:failed"/>
<compensate/>
</sequence></catchAll></faultHandlers>
<sequence>
<receive partnerLink="p" operation="start" createInstance="yes"/>
@validate
<flow>
BRANCHES</flow>
@finish
<reply partnerLink="p" operation="start"/>
</sequence>
`

var recoveries = []string{"<empty/>", "<rethrow/>", "<exit/>"}

const mixedBranch = `<scope name="Branch#">
<faultHandlers>
<catch faultName="b:refused#"><sequence>
@apologise#
status# := 'REFUSED'
</sequence></catch>
<catchAll><sequence>
@log#
RECOVER
</sequence></catchAll>
</faultHandlers>
<compensationHandler>
@release#
</compensationHandler>
<eventHandlers><onAlarm><for>'PT1H'</for><scope><throw faultName="b:late"/></scope></onAlarm></eventHandlers>
<sequence>
tries# := 0
status# := 'NEW'
@reserve#
<while><condition>$tries# &lt; 3 and $status# != 'OK'</condition>
<scope><faultHandlers><catchAll><wait><for>'PT1M'</for></wait></catchAll></faultHandlers>
<sequence>
tries# := $tries# + 1
<invoke name="poll#" partnerLink="p" operation="poll#" outputVariable="status#"/>
</sequence></scope>
</while>
<if><condition>$status# = 'OK'</condition>
@commit#
<elseif><condition>$status# = 'NO'</condition><throw faultName="b:refused#"/></elseif>
<else>
@escalate#
</else></if>
</sequence>
</scope>
`
