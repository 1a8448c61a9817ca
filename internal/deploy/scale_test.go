package deploy_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// A style is how a service is called, and what it does.
type style struct {
	use   func(name string) string
	serve func(name, inside string) string
}

var styles = map[string]style{
	"sync": {
		func(name string) string { return call(name, "ask") },
		func(name, inside string) string { return service(name, inside, reply("ask")) },
	},
	"async": {
		func(name string) string { return seq(send(name, "ask"), receive(name, "done")) },
		func(name, inside string) string { return service(name, inside, send("client", "done")) },
	},
	"talk": {
		func(name string) string { return seq(send(name, "ask"), receive(name, "done"), call(name, "more")) },
		func(name, inside string) string {
			return service(name, inside, send("client", "done"), receive("client", "more"), reply("more"))
		},
	},
	"caught": {
		func(name string) string { return try(call(name, "ask"), empty) },
		func(name, inside string) string { return service(name, inside, either(reply("ask"), refuse)) },
	},
	"uncaught": {
		func(name string) string { return call(name, "ask") },
		func(name, inside string) string { return service(name, inside, either(reply("ask"), refuse)) },
	},
}

func chain(s style, n int) []string {
	texts := []string{shop(s.use("S1"), send("outside", "finish"))}
	for i := 1; i <= n; i++ {
		inside := send("outside", fmt.Sprint("work", i))
		if i < n {
			inside = seq(inside, s.use(fmt.Sprint("S", i+1)))
		}
		texts = append(texts, s.serve(fmt.Sprint("S", i), inside))
	}
	return texts
}

func fan(s style, n int) []string {
	var uses, texts []string
	for i := 1; i <= n; i++ {
		uses = append(uses, s.use(fmt.Sprint("S", i)))
		texts = append(texts, s.serve(fmt.Sprint("S", i), send("outside", fmt.Sprint("work", i))))
	}
	return append(texts, shop(flow(uses...), send("outside", "finish")))
}

// decide checks the built-in checks and some rules within a number of states. all
// adds a rule about every service, which is exponential if each can interrupt the rest.
func decide(t testing.TB, texts []string, parallel, all bool) {
	m, cfg := compose(t, texts), engines[0]
	cfg.Limits = graph.Limits{MaxStates: 50_000}
	violations(t, m, cfg)
	rules := map[string]bool{
		"outside.work2 Precedes outside.finish":  true,
		"outside.work20 Precedes outside.finish": true,
		"outside.work2 Precedes outside.work19":  !parallel,
		"outside.work19 Precedes outside.work2":  false,
	}
	if all {
		rules["outside.work* IsAbsent After outside.finish"] = true
	}
	for sentence, holds := range rules {
		r, err := engine.CheckRule(t.Context(), m, modeltest.Rule(t, m, sentence), cfg)
		require.NoError(t, err)
		assert.Equal(t, map[bool]engine.Verdict{true: engine.Holds, false: engine.Violated}[holds], r.Verdict, sentence)
	}
}

func TestLargeCompositionsNeedFewStates(t *testing.T) {
	for name, s := range styles {
		t.Run("chain "+name, func(t *testing.T) { decide(t, chain(s, 50), false, true) })
		t.Run("fan "+name, func(t *testing.T) { decide(t, fan(s, 20), true, name != "uncaught") })
	}
}

func BenchmarkChain50(b *testing.B) {
	for b.Loop() {
		decide(b, chain(styles["sync"], 50), false, true)
	}
}

func BenchmarkFan20(b *testing.B) {
	for b.Loop() {
		decide(b, fan(styles["sync"], 20), true, true)
	}
}
