package installed_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bpelcheck/bpelcheck/internal/testkit/installed"
)

type recorder struct {
	testing.TB
	outcome string
}

func (r *recorder) Fatal(...any) { r.outcome = "failed" }
func (r *recorder) Skip(...any)  { r.outcome = "skipped" }

func TestMissingProgram(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for ci, want := range map[string]string{"true": "failed", "": "skipped"} {
		t.Setenv("CI", ci)
		r := &recorder{TB: t}
		installed.Program(r, "spin")
		assert.Equal(t, want, r.outcome)
	}
}
