package deploy_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/deploy"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// A script is a component in a language of its own, in which all that can be
// written is a row of steps at the operation "ask".
type script struct{ info system.Info }

func newScript(kinds ...system.Kind) *script {
	root := &system.Activity{Shape: system.Graph, Process: "Bank"}
	s := &script{system.Info{Name: "Bank", File: "/nowhere/bank", Activities: []*system.Activity{root}, Steps: []system.Step{{}}}}
	for i, kind := range kinds {
		port := &system.Port{PartnerLink: "client", Operation: "ask", TwoWay: true, Creates: i == 0}
		at := &system.Activity{ID: i + 1, Parent: root, Process: "Bank", Port: port}
		root.Children, s.info.Activities = append(root.Children, at), append(s.info.Activities, at)
		s.info.Steps = append(s.info.Steps, system.Step{Kind: kind, At: at, Effect: true})
	}
	return s
}

func (s *script) Info() *system.Info                                          { return &s.info }
func (s *script) System(context.Context, system.Query) (system.System, error) { return s, nil }
func (s *script) Start() system.State                                         { return &position{last: len(s.info.Steps) - 1} }
func (s *script) Wire(system.Connections) system.Wired                        { return system.Wired{Model: s} }

func (s *script) Ports() *system.Ports {
	return &system.Ports{
		Name: s.info.Name, File: s.info.File,
		Links:   []system.PartnerLink{{Name: "client", Type: system.QName{Space: "urn:t", Local: "Bank"}, MyRole: "service", Receives: []string{"ask"}, Starts: true}},
		Inbound: []system.Inbound{{Link: "client", Operation: "ask", Starts: true, TwoWay: true}},
	}
}

// A position counts the steps that a script has taken.
type position struct{ taken, loaded, last int }

func (p *position) Moves(buf []system.Move) []system.Move {
	if p.taken == p.last {
		return buf
	}
	return append(buf, system.Move{Step: system.StepID(p.taken + 1)})
}

func (p *position) Apply(system.Move)                        { p.taken++ }
func (p *position) Pack(buf []byte) []byte                   { return append(buf, byte(p.taken)) }
func (p *position) Load(packed []byte)                       { p.taken, p.loaded = int(packed[0]), int(packed[0]) }
func (p *position) Revert()                                  { p.taken = p.loaded }
func (p *position) Outcome() system.Outcome                  { return system.Completed }
func (p *position) Bounded() bool                            { return false }
func (p *position) Waits(buf []system.Wait) []system.Wait    { return buf }
func (p *position) Alerts(buf []system.Alert) []system.Alert { return buf }

func TestAProcessIsComposedWithAComponentOfAnotherLanguage(t *testing.T) {
	process := parse(t, shop(call("Bank", "ask"), send("outside", "ship")))[0]
	alone := modeltest.Runs(t, process, system.NoFaults, -1)
	const asked = "receive:client.go invoke:Bank.ask receive:client.ask "
	for want, bank := range map[string]*script{
		asked + "reply:client.ask invoke:outside.ship": newScript(system.Receive, system.Reply),
		asked + "stuck": newScript(system.Receive),
	} {
		for _, models := range [][]system.Model{{process, bank}, {bank, process}} {
			m, err := deploy.Compose(t.Context(), models, deploy.Options{})
			require.NoError(t, err)
			assert.Equal(t, want, modeltest.Runs(t, m, system.NoFaults, -1))
		}
	}
	assert.Equal(t, alone, modeltest.Runs(t, process, system.NoFaults, -1), "composing leaves the process as it is")
}

func TestAModelWithoutPortsIsRefused(t *testing.T) {
	closed := struct{ system.Model }{newScript(system.Receive)}
	_, err := deploy.Compose(t.Context(), append(parse(t, shop(empty)), closed), deploy.Options{})
	require.ErrorContains(t, err, "/nowhere/bank")
}
