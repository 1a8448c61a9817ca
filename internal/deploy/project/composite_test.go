package project_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
)

const shop = `<composite name="Shop" xmlns:t="urn:t">
<component name="Order"><implementation.bpel src="BPEL\order.bpel"/>
  <property name="bpel.config.transaction"> requiresNew </property>
  <business-events><subscribe name="t:Paid" consistency="guaranteed"><filter/></subscribe></business-events></component>
<reference name="db"><binding.jca config="db.jca"/>
  <property name="jca.retry.count">4</property><property name="jca.retry.interval">2</property></reference>
<reference name="byService"><binding.ws location="http://h/soa-infra/services/default/Bank!1.0/ep?WSDL"/></reference>
<reference name="byDocument"><binding.ws port="urn:t#wsdl.endpoint(ep/p)" location="http://h/soa-infra/services/default/Bank/b.wsdl"/></reference>
<reference name="byFile"><binding.ws port="urn:t#wsdl.endpoint(s/p)" location="bank.wsdl"/></reference>
<reference name="direct"><binding.direct address="soadirect:/default/Bank/ep"/></reference>
<reference name="moved"><binding.ws location="http://h/soa-infra/services/default/Bank/ep?WSDL">
  <property name="endpointURI">https://partner.example/pay</property></binding.ws></reference>
<reference name="gone"><binding.ws location="http://h/soa-infra/services/default/Post/ep?WSDL"/></reference>
<reference name="abstract"><binding.ws location="oramds:/apps/none.wsdl"/></reference>
<wire><source.uri>Order/store</source.uri><target.uri>db</target.uri></wire>
</composite>`

func TestComposite(t *testing.T) {
	f := enter(t, files{
		"Shop/composite.xml": shop, "Shop/BPEL/Order.bpel": "",
		"Shop/Order.componentType": `<componentType><property name="bpel.preference.mail">Y</property>
			<reference name="store"><interface.wsdl interface="urn:t#wsdl.interface(Db)"/></reference></componentType>`,
		"Shop/db.jca": `<adapter-config adapter="DB">
			<endpoint-interaction operation="find"><interaction-spec className="x.DBPureSQLInteractionSpec"><property name="SqlString" value=" SELECT 1"/></interaction-spec></endpoint-interaction>
			<endpoint-interaction operation="merge"><interaction-spec className="x.DBWriteInteractionSpec"/></endpoint-interaction>
			<endpoint-interaction operation="run"><interaction-spec className="x.DBStoredProcedureInteractionSpec"/></endpoint-interaction></adapter-config>`,
		"Shop/bank.wsdl":     `<definitions><service><port name="p"><address location="http://h/soa-infra/services/default/Bank/ep"/></port></service></definitions>`,
		"Bank/composite.xml": `<composite name="Bank"><service name="other"/><service name="ep"/></composite>`,
		"Bad/composite.xml":  `<composite>`,
	})
	components := f.Components("Shop/BPEL/Order.bpel")
	require.Len(t, components, 1)
	c := components[0]
	assert.Equal(t, "requiresNew", c.Config("transaction").Value)
	assert.Equal(t, 3, c.Config("transaction").Line)
	assert.Equal(t, "Y", c.Preference("mail").Value)
	assert.Equal(t, project.Name{Space: "urn:t", Local: "Db"}, c.References[0].Interface)
	assert.Equal(t, project.Name{Space: "urn:t", Local: "Paid"}, c.Subscribes[0].Name)
	assert.True(t, c.Subscribes[0].Filtered)

	db := c.Outward("store")
	assert.Equal(t, 4, db.Retry().Count)
	assert.Equal(t, 2*time.Second, db.Retry().Interval)
	access := map[string]project.Access{}
	for _, op := range f.Operations(db) {
		access[op.Name] = op.Access
	}
	assert.Equal(t, map[string]project.Access{"find": project.Reads, "merge": project.Writes, "run": project.MayWrite}, access)

	for name, want := range map[string]project.Reach{
		"db": project.Outside, "moved": project.Outside, "gone": project.Absent, "abstract": project.Unknown,
		"byService": project.Inside, "byDocument": project.Inside, "byFile": project.Inside, "direct": project.Inside,
	} {
		d := f.Destination(c.Composite.Reference(name))
		assert.Equal(t, want, d.Reach, name)
		if d.Reach == project.Inside {
			assert.Same(t, f.Composite("Bank/p.bpel").Service("ep"), d.Services[0], name)
		}
	}
	assert.ErrorContains(t, f.Composite("Bad/p.bpel").Err, "composite.xml:1")
}

func TestPolicies(t *testing.T) {
	const bindings = `<faultPolicyBindings><composite faultPolicy="all"/><component faultPolicy="own"><name>Order</name></component>
		<reference faultPolicy="db"><name>db</name></reference><reference faultPolicy="db"><name>link</name></reference></faultPolicyBindings>`
	const named = `<composite><property name="oracle.composite.faultPolicyFile"> oramds:/apps/a/p.xml </property>
		<component name="P"><implementation.bpel src="p.bpel"/></component></composite>`
	f := enter(t, files{
		"Shop/composite.xml": shop, "Shop/fault-bindings.xml": bindings, "Shop/BPEL/order.bpel": "",
		"Shop/fault-policies.xml": `<faultPolicies xmlns:x="urn:x"><faultPolicy id="all"/><faultPolicy id="own"/><faultPolicy id="db">
			<Conditions><faultName name="x:down"><condition><test>$fault.code=1</test><action ref="again"/></condition>
			<condition><action ref="misspelt"/></condition></faultName></Conditions>
			<Actions><Action id="again"><retry><retryCount>3</retryCount><exponentialBackoff/><retryFailureAction ref="java"/></retry></Action>
			<Action id="java"><javaAction defaultAction="stop"><returnValue ref="again"/></javaAction></Action>
			<Action id="stop"><abort/></Action></Actions></faultPolicy></faultPolicies>`,
		"Lost/composite.xml": named, "Lost/fault-bindings.xml": bindings,
		"Unbound/composite.xml": named, "Unbound/fault-bindings.xml": `<faultPolicyBindings><service faultPolicy="x"/></faultPolicyBindings>`,
	})
	c := f.Components("Shop/BPEL/order.bpel")[0]
	ids := func(reference string) (ids []string) {
		bound, missing := f.Policies(c, reference)
		assert.Empty(t, missing)
		for _, b := range bound {
			ids = append(ids, b.ID)
		}
		return ids
	}
	assert.Equal(t, []string{"db", "own", "all"}, ids("store"))
	assert.Equal(t, []string{"own", "all"}, ids("bank"))

	bound, _ := f.Policies(c, "store")
	tested, misspelt := bound[0].Conditions[0], bound[0].Conditions[1]
	assert.Equal(t, project.Name{Space: "urn:x", Local: "down"}, tested.Fault)
	assert.Equal(t, "$fault.code=1", tested.Test)
	assert.Equal(t, project.Retry{Place: tested.Action.Place, Count: 3, Interval: -1, Backoff: 2}, tested.Action.Retry)
	assert.Same(t, tested.Action, tested.Action.OnFailure.Choices[0])
	assert.Equal(t, project.Abort, tested.Action.OnFailure.Choices[1].Kind)
	assert.Equal(t, project.Undefined, misspelt.Action.Kind)

	_, missing := f.Policies(f.Components("Lost/p.bpel")[0], "bank")
	require.Len(t, missing, 1)
	assert.Equal(t, "oramds:/apps/a/p.xml", missing[0].Location)
	_, missing = f.Policies(f.Components("Unbound/p.bpel")[0], "bank")
	assert.Empty(t, missing)
}
