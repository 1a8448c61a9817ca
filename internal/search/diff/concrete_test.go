package diff_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/search/diff"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

var cases = flag.Int("cases", 50, "how many generated processes to edit")

// A machine runs a process on concrete values. NaN stands for a missing one.
type machine struct {
	values map[string]float64
	calls  []string
}

type statement struct {
	xml string
	run func(*machine)
}

// An author writes the same process for the same seed, except that it makes the
// edit'th small choice differently, and with refactors spells all conditions another way.
type author struct {
	random        *rand.Rand
	choices, edit int
	refactors     bool
	loops         int
}

func (a *author) choose(n int) int {
	choice := a.random.IntN(n)
	a.choices++
	if a.choices == a.edit {
		return (choice + 1) % n
	}
	return choice
}

func (a *author) condition(depth int) (string, func(*machine) bool) {
	if depth > 0 && a.random.IntN(3) == 0 {
		both := a.choose(2) == 0
		x, f := a.condition(depth - 1)
		y, g := a.condition(depth - 1)
		if a.refactors {
			x, y = y, x
		}
		if both {
			return "(" + x + " and " + y + ")", func(m *machine) bool { return f(m) && g(m) }
		}
		return "(" + x + " or " + y + ")", func(m *machine) bool { return f(m) || g(m) }
	}
	term, op, n := []string{"$in.p/x", "$in.p/y", "$v"}[a.choose(3)], a.choose(4), float64(a.choose(3))
	text := fmt.Sprint(term, []string{" > ", " >= ", " &lt; ", " = "}[op], n)
	if a.refactors {
		text = fmt.Sprint(n, []string{"&lt;", "&lt;=", ">", "="}[op], term)
	}
	return text, func(m *machine) bool {
		v := m.values[term]
		return []bool{v > n, v >= n, v < n, v == n}[op]
	}
}

func set(name, from string) string {
	return fmt.Sprintf(`<assign><copy><from>%s</from><to variable="%s"/></copy></assign>`, from, name)
}

func (a *author) statement(depth int) statement {
	switch kind := a.random.IntN(7); {
	case kind == 0:
		n := float64(a.choose(3))
		return statement{set("v", fmt.Sprint(n)), func(m *machine) { m.values["$v"] = n }}
	case depth == 0 || kind == 1:
		op := fmt.Sprint("op", a.choose(3))
		xml := fmt.Sprintf(`<invoke name="N%v" partnerLink="p" operation="%s"/>`, a.refactors, op)
		return statement{xml, func(m *machine) { m.calls = append(m.calls, op) }}
	case kind == 2:
		x, y := a.statement(depth-1), a.statement(depth-1)
		if a.choose(2) == 0 {
			x, y = y, x
		}
		return statement{"<sequence>" + x.xml + "\n" + y.xml + "</sequence>", func(m *machine) { x.run(m); y.run(m) }}
	case kind == 3 && a.loops == 0:
		a.loops++
		rounds, body := a.choose(3), a.statement(depth-1)
		xml := fmt.Sprintf("<sequence>%s<while><condition>$i &lt; %d</condition><sequence>%s%s</sequence></while></sequence>", set("i", "0"), rounds, body.xml, set("i", "$i + 1"))
		return statement{xml, func(m *machine) {
			for range rounds {
				body.run(m)
			}
		}}
	}
	text, test := a.condition(1)
	yes, no := a.statement(depth-1), a.statement(depth-1)
	if a.choose(2) == 0 {
		yes, no = no, yes
	}
	xml := fmt.Sprintf("<if><condition>%s</condition>%s\n<else>%s</else></if>", text, yes.xml, no.xml)
	if a.refactors {
		xml = fmt.Sprintf("<if><condition>not(%s)</condition>\n%s<else>%s</else></if>", text, no.xml, yes.xml)
	}
	return statement{xml, func(m *machine) {
		if test(m) {
			yes.run(m)
		} else {
			no.run(m)
		}
	}}
}

func (a *author) process(seed uint64) statement {
	a.random = rand.New(rand.NewPCG(seed, 0))
	x, y := a.statement(2), a.statement(2)
	return statement{`<process name="P" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:t="urn:t" xmlns:xsd="http://www.w3.org/2001/XMLSchema">
<partnerLinks><partnerLink name="c" myRole="me"/><partnerLink name="p" partnerRole="it"/></partnerLinks>
<variables><variable name="in" messageType="t:M"/><variable name="v" type="xsd:double"/><variable name="i" type="xsd:int"/></variables>
<sequence><receive partnerLink="c" operation="run" variable="in" createInstance="yes"/>` + set("v", "number($in.p/y)") + x.xml + y.xml + `</sequence></process>`,
		func(m *machine) { m.values["$v"] = m.values["$in.p/y"]; x.run(m); y.run(m) }}
}

// calls lists what a process does for inputs of every kind that its tests can tell apart.
func (s statement) calls() (all []string) {
	inputs := []float64{-1, 0, 0.5, 1, 1.5, 2, 3, math.NaN()}
	for _, x := range inputs {
		for _, y := range inputs {
			m := &machine{values: map[string]float64{"$in.p/x": x, "$in.p/y": y}}
			s.run(m)
			all = append(all, strings.Join(m.calls, " "))
		}
	}
	return all
}

func compare(t *testing.T, versions ...statement) diff.Verdict {
	var models [2]system.Model
	for i, v := range versions {
		file := filepath.Join(t.TempDir(), "p.bpel")
		require.NoError(t, os.WriteFile(file, []byte(v.xml), 0o600))
		p, err := bpel.Read(file, bpel.Options{})
		require.NoError(t, err)
		models[i] = system.ModelOf(p)
	}
	r, err := diff.Compare(t.Context(), models, engine.Config{Faults: system.AutoFaults, Data: true})
	require.NoError(t, err)
	return r.Verdict
}

func TestEditsAgainstConcreteInputs(t *testing.T) {
	var harmful, found, harmless, alarms int
	for seed := range uint64(*cases) {
		first := &author{}
		old := first.process(seed)
		refactored := (&author{refactors: true}).process(seed)
		require.Equal(t, diff.Same, compare(t, old, refactored), "%s\n%s", old.xml, refactored.xml)

		edited := (&author{edit: 1 + first.random.IntN(first.choices), refactors: seed%2 == 0}).process(seed)
		verdict := compare(t, old, edited)
		if fmt.Sprintf("%q", old.calls()) == fmt.Sprintf("%q", edited.calls()) {
			harmless++
			if verdict == diff.Different {
				alarms++
			}
			continue
		}
		require.NotEqual(t, diff.Same, verdict, "%s\n%s", old.xml, edited.xml)
		harmful++
		if verdict == diff.Different {
			found++
		}
	}
	t.Logf("%d of %d harmful edits shown, the rest undecided; %d false alarms for %d harmless ones", found, harmful, alarms, harmless)
	require.Greater(t, found, harmful*9/10)
	// The model does not always know that a copy equals its source.
	require.LessOrEqual(t, alarms, harmless/10)
}
