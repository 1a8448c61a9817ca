package dot_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/testkit/installed"
	"github.com/bpelcheck/bpelcheck/internal/view/dot"
	"github.com/bpelcheck/bpelcheck/internal/view/scene"
	"github.com/bpelcheck/bpelcheck/internal/view/scene/scenetest"
)

func TestPictures(t *testing.T) {
	scenetest.Golden(t, ".dot", func(t *testing.T, s *scene.Scene) string {
		var out strings.Builder
		require.NoError(t, dot.Write(&out, s, []string{s.Info.Name, "A caption."}, "the end"))
		return out.String()
	})
}

func TestGraphvizDrawsThePictures(t *testing.T) {
	program := installed.Program(t, "dot")
	for name, texts := range map[string][]string{
		"blocks": {"&lt; 3", "&gt; 100"}, "links": {"Ship"}, "composition": {"Warehouse"}, "diagram": {"Join"}, "net": {"Trust"},
		"folded": {"nested blocks"}, "hostile": {"&lt;img src=", `[label=\G`, `\N } &lt;b&gt;\`},
	} {
		var warnings strings.Builder
		command := exec.CommandContext(t.Context(), program, "-Tsvg", "testdata/"+name+".dot")
		command.Stderr = &warnings
		svg, err := command.Output()
		require.NoError(t, err, name)
		assert.NotContains(t, warnings.String(), "Warning", name)
		for _, text := range texts {
			assert.Contains(t, string(svg), text, name)
		}
	}
}
