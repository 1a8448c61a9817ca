// Package formats is the table of report formats.
package formats

import (
	"io"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
	"github.com/bpelcheck/bpelcheck/internal/view/workbench"
)

// A Writer writes a whole report.
type Writer func(io.Writer, *result.Report, report.Options) error

var table = []struct {
	name  string
	write Writer
}{
	{"text", report.Text},
	{"json", report.JSON},
	{"csv", report.CSV},
	{"sarif", report.SARIF},
	{"junit", report.JUnit},
	{"github", report.GitHub},
	{"html", workbench.HTML},
}

// Names lists the formats, as --format takes them.
func Names() []string {
	var names []string
	for _, f := range table {
		names = append(names, f.name)
	}
	return names
}

// Draws reports whether a format has pictures, which need all of a process's Info.
func Draws(name string) bool { return name == "html" }

// Named returns the writer of a format, or nil.
func Named(name string) Writer {
	for _, f := range table {
		if f.name == name {
			return f.write
		}
	}
	return nil
}
