package annotated_test

import (
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func annotation(tag string, texts ...string) (xml string) {
	for _, text := range texts {
		xml += fmt.Sprintf("<%s>%s</%[1]s>", tag, html.EscapeString(text))
	}
	return `<toolspecific tool="bpelcheck" version="1">` + xml + "</toolspecific>"
}

func place(id string, tokens ...string) string {
	return fmt.Sprintf("<place id=%q>%s</place>\n", id, annotation("token", tokens...))
}

// transition takes arcs such as "p> :a :b ?c" from p, and ">q :a :b ?c" to q.
func transition(id, guard string, arcs ...string) string {
	xml := fmt.Sprintf("<transition id=%q>%s</transition>\n", id, annotation("guard", guard))
	for _, arc := range arcs {
		end, pattern, _ := strings.Cut(arc, " ")
		from, to := strings.TrimSuffix(end, ">"), id
		if end[0] == '>' {
			from, to = id, end[1:]
		}
		xml += fmt.Sprintf("<arc source=%q target=%q>%s</arc>\n", from, to, annotation("pattern", pattern))
	}
	return xml
}

func pnml(parts ...string) []byte {
	return []byte("<pnml><net id='n'>" + annotation("prefixes", "@prefix : <urn:t:> .") + "\n" + strings.Join(parts, "") + "</net></pnml>")
}

func net(t testing.TB, parts ...string) system.Model {
	m, err := petri.Parse("n.pnml", pnml(parts...))
	require.NoError(t, err)
	return m
}

func formula(t testing.TB, m system.Model, text, given string) *engine.Result {
	r, err := ctl.Check(t.Context(), m, modeltest.Query(t, m, text), engine.Config{Witness: true}, given)
	require.NoError(t, err)
	return r
}

func TestFormulas(t *testing.T) {
	m := net(t, place("in", `:job :size $n ; :format $f ; :by [ a :Person ]`), place("mid"), place("out"),
		transition("small", "?n < 10", "in> :job :size ?n ; :format ?f", ">mid :job :format ?f"),
		transition("any", "", "in> :job :by _:someone . _:someone a :Person", ">mid :job :format 'raw'"),
		transition("xml", "", `mid> :job :format "xml"`, ">out :job :is :done"),
		transition("raw", "", `mid> :job :format "raw"`, ">out"))
	for text, want := range map[string]engine.Verdict{
		`matches(in, "?job :by ?who")`:                                    engine.Holds,
		`matches(in, ":job :size 3")`:                                     engine.Violated,
		`AG (small -> !possible("$n >= 10") & possible("$n = 9.5"))`:      engine.Holds,
		`AG (any -> possible("$n >= 10") & possible("$n < 10"))`:          engine.Holds,
		`AG (matches(out, ":job :is :done") -> !possible("$f != 'xml'"))`: engine.Holds,
		`EF (small & EF xml & EF raw)`:                                    engine.Holds,
		`AG (any -> EF xml)`:                                              engine.Violated,
		`AF end:completed`:                                                engine.Violated,
	} {
		assert.Equal(t, want, formula(t, m, text, "").Verdict, text)
	}
	assert.Equal(t, engine.Holds, formula(t, m, `AF end:completed`, "$f = 'xml'").Verdict)
	assert.Equal(t, engine.Holds, formula(t, m, `!EF small`, "$n > 10").Verdict)

	run := formula(t, m, `AG (xml -> !matches(out, ":job :is :done"))`, "").Findings[0].Trace
	assert.ElementsMatch(t, []string{"$n < 10", `$f = "xml"`}, run.Assumed)
	assert.Contains(t, run.Values, system.Value{Step: 1, Name: "out", Value: "{ :job :is :done }"})
	assert.Subset(t, run.Parts[0], []string{"false: xml", `false: matches(out, ":job :is :done")`})
	assert.Subset(t, run.Parts[1], []string{"true: xml", `true: matches(out, ":job :is :done")`})
}

func TestALoopThatOnlySomeValuesCanLeave(t *testing.T) {
	loop := func(exit string) system.Model {
		return net(t, place("in", ""), place("p"), place("out"),
			transition("start", "", "in>", ">p"), transition("again", "", "p>", ">p"), transition("leave", exit, "p>", ">out"))
	}
	assert.Equal(t, engine.Violated, modeltest.Builtins(t, loop("$x > 5"), engine.Config{})["builtin/can-finish"].Verdict)
	assert.Equal(t, engine.Holds, modeltest.Builtins(t, loop("$x > 5 or $x <= 5"), engine.Config{})["builtin/can-finish"].Verdict)
}

func TestAComparisonThatIsLeftOpenKeepsItsValue(t *testing.T) {
	for _, guard := range []string{`$day < "2026-01-01"`, "$e < 1e-10"} {
		m := net(t, place("in", ""), place("mid"), place("out"),
			transition("yes", guard, "in>", ">mid"), transition("no", "!("+guard+")", "in>", ">out"), transition("again", guard, "mid>", ">out"))
		assert.Equal(t, "no; yes again", modeltest.Runs(t, m, system.NoFaults, 5), guard)
	}
}

func TestGraphsThatPileUpAreFound(t *testing.T) {
	m := net(t, place("p", ":a :b :c"), place("heap"), transition("copy", "", "p> :a :b ?x", ">p :a :b ?x", ">heap :a :b ?x"))
	assert.Contains(t, modeltest.Builtins(t, m, engine.Config{})["builtin/safeness"].Findings[0].Message, "unbounded")
}

func TestMistakes(t *testing.T) {
	many := strings.Repeat("?s ?p ?o . ", 20)
	for want, part := range map[string]string{
		`n.pnml:4: the prefix "ex:" is not declared`: place("p", ":a :b :c .\n\nex:a :b :c"),
		"a token cannot hold the variable ?x":        place("p", ":a :b ?x"),
		"no input arc of this transition binds ?x":   place("p") + transition("t", "", ">p :a :b ?x"),
		"binds ?y":                       place("p") + transition("t", "?y = 1", "p> :a :b ?x"),
		"only a number can be added":     transition("t", "$a + $b = 1"),
		`expected "&&", "||" or the end`: transition("t", "$a * 2 = 1"),
		"<pattern> cannot stand here":    "<place id='p'>" + annotation("pattern", "") + "</place>",
		"more than 100000 ways":          place("p", ":a :b 1, 2, 3") + transition("t", "", "p> "+many),
		"nested more than 200 deep":      transition("t", strings.Repeat("(", 9999)),
	} {
		_, err := petri.Parse("n.pnml", pnml(part))
		assert.ErrorContains(t, err, want)
	}
}

// BenchmarkConversions decides a formula on a net with four parameters and some thousand states.
func BenchmarkConversions(b *testing.B) {
	parts := []string{place("wanted", ":a :as $a", ":b :as $b", ":c :as $c", ":d :as $d"), place("made")}
	for _, format := range []string{"xml", "gff", "tsv", "svg", "txt"} {
		parts = append(parts, transition(format, "?f = '"+format+"'", "wanted> ?x :as ?f", ">made ?x :as '"+format+"'"))
	}
	for b.Loop() {
		r := formula(b, net(b, parts...), `AG (matches(made, ":a :as 'xml'") -> !possible("$a = 'gff'"))`, "")
		require.Equal(b, engine.Holds, r.Verdict)
		b.ReportMetric(float64(r.States), "states")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`:a :b [ :c ( 1 2.5 "x"@en ) ], $p ; a :T .`, `?x :b ?y`, `?y <= $q - 1 || !(?x = :a)`)
	f.Fuzz(func(t *testing.T, token, pattern, guard string) {
		m, err := petri.Parse("n.pnml", pnml(place("p", token), place("q"), transition("t", guard, "p> "+pattern, ">q "+pattern)))
		if err == nil {
			assert.NotEqual(t, engine.Undecided, formula(t, m, "EF t", "").Verdict)
		}
	})
}
