// Package report writes the results of a check for people and for programs.
// It knows nothing of how a verdict was reached.
package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
)

// Options adjust a report. Each format uses those that concern it.
type Options struct {
	// Version is that of bpelcheck.
	Version string
	// Verbose shows everything, however many processes and steps there are.
	Verbose bool
	// Color allows the escape sequences of a terminal.
	Color bool
	// Source is how much of the source the HTML report holds. Empty means SourceOfRuns.
	Source Source
}

// A Source is an amount of source text.
type Source string

// The amounts. SourceOfRuns is the opening tags of the activities on the runs that are shown.
const (
	SourceOfRuns Source = "runs"
	AllSource    Source = "all"
	NoSource     Source = "none"
)

func place(l result.Location) string {
	if l.Line == 0 {
		return printable.Line(l.File)
	}
	return fmt.Sprintf("%s:%d", printable.Line(l.File), l.Line)
}

// stepLine says in one line what happens.
func stepLine(s *result.Step) string {
	text := s.Caption()
	if actor := s.Actor(); actor != "" {
		text = actor + ": " + text
	}
	if s.Remark != "" {
		text += " (" + s.Remark + ")"
	}
	return text
}

// open returns the findings that are not suppressed, the leading one first.
func open(r *result.Result) []*result.Finding {
	if r.Lead == nil || r.Suppressed {
		return nil
	}
	list := []*result.Finding{r.Lead}
	for _, f := range r.Findings {
		if f != r.Lead && f.Suppression == nil {
			list = append(list, f)
		}
	}
	return list
}

// slashed spells a path as other programs expect it on every system.
func slashed(path string) string { return filepath.ToSlash(path) }

// fromHere makes an absolute path below the working directory relative, as
// hosts of code need it to find the file.
func fromHere(path string) string {
	if filepath.IsAbs(path) {
		if rel := discover.Relative(".", path); !strings.HasPrefix(rel, "../") {
			return rel
		}
	}
	return slashed(path)
}
