package generate

import (
	"fmt"
	"slices"
	"strings"
)

func (m *maker) structured(c context) *element {
	c.depth++
	kind := m.weighted(constructs[slices.Index(constructs, "sequence"):])
	switch {
	case kind == "flow", kind == "links":
		return m.flow(c, kind == "links")
	case kind == "twins":
		return m.twins(c)
	case kind == "if" && m.IntN(2) == 0:
		return m.choice(m.activity(c), nil)
	case kind == "if":
		return m.choice(m.activity(c), m.activity(c))
	case kind == "while" && m.has("forever"):
		return m.guarded(kind, "true()", m.activity(c))
	case kind == "while":
		return m.guarded(kind, m.condition(), m.activity(c))
	case kind == "repeatUntil" && !m.legacy:
		e := m.guarded(kind, m.condition(), m.activity(c))
		slices.Reverse(e.children)
		return e
	case kind == "pick":
		return wrap(kind, "", m.onMessage("onMessage", m.activity(c)), m.onAlarm(m.activity(c)))
	case kind == "forEach" && !m.legacy:
		return m.forEach(c)
	case kind == "scope":
		return m.scope(c)
	}
	name := m.name("q")
	m.offer(m.pick("activity:", "done:", "failed:") + name)
	return wrap("sequence", `name="`+name+`"`, m.several(c, 2)...)
}

func (m *maker) several(c context, least int) []*element {
	list := make([]*element, least+m.IntN(2))
	for i := range list {
		list[i] = m.activity(c)
	}
	return list
}

func (m *maker) onMessage(tag string, body *element) *element {
	operation := m.pick("more", m.name("m"), m.name("m"))
	m.offer("receive:c." + operation)
	return wrap(tag, `partnerLink="c" operation="`+operation+`"`, body)
}

func (m *maker) onAlarm(body *element) *element {
	if m.legacy {
		return wrap("onAlarm", `for="'PT1S'"`, body)
	}
	deadline := "'PT1S'"
	if len(body.children)%2 == 1 { // one that can fail
		deadline = "concat('PT', 1, 'S')"
	}
	return wrap("onAlarm", "", &element{text: "<for>" + deadline + "</for>"}, body)
}

func (m *maker) forEach(c context) *element {
	head := "<startCounterValue>1</startCounterValue><finalCounterValue>" + m.pick("0", "2", "2", "t:unknown()") + "</finalCounterValue>"
	if m.IntN(4) == 0 {
		head += `<completionCondition><branches successfulBranchesOnly="` + m.pick("yes", "no") + `">1</branches></completionCondition>`
	}
	return wrap("forEach", `counterName="i" parallel="`+m.pick("yes", "no")+`"`, &element{text: head}, m.scope(c))
}

// twins returns a flow of branches that differ only in their names.
func (m *maker) twins(c context) *element {
	m.budget = min(m.budget, 2)
	branch := m.scope(c)
	flow := wrap("flow", "", branch)
	for i := range 3 + m.IntN(2) {
		flow.children = append(flow.children, renamed(branch, fmt.Sprint("t", i)))
	}
	return flow
}

// renamed copies e with names that no selector has.
func renamed(e *element, prefix string) *element {
	c := *e
	c.attrs = strings.NewReplacer(`name="`, `name="`+prefix, `target="`, `target="`+prefix, `operation="a`, `operation="`+prefix).Replace(e.attrs)
	c.children = nil
	for _, child := range e.children {
		c.children = append(c.children, renamed(child, prefix))
	}
	return &c
}

func (m *maker) scope(c context) *element {
	name := m.name("s")
	m.offer(m.pick("activity:", "done:", "failed:") + name)
	e := wrap("scope", `name="`+name+`"`)
	inner := c
	inner.recovery, inner.undoables = false, nil
	if m.has("isolated") && !c.isolated && !m.legacy {
		e.attrs, inner.isolated = e.attrs+` isolated="yes"`, true
	}
	if m.has("exitOnFault") && m.IntN(3) == 0 && !m.legacy {
		e.attrs += ` exitOnStandardFault="yes"`
	}
	body := m.activity(inner)
	if inner.isolated && !c.isolated {
		body = wrap("sequence", "", m.assign(), body)
	}
	m.handlers(e, body, inner)
	inner.recovery, inner.inCatch, inner.undoables = true, false, scopesIn(body, nil)
	if m.has("compensation") {
		e.children = append(e.children, wrap("compensationHandler", "", m.activity(inner)))
	}
	if m.has("termination") && !m.legacy {
		e.children = append(e.children, wrap("terminationHandler", "", m.activity(inner)))
	}
	e.children = append(e.children, body)
	return e
}

// handlers gives a scope or the process its fault and event handlers.
func (m *maker) handlers(e, body *element, c context) {
	catching := c
	catching.inCatch, catching.recovery, catching.undoables = true, true, scopesIn(body, nil)
	faults := wrap("faultHandlers", "")
	if m.has("catch") {
		faults.children = append(faults.children, wrap("catch", `faultName="`+m.pick("t:f", "t:f", "t:g", "joinFailure")+`"`, m.activity(catching)))
	}
	if m.has("catchAll") {
		faults.children = append(faults.children, wrap("catchAll", "", m.activity(catching)))
	}
	if len(faults.children) > 0 {
		e.children = append(e.children, faults)
	}
	if !m.has("events") || m.IntN(2) == 0 {
		return
	}
	c.depth += 3
	handler := m.onAlarm(wrap("scope", "", m.activity(c)))
	if m.IntN(2) == 0 {
		handler = m.onMessage(map[bool]string{true: "onMessage", false: "onEvent"}[m.legacy], handler.children[len(handler.children)-1])
	}
	e.children = append(e.children, wrap("eventHandlers", "", handler))
}

// scopesIn lists the outermost scopes of e that can be compensated by name.
func scopesIn(e *element, names []string) []string {
	if e.tag != "scope" {
		for _, c := range e.children {
			names = scopesIn(c, names)
		}
	} else if slices.ContainsFunc(e.children, func(c *element) bool { return c.tag == "compensationHandler" }) {
		names = append(names, strings.Split(e.attrs, `"`)[1])
	}
	return names
}

func (m *maker) flow(c context, linked bool) *element {
	if !linked {
		return wrap("flow", "", m.several(c, 2)...)
	}
	branches, deep := m.several(c, 2), m.IntN(2) == 0
	for range m.IntN(4) {
		branches = slices.Insert(branches, m.IntN(len(branches)), m.basic("invoke", c))
	}
	declared, joined := "", map[[2]*element]bool{}
	for range 1 + m.IntN(2*len(branches)) {
		i := m.IntN(len(branches) - 1)
		from, to := branches[i], branches[i+1+m.IntN(len(branches)-i-1)]
		if deep {
			from, to = m.within(from, true), m.within(to, false)
		}
		if !joined[[2]*element{from, to}] {
			joined[[2]*element{from, to}] = true
			declared += `<link name="` + m.link(from, to) + `"/>`
		}
	}
	return wrap("flow", "", append([]*element{{text: "<links>" + declared + "</links>"}}, branches...)...)
}

// within returns an activity in e that a link may reach from outside.
func (m *maker) within(e *element, source bool) *element {
	found := e
	for len(e.children) > 0 && m.IntN(3) > 0 {
		if slices.Contains([]string{"while", "repeatUntil", "forEach", "eventHandlers", "compensationHandler"}, e.tag) ||
			!source && (e.tag == "faultHandlers" || e.tag == "terminationHandler") {
			break
		}
		e = e.children[m.IntN(len(e.children))]
		if slices.Contains(constructs, e.tag) {
			found = e
		}
	}
	return found
}

func (m *maker) link(from, to *element) string {
	name, condition := m.name("l"), ""
	if m.IntN(2) == 0 {
		condition = m.condition()
	}
	if m.IntN(4) == 0 {
		m.offer("link:" + name)
	}
	from.out, from.conditions, to.in = append(from.out, name), append(from.conditions, condition), append(to.in, name)
	if m.has("joins") && m.IntN(2) == 0 {
		status := func(link string) string {
			if m.legacy {
				return "getLinkStatus('" + link + "')"
			}
			return "$" + link
		}
		to.join = m.pick("not("+status(name)+")", status(to.in[0])+" and "+status(name))
	}
	return name
}

// linkEnds writes the targets and sources of e.
func (m *maker) linkEnds(e *element) string {
	var targets, sources string
	if e.join != "" && !m.legacy {
		targets = "<joinCondition>" + e.join + "</joinCondition>"
	}
	for _, name := range e.in {
		targets += `<target linkName="` + name + `"/>`
	}
	for i, name := range e.out {
		switch condition := e.conditions[i]; {
		case condition == "":
			sources += `<source linkName="` + name + `"/>`
		case m.legacy:
			sources += `<source linkName="` + name + `" transitionCondition="` + condition + `"/>`
		default:
			sources += `<source linkName="` + name + `"><transitionCondition>` + condition + "</transitionCondition></source>"
		}
	}
	if targets != "" && !m.legacy {
		targets = "<targets>" + targets + "</targets>"
	}
	if sources != "" && !m.legacy {
		sources = "<sources>" + sources + "</sources>"
	}
	return targets + sources
}
