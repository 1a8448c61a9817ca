package modeltest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Pick returns one of its arguments.
func Pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// Sentence makes up a rule about some events.
func Sentence(r *rand.Rand, events []string) string {
	pattern := func() string {
		text := Pick(r, "@ IsAbsent", "@ Exists", "@ | @ IsUniversal", "@ Exists at most 1 times", "@ Exists at least 2 times",
			"@ Exists exactly 1 times", "@ Precedes @", "@ LeadsTo @", "@ PLeadsTo @", "@ Then @ Precedes @", "@ Precedes @ Then @",
			"@ LeadsTo @ Then @", "@ Then @ LeadsTo @") + Pick(r, "", "", "", " Before @", " After @", " Between @ And @", " After @ Until @")
		for strings.Contains(text, "@") {
			text = strings.Replace(text, "@", Pick(r, events...), 1)
		}
		return text
	}
	if r.IntN(4) > 0 {
		return pattern()
	}
	return fmt.Sprintf("%s(%s) %s (%s)", Pick(r, "", "Not "), pattern(), Pick(r, "And", "Or", "Xor", "Imply"), pattern())
}

// EnginesAgree holds the fast engine against the reference on the built-in
// checks, some rules and some formulas. It reports false if the model is too large for that.
func EnginesAgree(t testing.TB, m system.Model, r *rand.Rand, events []string, about string) bool {
	fast := engine.Config{Faults: system.AllFaults, Limits: graph.Limits{MaxStates: 3000}}
	if _, err := engine.CountStates(t.Context(), m, fast); err != nil {
		return false
	}
	fast.Faults, fast.Limits = Pick(r, system.NoFaults, system.ExpectedFaults, system.AllFaults), graph.Limits{}
	reference := fast
	reference.Reference = true
	require.Equal(t, Faults(t, m, reference), Faults(t, m, fast), about)
	for range 6 {
		rule := Rule(t, m, Sentence(r, events))
		rule.Outcomes = Pick(r, nil, nil, []system.Outcome{system.Completed, system.Exited})
		want, err := engine.CheckRule(t.Context(), m, rule, reference)
		require.NoError(t, err)
		if want.Verdict == engine.Undecided && strings.HasPrefix(want.Limit, "the rule needs bounds") {
			continue // with higher bounds the model is too large for the reference, which then has no answer
		}
		got, err := engine.CheckRule(t.Context(), m, rule, fast)
		require.NoError(t, err)
		require.Equal(t, []any{want.Verdict, want.Vacuous}, []any{got.Verdict, got.Vacuous}, "%s %v\n%s", rule.Expr, rule.Outcomes, about)
	}
	fast.Eager = true
	for _, shape := range []string{"AG EF end:completed", "EF @ & AG !end:stuck", "AG !@ | EF end:faulted"} {
		text := strings.ReplaceAll(shape, "@", Pick(r, events...))
		want, err := ctl.Check(t.Context(), m, Query(t, m, text), reference, "")
		require.NoError(t, err)
		got, err := ctl.Check(t.Context(), m, Query(t, m, text), fast, "")
		require.NoError(t, err)
		require.Equal(t, want.Verdict, got.Verdict, "%s\n%s", text, about)
	}
	return true
}

// Net writes PNML from transitions such as "a: p q -> r r; b: r ->". A place
// named twice has an arc of weight two, "!p" is an inhibitor arc and "*p" a
// reset arc. initial lists a place for each token.
func Net(initial, transitions string) []byte {
	var body, places strings.Builder
	declared := map[string]bool{}
	declare := func(p string) string {
		if !declared[p] {
			declared[p] = true
			count := strings.Count(" "+strings.ReplaceAll(initial, " ", "  ")+" ", " "+p+" ")
			fmt.Fprintf(&places, "<place id=%q><initialMarking><text>%d</text></initialMarking></place>\n", p, count)
		}
		return p
	}
	for text := range strings.SplitSeq(transitions, ";") {
		name, arcs, _ := strings.Cut(strings.TrimSpace(text), ":")
		from, to, _ := strings.Cut(arcs, "->")
		fmt.Fprintf(&body, "<transition id=%q/>\n", name)
		for p := range strings.FieldsSeq(from) {
			kind := map[byte]string{'!': "inhibitor", '*': "reset"}[p[0]]
			fmt.Fprintf(&body, "<arc source=%q target=%q type=%q/>\n", declare(strings.TrimLeft(p, "!*")), name, kind)
		}
		for p := range strings.FieldsSeq(to) {
			fmt.Fprintf(&body, "<arc source=%q target=%q/>\n", name, declare(p))
		}
	}
	return []byte("<pnml><net id='n'>\n" + places.String() + body.String() + "</net></pnml>")
}

// RandomNet makes up the arguments of Net, with the transitions t0, t1 and so
// on. Without cycles, tokens only move to places with higher numbers.
func RandomNet(r *rand.Rand, cycles bool) (initial, transitions string, events []string) {
	places := 4 + r.IntN(8)
	var texts []string
	for i := range 3 + r.IntN(8) {
		from := r.IntN(places - 1)
		text := fmt.Sprintf("t%d: p%d", i, from)
		if r.IntN(3) == 0 {
			text += fmt.Sprintf(" %sp%d", Pick(r, "", "", "!", "*"), r.IntN(from+1))
		}
		text += " ->"
		for range Pick(r, 0, 1, 1, 1, 1, 1, 2, 2) {
			to := from + 1 + r.IntN(places-from-1)
			if cycles && r.IntN(4) == 0 {
				to = r.IntN(places)
			}
			text += fmt.Sprintf(" p%d", to)
		}
		texts, events = append(texts, text), append(events, fmt.Sprintf("t%d", i))
	}
	return fmt.Sprintf("p0 p%d p%d", r.IntN(places), r.IntN(places)), strings.Join(texts, "; "), events
}
