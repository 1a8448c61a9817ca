package petri_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

func TestStubbornSetsChangeNoAnswer(t *testing.T) {
	const nets = 600
	compared := 0
	for seed := range uint64(nets) {
		r := rand.New(rand.NewPCG(seed, 1))
		initial, transitions, events := modeltest.RandomNet(r, seed%2 == 0)
		if modeltest.EnginesAgree(t, net(t, initial, transitions), r, events, initial+" | "+transitions) {
			compared++
		}
	}
	assert.Greater(t, compared, nets*3/4)
}
