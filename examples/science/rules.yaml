builtins: {safeness: off}
rules:
  - name: long-sequences-get-the-full-scan
    rule: {ctl: 'AG (matches(running, ":job :service :quick") -> !possible("$length > 1000"))'}
  - name: both-formats-can-be-had
    rule: {ctl: 'EF matches(done, ":job :delivers \"xml\", \"gff\"")'}
  - name: converted-before-delivery
    rule: Convert* | "Keep as text" Precedes Deliver
