package propols_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xeipuuv/gojsonschema"

	"github.com/bpelcheck/bpelcheck/internal/testkit/generate"
	"github.com/bpelcheck/bpelcheck/propols"
)

const everything = "../testdata/rules/version1.yaml"

func read(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func sentences(f *propols.File) (list []string) {
	for _, r := range f.Rules {
		if r.Expr != nil {
			list = append(list, r.Expr.String())
		}
	}
	return list
}

// shape prints a tree with all its brackets.
func shape(e *propols.Expr) string {
	if e.Op == propols.Leaf {
		return e.Pattern.P[0].String()
	}
	var parts []string
	for _, a := range e.Args {
		parts = append(parts, shape(a))
	}
	return e.Op.String() + "(" + strings.Join(parts, " ") + ")"
}

func TestPrecedence(t *testing.T) {
	for sentence, want := range map[string]string{
		"a Exists Or b Exists And c Exists":            "Or(a And(b c))",
		"a Exists Xor b Exists And c Exists":           "Xor(a And(b c))",
		"a Exists Or b Exists Xor c Exists":            "Or(a Xor(b c))",
		"a Exists Imply b Exists Imply c Exists":       "Imply(a Imply(b c))",
		"not a exists and b EXISTS":                    "And(Not(a) b)",
		"a Exists Between x And y And b Exists":        "And(a b)",
		`a | "Or" Then b Precedes c Or (d Exists)`:     `Or(a | "Or" d)`,
		"(a Exists Or b Exists) And Not Not c Exists ": "And(Or(a b) Not(Not(c)))",
	} {
		e, err := propols.ParseSentence(sentence)
		require.NoError(t, err, sentence)
		assert.Equal(t, want, shape(e), sentence)
	}
}

func TestVersion1(t *testing.T) {
	f, err := propols.Load(everything)
	require.NoError(t, err)
	assert.Equal(t, []string{
		`Paid Then "Check stock" Precedes shop.ship | shop.post Between client.order And client.close`,
		"a Then b Precedes c And a Exists at most 1 times After b Until c And (a IsAbsent Before b Or p.* IsUniversal After b)" +
			" And (a LeadsTo b Xor a PLeadsTo b Xor b LeadsTo a) And (a Exists at least 2 times Imply Not (b Exists exactly 0 times))",
		`when:"$a = 1" LeadsTo Shop/reply-fault:client.order`,
	}, sentences(f))
	assert.Equal(t, propols.Bounds{Instances: 3, Compensations: 4, Buffer: 5}, f.Bounds)
	assert.Equal(t, "$order.payload/amount >= 10000", f.Rules[0].Given.Value)
	assert.Equal(t, []string{"Deposit", "Payment", "Remittance"}, f.Concepts.Narrower("Remittance"))
	assert.Equal(t, []string{"Deposit"}, f.Concepts.Narrower("Deposit"))
}

func roundTrip(t *testing.T, f *propols.File) {
	owl, err := f.OWL()
	require.NoError(t, err)
	for path, text := range map[string][]byte{"r.owl": owl, "r.yaml": f.YAML()} {
		again, err := propols.Parse(path, text)
		require.NoError(t, err, string(text))
		require.Equal(t, string(f.YAML()), string(again.YAML()))
		require.Equal(t, sentences(f), sentences(again))
	}
}

func TestConversionLosesNothing(t *testing.T) {
	f, err := propols.Load(everything)
	require.NoError(t, err)
	roundTrip(t, f)
	for _, value := range regexp.MustCompile(`[\w.$/*<>&-]{5,}`).FindAllString(strings.Split(string(read(t, everything)), "\n  - name: maps")[0], -1)[8:] {
		assert.Contains(t, string(f.YAML()), value)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		sentence := generate.Sentence(random, []string{"a.b", "*.c", `"two words"`, `"And"`, "Shop/receive:a.b", `when:"$x < 'a'"`})
		f, err := propols.Parse("r.yaml", []byte("rules:\n- >\n  "+sentence))
		require.NoError(t, err, sentence)
		roundTrip(t, f)
	}
}

func TestOWLOfOtherTools(t *testing.T) {
	f, err := propols.Load("../testdata/rules/purchase.owl")
	require.NoError(t, err)
	assert.Equal(t, []string{"Bank.Deposit PLeadsTo Manufacturer.StartOrderProcessing", "Not (Bank.Deposit Exists After Manufacturer.StartOrderProcessing)"}, sentences(f))
	assert.Equal(t, "paid-before-work", f.Rules[0].Name)
}

func TestOntologyDeclaresWhatIsWritten(t *testing.T) {
	var owl []byte
	for _, path := range []string{everything, house} {
		f, err := propols.Load(path)
		require.NoError(t, err)
		text, err := f.OWL()
		require.NoError(t, err)
		owl = append(owl, text...)
	}
	ontology := string(read(t, "../schema/propols.owl"))
	for _, tag := range regexp.MustCompile(`<(bc:)?(\w+)[ >/]`).FindAllStringSubmatch(string(owl), -1) {
		assert.Contains(t, ontology, map[string]string{"": "&p;", "bc:": "&bc;"}[tag[1]]+tag[2]+`"`)
	}
}

func TestSchema(t *testing.T) {
	schema, err := gojsonschema.NewSchema(gojsonschema.NewBytesLoader(read(t, "../schema/rules.schema.json")))
	require.NoError(t, err)
	validate := func(text []byte) []gojsonschema.ResultError {
		data, err := yaml.YAMLToJSON(text)
		require.NoError(t, err)
		result, err := schema.Validate(gojsonschema.NewBytesLoader(data))
		require.NoError(t, err)
		return result.Errors()
	}
	examples, _ := filepath.Glob("../examples/*/*.yaml")
	for _, path := range append(examples, everything, house) {
		assert.Empty(t, validate(read(t, path)), path)
	}
	for _, text := range []string{"rulez: []", "faults: some", "rules: [{name: a}]", "rules: [{rule: {precedes: [a]}}]", "builtins: {deadlok: off}"} {
		assert.NotEmpty(t, validate([]byte(text)), text)
	}
}

var mistakes = map[string]string{
	"":                                              "the file has no rules",
	"# nothing\n":                                   "the file has no rules",
	"- a Exists":                                    `put "rules:" on a line above`,
	"rules:\n- a Precdes b":                         `r.yaml:2:5: .*did you mean "?Precedes`,
	"rules:\n- a Exists\n- a Exists":                "r.yaml:3.*already used on line 2",
	"rules:\n- *.b Exists":                          "quotes",
	"rules:\n- \"a b\" Exists":                      "quotes",
	"rules:\n- !a Exists":                           "r.yaml:2",
	"rules:\n- a Exists\n---\nrules: []":            "r.yaml:[34]",
	"rules:\n- end:done Exists":                     "completed",
	"events: {A: B, B: A}\nrules: [A Exists]":       "stands for itself",
	"rules:\n- a Precedes b Within 2m":              "only LeadsTo",
	"rules:\n- a LeadsTo b Within 2 days":           "r.yaml:2:22: .*without spaces",
	"rules:\n- a SeparateFrom b After c":            "no scope",
	"rules:\n- kind:humen Exists":                   "no kind of activity",
	"rules:\n- (a Then b) & c Exists":               "cannot join a chain",
	"rules:\n- absent: Check it & lane:Back office": "double quotes",
	"events: {A: A & kind:user}\nrules: [A Exists]": "stands for itself",
	"version: 2\nnew-key: 1":                        "install a newer one",
	"rules:\n- a Exists at most 100001 times":       "100000|100,000",
	"rules:\n- {name: a, severty: note, rule: b Exsts}\nfalts: all": `(?s)did you mean "severity".*Exists.*did you mean "faults"`,
	"rules:\n- " + strings.Repeat("(", 5000):                        "limit",
	"rules: " + strings.Repeat("[", 50_000):                         "limit",
}

func TestMistakes(t *testing.T) {
	for text, want := range mistakes {
		_, err := propols.Parse("r.yaml", []byte(text))
		require.Error(t, err, text)
		assert.Regexp(t, want, err.Error())
	}
}

func TestAliasesThatMultiplyAreRefused(t *testing.T) {
	text := "rules:\n- rule: &a0 {and: [a Exists, b Exists]}\n"
	for i := range 30 {
		text += fmt.Sprintf("- rule: &a%d {and: [*a%d, *a%[2]d, *a%[2]d]}\n", i+1, i)
	}
	_, err := propols.Parse("r.yaml", []byte(text+"- rule: *a30"))
	assert.ErrorContains(t, err, "limit")
}

func TestAppendRuleKeepsTheRest(t *testing.T) {
	e, err := propols.ParseSentence("x Exists")
	require.NoError(t, err)
	const added = "name: new\n    rule: x Exists\n"
	for before, after := range map[string]string{
		"# top\nrules:\n  - a Exists # why\n\nfaults: all\n": "# top\nrules:\n  - a Exists # why\n  - " + added + "\nfaults: all\n",
		"rules:\r\n  - a Exists":                             "rules:\r\n  - a Exists\r\n  - " + strings.ReplaceAll(added, "\n", "\r\n"),
		"faults: all\n":                                      "faults: all\nrules:\n  - " + added,
	} {
		got, err := propols.AppendRule("r.yaml", []byte(before), &propols.Rule{Name: "new", Severity: propols.Error, Expr: e})
		require.NoError(t, err)
		assert.Equal(t, after, string(got))
	}
}

// FuzzParse asks that whatever is accepted can be written, and read as the same again.
func FuzzParse(f *testing.F) {
	for text := range mistakes {
		f.Add([]byte(text[:min(len(text), 200)]), false)
	}
	f.Add(read(f, everything), false)
	f.Add(read(f, house), false)
	f.Add(read(f, "../testdata/rules/purchase.owl"), true)
	f.Fuzz(func(t *testing.T, text []byte, owl bool) {
		file, err := propols.Parse(map[bool]string{false: "r.yaml", true: "r.owl"}[owl], text)
		if err != nil || len(file.Rules) == 0 {
			return
		}
		again, err := propols.Parse("r.yaml", file.YAML())
		require.NoError(t, err, string(file.YAML()))
		require.Equal(t, sentences(file), sentences(again))
	})
}

func ExampleParseSentence() {
	rule, err := propols.ParseSentence("bank.deposit Precedes shop.ship After client.order")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rule.English())
	// Output: after client.order first happens (if it does), shop.ship happens only after bank.deposit
}
