package graph

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLatestForgetsWhatIsLongestOutOfUse(t *testing.T) {
	var l Latest[int, int]
	computed := 0
	get := func(key int) int {
		answer, err := l.Get(key, func() (int, error) { computed++; return computed, nil })
		require.NoError(t, err)
		return answer
	}
	for key := range keptLatest {
		get(key)
	}
	require.Equal(t, []int{1, keptLatest + 1, 1, keptLatest + 2}, []int{get(0), get(-1), get(0), get(1)})
}
