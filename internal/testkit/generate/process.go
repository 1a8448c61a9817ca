// Package generate makes processes and rules from a seed, for tests and benchmarks.
package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// An element is an activity or another part of a process.
type element struct {
	tag      string
	attrs    string
	children []*element
	text     string
	// in and out are links; conditions are those of the links out.
	in, out, conditions []string
	join                string
}

// A maker holds the choices for one random process.
type maker struct {
	*rand.Rand
	// weights says how likely each construct is. Many are zero, so that the
	// others meet often.
	weights map[string]int
	legacy  bool
	data    bool
	budget  int
	serial  int
	// Selectors name steps of the process.
	selectors []string
}

// A context says what may stand at a place.
type context struct {
	depth     int
	inCatch   bool
	recovery  bool
	isolated  bool
	undoables []string // the scopes that compensateScope may name
}

var constructs = []string{
	"invoke", "throw", "exit", "receive", "reply", "assign", "rethrow", "compensate",
	"sequence", "flow", "links", "if", "while", "repeatUntil", "pick", "forEach", "scope", "twins",
}

var features = []string{"catch", "catchAll", "compensation", "termination", "events", "isolated", "forever", "constants", "joins", "exitOnFault"}

// Process returns a random process of about so many activities, and selectors
// for its steps. With data, conditions and assignments use a few variables.
func Process(random *rand.Rand, size int, data bool) (xml string, selectors []string) {
	m := &maker{Rand: random, weights: map[string]int{}, legacy: random.IntN(8) == 0, data: data, budget: size}
	for _, name := range slices.Concat(constructs, features) {
		m.weights[name] = random.IntN(2) * (1 + random.IntN(3))
	}
	for name, least := range map[string]int{"invoke": 4, "sequence": 2, "flow": 1, "scope": 2, "if": 1, "rethrow": 1, "compensate": 2} {
		m.weights[name] += least
	}
	m.weights["assign"] = 0
	if data {
		m.weights["assign"], m.weights["if"] = 3, m.weights["if"]+2
	}
	start := &element{
		tag: "receive", attrs: `partnerLink="c" operation="start" createInstance="yes"`,
		text: `<fromParts><fromPart part="x" toVariable="x"/><fromPart part="y" toVariable="y"/></fromParts>`,
	}
	main := []func(context) *element{m.structured, m.structured, m.structured, m.linkGraph, m.crowd}[m.IntN(5)]
	if data && m.IntN(8) == 0 {
		main = m.pollers
	}
	body := wrap("sequence", "", start, main(context{}), m.activity(context{depth: 2}))
	root := &element{tag: "process", attrs: m.processAttrs(), children: []*element{{text: m.declarations()}}}
	if m.IntN(3) == 0 {
		m.handlers(root, body, context{})
	}
	root.children = append(root.children, body)
	var b strings.Builder
	m.write(&b, root, 0)
	return b.String(), append(m.selectors, "end:completed", "end:faulted", "p.*")
}

func (m *maker) processAttrs() string {
	space := "http://docs.oasis-open.org/wsbpel/2.0/process/executable"
	if m.legacy {
		space = "http://schemas.xmlsoap.org/ws/2003/03/business-process/"
	}
	return fmt.Sprintf(`name="Random" targetNamespace="urn:t" xmlns=%q xmlns:t="urn:t" xmlns:xsd="http://www.w3.org/2001/XMLSchema" suppressJoinFailure=%q`,
		space, m.pick("yes", "yes", "no"))
}

func (m *maker) declarations() string {
	return `<partnerLinks><partnerLink name="c" myRole="me"/><partnerLink name="p" partnerRole="it"/></partnerLinks>` +
		`<variables><variable name="x" type="xsd:int"/><variable name="y" type="xsd:int"/></variables>`
}

func (m *maker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m *maker) has(feature string) bool { return m.IntN(5) < m.weights[feature] }

func (m *maker) name(prefix string) string {
	m.serial++
	return fmt.Sprint(prefix, m.serial)
}

func (m *maker) offer(selectors ...string) { m.selectors = append(m.selectors, selectors...) }

func (m *maker) weighted(names []string) string {
	total, chosen := 0, "invoke"
	for _, name := range names {
		if w := m.weights[name]; w > 0 {
			total += w
			if m.IntN(total) < w {
				chosen = name
			}
		}
	}
	return chosen
}

func (m *maker) condition() string {
	switch {
	case m.has("constants") && m.IntN(2) == 0:
		return m.pick("true()", "false()")
	case m.data && m.IntN(5) > 0:
		return m.pick("$x", "$y") + m.pick(" = ", " != ", " > ", " &lt; ") + m.pick("0", "1", "2")
	default:
		return "t:unknown()"
	}
}

func (m *maker) activity(c context) *element {
	basics := slices.Index(constructs, "sequence")
	m.budget--
	if m.budget > 0 && c.depth < 5 && m.IntN(2) == 0 {
		return m.structured(c)
	}
	return m.basic(m.weighted(constructs[:basics]), c)
}

func (m *maker) basic(kind string, c context) *element {
	switch {
	case kind == "throw":
		fault := m.pick("f", "g")
		m.offer("fault:" + fault)
		return m.perhaps(&element{tag: kind, attrs: `faultName="t:` + fault + `"`})
	case kind == "exit" && m.legacy:
		return m.perhaps(&element{tag: "terminate"})
	case kind == "exit", kind == "rethrow" && c.inCatch && !m.legacy:
		return m.perhaps(&element{tag: kind})
	case kind == "receive", kind == "reply":
		operation := m.pick("start", "more")
		m.offer(kind + ":c." + operation)
		return &element{tag: kind, attrs: `partnerLink="c" operation="` + operation + `"`}
	case kind == "assign":
		return m.assign()
	case kind == "compensate" && c.recovery && len(c.undoables) > 0 && m.IntN(3) == 0 && !m.legacy:
		return &element{tag: "compensateScope", attrs: `target="` + m.pick(c.undoables...) + `"`}
	case kind == "compensate" && c.recovery:
		return &element{tag: kind}
	}
	name := m.name("a")
	m.offer("p."+name, "p."+name, m.pick("response:p."+name, "failed:"+name, "p."+name))
	e := &element{tag: "invoke", attrs: `name="` + name + `" partnerLink="p" operation="` + name + `"`}
	if m.data && m.IntN(4) == 0 {
		e.attrs += ` outputVariable="` + m.pick("x", "y") + `"`
	}
	return e
}

func (m *maker) assign() *element {
	from := m.pick("0", "1", "$x", "$y", "$y + 1")
	text := "<copy><from>" + from + "</from>"
	if m.legacy {
		text = `<copy><from expression="` + from + `"/>`
	}
	return &element{tag: "assign", text: text + `<to variable="` + m.pick("x", "y", "y") + `"/></copy>`}
}

// perhaps mostly puts e under a condition, so that there is a run without it.
func (m *maker) perhaps(e *element) *element {
	if m.IntN(4) == 0 {
		return e
	}
	return m.choice(e, nil)
}

func (m *maker) guarded(tag, condition string, body *element) *element {
	if m.legacy {
		return &element{tag: tag, attrs: `condition="` + condition + `"`, children: []*element{body}}
	}
	return &element{tag: tag, children: []*element{{text: "<condition>" + condition + "</condition>"}, body}}
}

func wrap(tag, attrs string, children ...*element) *element {
	return &element{tag: tag, attrs: attrs, children: children}
}

func (m *maker) choice(then, otherwise *element) *element {
	e, rest := m.guarded("if", m.condition(), then), "else"
	if m.legacy {
		e.tag, rest = "case", "otherwise"
		e = wrap("switch", "", e)
	}
	if otherwise != nil {
		e.children = append(e.children, wrap(rest, "", otherwise))
	}
	return e
}

func (m *maker) write(b *strings.Builder, e *element, depth int) {
	indent := strings.Repeat("  ", depth)
	if e.tag == "" {
		b.WriteString(indent + e.text + "\n")
		return
	}
	attrs := e.attrs
	if m.legacy && e.join != "" {
		attrs += ` joinCondition="` + e.join + `"`
	}
	open := strings.TrimSpace(e.tag + " " + attrs)
	if inner := m.linkEnds(e) + e.text; len(e.children) == 0 {
		fmt.Fprintf(b, "%s<%s>%s</%s>\n", indent, open, inner, e.tag)
		return
	}
	fmt.Fprintf(b, "%s<%s>%s\n", indent, open, m.linkEnds(e))
	for _, c := range e.children {
		m.write(b, c, depth+1)
	}
	fmt.Fprintf(b, "%s</%s>\n", indent, e.tag)
}
