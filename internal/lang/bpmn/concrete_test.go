package bpmn_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/lang/bpmn"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/installed"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// A programmer makes up diagrams in FEEL, with the numbers N and M, the string S and the flag B.
type programmer struct {
	*rand.Rand
	count        int
	nodes, flows strings.Builder
	tasks        []string
}

func (p *programmer) pick(from ...string) string { return modeltest.Pick(p.Rand, from...) }

func (p *programmer) condition(depth int) string {
	if depth > 0 && p.IntN(3) == 0 {
		return fmt.Sprintf(p.pick("(%s and %s)", "(%s or %s)", "not(%s and %s)", "(not(%s) or %s)"), p.condition(depth-1), p.condition(depth-1))
	}
	return p.pick("B", "not(B)", "B = false", "B != true", "S = null", `S = "a"`, `S != "b"`, `S in ("a", "b")`, `contains(S, "a")`, "N between 1 and 2",
		"N "+p.pick("&lt;", "&lt;=", ">", ">=", "=", "!=")+" "+p.pick("1", "2", "M"), "2 > M")
}

func (p *programmer) node(tag, suffix, rest string) string {
	p.count++
	id := fmt.Sprint("e", p.count, suffix)
	fmt.Fprintf(&p.nodes, "<%s id=%q %s</%[1]s>\n", tag, id, strings.ReplaceAll(rest, "ID", id))
	return id
}

func (p *programmer) flow(id, from, to, condition string) string {
	if condition != "" {
		condition = `<conditionExpression xsi:type="tFormalExpression" language="feel">` + condition + `</conditionExpression>`
	}
	fmt.Fprintf(&p.flows, "<sequenceFlow id=%q sourceRef=%q targetRef=%q>%s</sequenceFlow>\n", id, from, to, condition)
	return to
}

func (p *programmer) then(from, to string) string { return p.flow(from+"-"+to, from, to, "") }

func (p *programmer) assign(variable, value string) string {
	id := p.node("scriptTask", "_"+variable, fmt.Sprintf(`scriptFormat="feel" x:resultVariable=%q><script>%s</script>`, variable, value))
	p.tasks = append(p.tasks, id)
	return id
}

func (p *programmer) task() string {
	switch p.IntN(6) {
	case 0:
		return p.node("scriptTask", "", `scriptFormat="secret"><script>?</script>`)
	case 1:
		return p.assign(p.pick("N", "M"), p.pick("1", "2", "N", "M", "N + 1", "M - 1", "null"))
	case 2:
		return p.assign("S", p.pick(`"a"`, `"c"`, `if B then "a" else "b"`))
	case 3:
		return p.assign("B", p.condition(1))
	default:
		return p.assign("other", "0")
	}
}

// block continues from an element, and returns its own last. The engine's parallel join
// fires early behind a gateway that has left out a flow, so loops and forks hold only tasks.
func (p *programmer) block(from string, depth int) string {
	switch choice := p.IntN(1 + 6*min(depth, 1)); {
	case choice == 0:
		return p.then(from, p.task())
	case choice < 3:
		return p.block(p.block(from, depth-1), depth-1)
	case choice == 3:
		counter := fmt.Sprint("i", p.count)
		head := p.then(p.then(from, p.assign(counter, "0")), p.node("exclusiveGateway", "", ">"))
		exit := p.then(p.then(p.then(head, p.task()), p.assign(counter, counter+" + 1")), p.node("exclusiveGateway", "", `default="ID-out">`))
		p.flow(exit+"-back", exit, head, counter+" &lt; 3 and "+p.condition(0))
		return p.flow(exit+"-out", exit, p.task(), "")
	}
	tag := p.pick("exclusiveGateway", "exclusiveGateway", "parallelGateway")
	merge := p.node(tag, "", ">")
	for _, last := range p.split(from, tag, depth-1) {
		p.then(last, merge)
	}
	return merge
}

// split returns the last element of each branch.
func (p *programmer) split(from, tag string, depth int) (ends []string) {
	fallback := p.pick("", `default="ID-0"`, `default="ID-0"`)
	if tag == "parallelGateway" {
		fallback, depth = "", 0
	}
	gateway := p.then(from, p.node(tag, "", fallback+">"))
	for i := range 2 + p.IntN(2) {
		condition := p.condition(2)
		if tag == "parallelGateway" || i == 0 && fallback != "" {
			condition = ""
		}
		ends = append(ends, p.block(p.flow(fmt.Sprint(gateway, "-", i), gateway, p.task(), condition), depth))
	}
	return ends
}

// diagram has no join behind its inclusive split, since that of the engine does not wait.
func (p *programmer) diagram(depth int) string {
	p.split(p.block(p.node("startEvent", "", ">"), depth), p.pick("inclusiveGateway", "exclusiveGateway"), 0)
	return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:x="urn:x" id="d">` +
		`<process id="p" isExecutable="true">` + p.nodes.String() + p.flows.String() + `</process></definitions>`
}

func (p *programmer) values() map[string]any {
	number := func() any { return modeltest.Pick[any](p.Rand, nil, 0, 1, 1.5, 2, 3) }
	return map[string]any{"N": number(), "M": number(), "S": modeltest.Pick[any](p.Rand, nil, "a", "b", "za"), "B": modeltest.Pick[any](p.Rand, nil, true, false)}
}

type concreteJob struct {
	XML   string
	Start map[string]any
	Later []map[string]any
}

// given pins the variables that the diagram reads to their first values.
func (j concreteJob) given() string {
	terms := []string{"true()"}
	for _, name := range []string{"N", "M", "S", "B"} {
		if regexp.MustCompile(`language="feel">[^<]*\b` + name + `\b`).MatchString(j.XML) {
			text, _ := json.Marshal(j.Start[name])
			terms = append(terms, "$"+name+" = "+strings.NewReplacer("null", "null()", "true", "true()", "false", "false()").Replace(string(text)))
		}
	}
	return strings.Join(terms, " and ")
}

type concreteRun struct {
	Tasks []string
	End   string
}

// hasRun follows all paths of a model that show the tasks of a run.
func hasRun(t *testing.T, job concreteJob, run concreteRun) bool {
	m, err := bpmn.Parse("d.bpmn", []byte(job.XML))
	require.NoError(t, err)
	sys, err := m.System(t.Context(), system.Query{Faults: system.AllFaults, Given: job.given()})
	require.NoError(t, err)
	type position struct {
		state string
		shown int
	}
	s := sys.Start()
	seen, agenda := map[position]bool{}, []position{{string(s.Pack(nil)), 0}}
	for len(agenda) > 0 {
		at := agenda[len(agenda)-1]
		agenda = agenda[:len(agenda)-1]
		s.Load([]byte(at.state))
		moves := s.Moves(nil)
		if len(moves) == 0 && at.shown == len(run.Tasks) && (s.Outcome() == system.Faulted) == (run.End != "completed") && s.Outcome() != system.Stuck {
			return true
		}
		for _, move := range moves {
			next, step := position{shown: at.shown}, m.Info().Steps[move.Step]
			if step.Fault == "unforeseen" || step.Kind == system.Task && (at.shown == len(run.Tasks) || step.At.Key != run.Tasks[at.shown]) {
				continue
			}
			if step.Kind == system.Task {
				next.shown++
			}
			s.Apply(move)
			next.state = string(s.Pack(nil))
			s.Revert()
			if !seen[next] {
				seen[next], agenda = true, append(agenda, next)
			}
		}
	}
	return false
}

func TestEveryRunOfARealEngineIsARunOfTheModel(t *testing.T) {
	const packages, diagrams, each = "../../../.ci", 12, 3
	node := installed.Program(t, "node")
	if _, err := os.Stat(packages + "/node_modules/bpmn-engine"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("bpmn-engine is not installed: run npm ci --prefix .ci")
	}
	var jobs []concreteJob
	for seed := range uint64(diagrams) {
		p := &programmer{Rand: rand.New(rand.NewPCG(seed, 5))}
		text := p.diagram(2)
		for range each {
			jobs = append(jobs, concreteJob{text, p.values(), []map[string]any{p.values(), p.values(), p.values()}})
		}
	}
	input, err := json.Marshal(jobs)
	require.NoError(t, err)
	command := exec.CommandContext(t.Context(), node, "testdata/concrete/run.mjs", packages)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	require.NoError(t, err)
	var runs []concreteRun
	require.NoError(t, json.Unmarshal(output, &runs))
	require.Len(t, runs, len(jobs))
	stranded, toldApart := 0, 0
	for i, run := range runs {
		if run.End != "completed" {
			require.Contains(t, run.End, "no conditional flow taken")
			stranded++
		}
		assert.True(t, hasRun(t, jobs[i], run), "%+v\n%+v", run, jobs[i])
		if i%each > 0 && !hasRun(t, jobs[i-1], run) {
			toldApart++
		}
	}
	t.Logf("of %d runs, %d found no way out, and %d are no runs for other inputs", len(runs), stranded, toldApart)
	assert.Positive(t, stranded)
	assert.Greater(t, toldApart, diagrams/4, "other inputs have other runs")
}

func TestStubbornSetsChangeNoAnswerAboutData(t *testing.T) {
	const diagrams = 15
	for seed := range uint64(diagrams) {
		p := &programmer{Rand: rand.New(rand.NewPCG(seed, 7))}
		text := p.diagram(2)
		m, err := bpmn.Parse("d.bpmn", []byte(text))
		require.NoError(t, err)
		fast := engine.Config{Data: true, Faults: modeltest.Pick(p.Rand, system.ExpectedFaults, system.AllFaults)}
		fast.Limits.MaxStates = 5000
		whole := fast
		whole.Without = system.Stubborn
		want := modeltest.Faults(t, m, whole)
		if strings.Contains(want, "?") {
			continue
		}
		assert.Equal(t, want, modeltest.Faults(t, m, fast), text)
		for range 4 {
			sentence := modeltest.Sentence(p.Rand, append(p.tasks, "end:completed"))
			if want := modeltest.Verdict(t, m, sentence, whole); want != engine.Undecided {
				assert.Equal(t, want, modeltest.Verdict(t, m, sentence, fast), "%s\n%s", sentence, text)
			}
		}
	}
}
