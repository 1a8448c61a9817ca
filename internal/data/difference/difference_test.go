package difference_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/data/difference"
	"github.com/bpelcheck/bpelcheck/internal/testkit/installed"
)

type comparison = difference.Comparison[string]

func isWhole(name string) bool { return name >= "i" }

func random(r *rand.Rand) (list []comparison) {
	names, relations := []string{"", "a", "b", "i", "j", "k"}, []string{"=", "!=", "!=", "<", "<=", ">", ">="}
	for range 2 + r.IntN(8) {
		x := r.Perm(len(names))
		list = append(list, comparison{names[x[0]], relations[r.IntN(len(relations))], names[x[1]], difference.Number(r.IntN(7)-3) * difference.One / 2})
	}
	return list
}

func smt(list []comparison) string {
	terms := map[string]string{"": "0.0", "a": "a", "b": "b", "i": "(to_real i)", "j": "(to_real j)", "k": "(to_real k)"}
	text := "(and true"
	for _, c := range list {
		text += fmt.Sprintf(" (%s (- %s %s) (- %f 100.0))", strings.Replace(c.Relation, "!=", "distinct", 1), terms[c.Left], terms[c.Right], c.Plus.Float()+100)
	}
	return text + ")"
}

func TestAgreesWithZ3(t *testing.T) {
	z3 := exec.CommandContext(t.Context(), installed.Program(t, "z3"), "-in", "-T:60")
	script := "(declare-const a Real)(declare-const b Real)(declare-const i Int)(declare-const j Int)(declare-const k Int)" +
		"(assert (and (< (- 30) i 30) (< (- 30) j 30) (< (- 30) k 30)))"
	var questions, want []string
	ask := func(formula string, satisfiable bool) {
		questions, want = append(questions, formula), append(want, map[bool]string{true: "sat", false: "unsat"}[satisfiable])
		script += "(push)(assert " + formula + ")(check-sat)(pop)\n"
	}
	for seed := range uint64(100) {
		list := random(rand.New(rand.NewPCG(seed, 1)))
		form, ok := difference.Simplify(list, isWhole)
		ask(smt(list), ok)
		if !ok {
			continue
		}
		ask("(distinct "+smt(list)+smt(form)+")", false)
		part, _ := difference.Project(list, isWhole, func(name string) bool { return name != "a" && name != "j" })
		ask("(and "+smt(list)+"(not "+smt(part)+"))", false)
		example := difference.Example(list, isWhole)
		require.NotNil(t, example, list)
		for name, n := range example {
			list = append(list, comparison{Left: name, Relation: "=", Plus: n})
		}
		ask(smt(list), true)
	}
	z3.Stdin = strings.NewReader(script)
	out, err := z3.Output()
	require.NoError(t, err, string(out))
	got := strings.Fields(string(out))
	require.Len(t, got, len(want))
	for i := range want {
		assert.Equal(t, want[i], got[i], questions[i])
	}
}

func TestFormDoesNotDependOnOrder(t *testing.T) {
	for seed := range uint64(1000) {
		list := random(rand.New(rand.NewPCG(seed, 2)))
		form, _ := difference.Simplify(list, isWhole)
		slices.Reverse(list)
		again, _ := difference.Simplify(append(list, form...), isWhole)
		assert.Equal(t, form, again, list)
	}
}

func TestNumbersAreExactOrRefused(t *testing.T) {
	for f, fits := range map[float64]bool{0.1: true, -19.95: true, 1.7e12: true, 1e-7: false, 1e13: false} {
		n, ok := difference.NumberOf(f)
		assert.Equal(t, fits, ok, f)
		assert.Equal(t, fits, n.Float() == f, f)
	}
}
