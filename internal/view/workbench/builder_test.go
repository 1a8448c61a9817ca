package workbench_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/rules"
)

func TestBuildAndSaveARule(t *testing.T) {
	dir := folder(t)
	file := filepath.Join(dir, rules.DefaultName)
	before := read(t, file)
	b := open(t, serve(t, dir))
	b.click("tbody th a", "FaultyPurchase")
	b.click(".tabs button", "Build a rule")
	b.click(".block.leaf", "CollectMoney")
	b.click(".block.leaf", "AwaitDeposit")
	b.sees("#sentence", "Bank.Transfer Precedes Bank.Deposit")
	b.sees("#preview .badge", "violated")

	b.choose("select.pattern", "LeadsTo")
	b.click(".block.leaf", "AnnounceDelivery")
	b.choose("select.scope", "After open")
	b.click(".block.leaf", "TakeOrder")
	b.sees("#sentence", "Bank.Transfer LeadsTo Customer.GetOrderFulfilled After Customer.PlaceOrder")
	b.sees("#breaks", "Customer.PlaceOrder → Bank.Transfer")
	b.sees("#keeps", "Customer.GetOrderFulfilled")

	// Somebody else edits the file meanwhile.
	before += "# a late remark\n"
	require.NoError(t, os.WriteFile(file, []byte(before), 0o600))
	b.click("#save", "")
	b.sees("#notice", "has changed")
	assert.Equal(t, before, read(t, file))

	b.click("#save", "")
	b.sees("#notice", "Saved")
	after := read(t, file)
	assert.Contains(t, after, "rule: Bank.Transfer LeadsTo Customer.GetOrderFulfilled After Customer.PlaceOrder\n")
	assert.Contains(t, after, strings.TrimSuffix(before, "# a late remark\n"))
	assert.Contains(t, after, "# a late remark\n")
	b.sees("#summary", "2 errors")

	b.choose("#kind", "ctl")
	b.do(chromedp.SendKeys("#sentence", "AG (Bank.Deposit -> "))
	b.sees(".mistake", "expected")
	b.do(chromedp.SendKeys("#sentence", "EF end:completed)"))
	b.sees("#preview .badge", "holds")
}

func TestSimulate(t *testing.T) {
	b := open(t, serve(t, folder(t)))
	b.click("tbody th a", "FaultyPurchase")
	b.click(".tabs button", "Simulate")
	for _, step := range []string{"TakeOrder", "CheckOrder: calls", "CheckOrder: the call", "is true", "Confirm: calls"} {
		b.click(".choices button", step)
	}
	b.sees(".rule-states li", "waiting confirmed-then-paid")
	b.click(".choices button", "Confirm: the call")
	b.click(".choices button", "StartWork")
	b.sees(".rule-states li", "broken paid-before-work")
	b.click("button", "Undo")
	b.sees(".rule-states li", "kept so far paid-before-work")
}
