package workbench_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
	"github.com/bpelcheck/bpelcheck/internal/view/workbench"
)

// A sheet is one net in the editor.
type sheet struct {
	browser
	file string
}

func (s sheet) selector(rest string) string { return fmt.Sprintf("[data-file='%s'] %s", s.file, rest) }

// tap clicks with the mouse, at a point of the sheet.
func (s sheet) tap(x, y float64) {
	var corner struct{ X, Y float64 }
	require.NoError(s, json.Unmarshal([]byte(s.eval("JSON.stringify(document.querySelector("+strconv.Quote(s.selector("svg"))+").getBoundingClientRect())")), &corner))
	s.do(chromedp.MouseClickXY(corner.X+x, corner.Y+y))
}

// gesture presses on one node or arc, and lets go on another, some pixels to its right.
func (s sheet) gesture(from, to string, right int) {
	s.eval(fmt.Sprintf(`[["pointerdown", %q, 0], ["pointermove", %[2]q, %[3]d], ["pointerup", %[2]q, %[3]d]].forEach(([type, selector, right]) => {
		const e = document.querySelector(selector), box = e.querySelector("circle, rect, polyline").getBoundingClientRect();
		e.dispatchEvent(new PointerEvent(type, { bubbles: true, clientX: box.x + box.width / 2 + right, clientY: box.y + box.height / 2 }));
	})`, s.selector("[data-id='"+from+"']"), s.selector("[data-id='"+to+"']"), right))
}

func (s sheet) arcs(path ...string) {
	s.click("button", "Arc")
	for i := range path[1:] {
		s.gesture(path[i], path[i+1], 0)
	}
}

// draw makes a line of three places and two transitions, and two interface places below it.
func (s sheet) draw(first, second, input, output string) {
	s.click("button", "New net")
	s.tap(60, 60)
	s.choose("#tokens", "1")
	s.tap(260, 60)
	s.tap(460, 60)
	s.choose("#final", "1")
	for i, port := range [][2]string{{input, "input"}, {output, "output"}} {
		s.tap(float64(160+200*i), 160)
		s.choose("#name", port[0])
		s.choose("#kind", port[1])
	}
	s.click("button", "Transition")
	for i, name := range []string{first, second} {
		s.tap(float64(160+200*i), 60)
		s.choose("#name", name)
	}
	s.arcs("p1", "t1", "p2", "t2", "p3")
	s.arcs(input, "t1")
	s.arcs("t2", output)
}

// foreignNet has what other tools write, in an encoding other than UTF-8.
const foreignNet = "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<!-- caf\xe9 -->\n" + `<pnml xmlns:x="urn:x">
  <net id="n" x:owner="me">
    <place id="a"><name><value>start</value></name><graphics><position x="50" y="50"/><fill color="red"/></graphics></place>
    <transition id="t"><graphics><position x="150" y="50"/></graphics><toolspecific tool="other"><x:cost><![CDATA[1 < 2]]></x:cost></toolspecific></transition>
    <place id="b"><graphics><position x="250" y="50"/></graphics></place>
    <arc id="same" source="a" target="t"/>
    <arc id="same" source="t" target="b"/>
  </net>
</pnml>
`

func TestNetEditor(t *testing.T) {
	dir := t.TempDir()
	foreign := filepath.Join(dir, "foreign.pnml")
	b := open(t, serve(t, dir))
	b.sees("#editor", "Net editor")
	address := b.eval("document.querySelector('#editor').href")
	b.do(chromedp.Navigate(address))
	b.sees("aside", "Click a node")
	buyer, shop := sheet{b, "net1.pnml"}, sheet{b, "net2.pnml"}
	buyer.draw("Take <b>goods</b>", "Pay", "goods", "money")
	b.sees("#verdict", "✓ Sound")
	b.sees(".net-finding", `"goods" is joined to no other net`)
	shop.draw("Take money", "Ship", "money", "goods")
	b.sees("#verdict", "Not sound")
	b.sees(buyer.selector(".net-blamed"), "Take <b>goods</b>")
	b.sees(shop.selector(".net-blamed"), "Take money")
	b.sees(shop.selector("[data-id=p1] .net-left"), "1")
	shop.arcs("p1", "p2")
	b.sees("#net-notice", "An arc joins a place and a transition")

	require.NoError(t, os.WriteFile(foreign, []byte(strings.ReplaceAll(foreignNet, "\n", "\r\n")), 0o600))
	b.do(chromedp.Navigate(address))
	b.sees("#verdict", "Not sound")

	// The shop ships with its first step, and is paid with its second.
	for range 2 {
		shop.gesture("arc 4", "arc 4", 0)
		b.click("button", "Delete")
	}
	shop.arcs("t1", "goods")
	shop.arcs("money", "t2")
	b.sees("#verdict", "✓ Sound")
	b.click("button", "Undo")
	b.sees("#verdict", "Not sound")
	b.click("button", "Redo")
	b.click("button", "Save")
	b.sees(".net-state", "Saved | Saved")
	saved := session.Check(t.Context(), []string{filepath.Join(dir, buyer.file), filepath.Join(dir, shop.file)}, session.Options{Compose: true})
	require.Len(t, saved.Processes, 1)
	assert.Zero(t, saved.ExitStatus())
	for _, r := range saved.Processes[0].Results {
		assert.Empty(t, r.Findings, r.Rule)
	}

	b.click("button", "Close")
	b.click("button", "Close")
	b.click("button", "Select")
	b.choose("#open", "foreign.pnml")
	other := sheet{b, "foreign.pnml"}
	b.sees(other.selector("svg"), "start")
	other.gesture("a", "a", 30)
	b.choose("#name", "a & é")
	b.click("button", "Save")
	b.sees(".net-state", "Saved")
	want := strings.NewReplacer("ISO-8859-1", "UTF-8", "\xe9", "é", "start", "a &amp; é", `x="50"`, `x="80"`, "\n", "\r\n").Replace(foreignNet)
	assert.Equal(t, want, read(t, foreign))

	b.click("button", "Undo")
	b.click("button", "Undo")
	b.click("button", "Save")
	b.sees(".net-state", "Saved")
	assert.Equal(t, strings.NewReplacer("ISO-8859-1", "UTF-8", "\xe9", "é", "\n", "\r\n").Replace(foreignNet), read(t, foreign))

	other.gesture("b", "b", 0)
	b.click("button", "Delete")
	b.sees(".net-finding", `"t" gives no token`)
	b.click("button", "Undo")
	other.gesture("arc 0", "arc 0", 0)
	b.choose("#weight", "2")
	b.sees("#verdict", "Not sound")
	require.NoError(t, os.WriteFile(foreign, []byte(foreignNet), 0o600))
	b.click("button", "Save")
	b.sees("#net-notice", "has changed since you opened it")
	assert.Equal(t, foreignNet, read(t, foreign))
}

func TestNetsAreSavedOnlyOverNetsInTheFolder(t *testing.T) {
	outside := t.TempDir()
	dir, net := filepath.Join(outside, "served"), `<pnml><net id="n"/></pnml>`
	require.NoError(t, os.Mkdir(dir, 0o700))
	require.NoError(t, os.Symlink(outside, filepath.Join(dir, "link")))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "notes.pnml"), []byte("<notes/>"), 0o600))
	first := post(t, dir, "nets/save", map[string]any{"file": "a.pnml", "text": net})
	require.Equal(t, http.StatusOK, first.Code)
	var version string
	require.NoError(t, json.Unmarshal(first.Body.Bytes(), &version))
	for request, want := range map[[3]string]string{
		{"../b.pnml", net, ""}:          "not in an existing folder under",
		{"link/b.pnml", net, ""}:        "not in an existing folder under",
		{"rules.yaml", net, ""}:         "has to end in .pnml",
		{"a.pnml", net, ""}:             "exists already",
		{"a.pnml", net, "old"}:          "has changed",
		{"a.pnml", "<other/>", version}: "is not a net",
		{"notes.pnml", net, version}:    "is not a net",
		{"gone.pnml", net, version}:     "is gone",
	} {
		assert.Contains(t, post(t, dir, "nets/save", map[string]any{"file": request[0], "text": request[1], "version": request[2]}).Body.String(), want, request)
	}
	assert.NoFileExists(t, filepath.Join(outside, "b.pnml"))
	assert.Equal(t, net, read(t, filepath.Join(dir, "a.pnml")))
	assert.Equal(t, "<notes/>", read(t, filepath.Join(dir, "notes.pnml")))
}

func TestSoundnessOfDrawnNets(t *testing.T) {
	net := func(transitions, arcs string) string {
		text := `<place id="i"/><place id="m"/><place id="o"/>`
		for id := range strings.FieldsSeq(transitions) {
			text += fmt.Sprintf(`<transition id=%q/>`, id)
		}
		for arc := range strings.FieldsSeq(arcs) {
			text += fmt.Sprintf(`<arc id=%q source=%q target=%q/>`, arc, arc[:1], arc[1:])
		}
		return `<pnml><net id="n">` + text + `</net></pnml>`
	}
	for text, want := range map[string]string{
		net("a b", "ia am mb bo"):            `"verdict":"sound"`,
		net("a b c", "ia am mb bm ic co"):    `"verdict":"unsound"`, // a loop without an exit
		net("a b", "ia am ao mb bo"):         `"verdict":"unsound"`, // two tokens at the end
		net("a b c", "ia am mb bo ic mc co"): `"verdict":"unsound"`, // c never fires
		net("a", "ia am ao"):                 `"verdict":"endless"`,
		net("a", "ia ax"):                    `"at":[{"file":"n.pnml","id":"ax"`,
		"<pnml":                              `"verdict":"invalid"`,
	} {
		assert.Contains(t, post(t, t.TempDir(), "nets/check", map[string]any{"nets": []map[string]string{{"file": "n.pnml", "text": text}}}).Body.String(), want, text)
	}
}

func TestEditorNeedsTheTokenAndStaysOutOfReports(t *testing.T) {
	dir := folder(t)
	s, err := workbench.NewServer(dir, session.Options{})
	require.NoError(t, err)
	for _, route := range []string{"GET /nets", "POST /api/nets/list", "POST /api/nets/open", "POST /api/nets/check", "POST /api/nets/save"} {
		method, path, _ := strings.Cut(route, " ")
		response := httptest.NewRecorder()
		s.Handler().ServeHTTP(response, httptest.NewRequest(method, "http://"+local.String()+path, nil))
		assert.Equal(t, http.StatusForbidden, response.Code, route)
	}
	var page bytes.Buffer
	require.NoError(t, workbench.HTML(&page, session.Check(t.Context(), []string{dir}, session.Options{}), report.Options{}))
	assert.NotContains(t, page.String(), "editNets")
}
