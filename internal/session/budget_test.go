package session

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestHardRulesDivideOnePool(t *testing.T) {
	open, settled := weight(true), weight(false)
	require.Equal(t, []int64{0, rulePool / 3}, secondShares([]int64{0, open}))
	shares := secondShares([]int64{open, open, open, open, settled, settled})
	require.InEpsilon(t, rulePool, 4*shares[0]+2*shares[5], 1e-6)
	require.Equal(t, shares[0], 8*shares[5])
}
