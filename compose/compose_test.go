package compose_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/compose"
	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/testkit/generate"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

func roles(p *propols.Pattern, steps []string) (alphabet []patterns.Roles) {
	for _, step := range steps {
		alphabet = append(alphabet, p.Roles(func(e propols.Event) bool { return matches(step, e) }, strings.Contains(step, "r")))
	}
	return alphabet
}

func automaton(e *propols.Expr, steps []string) (*fsa.DFA, error) {
	return compose.Tree(0, e, func(p *propols.Pattern) (*fsa.DFA, error) { return p.Shape().Compile(roles(p, steps)) })
}

// agree compares an automaton with a judge on all words up to a length.
func agree(t *testing.T, about string, d *fsa.DFA, steps []string, length int, judge func(word) bool) {
	var visit func(w word, s fsa.State)
	visit = func(w word, s fsa.State) {
		if d.Final(s) != judge(w) {
			require.Failf(t, "the automaton is wrong", "%s is %v of %q", about, judge(w), w)
		}
		for letter := 0; letter < len(steps) && len(w) < length; letter++ {
			visit(append(w, steps[letter]), d.Step(s, fsa.Letter(letter)))
		}
	}
	visit(nil, fsa.Start)
}

// subsets returns a step for every combination of the names.
func subsets(names string) []string {
	steps := []string{""}
	for _, name := range names {
		for _, step := range steps {
			steps = append(steps, step+string(name))
		}
	}
	return steps
}

func TestEveryPatternInEveryScope(t *testing.T) {
	for pattern, names := range map[string]string{
		"a IsAbsent": "a", "a IsUniversal": "ar", "a Exists": "a", "a Exists at least 2 times": "a", "a Exists at least 0 times": "a",
		"a Exists at most 1 times": "a", "a Exists at most 0 times": "a", "a Exists exactly 2 times": "a",
		"a Precedes b": "ab", "a LeadsTo b": "ab", "b RespondsTo a": "ab", "a PLeadsTo b": "ab", "a Precedes a": "a", "a LeadsTo a": "a",
		"a Then b Precedes c": "abc", "a Precedes b Then c": "abc", "a LeadsTo b Then c": "abc", "a Then b LeadsTo c": "abc",
		"a Then b Then a LeadsTo b": "ab", "a Then b PLeadsTo b Then a": "ab",
	} {
		for scope, delimiters := range map[string]string{"Globally": "", "Before z": "z", "After y": "y", "Between y And z": "yz", "After y Until z": "yz"} {
			e, err := propols.ParseSentence(pattern + " " + scope)
			require.NoError(t, err)
			// Steps that match several names make for short words, and plain ones for long words.
			for _, steps := range [][]string{subsets(names + delimiters), strings.Split(names+delimiters+"x", "")} {
				length := 0
				for words := len(steps); words <= 50_000; words *= len(steps) {
					length++
				}
				d, err := automaton(e, steps)
				require.NoError(t, err)
				agree(t, e.String(), d, steps, length, func(w word) bool { return trueOf(e, w) })
				trigger, err := e.Pattern.Shape().Trigger(roles(e.Pattern, steps))
				require.NoError(t, err)
				agree(t, "the trigger of "+e.String(), trigger, steps, length, func(w word) bool { return triggered(e.Pattern, w) })
			}
		}
	}
}

func TestRandomComposites(t *testing.T) {
	random, steps := rand.New(rand.NewPCG(1, 1)), []string{"a", "br", "c", "abr", "bc", "r"}
	for range 300 {
		part := func() string { return "(" + generate.Sentence(random, []string{"a", "b", "c"}) + ")" }
		operator := []string{" And ", " Or ", " Xor ", " Imply "}[random.IntN(4)]
		e, err := propols.ParseSentence(part() + operator + part() + operator + part())
		require.NoError(t, err)
		d, err := automaton(e, steps)
		require.NoError(t, err)
		agree(t, e.String(), d, steps, 4, func(w word) bool { return trueOf(e, w) })
	}
}

func TestForksAndJoins(t *testing.T) {
	for sentence, words := range map[string][2]string{
		"a LeadsTo (b And c)": {"acb", "ab"},
		"a LeadsTo (b Or c)":  {"ac", "ba"},
		"(a And b) LeadsTo c": {"bac", "bca"},
		"(a Or b) LeadsTo c":  {"bc", "acb"},
	} {
		e, err := propols.ParseSentence(sentence)
		require.NoError(t, err)
		assert.True(t, trueOf(e, strings.Split(words[0], "")), sentence)
		assert.False(t, trueOf(e, strings.Split(words[1], "")), sentence)
	}
}

func TestBudget(t *testing.T) {
	e, err := propols.ParseSentence("a Exists exactly 30 times Xor b Exists exactly 30 times")
	require.NoError(t, err)
	_, err = compose.Tree(100, e, func(p *propols.Pattern) (*fsa.DFA, error) { return p.Shape().Compile(roles(p, []string{"a", "b"})) })
	assert.ErrorIs(t, err, fsa.ErrBudget)
}

func ExampleTree() {
	rule, err := propols.ParseSentence("pay Precedes ship And ship Exists")
	if err != nil {
		log.Fatal(err)
	}
	letters := []string{"pay", "ship"}
	d, err := compose.Tree(0, rule, func(p *propols.Pattern) (*fsa.DFA, error) {
		var alphabet []patterns.Roles
		for _, name := range letters {
			alphabet = append(alphabet, p.Roles(func(e propols.Event) bool { return e[0].Name == name }, true))
		}
		return p.Shape().Compile(alphabet)
	})
	if err != nil {
		log.Fatal(err)
	}
	shortest, _ := d.Shortest()
	fmt.Println(letters[shortest[0]], letters[shortest[1]], d.Accepts([]fsa.Letter{1, 0}))
	// Output: pay ship false
}
