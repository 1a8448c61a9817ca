package session

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
)

func TestAPanicInASearchIsAnErrorAboutItsFile(t *testing.T) {
	_, err := promptly(t.Context(), "p.bpel", func() (*engine.Result, error) { panic("lost") })
	require.ErrorContains(t, err, "p.bpel")
	require.ErrorContains(t, err, "lost")
}
