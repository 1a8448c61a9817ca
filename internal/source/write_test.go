package source_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

func content(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, source.WriteFile("out/r.txt", []byte("old")))
	full := errors.New("the disk is full")
	require.ErrorIs(t, source.Write("out/r.txt", func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		assert.Equal(t, "old", content(t, "out/r.txt"))
		return full
	}), full)
	require.ErrorIs(t, source.CreateFile("out/r.txt", nil), os.ErrExist)
	assert.Equal(t, "old", content(t, "out/r.txt"))
	left, _ := os.ReadDir("out")
	assert.Len(t, left, 1)
}

func TestWriteKeepsLinksAndModes(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Symlink("real", "link"))
	assert.True(t, source.SameFile("link", "real"))
	require.NoError(t, source.WriteFile("link", []byte("first")))
	require.NoError(t, os.Chmod("real", 0o662))
	require.NoError(t, source.WriteFile("link", []byte("second")))
	assert.Equal(t, "second", content(t, "real"))
	info, err := os.Stat("real")
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o662), info.Mode())

	require.NoError(t, os.Chmod("real", 0o444))
	require.ErrorContains(t, source.WriteFile("link", nil), "read-only")
	require.NoError(t, os.Symlink("circle", "circle"))
	assert.Error(t, source.WriteFile("circle", nil))
}

func TestWhatAReportMayReplace(t *testing.T) {
	const declaration = "<?xml version=\"1.0\"?>\r\n<!-- a remark -->\r\n"
	for _, c := range []struct{ name, text, refusal string }{
		{"ORDER.BPEL", "half typed", "a process"},
		{"order.bak", "\uFEFF" + declaration + "<bpel:process/>", "XML"},
		{"composite.xml", "\xff\xfe" + strings.Join(strings.Split("<composite/>", ""), "\x00") + "\x00", "XML"},
		{"net.txt", "{ by hand }\nPLACE a;", "a process"},
		{"house.rules", "# ours\r\nfaults: none\r\nrules:\r\n", "a rules file"},
		{"rules.json", `{"faults": "none", "rules": []}`, "a rules file"},
		{"bpelcheck.yml", "exclude: [old]", "a rules file"},
		{"known.yaml", `{"version": 1, "findings": []}`, "a baseline"},
		{"r.xml", declaration + "<testsuites/>", ""},
		{"r.xml", declaration + "<process><!-- x --><svg >", "XML"},
		{"r.svg", declaration + "<!DOCTYPE svg PUBLIC>", ""},
		{"r.sarif", "{\"runs\": [{\n\"rules\": []}]}", ""},
		{"r.txt", "Rules from a.yaml.\nPassed", ""},
		{"empty.yaml", "", ""},
	} {
		dir := t.TempDir()
		path, link := filepath.Join(dir, c.name), filepath.Join(dir, "link")
		require.NoError(t, os.WriteFile(path, []byte(c.text), 0o600))
		require.NoError(t, os.Symlink(c.name, link))
		for _, path := range []string{path, link, dir + "/missing/../" + c.name} {
			if err := source.CheckOutput(path, source.Report); c.refusal == "" {
				assert.NoError(t, err, c.text)
			} else {
				assert.ErrorContains(t, err, c.refusal, c.text)
			}
		}
	}
}
