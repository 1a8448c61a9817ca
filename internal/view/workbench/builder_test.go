package workbench_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/rules"
)

func write(t *testing.T, path, text string) {
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

// enter replaces the text of a field, which it leaves with the focus.
func (b browser) enter(selector, text string) {
	b.eval("(e => { e.focus(); e.value = " + strconv.Quote(text) + "; e.dispatchEvent(new Event('input')) })(document.querySelector(" + strconv.Quote(selector) + "))")
}

func openTab(t *testing.T, dir, tab string) browser {
	b := open(t, serve(t, dir))
	b.click("tbody th a", "FaultyPurchase")
	b.click(".tabs button", tab)
	return b
}

func TestBuildEditAndRemoveARule(t *testing.T) {
	t.Parallel()
	dir := folder(t)
	file := filepath.Join(dir, rules.DefaultName)
	write(t, filepath.Join(dir, "other.bpel"), strings.Replace(read(t, filepath.Join(dir, "faulty.bpel")), "FaultyPurchase", "Other", 1))
	before := read(t, file)
	b := openTab(t, dir, "Build a rule")
	b.click(".block.leaf", "CollectMoney")
	b.click(".block.leaf", "AwaitDeposit")
	b.sees("#sentence", "Bank.Transfer Precedes Bank.Deposit")
	b.sees("#preview .badge", "violated")

	const sentence = "Bank.Transfer LeadsTo Customer.GetOrderFulfilled After Customer.PlaceOrder"
	b.choose("select.pattern", "LeadsTo")
	b.click(".block.leaf", "AnnounceDelivery")
	b.choose("select.scope", "After open")
	b.click(".block.leaf", "TakeOrder")
	b.sees("#sentence", sentence)
	b.sees("#breaks", "Customer.PlaceOrder → Bank.Transfer")
	b.enter("#name", "mine")

	before += "# a late remark\n"
	write(t, file, before)
	b.sees("#save:enabled", "Save")
	b.eval("(e => [e.click(), e.click()])(document.querySelector('#save'))")
	b.sees("#notice", "Saved the rule “mine”")
	assert.Equal(t, 1, strings.Count(read(t, file), "rule: "+sentence+"\n"))

	// It is widened, while somebody else changes it.
	const item = ".saved li:last-child button"
	b.click(".tabs button", "Rules")
	b.sees(".saved li:last-child", "only faulty.bpel · violated in 1")
	b.click(item, "Edit")
	b.choose("#applies", "all")
	b.sees("#reach summary", "It applies to 2 processes: violated in 2")
	write(t, file, strings.Replace(read(t, file), "name: mine", "name: mine\n    severity: note", 1))
	b.sees(".mistake", "Somebody has changed this rule")
	b.click("#accept", "")
	b.click("#save", "")
	b.sees("#notice", "Saved")
	assert.Contains(t, read(t, file), "- name: mine\n    rule: "+sentence+"\n")

	b.click(".tabs button", "Rules")
	b.sees(".saved li:last-child", "mine"+sentence)
	b.sees(".saved li:last-child", "violated in 2")
	b.eval("window.confirm = () => true")
	b.click(item, "Remove")
	b.sees(".notice", "Removed")
	assert.Equal(t, before, read(t, file))

	b.click("button", "New rule")
	b.choose("#kind", "ctl")
	b.enter("#sentence", "AG (Bank.Deposit -> ")
	b.sees(".mistake", "expected")
	b.do(chromedp.SendKeys("#sentence", "EF end:completed)"))
	b.sees("#preview .badge", "holds")
}

func TestDraftAndWalkSurvive(t *testing.T) {
	t.Parallel()
	dir := folder(t)
	file, moved := filepath.Join(dir, "faulty.bpel"), filepath.Join(dir, "moved.bpel")
	text := read(t, file)
	b := openTab(t, dir, "Simulate")
	for _, step := range []string{"TakeOrder", "CheckOrder: calls", "CheckOrder: the call", "is true", "Confirm: calls"} {
		b.click(".choices button", step)
	}
	b.sees(".rule-states li", "waiting confirmed-then-paid")
	b.click(".choices button", "Confirm: the call")
	b.click(".choices button", "StartWork: calls")
	b.sees(".rule-states li", "broken paid-before-work")
	b.click("button", "Undo")
	b.sees(".rule-states li", "kept so far paid-before-work")

	b.click(".tabs button", "Build a rule")
	b.enter(".slot", "Bank.*")
	b.click(".block.leaf", "StartWork")
	b.sees("#hint", "To replace what you typed")
	b.enter("#sentence", "TakeOrder Precedes")
	b.click(".block.leaf", "CollectMoney")
	b.enter("#name", "half a na")
	const fields = "[document.querySelector('#sentence').value, document.querySelector('#name').value]"
	const draft = "TakeOrder Precedes Bank.Transfer ,half a na"
	b.eval("window.field = document.activeElement")
	kept := func(change string) {
		assert.Equal(t, draft+",true", b.eval("["+fields+", field.isConnected && field === document.activeElement]"), change)
	}

	write(t, file, strings.Replace(text, `<invoke name="CollectMoney"`, `<empty name="Added"/><invoke name="CollectMoney"`, 1))
	b.sees(".block.leaf", "Added")
	kept("changed")
	require.NoError(t, os.Rename(file, moved))
	b.sees("header", "moved.bpel")
	kept("renamed")
	require.NoError(t, os.Remove(moved))
	b.sees(".problems", "is gone")
	kept("deleted")
	write(t, moved, strings.Replace(text, `name="Confirm"`, `name="Agree"`, 1))
	b.sees(".block.leaf", "Agree")
	kept("restored")

	// Another tab of the browser has stored a draft of its own.
	b.eval("Object.keys(localStorage).forEach(key => localStorage.setItem(key, 'null'))")
	b.do(chromedp.Reload())
	b.sees("#preview .badge", "holds")
	assert.Equal(t, draft, b.eval(fields), "reloaded")
	b.click(".tabs button", "Simulate")
	b.sees("#lost", "step 5 of your 6")
	write(t, moved, strings.Replace(text, `<invoke name="CollectMoney"`, `<empty name="Added"/><invoke name="CollectMoney"`, 1))
	b.sees(".steps .now", "Confirm the call")
	b.click(".tabs button", "Build a rule")
	b.enter("#description", "")
	b.eval("sessionStorage.clear()") // as in a tab that is opened later
	b.do(chromedp.Reload())
	b.sees("#sentence", "TakeOrder Precedes")
	b.choose("#kind", "form")
	assert.Equal(t, "Bank.*", b.eval("document.querySelector('.slot').value"))

	// Typed names get quotes where they need them.
	b.choose("select.pattern", "IsAbsent")
	for typed, want := range map[string]string{
		"Check the order":                    `"Check the order"`,
		"done:Pay (late) | Before":           `done:"Pay (late)" | "Before"`,
		"kind:user & lane:Back office":       `kind:user & lane:"Back office"`,
		`failed:* Except "A | B" Except R&D`: `failed:* Except "A | B" Except R&D`,
		"(A And B)":                          "(A And B)",
	} {
		b.enter(".slot", typed)
		assert.Equal(t, want+" IsAbsent", b.eval("document.querySelector('#sentence').value"))
	}

	b.click("header a", "All processes")
	b.do(chromedp.SendKeys("#filter", "purch"))
	b.eval("window.field = document.activeElement")
	write(t, file, strings.Replace(text, "FaultyPurchase", "SecondPurchase", 1))
	b.sees("tbody th", "SecondPurchase")
	assert.Equal(t, "purch,true", b.eval("[field.value, field === document.activeElement]"))
}
