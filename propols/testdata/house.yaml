extends: [recommended, ./team.yaml]
without: [four-eyes]
platform: camunda8
never-fails: [errors.report, log.* Except log.flush]
assume: ['ora:getPreference("log") = "on"']
durations: {bank.*: 30s, "kind:write": PT1M}
events:
  Broken: failed:* & kind:service
  Odd: (Pick & Pack)
rules:
  - name: faults-are-reported
    never-fails: mail.send
    assume: $a > 1
    durations: {mail.send: 1h30m}
    rule: failed:* & kind:service Except failed:log.* LeadsTo errors.report
  - name: no-write-twice
    for-each: {w: kind:write}
    rule: ${w} IsAbsent After failed:${w}
  - name: everyone-is-called-back
    for-each: {r: kind:async-request}
    rule: ${r} LeadsTo invoke:${r.link}.*
  - receive:client.order LeadsTo reply:client.order Within 2m
  - rule: kind:user & lane:Manager Precedes Pay
    examples: {holds: [["Approve & kind:user & lane:Manager", Pay]]}
  - Request SeparateFrom Approve
  - {responds-to: [b, a], within: P1D, scope: {after: "catch:Timeout"}}
  - {separate-from: [a, b]}
