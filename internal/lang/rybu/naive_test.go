package rybu_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// A program is generated as text and, beside it, as functions that a naive interpreter
// runs with a stack for each agent. The two share nothing with the reader.
type program struct {
	*rand.Rand
	text     strings.Builder
	initial  map[string]int
	services map[string][]naiveAction // by "s0.A"
	agents   [][]*node
}

type naiveAction struct {
	guard func(map[string]int) bool
	body  []*node
}

type node struct {
	kind, name string // name is a variable, a service or an answer
	test       func(map[string]int) bool
	value      func(map[string]int) int
	arms       map[string][]*node
}

const servers = 2

func generate(r *rand.Rand) *program {
	p := &program{Rand: r, initial: map[string]int{}, services: map[string][]naiveAction{}}
	for i := range servers {
		name, needs := fmt.Sprint("s", i), strings.Repeat("s0", i)
		p.write("server S%d(%s) {\n var x: -1..3; var y: -1..3;\n", i, strings.Repeat("s0: S0", i))
		for _, service := range []string{"A", "B", modeltest.Pick(r, "A", "B")} {
			a := naiveAction{guard: func(map[string]int) bool { return true }}
			p.write(" { %s", service)
			if r.IntN(2) == 0 {
				p.write(" | ")
				a.guard = p.condition(name, 2)
			}
			p.write(" } -> ")
			a.body = p.block(name, i, 1)
			p.services[name+"."+service] = append(p.services[name+"."+service], a)
			p.write("\n")
		}
		p.initial[name+"x"], p.initial[name+"y"] = r.IntN(3), r.IntN(3)
		p.write("}\nvar %s = S%d(%s) { y = %d, x = %d };\n", name, i, needs, p.initial[name+"y"], p.initial[name+"x"])
	}
	p.initial["gx"] = 1
	p.write("group g { var x: -1..3 = 1; var y: -1..3 = 0;\n")
	for i := range 2 {
		p.write(" process P%d ", i)
		p.agents = append(p.agents, p.block("g", servers, 2))
		p.write("\n")
	}
	p.write("}\n")
	return p
}

func (p *program) write(format string, args ...any) { fmt.Fprintf(&p.text, format, args...) }

func (p *program) value(owner string) func(map[string]int) int {
	switch n := p.IntN(3); p.IntN(5) {
	case 0:
		p.write("x")
		return func(v map[string]int) int { return v[owner+"x"] }
	case 1:
		p.write("%d - y - -1", n)
		return func(v map[string]int) int { return n - v[owner+"y"] + 1 }
	default:
		p.write("%d", n)
		return func(map[string]int) int { return n }
	}
}

func (p *program) condition(owner string, depth int) func(map[string]int) bool {
	switch choice := p.IntN(7); {
	case depth > 0 && choice == 0:
		p.write("!(")
		inner := p.condition(owner, depth-1)
		p.write(")")
		return func(v map[string]int) bool { return !inner(v) }
	case depth > 0 && choice == 1:
		a := p.condition(owner, 0)
		p.write(" || ")
		b := p.condition(owner, 0)
		p.write(" && ")
		c := p.condition(owner, 0)
		return func(v map[string]int) bool { return a(v) || b(v) && c(v) }
	}
	name, sign := modeltest.Pick(p.Rand, "x", "y"), modeltest.Pick(p.Rand, "==", "!=", "<", "<=", ">", ">=")
	p.write("%s %s ", name, sign)
	value := p.value(owner)
	return func(v map[string]int) bool {
		a, b := v[owner+name], value(v)
		return map[string]bool{"==": a == b, "!=": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[sign]
	}
}

// block can call the first so many servers.
func (p *program) block(owner string, callable, depth int) (nodes []*node) {
	p.write("{ ")
	for range p.IntN(3) + depth/2 {
		nodes = append(nodes, p.statement(owner, callable, depth))
	}
	if owner != "g" && p.IntN(6) > 0 {
		nodes = append(nodes, &node{kind: "return", name: modeltest.Pick(p.Rand, "a", "a", "a", "b", "b", "c")})
		p.write("return :%s; ", nodes[len(nodes)-1].name)
	}
	p.write("} ")
	return nodes
}

func (p *program) statement(owner string, callable, depth int) *node {
	n := &node{kind: modeltest.Pick(p.Rand, "=", "=", "+=", "-=", "call", "call", "call", "call", "match", "match", "if", "if", "wait", "loop", "terminate")}
	nests, calls := n.kind == "match" || n.kind == "if" || n.kind == "loop", n.kind == "call" || n.kind == "match"
	if nests && depth == 0 || calls && callable == 0 {
		n.kind = "="
	}
	n.arms = map[string][]*node{}
	switch n.kind {
	case "call":
		n.name = fmt.Sprintf("s%d.%s", p.IntN(callable), modeltest.Pick(p.Rand, "A", "B"))
		p.write("%s(); ", n.name)
	case "match":
		n.name = fmt.Sprintf("s%d.%s", p.IntN(callable), modeltest.Pick(p.Rand, "A", "B"))
		p.write("match %s() { ", n.name)
		for _, answer := range []string{"a", "b"} {
			p.write(":%s -> ", answer)
			n.arms[answer] = p.block(owner, callable, depth-1)
		}
		p.write("} ")
	case "if":
		p.write("if (")
		n.test = p.condition(owner, 2)
		p.write(") ")
		n.arms["true"] = p.block(owner, callable, depth-1)
		if p.IntN(2) == 0 {
			p.write("else ")
			n.arms["false"] = p.block(owner, callable, depth-1)
		}
	case "wait":
		p.write("wait(")
		n.test = p.condition(owner, 2)
		p.write("); ")
	case "loop":
		p.write("loop ")
		n.arms["body"] = p.block(owner, callable, depth-1)
	case "terminate":
		p.write("terminate; ")
	default:
		name := modeltest.Pick(p.Rand, "x", "y")
		p.write("%s %s ", name, n.kind)
		value, kind := p.value(owner), n.kind
		p.write("; ")
		n.kind, n.name, n.value = "assign", owner+name, func(v map[string]int) int {
			return map[string]int{"=": value(v), "+=": v[owner+name] + value(v), "-=": v[owner+name] - value(v)}[kind]
		}
	}
	return n
}

// A task is on an agent's stack: a statement to run, or one that waits for its answer.
type task struct {
	*node
	called bool
}

func push(nodes []*node, rest []task) (stack []task) {
	for _, n := range nodes {
		stack = append(stack, task{node: n})
	}
	return append(stack, rest...)
}

type world struct {
	stacks  [][]task
	values  map[string]int
	events  []string
	faulted bool
}

func (w *world) assign(n *node) {
	w.values[n.name] = n.value(w.values)
	w.faulted = w.faulted || w.values[n.name] < -1 || w.values[n.name] > 3
}

var unmatched = &node{kind: "unmatched"}

// next returns the worlds after one step of an agent.
func (p *program) next(w world, who int) (worlds []*world) {
	after := func(stack []task, events ...string) *world {
		v := &world{stacks: slices.Clone(w.stacks), values: maps.Clone(w.values), events: slices.Concat(w.events, events)}
		v.stacks[who], worlds = stack, append(worlds, v)
		return v
	}
	top, rest := w.stacks[who][0], w.stacks[who][1:]
	switch {
	case top.called || top.kind == "return":
		answer, at := "", slices.IndexFunc(w.stacks[who], func(t task) bool { return t.called })
		if !top.called {
			answer = top.name
		}
		caller := w.stacks[who][at]
		arm, ok := caller.arms[answer]
		if caller.kind == "match" && !ok {
			arm = []*node{unmatched}
		}
		after(push(arm, w.stacks[who][at+1:]), "reply:"+caller.name)
	case top.kind == "call" || top.kind == "match":
		for _, a := range p.services[top.name] {
			if !a.guard(w.values) {
				continue
			}
			v, body := after(nil, "receive:"+top.name), a.body
			for ; len(body) > 0 && body[0].kind == "assign"; body = body[1:] {
				v.assign(body[0])
			}
			v.stacks[who] = push(body, append([]task{{top.node, true}}, rest...))
		}
	case top.kind == "assign":
		after(rest).assign(top.node)
	case top.kind == "if":
		after(push(top.arms[fmt.Sprint(top.test(w.values))], rest))
	case top.kind == "wait" && top.test(w.values):
		after(rest)
	case top.kind == "loop":
		after(push(top.arms["body"], w.stacks[who]))
	case top.kind == "terminate":
		after(nil)
	case top.node == unmatched:
		after(nil).faulted = true
	}
	return worlds
}

// runs lists those of up to so many events, as [modeltest.Runs] does.
func (p *program) runs(longest int) string {
	start := &world{values: p.initial}
	for _, body := range p.agents {
		start.stacks = append(start.stacks, push(body, nil))
	}
	seen, lines := map[string]bool{}, map[string]bool{}
	for work := []*world{start}; len(work) > 0; {
		w := *work[len(work)-1]
		work = work[:len(work)-1]
		key := fmt.Sprint(w)
		if seen[key] || len(w.events) > longest {
			continue
		}
		seen[key] = true
		outcome, before := "", len(work)
		for who, stack := range w.stacks {
			if len(stack) > 0 && !w.faulted {
				outcome, work = "stuck", append(work, p.next(w, who)...)
			}
		}
		if w.faulted {
			outcome = "faulted"
		}
		if len(work) == before {
			lines[strings.TrimSpace(strings.Join(w.events, " ")+" "+outcome)] = true
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(lines)), "; ")
}

func TestRunsAreThoseOfANaiveInterpreter(t *testing.T) {
	const longest = 6
	endings := map[string]int{}
	for seed := range uint64(*cases) {
		p := generate(rand.New(rand.NewPCG(seed, 1)))
		want := p.runs(longest)
		require.Equal(t, want, modeltest.Runs(t, read(t, p.text.String()), system.NoFaults, longest), p.text.String())
		for line := range strings.SplitSeq(want, "; ") {
			last, _, _ := strings.Cut(line[strings.LastIndex(line, " ")+1:], ":")
			endings[last]++
		}
	}
	for _, ending := range []string{"reply", "stuck", "faulted"} {
		require.Greater(t, endings[ending], 50, "too few runs end with %s", ending)
	}
}
