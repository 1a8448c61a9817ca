package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestDocs runs the console blocks of each page, in order, in a folder with the
// examples. A line of "..." stands for any lines. A YAML block that starts with
// a comment such as "# my-rules.yaml" is saved under that name first.
func TestDocs(t *testing.T) {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, err := os.ReadFile(page)
			require.NoError(t, err)
			checkLinks(t, page, string(text))
			t.Chdir(t.TempDir())
			require.NoError(t, os.CopyFS("examples", os.DirFS(filepath.Join(root, "examples"))))
			for _, block := range regexp.MustCompile("(?s)```(console|yaml)\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
				if name := regexp.MustCompile(`^# (\S+\.yaml)\n`).FindStringSubmatch(block[2]); name != nil {
					require.NoError(t, os.WriteFile(name[1], []byte(block[2]), 0o600))
				} else if block[1] == "console" {
					runTranscript(t, block[2])
				}
			}
		})
	}
}

// checkLinks holds each link of a page to a file, and to a heading if it names one.
func checkLinks(t *testing.T, page, text string) {
	for _, link := range regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(text, -1) {
		path := page
		if link[1] != "" {
			path = filepath.Join(filepath.Dir(page), link[1])
		}
		target, err := os.ReadFile(path)
		if !assert.NoError(t, err) || link[2] == "" {
			continue
		}
		var anchors []string
		for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(string(target), -1) {
			words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
			anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
		}
		assert.Contains(t, anchors, link[2], link[0])
	}
}

// TestRepairs applies the diff of each section of checks.md to the example that
// the section is about. That must end its finding, and cause no other above a note.
func TestRepairs(t *testing.T) {
	page, err := os.ReadFile("../../docs/checks.md")
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("../../examples/checks")))
	t.Chdir(dir)
	sections := strings.Split(string(page), "\n## ")[1:]
	require.NotEmpty(t, sections)
	for _, section := range sections {
		name, _, _ := strings.Cut(section, "\n")
		t.Run(name, func(t *testing.T) {
			example := regexp.MustCompile("(?s)check examples/checks/(\\S+).*```diff\n(.*?)```").FindStringSubmatch(section)
			require.NotNil(t, example, "the section needs a finding and a repair")
			check := func() (int, string) {
				var out bytes.Buffer
				status := run(t.Context(), []string{"check", example[1], "--fail-on", "warning"}, &out, &out)
				return status, out.String()
			}
			finding := "violated +builtin/" + name
			_, before := check()
			require.Regexp(t, finding, before)
			applyDiff(t, example[1], example[2])
			status, after := check()
			assert.NotRegexp(t, finding, after)
			assert.Zero(t, status, after)
		})
	}
}

// applyDiff edits a file as a diff without headers says, whatever the indentation.
func applyDiff(t *testing.T, path, diff string) {
	var before, after []string
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before = append(before, regexp.QuoteMeta(strings.TrimSpace(line[1:])))
		}
		if line[0] != '-' {
			after = append(after, line[1:])
		}
	}
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	old := regexp.MustCompile(strings.Join(before, `\s*`))
	require.Len(t, old.FindAll(text, -1), 1, "places in %s that the diff fits", path)
	require.NoError(t, os.WriteFile(path, old.ReplaceAllLiteral(text, []byte(strings.Join(after, ""))), 0o600))
}

func runTranscript(t *testing.T, transcript string) {
	for _, entry := range strings.Split("\n"+transcript, "\n$ ")[1:] {
		command, shown, _ := strings.Cut(entry, "\n")
		var out bytes.Buffer
		run(t.Context(), strings.Fields(command)[1:], &out, &out)
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)+"\n"), `\.\.\.`+"\n", `(.*\n)*`)
		assert.Regexp(t, "^"+pattern+"$", strings.TrimSpace(out.String())+"\n", command)
	}
}
