package workbench_test

import (
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/view/workbench"
)

var local = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 8377}

func post(t *testing.T, dir, route string, body map[string]any, headers ...string) *httptest.ResponseRecorder {
	s, err := workbench.NewServer(dir, session.Options{})
	require.NoError(t, err)
	return ask(t, s, route, body, headers...)
}

func ask(t *testing.T, s *workbench.Server, route string, body map[string]any, headers ...string) *httptest.ResponseRecorder {
	data, err := json.Marshal(body)
	require.NoError(t, err)
	request := httptest.NewRequest(http.MethodPost, strings.Replace(s.Address(local), "/?", "/api/"+route+"?", 1), strings.NewReader(string(data)))
	request.Header.Set("Content-Type", "application/json")
	if len(headers) > 0 {
		request.Header.Set(headers[0], headers[1])
		if headers[0] == "Host" {
			request.Host = headers[1]
		}
	}
	response := httptest.NewRecorder()
	s.Handler().ServeHTTP(response, request)
	return response
}

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	dir := folder(t)
	for header, want := range map[[2]string]int{
		{"Origin", "http://127.0.0.1:8377"}: http.StatusOK,
		{"Host", "localhost:8377"}:          http.StatusOK,
		{"Host", "shop.example:8377"}:       http.StatusForbidden,
		{"Origin", "http://shop.example"}:   http.StatusForbidden,
		{"Origin", "http://127.0.0.1:9"}:    http.StatusForbidden,
		{"Origin", "null"}:                  http.StatusForbidden,
		{"Content-Type", "text/plain"}:      http.StatusUnsupportedMediaType,
	} {
		assert.Equal(t, want, post(t, dir, "overview", nil, header[:]...).Code, header)
	}
}

func TestEveryRouteNeedsTheToken(t *testing.T) {
	dir := folder(t)
	s, err := workbench.NewServer(dir, session.Options{})
	require.NoError(t, err)
	other, err := workbench.NewServer(dir, session.Options{})
	require.NoError(t, err)
	status := func(method, address string) int {
		response := httptest.NewRecorder()
		s.Handler().ServeHTTP(response, httptest.NewRequest(method, address, nil))
		return response.Code
	}
	right := s.Address(local)
	assert.Equal(t, http.StatusOK, status(http.MethodGet, right))
	for _, wrong := range []string{"http://127.0.0.1:8377/?", "http://127.0.0.1:8377/?token=", right[:len(right)-1], other.Address(local)} {
		assert.Equal(t, http.StatusForbidden, status(http.MethodGet, wrong), wrong)
		for _, route := range []string{"overview", "process", "try", "save", "list", "remove", "walk"} {
			assert.Equal(t, http.StatusForbidden, status(http.MethodPost, strings.Replace(wrong, "/?", "/api/"+route+"?", 1)), wrong)
		}
	}
}

func TestFindsTheRulesThatCheckFinds(t *testing.T) {
	top := t.TempDir()
	dir, file := filepath.Join(top, "orders"), filepath.Join(top, "bpelcheck.yml")
	require.NoError(t, os.Mkdir(filepath.Join(top, ".git"), 0o700))
	require.NoError(t, os.Rename(folder(t), dir))
	text := read(t, filepath.Join(dir, rules.DefaultName))
	require.NoError(t, os.Remove(filepath.Join(dir, rules.DefaultName)))
	_, err := workbench.NewServer(dir, rulesIn(dir, rules.DefaultName))
	require.ErrorIs(t, err, os.ErrNotExist)

	s, err := workbench.NewServer(dir, session.Options{})
	require.NoError(t, err)
	assert.Contains(t, ask(t, s, "overview", nil).Body.String(), "No rules file was used")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	assert.Regexp(t, `"Failed: .*bpelcheck\.yml`, ask(t, s, "overview", nil).Body.String())
}

func TestKeepsToItsFolder(t *testing.T) {
	dir, outside := folder(t), folder(t, "FaultyPurchase", "Secret")
	other := filepath.Join(outside, "faulty.bpel")
	require.NoError(t, os.Symlink(other, filepath.Join(dir, "link.bpel")))
	assert.NotContains(t, post(t, dir, "overview", nil).Body.String(), "Secret")
	assert.Equal(t, http.StatusNotFound, post(t, dir, "process", map[string]any{"file": other}).Code)

	file := filepath.Join(dir, rules.DefaultName)
	require.NoError(t, os.Remove(file))
	require.NoError(t, os.Symlink(filepath.Join(outside, rules.DefaultName), file))
	_, err := workbench.NewServer(dir, session.Options{})
	assert.ErrorContains(t, err, "lies outside")
}

func TestFirstRuleCreatesTheFile(t *testing.T) {
	dir := folder(t)
	file := filepath.Join(dir, rules.DefaultName)
	require.NoError(t, os.Remove(file))
	draft := map[string]any{"file": filepath.Join(dir, "faulty.bpel"), "text": "Bank.Depost Exists", "name": "paid"}
	assert.Contains(t, post(t, dir, "save", draft).Body.String(), `did you mean "Bank.Deposit"`)
	assert.NoFileExists(t, file)
	draft["text"] = "Bank.Deposit Exists"
	assert.Equal(t, http.StatusOK, post(t, dir, "save", draft).Code)
	assert.Equal(t, "rules:\n  - name: paid\n    rule: Bank.Deposit Exists\n", read(t, file))
}
