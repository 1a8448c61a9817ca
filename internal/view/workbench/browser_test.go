package workbench_test

import (
	"bytes"
	"context"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/testkit/installed"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
	"github.com/bpelcheck/bpelcheck/internal/view/workbench"
)

// A browser is one tab of a headless Chromium. An error in its script fails the test.
type browser struct {
	testing.TB
	ctx context.Context
}

func open(t testing.TB, url string) browser {
	program := installed.Program(t, "chromium")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.NoSandbox,
		chromedp.WindowSize(1400, 900), chromedp.WSURLReadTimeout(2*time.Minute))
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	require.NoError(t, chromedp.Listen(ctx, func(event any) {
		if e, ok := event.(*runtime.EventExceptionThrown); ok {
			t.Error(e.ExceptionDetails.Text, e.ExceptionDetails.Exception.Description)
		}
	}))
	b := browser{t, ctx}
	b.do(chromedp.Navigate(url))
	return b
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	require.NoError(b, chromedp.Do(b.ctx, actions...))
}

func (b browser) eval(script string) string {
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")"))
	require.NoError(b, err)
	return result
}

// sees waits until the elements that a selector finds have a text among theirs.
func (b browser) sees(selector, text string) {
	b.Helper()
	script := "[...document.querySelectorAll(" + strconv.Quote(selector) + ")].map(e => e instanceof HTMLTextAreaElement ? e.value : e.textContent).join(' | ')"
	for deadline := time.Now().Add(30 * time.Second); !strings.Contains(b.eval(script), text) && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	require.Contains(b, b.eval(script), text, selector)
}

// click waits for an enabled element that has a text, and clicks it.
func (b browser) click(selector, text string) {
	b.Helper()
	find := "[...document.querySelectorAll(" + strconv.Quote(selector) + ")].find(e => !e.disabled && e.textContent.includes(" + strconv.Quote(text) + "))"
	_, err := chromedp.Run(b.ctx, chromedp.Poll[bool]("(e => e ? e.click() ?? true : false)("+find+")", chromedp.WithPollingInterval(20*time.Millisecond)))
	require.NoError(b, err, "%s with %q", selector, text)
}

func (b browser) choose(selector, value string) {
	b.eval("(e => { e.value = " + strconv.Quote(value) + "; e.dispatchEvent(new Event('change')) })(document.querySelector(" + strconv.Quote(selector) + "))")
}

// folder copies the faulty purchase, and edits its files.
func folder(t *testing.T, edits ...string) string {
	dir := t.TempDir()
	for from, to := range map[string]string{"faulty.bpel": "faulty.bpel", "purchase.wsdl": "purchase.wsdl", "rules.yaml": rules.DefaultName} {
		text := strings.NewReplacer(edits...).Replace(read(t, "../../../examples/purchase/"+from))
		require.NoError(t, os.WriteFile(filepath.Join(dir, to), []byte(text), 0o600))
	}
	return dir
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func openReport(t testing.TB, paths []string, opts session.Options) browser {
	return openPage(t, session.Check(t.Context(), paths, opts), report.Options{})
}

func openPage(t testing.TB, r *result.Report, opts report.Options) browser {
	var page bytes.Buffer
	require.NoError(t, workbench.HTML(&page, r, opts))
	file := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.WriteFile(file, page.Bytes(), 0o600))
	return open(t, "file://"+file)
}

func rulesIn(dir, name string) session.Options {
	return session.Options{Rules: []rules.Source{{Path: filepath.Join(dir, name)}}}
}

func serve(t *testing.T, dir string) string {
	s, err := workbench.NewServer(dir, session.Options{})
	require.NoError(t, err)
	server := httptest.NewServer(s.Handler())
	t.Cleanup(server.Close)
	return s.Address(server.Listener.Addr())
}

func TestStepThroughAViolation(t *testing.T) {
	const dir = "../../../examples/purchase"
	b := openReport(t, []string{dir}, rulesIn(dir, "rules.yaml"))
	b.do(chromedp.SendKeys("#filter", "faulty paid-before"))
	assert.Equal(t, "1,1", b.eval("['.matrix tbody tr', '.matrix tbody td'].map(s => document.querySelectorAll(s).length)"))
	b.click("td.error a", "✗")
	b.sees("#message", "StartOrderProcessing happens without an earlier Bank.Deposit")
	b.sees(".block.current", "StartWork")
	b.sees(".code .lit", `name="StartWork"`)

	b.do(chromedp.KeyEvent(kb.Home))
	b.sees(".block.current", "TakeOrder")
	b.do(chromedp.KeyEvent(kb.ArrowRight), chromedp.KeyEvent(kb.ArrowRight))
	b.sees("#position", "Step 3 of")
	b.sees(".code .lit", `name="CheckOrder"`)
	b.sees("#values", "$check.value = 'accepted'")
	b.click("#back", "")
	b.sees("#position", "Step 2 of")

	b.click("button", "Fold all")
	b.do(chromedp.KeyEvent("v"))
	b.sees(".block.leaf.current", "StartWork")
}

func TestLanesOfAComposition(t *testing.T) {
	const dir = "../../../examples/bookshop"
	opts := rulesIn(dir, "rules.yaml")
	opts.Compose = true
	b := openReport(t, []string{dir + "/common", dir + "/deadlock"}, opts)
	b.click("td.error a", "✗")
	b.sees(".steps th", "Shop | Warehouse | Payment | Bank")
	b.do(chromedp.KeyEvent(kb.Home))
	b.sees("#waiting", "reply:customer.order")
}

func TestDeadlockOpensOnItsCulprit(t *testing.T) {
	const dir = "../../../examples/bookshop"
	b := openReport(t, []string{dir + "/common", dir + "/deadlock"}, session.Options{Compose: true})
	b.click("td.error a", "✗")
	b.choose("#rule", "builtin/deadlock")
	b.sees(`.block.current[data-tone="decisive"]`, "payment.paid")
	b.sees(".code .lit .number", "17")
	b.do(chromedp.KeyEvent(kb.Home))
	b.sees("#position", "Step 1 of")
	assert.Equal(t, "0", b.eval(`document.querySelectorAll('[data-tone="decisive"]').length`))
}

func TestFlowCanBeTheCulprit(t *testing.T) {
	b := openReport(t, []string{"../scene/scenetest/testdata/flow.bpmn"}, session.Options{})
	b.click("td a", "")
	b.choose("#rule", "builtin/safeness")
	b.sees(`.arrow.current[data-tone="decisive"]`, "twice")
	b.sees(".code .lit", `id="twice"`)
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `</script><img src=x onerror="document.title='taken'"><b>`
	escaped := strings.NewReplacer("<", "&lt;", `"`, "&quot;").Replace(markup)
	dir := folder(t, `name="StartWork"`, `name="`+escaped+`"`, `"FaultyPurchase"`, `"`+escaped+`"`, "Work starts once", markup)
	b := openReport(t, []string{dir}, rulesIn(dir, rules.DefaultName))
	b.sees("tbody th", markup)
	b.click("td.error a", "✗")
	for _, selector := range []string{".block.current", ".steps .now", ".panel p", "header"} {
		b.sees(selector, markup)
	}
	assert.Equal(t, "bpelcheck,0", b.eval("[document.title, document.querySelectorAll('img, b').length]"))
}

func BenchmarkOpenLargeReport(b *testing.B) {
	const corpus = "../../../../shared/corpus/bpel"
	if _, err := os.Stat(corpus); err != nil {
		b.Skip(err)
	}
	page := openReport(b, []string{corpus}, session.Options{})
	for b.Loop() {
		page.do(chromedp.Reload())
		page.sees("tbody", "✗")
	}
}
