package workbench_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/checks"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/testkit/installed"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
)

// visit goes to an address, and waits until the page has drawn it anew.
func (b browser) visit(address string) {
	b.eval("(document.querySelector('main').replaceChildren(), location.hash = " + strconv.Quote(address) + ")")
	_, err := chromedp.Run(b.ctx, chromedp.Poll[bool]("document.querySelector('main').hasChildNodes()", chromedp.WithPollingInterval(10*time.Millisecond)))
	require.NoError(b, err, address)
}

func TestEveryCheckOpensOnItsCulprit(t *testing.T) {
	const dir = "../../../examples/checks"
	r := session.Check(t.Context(), []string{dir}, session.Options{})
	b, seen := openPage(t, r, report.Options{Source: report.AllSource}), map[string]bool{}
	for _, p := range r.Processes {
		for _, res := range p.Results {
			if res.Lead == nil || !strings.HasPrefix(filepath.Base(p.File), strings.TrimPrefix(res.Rule, "builtin/")+".") {
				continue
			}
			seen[res.Rule] = true
			b.visit("file=" + p.File + "&rule=" + res.Rule)
			b.sees("#message", res.Lead.Message)
			lit := b.eval(`document.querySelector('.current[data-tone="decisive"]')?.dataset.id`)
			id, err := strconv.Atoi(lit)
			require.NoError(t, err, "%s lights nothing", res.Rule)
			culprit := p.Info.Activities[id]
			if res.Lead.Activity != nil && res.Lead.Activity.Parent != nil {
				assert.Same(t, res.Lead.Activity, culprit, res.Rule)
			}
			assert.Equal(t, strconv.Itoa(culprit.Line), b.eval("document.querySelector('.code .lit .number').textContent"), res.Rule)
		}
	}
	for _, name := range checks.Names() {
		assert.True(t, seen["builtin/"+name] || name == checks.FitsModel, "%s has no example", name)
	}
}

func TestTokensFollowTheSteps(t *testing.T) {
	b := openReport(t, []string{"../scene/scenetest/testdata/flow.bpmn", "../scene/scenetest/testdata/diagram.bpmn"}, session.Options{})
	const tokens = "[...document.querySelectorAll('.token')].map(e => e.textContent || 1)"
	b.visit("file=../scene/scenetest/testdata/flow.bpmn&rule=builtin/safeness")
	b.sees("#tokens", "2 on the flow to Ship")
	assert.Equal(t, "2", b.eval(tokens))
	b.click("#back", "")
	assert.Equal(t, "1,1", b.eval(tokens))

	b.visit("file=../scene/scenetest/testdata/diagram.bpmn&rule=builtin/deadlock")
	b.sees(".waits", `waits for a token from "Delivery"`)
	b.click("#back", "")
	assert.Equal(t, "0", b.eval("document.querySelectorAll('.waits').length"))
}

func TestARunIntoAnotherFile(t *testing.T) {
	const dir = "../../../testdata/cases/bpmn/call-error-across-files"
	b := openReport(t, []string{dir}, withRules(t, t.TempDir(), "rules: [Check IsAbsent]"))
	b.visit("file=" + dir + "/main.bpmn")
	b.sees(`.current[data-tone="decisive"]`, "Check")
	b.sees(".source .bar", "kid.bpmn")
	b.sees("#tokens", "1 on the flow to Fine")
}

// calls writes a process, on one line, that makes calls with these names.
func calls(t *testing.T, file string, names ...string) {
	text := `<process name="P" targetNamespace="urn:t" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"><sequence>` +
		`<receive name="Order" partnerLink="client" operation="order" createInstance="yes"/><flow>`
	for _, name := range names {
		text += `<invoke name="` + name + `" partnerLink="bank" operation="pay"/>`
	}
	require.NoError(t, os.WriteFile(file, []byte(text+"</flow></sequence></process>"), 0o600))
}

func withRules(t *testing.T, dir, text string) session.Options {
	require.NoError(t, os.WriteFile(filepath.Join(dir, "rules.yaml"), []byte(text), 0o600))
	opts := rulesIn(dir, "rules.yaml")
	opts.NoBuiltins = true
	return opts
}

func TestTheAddressKeepsThePlace(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "p.bpel")
	calls(t, file, "PayA", "PayB", "PayC")
	b := openReport(t, []string{dir}, withRules(t, dir, `rules: [{name: unpaid, rule: "invoke:bank.pay IsAbsent"}, {name: ordered, rule: Order Exists}]
waivers: [{rule: unpaid, activity: PayA, reason: Insured., expires: 2999-01-01}]`))
	b.do(chromedp.SendKeys("#filter", "unp"))
	b.choose("#show", "violated")
	b.click("td a", "✗2+1")
	b.sees(".code .lit", "PayB")
	b.choose("#finding", b.eval("document.querySelector('#finding').options[1].value"))
	assert.NotContains(t, b.eval("[...document.querySelectorAll('.code .lit')].map(e => e.textContent)"), "PayB", "its neighbour on the line")
	b.sees(".code .lit", "PayC")
	b.do(chromedp.KeyEvent(kb.Home), chromedp.KeyEvent(kb.ArrowRight))
	b.sees("#position", "Step 2 of")
	b.eval("document.querySelector('.pane').focus()")
	b.do(chromedp.KeyEvent(kb.ArrowRight), chromedp.Reload())
	b.sees("#position", "Step 2 of")
	b.sees("#finding :checked", "2 of 3")

	b.eval("history.back()")
	b.sees("#finding :checked", "1 of 3")
	b.click("#all", "")
	b.sees("#show :checked", "Violations")
	assert.Equal(t, "unp", b.eval("document.querySelector('#filter').value"))

	b.visit("file=" + file + "&rule=unpaid&finding=3")
	b.sees("#accepted", "waived until 2999-01-01: Insured.")
	for address, says := range map[string]string{
		"file=" + file + "&rule=gone": "the rule “gone”", "file=" + file + "&rule=unpaid&finding=9": "does not have", "file=gone.bpel": "gone.bpel, which has no results",
	} {
		b.visit(address)
		b.sees("#message, #notice", says)
	}
}

// print returns the text of the page as Chromium prints it, without white space.
func (b browser) print() string {
	pdf, err := chromedp.Run(b.ctx, chromedp.PrintToPDF(chromedp.PDFPaper(chromedp.PaperA4)))
	require.NoError(b, err)
	reader := exec.CommandContext(b.ctx, installed.Program(b, "pdftotext"), "-raw", "-", "-")
	reader.Stdin = strings.NewReader(string(pdf))
	text, err := reader.Output()
	require.NoError(b, err)
	return regexp.MustCompile(`Page \d+ of \d+|\s`).ReplaceAllString(string(text), "")
}

func TestThePrintoutIsComplete(t *testing.T) {
	const processes, rules = 205, 65 // more than the table on the screen starts with
	dir, text := t.TempDir(), "rules:\n  - {name: unpaid, rule: Pay IsAbsent}\n"
	for i := range processes {
		calls(t, filepath.Join(dir, fmt.Sprintf("p%03d.bpel", i)), "Pay")
	}
	for i := range rules {
		text += fmt.Sprintf("  - {name: rule-%d-end, rule: Order IsAbsent, applies-to: [p204.bpel]}\n", i)
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "torn.bpel"), []byte("<process"), 0o600))
	r := session.Check(t.Context(), []string{dir}, withRules(t, dir, text+"waivers: [{rule: unpaid, file: p007.bpel, reason: Insured., expires: 2999-01-01}]"))
	b := openPage(t, r, report.Options{})
	b.click(".problems summary", "1 error")
	assert.Equal(t, "false", b.eval("document.querySelector('.problems details').open"))

	paper := b.print()
	for _, p := range r.Processes {
		assert.Contains(t, paper, p.File+p.SHA256)
	}
	for i := range rules {
		assert.Equal(t, 2, strings.Count(paper, fmt.Sprintf("rule-%d-end", i)), "once with its text, and once with its finding")
	}
	assert.Equal(t, processes+rules, strings.Count(paper, "error,line1:"))
	for _, part := range []string{"1unreadable", "torn.bpel", "1waived", "waiveduntil2999-01-01:Insured.", "PayIsAbsent", r.Inputs[0].SHA256, "no-builtins:true", "Endoftheattestation"} {
		assert.Contains(t, paper, part)
	}
	assert.Regexp(t, `Date\d{4}-\d\d-\d\d`, paper)
}
