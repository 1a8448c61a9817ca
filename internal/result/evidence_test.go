package result_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bpelcheck/bpelcheck/internal/result"
)

func TestStandingIsTheWeakestThatApplies(t *testing.T) {
	var (
		open    = &result.Finding{}
		known   = &result.Finding{Suppression: &result.Suppression{}}
		waived  = &result.Finding{Suppression: &result.Suppression{Waiver: true}}
		assumes = []string{"Pay succeeds."}
	)
	for _, c := range []struct {
		want result.Standing
		result.Result
	}{
		{"proved", result.Result{Verdict: result.Holds}},
		{"assuming", result.Result{Verdict: result.Holds, Assumes: assumes}},
		{"bounded", result.Result{Verdict: result.Holds, Assumes: assumes, Bounded: true}},
		{"vacuous", result.Result{Verdict: result.Holds, Vacuous: true, Bounded: true}},
		{"undecided", result.Result{Verdict: result.Undecided}},
		{"undecided", result.Result{Verdict: result.Violated, Suppressed: true, Limit: "time", Findings: []*result.Finding{known}}},
		{"baselined", result.Result{Verdict: result.Violated, Suppressed: true, Findings: []*result.Finding{known}}},
		{"waived", result.Result{Verdict: result.Violated, Suppressed: true, Findings: []*result.Finding{known, waived}}},
		{"violated", result.Result{Verdict: result.Violated, Limit: "time", Findings: []*result.Finding{waived, open}}},
	} {
		assert.Equal(t, c.want, c.Standing())
	}
}
