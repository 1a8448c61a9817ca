package graph

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMemoKeepsNoAnswerThatWasCutShort(t *testing.T) {
	var m Memo[string]
	ctx, cancel := context.WithCancel(t.Context())
	_, err := m.Get(ctx, func() string { cancel(); return "cut short" })
	require.True(t, IsLimit(err))
	for _, answer := range []string{"first", "second"} {
		got, err := m.Get(t.Context(), func() string { return answer })
		require.NoError(t, err)
		assert.Equal(t, "first", got)
	}
}
