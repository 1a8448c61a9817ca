name: Bookshop rules
rules:
  - name: paid-before-dispatch
    description: No book leaves the warehouse before the bank has booked the money.
    rule: bank.Transfer.booked Precedes warehouse.Ship

  - name: every-order-answered
    description: The customer always hears back.
    rule: Customer/shop.Order LeadsTo Customer/reply:shop.Order

  - name: collector-ends
    description: The collector gets its work done, whatever the others do.
    rule: done:Collector Exists

  - name: can-always-finish
    description: Once a book is held, the order can still come to an end.
    rule: {ctl: "AG (warehouse.Reserve -> AG EF end:completed)"}
