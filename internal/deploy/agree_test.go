package deploy_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/deploy"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

var compositions = flag.Int("compositions", 60, "how many generated compositions the engines are compared on")

var firstSeed = flag.Int("seed", 0, "the seed of the first generated composition")

// A generator writes compositions in which most conversations fit, and some do not.
type generator struct {
	*rand.Rand
	// answers says of each process whether it replies to "ask", or calls back.
	answers []bool
	self    int
	budget  int
	// oracle adds rollbacks, events and a second entry point, and deploys the processes as composites.
	oracle bool
}

func (g *generator) one(options ...string) string { return options[g.IntN(len(options))] }

func (g *generator) processes() []string {
	for range 2 + g.IntN(3) {
		g.answers = append(g.answers, g.IntN(2) == 0)
	}
	var texts []string
	for g.self = range g.answers {
		g.budget = 2 + g.IntN(4)
		name, body := fmt.Sprint("P", g.self), g.activity(2)
		switch {
		case g.self == 0 || g.self == 1 && g.oracle && len(g.answers) > 2:
			texts = append(texts, process(name, start("outside", "go"), g.conversation(), body))
		case g.answers[g.self]:
			texts = append(texts, service(name, body, g.one(reply("ask"), reply("ask"), either(reply("ask"), refuse)), g.activity(0)))
		default:
			done := send("client", "done")
			texts = append(texts, service(name, body, g.one(done, done, either(done, send("client", "sorry")), either(done, empty))))
		}
	}
	if g.oracle && g.IntN(3) == 0 {
		texts = append(texts, process("Subscriber", onEvent, g.one(send("outside", "a"), throw, exit)))
	}
	return texts
}

// deploy puts each process into a composite of its own, or all into one.
func (g *generator) deploy(texts []string) files {
	repository, together := files{}, g.IntN(3) == 0
	var all []string
	for i, text := range texts {
		name := fmt.Sprint("P", i)
		own := []string{component(name, g.one("", "", inline), g.one("", ownWork), g.one("", `<business-events><subscribe name="t:Ordered"><filter/></subscribe></business-events>`))}
		if !together && i > 0 || g.IntN(4) == 0 {
			own = append(own, public(name))
		}
		for other := range g.answers {
			if link := fmt.Sprint("P", other); together {
				own = append(own, wire(name+"/"+link, link+"/client"))
			} else if other != i {
				own = append(own, reference(name, link, addressOf(link)))
			}
		}
		all = append(all, own...)
		if together {
			repository[name+".bpel"], repository["composite.xml"] = text, composite("App", all...)
		} else {
			repository[name+"/"+name+".bpel"], repository[name+"/composite.xml"] = text, composite(name, own...)
		}
	}
	return repository
}

var openTest = regexp.MustCompile(`t:open\(\)`)

// steer lets data decide most conditions of a process, and adds so many tests
// that its slices would rather take them as free.
func (g *generator) steer(text string) string {
	text = openTest.ReplaceAllStringFunc(text, func(open string) string {
		return g.one(open, "$v/a = 1", "$v/a = 1", "not($v/a = 1)", "true()")
	})
	return strings.Replace(text, `createInstance="yes"/>`, `createInstance="yes"/>`+neverThrows, 1)
}

func (g *generator) activity(depth int) string {
	if g.oracle { // or there would be too many states for the reference engine
		depth = min(depth, 1)
	}
	g.budget--
	if depth <= 0 || g.budget <= 0 {
		return g.basic()
	}
	a, b := g.activity(depth-1), g.activity(depth-1)
	return g.one(seq(a, b), seq(a, b), flow(a, b), flow(a, b), either(a, b), try(a, b), catching("refused", a, b), loop(a),
		pick(on("client", "more", a), alarm(b)),
		wrap("scope", wrap("eventHandlers", alarm(wrap("scope", b))), a),
		wrap("scope", wrap("eventHandlers", wrap(`onEvent partnerLink="client" operation="note"`, wrap("scope", empty))), a))
}

func (g *generator) basic() string {
	switch n := g.IntN(20); {
	case n < 8 && g.self < len(g.answers)-1:
		return g.conversation()
	case n >= 15 && g.oracle:
		return g.one(either(rollback, empty), either(rollback, empty), pause, publish)
	case n < 10:
		return g.one(receive("client", "more"), send("client", "done"), send(fmt.Sprint("P", g.IntN(len(g.answers))), g.one("more", "note")))
	case n < 12:
		return either(g.one(throw, exit), empty)
	default:
		return send("outside", g.one("a", "b", "c"))
	}
}

func (g *generator) conversation() string {
	callee := g.self + 1 + g.IntN(len(g.answers)-g.self-1)
	if g.oracle && len(g.answers) > 2 { // the second process is an entry point
		callee = max(callee, 2)
	}
	link := fmt.Sprint("P", callee)
	later := g.one(empty, empty, empty, send(link, "more"), send(link, "note"))
	if g.answers[callee] {
		return seq(call(link, "ask"), later)
	}
	done := on(link, "done", empty)
	return seq(send(link, "ask"), later, g.one(receive(link, "done"), pick(done, on(link, "sorry", send("outside", "c"))), pick(done, alarm(empty)), empty))
}

func (g *generator) sentence(info *system.Info) string {
	var events []string
	for _, s := range info.Steps {
		if s.IsListed() || s.Kind == system.Response {
			events = append(events, s.At.Process+"/"+s.Event())
		}
	}
	p, q, r := g.one(events...), g.one(events...), g.one(events...)
	return g.one(p+" Precedes "+q, p+" Precedes "+q, p+" LeadsTo "+q, p+" Exists", p+" Exists at most 1 times", p+" IsAbsent After "+q,
		p+" Exists Between "+q+" And "+r, p+" Then "+q+" Precedes "+r, p+" LeadsTo end:completed", p+" Exists Xor "+q+" Precedes "+r)
}

// The fast engine slices each member and explores few orders; the reference
// engine does neither. Both must agree, and every run shown must be a real one.
func TestEnginesAgree(t *testing.T) {
	defer func() { engine.Retries = nil }()
	compared := map[engine.Verdict]int{}
	for seed := *firstSeed; seed < *firstSeed+*compositions; seed++ {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 6)), oracle: seed%3 == 2}
		texts := g.processes()
		engine.Retries = func(err error) { // at first, the entry points that a rule does not concern may end in any way
			assert.ErrorContains(t, err, "the other entry points", "a run was not lifted")
		}
		if seed%2 == 1 {
			engine.Retries = nil // data may rule out a run of a slice
			for i := range texts {
				texts[i] = g.steer(texts[i])
			}
		}
		m, err := deploy.Compose(t.Context(), parse(t, texts...), deploy.Options{})
		if err != nil {
			require.ErrorContains(t, err, "ambiguous-wiring", "seed %d", seed) // by chance, two partners fit one link
			continue
		}
		if g.oracle {
			repository := g.deploy(texts)
			m, texts = deployed(t, repository), []string{fmt.Sprint(repository)}
		}
		fast := engine.Config{Faults: system.Faults(seed % 4), Data: true, Limits: graph.Limits{MaxStates: 200_000}}
		slow := fast
		slow.Reference = true
		isSmall := func(faults system.Faults) bool {
			_, err := engine.CountStates(t.Context(), m, engine.Config{Faults: faults, Limits: graph.Limits{MaxStates: 4000}})
			return err == nil
		}
		alwaysSmall := isSmall(system.AllFaults)
		if !alwaysSmall && (!g.oracle || !isSmall(fast.Faults)) {
			continue
		}
		compare := func(what string, want, got *engine.Result) {
			compared[want.Verdict]++
			where := fmt.Sprintf("seed %d: %s\n%s", seed, what, strings.Join(texts, "\n"))
			require.Equal(t, want.Verdict, got.Verdict, where)
			for _, f := range got.Findings {
				if f.Trace != nil {
					require.True(t, replays(t, m, fast, f.Trace), where)
				}
			}
		}
		for _, check := range soundness {
			if alwaysSmall || !check.AllFaults {
				compare(check.Name, runCheck(t, check, m, slow), runCheck(t, check, m, fast))
			}
		}
		for range 6 {
			sentence := g.sentence(m.Info())
			want, err := engine.CheckRule(t.Context(), m, modeltest.Rule(t, m, sentence), slow)
			require.NoError(t, err)
			got, err := engine.CheckRule(t.Context(), m, modeltest.Rule(t, m, sentence), fast)
			require.NoError(t, err)
			compare(sentence, want, got)
		}
	}
	t.Log(compared)
	assert.Greater(t, compared[engine.Holds], *compositions)
	assert.Greater(t, compared[engine.Violated], *compositions)
}

// replays reports whether the unreduced composition can take the steps of a run.
// A real run may have more messages in transit than the usual bound.
func replays(t *testing.T, m system.Model, cfg engine.Config, run *engine.Trace) bool {
	sys, err := m.System(t.Context(), system.Query{Faults: cfg.Faults, Bounds: system.Bounds{Buffer: 16, Instances: 8}, Preserve: system.Preserve{Watch: slices.DeleteFunc(slices.Clone(run.Steps), func(s system.StepID) bool { return s == system.Tau })}})
	require.NoError(t, err)
	cursor := sys.Start()
	states := map[string]bool{string(cursor.Pack(nil)): true}
	for _, step := range run.Steps {
		next := map[string]bool{}
		for state := range states {
			if step == system.Tau { // an instance's last silent step is part of the move before
				next[state] = true
			}
			cursor.Load([]byte(state))
			for _, move := range cursor.Moves(nil) {
				if move.Step == step {
					cursor.Apply(move)
					next[string(cursor.Pack(nil))] = true
					cursor.Revert()
				}
			}
		}
		states = next
	}
	return len(states) > 0
}
