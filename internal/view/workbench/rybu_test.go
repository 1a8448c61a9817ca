package workbench_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/view/workbench"
)

func TestTheSimulatorShowsTheVariablesOfServers(t *testing.T) {
	file := filepath.Join(t.TempDir(), "till.rybu")
	require.NoError(t, os.WriteFile(file, []byte(`
server Till { var sold: 0..9; { Sell } -> { sold += 2; return :ok; } }
var till = Till() { sold = 1 };
process Clerk { till.Sell(); }`), 0o600))
	s, err := workbench.NewServer(filepath.Dir(file), session.Options{})
	require.NoError(t, err)

	var walk struct {
		Choices []struct{ Move string }
		Scene   struct {
			Frames []struct{ Values [][2]string }
		}
	}
	var moves []string
	for range 3 {
		require.NoError(t, json.Unmarshal(ask(t, s, "walk", map[string]any{"File": file, "Moves": moves}).Body.Bytes(), &walk))
		require.Len(t, walk.Choices, 1)
		moves = append(moves, walk.Choices[0].Move)
	}
	require.Len(t, walk.Scene.Frames, 2)
	assert.Equal(t, [][2]string{{"till.sold", "1"}}, walk.Scene.Frames[0].Values)
	assert.Equal(t, [][2]string{{"till.sold", "3"}}, walk.Scene.Frames[1].Values)
}
