package audit_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/compose"
	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/lang"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/generate"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

var rounds = flag.Int("cases", 60, "how many random rules and models to try")

// logOf writes words as XES, which can have empty cases. The cases are numbered from 0.
func logOf(t *testing.T, words [][]string) string {
	var text strings.Builder
	for id, word := range words {
		fmt.Fprintf(&text, `<trace><string key="concept:name" value="%d"/>`, id)
		for _, name := range word {
			fmt.Fprintf(&text, `<event><string key="concept:name" value="%s"/></event>`, name)
		}
		text.WriteString("</trace>\n")
	}
	return write(t, "log.xes", "<log>"+text.String()+"</log>")
}

func idsOf(words [][]string, keep func([]string) bool) (ids []string) {
	for id, word := range words {
		if keep(word) {
			ids = append(ids, strconv.Itoa(id))
		}
	}
	return ids
}

// The letter Z ends a case. One without it is violated exactly if the automaton can never accept.
func TestVerdictsAreThoseOfTheAutomata(t *testing.T) {
	letters, words := []string{"A", "B", "C", "Z"}, [][]string{nil}
	for i := 0; len(words[i]) < 4; i++ {
		for _, l := range letters {
			words = append(words, append(slices.Clone(words[i]), l))
		}
	}
	log := logOf(t, words)
	for seed := range *rounds {
		sentence := generate.Sentence(rand.New(rand.NewPCG(uint64(seed), 1)), letters[:3])
		e, err := propols.ParseSentence(sentence)
		require.NoError(t, err)
		d, err := compose.Tree(0, e, func(p *propols.Pattern) (*fsa.DFA, error) {
			var alphabet []patterns.Roles
			for _, l := range letters {
				alphabet = append(alphabet, p.Roles(func(e propols.Event) bool {
					return slices.ContainsFunc(e, func(s propols.Selector) bool { return s.Name == l })
				}, true))
			}
			return p.Shape().Compile(alphabet)
		})
		require.NoError(t, err)
		fates := d.Fates()
		want := idsOf(words, func(word []string) bool {
			s := fsa.Start
			for _, l := range word {
				s = d.Step(s, fsa.Letter(slices.Index(letters, l)))
			}
			return fates[s] == fsa.Rejected || !d.Final(s) && slices.Contains(word, "Z")
		})
		report := run(t, log, "rules:\n- "+sentence, session.LogOptions{Ends: []string{"Z"}})
		require.Empty(t, report.Errors, sentence)
		require.Equal(t, want, report.Processes[0].Results[0].Cases.Violating, sentence)
	}
}

// The runs come from the minimal automaton of the whole model. A changed one fits only if it is a run too.
func TestTheRunsOfAModelFitItAndNothingElseDoes(t *testing.T) {
	const longest = 6
	tried := 0
	for seed := range *rounds {
		random := rand.New(rand.NewPCG(uint64(seed), 2))
		process, _ := generate.Process(random, 8, false)
		path := write(t, "p.bpel", process)
		if seed%2 == 0 {
			initial, transitions, _ := modeltest.RandomNet(random, false)
			path = write(t, "n.pnml", string(modeltest.Net(initial, transitions)))
		}
		model, err := lang.Read(source.Input{Path: path})
		require.NoError(t, err)
		lines, bounded, err := engine.Runs(t.Context(), model, engine.Config{Faults: system.CaughtFaults, Data: true, Limits: graph.Limits{MaxStates: 3000}}, longest)
		if graph.IsLimit(err) {
			continue
		}
		require.NoError(t, err)
		hasEnd := model.Info().Language != system.Net || slices.Contains(model.Info().Aspects, system.Ends)
		var words [][]string
		runs := map[string]bool{}
		for _, line := range lines {
			text, end, _ := strings.Cut(line, "=> ")
			if word := strings.Fields(text); len(word) > 0 && (end != "stuck" || !hasEnd) {
				runs[strings.Join(word, " ")], words = true, append(words, word)
			}
		}
		if bounded || len(words) == 0 {
			continue
		}
		for range 20 {
			word := slices.Clone(modeltest.Pick(random, words...))
			i, j := random.IntN(len(word)), random.IntN(len(word))
			word[i], word[j] = word[j], word[i]
			words = append(words, word[:1+random.IntN(len(word))])
		}
		hasReply := func(word []string) bool { return strings.Contains(strings.Join(word, " "), "reply:") }
		if !slices.ContainsFunc(words, hasReply) && slices.ContainsFunc(model.Info().Steps, func(s system.Step) bool { return s.Kind == system.Reply }) {
			continue // a log without replies is taken not to record them
		}
		report := run(t, logOf(t, words), "", session.LogOptions{Model: path})
		require.Empty(t, report.Errors, "seed %d", seed)
		if r := report.Processes[0].Results[0]; r.Limit == "" {
			require.Equal(t, idsOf(words, func(word []string) bool { return !runs[strings.Join(word, " ")] }), r.Cases.Violating, "seed %d: %v", seed, words)
			tried++
		}
	}
	require.Greater(t, tried, *rounds/2)
}
