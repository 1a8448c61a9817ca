package generate

import (
	"fmt"
	"slices"
)

// Some reductions apply only to flows too wide to come about by chance. These
// are made on purpose, of branches small enough for the reference engine.

// linkGraph returns a flow of single activities, nearly all of them linked.
func (m *maker) linkGraph(c context) *element {
	m.weights["joins"] = 0
	nodes := make([]*element, 4+m.IntN(4))
	for i := range nodes {
		known := len(m.selectors)
		nodes[i] = m.basic(m.pick("invoke", "invoke", "invoke", "throw", "exit"), c)
		if nodes[i].tag == "invoke" && m.IntN(2) == 0 {
			nodes[i], m.selectors = &element{tag: "empty"}, m.selectors[:known]
		}
	}
	declared := ""
	for to := 1 + m.IntN(2); to < len(nodes); to++ {
		for _, from := range slices.Compact([]int{m.IntN(to), max(0, to-1-m.IntN(2))}) {
			declared += `<link name="` + m.link(nodes[from], nodes[to]) + `"/>`
		}
	}
	return wrap("flow", `suppressJoinFailure="yes"`, append([]*element{{text: "<links>" + declared + "</links>"}}, nodes...)...)
}

// crowd returns a scope around a flow of one named branch and several unnamed
// ones that fail, exit and are compensated in two ways at most.
func (m *maker) crowd(c context) *element {
	m.budget = 0
	kinds := []*element{m.extra(), m.extra()}
	named := wrap("scope", "", wrap(m.pick("compensationHandler", "compensationHandler", m.terminationTag()), "", m.basic("invoke", c)), m.basic("invoke", c))
	flow := wrap("flow", "", named)
	for i := range 2 + m.IntN(4) {
		flow.children = append(flow.children, renamed(kinds[m.IntN(4)/3], fmt.Sprint("t", i)))
	}
	recovery := wrap("sequence", "", m.basic("invoke", c), wrap("compensate", ""), m.basic("invoke", c))
	return wrap("scope", "", wrap("faultHandlers", "", wrap(m.pick("catchAll", "catch"), "", recovery).catching("t:f")), flow)
}

// pollers returns a flow of loops that data steers, which may free or end each
// other. It has more tests side by side than a slice follows exactly.
func (m *maker) pollers(c context) *element {
	m.budget = 0
	effect := func() *element {
		if m.IntN(2) == 0 {
			return m.assign()
		}
		return m.basic(m.pick("throw", "throw", "exit", "invoke"), c)
	}
	flow := wrap("flow", "")
	for range 2 + m.IntN(3) {
		condition := m.pick("true()", m.condition(), m.condition())
		loop := m.guarded("while", condition, m.choice(effect(), nil))
		flow.children = append(flow.children, wrap("sequence", "", loop, effect()))
	}
	return flow
}

func (m *maker) terminationTag() string {
	if m.legacy {
		return "compensationHandler"
	}
	return "terminationHandler"
}

func (e *element) catching(fault string) *element {
	if e.tag == "catch" {
		e.attrs = `faultName="` + fault + `"`
	}
	return e
}

// extra returns a small scope that no selector names.
func (m *maker) extra() *element {
	known := len(m.selectors)
	defer func() { m.selectors = m.selectors[:known] }()
	small := func() *element { return m.basic(m.pick("throw", "throw", "throw", "exit", "invoke"), context{}) }
	e := wrap("scope", "")
	if m.IntN(3) == 0 {
		e.children = append(e.children, wrap("faultHandlers", "", wrap(m.pick("catchAll", "catch"), "", m.basic("exit", context{})).catching("t:g")))
	}
	if m.IntN(3) > 0 {
		e.children = append(e.children, wrap(m.pick("compensationHandler", "compensationHandler", m.terminationTag()), "", small()))
	}
	e.children = append(e.children, small())
	return e
}
