<?xml version="1.0" encoding="UTF-8"?>
<composite name="Billing" xmlns="http://xmlns.oracle.com/sca/1.0">
  <component name="Invoice"><implementation.bpel src="invoice.bpel"/></component>
  <reference name="ledger">
    <binding.jca config="ledger.jca"/>
    <property name="jca.retry.count">2</property>
  </reference>
  <wire><source.uri>Invoice/ledger</source.uri><target.uri>ledger</target.uri></wire>
</composite>
