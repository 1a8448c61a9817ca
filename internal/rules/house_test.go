package rules_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/lang"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/generate"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func read(t *testing.T, name, text string) (string, system.Model) {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	m, err := lang.Read(source.Input{Path: path})
	require.NoError(t, err, text)
	return path, m
}

// verdict returns that of both engines on a file with one rule, or Undecided if either has none.
func verdict(t *testing.T, path string, m system.Model, file, about string) engine.Verdict {
	set := rules.NewSet(rules.Options{Named: []rules.Source{{Path: "r.yaml", Text: []byte(file)}}}, nil)
	report, s := &result.Report{}, rules.NewSubject(path, m)
	set.Prepare(report)
	require.Empty(t, report.Errors, file)
	require.Empty(t, set.Bind(s))
	var verdicts []engine.Verdict
	for _, reference := range []bool{false, true} {
		d, err := s.Rules[0].DecideAll(func(b *rules.Binding) (*engine.Result, error) {
			config := b.Config
			config.Reference, config.Limits = reference, graph.Limits{MaxStates: 3000}
			return b.Decide(t.Context(), config)
		})
		require.NoError(t, err, file+about)
		if d.Verdict == engine.Undecided {
			return d.Verdict
		}
		verdicts = append(verdicts, d.Verdict)
	}
	require.Equal(t, verdicts[1], verdicts[0], "the engines differ on\n%s\n%s", file, about)
	return verdicts[0]
}

type run []*system.Step

// allRuns lists the runs of the unreduced model, or none if they are many or may be endless.
func allRuns(t *testing.T, m system.Model) (runs []run) {
	steps, q := m.Info().Steps, system.Query{Faults: system.AllFaults}
	for id, s := range steps {
		if s.Failed != nil || s.IsCatch() {
			q.Watch = append(q.Watch, system.StepID(id))
		}
	}
	sys, err := m.System(t.Context(), q)
	require.NoError(t, err)
	state, work := sys.Start(), 0
	var follow func(run) bool
	follow = func(so run) bool {
		packed, moves := state.Pack(nil), state.Moves(nil)
		if len(moves) == 0 {
			runs = append(runs, slices.Clone(so))
		}
		work++
		return len(so) < 60 && work < 5000 && !slices.ContainsFunc(moves, func(move system.Move) bool {
			state.Load(packed)
			state.Apply(move)
			return !follow(append(so, &steps[move.Step]))
		})
	}
	if !follow(nil) {
		return nil
	}
	return runs
}

type test func(*system.Step) bool

func (r run) leadsTo(p, q test) bool {
	for i, s := range r {
		if p(s) && !slices.ContainsFunc(r[i+1:], q) {
			return false
		}
	}
	return true
}

func (r run) absentAfter(p, q test) bool {
	i := slices.IndexFunc(r, q)
	return i < 0 || !slices.ContainsFunc(r[i+1:], p)
}

func calls(port string) test {
	return func(s *system.Step) bool { return s.Kind == system.Invoke && s.At.Port.String() == port }
}

func failsAt(port string) test {
	return func(s *system.Step) bool {
		return s.Failed != nil && s.At.Tag == "invoke" && (port == "" || s.At.Port.String() == port)
	}
}

func TestHouseRulesAgreeWithANaiveEvaluator(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(15, 1)), map[string]int{}
	for range 40 {
		text, selectors := generate.Process(random, 4+random.IntN(6), false)
		path, m := read(t, "p.bpel", text)
		var ports, conditions, caught []string
		for _, s := range m.Info().Steps {
			switch {
			case s.Kind == system.Invoke:
				ports = append(ports, s.At.Port.String())
			case s.When != "" && s.Assumed != "":
				conditions = append(conditions, s.When)
			case s.Kind == system.Fault && s.Fault != "":
				caught = append(caught, s.Fault)
			}
		}
		if ports == nil {
			continue
		}
		a, b := modeltest.Pick(random, ports...), modeltest.Pick(random, ports...)
		condition, fault := modeltest.Pick(random, append(conditions, "$none")...), modeltest.Pick(random, caught...)
		// Any rule, on any process: the engines agree.
		verdict(t, path, m, fmt.Sprintf("never-fails: invoke:%s\nassume: %q\nrules:\n- >\n  %s", a, condition, generate.Sentence(random, append(selectors, "catch:*", "catch:"+fault))), text)
		runs := allRuns(t, m)
		for form, c := range map[string]struct {
			rule  string
			keeps func(run) bool
		}{
			"&": {fmt.Sprintf("rule: failed:* & kind:service Except failed:%s LeadsTo invoke:%s", a, b), func(r run) bool {
				return r.leadsTo(func(s *system.Step) bool { return failsAt("")(s) && !failsAt(a)(s) }, calls(b))
			}},
			"for-each": {"for-each: {w: 'invoke:*'}, rule: 'kind:service Except invoke:${w} IsAbsent After failed:${w}'", func(r run) bool {
				return !slices.ContainsFunc(ports, func(w string) bool {
					return !r.absentAfter(func(s *system.Step) bool { return s.Kind == system.Invoke && !calls(w)(s) }, failsAt(w))
				})
			}},
			"never-fails": {fmt.Sprintf("never-fails: 'invoke:%s', rule: invoke:%[1]s LeadsTo invoke:%s Or fault:* IsAbsent", a, b), func(r run) bool {
				return slices.ContainsFunc(r, func(s *system.Step) bool { return failsAt(a)(s) && !s.Instead }) ||
					r.leadsTo(calls(a), calls(b)) || !slices.ContainsFunc(r, func(s *system.Step) bool { return s.Kind == system.Fault })
			}},
			"assume": {fmt.Sprintf("assume: %q, rule: invoke:%s IsAbsent", condition, a), func(r run) bool {
				return slices.ContainsFunc(r, func(s *system.Step) bool { return s.Assumed == condition+" is false" }) || !slices.ContainsFunc(r, calls(a))
			}},
			"catch": {fmt.Sprintf("rule: fault:%s LeadsTo catch:%[1]s", fault), func(r run) bool {
				return r.leadsTo(func(s *system.Step) bool { return s.Kind == system.Fault && s.Fault == fault },
					func(s *system.Step) bool { return s.Kind == system.Enter && s.Fault == fault })
			}},
		} {
			if runs == nil {
				break
			}
			got := verdict(t, path, m, "faults: all\nrules:\n- {"+c.rule+"}", text)
			if got != engine.Undecided {
				require.Equal(t, !slices.ContainsFunc(runs, func(r run) bool { return !c.keeps(r) }), got == engine.Holds, "%s\n%s", c.rule, text)
				seen[form+" "+string(got)]++
			}
		}
	}
	require.Len(t, seen, 10, "each form holds of some process, and not of another: %v", seen)
}

// TestSeparateFromAgreesWithANaiveEvaluator gives each lane one person, who may also do what is in no lane.
func TestSeparateFromAgreesWithANaiveEvaluator(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(15, 2)), map[engine.Verdict]int{}
	for range 60 {
		var body, first string
		lanes, laneOf := map[string]string{}, map[string]string{}
		for stage := range 3 {
			first += fmt.Sprintf("<%s id='g%d'/>", modeltest.Pick(random, "exclusiveGateway", "exclusiveGateway", "parallelGateway"), stage)
			for arm := range 1 + random.IntN(2) {
				id, lane := fmt.Sprintf("%s%d%d", modeltest.Pick(random, "A", "B", "C"), stage, arm), modeltest.Pick(random, "x", "y", "z", "w", "")
				lanes[lane], laneOf[id] = lanes[lane]+"<flowNodeRef>"+id+"</flowNodeRef>", lane
				body += fmt.Sprintf("<userTask id='%s'/><sequenceFlow id='i%[1]s' sourceRef='g%d' targetRef='%[1]s'/><sequenceFlow id='o%[1]s' sourceRef='%[1]s' targetRef='g%[3]d'/>", id, stage, stage+1)
			}
		}
		for _, lane := range []string{"x", "y", "z", "w"} {
			body += "<laneSet><lane name='" + lane + "'>" + lanes[lane] + "</lane></laneSet>"
		}
		text := "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'><process id='p'><startEvent id='s'/><endEvent id='g3'/>" +
			"<sequenceFlow id='f' sourceRef='s' targetRef='g0'/>" + first + body + "</process></definitions>"
		path, m := read(t, "p.bpmn", text)
		runs := allRuns(t, m)
		if runs == nil {
			continue
		}
		shared := slices.ContainsFunc(runs, func(r run) bool {
			return slices.ContainsFunc([]string{"x", "y", "z", "w"}, func(person string) bool {
				does := func(side string) test {
					return func(s *system.Step) bool {
						return s.Kind == system.Task && strings.HasPrefix(s.At.Key, side) && (laneOf[s.At.Key] == person || laneOf[s.At.Key] == "")
					}
				}
				return slices.ContainsFunc(r, does("A")) && slices.ContainsFunc(r, does("B"))
			})
		})
		got := verdict(t, path, m, "rules: [A* SeparateFrom B*]", text)
		require.Equal(t, shared, got == engine.Violated, text)
		seen[got]++
	}
	require.Len(t, seen, 2)
}
