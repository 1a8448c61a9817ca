package bpel_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/fsa"
)

func started(t *testing.T, body string) *bpel.Process {
	t.Helper()
	p, err := bpel.Parse("/nowhere/p.bpel", []byte(`<process name="P" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:t="urn:t">
<sequence><receive partnerLink="c" operation="go" createInstance="yes"/>`+body+`</sequence></process>`), bpel.Options{})
	require.NoError(t, err)
	return p
}

func TestLTSHasEveryKindOfEnd(t *testing.T) {
	const pay = `<invoke partnerLink="b" operation="pay"/>`
	for _, c := range []struct {
		body, run string
		want      bool
	}{
		{pay, "invoke:b.pay end:completed", true},
		{pay, "end:completed", false},
		{pay, "invoke:b.pay", false},
		{`<throw faultName="t:no"/>`, "fault:no end:faulted", true},
		{`<while><condition>true()</condition>` + pay + `</while>`, "invoke:b.pay invoke:b.pay end:endless", true},
	} {
		b, err := started(t, c.body).LTS(t.Context(), bpel.LTSOptions{Faults: "none"})
		require.NoError(t, err)
		var word []fsa.Letter
		for name := range strings.FieldsSeq("receive:c.go " + c.run) {
			letter := slices.IndexFunc(b.Events, func(e bpel.Event) bool { return e.Name == name })
			require.GreaterOrEqual(t, letter, 0, name)
			word = append(word, fsa.Letter(letter))
		}
		_, found := b.Path(word)
		assert.Equal(t, c.want, found, c.run)
	}
}

func TestLTSStopsWhenTold(t *testing.T) {
	p := started(t, "<flow>"+strings.Repeat(`<invoke partnerLink="b" operation="pay"/>`, 30)+"</flow>")
	_, err := p.LTS(t.Context(), bpel.LTSOptions{MaxStates: 10})
	require.Error(t, err)
	_, err = p.LTS(t.Context(), bpel.LTSOptions{Faults: "auto"})
	require.ErrorContains(t, err, "none, expected or all")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = p.LTS(ctx, bpel.LTSOptions{})
	require.ErrorIs(t, err, context.Canceled)
}
