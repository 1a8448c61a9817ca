package data_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file makes random programs, each both as BPEL and as closures that run it
// on concrete values. It shares nothing with the model.

// A value is a float64, a string, a bool, or the []string of some nodes.
type value any

type memory map[string]value

func asText(v value) string {
	switch v := v.(type) {
	case float64:
		return strconv.FormatFloat(v+0, 'f', -1, 64)
	case []string:
		return append(slices.Clone(v), "")[0]
	default:
		return fmt.Sprint(v)
	}
}

var numeral = regexp.MustCompile(`^-?[0-9]+(\.[0-9]*)?$`)

func asNumber(v value) float64 {
	if n, err := strconv.ParseFloat(asText(v), 64); err == nil && numeral.MatchString(asText(v)) {
		return n
	}
	return math.NaN()
}

func asTruth(v value) bool {
	switch v := v.(type) {
	case bool:
		return v
	case float64:
		return v != 0 && !math.IsNaN(v)
	case []string:
		return len(v) > 0
	default:
		return v != ""
	}
}

// ordersText is the entry of a memory whose engine orders two texts that are no numbers by their letters.
const ordersText = "orders text"

// compare follows section 3.4 of XPath 1.0.
func (m memory) compare(a value, op string, b value) bool {
	is := func(kind string) bool { return fmt.Sprintf("%T", a) == kind || fmt.Sprintf("%T", b) == kind }
	if is("bool") {
		return (asTruth(a) == asTruth(b)) == (op == "=")
	}
	if nodes, ok := a.([]string); ok {
		return slices.ContainsFunc(nodes, func(n string) bool { return m.compare(n, op, b) })
	}
	if nodes, ok := b.([]string); ok {
		return slices.ContainsFunc(nodes, func(n string) bool { return m.compare(a, op, n) })
	}
	if !is("float64") && (op == "=" || op == "!=") {
		return (a == b) == (op == "=")
	}
	x, y := asNumber(a), asNumber(b)
	if m[ordersText] == true && !is("float64") && math.IsNaN(x) && math.IsNaN(y) {
		x, y = float64(strings.Compare(asText(a), asText(b))), 0
	}
	return map[string]bool{"=": x == y, "!=": x != y, "<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y}[op]
}

type expression struct {
	text string
	eval func(memory) value
}

// A statement calls step before each thing that it does, and stops when that returns false.
type statement struct {
	xml string
	run func(m memory, step func(invoked string) bool) bool
}

type author struct {
	*rand.Rand
	// dice decides what happens in a run.
	dice   *rand.Rand
	serial int
	// The program keeps to a few variables and literals, so that they meet often.
	variables, literals []string
	// tibco says that it is in that dialect, and errors are its error variables.
	tibco  bool
	errors []string
	// declared are its subprocesses. guards says that it has a handler for faults of data.
	declared string
	guards   bool
}

var (
	allVariables = []string{"$i", "$j", "$s", "$f", "$in.p/a", "$in.p/b", "$out.p/a"}
	allLiterals  = []string{"0", "1", "2", "3", "1.5", "'A'", "'B'", "''", "'1'", "'2020-01-01'", "'2021-01-01'"}
	headerFields = []string{"$in.h/x", "$in.h/y"}
	received     = []string{"0", "1", "2", "3", "1.5", "01", "-1", "7", "A", "B", "AB", "", "2020-06-01"}
)

const declarations = `<variable name="i" type="xsd:int"/><variable name="j" type="xsd:int"/><variable name="s" type="xsd:string"/>` +
	`<variable name="f" type="xsd:boolean"/><variable name="in" messageType="t:m"/><variable name="out" messageType="t:m"/>` +
	`<variable name="other" type="xsd:string"/><variable name="e" element="t:e"/>`

func one[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func newAuthor(seed uint64) *author {
	a := &author{Rand: rand.New(rand.NewPCG(seed, 1)), dice: rand.New(rand.NewPCG(seed, 2)), tibco: seed%5 == 0}
	for range 3 {
		a.variables, a.literals = append(a.variables, one(a.Rand, allVariables...)), append(a.literals, one(a.Rand, allLiterals...))
	}
	return a
}

// store converts a value to the type of its variable.
func store(m memory, variable string, v value) {
	switch variable {
	case "$i", "$j":
		m[variable] = asNumber(v)
	case "$s":
		if _, isElement := m[variable].([]string); isElement {
			m[variable] = []string{asText(v)}
		} else {
			m[variable] = asText(v)
		}
	case "$f":
		m[variable] = v == true
	default:
		m[variable] = []string{asText(v)}
	}
}

// arrive gives a variable, with all paths below it, whatever values.
func (a *author) arrive(m memory, name string) {
	for _, v := range slices.Concat(allVariables, headerFields) {
		switch {
		case v == "$f" && name == "f":
			m[v] = a.dice.IntN(2) == 0
		case v == "$"+name:
			store(m, v, one(a.dice, received...))
		case strings.HasPrefix(v, "$"+name+"."):
			m[v] = []string{one(a.dice, received...), one(a.dice, received...)}[:one(a.dice, 0, 1, 1, 2)]
		}
	}
}

func variable(name string) expression {
	return expression{name, func(m memory) value { return m[name] }}
}

func (e expression) apply(format string, f func(value) value) expression {
	return expression{fmt.Sprintf(format, e.text), func(m memory) value { return f(e.eval(m)) }}
}

func (a *author) literal() expression {
	text := one(a.Rand, a.literals...)
	var v value = strings.Trim(text, "'")
	if text[0] != '\'' {
		v = asNumber(text)
	}
	return expression{text, func(memory) value { return v }}
}

// operand is never a boolean.
func (a *author) operand() expression {
	e := variable(strings.Replace(one(a.Rand, a.variables...), "$f", "$i", 1))
	if strings.Contains(e.text, "/") && a.IntN(6) == 0 {
		e = e.apply("%s/text()", func(v value) value {
			return slices.DeleteFunc(slices.Clone(v.([]string)), func(s string) bool { return s == "" })
		})
	}
	switch n := a.IntN(12); {
	case n == 0:
		return e.apply("number(%s)", func(v value) value { return asNumber(v) })
	case n == 1:
		return e.apply("string(%s)", func(v value) value { return asText(v) })
	case n == 2:
		return e.apply("string-length(%s)", func(v value) value { return float64(len(asText(v))) })
	case n == 3 && strings.Contains(e.text, "/"):
		return e.apply("count(%s)", func(v value) value { return float64(len(v.([]string))) })
	default:
		return e
	}
}

func (a *author) condition(depth int) expression {
	join := func(x expression, op string, y expression, f func(m memory, x, y value) bool) expression {
		return expression{"(" + x.text + " " + op + " " + y.text + ")", func(m memory) value { return f(m, x.eval(m), y.eval(m)) }}
	}
	op := one(a.Rand, "=", "=", "!=", "<", "<=", ">", ">=")
	switch n := a.IntN(14); {
	case n == 0 && depth < 2:
		return join(a.condition(depth+1), "and", a.condition(depth+1), func(_ memory, x, y value) bool { return asTruth(x) && asTruth(y) })
	case n == 1 && depth < 2:
		return join(a.condition(depth+1), "or", a.condition(depth+1), func(_ memory, x, y value) bool { return asTruth(x) || asTruth(y) })
	case n == 2:
		return a.condition(depth+1).apply("not(%s)", func(v value) value { return !asTruth(v) })
	case n > 9 && a.errors != nil:
		return a.errorTest()
	case n == 3:
		return variable(one(a.Rand, a.variables...)).apply("boolean(%s)", func(v value) value { return asTruth(v) })
	case n == 4:
		return variable(one(a.Rand, a.variables...)).apply("(%s = false())", func(v value) value { return !asTruth(v) })
	case n == 5:
		return a.operand().apply("starts-with(%s, 'A')", func(v value) value { return strings.HasPrefix(asText(v), "A") })
	case n == 6:
		return expression{"boolean(t:toss())", func(memory) value { return a.dice.IntN(2) == 0 }}
	case n == 8:
		sum := a.operand().apply("%s + 1", func(v value) value { return asNumber(v) + 1 })
		return join(a.operand(), op, sum, func(m memory, x, y value) bool { return m.compare(x, op, y) })
	case n == 7:
		return join(a.operand(), op, a.operand(), func(m memory, x, y value) bool { return m.compare(x, op, y) })
	default:
		return join(a.operand(), op, a.literal(), func(m memory, x, y value) bool { return m.compare(x, op, y) })
	}
}

func escape(text string) string { return strings.ReplaceAll(text, "<", "&lt;") }

func (a *author) invoke(output string) statement {
	name := a.id()
	xml := fmt.Sprintf(`<invoke partnerLink="p" operation=%q outputVariable=%q/>`, name, output)
	return statement{xml, func(m memory, step func(string) bool) bool {
		defer a.arrive(m, output)
		return step(name) && step("")
	}}
}

// unset gives the simple variables what some engine takes them for before a write.
func (a *author) unset() memory {
	number := one(a.dice, 0, math.NaN())
	return memory{"$i": number, "$j": number, "$s": "", "$f": false, ordersText: a.dice.IntN(2) == 0}
}

// fill takes most of the simple variables from the parts of an answer.
func (a *author) fill() statement {
	names := slices.DeleteFunc([]string{"i", "j", "s", "f"}, func(string) bool { return a.IntN(4) == 0 })
	xml := ""
	for _, name := range names {
		xml += fmt.Sprintf(`<fromPart part="p" toVariable=%q/>`, name)
	}
	return statement{`<invoke partnerLink="p" operation="fill"><fromParts>` + xml + "</fromParts></invoke>", func(m memory, step func(string) bool) bool {
		ok := step("fill") && step("")
		for _, name := range names {
			a.arrive(m, name)
		}
		return ok
	}}
}

func sequence(parts ...statement) statement {
	xml := "<sequence>\n"
	for _, p := range parts {
		xml += p.xml + "\n"
	}
	return statement{xml + "</sequence>", func(m memory, step func(string) bool) bool {
		return !slices.ContainsFunc(parts, func(p statement) bool { return !p.run(m, step) })
	}}
}

func (a *author) block(depth int) statement {
	parts := []statement{a.invoke("")}
	for range 1 + a.IntN(4-depth) + 3*max(0, 1-depth) {
		parts = append(parts, a.statement(depth))
	}
	return sequence(parts...)
}

func (a *author) statement(depth int) statement {
	c := a.condition(0)
	test := "<condition>" + escape(c.text) + "</condition>"
	switch n := a.IntN(19); {
	case n < 4:
		return a.assign()
	case n == 4:
		return a.invoke(a.someName())
	case n == 5, n > 15:
		return a.construct(depth)
	case n == 6 && depth < 2:
		body := a.block(depth + 1)
		return statement{"<while>" + test + body.xml + "</while>", func(m memory, step func(string) bool) bool {
			for step("") {
				if !asTruth(c.eval(m)) {
					return true
				} else if !body.run(m, step) {
					break
				}
			}
			return false
		}}
	case n == 7 && depth < 1:
		return a.flow(a.block(depth+2), a.block(depth+2))
	case n == 8 && depth < 1:
		return a.compensated(a.block(depth+2), a.block(depth+2), a.block(depth+2))
	default:
		then, otherwise := a.invoke(""), a.invoke("")
		if depth < 2 && a.IntN(3) == 0 {
			then = a.block(depth + 1)
		}
		return statement{"<if>" + test + then.xml + "<else>" + otherwise.xml + "</else></if>", func(m memory, step func(string) bool) bool {
			return step("") && map[bool]statement{true: then, false: otherwise}[asTruth(c.eval(m))].run(m, step)
		}}
	}
}

// compensated runs a scope with an $i and a $s of its own, then other work, and
// then the scope's compensation handler, which sees those two as they were.
func (a *author) compensated(body, between, handler statement) statement {
	xml := `<scope><faultHandlers><catchAll><compensate/></catchAll></faultHandlers><sequence><scope><variables>` +
		`<variable name="i" type="xsd:int"><from>1</from></variable><variable name="s" type="xsd:string"><from>'A'</from></variable></variables>` +
		"<compensationHandler>" + handler.xml + "</compensationHandler>" + body.xml + "</scope>" + between.xml + `<throw faultName="t:f"/></sequence></scope>`
	return statement{xml, func(m memory, step func(string) bool) bool {
		hidden := memory{"$i": 1.0, "$s": "A"}
		swap := func() bool {
			for name := range maps.Clone(hidden) {
				m[name], hidden[name] = hidden[name], m[name]
			}
			return true
		}
		return swap() && body.run(m, step) && swap() && between.run(m, step) && swap() && handler.run(m, step) && swap()
	}}
}
