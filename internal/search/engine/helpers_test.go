package engine_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// processOf returns a process that receives c.go and then runs body, which may call p.
func processOf(t testing.TB, body string) system.Model {
	p, err := bpel.Parse("p.bpel", []byte(`<process name="P" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:t="urn:t">
<partnerLinks><partnerLink name="c" myRole="me"/><partnerLink name="p" partnerRole="it"/></partnerLinks>
<sequence><receive partnerLink="c" operation="go" createInstance="yes"/>`+body+`</sequence></process>`), bpel.Options{})
	require.NoError(t, err)
	return system.ModelOf(p)
}

// offenders lists the keys of the activities blamed, sorted.
func offenders(r *engine.Result) []string {
	var keys []string
	for _, f := range r.Findings {
		key := "(none)"
		if f.At != nil {
			key = f.At.Key
		}
		if f.Mild {
			key += " (mild)"
		}
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}
