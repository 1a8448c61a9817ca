// Package scenetest has the scenes on which the scene itself and its drawings are
// tested. It is for the tests of the packages directly below internal/view.
package scenetest

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/view/scene"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const (
	inputs   = "../scene/scenetest/testdata/"
	bookshop = "../../../examples/bookshop/"

	order = `<receive name="Order" partnerLink="client" operation="order" createInstance="yes"/>` + "\n"
	pay   = `<invoke name="Pay" partnerLink="bank" operation="pay"/>` + "\n"
	ship  = `<invoke name="Ship" partnerLink="stock" operation="ship"/>` + "\n"
	idle  = "<empty name='Idle'/>\n"
)

// Golden compares what show makes of each scene with testdata/NAME.extension.
func Golden(t *testing.T, extension string, show func(*testing.T, *scene.Scene) string) {
	const byPort, byName = "invoke:bank.pay Precedes invoke:stock.ship", "Pay Precedes Ship"
	many := strings.Repeat
	wide := "<flow>" + many(idle, 40) + "</flow><if><condition>$a</condition>" + pay +
		many("<elseif><condition>$b</condition>"+idle+"</elseif>", 5) + "</if>"
	for _, c := range []struct {
		name, result, rule string
		paths              []string
	}{
		{"blocks", "rule", byPort, []string{inputs + "blocks.bpel"}},
		{"links", "rule", byPort, []string{inputs + "links.bpel"}},
		{"witness", "rule", "Order Precedes Ship", []string{inputs + "links.bpel"}},
		{"hostile", "rule", byPort, []string{inputs + "hostile.bpel"}},
		{"net", "rule", byName, []string{inputs + "net.pnml"}},
		{"diagram", "builtin/deadlock", byName, []string{inputs + "diagram.bpmn"}},
		{"flow", "builtin/safeness", "", []string{inputs + "flow.bpmn"}},
		{"composition", "builtin/deadlock", "", []string{bookshop + "common", bookshop + "deadlock"}},
		{"dead", "builtin/dead-activity", "", process(t, order+many("<if><condition>false()</condition><empty name='Dead'/></if>\n", 100))},
		{"folded", "rule", byPort, process(t, order+wide+many("<sequence>", 20)+ship+many("</sequence>", 20)+many(idle, 5))},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, file := show(t, check(t, c.paths, c.rule, c.result)), filepath.Join("testdata", c.name+extension)
			if *update {
				require.NoError(t, source.WriteFile(file, []byte(got)))
			}
			want, err := source.ReadFile(file, source.MaxSize)
			require.NoError(t, err)
			assert.Equal(t, strings.ReplaceAll(string(want), "\r", ""), got)
		})
	}
}

func write(t *testing.T, name, text string) string {
	file := filepath.Join(t.TempDir(), name)
	require.NoError(t, source.WriteFile(file, []byte(text)))
	return file
}

func process(t *testing.T, body string) []string {
	const head = `<process name="P" targetNamespace="urn:t" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable">`
	return []string{write(t, "p.bpel", head+"<sequence>\n"+body+"</sequence></process>")}
}

// check returns the scene of one result. Several paths are composed.
func check(t *testing.T, paths []string, rule, name string) *scene.Scene {
	opts := session.Options{Compose: len(paths) > 1, Witness: true}
	if rule != "" {
		opts.Rules = []rules.Source{{Path: write(t, "rules.yaml", "rules:\n  - name: rule\n    rule: "+rule+"\n")}}
	}
	report := session.Check(t.Context(), paths, opts)
	require.Empty(t, report.Errors)
	for _, r := range report.Processes[0].Results {
		if r.Rule == name {
			return scene.OfResult(report.Processes[0].Info, r)
		}
	}
	require.FailNow(t, "there is no result "+name)
	return nil
}
