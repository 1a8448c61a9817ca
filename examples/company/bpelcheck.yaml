# Six house rules. Each is broken by one process, whose first comment says how.
never-fails: [errors.report, client.failed]
durations: {credit.*: 30s, stock.*: 10s}
rules:
  - name: faults-are-reported
    applies-to: ["**/*.bpel"]
    rule: failed:* & kind:service Except failed:log.* LeadsTo errors.report | recovery:*
  - name: everyone-is-called-back
    for-each: {r: kind:async-request}
    rule: ${r} LeadsTo invoke:${r.link}.*
  - name: no-write-twice
    for-each: {w: kind:write}
    rule: ${w} IsAbsent After failed:${w}
  - name: approval-before-payment
    rule: kind:user & lane:Manager Precedes Pay
  - name: four-eyes
    rule: Request SeparateFrom Approve
  - name: reply-in-time
    rule: receive:client.order LeadsTo reply:client.order Within 2m
