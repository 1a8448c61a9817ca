package ctl_test

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func TestContestVerdicts(t *testing.T) {
	dir, rows := modeltest.Corpus(t, "pnml")
	judged := 0
	for path, expected := range rows {
		if expected["ctl:CTLFireability-0"] == "" {
			continue
		}
		m, err := petri.Read(filepath.Join(dir, path))
		require.NoError(t, err)
		for _, file := range []string{"CTLFireability", "CTLCardinality"} {
			root, err := source.ReadXML(filepath.Join(dir, filepath.Dir(path), file+".xml"), source.XMLOptions{})
			require.NoError(t, err)
			for property := range root.All("property") {
				id := property.Child("id").Value()
				row := "ctl:" + file + id[strings.LastIndex(id, "-"):]
				r, err := ctl.Check(t.Context(), m, modeltest.Query(t, m, contestFormula(property.Child("formula"))), engine.Config{Witness: true}, "")
				require.NoError(t, err)
				assert.Equal(t, expected[row], string(r.Verdict), id)
				judged++
			}
		}
	}
	assert.Equal(t, 288, judged)
}

// contestFormula writes the contest's XML in our syntax.
func contestFormula(e *source.Element) string {
	var parts []string
	for _, c := range e.Children {
		parts = append(parts, contestFormula(c))
	}
	switch e.Name {
	case "place", "transition":
		return strconv.Quote(e.Value())
	case "integer-constant":
		return e.Value()
	case "until":
		return "[" + parts[0] + " U " + parts[1] + "]"
	}
	form := map[string][3]string{
		"all-paths": {"A"}, "exists-path": {"E"}, "next": {"X "}, "finally": {"F "}, "globally": {"G "}, "negation": {"!"},
		"conjunction": {"(", " & ", ")"}, "disjunction": {"(", " | ", ")"}, "integer-le": {"(", " <= ", ")"},
		"is-fireable": {"enabled(", ",", ")"}, "tokens-count": {"tokens(", ",", ")"},
	}[e.Name]
	return form[0] + strings.Join(parts, form[1]) + form[2]
}
