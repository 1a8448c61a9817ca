package generate

import (
	"fmt"
	"strings"
)

// flags calls n services at once, each in a scope that notes in a flag of its own
// whether the call went well. What follows depends on all the flags.
func flags(n int) *Benchmark {
	var variables, branches strings.Builder
	var good []string
	for i := range n {
		numbered := strings.NewReplacer("#", fmt.Sprint(i))
		variables.WriteString(numbered.Replace(`<variable name="flag#" type="xsd:string"/>` + "\n"))
		branches.WriteString(numbered.Replace(expand(flagBranch)))
		good = append(good, numbered.Replace("$flag# = 'good'"))
	}
	frame := strings.NewReplacer("BRANCHES", branches.String(), "GOOD", strings.Join(good, " and ")).Replace(expand(flagFrame))
	return &Benchmark{Faults: "all", BPEL: document("<variables>\n"+variables.String()+"</variables>\n", frame), Rules: []Rule{
		rule("asked-before-accepted", true, "Precedes", "order", "accept"),
		rule("accepted-once", true, "once", "accept", ""),
		rule("always-accepted", false, "LeadsTo", "ask0", "accept"),
		rule("refused-before-accepted", false, "Precedes", "refuse", "accept"),
	}}
}

const flagFrame = `<sequence>
<receive partnerLink="p" operation="start" createInstance="yes"/>
@order
<flow>
BRANCHES</flow>
<if><condition>GOOD</condition>
@accept
<else>
@refuse
</else></if>
</sequence>
`

const flagBranch = `<scope><faultHandlers><catchAll>
flag# := 'failed'
</catchAll></faultHandlers><sequence>
@ask#
<if><condition>b:agrees(#)</condition>
flag# := 'good'
<else>
flag# := 'bad'
</else></if>
</sequence></scope>
`
