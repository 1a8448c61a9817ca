package outputs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/data/outputs"
)

func show(fields []outputs.Field) string {
	var parts []string
	for _, f := range fields {
		parts = append(parts, fmt.Sprint(f.Name, f.Values, map[bool]string{true: " open"}[f.Open], map[bool]string{true: " null"}[f.Nullable]))
	}
	return strings.Join(parts, "; ")
}

func save(t *testing.T, texts ...string) (paths []string) {
	for _, text := range texts {
		paths = append(paths, filepath.Join(t.TempDir(), "file"))
		require.NoError(t, os.WriteFile(paths[len(paths)-1], []byte(text), 0o600))
	}
	return paths
}

// table has a rule for each "input>output".
func table(policy, columnType string, rules ...string) string {
	text := fmt.Sprintf(`<definitions><decision id="d"><decisionTable hitPolicy=%q><output name="o" typeRef=%q/>`, policy, columnType)
	for _, rule := range rules {
		in, out, _ := strings.Cut(rule, ">")
		text += fmt.Sprintf(`<rule><inputEntry><text>%s</text></inputEntry><outputEntry><text>%s</text></outputEntry></rule>`, in, out)
	}
	return text + `</decisionTable></decision></definitions>`
}

func TestDecisions(t *testing.T) {
	for want, files := range map[string][]string{
		`o["a" "b"]`:      {table("FIRST", "string", `1>"a"`, `->"b"`)},
		`o["a"] null`:     {table("", "string", `1>"a"`)},
		`o[1] open`:       {table("", "number", `1>1`, `>x + 1`)},
		`o[] open`:        {table("", "string", `->1`)},
		`o["a" "c"] null`: {table("", "", `->"a"`), "broken", table("", "", `1>"c"`)},
		`o["a"] open`:     {table("", "", `->"a"`), table("COLLECT", "", `->"a"`)},
		``:                {table("COLLECT", "", `->"a"`)},
	} {
		assert.Equal(t, want, show(new(outputs.Files).Decision(save(t, files...), "d")))
	}
}

func TestForms(t *testing.T) {
	const radio = `{"type": "radio", "key": "k", "values": [{"value": "a"}]`
	const required = radio + `, "validate": {"required": true}`
	for components, want := range map[string]string{
		required + `}`:                     `k["a"]`,
		radio + `}`:                        `k["a"] open`,
		required + `, "readonly": "=x"}`:   `k["a"] open`,
		required + `, "valuesKey": "all"}`: `k["a"] open`,
		required + `}, {"key": "k"}`:       `k["a"] open`,
		`{"type": "group", "path": "p", "components": [` + required + `}]}`:                   `p.k["a"]`,
		`{"type": "group", "conditional": {"hide": "=x"}, "components": [` + required + `}]}`: `k["a"] open`,
	} {
		for _, mark := range []string{"", "\uFEFF"} {
			paths := save(t, mark+`{"id": "f", "components": [`+components+`]}`)
			assert.Equal(t, want, show(new(outputs.Files).Form(paths, "f")), components)
		}
	}
}
