package generate

import (
	"fmt"
	"slices"
	"strings"
)

// A block is one activity in BPEL and in Promela.
type block struct {
	xml, promela string
	// globals are the Promela declarations that it needs, events the operations in it.
	globals string
	events  []string
}

const unknown = "b:unknown()"

func call(operation string) block { return linkedCall(operation, nil, nil) }

// joined puts blocks one after the other, between these tags.
func joined(open, end string, blocks ...block) block {
	var xml, promela, globals strings.Builder
	var events []string
	for _, b := range blocks {
		xml.WriteString(b.xml)
		promela.WriteString(b.promela)
		globals.WriteString(b.globals)
		events = append(events, b.events...)
	}
	return block{open + xml.String() + end, promela.String(), globals.String(), events}
}

func inOrder(blocks ...block) block { return joined("<sequence>\n", "</sequence>\n", blocks...) }

// sideBySide makes a Promela process of each branch, so a model can have one flow.
func sideBySide(head string, branches []block) block {
	var starts strings.Builder
	for i, b := range branches {
		branches[i].globals += fmt.Sprintf("proctype branch%d() {\n%s}\n", i, b.promela)
		fmt.Fprintf(&starts, "run branch%d();\n", i)
	}
	b := joined("<flow>\n"+head, "</flow>\n", branches...)
	b.promela = "atomic {\n" + starts.String() + "};\n_nr_pr == 1;\n"
	return b
}

func either(i int, then block) block {
	other := call(op("other", i))
	b := joined("<if><condition>"+unknown+"</condition>\n", "</else></if>\n", then, block{xml: "<else>"}, other)
	b.promela = "if\n:: " + then.promela + ":: " + other.promela + "fi;\n"
	return b
}

func repeatedly(_ int, body block) block {
	b := joined("<while><condition>"+unknown+"</condition>\n", "</while>\n", body)
	b.promela = "do\n:: " + body.promela + ":: break\nod;\nskip;\n"
	return b
}

func onMessage(i int, body block) block {
	b := joined(fmt.Sprintf(`<pick><onMessage partnerLink="p" operation="go%d">`+"\n", i),
		fmt.Sprintf(`</onMessage><onMessage partnerLink="p" operation="stop%d"><empty/></onMessage></pick>`+"\n", i), body)
	b.promela = fmt.Sprintf("if\n:: on_go%d;\n%s:: on_stop%[1]d\nfi;\n", i, body.promela)
	b.events = append(b.events, op("go", i), op("stop", i))
	return b
}

type link struct {
	name        string
	from        int
	conditional bool
}

func linked(all []link, branches []block) block {
	var head, channels strings.Builder
	for _, l := range all {
		fmt.Fprintf(&head, `<link name="%s"/>`+"\n", l.name)
		fmt.Fprintf(&channels, "chan %s = [1] of { bit };\n", l.name)
	}
	b := sideBySide("<links>\n"+head.String()+"</links>\n", branches)
	b.globals = channels.String() + b.globals
	return b
}

// linkedCall is an invoke. In Promela a link is a channel that is declared to
// have one reader and one writer, which lets Spin reduce the interleavings.
func linkedCall(operation string, in, out []link) block {
	var targets, sources, claims, wait, live, dead string
	for _, l := range in {
		targets += `<target linkName="` + l.name + `"/>`
		claims, wait = claims+"xr "+l.name+";\n", wait+fmt.Sprintf("if :: %s?1 -> runs = 1 :: %[1]s?0 fi;\n", l.name)
	}
	for _, l := range out {
		condition, set := "", l.name+"!1;\n"
		if l.conditional {
			condition, set = "<transitionCondition>"+unknown+"</transitionCondition>", fmt.Sprintf("if :: %s!1 :: %[1]s!0 fi;\n", l.name)
		}
		sources += `<source linkName="` + l.name + `">` + condition + "</source>"
		claims, live, dead = claims+"xs "+l.name+";\n", live+set, dead+l.name+"!0;\n"
	}
	promela := "on_" + operation + ";\n" + live
	if len(in) > 0 {
		targets = "<targets>" + targets + "</targets>"
		promela = "bit runs;\n" + wait + "if\n:: runs -> runs = 0;\n" + promela + ":: else;\n" + dead + "fi;\n"
	}
	if len(out) > 0 {
		sources = "<sources>" + sources + "</sources>"
	}
	xml := fmt.Sprintf(`<invoke name="%s" partnerLink="p" operation="%[1]s">%s%s</invoke>`+"\n", operation, targets, sources)
	return block{xml: xml, promela: claims + promela, events: []string{operation}}
}

// undoing is a flow of n compensable steps under a catchAll that compensates.
func undoing(n int) block {
	var undo strings.Builder
	flow := sideBySide("", times(n, func(i int) block {
		fail := block{xml: "<if><condition>" + unknown + `</condition><throw faultName="b:failed"/></if>` + "\n"}
		b := joined("<scope>", "</scope>\n", joined("<compensationHandler>", "</compensationHandler>", call(op("undo", i))), inOrder(call(op("do", i)), fail))
		b.promela = fmt.Sprintf("if\n:: atomic { !failed -> on_do%d };\nif :: failed = 1 :: kept[%[1]d] = !failed fi\n:: failed\nfi;\n", i)
		fmt.Fprintf(&undo, ":: atomic { failed && kept[%d] -> kept[%[1]d] = 0; on_undo%[1]d }\n", i)
		return b
	}))
	b := joined("<scope><faultHandlers><catchAll><compensate/></catchAll></faultHandlers>\n", "</scope>\n", flow)
	b.promela += "do\n" + undo.String() + ":: else -> break\nod;\n"
	b.globals = fmt.Sprintf("bit failed, kept[%d];\n", n) + b.globals
	return b
}

// Promela returns the process with one rule, which is asserted at the end of
// each run, or "" if the benchmark has no twin. Steps that the rule does not name
// are local, so that Spin's partial-order reduction can pass over them.
func (b *Benchmark) Promela(r Rule) string {
	if b.body.promela == "" {
		return ""
	}
	updates := map[string]string{}
	verdicts := make([]string, len(r.parts))
	for i, x := range r.parts {
		code := map[string][2]string{
			"Precedes": {"M = (M == 0 -> 1 : M);", "M = (M == 0 -> 2 : M);"},
			"LeadsTo":  {"M = 2;", "M = 0;"},
			"once":     {"M = (M == 0 -> 1 : 2);"},
		}[x.kind]
		cell := fmt.Sprintf("m[%d]", i)
		updates[x.p] += strings.ReplaceAll(code[0], "M", cell)
		updates[x.q] += strings.ReplaceAll(code[1], "M", cell)
		verdicts[i] = "(" + cell + " != 2)"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "byte m[%d];\n", len(r.parts))
	for _, event := range slices.Sorted(slices.Values(b.body.events)) {
		code := fmt.Sprintf(`printf("%s\n")`, event)
		if updates[event] != "" {
			code = "d_step { " + updates[event] + " }"
		}
		fmt.Fprintf(&text, "#define on_%s %s\n", event, code)
	}
	operator := map[string]string{"And": " && ", "Or": " || ", "Xor": " ^ "}[r.operator]
	fmt.Fprintf(&text, "%sinit {\n%sassert(%s)\n}\n", b.body.globals, b.body.promela, strings.Join(verdicts, operator))
	return text.String()
}
