package session

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/result/document"
	"github.com/bpelcheck/bpelcheck/internal/rules"
)

func TestLargeCheckSaysTheSameAndKeepsLess(t *testing.T) {
	// The first processes have to wait for the name Late, and Laet is a slip for it.
	late := filepath.Join(t.TempDir(), "late.bpel")
	require.NoError(t, os.WriteFile(late, []byte(`<process name="L" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable">
<receive name="Late" partnerLink="c" operation="go" createInstance="yes"/></process>`), 0o600))
	paths := []string{"../../examples/checks", late}
	opts := Options{Jobs: 1, Witness: true, NoPictures: true, Rules: []rules.Source{{Path: filepath.Join(filepath.Dir(late), "rules.yaml"), Text: []byte(
		"rules:\n- {name: late, rule: Late Exists}\n- {name: slip, rule: Laet Exists}\n- {name: any, rule: 'receive:* LeadsTo reply:*'}\n")}}}
	small := Check(t.Context(), paths, opts)
	require.Len(t, small.Errors, 1)
	require.Contains(t, small.Errors[0].Message, `"Late"`)

	defer func(usual int) { manyFiles = usual }(manyFiles)
	manyFiles = 1
	large := Check(t.Context(), paths, opts)
	assert.Equal(t, document.New(small), document.New(large))
	for _, p := range large.Processes {
		assert.Empty(t, p.Info.Activities)
	}

	opts.NoPictures = false
	for _, p := range Check(t.Context(), paths, opts).Processes {
		assert.NotEmpty(t, p.Info.Activities)
	}
}
