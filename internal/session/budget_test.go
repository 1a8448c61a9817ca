package session

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/propols"
)

func TestHardRulesDivideOnePool(t *testing.T) {
	s, hard := &rules.Subject{}, []int{}
	for i := range 40 {
		rule := &rules.Rule{Rule: &propols.Rule{Severity: []propols.Severity{propols.Error, propols.Warning}[i%2]}}
		s.Rules, hard = append(s.Rules, &rules.Binding{Rule: rule}), append(hard, i)
	}
	shares, total := secondShares(s, hard), int64(0)
	for _, share := range shares {
		total += share
	}
	require.EqualValues(t, rulePool, total)
	require.Equal(t, shares[0], 4*shares[1])
}
