package data_test

import (
	"flag"
	"iter"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

var cases = flag.Int("cases", 800, "how many programs to generate")

// flow lets two statements take turns at random.
func (a *author) flow(left, right statement) statement {
	return statement{"<flow>" + left.xml + right.xml + "</flow>", func(m memory, step func(string) bool) bool {
		ok := true
		type branch struct {
			next    func() (string, bool)
			pending string
		}
		var running []*branch
		for _, s := range []statement{left, right} {
			next, stop := iter.Pull(func(yield func(string) bool) { ok = s.run(m, yield) && ok })
			defer stop()
			pending, _ := next()
			running = append(running, &branch{next, pending})
		}
		for ok && len(running) > 0 {
			i := a.dice.IntN(len(running))
			if !step(running[i].pending) {
				return false
			}
			var more bool
			running[i].pending, more = running[i].next()
			if !more {
				running = slices.Delete(running, i, i+1)
			}
		}
		return ok
	}}
}

// system reads the program. One with a handler has to fail wherever a run does.
func (a *author) system(t *testing.T, program statement) machine {
	variables := declarations
	for _, name := range a.errors {
		variables += `<variable name="` + name[1:] + `" element="t:e"/>`
	}
	if a.tibco {
		variables, a.declared = variables+`<variable name="_error" element="t:e"/>`, a.declared+"<tibex:ProcessInfo/>"
	}
	m := parse(t, variables, `<receive partnerLink="c" operation="go" variable="in" createInstance="yes"/>`+program.xml, a.declared)
	opts := system.Query{Precision: system.Exact}
	if a.guards {
		opts.Faults = system.AllFaults
	}
	sys, err := m.System(t.Context(), opts)
	require.NoError(t, err)
	return machine{sys, m.Info()}
}

type machine struct {
	system.System
	info *system.Info
}

// TestEveryConcreteRunIsARunOfTheModel also checks that the model is no
// pushover: it has to refuse many runs that it would have without data.
func TestEveryConcreteRunIsARunOfTheModel(t *testing.T) {
	runs, impossible := 0, 0
	for seed := range uint64(*cases) {
		a := newAuthor(seed)
		program := sequence(a.fill(), a.block(0))
		m := a.system(t, program)
		for lying := range 8 {
			values := a.unset()
			a.arrive(values, "in")
			a.arrive(values, "out")
			var invoked []string
			ended := program.run(values, func(name string) bool {
				if name != "" {
					invoked = append(invoked, name)
				}
				for _, name := range a.variables[:max(0, lying-6)*3] { // in the last run, values change by themselves
					a.arrive(values, name[1:min(len(name), max(2, len(name)-4))])
				}
				return len(invoked) < 40
			})
			if lying < 7 {
				require.True(t, m.hasRun(invoked, ended), "seed %d: %v\n%s", seed, invoked, program.xml)
				continue
			}
			runs++
			if !m.hasRun(invoked, ended) {
				impossible++
			}
		}
	}
	assert.Greater(t, impossible, runs/10)
}

// hasRun reports whether the model has a run with these invokes, and no more if it has ended.
func (m machine) hasRun(invoked []string, ended bool) bool {
	cursor := m.Start()
	states := map[string]bool{string(cursor.Pack(nil)): true}
	for i := 0; i < len(invoked) || ended; i++ {
		next := map[string]bool{}
		for queue := slices.Collect(maps.Keys(states)); len(queue) > 0; queue = queue[1:] {
			cursor.Load([]byte(queue[0]))
			moves := cursor.Moves(nil)
			if len(moves) == 0 && i == len(invoked) {
				return true
			}
			for _, move := range moves {
				cursor.Apply(move)
				after, step := string(cursor.Pack(nil)), m.info.Steps[move.Step]
				if step.Kind != system.Invoke && !states[after] {
					states[after], queue = true, append(queue, after)
				} else if step.Kind == system.Invoke && i < len(invoked) && step.At.Port.Operation == invoked[i] {
					next[after] = true
				}
				cursor.Revert()
			}
		}
		states = next
		if len(states) == 0 {
			return false
		}
	}
	return true
}
