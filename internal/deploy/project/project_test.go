package project_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
)

type files map[string]string

// enter writes the files into a new working folder.
func enter(t *testing.T, fs files) *project.Finder {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range fs {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
	}
	return project.NewFinder(project.Options{})
}

func TestLocate(t *testing.T) {
	enter(t, files{
		"trunk/app/P/composite.xml": "", "trunk/app/P/WSDLs/Own File.wsdl": "",
		"trunk/mds/apps/common/log.wsdl": "", "tags/1/mds/apps/common/log.wsdl": "",
		"trunk/other/log.wsdl": "", "shared/Types/v1/order.wsdl": "", "elsewhere/common/log.wsdl": "",
		"trunk/app/P/SCA-INF/apps/common/built.wsdl": "",
		"trunk/app/.adf/META-INF/adf-config.xml": `<adf-config><namespace path="/soa" metadata-store-usage="u"/>
			<metadata-store-usage id="u"><metadata-store><property name="metadata-path" value="../../.store"/>
			<property name="partition-name" value="seed"/></metadata-store></metadata-store-usage></adf-config>`,
		".store/seed/soa/task.wsdl": "", "trunk/Bank/SOA/WSDLs/bank.wsdl": "",
		"trunk/Bank/SOA/composite.xml": `<composite name="Bank" xmlns:ui="urn:ui"><service name="ep" ui:wsdlLocation="WSDLs/bank.wsdl"/>
			<service name="loop" ui:wsdlLocation="http://h/soa-infra/services/default/Bank/loop?WSDL"/></composite>`,
	})
	f := project.NewFinder(project.Options{})
	const from = "trunk/app/P/composite.xml"
	for location, want := range map[string]string{
		`wsdls\own%20file.wsdl`:            "trunk/app/P/WSDLs/Own File.wsdl",
		`WSDLs\Own%20File.wsdl`:            "trunk/app/P/WSDLs/Own File.wsdl",
		"oramds:/apps/common/log.wsdl":     "trunk/mds/apps/common/log.wsdl",
		" oramds:///apps/common/log.wsdl ": "trunk/mds/apps/common/log.wsdl",
		"oramds:/apps/Types/v1/order.wsdl": "shared/Types/v1/order.wsdl",
		"oramds:/apps/Types/v2/order.wsdl": "",
		"oramds:/apps/order.wsdl":          "",
		"oramds:/apps/common/built.wsdl":   "",
		"oramds:/soa/task.wsdl":            ".store/seed/soa/task.wsdl",
		"https://partner.example/log.wsdl": "",

		"http://h/soa-infra/services/default/Bank/ep?WSDL":                   "trunk/Bank/SOA/WSDLs/bank.wsdl",
		"http://h/soa-infra/services/default/Bank!1.0*soa_1/WSDLs/bank.wsdl": "trunk/Bank/SOA/WSDLs/bank.wsdl",
		"http://h/soa-infra/services/default/Bank/loop?WSDL":                 "",
	} {
		assert.Equal(t, want, filepath.ToSlash(f.Locate(from, location)), location)
	}
	assert.Equal(t, "tags/1/mds/apps/common/log.wsdl", filepath.ToSlash(f.Locate("tags/1/app/p.bpel", "oramds:/apps/common/log.wsdl")))
	assert.Equal(t, "trunk/other/log.wsdl", filepath.ToSlash(f.Namesakes(from, "http://h/other/log?wsdl")[0]))

	mapped := project.NewFinder(project.Options{Map: map[string]string{"oramds:/apps": "elsewhere"}})
	assert.Equal(t, "elsewhere/common/log.wsdl", filepath.ToSlash(mapped.Locate(from, "oramds:/apps/common/log.wsdl")))

	confined := project.NewFinder(project.Options{Root: "trunk/app"})
	for _, location := range []string{"oramds:/apps/common/log.wsdl", "oramds:/soa/task.wsdl", "../../other/log.wsdl"} {
		assert.Empty(t, confined.Locate(from, location), location)
	}
}

func TestRepository(t *testing.T) {
	f := enter(t, files{"a/.git/HEAD": "", "a/b/p.bpel": "", "c/d/p.bpel": ""})
	assert.Equal(t, "a", f.Repository("a/b/p.bpel"))
	assert.Equal(t, ".", f.Repository("c/d/p.bpel"))
	t.Chdir("a")
	assert.Equal(t, filepath.FromSlash("../c"), project.NewFinder(project.Options{Paths: []string{"../c"}}).Repository("../c/d/p.bpel"))
}

func TestDeploymentSuitcaseAndModule(t *testing.T) {
	f := enter(t, files{
		"ode/deploy.xml": `<deploy xmlns:t="urn:t"><process name="t:P"><invoke partnerLink="bank"><service name="t:Bank" port="p"/>
			<failureHandling><retryFor>2</retryFor><faultOnFailure>true</faultOnFailure></failureHandling></invoke></process></deploy>`,
		"old/bpel.xml": `<BPELSuitcase><BPELProcess id="P" src="p.bpel"><partnerLinkBindings><partnerLinkBinding name="bank">
			<property name="retryMaxCount">3</property></partnerLinkBinding></partnerLinkBindings></BPELProcess></BPELSuitcase>`,
		"bw/a/META-INF/MANIFEST.MF": "Bundle-SymbolicName: a\r\nTIBCO-BW-Edition: bwe\r\nRequire-Capability: com.tibco.bw.module; filter:=\"(&(name=b)(version=1))\",\r\n com.tibco.bw.mod\r\n ule; filter:=\"(name=c)\"\r\n",
		"bw/b/META-INF/MANIFEST.MF": "Bundle-SymbolicName: b\nTIBCO-BW-Edition: bwe\n", "bw/a/Processes/x/P.bwp": "",
	})
	call := f.Deployment("ode/p.bpel").Processes[0].Invokes[0]
	assert.Equal(t, project.Name{Space: "urn:t", Local: "Bank"}, call.Service)
	assert.Equal(t, 2, call.Failure.Count)
	assert.True(t, call.Failure.FaultOnFailure)
	assert.Equal(t, 3, f.Suitcase("old/p.bpel").Processes[0].Links[0].Retry().Count)
	assert.Nil(t, f.Suitcase("ode/p.bpel"))

	found, missing := f.Required(f.Module("bw/a/Processes/x/P.bwp"))
	require.Len(t, found, 1)
	assert.Equal(t, filepath.FromSlash("bw/b"), found[0].Folder)
	assert.Equal(t, []string{"c"}, missing)
}
