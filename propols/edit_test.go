package propols_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/propols"
)

const commented = `# top
rules:
  # about one
  - applies-to: [a.bpel] # for now
    name: one   # short
    # why
    description: >
      Long text,
      # and no comment.
    rule: {precedes: [A, B]} # order
    examples: {holds: [[A, B]]}

  # about two
  - C exists # plain
# below
faults: all
`

func TestEditingKeepsTheRest(t *testing.T) {
	sentence := func(text string) func(*propols.Rule) {
		return func(r *propols.Rule) { r.Expr, _ = propols.ParseSentence(text) }
	}
	for name, c := range map[string]struct {
		file, rule string
		change     func(*propols.Rule) // nil removes
		from, to   string
	}{
		"nothing":    {commented, "one", func(*propols.Rule) {}, "", ""},
		"sentence":   {commented, "one", sentence("A LeadsTo B"), "{precedes: [A, B]} #", "A LeadsTo B  #"},
		"widen":      {commented, "one", func(r *propols.Rule) { r.AppliesTo = nil }, "  - applies-to: [a.bpel] # for now\n    name", "    # for now\n  - name"},
		"new key":    {commented, "one", func(r *propols.Rule) { r.Severity = propols.Note }, "]]}\n", "]]}\n    severity: note\n"},
		"folded":     {commented, "one", func(r *propols.Rule) { r.Description = "Brief" }, ">\n      Long text,\n      # and no comment.", "Brief"},
		"plain":      {commented, "C exists", func(r *propols.Rule) { r.Name = "two" }, "C exists # plain", "name: two  # plain\n    rule: C Exists"},
		"remove":     {commented, "C exists", nil, "  - C exists # plain\n", ""},
		"no indent":  {"rules:\n-\n  name: a\n  rule: A Exists\n- B Exists", "a", sentence("C Exists"), "-\n  name: a\n  rule: A", " \n- name: a\n  rule: C"},
		"brackets":   {"rules: [A Exists, B Exists] # both\n", "A Exists", nil, "A Exists, B Exists] #", "B Exists]  #"},
		"in braces":  {"rules:\n  - {name: a, rule: A Exists}\n", "a", sentence("B Exists"), "{name: a, rule: A Exists}", "name: a\n    rule: B Exists"},
		"whole file": {"rules:\n  - A Exists\n", "A Exists", nil, "rules:\n  - A Exists\n", ""},
	} {
		for _, end := range []string{"\n", "\r\n"} {
			data := []byte(strings.ReplaceAll(c.file, "\n", end))
			got, err := propols.RemoveRule("r.yaml", data, c.rule)
			file, mistakes := propols.Parse("r.yaml", data)
			require.NoError(t, mistakes)
			for _, r := range file.Rules {
				if r.Name == c.rule && c.change != nil {
					c.change(r)
					got, err = propols.ReplaceRule("r.yaml", data, c.rule, r)
				}
			}
			require.NoError(t, err, name)
			assert.Equal(t, strings.ReplaceAll(strings.Replace(c.file, c.from, c.to, 1), "\n", end), string(got), name)
		}
	}
}

func TestEditingRefuses(t *testing.T) {
	for file, want := range map[string]string{
		"# mine\nrules:\n  - A Exists\n":                            "last rule",
		"rules:\n  - B Exists\n":                                    "no rule",
		`{"rules": ["A Exists", "B Exists"]}`:                       "layout",
		"rules:\n  - &a A Exists\n  - name: b\n    rule: *a\n":      "anchor",
		"rules:\n  - A Exists\n  - name: b\n    rule: B Precedes\n": "expected",
	} {
		_, err := propols.RemoveRule("r.yaml", []byte(file), "A Exists")
		assert.ErrorContains(t, err, want, file)
	}
}
