package data_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// This file makes the operations of an assign. Where engines differ, the dice choose one.

// An operation reports false if it fails, and has then changed nothing.
type operation struct {
	xml string
	run func(memory) bool
}

func (a *author) assign() statement {
	operations := []operation{a.operation()}
	for a.IntN(3) == 0 {
		operations = append(operations, a.operation())
	}
	validates := a.IntN(8) == 0
	xml := fmt.Sprintf("<assign validate=%q>", map[bool]string{true: "yes", false: "no"}[validates])
	for _, op := range operations {
		xml += op.xml
	}
	return statement{xml + "</assign>", func(m memory, step func(string) bool) bool {
		if !step("") {
			return false
		}
		before := maps.Clone(m)
		if !slices.ContainsFunc(operations, func(op operation) bool { return !op.run(m) }) && (!validates || a.dice.IntN(4) > 0) {
			return true
		}
		if a.dice.IntN(2) == 0 { // the standard takes the copies back
			maps.Copy(m, before)
		}
		m[faulted] = true
		return false
	}}
}

func (a *author) operation() operation {
	switch a.IntN(24) {
	case 0, 1:
		return operation{`<copy><from variable="in"/><to variable="out"/></copy>`, func(m memory) bool {
			m["$out.p/a"] = m["$in.p/a"]
			return true
		}}
	case 2:
		return operation{`<copy keepSrcElementName="yes"><from>$out.p/a</from><to>$in.p/b</to></copy>`, func(m memory) bool {
			if !isSingle(m["$out.p/a"]) || !isSingle(m["$in.p/b"]) {
				return false
			}
			m["$in.p/a"], m["$in.p/b"] = m.appended(), []string{}
			return true
		}}
	case 3:
		return operation{`<extensionAssignOperation><x:append><x:from>$out.p/a</x:from><x:to>$in.p</x:to></x:append></extensionAssignOperation>`, func(m memory) bool {
			m["$in.p/a"] = m.appended()
			return true
		}}
	case 4:
		return operation{`<x:remove><x:target variable="in" part="p" query="b"/></x:remove>`, func(m memory) bool {
			m["$in.p/b"] = []string{}
			return true
		}}
	case 5:
		return operation{`<copy><from>t:doXslTransform('f.xsl', $in.p)</from><to variable="out" part="p"/></copy>`, func(m memory) bool {
			if a.dice.IntN(4) == 0 {
				return false
			}
			a.arrive(m, "out")
			return true
		}}
	case 6:
		return operation{`<copy><from>t:appendToList('in', 'p', '.', $out.p/a)</from><to variable="other"/></copy>`, func(m memory) bool {
			m["$in.p/a"] = m.appended()
			return true
		}}
	default:
		return a.copy()
	}
}

func isSingle(v value) bool {
	nodes, ok := v.([]string)
	return !ok || len(nodes) == 1
}

// located spells a from or a to with attributes. The property t:id is an alias of
// $in.p/a, and the paths below $in.h are fields of a header.
func (a *author) located(tag, path string) string {
	name, below, _ := strings.Cut(path[1:], ".")
	part, query, _ := strings.Cut(below, "/")
	switch {
	case part == "h":
		return fmt.Sprintf(`<%s variable=%q header="h"><query>%s</query></%[1]s>`, tag, name, query)
	case path == "$in.p/a" && a.IntN(3) == 0:
		return fmt.Sprintf(`<%s variable="in" property="t:id"/>`, tag)
	case part == "":
		return fmt.Sprintf(`<%s variable=%q/>`, tag, name)
	default:
		return fmt.Sprintf(`<%s variable=%q part=%q><query>%s</query></%[1]s>`, tag, name, part, query)
	}
}

// source returns an expression, and a from for it.
func (a *author) source(to string) (expression, string) {
	from := a.literal()
	switch n := a.IntN(10); {
	case to == "$f":
		from = a.condition(0)
	case n < 2:
		from = a.operand()
	case n == 2 && a.IntN(2) == 0:
		step := a.operand()
		from = expression{to + " - " + step.text, func(m memory) value { return asNumber(m[to]) - asNumber(step.eval(m)) }}
	case n < 4:
		k := one(a.Rand, 1, 1, -1, 2)
		from = one(a.Rand, variable(to), a.operand()).apply("%s + "+strconv.Itoa(k), func(v value) value { return asNumber(v) + float64(k) })
	case n < 6:
		path := strings.Replace(one(a.Rand, append(a.variables, headerFields...)...), "$f", "$s", 1)
		return variable(path), a.located("from", path)
	case n == 6:
		return from, "<from><literal>" + strings.Trim(from.text, "'") + "</literal></from>"
	}
	return from, "<from>" + escape(from.text) + "</from>"
}

func (a *author) copy() operation {
	to := one(a.Rand, a.variables...)
	from, xml := a.source(to)
	target := one(a.Rand, "<to>"+to+"</to>", a.located("to", to))
	if a.IntN(16) == 0 {
		to = one(a.Rand, headerFields...)
		target = a.located("to", to)
	}
	option := one(a.Rand, "", "", "", ` ignoreMissingFromData="yes"`, ` x:insertMissingToData="yes"`)
	return operation{"<copy" + option + ">" + xml + target + "</copy>", func(m memory) bool {
		v := from.eval(m)
		optional := strings.Contains(option, "ignore")
		if !isSingle(v) && (!optional || !asTruth(v)) {
			return optional
		}
		if !isSingle(v) || (to == "$i" || to == "$j") && asText(asNumber(v)) != asText(v) {
			m[refused] = true
			return false
		}
		store(m, to, v)
		return true
	}}
}

// appended returns the nodes of $in.p/a and then the first of $out.p/a. With all
// of those, a loop that copies them back would double them in every round.
func (m memory) appended() []string {
	more := m["$out.p/a"].([]string)
	return slices.Concat(m["$in.p/a"].([]string), more[:min(1, len(more))])
}
