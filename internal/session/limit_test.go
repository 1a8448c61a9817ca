package session

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
)

func TestASearchThatIgnoresItsContextIsLeftBehind(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	answer, err := promptly(ctx, "p.bpel", func() (*engine.Result, error) {
		cancel()
		<-t.Context().Done()
		return &engine.Result{Verdict: engine.Holds}, nil
	})
	require.NoError(t, err)
	assert.Equal(t, &engine.Result{Verdict: engine.Undecided, Limit: "the search was interrupted"}, answer)
}

func TestAPanicInASearchIsAnErrorAboutItsFile(t *testing.T) {
	_, err := promptly(t.Context(), "p.bpel", func() (*engine.Result, error) { panic("lost") })
	require.ErrorContains(t, err, "p.bpel")
	require.ErrorContains(t, err, "lost")
}
