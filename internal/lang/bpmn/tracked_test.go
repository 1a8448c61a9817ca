package bpmn

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/data/values"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// TestMostConditionsAreFollowed measures the folders that BPELCHECK_DIAGRAMS lists. A condition
// counts if it is reduced to comparisons with constants, with no part that is left open.
func TestMostConditionsAreFollowed(t *testing.T) {
	folders := filepath.SplitList(os.Getenv("BPELCHECK_DIAGRAMS"))
	if len(folders) == 0 {
		t.Skip("BPELCHECK_DIAGRAMS names no folder")
	}
	all, followed := 0, 0
	for _, folder := range folders {
		before, followedBefore := all, followed
		require.NoError(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) != ".bpmn" {
				return err
			}
			root, err := source.ReadXML(path, source.XMLOptions{})
			for e := range root.Descendants() {
				if e.Name == "conditionExpression" && e.Value() != "" {
					all++
					if isFollowed(conditionIn(e)) {
						followed++
					}
				}
			}
			return err
		}))
		t.Logf("%s: %d of %d", folder, followed-followedBefore, all-before)
	}
	assert.GreaterOrEqual(t, 10*followed, 9*all)
}

func isFollowed(x *expression) bool {
	if x == nil || x.tree == nil || x.acts {
		return false
	}
	p := values.NewProgram(pure...)
	p.Dialect = x.dialect
	f := p.Condition(renamed(x.tree, func(name string) string { return p.Declare(name, values.Dynamic).Name }))
	for _, term := range f.Terms() {
		if term.Name == "" {
			return false
		}
	}
	return len(f.Terms()) > 0 || !contains(x.tree, isVariable)
}
