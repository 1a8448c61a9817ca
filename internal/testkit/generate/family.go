package generate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Benchmark is a process of a given size, with rules whose verdicts follow
// from how it is built.
type Benchmark struct {
	// BPEL or BPMN is the process.
	BPEL, BPMN string
	// Faults is the fault mode under which the verdicts are as stated.
	Faults string
	Rules  []Rule
	// body is the same process in Promela; it is empty if there is no such twin.
	body block
}

// A Rule combines patterns with one operator.
type Rule struct {
	Name     string
	Holds    bool
	operator string
	parts    []pattern
}

// A pattern is "Precedes", "LeadsTo" or "once" over operations.
type pattern struct{ kind, p, q string }

// Sentence returns the rule as it is written.
func (r Rule) Sentence() string {
	parts := make([]string, len(r.parts))
	for i, x := range r.parts {
		parts[i] = fmt.Sprintf("(p.%s %s p.%s)", x.p, x.kind, x.q)
		if x.kind == "once" {
			parts[i] = fmt.Sprintf("(p.%s Exists at most 1 times)", x.p)
		}
	}
	return strings.Join(parts, " "+r.operator+" ")
}

// File returns a name for the file of the process, and its text.
func (b *Benchmark) File() (name, text string) {
	if b.BPMN != "" {
		return "process.bpmn", b.BPMN
	}
	return "process.bpel", b.BPEL
}

// YAML returns the rules file.
func (b *Benchmark) YAML() string {
	var text strings.Builder
	fmt.Fprintf(&text, "faults: %s\nrules:\n", b.Faults)
	for _, r := range b.Rules {
		fmt.Fprintf(&text, "  - name: %s\n    rule: %s\n", r.Name, r.Sentence())
	}
	return text.String()
}

func rule(name string, holds bool, kind, p, q string) Rule {
	return Rule{Name: name, Holds: holds, parts: []pattern{{kind, p, q}}}
}

// Families make benchmarks of size 3 or more. The first rule of each holds.
var Families = map[string]func(n int) *Benchmark{
	"wide": wide, "deep": deep, "links": links, "saga": saga, "visible": visible, "flags": flags,
	"mixed":     func(n int) *Benchmark { return mixed(n, "expected") },
	"mixed-all": func(n int) *Benchmark { return mixed(n, "all") },
}

func benchmark(body block, rules ...Rule) *Benchmark {
	body = inOrder(block{xml: `<receive partnerLink="p" operation="start" createInstance="yes"/>` + "\n", promela: "on_start;\n", events: []string{"start"}}, body, call("finish"))
	return &Benchmark{BPEL: document("", body.xml), Faults: "none", Rules: rules, body: body}
}

func document(declarations, body string) string {
	return `<process name="Benchmark" targetNamespace="urn:b" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"` +
		` xmlns:b="urn:b" xmlns:xsd="http://www.w3.org/2001/XMLSchema" suppressJoinFailure="yes">` + "\n" +
		`<partnerLinks><partnerLink name="p" myRole="me" partnerRole="it"/></partnerLinks>` + "\n" + declarations + body + "</process>\n"
}

func op(prefix string, i int) string { return fmt.Sprint(prefix, i) }

func times(n int, each func(i int) block) []block {
	blocks := make([]block, n)
	for i := range blocks {
		blocks[i] = each(i)
	}
	return blocks
}

// wide has interleavings that no rule can see.
func wide(n int) *Benchmark {
	branch := func(i int) block { return inOrder(call(op("a", i)), call(op("b", i)), call(op("c", i))) }
	return benchmark(sideBySide("", times(n, branch)),
		rule("branch-in-order", true, "Precedes", "a0", "c0"),
		rule("last-responds", true, "LeadsTo", op("a", n-1), op("c", n-1)),
		rule("order-across-branches", false, "Precedes", "a0", op("c", n-1)))
}

// deep is n choices and loops, nested in fours, without any parallelism.
func deep(n int) *Benchmark {
	nest := func(group int) (b block) {
		for i := min(4*group+3, n-1); i >= 4*group; i-- {
			b = []func(int, block) block{either, repeatedly, onMessage}[i%3](i, inOrder(call(op("open", i)), b, call(op("close", i))))
		}
		return b
	}
	return benchmark(inOrder(times((n+3)/4, nest)...),
		rule("first-is-closed", true, "LeadsTo", "open0", "close0"),
		rule("last-is-opened", true, "Precedes", op("open", n-1), op("close", n-1)),
		rule("loop-runs-once", false, "once", "open1", ""))
}

// links is a square grid of invokes, each linked from two in the row above. A
// quarter of the links have conditions, and so do all into the last invoke.
func links(n int) *Benchmark {
	random, width := rand.New(rand.NewPCG(1, 1)), int(math.Ceil(math.Sqrt(float64(n))))
	in, out := make([][]link, n), make([][]link, n)
	var all []link
	for to := width; to < n; to++ {
		above := (to/width - 1) * width
		for _, from := range slices.Compact([]int{above + random.IntN(width), above + random.IntN(width)}) {
			l := link{fmt.Sprintf("l%d_%d", from, to), from, random.IntN(4) == 0 || to == n-1}
			in[to], out[from], all = append(in[to], l), append(out[from], l), append(all, l)
		}
	}
	root := n - 1
	for len(in[root]) > 0 {
		root = in[root][0].from
	}
	return benchmark(linked(all, times(n, func(i int) block { return linkedCall(op("t", i), in[i], out[i]) })),
		rule("root-before-last", true, "Precedes", op("t", root), op("t", n-1)),
		rule("last-then-finish", true, "LeadsTo", op("t", n-1), "finish"),
		rule("root-leads-to-last", false, "LeadsTo", op("t", root), op("t", n-1)))
}

// saga is parallel steps, any of which may fail and have the others undone.
func saga(n int) *Benchmark {
	return benchmark(undoing(n),
		rule("do-before-undo", true, "Precedes", "do0", "undo0"),
		rule("undo-at-most-once", true, "once", op("undo", n-1), ""),
		rule("always-undone", false, "LeadsTo", "do0", "undo0"))
}

// visible has rules about every step, so that nothing can be sliced away.
func visible(n int) *Benchmark {
	var own, ring, both []pattern
	for i := range n {
		a, b, next := op("a", i), op("b", i), op("b", (i+1)%n)
		own, ring = append(own, pattern{"Precedes", a, b}), append(ring, pattern{"Precedes", a, next})
		both = append(both, pattern{"Precedes", a, next}, pattern{"Precedes", next, a})
	}
	if n%2 == 0 { // one of each pair is true
		both = append(both, pattern{"Precedes", "start", "finish"})
	}
	return benchmark(sideBySide("", times(n, func(i int) block { return inOrder(call(op("a", i)), call(op("b", i))) })),
		Rule{"all-in-order", true, "And", own}, Rule{"some-ahead-of-next", true, "Or", ring},
		Rule{"odd-ahead-of-next", false, "Xor", ring}, Rule{"ring-parity", true, "Xor", both})
}
