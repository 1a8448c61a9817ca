durations: {bank.*: 30s}
rules:
  - name: quick-answer
    rule: receive:client.order LeadsTo reply:client.order Within 2m
  - name: answer-in-the-end
    rule: receive:client.order LeadsTo reply:client.order Within 5m
