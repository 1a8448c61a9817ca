# A rule that has a name which the user's file does not define under events is left out.
name: Recommended house rules
rules:
  - name: no-write-twice
    description: A write that has failed may have taken effect, so it is not made again.
    for-each: {w: kind:write}
    rule: ${w} IsAbsent After failed:${w}
  - name: everyone-is-called-back
    description: Whoever starts an asynchronous process hears from it.
    for-each: {r: kind:async-request}
    rule: ${r} LeadsTo invoke:${r.link}.*
  - name: faults-are-reported
    description: Every failure of a call is reported, unless a retry or an operator takes it over.
    never-fails: [Report, kind:assign]
    rule: failed:* & kind:service LeadsTo Report | recovery:*
  - name: a-person-approves-payments
    description: Money moves only after a person has acted.
    rule: kind:user Precedes Payment
  - name: approval-before-payment
    description: Money moves only after an approval.
    rule: Approval Precedes Payment
  - name: four-eyes
    description: Nobody approves their own request.
    rule: Request SeparateFrom Approval
