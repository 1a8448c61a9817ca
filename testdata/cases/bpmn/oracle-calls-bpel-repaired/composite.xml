<composite name="Hiring" xmlns="http://xmlns.oracle.com/sca/1.0">
  <component name="Hire"><implementation.bpmn src="Hire.bpmn"/></component>
  <component name="Screen"><implementation.bpel src="Screen.bpel"/></component>
  <wire><source.uri>Hire/Services.BPEL.Screen.Client.reference</source.uri><target.uri>Screen/client</target.uri></wire>
</composite>
